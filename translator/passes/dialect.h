/* The passes that finish what the headers and the clang plugin begin, in the order that they run.
 */
#ifndef CUDASHIM_TRANSLATOR_DIALECT_H
#define CUDASHIM_TRANSLATOR_DIALECT_H

#include "translator/ir/ir.h"

void resolve_externals(LLVMModuleRef module);
void lower_built_in_variables(LLVMModuleRef module);
void fail_at_host_calls(LLVMModuleRef module);

#endif
