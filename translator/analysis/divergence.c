/* Finds the values that vary between threads and the blocks that branches on them control. It errs
 * towards divergence. A load from an address that all threads share counts as the same for all: if
 * it is not, the program has a data race. */
#include "divergence.h"

/* A block of the kernel in the graph that leads to one exit. */
typedef struct Vertex {
  Node node;
  const Block *block;
  struct Vertex *post_dominator;
  size_t rank; /* in the postorder from the exit, from 1 */
  bool divergent;
  const void *visitor;
} Vertex;

struct Divergence {
  Kernel *kernel;
  Among among;
  Vertex *vertices; /* by position, and then the exit */
  List varying;
  Map is_varying;
  List spared; /* values that are alike so far, although an operand varies */
};

/* Reaching it is undefined, so no thread is taken to. */
static bool is_never_reached(const Block *block) {
  return opcode_of(LLVMGetFirstInstruction(block->ir)) == LLVMUnreachable;
}

/* A loop keeps its ways out, or it would have no post-dominator. */
static bool leaves_early(const Divergence *a, const Block *from, const Block *to) {
  const List *loops = &function_in(a->kernel, a->kernel->ir)->loops;
  if (!(a->among & AMONG_STAYERS) || opcode_of(LLVMGetFirstInstruction(to->ir)) != LLVMRet)
    return false;
  for (size_t i = 0; i < loops->count; i++)
    if (loop_contains(a->kernel, loops->items[i], LLVMGetFirstInstruction(from->ir)))
      return false;
  return true;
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
static void find_post_dominators(Divergence *a, const List *blocks) {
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
      if (!is_never_reached(next->items[n]) && !leaves_early(a, vertex->block, next->items[n]))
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

static void vary(Divergence *a, LLVMValueRef value) {
  if (!map_get(&a->is_varying, value) && block_of(a->kernel, LLVMGetInstructionParent(value))) {
    map_put(&a->is_varying, value, value);
    list_add(&a->varying, value);
  }
}

static Vertex *vertex_of(const Divergence *a, LLVMBasicBlockRef ir) {
  const Block *block = block_of(a->kernel, ir);
  return block ? &a->vertices[block->position] : NULL;
}

/* Where the paths meet again, a phi tells which was taken. */
static void vary_at_join(Divergence *a, const Vertex *join, const Vertex *branch) {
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
static void diverge(Divergence *a, Vertex *branch) {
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

static bool is_spared(const Divergence *a, LLVMValueRef value) {
  return sync_kind(value) == SYNC_BLOCK ||
         (a->among & AMONG_WARP && is_warp_uniform(&a->is_varying, value));
}

static void suspect(Divergence *a, LLVMValueRef value) {
  if (is_spared(a, value))
    list_add(&a->spared, value);
  else
    vary(a, value);
}

static void spread(Divergence *a, LLVMValueRef value) {
  Vertex *vertex = vertex_of(a, LLVMGetInstructionParent(value));
  /* A branch inside a divergent region adds nothing to it. */
  if (LLVMIsATerminatorInst(value) && !vertex->divergent)
    diverge(a, vertex);
  FOR_USES (use, value)
    suspect(a, LLVMGetUser(use));
}

Divergence *find_divergence(Kernel *kernel, Among among) {
  Divergence *a = NEW(Divergence, 1);
  *a = (Divergence){.kernel = kernel, .among = among};
  find_post_dominators(a, &function_in(kernel, kernel->ir)->blocks);
  for (size_t i = 0; i < kernel->instructions.count; i++)
    if (varies_by_itself(kernel, kernel->instructions.items[i]))
      suspect(a, kernel->instructions.items[i]);
  for (size_t done = 0; done < a->varying.count;) {
    while (done < a->varying.count)
      spread(a, a->varying.items[done++]);
    for (size_t i = 0; i < a->spared.count; i++)
      if (!is_spared(a, a->spared.items[i]))
        vary(a, a->spared.items[i]);
  }
  return a;
}

bool is_divergent(const Divergence *divergence, LLVMValueRef instruction) {
  return vertex_of(divergence, LLVMGetInstructionParent(instruction))->divergent;
}

bool varies(const Divergence *divergence, LLVMValueRef value) {
  return map_get(&divergence->is_varying, value);
}

const Block *meeting_point(const Divergence *divergence, const Block *block) {
  const Vertex *join = divergence->vertices[block->position].post_dominator;
  return join ? join->block : NULL;
}
