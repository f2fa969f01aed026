/* A libFuzzer target for the reader of PTX modules: a text is refused, or gives valid IR. It is
 * built with `exit` defined as `end_input`. */
#include "translator/ptx_module/module.h"
#include "translator/passes/passes.h"

#include <llvm-c/Analysis.h>
#include <setjmp.h>

const char program_name[] = "fuzz";
static jmp_buf refused;

_Noreturn void end_input(int status) { longjmp(refused, status); }

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  LLVMContextRef context = LLVMContextCreate();
  if (!setjmp(refused)) {
    LLVMModuleRef module = read_ptx_module(context, format("%.*s", (int)size, bytes), "input");
    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    recover_pointers(module);
    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
  }
  LLVMContextDispose(context);
  free_pool();
  return 0;
}
