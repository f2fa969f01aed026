/* A struct parameter arrives as a pointer to bytes that the function may treat as its own. Where
 * they are not (a subroutine's caller owns them; all threads share a spilled kernel argument), this
 * gives a function that might write to them a copy. */
#include "passes.h"

void copy_by_value_parameters(LLVMModuleRef module) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  FOR_FUNCTIONS (function, module)
    for (unsigned i = 0; !LLVMIsDeclaration(function) && i < LLVMCountParams(function); i++) {
      LLVMTypeRef type = by_value_type(function, i);
      LLVMValueRef parameter = LLVMGetParam(function, i);
      if (!type || !LLVMGetFirstUse(parameter) ||
          (is_kernel(function) && find_attribute(function, i + 1, "readonly")))
        continue;
      unsigned alignment = by_value_alignment(function, i);
      build_before(builder, first_instruction(function));
      LLVMValueRef copy = LLVMBuildAlloca(builder, type, "");
      LLVMSetAlignment(copy, alignment);
      LLVMReplaceAllUsesWith(parameter, copy);
      LLVMBuildMemCpy(
          builder, copy, alignment, parameter, alignment,
          LLVMConstInt(LLVMInt64TypeInContext(context), LLVMABISizeOfType(layout, type), false));
    }
  LLVMDisposeBuilder(builder);
  meet_large_alignments(module);
}
