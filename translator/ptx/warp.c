/* Shuffles, votes and their kin, on the primitives that the device headers use too. */
#include "translator/ptx/lower.h"

static LLVMValueRef primitive(ptx_state *s, const char *name, LLVMValueRef *arguments) {
  return ptx_call(s, name, ptx_int(s, 32), arguments);
}

static LLVMValueRef ballot(ptx_state *s, LLVMValueRef mask, LLVMValueRef vote) {
  return primitive(s, "__cs_ballot", PTX_ARGUMENTS(mask, ptx_resize(s, vote, 32, false)));
}

static LLVMValueRef shuffle_from(ptx_state *s, LLVMValueRef mask, LLVMValueRef value,
                                 LLVMValueRef lane) {
  return primitive(s, "__cs_shuffle_idx", PTX_ARGUMENTS(mask, value, lane, ptx_word(s, 31)));
}

/* The last operand, or the lanes that are there for the old forms without .sync. */
static LLVMValueRef member_mask(ptx_state *s, int index) {
  bool sync = ptx_take(s, "sync");
  ptx_require_operands(s, index + sync);
  return sync ? ptx_read(s, index, ptx_u32) : primitive(s, "__cs_activemask", NULL);
}

static void shuffle(ptx_state *s) {
  enum { UP, DOWN, BUTTERFLY, INDEXED };
  static const char *const names[] = {"__cs_shuffle_up", "__cs_shuffle_down", "__cs_shuffle_xor",
                                      "__cs_shuffle_idx"};
  static const LLVMOpcode moves[] = {LLVMSub, LLVMAdd, LLVMXor};
  int mode = ptx_require(s, "up down bfly idx");
  LLVMValueRef a = ptx_read(s, 1, s->type), b = ptx_read(s, 2, ptx_u32);
  LLVMValueRef c = ptx_read(s, 3, ptx_u32), mask = member_mask(s, 4);
  LLVMValueRef result = primitive(s, names[mode], PTX_ARGUMENTS(mask, a, b, c));

  LLVMValueRef lane = ptx_lane(s), segment = ptx_op_number(s, LLVMLShr, c, 8);
  LLVMValueRef first = ptx_op(s, LLVMAnd, lane, segment);
  LLVMValueRef within = ptx_op_number(s, LLVMAnd, ptx_not(s, segment), 31);
  LLVMValueRef limit = ptx_op(s, LLVMOr, first, ptx_op(s, LLVMAnd, c, within));
  LLVMValueRef source = mode == INDEXED
                            ? ptx_op(s, LLVMOr, first, ptx_op(s, LLVMAnd, b, within))
                            : ptx_op(s, moves[mode], lane, ptx_op_number(s, LLVMAnd, b, 31));
  ptx_write_pair(s, s->type, result,
                 ptx_is(s, mode == UP ? LLVMIntSGE : LLVMIntSLE, source, limit));
}

static void vote(ptx_state *s) {
  enum { ANY, ALL, UNIFORM };
  LLVMValueRef yes = ptx_read(s, 1, ptx_pred), mask = member_mask(s, 2);
  if (s->type.class != PTX_PREDICATE) {
    ptx_require(s, "ballot");
    ptx_write(s, s->type, ballot(s, mask, yes));
    return;
  }
  int mode = ptx_require(s, "any all uni");
  LLVMValueRef lanes = ballot(s, mask, mode == ANY ? yes : ptx_not(s, yes));
  LLVMValueRef result = ptx_is_number(s, mode == ANY ? LLVMIntNE : LLVMIntEQ, lanes, 0);
  if (mode == UNIFORM)
    result = ptx_op(s, LLVMOr, result, ptx_is_number(s, LLVMIntEQ, ballot(s, mask, yes), 0));
  ptx_write(s, ptx_pred, result);
}

static void active_mask(ptx_state *s) {
  ptx_write(s, s->type, primitive(s, "__cs_activemask", NULL));
}

static void match(ptx_state *s) {
  LLVMValueRef value = ptx_resize(s, ptx_read(s, 1, s->type), 64, false), mask = member_mask(s, 2);
  LLVMValueRef same = primitive(s, "__cs_match_any", PTX_ARGUMENTS(mask, value));
  if (!ptx_require(s, "any all")) {
    ptx_write(s, ptx_u32, same);
    return;
  }
  LLVMValueRef all = ptx_is(s, LLVMIntEQ, same, ballot(s, mask, ptx_word(s, 1)));
  ptx_write_pair(s, ptx_u32, ptx_select(s, all, same, ptx_word(s, 0)), all);
}

/* After the step for `distance`, a lane holds the result of its aligned group of 2 * distance
 * lanes. So any lane that is present in the other half of the next group can supply that half. */
static LLVMValueRef reduce_by_shuffles(ptx_state *s, int operation, LLVMValueRef a,
                                       LLVMValueRef mask) {
  static const LLVMOpcode logic[] = {LLVMAnd, LLVMOr, LLVMXor};
  bool bitwise = s->type.class == PTX_BITS;
  LLVMValueRef lane = ptx_lane(s), present = ballot(s, mask, ptx_word(s, 1));
  for (int distance = 1; distance < 32; distance *= 2) {
    LLVMValueRef first = ptx_op_number(s, LLVMXor, lane, distance);
    first = ptx_op_number(s, LLVMAnd, first, -distance);
    LLVMValueRef half = ptx_op(s, LLVMShl, ptx_word(s, (1u << distance) - 1), first);
    LLVMValueRef others = ptx_op(s, LLVMAnd, present, half);
    LLVMValueRef alone = ptx_is_number(s, LLVMIntEQ, others, 0);
    LLVMValueRef source =
        ptx_intrinsic(s, "llvm.cttz", PTX_ARGUMENTS(others, LLVMConstNull(ptx_int(s, 1))));
    LLVMValueRef b = shuffle_from(s, mask, a, ptx_select(s, alone, lane, source));
    if (bitwise || operation == 0)
      b = ptx_op(s, bitwise ? logic[operation] : LLVMAdd, a, b);
    else
      b = ptx_extreme(s, operation == 2, s->type.class == PTX_SIGNED, a, b);
    a = ptx_select(s, alone, a, b);
  }
  return a;
}

static void reduce(ptx_state *s) {
  const char *names = s->type.class == PTX_BITS ? "and or xor" : "add min max";
  int operation = ptx_require(s, names);
  LLVMValueRef a = ptx_read(s, 1, s->type), mask = member_mask(s, 2);
  LLVMBasicBlockRef portable = ptx_if(s, ptx_has(s, "80"));
  Native redux = {.condition = "CS_HAS_80",
                  .instruction = format("redux.sync.%s.%s %%0, %%1, %%2;",
                                        split(names, " ").strings[operation], s->type.name)};
  ptx_write(s, s->type, ptx_result(s, ptx_native(s, redux, 1, PTX_ARGUMENTS(a, mask)), 0));
  LLVMBasicBlockRef done = ptx_else(s, portable);
  ptx_write(s, s->type, reduce_by_shuffles(s, operation, a, mask));
  ptx_enter(s, done);
}

const ptx_row ptx_warp_rows[] = {
    {"shfl", "b32", 4, 5, shuffle, 0},           {"vote", "pred b32", 2, 3, vote, 0},
    {"activemask", "b32", 1, 1, active_mask, 0}, {"match", "b32 b64", 3, 3, match, 0},
    {"redux", "u32 s32 b32", 3, 3, reduce, 0},   {0},
};
