/* A bool in memory may hold any byte, as after cudaMemset(flags, 0xff, n). clang assumes 0 or 1.
 * With nvcc it is true unless it is 0, and as a number it is that byte, with its sign. */
#include "passes.h"

#include <string.h>

static LLVMValueRef as_number(LLVMBuilderRef builder, LLVMValueRef byte, LLVMValueRef conversion) {
  LLVMTypeRef type = LLVMTypeOf(conversion);
  build_before(builder, conversion);
  return integer_bits(type) ? LLVMBuildIntCast2(builder, byte, type, true, "")
                            : LLVMBuildSIToFP(builder, byte, type, "");
}

static void widen(LLVMBuilderRef builder, LLVMValueRef truth) {
  LLVMValueRef byte = LLVMGetOperand(truth, 0);
  for (LLVMUseRef use = LLVMGetFirstUse(truth), next; use; use = next) {
    LLVMValueRef user = LLVMGetUser(use);
    next = LLVMGetNextUse(use);
    if (LLVMIsAZExtInst(user) || LLVMIsAUIToFPInst(user))
      replace_instruction(user, as_number(builder, byte, user));
  }
  build_before(builder, truth);
  replace_instruction(truth, LLVMBuildIsNotNull(builder, byte, ""));
}

void widen_booleans(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  unsigned range = LLVMGetMDKindIDInContext(context, "range", strlen("range"));
  List truths = {0};
  FOR_FUNCTIONS (function, module)
    FOR_INSTRUCTIONS (at, function) {
      if (!LLVMIsATruncInst(at) || integer_bits(LLVMTypeOf(at)) != 1)
        continue;
      LLVMValueRef byte = LLVMGetOperand(at, 0);
      if (LLVMIsALoadInst(byte) && LLVMGetMetadata(byte, range)) {
        LLVMSetMetadata(byte, range, NULL);
        list_add(&truths, at);
      }
    }
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  for (size_t i = 0; i < truths.count; i++)
    widen(builder, truths.items[i]);
  LLVMDisposeBuilder(builder);
}
