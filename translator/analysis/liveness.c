/* Every value has one C variable. A recursive call overwrites its caller's, and so do the other
 * threads when one work-item runs them all. This finds the values that are still needed after such
 * a point, by walking back from each use of a value to its definition. */
#include "kernel.h"

typedef struct {
  const Kernel *kernel;
  LLVMValueRef value;
  LLVMValueRef *walked; /* by block position: the last value whose walk came in at its end */
  List pending;         /* Blocks */
  Map saved;
} Walk;

static void live_out_of(Walk *w, Block *block) {
  if (block && w->walked[block->position] != w->value) {
    w->walked[block->position] = w->value;
    list_add(&w->pending, block);
  }
}

static void live_before(Walk *w, LLVMValueRef instruction) {
  const Block *block = block_of(w->kernel, LLVMGetInstructionParent(instruction));
  while ((instruction = LLVMGetPreviousInstruction(instruction))) {
    if (instruction == w->value)
      return;
    List *saved = map_get(&w->saved, instruction);
    if (saved && (!saved->count || saved->items[saved->count - 1] != w->value))
      list_add(saved, w->value);
  }
  for (size_t i = 0; block && i < block->node.previous.count; i++)
    live_out_of(w, block->node.previous.items[i]);
}

static void follow(Walk *w, LLVMValueRef value) {
  w->value = value;
  FOR_USES (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAPHINode(user)) {
      live_before(w, user);
      continue;
    }
    for (unsigned i = 0; i < LLVMCountIncoming(user); i++)
      if (LLVMGetIncomingValue(user, i) == value)
        live_out_of(w, block_of(w->kernel, LLVMGetIncomingBlock(user, i)));
  }
  while (w->pending.count) {
    const Block *block = w->pending.items[--w->pending.count];
    live_before(w, LLVMGetBasicBlockTerminator(block->ir));
  }
}

/* `saved` has an empty List for each point. */
static Map live_across(const Kernel *kernel, const Function *function, Map saved) {
  Walk walk = {.kernel = kernel, .saved = saved};
  walk.walked = NEW(LLVMValueRef, function->blocks.count);
  for (unsigned i = 0; i < LLVMCountParams(function->ir); i++)
    follow(&walk, LLVMGetParam(function->ir, i));
  FOR_INSTRUCTIONS (instruction, function->ir)
    follow(&walk, instruction);
  return walk.saved;
}

Map live_across_calls(const Kernel *kernel, const Function *function) {
  Map calls = {0};
  FOR_INSTRUCTIONS (instruction, function->ir) {
    const Function *callee = function_in(kernel, callee_of(instruction));
    if (callee && callee->cycle == function->cycle)
      map_put(&calls, instruction, NEW(List, 1));
  }
  return live_across(kernel, function, calls);
}

/* The kernel's own parameters are the same for every thread. */
static void keep(Kernel *kernel, LLVMValueRef value) {
  if (LLVMIsAInstruction(value) ||
      (LLVMIsAArgument(value) && LLVMGetParamParent(value) != kernel->ir))
    value_of(kernel, value)->kept = true;
}

void find_kept_values(Kernel *kernel) {
  bool jumps = is_framed(kernel) || kernel->functions.count > 1;
  for (size_t f = 0; jumps && f < kernel->functions.count; f++) {
    const Function *function = kernel->functions.items[f];
    /* All the points share one list, since it does not matter at which a value is live. */
    List live = {0};
    Map points = {0};
    FOR_INSTRUCTIONS (instruction, function->ir)
      if (sync_kind(instruction) != SYNC_NONE || defined_callee_of(instruction))
        map_put(&points, instruction, &live);
    live_across(kernel, function, points);
    for (size_t i = 0; i < live.count; i++) {
      keep(kernel, live.items[i]);
      /* A sum that takes in a product reads its factors. */
      for (unsigned factor = 0; opcode_of(live.items[i]) == LLVMFMul && factor < 2; factor++)
        keep(kernel, LLVMGetOperand(live.items[i], factor));
    }
  }
}
