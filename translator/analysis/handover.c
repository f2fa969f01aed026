/* Tells `cudashim check` which accesses a program orders by itself. The simulator knows only of
 * barriers, so to it a lock or a fenced flag is a race.
 *
 * A thread hands its work over by a fence and then an atomic or volatile store, and another takes
 * it over by an atomic or volatile load. Two accesses are no race if one can come before the first
 * and the other after the second. It does not ask whether both use the same flag. */
#include "kernel.h"
#include "src/check_format.h"

static bool updates(LLVMValueRef access) {
  return LLVMIsAAtomicRMWInst(access) || LLVMIsAAtomicCmpXchgInst(access);
}

static LLVMAtomicOrdering ordering_of(LLVMValueRef access) {
  if (LLVMIsAAtomicCmpXchgInst(access))
    return LLVMGetCmpXchgSuccessOrdering(access);
  return updates(access) || LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)
             ? LLVMGetOrdering(access)
             : LLVMAtomicOrderingNotAtomic;
}

static bool is_seen_by_others(LLVMValueRef access) {
  return ordering_of(access) ||
         ((LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) && LLVMGetVolatile(access));
}

static bool signals(LLVMValueRef access) {
  return is_seen_by_others(access) && !LLVMIsALoadInst(access);
}

static bool observes(LLVMValueRef access) {
  return is_seen_by_others(access) && LLVMGetFirstUse(access);
}

static bool releases(LLVMValueRef instruction) {
  return (is_fence(instruction) &&
          !(LLVMIsAFenceInst(instruction) && LLVMIsAtomicSingleThread(instruction))) ||
         ordering_of(instruction) > LLVMAtomicOrderingAcquire;
}

/* Adds to `reached` all that can run after `from`, or before it, and `from` itself. */
static void spread(const Kernel *kernel, Map *reached, LLVMValueRef from, bool backwards) {
  List due = {0};
  list_add(&due, from);
  while (due.count) {
    LLVMValueRef at = due.items[--due.count];
    const Node *node = &block_of(kernel, LLVMGetInstructionParent(at))->node;
    for (; at && !map_get(reached, at);
         at = (backwards ? LLVMGetPreviousInstruction : LLVMGetNextInstruction)(at))
      map_put(reached, at, at);
    const List *others = backwards ? &node->previous : &node->next;
    for (size_t i = 0; !at && i < others->count; i++)
      list_add(&due, (backwards ? LLVMGetLastInstruction
                                : LLVMGetFirstInstruction)(((Block *)others->items[i])->ir));
  }
}

void find_handovers(Kernel *kernel) {
  Map before_signal = {0}, before = {0}, after = {0}, swapped = {0};
  const List *all = &kernel->instructions;
  for (size_t i = 0; i < all->count; i++) {
    kernel->hands_over |=
        releases(all->items[i]) || ordering_of(all->items[i]) == LLVMAtomicOrderingAcquire;
    if (signals(all->items[i]))
      spread(kernel, &before_signal, all->items[i], true);
    if (observes(all->items[i]))
      spread(kernel, &after, all->items[i], false);
    if (LLVMIsAAtomicCmpXchgInst(all->items[i]))
      map_put(&swapped, LLVMGetOperand(all->items[i], 0), all->items[i]);
  }
  for (size_t i = 0; i < all->count; i++)
    if (releases(all->items[i]) && map_get(&before_signal, all->items[i]))
      spread(kernel, &before, all->items[i], true);
  for (size_t i = 0; i < all->count; i++) {
    LLVMValueRef access = all->items[i];
    /* A compare-and-swap loop starts from a guess, which may well be stale. */
    bool guesses = LLVMIsALoadInst(access) && map_get(&swapped, LLVMGetOperand(access, 0));
    unsigned marks = (guesses || map_get(&before, access) ? CS_BEFORE_HANDING_OVER : 0) |
                     (guesses || map_get(&after, access) ? CS_AFTER_TAKING_OVER : 0);
    if (marks)
      value_of(kernel, access)->handover = marks;
  }
}
