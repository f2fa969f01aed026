/* Every value has one C variable. A recursive call overwrites its caller's, and so do the other
 * threads when one work-item runs them all. This finds the values that are still needed after such
 * a point, by walking back from each use of a value to its definition. */
#include "kernel.h"

typedef struct {
  const Kernel *kernel;
  LLVMValueRef value;
  LLVMValueRef *walked; /* by block position: the last value whose walk came in at its end */
  List pending;         /* Blocks */
  List points;          /* the List of each point, in the function's order */
  Map passed;           /* from an instruction to the number of points before it */
} Walk;

static void live_out_of(Walk *w, Block *block) {
  if (block && w->walked[block->position] != w->value) {
    w->walked[block->position] = w->value;
    list_add(&w->pending, block);
  }
}

static size_t points_before(const Walk *w, LLVMValueRef instruction) {
  return (uintptr_t)map_get(&w->passed, instruction);
}

static void live_before(Walk *w, LLVMValueRef instruction) {
  LLVMBasicBlockRef home = LLVMGetInstructionParent(instruction);
  bool born_here = LLVMIsAInstruction(w->value) && LLVMGetInstructionParent(w->value) == home;
  LLVMValueRef first = born_here ? LLVMGetNextInstruction(w->value) : LLVMGetFirstInstruction(home);
  for (size_t i = points_before(w, first), end = points_before(w, instruction);
       i < end && i < w->points.count; i++) {
    List *saved = w->points.items[i];
    if (!saved->count || saved->items[saved->count - 1] != w->value)
      list_add(saved, w->value);
  }
  const Block *block = born_here ? NULL : block_of(w->kernel, home);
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
  if (!saved.entries)
    return saved;
  Walk walk = {.kernel = kernel};
  FOR_INSTRUCTIONS (instruction, function->ir) {
    map_put(&walk.passed, instruction, (void *)(uintptr_t)walk.points.count);
    List *point = map_get(&saved, instruction);
    if (point)
      list_add(&walk.points, point);
  }
  walk.walked = NEW(LLVMValueRef, function->blocks.count);
  for (unsigned i = 0; i < LLVMCountParams(function->ir); i++)
    follow(&walk, LLVMGetParam(function->ir, i));
  FOR_INSTRUCTIONS (instruction, function->ir)
    follow(&walk, instruction);
  return saved;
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
