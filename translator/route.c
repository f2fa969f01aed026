/* Chooses between plain OpenCL barriers and the resumable route. Plain ones are right only if the
 * whole block reaches each together, so this finds the values that vary between threads and the
 * blocks that branches on them control. It errs towards the resumable route, which is always right.
 * A load from an address that all threads share counts as the same for all: if it is not, the
 * program has a data race. */
#include "kernel.h"

/* A block of the kernel in the graph that leads to one exit. */
typedef struct Vertex {
  Node node;
  const Block *block;
  struct Vertex *post_dominator;
  size_t rank; /* in the postorder from the exit, from 1 */
  bool divergent;
  const void *visitor;
} Vertex;

typedef struct {
  Kernel *kernel;
  Vertex *vertices; /* by position, and then the exit */
  List varying;
} Analysis;

/* Reaching it is undefined, so no thread is taken to. */
static bool is_never_reached(const Block *block) {
  return opcode_of(LLVMGetFirstInstruction(block->ir)) == LLVMUnreachable;
}

static Vertex *common_post_dominator(Vertex *a, Vertex *b) {
  while (a != b)
    if (a->rank < b->rank)
      a = a->post_dominator;
    else
      b = b->post_dominator;
  return a;
}

/* By the iteration of Cooper, Harvey and Kennedy. A block in an endless loop gets none. */
static void find_post_dominators(Analysis *a, const List *blocks) {
  a->vertices = NEW(Vertex, blocks->count + 1);
  Vertex *exit = &a->vertices[blocks->count];
  List all = {0};
  list_add(&all, exit);
  for (size_t i = 0; i < blocks->count; i++) {
    Vertex *vertex = &a->vertices[i];
    vertex->block = blocks->items[i];
    list_add(&all, vertex);
    const List *next = &vertex->block->node.next;
    for (size_t n = 0; n < next->count; n++)
      if (!is_never_reached(next->items[n]))
        connect_nodes(&vertex->node, &a->vertices[((Block *)next->items[n])->position].node);
    if (!vertex->node.next.count)
      connect_nodes(&vertex->node, &exit->node);
  }
  List order = postorder(&all, &exit->node, true);
  for (size_t i = 0; i < order.count; i++)
    ((Vertex *)order.items[i])->rank = i + 1;
  exit->post_dominator = exit;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = order.count - 1; i--;) {
      Vertex *vertex = order.items[i], *found = NULL;
      for (size_t n = 0; n < vertex->node.next.count; n++) {
        Vertex *next = vertex->node.next.items[n];
        if (next->post_dominator)
          found = found ? common_post_dominator(found, next) : next;
      }
      changed |= found != vertex->post_dominator;
      vertex->post_dominator = found;
    }
  }
}

static void vary(Analysis *a, LLVMValueRef value) {
  Value *info = value_of(a->kernel, value);
  if (!info->varying && block_of(a->kernel, LLVMGetInstructionParent(value))) {
    info->varying = true;
    list_add(&a->varying, value);
  }
}

static Vertex *vertex_of(const Analysis *a, LLVMBasicBlockRef ir) {
  const Block *block = block_of(a->kernel, ir);
  return block ? &a->vertices[block->position] : NULL;
}

/* Where the paths meet again, a phi tells which was taken. */
static void vary_at_join(Analysis *a, const Vertex *join, const Vertex *branch) {
  FOR_PHIS (phi, join->block->ir) {
    LLVMValueRef first = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
      const Vertex *from = vertex_of(a, LLVMGetIncomingBlock(phi, i));
      if (!from || (from != branch && from->visitor != branch))
        continue;
      if (first && first != LLVMGetIncomingValue(phi, i))
        vary(a, phi);
      first = LLVMGetIncomingValue(phi, i);
    }
  }
}

