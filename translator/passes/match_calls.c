/* PTX has only integers for parameters, so a call between it and other code may see the same bits
 * under another type. Leaves each such call with the callee's own type. */
#include "passes.h"

/* 0 for what is not a scalar. */
static unsigned bits_of(LLVMTargetDataRef layout, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind || kind == LLVMHalfTypeKind ||
                 kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind
             ? (unsigned)LLVMSizeOfTypeInBits(layout, type)
             : 0;
}

/* PTX widens what is smaller than a word. Null if the types cannot be the same thing. */
static LLVMValueRef convert(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef value,
                            LLVMTypeRef type, bool is_signed) {
  unsigned from = bits_of(layout, LLVMTypeOf(value)), to = bits_of(layout, type);
  if (LLVMTypeOf(value) == type)
    return value;
  if (!from || !to || (from != to && (from > 32 || to > 32)))
    return NULL;
  LLVMContextRef context = LLVMGetTypeContext(type);
  value = (contains_pointer(LLVMTypeOf(value)) ? LLVMBuildPtrToInt : LLVMBuildBitCast)(
      builder, value, LLVMIntTypeInContext(context, from), "");
  value = LLVMBuildIntCast2(builder, value, LLVMIntTypeInContext(context, to), is_signed, "");
  return (contains_pointer(type) ? LLVMBuildIntToPtr : LLVMBuildBitCast)(builder, value, type, "");
}

/* NVVM IR passes a struct as a value, where clang passes the address of a copy. */
static LLVMValueRef in_memory(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef value,
                              LLVMValueRef callee, unsigned position) {
  LLVMTypeRef copied = by_value_type(callee, position);
  if (LLVMABISizeOfType(layout, copied) != LLVMABISizeOfType(layout, LLVMTypeOf(value)))
    return NULL;
  LLVMValueRef copy = build_variable(builder, copied, by_value_alignment(callee, position));
  LLVMSetAlignment(LLVMBuildStore(builder, value, copy), LLVMGetAlignment(copy));
  return copy;
}

static bool match(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef callee) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(callee));
  unsigned count = LLVMCountParams(callee), sign = LLVMGetEnumAttributeKindForName("signext", 7);
  LLVMValueRef *arguments = NEW(LLVMValueRef, count);
  if (LLVMGetNumArgOperands(call) != count)
    return false;
  build_before(builder, call);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef given = LLVMGetOperand(call, i);
    arguments[i] =
        LLVMGetTypeKind(LLVMTypeOf(given)) == LLVMStructTypeKind && by_value_type(callee, i)
            ? in_memory(builder, layout, given, callee, i)
            : convert(builder, layout, given, LLVMTypeOf(LLVMGetParam(callee, i)),
                      LLVMGetCallSiteEnumAttribute(call, i + 1, sign));
    if (!arguments[i])
      return false;
  }
  LLVMValueRef result =
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
  for (unsigned i = 1; i <= count; i++)
    if (find_attribute(callee, i, "byval"))
      LLVMAddCallSiteAttribute(result, i, find_attribute(callee, i, "byval"));
  if (LLVMGetFirstUse(call)) {
    result =
        convert(builder, layout, result, LLVMTypeOf(call), find_attribute(callee, 0, "signext"));
    if (!result)
      return false;
    LLVMReplaceAllUsesWith(call, result);
  }
  LLVMInstructionEraseFromParent(call);
  return true;
}

void match_calls(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    List calls = {0};
    FOR_USES (use, function) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsACallInst(user) && !LLVMIsDeclaration(function) &&
          use == LLVMGetOperandUse(user, LLVMGetNumArgOperands(user)) &&
          LLVMGetCalledFunctionType(user) != LLVMGlobalGetValueType(function))
        list_add(&calls, user);
    }
    for (size_t i = 0; i < calls.count; i++)
      if (!match(builder, calls.items[i], function))
        error_at(calls.items[i], "the call of '%s' does not match its definition",
                 display_name(function));
  }
  LLVMDisposeBuilder(builder);
}
