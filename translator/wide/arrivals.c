/* After a branch that parts a warp's lanes, the warp goes to the earliest block that has any, and
 * the others wait. So lanes meet again at the first block that their paths share, and a branch that
 * all take alike stays a jump. This finds which blocks can have lanes waiting while each one runs.
 * It is the partial linearisation of Moll and Hack (PLDI 2018). */
#include "wide.h"

static bool insert(List *blocks, const Block *block) {
  size_t at = 0;
  while (at < blocks->count && ((Block *)blocks->items[at])->position < block->position)
    at++;
  if (at < blocks->count && blocks->items[at] == block)
    return false;
  list_add(blocks, block);
  memmove((void *)(blocks->items + at + 1), (void *)(blocks->items + at),
          (blocks->count - 1 - at) * sizeof *blocks->items);
  blocks->items[at] = (void *)block;
  return true;
}

static const Block *earlier(const Block *a, const Block *b) {
  return !a || (b && b->position < a->position) ? b : a;
}

const Block *next_block(const Arrival *arrival, const Block *taken, const Block *also) {
  return earlier(earlier(taken, also), arrival->pending.count ? arrival->pending.items[0] : NULL);
}

bool parts_lanes(const Wide *w, const Block *block, Spread alike) {
  const List *next = &block->node.next;
  return next->count == 2 && next->items[0] != next->items[1] &&
         form_of(w, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ir))).spread > alike;
}

static bool go_on(Arrival *arrivals, const Block *from, const Block *taken, const Block *also) {
  const List *pending = &arrivals[from->position].pending;
  const Block *to = next_block(&arrivals[from->position], taken, also);
  bool changed = false;
  for (size_t i = 0; to && i < pending->count + 2; i++) {
    const Block *waiting = i < pending->count    ? pending->items[i]
                           : i == pending->count ? taken
                                                 : also;
    if (waiting && waiting != to)
      changed |= insert(&arrivals[to->position].pending, waiting);
    if (waiting && (waiting != to || also) && !is_back_edge(from, waiting)) {
      changed |= !arrivals[waiting->position].deferred;
      arrivals[waiting->position].deferred = true;
    }
  }
  return changed;
}

bool find_arrivals(const Wide *w, Arrival *arrivals, Spread alike) {
  bool changed = false;
  for (size_t at = 0; at < w->function->blocks.count; at++) {
    const Block *block = w->function->blocks.items[at];
    const List *next = &block->node.next;
    if (arrivals[at].deferred || !next->count)
      changed |= go_on(arrivals, block, NULL, NULL);
    if (!parts_lanes(w, block, alike)) {
      for (size_t i = 0; i < next->count; i++)
        changed |= go_on(arrivals, block, next->items[i], NULL);
      continue;
    }
    changed |= go_on(arrivals, block, next->items[0], next->items[1]);
    for (size_t i = 0; i < 2; i++)
      if (is_back_edge(block, next->items[i]))
        changed |= go_on(arrivals, block, next->items[!i], NULL);
  }
  return changed;
}
