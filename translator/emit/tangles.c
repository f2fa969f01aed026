/* Calls, returns and the resumption of a waiting thread all jump into the middle of loops, and Mesa
 * can lose a thread that leaves such a loop. With CS_ONE_LOOP those jumps, and the back edges of
 * the loops that they cut, go by the kernel's start. Every loop then has one entry. */
#include "emit.h"

void go_by_start(Emitter *e, const char *label) {
  size_t number = 0;
  while (number < e->far_labels.count && !equal(e->far_labels.strings[number], label))
    number++;
  if (number == e->far_labels.count)
    list_add(&e->far_labels, label);
  bool opening = e->kernel->opening_end && !e->opening.waits;
  statement(e, "CS_GO_TO%s(%s, %zu)", opening ? "_IN_OPENING" : "", label, number + 1);
}

static bool is_cut(const Function *function, const Loop *loop) {
  for (size_t at = loop->first; at <= loop->last; at++)
    FOR_BLOCK (instruction, ((Block *)function->blocks.items[at])->ir)
      if (sync_kind(instruction) != SYNC_NONE || defined_callee_of(instruction))
        return true;
  return has_side_entry(function);
}

void go_to_block(Emitter *e, const Block *target) {
  const Block *here = block_of(e->kernel, LLVMGetInstructionParent(e->instruction));
  const char *label = format("B%u", target->label);
  for (size_t i = 0; target->position <= here->position && i < e->function->loops.count; i++) {
    const Loop *loop = e->function->loops.items[i];
    if (loop->first == target->position && is_cut(e->function, loop)) {
      go_by_start(e, label);
      return;
    }
  }
  statement(e, "goto %s;", label);
}

const char *jumps_from_start(const Emitter *e, size_t first) {
  Text cases = {0};
  for (size_t i = first; i < e->far_labels.count; i++)
    text_print(&cases, " case %zu: goto %s;", i + 1, e->far_labels.strings[i]);
  return cases.size ? format("\n  CS_JUMPS(%s)", cases.data + 1) : "";
}
