/* Branches, and the ways a thread pauses or stops. */
#include "translator/ptx/lower.h"

static void branch(ptx_state *s) {
  ptx_take(s, "uni");
  LLVMBasicBlockRef target = ptx_label(s, ptx_terms(s, 0, 1)->name), next = ptx_new_block(s);
  LLVMBuildBr(s->builder, target);
  LLVMPositionBuilderAtEnd(s->builder, next);
}

static void stop(ptx_state *s) { ptx_call(s, s->variant ? "llvm.trap" : "__cs_exit", NULL, NULL); }

static void pause_thread(ptx_state *s) {
  ptx_call(s, "__cs_sleep", NULL, PTX_ARGUMENTS(ptx_read(s, 0, s->type)));
  ptx_call(s, "__cs_yield", NULL, NULL);
}

/* Kernels run one after another here, and each thread keeps the registers that it has. */
static void hint(ptx_state *s) {
  while (ptx_take(s, "launch_dependents wait inc dec sync aligned"))
    continue;
}

const ptx_row ptx_control_rows[] = {
    {"bra", "", 1, 1, branch, 0},
    {"exit", "", 0, 0, stop, false},
    {"trap", "", 0, 0, stop, true},
    {"brkpt", "", 0, 0, stop, true},
    {"nanosleep", "u32", 1, 1, pause_thread, 0},
    {"griddepcontrol", "", 0, 0, hint, 0},
    {"setmaxnreg", "u32", 1, 1, hint, 0},
    {0},
};
