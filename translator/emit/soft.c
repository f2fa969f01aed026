/* A kernel with doubles has a second text, for devices without them. There a double is an integer
 * of 64 bits, so only what computes with one differs: it calls soft.cl or softmath.cl. */
#include "emit.h"

static bool is_double(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

bool is_soft_double(const Emitter *e, LLVMValueRef value) {
  return e->text->flags & CS_TEXT_SOFT_DOUBLES && is_double(value);
}

static const char *input(Emitter *e, LLVMValueRef user, unsigned index, unsigned part) {
  return operand(e, LLVMGetOperand(user, index), part);
}

static const char *negated_if(bool negated, const char *bits) {
  return negated ? format("%s ^ CS_SOFT_SIGN", bits) : bits;
}

static const char *sum(Emitter *e, unsigned part) {
  LLVMValueRef value = e->instruction;
  bool subtracts = opcode_of(value) == LLVMFSub;
  for (unsigned side = 0; side < 2; side++) {
    LLVMValueRef product = LLVMGetOperand(value, side);
    if (takes_in_product(e, value, product))
      return format(
          "cs_soft_dfma_rn(%s, %s, %s)", negated_if(subtracts && side, input(e, product, 0, part)),
          input(e, product, 1, part), negated_if(subtracts && !side, input(e, value, !side, part)));
  }
  return format("cs_soft_dadd_rn(%s, %s)", input(e, value, 0, part),
                negated_if(subtracts, input(e, value, 1, part)));
}

static const char *integer_name(unsigned bits, bool is_signed) {
  return format("%s%s", is_signed ? "" : "u", bits > 64 ? "wide" : bits <= 32 ? "int" : "ll");
}

/* "llvm.is.fpclass.f64" is is_fpclass, and "__cs_exp_expm1" is expm1. */
static const char *function_name(const char *name, const Builtin *builtin) {
  if (!builtin)
    return strchr(name + strlen("__cs_"), '_') + 1;
  const char *start = builtin->name + strlen("llvm.");
  char *own = format("%.*s", (int)strlen(start) - 1, start);
  for (char *dot; (dot = strchr(own, '.'));)
    *dot = '_';
  return own;
}

static const char *call(Emitter *e) {
  LLVMValueRef value = e->instruction;
  const char *name = callee_of(value) ? name_of(callee_of(value)) : "";
  const Builtin *builtin = starts_with(name, "llvm.") ? builtin_of(value) : NULL;
  bool soft = is_double(value);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(value); i++)
    soft |= is_double(LLVMGetOperand(value, i));
  if (!soft || !(builtin || helper_topic(name)))
    return NULL;
  List arguments = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(value); i++)
    list_add(&arguments, input(e, value, i, 0));
  need(e, "softmath");
  return format("cs_soft_%s(%s)", function_name(name, builtin), join(arguments, ", "));
}

/* NULL if the instruction does not compute with a double. */
static const char *soft_expression(Emitter *e, unsigned part) {
  LLVMValueRef value = e->instruction;
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMCall)
    return call(e);
  if (!LLVMGetNumOperands(value) || !(is_double(value) || is_double(LLVMGetOperand(value, 0))))
    return NULL;
  switch (opcode) {
  case LLVMFNeg:
    return negated_if(true, input(e, value, 0, part));
  case LLVMFAdd:
  case LLVMFSub:
    return sum(e, part);
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFRem:
    return format("cs_soft_%s(%s, %s)",
                  opcode == LLVMFMul   ? "dmul_rn"
                  : opcode == LLVMFDiv ? "ddiv_rn"
                                       : "fmod",
                  input(e, value, 0, part), input(e, value, 1, part));
  case LLVMFCmp:
    return format("(cs_soft_compare(%s, %s) & %d) != 0", input(e, value, 0, part),
                  input(e, value, 1, part), LLVMGetFCmpPredicate(value));
  case LLVMFPTrunc:
    return format("cs_soft_double2float_rn(%s)", input(e, value, 0, part));
  case LLVMFPExt:
    return format("cs_soft_float2double_rn(%s)", input(e, value, 0, part));
  case LLVMFPToSI:
  case LLVMFPToUI: {
    unsigned bits = shape_of_value(e, value).parts[part].bits;
    return masked(e,
                  format("cs_soft_double2%s_rz(%s)", integer_name(bits, opcode == LLVMFPToSI),
                         input(e, value, 0, part)),
                  bits);
  }
  case LLVMSIToFP:
  case LLVMUIToFP: {
    unsigned bits = shape_of_value(e, LLVMGetOperand(value, 0)).parts[part].bits;
    const char *integer = input(e, value, 0, part);
    return format("cs_soft_%s2double_rn(%s)", integer_name(bits, opcode == LLVMSIToFP),
                  opcode == LLVMSIToFP ? as_signed(e, integer, bits) : integer);
  }
  default:
    return NULL;
  }
}

bool emit_soft_double(Emitter *e) {
  unsigned count =
      e->text->flags & CS_TEXT_SOFT_DOUBLES ? shape_of_value(e, e->instruction).count : 0;
  for (unsigned part = 0; part < count; part++) {
    const char *expression = soft_expression(e, part);
    if (!expression)
      return false;
    assign(e, part, expression);
  }
  return count;
}
