/* Rewrites the NVVM intrinsics that clang's built-ins produce, and the C++ support calls, as
 * ordinary instructions or as this project's primitives. Those it does not know are left for the
 * emitter to refuse, if they turn out to be reachable. */
#include "passes.h"

typedef LLVMValueRef Lowering(LLVMBuilderRef builder, LLVMValueRef call, const char *detail);

static LLVMValueRef as_primitive(LLVMBuilderRef builder, LLVMValueRef call, const char *name) {
  unsigned count = LLVMGetNumArgOperands(call);
  LLVMValueRef *arguments = NEW(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = LLVMGetOperand(call, i);
  LLVMValueRef result = build_named_call(builder, name, LLVMTypeOf(call), arguments, count);
  add_attribute(callee_of(result), WHOLE_FUNCTION, "convergent");
  add_attribute(callee_of(result), WHOLE_FUNCTION, "nounwind");
  return result;
}

static LLVMValueRef without_arguments(LLVMBuilderRef builder, LLVMValueRef call, const char *name) {
  LLVMValueRef result = build_named_call(builder, name, LLVMTypeOf(call), NULL, 0);
  if (!starts_with(name, "llvm."))
    add_attribute(callee_of(result), WHOLE_FUNCTION, "convergent");
  return result;
}

static LLVMValueRef as_wrapping(LLVMBuilderRef builder, LLVMValueRef call, const char *direction) {
  return LLVMBuildAtomicRMW(
      builder, *direction == '+' ? LLVMAtomicRMWBinOpUIncWrap : LLVMAtomicRMWBinOpUDecWrap,
      LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMAtomicOrderingMonotonic, false);
}

static LLVMValueRef as_load(LLVMBuilderRef builder, LLVMValueRef call, const char *unused) {
  (void)unused;
  return LLVMBuildLoad2(builder, LLVMTypeOf(call), LLVMGetOperand(call, 0), "");
}

static LLVMValueRef as_warp_size(LLVMBuilderRef builder, LLVMValueRef call, const char *unused) {
  (void)builder, (void)unused;
  return LLVMConstInt(LLVMTypeOf(call), 32, false);
}

/* A name that ends in a dot is a prefix. */
static const struct {
  const char *name;
  Lowering *lower;
  const char *detail;
} lowerings[] = {
    {"llvm.nvvm.barrier0", without_arguments, "__cs_syncthreads"},
    {"llvm.nvvm.barrier.cta.sync.aligned.all", without_arguments, "__cs_syncthreads"},
    {"llvm.cuda.syncthreads", without_arguments, "__cs_syncthreads"},
    {"llvm.nvvm.bar.warp.sync", as_primitive, "__cs_syncwarp"},
    {"llvm.nvvm.membar.cta", as_primitive, "__cs_fence_block"},
    {"llvm.nvvm.membar.gl", as_primitive, "__cs_fence_device"},
    {"llvm.nvvm.membar.sys", as_primitive, "__cs_fence_system"},
    {"llvm.nvvm.atomic.load.inc.", as_wrapping, "+"},
    {"llvm.nvvm.atomic.load.dec.", as_wrapping, "-"},
    {"llvm.nvvm.ldg.global.", as_load, NULL},
    {"llvm.nvvm.texsurf.handle.internal.", as_load, NULL},
    {SPECIAL_REGISTER "laneid", without_arguments, "__cs_lane"},
    {SPECIAL_REGISTER "warpsize", as_warp_size, NULL},
    {"llvm.debugtrap", without_arguments, "llvm.trap"},
};

/* Tables of virtual functions name these, so they need a body. */
static void define_as_trap(LLVMBuilderRef builder, LLVMModuleRef module, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function || !LLVMIsDeclaration(function))
    return;
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  build_named_call(builder, "llvm.trap", LLVMVoidTypeInContext(context), NULL, 0);
  LLVMBuildUnreachable(builder);
}

void lower_nvvm(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module)
    for (size_t i = 0; i < COUNT_OF(lowerings); i++)
      while (name_matches(name_of(function), lowerings[i].name) && LLVMGetFirstUse(function)) {
        LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(function));
        build_before(builder, call);
        replace_instruction(call, lowerings[i].lower(builder, call, lowerings[i].detail));
      }
  define_as_trap(builder, module, "__cxa_pure_virtual");
  define_as_trap(builder, module, "__cxa_deleted_virtual");
  LLVMDisposeBuilder(builder);
}
