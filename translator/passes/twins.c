/* LLVM's C API cannot clone a function, but its inliner can: a twin starts as a call of the kernel.
 */
#include "twins.h"

static void copy_attributes(LLVMValueRef to, LLVMValueRef from, unsigned index) {
  unsigned count = LLVMGetAttributeCountAtIndex(from, index);
  LLVMAttributeRef *attributes = NEW(LLVMAttributeRef, count);
  LLVMGetAttributesAtIndex(from, index, attributes);
  for (unsigned i = 0; i < count; i++)
    LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

LLVMValueRef begin_twin(LLVMBuilderRef builder, LLVMValueRef kernel, const char *suffix,
                        unsigned kept, const LLVMTypeRef *extra, unsigned extra_count) {
  LLVMModuleRef module = LLVMGetGlobalParent(kernel);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef *types = NEW(LLVMTypeRef, kept + extra_count);
  for (unsigned i = 0; i < kept + extra_count; i++)
    types[i] = i < kept ? LLVMTypeOf(LLVMGetParam(kernel, i)) : extra[i - kept];
  LLVMValueRef twin = LLVMAddFunction(
      module, format("%s%s", name_of(kernel), suffix),
      LLVMFunctionType(LLVMVoidTypeInContext(context), types, kept + extra_count, false));
  LLVMSetFunctionCallConv(twin, LLVMPTXKernelCallConv);
  copy_attributes(twin, kernel, WHOLE_FUNCTION);
  for (unsigned i = 1; i <= kept; i++)
    copy_attributes(twin, kernel, i);
  LLVMAddTargetDependentFunctionAttr(twin, ATTRIBUTE_FLAGS, format("%d", CS_KERNEL_TWIN));
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, twin, ""));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  return twin;
}

void finish_twin(LLVMBuilderRef builder, LLVMValueRef kernel, LLVMValueRef *arguments) {
  LLVMSetFunctionCallConv(kernel, LLVMCCallConv);
  add_attribute(kernel, WHOLE_FUNCTION, "alwaysinline");
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(kernel), kernel, arguments,
                 LLVMCountParams(kernel), "");
  LLVMBuildRetVoid(builder);
  run_llvm_passes(LLVMGetGlobalParent(kernel), "always-inline");
  remove_attribute(kernel, WHOLE_FUNCTION, "alwaysinline");
  LLVMSetFunctionCallConv(kernel, LLVMPTXKernelCallConv);
}

void add_flags(LLVMValueRef kernel, uint32_t flags) {
  flags |= attribute_number(kernel, ATTRIBUTE_FLAGS);
  LLVMAddTargetDependentFunctionAttr(kernel, ATTRIBUTE_FLAGS, format("%u", flags));
}

List calls_in(LLVMValueRef function, const char *name) {
  List calls = {0};
  FOR_INSTRUCTIONS (instruction, function)
    if (is_call_of(instruction, name))
      list_add(&calls, instruction);
  return calls;
}

LLVMValueRef build_register(LLVMBuilderRef builder, const char *name, unsigned axis) {
  LLVMContextRef context =
      LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(LLVMGetInsertBlock(builder))));
  return build_named_call(builder, format(SPECIAL_REGISTER "%s.%c", name, "xyz"[axis]),
                          LLVMInt32TypeInContext(context), NULL, 0);
}

LLVMValueRef build_rank(LLVMBuilderRef builder, const char *name) {
  LLVMValueRef rank = build_register(builder, name, 2);
  for (unsigned axis = 2; axis--;) {
    rank = LLVMBuildMul(builder, rank, build_register(builder, format("n%s", name), axis), "");
    rank = LLVMBuildAdd(builder, rank, build_register(builder, name, axis), "");
  }
  return rank;
}
