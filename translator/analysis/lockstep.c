/* Needs waiting points. Finds the routes that count on a warp's lanes keeping together.
 *
 * Hardware in lock-step runs one side of a branch while the lanes of the other stand still, and
 * CUDA lets both go on. That differs only if the running lanes wait for the standing ones: at a
 * warp operation that those will also reach, or by polling what they may write. A thread that just
 * returns is waited for by nobody, so the analyses here leave it out. */
#include "divergence.h"

/* What some lanes can get to. */
typedef struct {
  List operations; /* calls that wait for a mask, one for each function and mask */
  bool polls, writes;
  Map blocks;
} Reach;

typedef struct {
  bool at_operation, at_poll;
} Stalls;

/* A mask that has just been read names no lane that is elsewhere. */
static bool may_name_absent_lanes(LLVMValueRef call) {
  LLVMValueRef mask = LLVMGetOperand(call, 0);
  return !is_call_of(mask, "__cs_activemask") ||
         LLVMGetInstructionParent(mask) != LLVMGetInstructionParent(call);
}

static bool may_pair(LLVMValueRef a, LLVMValueRef b) {
  LLVMValueRef first = LLVMGetOperand(a, 0), second = LLVMGetOperand(b, 0);
  return callee_of(a) == callee_of(b) &&
         (first == second || !LLVMIsAConstantInt(first) || !LLVMIsAConstantInt(second));
}

static void add_operation(Reach *reach, LLVMValueRef call) {
  for (size_t i = 0; i < reach->operations.count; i++) {
    LLVMValueRef known = reach->operations.items[i];
    if (callee_of(known) == callee_of(call) && LLVMGetOperand(known, 0) == LLVMGetOperand(call, 0))
      return;
  }
  list_add(&reach->operations, call);
}

/* Can another thread see that it has run? A helper that is given a pointer may write through it. */
static bool may_write(Kernel *kernel, LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    return LLVMIsAStoreInst(instruction) &&
           spaces_of(kernel, LLVMGetOperand(instruction, 1)) != SPACE_PRIVATE;
  if (LLVMIsACallInst(instruction))
    return sync_kind(instruction) == SYNC_NONE && !is_fence(instruction) &&
           (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind ||
            (LLVMGetNumArgOperands(instruction) &&
             contains_pointer(LLVMTypeOf(LLVMGetOperand(instruction, 0)))));
  return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
}

/* Returns false at a block barrier, which no lane passes alone. */
static bool pass_through(Kernel *kernel, const Block *block, Reach *reach) {
  FOR_BLOCK (instruction, block->ir) {
    SyncKind kind = sync_kind(instruction);
    if (kind == SYNC_BLOCK)
      return false;
    if (kind == SYNC_WARP && may_name_absent_lanes(instruction))
      add_operation(reach, instruction);
    reach->polls |= kind == SYNC_YIELD;
    reach->writes |= may_write(kernel, instruction);
  }
  return true;
}

static Reach reach_from(Kernel *kernel, const Block *start, const Block *end) {
  Reach reach = {0};
  List pending = {0};
  list_add(&pending, start);
  while (pending.count) {
    Block *block = pending.items[--pending.count];
    if (block == end || map_get(&reach.blocks, block))
      continue;
    map_put(&reach.blocks, block, block);
    if (pass_through(kernel, block, &reach))
      list_extend(&pending, block->node.next);
  }
  return reach;
}

/* The side of a branch that at most one lane of a warp takes, or NULL. */
static const Block *side_of_one_lane(const Kernel *kernel, LLVMValueRef branch) {
  LLVMValueRef test = opcode_of(branch) == LLVMBr ? LLVMGetCondition(branch) : NULL;
  if (!LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) != LLVMIntEQ ||
      !LLVMIsAConstantInt(LLVMGetOperand(test, 1)) || !tells_lane(LLVMGetOperand(test, 0)))
    return NULL;
  return block_of(kernel, LLVMGetSuccessor(branch, 0));
}

/* Blocks that are entered only from that side have one lane too, and so no branch parts any. */
static void note_lone_blocks(const Function *function, const Block *branch, const Block *side,
                             bool *lone) {
  for (size_t at = side->position; at < function->blocks.count && !lone[at]; at++) {
    const Block *block = function->blocks.items[at];
    size_t last = at;
    for (size_t i = 0; i < function->loops.count; i++) {
      const Loop *loop = function->loops.items[i];
      last = loop->first == at && loop->last > last ? loop->last : last;
    }
    for (size_t i = 0; i < block->node.previous.count; i++) {
      const Block *from = block->node.previous.items[i];
      if ((from->position < side->position || from->position > last) &&
          !(block == side && from == branch))
        return;
    }
    lone[at] = true;
  }
}