/* Threads can be apart anywhere between a varying branch and its post-dominator. */
static void diverge(Analysis *a, Vertex *branch) {
  List region = {0};
  list_add(&region, branch);
  for (size_t i = 0; i < region.count; i++) {
    const List *next = &((Vertex *)region.items[i])->node.next;
    for (size_t n = 0; n < next->count; n++) {
      Vertex *vertex = next->items[n];
      if (vertex == branch->post_dominator || vertex->visitor == branch || !vertex->block)
        continue;
      vertex->visitor = branch;
      vertex->divergent = true;
      list_add(&region, vertex);
      FOR_BLOCK (instruction, vertex->block->ir)
        vary(a, instruction);
    }
  }
  if (branch->post_dominator && branch->post_dominator->block)
    vary_at_join(a, branch->post_dominator, branch);
}

static bool varies_by_itself(Kernel *kernel, LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMAlloca:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return true;
  case LLVMLoad: {
    /* A private address varies already, unless it is a parameter's, which all threads read alike,
     * or came through memory. */
    Spaces spaces = spaces_of(kernel, LLVMGetOperand(instruction, 0));
    return LLVMGetVolatile(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic ||
           (spaces & SPACE_PRIVATE && spaces != SPACE_PRIVATE);
  }
  case LLVMCall:
    return builtin_of(instruction) && builtin_of(instruction)->flags & BUILTIN_VARYING;
  default:
    return false;
  }
}

static void find_divergence(Analysis *a) {
  const List *instructions = &a->kernel->instructions;
  for (size_t i = 0; i < instructions->count; i++)
    if (varies_by_itself(a->kernel, instructions->items[i]))
      vary(a, instructions->items[i]);
  for (size_t i = 0; i < a->varying.count; i++) {
    LLVMValueRef value = a->varying.items[i];
    Vertex *vertex = vertex_of(a, LLVMGetInstructionParent(value));
    /* A branch inside a divergent region adds nothing to it. */
    if (LLVMIsATerminatorInst(value) && !vertex->divergent)
      diverge(a, vertex);
    FOR_USES (use, value)
      if (sync_kind(LLVMGetUser(use)) != SYNC_BLOCK)
        vary(a, LLVMGetUser(use));
  }
}

static bool post_dominates(const Vertex *later, const Vertex *vertex) {
  while (vertex && vertex != later && vertex->block)
    vertex = vertex->post_dominator;
  return vertex == later;
}

static size_t exits_of(const Analysis *a, const Loop *loop) {
  size_t exits = 0;
  for (size_t at = loop->first; at <= loop->last; at++) {
    const List *next = &a->vertices[at].block->node.next;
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
static bool is_simple(const Analysis *a, const Function *function, LLVMValueRef wait) {
  const Vertex *vertex = vertex_of(a, LLVMGetInstructionParent(wait));
  size_t start = 0;
  for (size_t i = 0; i < function->loops.count; i++) {
    const Loop *loop = function->loops.items[i];
    if (!loop_contains(a->kernel, loop, wait))
      continue;
    if (exits_of(a, loop) != 1)
      return false;
    start = loop->first > start ? loop->first : start;
  }
  return sync_kind(wait) == SYNC_BLOCK && !LLVMGetNumArgOperands(wait) &&
         post_dominates(vertex, &a->vertices[start]);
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

void choose_route(Kernel *kernel) {
  List waits = {0};
  for (size_t i = 0; i < kernel->instructions.count; i++)
    if (sync_kind(kernel->instructions.items[i]) != SYNC_NONE)
      list_add(&waits, kernel->instructions.items[i]);
  if (!waits.count)
    return;
  kernel->route = ROUTE_APART;
  if (kernel->functions.count > 1)
    return;
  const Function *function = function_in(kernel, kernel->ir);
  Analysis analysis = {.kernel = kernel};
  find_post_dominators(&analysis, &function->blocks);
  find_divergence(&analysis);
  bool simple = !has_side_entry(function);
  for (size_t i = 0; i < waits.count; i++) {
    if (vertex_of(&analysis, LLVMGetInstructionParent(waits.items[i]))->divergent)
      return;
    simple = simple && is_simple(&analysis, function, waits.items[i]);
  }
  kernel->route = simple ? ROUTE_SIMPLE : ROUTE_TOGETHER;
}
