/* Who uses a function or a variable, at any depth of calls. */
#ifndef CUDASHIM_TRANSLATOR_REACH_H
#define CUDASHIM_TRANSLATOR_REACH_H

#include "ir.h"

/* The instructions that name it, also inside a constant expression. Both take null. */
List users_of(LLVMValueRef global);
/* The functions that hold such an instruction, and those that call one of them. */
List functions_reaching(LLVMValueRef global);
List kernels_reaching(LLVMValueRef global);

#endif
