/* Shorthands over LLVM's builder, which let an instruction's meaning read as a formula. */
#include "translator/ptx/lower.h"

#include <string.h>

LLVMTypeRef ptx_int(ptx_state *s, unsigned bits) { return LLVMIntTypeInContext(s->context, bits); }

LLVMTypeRef ptx_llvm_type(ptx_state *s, ptx_type type) {
  if (type.class != PTX_REAL)
    return ptx_int(s, type.bits);
  return type.bits == 32 ? LLVMFloatTypeInContext(s->context) : LLVMDoubleTypeInContext(s->context);
}

static unsigned type_width(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type);
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
    return 16;
  case LLVMFloatTypeKind:
    return 32;
  default:
    return 64;
  }
}

unsigned ptx_width(LLVMValueRef value) { return type_width(LLVMTypeOf(value)); }

LLVMValueRef ptx_like(LLVMValueRef value, int64_t number) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
    return LLVMConstReal(type, (double)number);
  unsigned bits = type_width(type);
  if (bits < 64)
    return LLVMConstInt(type, (uint64_t)number & ((UINT64_C(1) << bits) - 1), false);
  return LLVMConstInt(type, (uint64_t)number, true);
}

LLVMValueRef ptx_word(ptx_state *s, uint32_t number) {
  return LLVMConstInt(ptx_int(s, 32), number, false);
}

LLVMValueRef ptx_op(ptx_state *s, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildBinOp(s->builder, opcode, a, b, "");
}

LLVMValueRef ptx_op_number(ptx_state *s, LLVMOpcode opcode, LLVMValueRef a, int64_t b) {
  return ptx_op(s, opcode, a, ptx_like(a, b));
}

LLVMValueRef ptx_is(ptx_state *s, LLVMIntPredicate relation, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildICmp(s->builder, relation, a, b, "");
}

LLVMValueRef ptx_is_number(ptx_state *s, LLVMIntPredicate relation, LLVMValueRef a, int64_t b) {
  return ptx_is(s, relation, a, ptx_like(a, b));
}

LLVMValueRef ptx_is_real(ptx_state *s, LLVMRealPredicate relation, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildFCmp(s->builder, relation, a, b, "");
}

LLVMValueRef ptx_not(ptx_state *s, LLVMValueRef value) {
  return LLVMBuildNot(s->builder, value, "");
}

LLVMValueRef ptx_select(ptx_state *s, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no) {
  return LLVMBuildSelect(s->builder, condition, yes, no, "");
}

LLVMValueRef ptx_resize(ptx_state *s, LLVMValueRef value, unsigned bits, bool is_signed) {
  return LLVMBuildIntCast2(s->builder, value, ptx_int(s, bits), is_signed, "");
}

LLVMValueRef ptx_field(ptx_state *s, LLVMValueRef value, unsigned first, unsigned bits) {
  return ptx_resize(s, ptx_op_number(s, LLVMLShr, value, first), bits, false);
}

LLVMValueRef ptx_join(ptx_state *s, const LLVMValueRef *parts, unsigned count) {
  unsigned bits = ptx_width(parts[0]);
  LLVMValueRef whole = ptx_resize(s, parts[0], bits * count, false);
  for (unsigned i = 1; i < count; i++) {
    LLVMValueRef part = ptx_resize(s, parts[i], bits * count, false);
    whole = ptx_op(s, LLVMOr, whole, ptx_op_number(s, LLVMShl, part, bits * i));
  }
  return whole;
}

LLVMValueRef ptx_bits_of(ptx_state *s, LLVMValueRef value) {
  LLVMTypeRef bits = ptx_int(s, ptx_width(value));
  if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
    return LLVMBuildPtrToInt(s->builder, value, bits, "");
  return LLVMBuildBitCast(s->builder, value, bits, "");
}

LLVMValueRef ptx_reinterpret(ptx_state *s, LLVMValueRef value, LLVMTypeRef type, bool is_signed) {
  if (LLVMTypeOf(value) == type)
    return value;
  value = ptx_resize(s, ptx_bits_of(s, value), type_width(type), is_signed);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    return LLVMBuildIntToPtr(s->builder, value, type, "");
  return LLVMBuildBitCast(s->builder, value, type, "");
}

LLVMValueRef ptx_extreme(ptx_state *s, bool maximum, bool is_signed, LLVMValueRef a,
                         LLVMValueRef b) {
  static const char *const names[2][2] = {{"llvm.umin", "llvm.smin"}, {"llvm.umax", "llvm.smax"}};
  return ptx_intrinsic(s, names[maximum][is_signed], PTX_ARGUMENTS(a, b));
}

