/* Conversions between integers, reals and pointers. */
#include "emit.h"

static const char *resize(Emitter *e, const char *value, unsigned from, unsigned to,
                          bool is_signed) {
  if (is_signed)
    value = as_signed(e, value, from);
  if (from > 64 && to <= 64)
    value = format("%s.x", value);
  if (from <= 64 && to > 64)
    value = format("(ulong2)((ulong)%s, %s)", value,
                   is_signed ? format("(ulong)((long)%s >> 63)", value) : "0UL");
  else if (to <= 64)
    value = format("(%s)%s", to <= 32 ? "uint" : "ulong", value);
  return is_signed || to < from ? masked(e, value, to) : value;
}

/* CUDA converts to 32 bits or more, saturating, and then cuts to a narrower type. */
static const char *to_integer(Emitter *e, const char *value, Part from, unsigned bits,
                              bool is_signed) {
  const char *topic = bits > 64 ? "wide" : "float";
  const char *type = bits > 64 ? "wide" : bits > 32 ? "long" : "int";
  need(e, topic);
  return masked(e,
                format("cs_%s_to_%s%s%s(%s)", topic, is_signed ? "" : "u", type,
                       from.bits == 32 ? "f" : "", value),
                bits);
}

static const char *to_real(Emitter *e, const char *value, unsigned bits, Part to, bool is_signed) {
  if (is_signed)
    value = as_signed(e, value, bits);
  if (bits <= 64)
    return format("(%s)%s", c_type(to, 0), value);
  need(e, "wide");
  return format("cs_wide_from_%swide%s(%s)", is_signed ? "" : "u", to.bits == 32 ? "f" : "", value);
}

const char *cast_expression(Emitter *e, LLVMValueRef value, unsigned part) {
  LLVMValueRef source = LLVMGetOperand(value, 0);
  Part from = shape_of_value(e, source).parts[part], to = shape_of_value(e, value).parts[part];
  const char *text = operand(e, source, part);
  LLVMOpcode opcode = opcode_of(value);
  switch (opcode) {
  case LLVMZExt: /* A driver can follow a signed index through a loop, but not an unsigned one. */
    if (to.bits == 64 && callee_of(source) &&
        starts_with(name_of(callee_of(source)), SPECIAL_REGISTER))
      return format("cs_index_widen(%s)", text);
    return resize(e, text, from.bits, to.bits, from.bits == 32 && LLVMGetNNeg(value));
  case LLVMTrunc:
  case LLVMSExt:
    return resize(e, text, from.bits, to.bits, opcode == LLVMSExt);
  case LLVMFPToUI:
  case LLVMFPToSI:
    return to_integer(e, text, from, to.bits, opcode == LLVMFPToSI);
  case LLVMUIToFP:
  case LLVMSIToFP:
    return to_real(e, text, from.bits, to, opcode == LLVMSIToFP);
  case LLVMFPTrunc:
  case LLVMFPExt:
    return format("(%s)%s", c_type(to, 0), text);
  case LLVMPtrToInt:
    return resize(e, operand_in(e, source, part, SPACE_ANY), 64, to.bits, false);
  case LLVMIntToPtr:
    return from_bits(e, format("(%s)", resize(e, text, from.bits, 64, false)), to,
                     spaces_of(e->kernel, value));
  default:
    if (to.kind == PART_POINTER)
      return operand_in(e, source, part, spaces_of(e->kernel, value));
    return from_bits(e, to_bits(e, text, from, 0), to, 0);
  }
}
