/* Comparison and selection. */
#include "translator/ptx/lower.h"

static LLVMValueRef compare_reals(ptx_state *s, ptx_type type, LLVMValueRef a, LLVMValueRef b) {
  static const LLVMRealPredicate relations[] = {
      LLVMRealOEQ, LLVMRealONE, LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE, LLVMRealUEQ,
      LLVMRealUNE, LLVMRealULT, LLVMRealULE, LLVMRealUGT, LLVMRealUGE, LLVMRealORD, LLVMRealUNO};
  int relation = ptx_require(s, "eq ne lt le gt ge equ neu ltu leu gtu geu num nan");
  if (ptx_is_narrow(type)) {
    a = ptx_widen(s, type.class, a);
    b = ptx_widen(s, type.class, b);
  } else if (type.bits == 32 && ptx_take(s, "ftz")) {
    a = ptx_flush(s, a);
    b = ptx_flush(s, b);
  }
  return ptx_is_real(s, relations[relation], a, b);
}

static LLVMValueRef compare(ptx_state *s, ptx_type type) {
  static const LLVMIntPredicate relations[2][10] = {
      {LLVMIntEQ, LLVMIntNE, LLVMIntULT, LLVMIntULE, LLVMIntUGT, LLVMIntUGE, LLVMIntULT, LLVMIntULE,
       LLVMIntUGT, LLVMIntUGE},
      {LLVMIntEQ, LLVMIntNE, LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE}};
  LLVMValueRef a = ptx_read(s, 1, type), b = ptx_read(s, 2, type);
  if (type.class == PTX_REAL || ptx_is_narrow(type))
    return compare_reals(s, type, a, b);
  bool is_signed = type.class == PTX_SIGNED;
  int relation = ptx_require(s, is_signed ? "eq ne lt le gt ge" : "eq ne lt le gt ge lo ls hi hs");
  return ptx_is(s, relations[is_signed][relation], a, b);
}

/* Applies the optional fourth operand to a comparison and to its opposite. */
static void combine(ptx_state *s, LLVMValueRef results[2]) {
  static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor};
  int logic = ptx_choose(s, "and or xor");
  ptx_require_operands(s, logic < 0 ? 3 : 4);
  results[1] = ptx_not(s, results[0]);
  for (int i = 0; i < 2 && logic >= 0; i++)
    results[i] = ptx_op(s, opcodes[logic], results[i], ptx_read(s, 3, ptx_pred));
}

static void set_predicate(ptx_state *s) {
  LLVMValueRef results[2] = {compare(s, s->type)};
  combine(s, results);
  ptx_write_pair(s, ptx_pred, results[0], results[1]);
}

static void set(ptx_state *s) {
  LLVMValueRef results[2] = {compare(s, ptx_require_type(s, PTX_SCALAR_TYPES " f16 bf16"))};
  combine(s, results);
  LLVMValueRef zero = LLVMConstNull(ptx_llvm_type(s, s->type));
  LLVMValueRef yes = ptx_like(zero, s->type.class == PTX_REAL ? 1 : -1);
  ptx_write(s, s->type, ptx_select(s, results[0], yes, zero));
}

static void choose(ptx_state *s, LLVMValueRef condition) {
  LLVMValueRef a = ptx_read(s, 1, s->type), b = ptx_read(s, 2, s->type);
  ptx_write(s, s->type, ptx_select(s, condition, a, b));
}

static void select_by_predicate(ptx_state *s) { choose(s, ptx_read(s, 3, ptx_pred)); }

static void select_by_sign(ptx_state *s) {
  ptx_type type = ptx_require_type(s, "s32 f32");
  LLVMValueRef c = ptx_read(s, 3, type);
  if (type.class == PTX_SIGNED)
    choose(s, ptx_is_number(s, LLVMIntSGE, c, 0));
  else
    choose(s,
           ptx_is_real(s, LLVMRealOGE, ptx_take(s, "ftz") ? ptx_flush(s, c) : c, ptx_like(c, 0)));
}

static void classify(ptx_state *s) {
  enum { FINITE, INFINITE, NUMBER, NOT_A_NUMBER, NORMAL, SUBNORMAL };
  static const LLVMIntPredicate to_infinity[] = {LLVMIntULT, LLVMIntEQ, LLVMIntULE, LLVMIntUGT};
  int property = ptx_require(s, "finite infinite number notanumber normal subnormal");
  bool single = s->type.bits == 32;
  int64_t least = INT64_C(1) << (single ? 23 : 52), infinity = (single ? 0xff : 0x7ff) * least;
  LLVMValueRef size =
      ptx_op_number(s, LLVMAnd, ptx_bits_of(s, ptx_read(s, 1, s->type)), infinity | (least - 1));
  LLVMValueRef result = ptx_is_number(s, LLVMIntULT, ptx_op_number(s, LLVMSub, size, 1), least - 1);
  if (property == NORMAL) /* PTX counts zero as normal. */
    result = ptx_op(s, LLVMXor, result, ptx_is_number(s, LLVMIntULT, size, infinity));
  else if (property != SUBNORMAL)
    result = ptx_is_number(s, to_infinity[property], size, infinity);
  ptx_write(s, ptx_pred, result);
}

const ptx_row ptx_compare_rows[] = {
    {"setp", PTX_SCALAR_TYPES " f16 bf16", 3, 4, set_predicate, 0},
    {"set", "u32 s32 f32", 3, 4, set, 0},
    {"selp", PTX_SCALAR_TYPES, 4, 4, select_by_predicate, 0},
    {"slct", PTX_SCALAR_TYPES, 4, 4, select_by_sign, 0},
    {"testp", "f32 f64", 2, 2, classify, 0},
    {0},
};
