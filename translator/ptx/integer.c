/* Integer arithmetic, and the carry flag that chains it into longer numbers. */
#include "translator/ptx/lower.h"

enum { SUBTRACT = 1, CARRY_IN = 2, ADDEND = 4, NARROW = 8 };

static bool is_signed(const ptx_state *s) { return s->type.class == PTX_SIGNED; }

/* The flag is the adder's carry, as on the hardware: after a subtraction it is set if there was no
 * borrow. That shows only in code that mixes the two. */
static LLVMValueRef add_with_flag(ptx_state *s, LLVMValueRef a, LLVMValueRef b) {
  bool subtract = s->variant & SUBTRACT;
  LLVMOpcode opcode = subtract ? LLVMSub : LLVMAdd;
  LLVMIntPredicate wrapped = subtract ? LLVMIntUGT : LLVMIntULT;
  LLVMValueRef sum = ptx_op(s, opcode, a, b), out = ptx_is(s, wrapped, sum, a);
  if (s->variant & CARRY_IN) {
    LLVMValueRef partial = sum, in = LLVMBuildLoad2(s->builder, ptx_int(s, 1), ptx_carry(s), "");
    in = ptx_resize(s, subtract ? ptx_not(s, in) : in, ptx_width(a), false);
    sum = ptx_op(s, opcode, partial, in);
    out = ptx_op(s, LLVMOr, out, ptx_is(s, wrapped, sum, partial));
  }
  if (ptx_take(s, "cc"))
    LLVMBuildStore(s->builder, subtract ? ptx_not(s, out) : out, ptx_carry(s));
  return sum;
}

static LLVMValueRef sum_of(ptx_state *s, LLVMValueRef a, LLVMValueRef b) {
  if (!is_signed(s) || s->variant & CARRY_IN || !ptx_take(s, "sat"))
    return add_with_flag(s, a, b);
  return ptx_intrinsic(s, s->variant & SUBTRACT ? "llvm.ssub.sat" : "llvm.sadd.sat",
                       PTX_ARGUMENTS(a, b));
}

static void add(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type), b = ptx_read(s, 2, s->type);
  ptx_write(s, s->type, sum_of(s, a, b));
}

static LLVMValueRef factor(ptx_state *s, int index, unsigned bits) {
  LLVMValueRef value = ptx_read(s, index, s->type);
  if (s->variant & NARROW)
    value = ptx_op_number(s, is_signed(s) ? LLVMAShr : LLVMLShr,
                          ptx_op_number(s, LLVMShl, value, 8), 8);
  return ptx_resize(s, value, bits, is_signed(s));
}

static void multiply(ptx_state *s) {
  enum { LOW, HIGH, WIDE };
  int part = ptx_require(s, s->variant & NARROW || s->type.bits == 64 ? "lo hi" : "lo hi wide");
  unsigned bits = s->type.bits, full = part == LOW ? bits : 2 * bits;
  ptx_type type = ptx_resized(s->type, part == WIDE ? full : bits);
  LLVMValueRef a = factor(s, 1, full), b = factor(s, 2, full), result = ptx_op(s, LLVMMul, a, b);
  if (part == HIGH)
    result = ptx_field(s, result, s->variant & NARROW ? 16 : bits, bits);
  if (s->variant & ADDEND)
    result = sum_of(s, result, ptx_read(s, 3, type));
  ptx_write(s, type, result);
}

/* Division by zero gives all ones on the hardware, and the least number over -1 wraps. Both are
 * undefined in LLVM and trap on a CPU. */
static void divide(ptx_state *s) {
  bool remainder = s->variant;
  LLVMValueRef a = ptx_read(s, 1, s->type), b = ptx_read(s, 2, s->type);
  LLVMValueRef by_zero = ptx_is_number(s, LLVMIntEQ, b, 0), result;
  b = ptx_select(s, by_zero, ptx_like(b, 1), b);
  if (is_signed(s)) {
    LLVMValueRef by_minus_one = ptx_is_number(s, LLVMIntEQ, b, -1);
    a = ptx_select(s, by_minus_one, LLVMBuildNeg(s->builder, a, ""), a);
    b = ptx_select(s, by_minus_one, ptx_like(b, 1), b);
    result = ptx_op(s, remainder ? LLVMSRem : LLVMSDiv, a, b);
  } else {
    result = ptx_op(s, remainder ? LLVMURem : LLVMUDiv, a, b);
  }
  ptx_write(s, s->type, ptx_select(s, by_zero, ptx_like(a, -1), result));
}

