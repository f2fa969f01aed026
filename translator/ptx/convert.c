/* cvt. Whatever can round goes to the helpers behind CUDA's conversion intrinsics. */
#include "translator/ptx/lower.h"

#define WHOLE_ROUNDINGS "rni rzi rmi rpi"
#define INTEGER_TYPES "u8 s8 " PTX_INTEGER_TYPES
#define SOURCE_TYPES INTEGER_TYPES " f16 bf16 f32 f64"

static bool is_integer(ptx_type type) {
  return type.class == PTX_SIGNED || type.class == PTX_UNSIGNED;
}

static const char *helper_type_name(ptx_type type) {
  if (type.class == PTX_REAL)
    return type.bits == 32 ? "float" : "double";
  return format("%s%s", type.class == PTX_SIGNED ? "" : "u", type.bits == 32 ? "int" : "ll");
}

typedef struct {
  ptx_type type; /* of 32 or 64 bits */
  LLVMValueRef value;
} number;

static LLVMValueRef by_helper(ptx_state *s, number from, ptx_type to, ptx_rounding rounding) {
  const char *name = format("__cs_convert_%s2%s_%s", helper_type_name(from.type),
                            helper_type_name(to), ptx_rounding_name(rounding));
  return ptx_call_pure(s, name, ptx_llvm_type(s, to), PTX_ARGUMENTS(from.value));
}

static number read_number(ptx_state *s, int index, ptx_type type, bool flush) {
  LLVMValueRef value = ptx_read(s, index, type);
  if (ptx_is_narrow(type))
    return (number){ptx_f32, ptx_widen(s, type.class, value)};
  if (type.bits < 32)
    return (number){ptx_resized(type, 32), ptx_resize(s, value, 32, type.class == PTX_SIGNED)};
  return (number){type,
                  flush && type.class == PTX_REAL && type.bits == 32 ? ptx_flush(s, value) : value};
}

static LLVMValueRef saturated(ptx_state *s, number from) {
  unsigned roomy = from.type.bits == 64 || s->type.bits == 64 ? 128 : 64;
  return ptx_clamp(s, ptx_resize(s, from.value, roomy, from.type.class == PTX_SIGNED), s->type);
}

static void to_integer(ptx_state *s) {
  number from = read_number(s, 1, ptx_require_type(s, SOURCE_TYPES), ptx_take(s, "ftz"));
  bool saturate = ptx_take(s, "sat");
  if (!is_integer(from.type)) {
    ptx_type whole = ptx_resized(s->type, s->type.bits == 64 ? 64 : 32);
    LLVMValueRef real = from.value;
    from = (number){whole, by_helper(s, from, whole, ptx_require(s, WHOLE_ROUNDINGS))};
    saturate = s->type.bits < 32;
    /* NaN from a double is the top bit of the result, however narrow that is. */
    if (saturate && ptx_width(real) == 64) {
      int64_t top = INT64_C(1) << (s->type.bits - 1);
      from.value =
          ptx_select(s, ptx_is_real(s, LLVMRealUNO, real, real),
                     ptx_like(from.value, whole.class == PTX_SIGNED ? -top : top), from.value);
    }
  }
  LLVMValueRef result = saturate ? saturated(s, from) : from.value;
  ptx_write(s, s->type, ptx_resize(s, result, s->type.bits, from.type.class == PTX_SIGNED));
}

static number whole_if_asked(ptx_state *s, number from) {
  static const char *const names[] = {"llvm.rint", "llvm.trunc", "llvm.floor", "llvm.ceil"};
  int rounding = is_integer(from.type) ? -1 : ptx_choose(s, WHOLE_ROUNDINGS);
  if (rounding >= 0)
    from.value = ptx_intrinsic(s, names[rounding], PTX_ARGUMENTS(from.value));
  return from;
}

