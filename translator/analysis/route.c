/* Chooses between plain OpenCL barriers and the resumable route. Plain ones are right only if the
 * whole block reaches each together, and a sub-group serves as a warp only if the whole warp
 * reaches each warp operation together. In doubt it takes the resumable route, which is always
 * right. */
#include "divergence.h"

static size_t exits_of(const Function *function, const Loop *loop) {
  size_t exits = 0;
  for (size_t at = loop->first; at <= loop->last; at++) {
    const List *next = &((Block *)function->blocks.items[at])->node.next;
    for (size_t n = 0; n < next->count; n++) {
      size_t target = ((Block *)next->items[n])->position;
      exits += target < loop->first || target > loop->last;
    }
  }
  return exits;
}

/* PoCL builds its loops over work-items by copying the code after each conditional barrier, which
 * is slow and can go wrong. It is trusted with a block barrier that is passed on every trip of
 * loops with one way out, or on every run of the kernel. */
static bool is_simple_place(const Kernel *kernel, const Divergence *in_block, LLVMValueRef place) {
  const Function *function = function_in(kernel, kernel->ir);
  size_t start = 0;
  for (size_t i = 0; i < function->loops.count; i++) {
    const Loop *loop = function->loops.items[i];
    if (!loop_contains(kernel, loop, place))
      continue;
    if (exits_of(function, loop) != 1)
      return false;
    start = loop->first > start ? loop->first : start;
  }
  return always_follows(in_block, place, start);
}

/* PoCL recurses without end on a loop with several entries in a kernel that has barriers. */
static bool has_side_entry(const Function *function) {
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

static bool may_call_a_loop(LLVMValueRef instruction) {
  enum { SHORT_COPY = 64 }; /* emit_memory.c writes any this short out in full */
  if (!callee_of(instruction) || sync_kind(instruction) != SYNC_NONE)
    return false;
  const char *name = name_of(callee_of(instruction));
  if (starts_with(name, "llvm.mem")) {
    LLVMValueRef bytes = LLVMGetOperand(instruction, 2);
    return !LLVMIsAConstantInt(bytes) || constant_word(bytes, 0) > SHORT_COPY;
  }
  const char *topic = builtin_of(instruction) ? builtin_of(instruction)->topic : helper_topic(name);
  if (!topic || !strcmp(topic, "float")) /* whose one loop is for devices that PoCL does not have */
    return false;
  return strstr(helper_text(topic), "for (") || strstr(helper_text(topic), "while (");
}

/* In a kernel with barriers, PoCL adds its own to each loop that it takes all threads to run alike.
 * It is sometimes wrong about that, and then so is the answer. */
static bool has_varying_loop(const Kernel *kernel, const Divergence *in_block) {
  const Function *function = function_in(kernel, kernel->ir);
  for (size_t i = 0; i < function->loops.count; i++) {
    const Block *header = function->blocks.items[((Loop *)function->loops.items[i])->first];
    if (is_divergent(in_block, LLVMGetFirstInstruction(header->ir)))
      return true;
  }
  for (size_t i = 0; i < kernel->instructions.count; i++)
    if (may_call_a_loop(kernel->instructions.items[i]))
      return true;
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
  bool simple = !has_side_entry(function_in(kernel, kernel->ir));
  if (simple)
    find_lock_step_routes(kernel, in_block, &waits);
  if (simple && suits_sub_groups(kernel, in_block, &waits)) {
    kernel->routes |= CS_ROUTE_SUB_GROUPS;
    mark_regrouping(kernel, in_block, &waits);
  }
  simple = simple && !has_varying_loop(kernel, in_block);
  for (size_t i = 0; i < waits.count; i++) {
    LLVMValueRef wait = waits.items[i];
    if (is_divergent(in_block, wait))
      return;
    simple = simple && sync_kind(wait) == SYNC_BLOCK && !LLVMGetNumArgOperands(wait) &&
             is_simple_place(kernel, in_block, wait);
  }
  kernel->routes = CS_ROUTE_PLAIN | CS_ROUTE_FOLDED |
                   (simple ? 0 : kernel->routes & ~(CS_ROUTE_TURNS | CS_ROUTE_RESUMABLE));
}
