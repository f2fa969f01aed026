/* Branches, block barriers, and the ways a thread pauses or stops. */
#include "translator/ptx/lower.h"

static void branch(ptx_state *s) {
  ptx_take(s, "uni");
  LLVMBasicBlockRef target = ptx_label(s, ptx_terms(s, 0, 1)->name), next = ptx_new_block(s);
  LLVMBuildBr(s->builder, target);
  LLVMPositionBuilderAtEnd(s->builder, next);
}

static void stop(ptx_state *s) { ptx_call(s, s->variant ? "llvm.trap" : "__cs_exit", NULL, NULL); }

static void pause_thread(ptx_state *s) {
  ptx_read(s, 0, s->type);
  ptx_call(s, "__cs_yield", NULL, NULL);
}

/* Without a thread count the whole block takes part, so the barrier's number cannot matter. */
static void require_whole_block(ptx_state *s, int operands) {
  ptx_take(s, "cta");
  ptx_take(s, "aligned");
  if (s->statement.operand_count > operands)
    ptx_fail(s, "a barrier with a thread count is not supported");
}

static void barrier(ptx_state *s) {
  ptx_require(s, "sync");
  LLVMValueRef operand = ptx_read(s, 0, ptx_u32);
  require_whole_block(s, 1);
  if (ptx_take(s, "warp"))
    ptx_call(s, "__cs_syncwarp", NULL, PTX_ARGUMENTS(operand));
  else
    ptx_call(s, "__cs_syncthreads", NULL, NULL);
}

static void reducing_barrier(ptx_state *s) {
  ptx_require(s, "red");
  require_whole_block(s, 3);
  bool counts = s->type.class != PTX_PREDICATE, all = ptx_require(s, counts ? "popc" : "or and");
  LLVMValueRef vote = ptx_read(s, 2, ptx_pred);
  vote = ptx_resize(s, all ? ptx_not(s, vote) : vote, 32, false);
  LLVMValueRef count = ptx_call(s, "__cs_syncthreads_count", ptx_int(s, 32), PTX_ARGUMENTS(vote));
  ptx_write(s, s->type, counts ? count : ptx_is_number(s, all ? LLVMIntEQ : LLVMIntNE, count, 0));
}

const ptx_row ptx_control_rows[] = {
    {"bra", "", 1, 1, branch, 0},
    {"exit", "", 0, 0, stop, false},
    {"trap", "", 0, 0, stop, true},
    {"brkpt", "", 0, 0, stop, true},
    {"nanosleep", "u32", 1, 1, pause_thread, 0},
    {"bar", "", 1, 2, barrier, 0},
    {"bar", "u32 pred", 3, 4, reducing_barrier, 0},
    {"barrier", "", 1, 2, barrier, 0},
    {"barrier", "u32 pred", 3, 4, reducing_barrier, 0},
    {0},
};