/* An exact conversion names no mode. */
static ptx_rounding take_rounding(ptx_state *s) {
  int rounding = ptx_choose(s, PTX_ROUNDINGS);
  return rounding < 0 ? PTX_NEAREST : (ptx_rounding)rounding;
}

static void to_real(ptx_state *s) {
  bool flush = ptx_take(s, "ftz");
  number from = whole_if_asked(s, read_number(s, 1, ptx_require_type(s, SOURCE_TYPES), flush));
  ptx_rounding rounding = take_rounding(s);
  LLVMTypeRef type = ptx_llvm_type(s, s->type);
  LLVMValueRef result;
  if (from.type.bits + is_integer(from.type) > s->type.bits)
    result = by_helper(s, from, s->type, rounding);
  else if (is_integer(from.type))
    result = LLVMBuildCast(s->builder, from.type.class == PTX_SIGNED ? LLVMSIToFP : LLVMUIToFP,
                           from.value, type, "");
  else
    result = LLVMBuildFPCast(s->builder, from.value, type, "");
  if (flush && s->type.bits == 32)
    result = ptx_flush(s, result);
  ptx_write(s, s->type, ptx_take(s, "sat") ? ptx_saturate(s, result) : result);
}

/* Of the two floats round an inexact value, the odd one rounds to a narrower type as it would. */
static LLVMValueRef to_odd_float(ptx_state *s, number from) {
  if (from.type.class == PTX_REAL && from.type.bits == 32)
    return from.value;
  LLVMValueRef below = by_helper(s, from, ptx_f32, PTX_DOWN);
  LLVMValueRef above = by_helper(s, from, ptx_f32, PTX_UP);
  return ptx_select(s, ptx_field(s, ptx_bits_of(s, below), 0, 1), below, above);
}

/* A pair takes its high half from the first source. */
static void to_narrow(ptx_state *s) {
  int count = s->type.bits == 32 ? 2 : 1, limit = ptx_choose(s, PTX_LIMITS);
  ptx_require_operands(s, 1 + count);
  bool flush = ptx_take(s, "ftz");
  ptx_type source = ptx_require_type(s, SOURCE_TYPES);
  ptx_rounding rounding = take_rounding(s);
  LLVMValueRef halves[2];
  for (int i = 0; i < count; i++) {
    number from = whole_if_asked(s, read_number(s, count - i, source, flush));
    halves[i] = ptx_narrow(s, s->type.class, to_odd_float(s, from), rounding);
    halves[i] = ptx_limit_narrow(s, s->type.class, halves[i], limit);
  }
  ptx_write(s, s->type, ptx_join(s, halves, count));
}

/* TensorFloat-32 is a float whose low 13 bits are zero. */
static void to_tensor_float(ptx_state *s) {
  enum { TO_ZERO, TIES_AWAY, TIES_EVEN };
  int rounding = ptx_require(s, "rz rna rn");
  LLVMValueRef real = ptx_read(s, 1, ptx_require_type(s, "f32")), bits = ptx_bits_of(s, real);
  LLVMValueRef result = bits;
  if (rounding != TO_ZERO)
    result = ptx_op_number(s, LLVMAdd, bits, rounding == TIES_AWAY ? 0x1000 : 0xfff);
  if (rounding == TIES_EVEN)
    result = ptx_op(s, LLVMAdd, result, ptx_resize(s, ptx_field(s, bits, 13, 1), 32, false));
  result = ptx_select(s, ptx_is_real(s, LLVMRealUNO, real, real), ptx_word(s, INT32_MAX), result);
  ptx_write(s, s->type, ptx_op_number(s, LLVMAnd, result, ~0x1fff));
}

const ptx_row ptx_convert_rows[] = {
    {"cvt", INTEGER_TYPES, 2, 2, to_integer, 0},
    {"cvt", "f32 f64", 2, 2, to_real, 0},
    {"cvt", PTX_NARROW_TYPES, 2, 3, to_narrow, 0},
    {"cvt", "tf32", 2, 2, to_tensor_float, 0},
    {0},
};
