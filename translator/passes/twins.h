/* A twin is a copy of a kernel that the runtime launches in its place: see src/module_format.h. */
#ifndef CUDASHIM_TRANSLATOR_TWINS_H
#define CUDASHIM_TRANSLATOR_TWINS_H

#include "passes.h"
#include "src/module_format.h"

/* Its parameters are the first `kept` of the kernel's, and then `extra`. The builder is left in its
 * empty body. */
LLVMValueRef begin_twin(LLVMBuilderRef builder, LLVMValueRef kernel, const char *suffix,
                        unsigned kept, const LLVMTypeRef *extra, unsigned extra_count);
/* Ends it with a copy of the kernel's body, which takes these as its parameters. */
void finish_twin(LLVMBuilderRef builder, LLVMValueRef kernel, LLVMValueRef *arguments);

/* Adds to the flags of a kernel's record. */
void add_flags(LLVMValueRef kernel, uint32_t flags);
/* The calls of a function that stand in another's own body. */
List calls_in(LLVMValueRef function, const char *name);

/* One axis of "tid", "ntid", "ctaid" or "nctaid". */
LLVMValueRef build_register(LLVMBuilderRef builder, const char *name, unsigned axis);
/* A thread's rank in its block for "tid", or a block's in the grid for "ctaid". */
LLVMValueRef build_rank(LLVMBuilderRef builder, const char *name);

#endif
