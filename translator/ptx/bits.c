/* Logic, shifts and bit fields. PTX defines every shift count and field position, while LLVM leaves
 * a count of the full width undefined, so each count is clamped or its result is passed over. */
#include "translator/ptx/lower.h"

static LLVMValueRef at_most(ptx_state *s, LLVMValueRef value, unsigned limit) {
  return ptx_extreme(s, false, false, value, ptx_like(value, limit));
}

static LLVMValueRef shifted(ptx_state *s, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef count) {
  unsigned bits = ptx_width(a);
  LLVMValueRef result = ptx_op(s, opcode, a, ptx_resize(s, at_most(s, count, bits - 1), bits, 0));
  if (opcode == LLVMAShr)
    return result;
  return ptx_select(s, ptx_is_number(s, LLVMIntULT, count, bits), result, ptx_like(a, 0));
}

static LLVMValueRef low_ones(ptx_state *s, LLVMValueRef like, LLVMValueRef count) {
  return ptx_not(s, shifted(s, LLVMShl, ptx_like(like, -1), count));
}

static LLVMValueRef blend(ptx_state *s, LLVMValueRef mask, LLVMValueRef set, LLVMValueRef clear) {
  LLVMValueRef kept = ptx_op(s, LLVMAnd, ptx_not(s, mask), clear);
  return ptx_op(s, LLVMOr, kept, ptx_op(s, LLVMAnd, mask, set));
}

static void logic(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type), b = ptx_read(s, 2, s->type);
  ptx_write(s, s->type, ptx_op(s, (LLVMOpcode)s->variant, a, b));
}

static void invert(ptx_state *s) { ptx_write(s, s->type, ptx_not(s, ptx_read(s, 1, s->type))); }

static void is_zero(ptx_state *s) {
  ptx_write(s, s->type, ptx_is_number(s, LLVMIntEQ, ptx_read(s, 1, s->type), 0));
}

/* Splits the table on each input in turn. The optimiser folds away the constant leaves. */
static LLVMValueRef truth_table(ptx_state *s, const LLVMValueRef *inputs, int count,
                                uint64_t table) {
  if (count == 0)
    return ptx_word(s, table & 1 ? UINT32_MAX : 0);
  LLVMValueRef clear = truth_table(s, inputs + 1, count - 1, table);
  LLVMValueRef set = truth_table(s, inputs + 1, count - 1, table >> (1 << (count - 1)));
  return ptx_op(s, LLVMXor, clear, ptx_op(s, LLVMAnd, inputs[0], ptx_op(s, LLVMXor, clear, set)));
}

static void any_logic(ptx_state *s) {
  LLVMValueRef inputs[3];
  for (int i = 0; i < 3; i++)
    inputs[i] = ptx_read(s, i + 1, s->type);
  ptx_write(s, s->type, truth_table(s, inputs, 3, ptx_read_literal(s, 4)));
}

static void shift(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type), count = ptx_read(s, 2, ptx_u32);
  LLVMOpcode opcode = s->type.class == PTX_SIGNED ? LLVMAShr : (LLVMOpcode)s->variant;
  ptx_write(s, s->type, shifted(s, opcode, a, count));
}

static void funnel_shift(ptx_state *s) {
  bool left = ptx_require(s, "r l"), clamp = ptx_require(s, "wrap clamp");
  LLVMValueRef low = ptx_read(s, 1, s->type), high = ptx_read(s, 2, s->type);
  LLVMValueRef count = ptx_read(s, 3, ptx_u32);
  LLVMValueRef result =
      ptx_intrinsic(s, left ? "llvm.fshl" : "llvm.fshr", PTX_ARGUMENTS(high, low, count));
  if (clamp)
    result = ptx_select(s, ptx_is_number(s, LLVMIntULT, count, 32), result, left ? low : high);
  ptx_write(s, s->type, result);
}

static LLVMValueRef leading_zeros(ptx_state *s, LLVMValueRef a) {
  LLVMValueRef zero_is_undefined = LLVMConstNull(ptx_int(s, 1));
  return ptx_resize(s, ptx_intrinsic(s, "llvm.ctlz", PTX_ARGUMENTS(a, zero_is_undefined)), 32, 0);
}

static void count_leading(ptx_state *s) {
  ptx_write(s, ptx_u32, leading_zeros(s, ptx_read(s, 1, s->type)));
}

static void count_ones(ptx_state *s) {
  ptx_write(s, ptx_u32, ptx_intrinsic(s, "llvm.ctpop", PTX_ARGUMENTS(ptx_read(s, 1, s->type))));
}

static void reverse(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type);
  ptx_write(s, s->type, ptx_intrinsic(s, "llvm.bitreverse", PTX_ARGUMENTS(a)));
}

static void find_highest(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type);
  if (s->type.class == PTX_SIGNED)
    a = ptx_op(s, LLVMXor, a, ptx_op_number(s, LLVMAShr, a, s->type.bits - 1));
  LLVMValueRef result = leading_zeros(s, a);
  if (ptx_take(s, "shiftamt"))
    result = ptx_select(s, ptx_is_number(s, LLVMIntEQ, a, 0), ptx_like(result, -1), result);
  else
    result = ptx_op(s, LLVMSub, ptx_word(s, s->type.bits - 1), result);
  ptx_write(s, ptx_u32, result);
}

static LLVMValueRef read_position(ptx_state *s, int index) {
  return ptx_op_number(s, LLVMAnd, ptx_read(s, index, ptx_u32), 255);
}

