/* Answers __isShared and its kin where a pointer's origin shows the answer. libcu++ asks before
 * each barrier and copy, and the paths for other spaces need what some devices lack. */
#include "passes.h"
#include "translator/ir/origins.h"
#include "translator/ir/reach.h"

static bool answer(LLVMModuleRef module, const char *question, unsigned for_shared) {
  List calls = users_of(LLVMGetNamedFunction(module, question));
  bool any = false;
  for (size_t i = 0; i < calls.count; i++) {
    LLVMValueRef call = calls.items[i], pointer = LLVMGetOperand(call, 0);
    bool shared = is_known_shared(pointer);
    if (!shared && !is_known_global(pointer))
      continue;
    replace_instruction(call, LLVMConstInt(LLVMTypeOf(call), shared ? for_shared : 0, false));
    any = true;
  }
  return any;
}

void answer_known_spaces(LLVMModuleRef module) {
  bool any = answer(module, "__cs_space_of", 1);
  if (answer(module, "__cs_is_constant", 0) || any)
    optimise(module);
}
