/* Errors that point at the user's source. A pass reports what it cannot do and carries on, so that
 * one run shows several; the pipeline stops after that pass. */
#ifndef CUDASHIM_TRANSLATOR_DIAGNOSTICS_H
#define CUDASHIM_TRANSLATOR_DIAGNOSTICS_H

#include "support/containers.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

/* `where` is an instruction, a function or a variable. */
void error_at(LLVMValueRef where, const char *pattern, ...) PRINTF_LIKE(2);
void warning_at(LLVMValueRef where, const char *pattern, ...) PRINTF_LIKE(2);
extern bool warnings_silenced;
bool errors_reported(void);

/* The innermost source line of an instruction. Returns 0 if it has none. */
unsigned source_line(LLVMValueRef instruction, const char **file);

/* A symbol's name as the user wrote it. */
const char *display_name(LLVMValueRef global);

#endif
