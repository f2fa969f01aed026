/* Single and double precision. An instruction that names its rounding mode calls the helper behind
 * the matching CUDA intrinsic, which no compiler flag changes and nothing is fused with. */
#include "translator/ptx/lower.h"

const char *ptx_rounding_name(ptx_rounding rounding) {
  static const char *const names[] = {"rn", "rz", "rd", "ru"};
  return names[rounding];
}

LLVMValueRef ptx_flush(ptx_state *s, LLVMValueRef real) {
  bool single = ptx_width(real) == 32;
  LLVMValueRef bits = ptx_bits_of(s, real);
  LLVMValueRef exponent = ptx_op_number(s, LLVMAnd, bits, single ? 0x7f800000 : 0x7ff0000000000000);
  LLVMValueRef zero = ptx_op_number(s, LLVMAnd, bits, single ? INT32_MIN : INT64_MIN);
  bits = ptx_select(s, ptx_is_number(s, LLVMIntEQ, exponent, 0), zero, bits);
  return ptx_reinterpret(s, bits, LLVMTypeOf(real), false);
}

/* NaN becomes 0. */
LLVMValueRef ptx_saturate(ptx_state *s, LLVMValueRef real) {
  LLVMValueRef zero = ptx_like(real, 0), one = ptx_like(real, 1);
  real = ptx_select(s, ptx_is_real(s, LLVMRealOGT, real, zero), real, zero);
  return ptx_select(s, ptx_is_real(s, LLVMRealOLT, real, one), real, one);
}

typedef struct {
  bool flush;
  LLVMValueRef values[4]; /* ends with null */
} inputs;

static inputs read_inputs(ptx_state *s) {
  inputs in = {.flush = ptx_take(s, "ftz")};
  for (int i = 1; i < s->statement.operand_count; i++) {
    LLVMValueRef value = ptx_read(s, i, s->type);
    in.values[i - 1] = in.flush ? ptx_flush(s, value) : value;
  }
  return in;
}

static void write_result(ptx_state *s, const inputs *in, LLVMValueRef result) {
  ptx_write(s, s->type, in->flush ? ptx_flush(s, result) : result);
}

static void write_saturable(ptx_state *s, const inputs *in, LLVMValueRef result) {
  write_result(s, in, ptx_take(s, "sat") ? ptx_saturate(s, result) : result);
}

static LLVMValueRef helper(ptx_state *s, const char *name, inputs *in) {
  return ptx_call_pure(s, name, ptx_llvm_type(s, s->type), in->values);
}

static LLVMValueRef rounded(ptx_state *s, const char *name, ptx_rounding rounding, inputs *in) {
  char precision = s->type.bits == 32 ? 'f' : 'd';
  return helper(s, format("__cs_rounding_%c%s_%s", precision, name, ptx_rounding_name(rounding)),
                in);
}

static LLVMValueRef approximate(ptx_state *s, const char *name, inputs *in) {
  return helper(s, format("__cs_approx_%s%s", name, in->flush ? "_ftz" : ""), in);
}

static void arithmetic(ptx_state *s) {
  inputs in = read_inputs(s);
  int rounding = ptx_choose(s, PTX_ROUNDINGS);
  if (rounding < 0) {
    write_saturable(s, &in, ptx_op(s, (LLVMOpcode)s->variant, in.values[0], in.values[1]));
    return;
  }
  if (s->variant == LLVMFSub)
    in.values[1] = LLVMBuildFNeg(s->builder, in.values[1], "");
  write_saturable(s, &in, rounded(s, s->variant == LLVMFMul ? "mul" : "add", rounding, &in));
}

static void multiply_add(ptx_state *s) {
  inputs in = read_inputs(s);
  /* Old PTX leaves mad's rounding out. */
  int chosen = s->variant ? ptx_choose(s, PTX_ROUNDINGS) : ptx_require(s, PTX_ROUNDINGS);
  ptx_rounding rounding = chosen < 0 ? PTX_NEAREST : chosen;
  write_saturable(s, &in,
                  rounding == PTX_NEAREST ? ptx_intrinsic(s, "llvm.fma", in.values)
                                          : rounded(s, "fma", rounding, &in));
}

/* Where no approximate helper fits, the correctly rounded result is within the promised error. */
static ptx_rounding take_precision(ptx_state *s) {
  return ptx_take(s, "approx full") ? PTX_NEAREST : (ptx_rounding)ptx_require(s, PTX_ROUNDINGS);
}

static bool take_approximate(ptx_state *s) { return s->type.bits == 32 && ptx_take(s, "approx"); }