static Stalls find_stalls(Kernel *kernel, const Divergence *apart, Among among) {
  const Function *function = function_in(kernel, kernel->ir);
  bool *lone = NEW(bool, function->blocks.count);
  Stalls stalls = {0};
  for (size_t at = 0; at < function->blocks.count; at++) {
    const Block *block = function->blocks.items[at];
    const List *sides = &block->node.next;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ir);
    if (sides->count < 2 || lone[at] || !varies(apart, branch))
      continue;
    const Block *one = among == AMONG_WARP ? side_of_one_lane(kernel, branch) : NULL;
    if (one && one->position > at)
      note_lone_blocks(function, block, one, lone);
    for (size_t x = 0; x < sides->count; x++) {
      Reach running = reach_from(kernel, sides->items[x], meeting_point(apart, block));
      for (size_t y = 0; y < sides->count && (running.polls || running.operations.count); y++) {
        if (sides->items[x] == sides->items[y])
          continue;
        Reach standing = reach_from(kernel, sides->items[y], NULL);
        stalls.at_poll |= running.polls && standing.writes;
        for (size_t i = 0; i < running.operations.count; i++)
          for (size_t k = 0; k < standing.operations.count; k++)
            stalls.at_operation |=
                may_pair(running.operations.items[i], standing.operations.items[k]);
      }
    }
  }
  return stalls;
}

static bool any_divergent(const Divergence *apart, const List *waits, bool only_barriers) {
  for (size_t i = 0; i < waits->count; i++)
    if ((!only_barriers || sync_kind(waits->items[i]) == SYNC_BLOCK) &&
        is_divergent(apart, waits->items[i]))
      return true;
  return false;
}

/* turns.cl has no room for a count, or for a value of 64 bits. */
static bool fits_turns(const List *waits) {
  for (size_t i = 0; i < waits->count; i++)
    if (is_call_of(waits->items[i], "__cs_syncthreads_count") ||
        is_call_of(waits->items[i], "__cs_match_any"))
      return false;
  return true;
}

/* Hardware's shuffles also put accesses to shared memory in order, and programs count on that. The
 * second pass is for loops. */
static bool shuffles_part_accesses(Kernel *kernel) {
  bool accessed = false, parted = false;
  for (size_t i = 0; i < 2 * kernel->instructions.count; i++) {
    LLVMValueRef instruction = kernel->instructions.items[i % kernel->instructions.count];
    bool stores = LLVMIsAStoreInst(instruction);
    if (callee_of(instruction) && starts_with(name_of(callee_of(instruction)), "__cs_shuffle_")) {
      parted |= accessed;
    } else if (sync_kind(instruction) != SYNC_NONE) {
      accessed = parted = false;
    } else if ((stores || LLVMIsALoadInst(instruction)) &&
               spaces_of(kernel, LLVMGetOperand(instruction, stores)) & SPACE_SHARED) {
      if (parted && !stores)
        return true;
      accessed |= stores;
    }
  }
  return false;
}

void find_lock_step_routes(Kernel *kernel, const Divergence *in_block, const List *waits) {
  bool has_warp_operation = false;
  for (size_t i = 0; i < waits->count; i++)
    has_warp_operation |= sync_kind(waits->items[i]) != SYNC_BLOCK;
  if (!has_warp_operation && !any_divergent(in_block, waits, true))
    return;
  if (!any_divergent(in_block, waits, false) && !shuffles_part_accesses(kernel))
    kernel->routes |= CS_ROUTE_PART_WARPS;

  const Divergence *block = find_divergence(kernel, AMONG_BLOCK | AMONG_STAYERS),
                   *warp = find_divergence(kernel, AMONG_WARP | AMONG_STAYERS);
  if (!any_divergent(warp, waits, false) && fits_turns(waits))
    kernel->routes |= CS_ROUTE_TURNS;
  if (any_divergent(block, waits, true))
    return;
  Stalls of_lanes = find_stalls(kernel, warp, AMONG_WARP);
  if (of_lanes.at_operation || of_lanes.at_poll)
    return;
  Stalls of_threads = find_stalls(kernel, block, AMONG_BLOCK);
  kernel->routes |= CS_ROUTE_WAVES;
  kernel->route_flags |=
      (of_threads.at_operation || of_threads.at_poll ? CS_KERNEL_WHOLE_WARPS : 0) |
      (of_threads.at_poll ? CS_KERNEL_WARPS_POLL : 0) |
      (any_divergent(in_block, waits, true) ? CS_KERNEL_LEAVES_EARLY : 0);
}
