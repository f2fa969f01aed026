/* Programs hold kernels for hardware newer than the device, and choose among them at run time. So a
 * kernel that still reaches something unsupported after optimising is no error. This warns of it,
 * empties it, and notes the reason, with which the runtime refuses its launch. */
#include "passes.h"
#include "translator/ir/reach.h"

static void withdraw(LLVMBuilderRef builder, LLVMValueRef kernel, const char *reason) {
  LLVMAddTargetDependentFunctionAttr(kernel, ATTRIBUTE_UNSUPPORTED, reason);
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
  LLVMPositionBuilderAtEnd(
      builder, LLVMInsertBasicBlockInContext(context, LLVMGetEntryBasicBlock(kernel), ""));
  LLVMBuildRetVoid(builder);
}

void withdraw_unsupported_kernels(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  bool any = false;
  FOR_FUNCTIONS (mark, module) {
    if (!starts_with(name_of(mark), UNSUPPORTED_PREFIX))
      continue;
    const char *reason = name_of(mark) + strlen(UNSUPPORTED_PREFIX);
    List kernels = kernels_reaching(mark), calls = users_of(mark);
    for (size_t i = 0; i < kernels.count; i++) {
      LLVMValueRef kernel = kernels.items[i], where = calls.items[0];
      if (find_attribute(kernel, WHOLE_FUNCTION, ATTRIBUTE_UNSUPPORTED))
        continue;
      for (size_t c = 0; c < calls.count; c++)
        where = function_of(calls.items[c]) == kernel ? calls.items[c] : where;
      warning_at(where, "%s; a launch of %s will fail", reason, display_name(kernel));
      withdraw(builder, kernel, reason);
      any = true;
    }
  }
  LLVMDisposeBuilder(builder);
  if (any)
    run_llvm_passes(module, "function(simplifycfg),globaldce");
}
