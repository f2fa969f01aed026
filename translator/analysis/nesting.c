/* Needs a function whose loops each have one entry. Orders its blocks as the statements of a
 * structured program would stand: each loop is contiguous, and so is all that a block dominates. */
#include "kernel.h"

#include <assert.h>

typedef struct {
  List *inside, *after; /* by old position: the blocks that it owns, in its loop and past it */
  bool *waits;          /* likewise: whether it or a block that it owns does */
  List order;
} Nesting;

static bool is_header(const Block *block) { return block->loop && block->loop->header == block; }

bool loop_holds(const Loop *loop, const Block *block) {
  return !loop || (block->position >= loop->first && block->position <= loop->last);
}

/* Inner loops are listed first. */
static void find_loops(const Function *function) {
  for (size_t i = function->loops.count; i--;) {
    Loop *loop = function->loops.items[i];
    loop->header = function->blocks.items[loop->first];
    loop->outer = loop->header->loop;
    for (size_t at = loop->first; at <= loop->last; at++)
      ((Block *)function->blocks.items[at])->loop = loop;
  }
}

static Block *dominator_of(const Block *block) {
  Block *found = NULL;
  for (size_t i = 0; i < block->node.previous.count; i++) {
    Block *other = block->node.previous.items[i];
    if (other->position >= block->position)
      continue;
    while (found && found != other)
      if (found->position > other->position)
        found = found->dominator;
      else
        other = other->dominator;
    found = other;
  }
  assert(found && "every block but the first follows an earlier one");
  return found;
}

static void find_owner(Nesting *n, Block *block) {
  block->owner = block->dominator = dominator_of(block);
  List *owned = &n->inside[block->owner->position];
  for (const Loop *left = block->dominator->loop; !loop_holds(left, block); left = left->outer) {
    block->owner = left->header;
    owned = &n->after[block->owner->position];
  }
  list_add(owned, block);
}

/* Of the two sides of a branch, one that never waits goes first. The threads that take it have then
 * done their part by the time that the others wait for them. The stack is taken from its end. */
static void push_owned(const Nesting *n, List *stack, const List *owned) {
  for (int early = 0; early < 2; early++)
    for (size_t i = owned->count; i--;) {
      const Block *block = owned->items[i];
      if (early == (block->node.previous.count == 1 && !n->waits[block->position]))
        list_add(stack, block);
    }
}

void nest_blocks(Function *function) {
  size_t count = function->blocks.count;
  Nesting n = {.inside = NEW(List, count), .after = NEW(List, count), .waits = NEW(bool, count)};
  find_loops(function);
  for (size_t at = 1; at < count; at++)
    find_owner(&n, function->blocks.items[at]);
  for (size_t at = count; at--;) {
    const Block *block = function->blocks.items[at];
    FOR_BLOCK (instruction, block->ir)
      n.waits[at] |= sync_kind(instruction) != SYNC_NONE;
    if (at)
      n.waits[block->owner->position] |= n.waits[at];
  }
  List stack = {0};
  list_add(&stack, function->blocks.items[0]);
  while (stack.count) {
    const Block *block = stack.items[--stack.count];
    list_add(&n.order, block);
    push_owned(&n, &stack, &n.after[block->position]);
    push_owned(&n, &stack, &n.inside[block->position]);
  }
  function->blocks = n.order;
  for (size_t at = 0; at < n.order.count; at++) {
    Block *block = n.order.items[at];
    block->position = at;
    if (is_header(block))
      block->loop->first = at;
    for (Loop *loop = block->loop; loop; loop = loop->outer)
      loop->last = at;
  }
}
