/* Half precision and bfloat16, alone or in pairs. Values travel as bits, to the helpers behind
 * cuda_fp16.h and cuda_bf16.h. */
#include "translator/ptx/lower.h"

enum { SIGN = 0x8000, NOT_A_NUMBER = 0x7fff };

bool ptx_is_narrow(ptx_type type) { return type.class == PTX_HALF || type.class == PTX_BFLOAT; }

const char *ptx_narrow_topic(ptx_class class) { return class == PTX_HALF ? "half" : "bfloat"; }

LLVMValueRef ptx_widen(ptx_state *s, ptx_class class, LLVMValueRef bits) {
  return ptx_call_pure(s, format("__cs_%s_widen", ptx_narrow_topic(class)),
                       ptx_llvm_type(s, ptx_f32), PTX_ARGUMENTS(bits));
}

LLVMValueRef ptx_narrow(ptx_state *s, ptx_class class, LLVMValueRef real, ptx_rounding rounding) {
  const char *name =
      format("__cs_%s_narrow_%s", ptx_narrow_topic(class), ptx_rounding_name(rounding));
  return ptx_call_pure(s, name, ptx_int(s, 16), PTX_ARGUMENTS(real));
}

static LLVMValueRef is_nan(ptx_state *s, ptx_class class, LLVMValueRef bits) {
  LLVMValueRef size = ptx_op_number(s, LLVMAnd, bits, SIGN - 1);
  return ptx_is_number(s, LLVMIntUGT, size, class == PTX_HALF ? 0x7c00 : 0x7f80);
}

/* Numbers of one sign are ordered as their bits are. */
LLVMValueRef ptx_limit_narrow(ptx_state *s, ptx_class class, LLVMValueRef bits, int limit) {
  enum { SATURATE, RECTIFY };
  if (limit < 0)
    return bits;
  LLVMValueRef result = ptx_extreme(s, true, true, bits, ptx_like(bits, 0));
  if (limit == SATURATE)
    result =
        ptx_extreme(s, false, true, result, ptx_like(bits, class == PTX_HALF ? 0x3c00 : 0x3f80));
  return ptx_select(s, is_nan(s, class, bits), ptx_like(bits, limit == RECTIFY ? NOT_A_NUMBER : 0),
                    result);
}

static LLVMValueRef helper(ptx_state *s, const char *name, LLVMValueRef *in) {
  const char *pair = s->type.bits == 32 ? "2" : "";
  return ptx_call_pure(s, format("__cs_%s_%s%s", ptx_narrow_topic(s->type.class), name, pair),
                       ptx_llvm_type(s, s->type), in);
}

static void read_inputs(ptx_state *s, LLVMValueRef in[4]) {
  for (int i = 0; i < 4; i++)
    in[i] = i + 1 < s->statement.operand_count ? ptx_read(s, i + 1, s->type) : NULL;
}

static unsigned lanes(const ptx_state *s) { return s->type.bits == 32 ? 2 : 1; }

static LLVMValueRef lane(ptx_state *s, LLVMValueRef value, unsigned index) {
  return ptx_field(s, value, 16 * index, 16);
}

static void arithmetic(ptx_state *s) {
  LLVMValueRef in[4], results[2];
  read_inputs(s, in);
  const char *suffix = ptx_take(s, "rn") && !in[2] ? "_rn" : "";
  LLVMValueRef whole = helper(s, format("%.*s%s", PTX_TEXT(s->statement.name), suffix), in);
  int limit = ptx_choose(s, PTX_LIMITS);
  for (unsigned i = 0; i < lanes(s); i++)
    results[i] = ptx_limit_narrow(s, s->type.class, lane(s, whole, i), limit);
  ptx_write(s, s->type, limit < 0 ? whole : ptx_join(s, results, lanes(s)));
}

static void extreme(ptx_state *s) {
  LLVMValueRef in[4], results[2];
  read_inputs(s, in);
  LLVMValueRef whole = helper(s, s->variant ? "max" : "min", in);
  if (ptx_take(s, "NaN")) {
    for (unsigned i = 0; i < lanes(s); i++) {
      results[i] = lane(s, whole, i);
      for (int from = 0; from < 2; from++)
        results[i] = ptx_select(s, is_nan(s, s->type.class, lane(s, in[from], i)),
                                ptx_like(results[i], NOT_A_NUMBER), results[i]);
    }
    whole = ptx_join(s, results, lanes(s));
  }
  ptx_write(s, s->type, whole);
}

static void change_sign(ptx_state *s) {
  const int64_t signs = (int64_t)SIGN << 16 | SIGN;
  LLVMValueRef a = ptx_read(s, 1, s->type);
  ptx_write(s, s->type,
            ptx_op_number(s, (LLVMOpcode)s->variant, a, s->variant == LLVMXor ? signs : ~signs));
}

static void transcendental(ptx_state *s) {
  ptx_require(s, "approx");
  const char *name = s->variant ? "__cs_hyperbolic_fast_tanhf" : "__cs_approx_exp2";
  bool flush = s->type.class == PTX_BFLOAT && ptx_take(s, "ftz");
  LLVMValueRef a = ptx_read(s, 1, s->type), results[2];
  for (unsigned i = 0; i < lanes(s); i++) {
    LLVMValueRef x = ptx_widen(s, s->type.class, lane(s, a, i));
    x = ptx_call_pure(s, name, LLVMTypeOf(x), PTX_ARGUMENTS(x));
    results[i] = ptx_narrow(s, s->type.class, flush ? ptx_flush(s, x) : x, PTX_NEAREST);
  }
  ptx_write(s, s->type, ptx_join(s, results, lanes(s)));
}

const ptx_row ptx_half_rows[] = {
    {"add", PTX_NARROW_TYPES, 3, 3, arithmetic, 0},
    {"sub", PTX_NARROW_TYPES, 3, 3, arithmetic, 0},
    {"mul", PTX_NARROW_TYPES, 3, 3, arithmetic, 0},
    {"fma", PTX_NARROW_TYPES, 4, 4, arithmetic, 0},
    {"min", PTX_NARROW_TYPES, 3, 3, extreme, false},
    {"max", PTX_NARROW_TYPES, 3, 3, extreme, true},
    {"neg", PTX_NARROW_TYPES, 2, 2, change_sign, LLVMXor},
    {"abs", PTX_NARROW_TYPES, 2, 2, change_sign, LLVMAnd},
    {"ex2", PTX_NARROW_TYPES, 2, 2, transcendental, false},
    {"tanh", PTX_NARROW_TYPES, 2, 2, transcendental, true},
    {0},
};
