/* Programs hold kernels for hardware newer than the device, and choose among them at run time. So a
 * kernel that still reaches something unsupported after optimising is no error. This warns of it,
 * empties it, and notes the reason, with which the runtime refuses its launch. */
#include "translator/ir/reach.h"
#include "twins.h"

static void withdraw(LLVMBuilderRef builder, LLVMValueRef kernel, const char *reason) {
  LLVMAddTargetDependentFunctionAttr(kernel, ATTRIBUTE_UNSUPPORTED, reason);
  add_flags(kernel, CS_KERNEL_UNSUPPORTED);
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel));
  LLVMPositionBuilderAtEnd(
      builder, LLVMInsertBasicBlockInContext(context, LLVMGetEntryBasicBlock(kernel), ""));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMBuildRetVoid(builder);
}

/* __cluster_dims__ is a section, since clang has no such attribute. */
static void mark_clusters(LLVMBuilderRef builder, LLVMModuleRef module) {
  FOR_FUNCTIONS (kernel, module)
    if (first_instruction(kernel) && LLVMGetSection(kernel) &&
        equal(LLVMGetSection(kernel), "cudashim.cluster")) {
      LLVMPositionBuilderBefore(builder, first_instruction(kernel));
      LLVMSetCurrentDebugLocation2(builder, NULL);
      build_named_call(
          builder, UNSUPPORTED_PREFIX "__cluster_dims__: thread block clusters are not supported",
          LLVMVoidTypeInContext(LLVMGetModuleContext(module)), NULL, 0);
    }
}

void withdraw_unsupported_kernels(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  bool any = false;
  mark_clusters(builder, module);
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
      if (!(attribute_number(kernel, ATTRIBUTE_FLAGS) & CS_KERNEL_TWIN))
        warning_at(where, "%s; a launch of %s will fail", reason, display_name(kernel));
      withdraw(builder, kernel, reason);
      any = true;
    }
  }
  LLVMDisposeBuilder(builder);
  if (any)
    run_llvm_passes(module, "function(simplifycfg),globaldce");
}