static void negate(ptx_state *s) {
  ptx_write(s, s->type, LLVMBuildNeg(s->builder, ptx_read(s, 1, s->type), ""));
}

static void absolute(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type);
  ptx_write(s, s->type, ptx_extreme(s, true, true, a, LLVMBuildNeg(s->builder, a, "")));
}

static void extreme(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type), b = ptx_read(s, 2, s->type);
  LLVMValueRef result = ptx_extreme(s, s->variant, is_signed(s), a, b);
  if (is_signed(s) && ptx_take(s, "relu"))
    result = ptx_extreme(s, true, true, result, ptx_like(a, 0));
  ptx_write(s, s->type, result);
}

static void add_distance(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type), b = ptx_read(s, 2, s->type);
  LLVMValueRef larger = ptx_extreme(s, true, is_signed(s), a, b);
  LLVMValueRef distance = ptx_op(s, LLVMSub, larger, ptx_extreme(s, false, is_signed(s), a, b));
  ptx_write(s, s->type, ptx_op(s, LLVMAdd, distance, ptx_read(s, 3, s->type)));
}

static void dot_product(ptx_state *s) {
  unsigned count = s->variant, bits = 32 / count;
  unsigned first_byte = count == 2 ? 2 * ptx_require(s, "lo hi") : 0;
  bool b_is_signed = ptx_require_type(s, "u32 s32").class == PTX_SIGNED;
  LLVMValueRef a = ptx_read(s, 1, ptx_u32), b = ptx_read(s, 2, ptx_u32);
  LLVMValueRef sum = ptx_read(s, 3, ptx_u32);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef x = ptx_resize(s, ptx_field(s, a, bits * i, bits), 32, is_signed(s));
    LLVMValueRef y = ptx_resize(s, ptx_field(s, b, 8 * (first_byte + i), 8), 32, b_is_signed);
    sum = ptx_op(s, LLVMAdd, sum, ptx_op(s, LLVMMul, x, y));
  }
  ptx_write(s, s->type, sum);
}

const ptx_row ptx_integer_rows[] = {
    {"add", PTX_INTEGER_TYPES, 3, 3, add, 0},
    {"sub", PTX_INTEGER_TYPES, 3, 3, add, SUBTRACT},
    {"addc", "u32 u64 s32 s64", 3, 3, add, CARRY_IN},
    {"subc", "u32 u64 s32 s64", 3, 3, add, SUBTRACT | CARRY_IN},
    {"mul", PTX_INTEGER_TYPES, 3, 3, multiply, 0},
    {"mad", PTX_INTEGER_TYPES, 4, 4, multiply, ADDEND},
    {"madc", "u32 u64 s32 s64", 4, 4, multiply, ADDEND | CARRY_IN},
    {"mul24", "u32 s32", 3, 3, multiply, NARROW},
    {"mad24", "u32 s32", 4, 4, multiply, NARROW | ADDEND},
    {"div", PTX_INTEGER_TYPES, 3, 3, divide, false},
    {"rem", PTX_INTEGER_TYPES, 3, 3, divide, true},
    {"neg", "s16 s32 s64", 2, 2, negate, 0},
    {"abs", "s16 s32 s64", 2, 2, absolute, 0},
    {"min", PTX_INTEGER_TYPES, 3, 3, extreme, false},
    {"max", PTX_INTEGER_TYPES, 3, 3, extreme, true},
    {"sad", PTX_INTEGER_TYPES, 4, 4, add_distance, 0},
    {"dp2a", "u32 s32", 4, 4, dot_product, 2},
    {"dp4a", "u32 s32", 4, 4, dot_product, 4},
    {0},
};
