/* The video instructions: an operation on parts of words, done exactly in a wider integer, then
 * clamped and either merged into a third word or added to it. */
#include "translator/ptx/lower.h"

enum { ADD, SUBTRACT, DISTANCE, MINIMUM, MAXIMUM, AVERAGE, SHIFT_LEFT, SHIFT_RIGHT };

static LLVMValueRef operate(ptx_state *s, LLVMValueRef a, LLVMValueRef b) {
  switch (s->variant) {
  case ADD:
    return ptx_op(s, LLVMAdd, a, b);
  case SUBTRACT:
    return ptx_op(s, LLVMSub, a, b);
  case DISTANCE:
    a = ptx_op(s, LLVMSub, a, b);
    return ptx_extreme(s, true, true, a, LLVMBuildNeg(s->builder, a, ""));
  case AVERAGE: /* A half rounds away from zero. */
    a = ptx_op(s, LLVMAdd, a, b);
    b = ptx_resize(s, ptx_is_number(s, LLVMIntSGE, a, 0), ptx_width(a), false);
    return ptx_op_number(s, LLVMAShr, ptx_op(s, LLVMAdd, a, b), 1);
  case SHIFT_LEFT:
  case SHIFT_RIGHT:
    b = ptx_require(s, "wrap clamp") ? ptx_extreme(s, false, false, b, ptx_like(b, 32))
                                     : ptx_op_number(s, LLVMAnd, b, 31);
    return ptx_op(s, s->variant == SHIFT_LEFT ? LLVMShl : LLVMAShr, a, b);
  default:
    return ptx_extreme(s, s->variant == MAXIMUM, true, a, b);
  }
}

/* An operand such as r.b2, which is a register and a part of it. */
typedef struct {
  ptx_term term;
  unsigned first, bits;
} part;

static part part_of(ptx_state *s, int index) {
  part p = {*ptx_terms(s, index, 1), 0, 32};
  int position = ptx_find_word("b0 b1 b2 b3 h0 h1", p.term.selector);
  if (position >= 0) {
    p.term.selector.length = 0;
    p.bits = position < 4 ? 8 : 16;
    p.first = position % 4 * p.bits;
  }
  return p;
}

static LLVMValueRef read_part(ptx_state *s, int index) {
  ptx_type type = ptx_require_type(s, "u32 s32");
  part p = part_of(s, index);
  LLVMValueRef value = ptx_field(s, ptx_read_term(s, &p.term, type), p.first, p.bits);
  return ptx_resize(s, value, 64, type.class == PTX_SIGNED);
}

static void scalar(ptx_state *s) {
  LLVMValueRef a = read_part(s, 1), b = read_part(s, 2), result = operate(s, a, b);
  part d = part_of(s, 0);
  /* A left shift may overflow the hardware's adder, whose clamp to part of a word is not PTX's. */
  bool exact = s->variant != SHIFT_LEFT;
  if (exact && d.bits == 32 && ptx_take(s, "sat"))
    result = ptx_clamp(s, result, s->type);
  int second = d.bits < 32 ? -1 : ptx_choose(s, exact ? "add min max" : "add");
  ptx_require_operands(s, second >= 0 || d.bits < 32 ? 4 : 3);
  result = ptx_resize(s, result, 32, false);
  if (second == 0) {
    result = ptx_op(s, LLVMAdd, result, ptx_read(s, 3, s->type));
  } else if (second > 0) {
    result =
        ptx_extreme(s, second == 2, s->type.class == PTX_SIGNED, result, ptx_read(s, 3, s->type));
  } else if (d.bits < 32) {
    int64_t mask = ((INT64_C(1) << d.bits) - 1) << d.first;
    result = ptx_op_number(s, LLVMAnd, ptx_op_number(s, LLVMShl, result, d.first), mask);
    result = ptx_op(s, LLVMOr, result, ptx_op_number(s, LLVMAnd, ptx_read(s, 3, s->type), ~mask));
  }
  ptx_write_term(s, &d.term, s->type, result);
}

static void packed(ptx_state *s, unsigned count) {
  unsigned bits = 32 / count;
  bool is_signed[2];
  LLVMValueRef words[2], results[4], sum = ptx_read(s, 3, ptx_u32);
  for (int from = 0; from < 2; from++) {
    is_signed[from] = ptx_require_type(s, "u32 s32").class == PTX_SIGNED;
    words[from] = ptx_read(s, from + 1, ptx_u32);
  }
  bool saturate = ptx_take(s, "sat");
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef a = ptx_resize(s, ptx_field(s, words[0], i * bits, bits), 32, is_signed[0]);
    LLVMValueRef b = ptx_resize(s, ptx_field(s, words[1], i * bits, bits), 32, is_signed[1]);
    LLVMValueRef result = operate(s, a, b);
    if (saturate)
      result = ptx_clamp(s, result, ptx_resized(s->type, bits));
    sum = ptx_op(s, LLVMAdd, sum, result);
    results[i] = ptx_resize(s, result, bits, false);
  }
  ptx_write(s, s->type, ptx_take(s, "add") ? sum : ptx_join(s, results, count));
}

static void halves(ptx_state *s) { packed(s, 2); }
static void bytes(ptx_state *s) { packed(s, 4); }

const ptx_row ptx_video_rows[] = {
    {"vadd", "u32 s32", 3, 4, scalar, ADD},
    {"vsub", "u32 s32", 3, 4, scalar, SUBTRACT},
    {"vabsdiff", "u32 s32", 3, 4, scalar, DISTANCE},
    {"vmin", "u32 s32", 3, 4, scalar, MINIMUM},
    {"vmax", "u32 s32", 3, 4, scalar, MAXIMUM},
    {"vshl", "u32 s32", 3, 4, scalar, SHIFT_LEFT},
    {"vshr", "u32 s32", 3, 4, scalar, SHIFT_RIGHT},
    {"vadd2", "u32 s32", 4, 4, halves, ADD},
    {"vsub2", "u32 s32", 4, 4, halves, SUBTRACT},
    {"vabsdiff2", "u32 s32", 4, 4, halves, DISTANCE},
    {"vmin2", "u32 s32", 4, 4, halves, MINIMUM},
    {"vmax2", "u32 s32", 4, 4, halves, MAXIMUM},
    {"vavrg2", "u32 s32", 4, 4, halves, AVERAGE},
    {"vadd4", "u32 s32", 4, 4, bytes, ADD},
    {"vsub4", "u32 s32", 4, 4, bytes, SUBTRACT},
    {"vabsdiff4", "u32 s32", 4, 4, bytes, DISTANCE},
    {"vmin4", "u32 s32", 4, 4, bytes, MINIMUM},
    {"vmax4", "u32 s32", 4, 4, bytes, MAXIMUM},
    {"vavrg4", "u32 s32", 4, 4, bytes, AVERAGE},
    {0},
};