static void divide(ptx_state *s) {
  inputs in = read_inputs(s);
  write_result(s, &in,
               take_approximate(s) ? approximate(s, "divide", &in)
                                   : rounded(s, "div", take_precision(s), &in));
}

static void reciprocal(ptx_state *s) {
  inputs in = read_inputs(s);
  write_result(s, &in, rounded(s, "rcp", take_precision(s), &in));
}

static void root(ptx_state *s) {
  inputs in = read_inputs(s);
  write_result(s, &in,
               take_approximate(s) ? approximate(s, "sqrt", &in)
                                   : rounded(s, "sqrt", take_precision(s), &in));
}

enum { RSQRT, EXP2, LOG2, SIN, COS, TANH };

static void transcendental(ptx_state *s) {
  static const char *const names[] = {"rsqrt", "exp2", "log2", "sin", "cos"};
  inputs in = read_inputs(s);
  ptx_require(s, "approx");
  if (s->type.bits == 64)
    write_result(s, &in, helper(s, "__cs_root_rsqrt", &in));
  else if (s->variant == TANH)
    write_result(s, &in, helper(s, "__cs_hyperbolic_fast_tanhf", &in));
  else
    write_result(s, &in, approximate(s, names[s->variant], &in));
}

static void negate(ptx_state *s) {
  ptx_write(s, s->type, LLVMBuildFNeg(s->builder, read_inputs(s).values[0], ""));
}

static void absolute(ptx_state *s) {
  inputs in = read_inputs(s);
  ptx_write(s, s->type, ptx_intrinsic(s, "llvm.fabs", in.values));
}

/* The sign comes first here, unlike in C. */
static void copy_sign(ptx_state *s) {
  inputs in = read_inputs(s);
  ptx_write(s, s->type,
            ptx_intrinsic(s, "llvm.copysign", PTX_ARGUMENTS(in.values[1], in.values[0])));
}

/* -0 is less than +0, which LLVM's minnum does not promise. */
static void extreme(ptx_state *s) {
  bool maximum = s->variant;
  inputs in = read_inputs(s);
  LLVMValueRef a = in.values[0], b = in.values[1], a_bits = ptx_bits_of(s, a);
  LLVMValueRef b_bits = ptx_bits_of(s, b);
  LLVMValueRef a_wins = ptx_is_real(s, maximum ? LLVMRealOGT : LLVMRealOLT, a, b);
  a_wins = ptx_op(s, LLVMOr, a_wins, ptx_is_real(s, LLVMRealUNO, b, b));
  LLVMValueRef tie = ptx_op(s, maximum ? LLVMAnd : LLVMOr, a_bits, b_bits);
  LLVMValueRef result = ptx_select(s, a_wins, a_bits, b_bits);
  result = ptx_select(s, ptx_is_real(s, LLVMRealOEQ, a, b), tie, result);
  if (s->type.bits == 32 && ptx_take(s, "NaN"))
    result = ptx_select(s, ptx_is_real(s, LLVMRealUNO, a, b), ptx_word(s, INT32_MAX), result);
  ptx_write(s, s->type, result);
}

const ptx_row ptx_float_rows[] = {
    {"add", "f32 f64", 3, 3, arithmetic, LLVMFAdd},
    {"sub", "f32 f64", 3, 3, arithmetic, LLVMFSub},
    {"mul", "f32 f64", 3, 3, arithmetic, LLVMFMul},
    {"fma", "f32 f64", 4, 4, multiply_add, 0},
    {"mad", "f32 f64", 4, 4, multiply_add, true},
    {"div", "f32 f64", 3, 3, divide, 0},
    {"rcp", "f32 f64", 2, 2, reciprocal, 0},
    {"sqrt", "f32 f64", 2, 2, root, 0},
    {"rsqrt", "f32 f64", 2, 2, transcendental, RSQRT},
    {"ex2", "f32", 2, 2, transcendental, EXP2},
    {"lg2", "f32", 2, 2, transcendental, LOG2},
    {"sin", "f32", 2, 2, transcendental, SIN},
    {"cos", "f32", 2, 2, transcendental, COS},
    {"tanh", "f32", 2, 2, transcendental, TANH},
    {"neg", "f32 f64", 2, 2, negate, 0},
    {"abs", "f32 f64", 2, 2, absolute, 0},
    {"copysign", "f32 f64", 3, 3, copy_sign, 0},
    {"min", "f32 f64", 3, 3, extreme, false},
    {"max", "f32 f64", 3, 3, extreme, true},
    {0},
};
