#ifndef CUDASHIM_TRANSLATOR_ORIGINS_H
#define CUDASHIM_TRANSLATOR_ORIGINS_H

#include "ir.h"

/* What a pointer is made from by steps, casts and choices: variables, parameters, loads and so on.
 */
List origins_of(LLVMValueRef pointer);
/* Whether those show that it points to shared memory, or to global memory. */
bool is_known_shared(LLVMValueRef pointer);
bool is_known_global(LLVMValueRef pointer);

#endif
