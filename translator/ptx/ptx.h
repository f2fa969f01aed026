/* Inline PTX becomes ordinary IR, so that it runs on any device and is optimised with the code
 * around it. docs/ptx.md lists what is accepted. */
#ifndef CUDASHIM_TRANSLATOR_PTX_H
#define CUDASHIM_TRANSLATOR_PTX_H

#include <llvm-c/Types.h>

/* Needs: functions inlined, since a register or the carry flag lives as long as its function, and
 * dead code gone, since every statement that cannot be translated is reported with error_at.
 * Leaves: no inline assembly, and allocas for SROA to remove. */
void lower_inline_ptx(LLVMModuleRef module);

#endif
