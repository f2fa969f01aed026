/* A whole module of PTX becomes the IR that clang would have given. docs/ptx.md lists what is
 * accepted. */
#ifndef CUDASHIM_TRANSLATOR_PTX_MODULE_H
#define CUDASHIM_TRANSLATOR_PTX_MODULE_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Whether a text is meant as PTX, and not as LLVM IR. */
bool is_ptx_module(const char *bytes);
/* The first fault is reported with its line, and ends the program. */
LLVMModuleRef read_ptx_module(LLVMContextRef context, const char *text, const char *path);

#endif
