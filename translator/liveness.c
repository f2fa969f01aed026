/* Every value has one C variable, so a recursive call overwrites its caller's. This finds those that
 * the caller still needs, by walking back from each use of a value to its definition. */
#include "kernel.h"

typedef struct {
  const Kernel *kernel;
  const Function *function;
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

Map live_across_calls(const Kernel *kernel, const Function *function) {
  Walk walk = {.kernel = kernel, .function = function};
  walk.walked = NEW(LLVMValueRef, function->blocks.count);
  FOR_INSTRUCTIONS (instruction, function->ir) {
    const Function *callee = function_in(kernel, callee_of(instruction));
    if (callee && callee->cycle == function->cycle)
      map_put(&walk.saved, instruction, NEW(List, 1));
  }
  for (unsigned i = 0; i < LLVMCountParams(function->ir); i++)
    follow(&walk, LLVMGetParam(function->ir, i));
  FOR_INSTRUCTIONS (instruction, function->ir)
    follow(&walk, instruction);
  return walk.saved;
}