LLVMValueRef ptx_clamp(ptx_state *s, LLVMValueRef value, ptx_type type) {
  bool is_signed = type.class == PTX_SIGNED;
  LLVMValueRef top = ptx_op_number(s, LLVMShl, ptx_like(value, 1), type.bits - is_signed);
  LLVMValueRef least = is_signed ? LLVMBuildNeg(s->builder, top, "") : ptx_like(value, 0);
  value = ptx_extreme(s, true, true, value, least);
  return ptx_extreme(s, false, true, value, ptx_op_number(s, LLVMSub, top, 1));
}

static unsigned count_of(const LLVMValueRef *arguments) {
  unsigned count = 0;
  while (arguments && arguments[count])
    count++;
  return count;
}

LLVMValueRef ptx_intrinsic(ptx_state *s, const char *name, LLVMValueRef *arguments) {
  LLVMTypeRef type = LLVMTypeOf(arguments[0]);
  LLVMValueRef callee =
      LLVMGetIntrinsicDeclaration(s->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
  return LLVMBuildCall2(s->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                        count_of(arguments), "");
}

static LLVMValueRef call(ptx_state *s, const char *name, LLVMTypeRef result,
                         LLVMValueRef *arguments, bool pure) {
  unsigned count = count_of(arguments);
  LLVMTypeRef *parameters = NEW(LLVMTypeRef, count + 1);
  for (unsigned i = 0; i < count; i++)
    parameters[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type =
      LLVMFunctionType(result ? result : LLVMVoidTypeInContext(s->context), parameters, count, 0);
  LLVMValueRef callee = LLVMGetNamedFunction(s->module, name);
  if (!callee) {
    callee = LLVMAddFunction(s->module, name, type);
    if (!LLVMGetIntrinsicID(callee)) {
      add_attribute(callee, WHOLE_FUNCTION, "nounwind");
      add_attribute(callee, WHOLE_FUNCTION, pure ? "memory" : "convergent");
      if (pure)
        add_attribute(callee, WHOLE_FUNCTION, "willreturn");
    }
  }
  return LLVMBuildCall2(s->builder, type, callee, arguments, count, "");
}

LLVMValueRef ptx_call_pure(ptx_state *s, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments) {
  return call(s, name, result, arguments, true);
}

LLVMValueRef ptx_call(ptx_state *s, const char *name, LLVMTypeRef result, LLVMValueRef *arguments) {
  return call(s, name, result, arguments, false);
}

LLVMValueRef ptx_native(ptx_state *s, Native operation, unsigned results, LLVMValueRef *operands) {
  return build_native(s->builder, operation, true, results, operands, count_of(operands));
}

LLVMValueRef ptx_result(ptx_state *s, LLVMValueRef results, unsigned index) {
  return LLVMBuildExtractValue(s->builder, results, index, "");
}

LLVMValueRef ptx_wide_result(ptx_state *s, LLVMValueRef results, unsigned first) {
  return ptx_join(
      s, PTX_ARGUMENTS(ptx_result(s, results, first), ptx_result(s, results, first + 1)), 2);
}

LLVMValueRef ptx_has(ptx_state *s, const char *instructions) {
  const char *name = format("__cs_native_has_%s", instructions);
  return ptx_is_number(s, LLVMIntNE, ptx_call_pure(s, name, ptx_int(s, 32), NULL), 0);
}

/* It starts as zero: PTX may read a register that only a guarded instruction writes, and LLVM would
 * let an undefined value spoil everything computed from it. */
LLVMValueRef ptx_variable(ptx_state *s, LLVMTypeRef type) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(s->context);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(s->function);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
  LLVMBuildStore(builder, LLVMConstNull(type), variable);
  LLVMDisposeBuilder(builder);
  return variable;
}

LLVMBasicBlockRef ptx_new_block(ptx_state *s) {
  if (!s->rest) {
    s->rest = LLVMGetInstructionParent(s->call);
    LLVMPositionBuilderAtEnd(s->builder, split_block_before(s->call));
  }
  return LLVMInsertBasicBlockInContext(s->context, s->rest, "");
}

void ptx_enter(ptx_state *s, LLVMBasicBlockRef block) {
  LLVMBuildBr(s->builder, block);
  LLVMPositionBuilderAtEnd(s->builder, block);
}

LLVMBasicBlockRef ptx_if(ptx_state *s, LLVMValueRef condition) {
  LLVMBasicBlockRef body = ptx_new_block(s), after = ptx_new_block(s);
  LLVMBuildCondBr(s->builder, condition, body, after);
  LLVMPositionBuilderAtEnd(s->builder, body);
  return after;
}

LLVMBasicBlockRef ptx_else(ptx_state *s, LLVMBasicBlockRef otherwise) {
  LLVMBasicBlockRef after = ptx_new_block(s);
  LLVMBuildBr(s->builder, after);
  LLVMPositionBuilderAtEnd(s->builder, otherwise);
  return after;
}