/* Extends the low `length` bits, which may be none or more than there are. */
static LLVMValueRef extend(ptx_state *s, LLVMValueRef a, LLVMValueRef length) {
  if (s->type.class != PTX_SIGNED)
    return ptx_op(s, LLVMAnd, a, low_ones(s, a, length));
  LLVMValueRef spare =
      ptx_op(s, LLVMSub, ptx_word(s, s->type.bits), at_most(s, length, s->type.bits));
  return shifted(s, LLVMAShr, shifted(s, LLVMShl, a, spare), spare);
}

static void extract(ptx_state *s) {
  LLVMValueRef a = ptx_read(s, 1, s->type), first = read_position(s, 2);
  LLVMValueRef length = read_position(s, 3);
  /* Sorts take the same field from many keys, so the range check goes on what they share. */
  if (s->type.class != PTX_SIGNED)
    length =
        ptx_select(s, ptx_is_number(s, LLVMIntULT, first, s->type.bits), length, ptx_word(s, 0));
  first = ptx_resize(s, at_most(s, first, s->type.bits - 1), s->type.bits, false);
  a = ptx_op(s, s->type.class == PTX_SIGNED ? LLVMAShr : LLVMLShr, a, first);
  ptx_write(s, s->type, extend(s, a, length));
}

static void insert(ptx_state *s) {
  LLVMValueRef field = ptx_read(s, 1, s->type), base = ptx_read(s, 2, s->type);
  LLVMValueRef first = read_position(s, 3), length = read_position(s, 4);
  LLVMValueRef mask = shifted(s, LLVMShl, low_ones(s, base, length), first);
  ptx_write(s, s->type, blend(s, mask, shifted(s, LLVMShl, field, first), base));
}

static LLVMValueRef read_count(ptx_state *s, int index, bool clamp) {
  LLVMValueRef count = ptx_read(s, index, ptx_u32);
  return clamp ? count : ptx_op_number(s, LLVMAnd, count, 31);
}

static void make_mask(ptx_state *s) {
  bool clamp = ptx_require(s, "wrap clamp");
  LLVMValueRef first = read_count(s, 1, clamp), length = read_count(s, 2, clamp);
  ptx_write(s, s->type, shifted(s, LLVMShl, low_ones(s, first, length), first));
}

static void extend_low(ptx_state *s) {
  LLVMValueRef length = read_count(s, 2, ptx_require(s, "wrap clamp"));
  ptx_write(s, s->type, extend(s, ptx_read(s, 1, s->type), length));
}

static void permute(ptx_state *s) {
  /* Each mode is four ordinary selectors, of which the low two bits of the operand pick one. */
  static const uint64_t modes[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                   0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
  LLVMValueRef halves[2];
  for (int i = 0; i < 2; i++)
    halves[i] = ptx_read(s, i + 1, s->type);
  LLVMValueRef source = ptx_join(s, halves, 2), selectors = ptx_read(s, 3, s->type), bytes[4];
  int mode = ptx_choose(s, "f4e b4e rc8 ecl ecr rc16");
  if (mode >= 0) {
    LLVMValueRef at = ptx_op_number(s, LLVMMul, ptx_op_number(s, LLVMAnd, selectors, 3), 16);
    LLVMValueRef table = ptx_like(source, (int64_t)modes[mode]);
    selectors = ptx_resize(s, ptx_op(s, LLVMLShr, table, ptx_resize(s, at, 64, 0)), 32, 0);
  }
  for (int i = 0; i < 4; i++) {
    LLVMValueRef selector = ptx_op_number(s, LLVMLShr, selectors, 4 * i);
    LLVMValueRef at = ptx_op_number(s, LLVMMul, ptx_op_number(s, LLVMAnd, selector, 7), 8);
    LLVMValueRef byte = ptx_resize(s, ptx_op(s, LLVMLShr, source, ptx_resize(s, at, 64, 0)), 8, 0);
    LLVMValueRef sign = ptx_op_number(s, LLVMAShr, byte, 7);
    bytes[i] = ptx_select(s, ptx_field(s, selector, 3, 1), sign, byte);
  }
  ptx_write(s, s->type, ptx_join(s, bytes, 4));
}

const ptx_row ptx_bit_rows[] = {
    {"and", PTX_BIT_TYPES " pred", 3, 3, logic, LLVMAnd},
    {"or", PTX_BIT_TYPES " pred", 3, 3, logic, LLVMOr},
    {"xor", PTX_BIT_TYPES " pred", 3, 3, logic, LLVMXor},
    {"not", PTX_BIT_TYPES " pred", 2, 2, invert, 0},
    {"cnot", PTX_BIT_TYPES, 2, 2, is_zero, 0},
    {"lop3", "b32", 5, 5, any_logic, 0},
    {"shl", PTX_BIT_TYPES, 3, 3, shift, LLVMShl},
    {"shr", PTX_BIT_TYPES " " PTX_INTEGER_TYPES, 3, 3, shift, LLVMLShr},
    {"shf", "b32", 4, 4, funnel_shift, 0},
    {"clz", "b32 b64", 2, 2, count_leading, 0},
    {"popc", "b32 b64", 2, 2, count_ones, 0},
    {"brev", "b32 b64", 2, 2, reverse, 0},
    {"bfind", "u32 u64 s32 s64", 2, 2, find_highest, 0},
    {"bfe", "u32 u64 s32 s64", 4, 4, extract, 0},
    {"bfi", "b32 b64", 5, 5, insert, 0},
    {"bmsk", "b32", 3, 3, make_mask, 0},
    {"szext", "u32 s32", 3, 3, extend_low, 0},
    {"prmt", "b32", 4, 4, permute, 0},
    {0},
};
