/* No driver and no route can be trusted to align a thread's memory beyond a cache line. A variable
 * that asks for more gets room to spare, and starts at the first fitting address in it. */
#include "passes.h"

enum { TRUSTED_ALIGNMENT = 64 };

static void pad(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef alloca) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(alloca));
  LLVMTypeRef byte = LLVMInt8TypeInContext(context), size = LLVMInt64TypeInContext(context);
  unsigned alignment = LLVMGetAlignment(alloca);
  uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0)) *
                   LLVMABISizeOfType(layout, LLVMGetAllocatedType(alloca));
  build_before(builder, alloca);
  LLVMValueRef room =
      LLVMBuildAlloca(builder, LLVMArrayType2(byte, bytes + alignment - TRUSTED_ALIGNMENT), "");
  LLVMSetAlignment(room, TRUSTED_ALIGNMENT);
  LLVMValueRef short_by =
      LLVMBuildAnd(builder, LLVMBuildNeg(builder, LLVMBuildPtrToInt(builder, room, size, ""), ""),
                   LLVMConstInt(size, alignment - 1, false), "");
  replace_instruction(alloca, LLVMBuildGEP2(builder, byte, room, &short_by, 1, ""));
}

void meet_large_alignments(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    for (size_t i = 0; i < all.count; i++)
      if (LLVMIsAAllocaInst(all.items[i]) && LLVMGetAlignment(all.items[i]) > TRUSTED_ALIGNMENT &&
          LLVMIsAConstantInt(LLVMGetOperand(all.items[i], 0)))
        pad(builder, LLVMGetModuleDataLayout(module), all.items[i]);
  }
  LLVMDisposeBuilder(builder);
}
