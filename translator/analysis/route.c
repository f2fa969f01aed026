/* Chooses between plain OpenCL barriers and the resumable route. Plain ones are right only if the
 * whole block reaches each together, and a sub-group serves as a warp only if the whole warp
 * reaches each warp operation together. In doubt it takes the resumable route, which is always
 * right. */
#include "divergence.h"

bool has_side_entry(const Function *function) {
  for (size_t i = 0; i < function->loops.count; i++) {
    const Loop *loop = function->loops.items[i];
    for (size_t b = loop->first + 1; b <= loop->last; b++) {
      const List *previous = &((Block *)function->blocks.items[b])->node.previous;
      for (size_t p = 0; p < previous->count; p++)
        if (((Block *)previous->items[p])->position < loop->first)
          return true;
    }
  }
  return false;
}

/* Sub-groups need not take turns, so a kernel that polls is left out. */
static bool suits_sub_groups(Kernel *kernel, const Divergence *in_block, const List *waits) {
  const Divergence *in_warp = NULL;
  for (size_t i = 0; i < waits->count; i++) {
    SyncKind kind = sync_kind(waits->items[i]);
    if (kind != SYNC_BLOCK && !in_warp)
      in_warp = find_divergence(kernel, AMONG_WARP);
    if (kind == SYNC_YIELD ||
        is_divergent(kind == SYNC_BLOCK ? in_block : in_warp, waits->items[i]))
      return false;
  }
  return in_warp != NULL;
}

/* Many block reductions read their result after a barrier, with none before the next reduction
 * overwrites it. A GPU's warps keep pace well enough, and sub-groups on a CPU do not. The first
 * wait can follow the last, round a loop. */
static void mark_regrouping(Kernel *kernel, const Divergence *in_block, const List *waits) {
  const List *loops = &function_in(kernel, kernel->ir)->loops;
  LLVMValueRef last = waits->items[waits->count - 1], previous = NULL;
  for (size_t i = 0; i < loops->count; i++)
    if (loop_contains(kernel, loops->items[i], waits->items[0]) &&
        loop_contains(kernel, loops->items[i], last))
      previous = last;
  for (size_t i = 0; i < waits->count; previous = waits->items[i++])
    value_of(kernel, waits->items[i])->regroups = previous && sync_kind(previous) == SYNC_BLOCK &&
                                                  sync_kind(waits->items[i]) != SYNC_BLOCK &&
                                                  !is_divergent(in_block, waits->items[i]);
}

static bool may_end_thread(LLVMValueRef instruction) {
  const Builtin *builtin = builtin_of(instruction);
  return LLVMIsAReturnInst(instruction) || LLVMIsAUnreachableInst(instruction) ||
         sync_kind(instruction) == SYNC_YIELD || (builtin && builtin->flags & BUILTIN_EXITS);
}

/* Many kernels open with waits that the whole block reaches together, and only then leave the rest
 * to a few threads. Those waits can be plain. Returns the last block of such an opening: every
 * thread comes to its end, and none goes back from there. */
static const Block *find_opening(Kernel *kernel, const Divergence *in_block) {
  const Function *function = function_in(kernel, kernel->ir);
  const Block *end = NULL;
  bool waits = false;
  for (size_t at = 0, farthest = 0; at < function->blocks.count; at++) {
    const Block *block = function->blocks.items[at];
    FOR_BLOCK (instruction, block->ir) {
      bool is_wait = sync_kind(instruction) != SYNC_NONE;
      if (may_end_thread(instruction) || (is_wait && is_divergent(in_block, instruction)))
        return end;
      waits |= is_wait;
    }
    bool in_loop = false;
    for (size_t i = 0; i < function->loops.count; i++)
      in_loop |= loop_holds(function->loops.items[i], block);
    if (waits && farthest <= at && !in_loop)
      end = block;
    for (size_t i = 0; i < block->node.next.count; i++) {
      size_t next = ((Block *)block->node.next.items[i])->position;
      farthest = next > farthest ? next : farthest;
    }
  }
  return end;
}

void find_routes(Kernel *kernel) {
  kernel->routes = CS_ROUTE_PLAIN | CS_ROUTE_SPLIT;
  List waits = {0};
  for (size_t i = 0; i < kernel->instructions.count; i++)
    if (sync_kind(kernel->instructions.items[i]) != SYNC_NONE)
      list_add(&waits, kernel->instructions.items[i]);
  if (!waits.count)
    return;
  kernel->routes = CS_ROUTE_NATIVE | CS_ROUTE_SERIAL | CS_ROUTE_RESUMABLE | CS_ROUTE_FOLDED;
  if (kernel->functions.count > 1)
    return;
  const Divergence *in_block = find_divergence(kernel, AMONG_BLOCK);
  /* A driver's compiler need not keep threads together in a loop with several entries. */
  bool reducible = !has_side_entry(function_in(kernel, kernel->ir));
  if (reducible)
    find_lock_step_routes(kernel, in_block, &waits);
  if (reducible && suits_sub_groups(kernel, in_block, &waits)) {
    kernel->routes |= CS_ROUTE_SUB_GROUPS;
    mark_regrouping(kernel, in_block, &waits);
  }
  bool only_barriers = true;
  for (size_t i = 0; i < waits.count; i++) {
    LLVMValueRef wait = waits.items[i];
    if (is_divergent(in_block, wait)) {
      kernel->opening_end = reducible ? find_opening(kernel, in_block) : NULL;
      return;
    }
    only_barriers &= sync_kind(wait) == SYNC_BLOCK && !LLVMGetNumArgOperands(wait);
  }
  kernel->routes &= only_barriers ? CS_ROUTE_SERIAL : ~(CS_ROUTE_TURNS | CS_ROUTE_RESUMABLE);
  kernel->routes |= CS_ROUTE_PLAIN | CS_ROUTE_FOLDED;
}
