/* Needs spaces. Decides whether a loop may be waiting for another thread, and errs towards yes.
 *
 * It may, if anything that can show another thread's progress has a say in when it ends: through a
 * value, a branch or memory. Only two kinds of such loop are spared, because a thread that runs
 * alone provably leaves them: the retry of a compare-and-swap, and the drawing of tickets. */
#include "kernel.h"

enum { DEPTH = 8 };

typedef struct {
  Kernel *kernel;
  const Function *function;
  const Loop *loop;
  List instructions, loads, atomic_writes;
  Spaces stored;
  bool fenced, syncs_warp;
  List tainted;
  Map is_tainted;
  bool *controlled; /* by position: a tainted branch decides whether the block runs */
  bool waits;
} Watch;

static bool is_inside(const Watch *w, LLVMValueRef value) {
  return loop_contains(w->kernel, w->loop, value);
}

static const Block *block_at(const Watch *w, size_t position) {
  return w->function->blocks.items[position];
}

static size_t position_of(const Watch *w, LLVMValueRef instruction) {
  return block_of(w->kernel, LLVMGetInstructionParent(instruction))->position;
}

static bool is_update(LLVMValueRef value) {
  return LLVMIsAAtomicRMWInst(value) || LLVMIsAAtomicCmpXchgInst(value);
}

static bool is_plain(LLVMValueRef access) {
  return !LLVMGetVolatile(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

static bool is_copy(LLVMValueRef value) {
  return callee_of(value) && starts_with(name_of(callee_of(value)), "llvm.mem");
}

static LLVMValueRef same_bits(LLVMValueRef value) {
  while (opcode_of(value) == LLVMBitCast || opcode_of(value) == LLVMAddrSpaceCast ||
         opcode_of(value) == LLVMPtrToInt || opcode_of(value) == LLVMIntToPtr ||
         opcode_of(value) == LLVMFreeze)
    value = LLVMGetOperand(value, 0);
  return value;
}

static LLVMValueRef address_of(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL);
}

static Spaces reach_of(const Watch *w, LLVMValueRef access) {
  return spaces_of(w->kernel, address_of(access));
}

/* The variable, local array or kernel's parameter that an access goes through, or NULL. */
static LLVMValueRef object_of(const Watch *w, LLVMValueRef access) {
  LLVMValueRef base = address_of(access);
  while (opcode_of(base) == LLVMGetElementPtr || opcode_of(base) == LLVMAddrSpaceCast)
    base = LLVMGetOperand(base, 0);
  bool known = LLVMIsAGlobalVariable(base)
                   ? !LLVMIsDeclaration(base)
                   : LLVMIsAAllocaInst(base) ||
                         (LLVMIsAArgument(base) && LLVMGetParamParent(base) == w->kernel->ir);
  return known ? base : NULL;
}

static bool may_meet(const Watch *w, LLVMValueRef a, LLVMValueRef b) {
  LLVMValueRef first = object_of(w, a), second = object_of(w, b);
  return reach_of(w, a) & reach_of(w, b) && (!first || !second || first == second);
}

/* LLVM keeps a bound that it has loaded in a phi, and loads it again only after a store. */
static bool is_reloaded(LLVMValueRef value, LLVMValueRef *address, Map *seen) {
  if (LLVMIsALoadInst(value)) {
    *address = *address ? *address : address_of(value);
    return is_plain(value) && address_of(value) == *address;
  }
  if (!LLVMIsAPHINode(value) || map_get(seen, value))
    return LLVMIsAPHINode(value);
  map_put(seen, value, value);
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
    if (!is_reloaded(LLVMGetIncomingValue(value, i), address, seen))
      return false;
  return true;
}

/* The same on every trip, but that it may be loaded again from the same place. */
static bool is_steady(const Watch *w, LLVMValueRef value, int depth) {
  LLVMValueRef address = NULL;
  if (!is_inside(w, value))
    return true;
  if (!depth || LLVMIsACallInst(value) || is_update(value))
    return false;
  if (LLVMIsAPHINode(value) || LLVMIsALoadInst(value))
    return is_reloaded(value, &address, &(Map){0}) && address &&
           !(spaces_of(w->kernel, address) & w->stored & SPACE_PRIVATE) &&
           is_steady(w, address, depth - 1);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_steady(w, LLVMGetOperand(value, i), depth - 1))
      return false;
  return true;
}

/* What a value was made from by changing its width and adding amounts from outside the loop. */
static LLVMValueRef without_steps(const Watch *w, LLVMValueRef value) {
  for (LLVMOpcode opcode; is_inside(w, value) && (opcode = opcode_of(value));) {
    int last = LLVMGetNumOperands(value) - 1;
    bool adds = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr;
    if (opcode == LLVMZExt || opcode == LLVMSExt ||
        (adds && last == 1 && !is_inside(w, LLVMGetOperand(value, 1))))
      value = LLVMGetOperand(value, 0);
    else if (opcode == LLVMAdd && !is_inside(w, LLVMGetOperand(value, 0)))
      value = LLVMGetOperand(value, 1);
    else
      break;
  }
  return value;
}

static bool is_counter(const Watch *w, LLVMValueRef value) {
  LLVMValueRef phi = without_steps(w, value);
  if (!LLVMIsAPHINode(phi) || position_of(w, phi) != w->loop->first)
    return false;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef next = LLVMGetIncomingValue(phi, i);
    if (is_inside(w, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i))) &&
        (next == phi || without_steps(w, next) != phi))
      return false;
  }
  return true;
}

static bool tests_counter(const Watch *w, LLVMValueRef test) {
  for (int side = 0; LLVMIsAICmpInst(test) && side < 2; side++)
    if (is_counter(w, LLVMGetOperand(test, side)) &&
        is_steady(w, LLVMGetOperand(test, !side), DEPTH))
      return true;
  return false;
}

/* What follows holds for a thread that runs alone, from its second trip on. */

static bool is_only_writer(const Watch *w, LLVMValueRef update) {
  for (size_t i = 0; i < w->atomic_writes.count; i++) {
    LLVMValueRef other = w->atomic_writes.items[i];
    if (other != update && (LLVMIsACallInst(other) || reach_of(w, other) & reach_of(w, update)))
      return false;
  }
  return is_steady(w, address_of(update), DEPTH);
}

/* Is every value that the loop gives it one that `accept` takes? */
static bool comes_from(const Watch *w, LLVMValueRef value, LLVMValueRef update, int depth,
                       bool accept(LLVMValueRef value, LLVMValueRef update)) {
  value = same_bits(value);
  if (!depth || !is_inside(w, value))
    return false;
  if (!LLVMIsAPHINode(value))
    return accept(value, update);
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
    if (is_inside(w, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(value, i))) &&
        !comes_from(w, LLVMGetIncomingValue(value, i), update, depth - 1, accept))
      return false;
  return true;
}

/* The compare-and-swap of which this is that member, or NULL. */
static LLVMValueRef swap_of(LLVMValueRef value, unsigned member) {
  return LLVMIsAExtractValueInst(value) && *LLVMGetIndices(value) == member
             ? LLVMIsAAtomicCmpXchgInst(LLVMGetOperand(value, 0))
             : NULL;
}

static bool was_found(LLVMValueRef value, LLVMValueRef swap) {
  return swap_of(value, 0) == swap ||
         (LLVMIsALoadInst(value) && same_bits(address_of(value)) == same_bits(address_of(swap)));
}

static bool succeeds(const Watch *w, LLVMValueRef swap) {
  return is_inside(w, swap) && is_only_writer(w, swap) &&
         comes_from(w, LLVMGetOperand(swap, 1), swap, DEPTH, was_found);
}

static bool is_ticket(const Watch *w, LLVMValueRef value) {
  LLVMValueRef draw = without_steps(w, value);
  if (!LLVMIsAAtomicRMWInst(draw) || !is_inside(w, draw) ||
      LLVMGetAtomicRMWBinOp(draw) != LLVMAtomicRMWBinOpAdd)
    return false;
  LLVMValueRef step = LLVMIsAConstantInt(LLVMGetOperand(draw, 1));
  return step && LLVMConstIntGetSExtValue(step) > 0 && is_only_writer(w, draw);
}

typedef enum { UNKNOWN = -1, FAILS, HOLDS } Outcome;

static Outcome outcome_of_comparison(const Watch *w, LLVMValueRef test) {
  bool is_real = LLVMIsAFCmpInst(test), same = is_real && LLVMGetFCmpPredicate(test) == LLVMRealOEQ;
  if (is_real && !same && LLVMGetFCmpPredicate(test) != LLVMRealUNE)
    return UNKNOWN;
  LLVMIntPredicate how = !is_real ? LLVMGetICmpPredicate(test) : same ? LLVMIntEQ : LLVMIntNE;
  bool above = how == LLVMIntUGT || how == LLVMIntUGE || how == LLVMIntSGT || how == LLVMIntSGE;
  for (int side = 0; side < 2; side++) {
    LLVMValueRef own = LLVMGetOperand(test, side), other = LLVMGetOperand(test, !side);
    LLVMValueRef swap = swap_of(same_bits(own), 0);
    if (how > LLVMIntNE && is_ticket(w, own) && is_steady(w, other, DEPTH))
      return above != side;
    if (how <= LLVMIntNE && swap && same_bits(other) == same_bits(LLVMGetOperand(swap, 1)) &&
        succeeds(w, swap))
      return how == LLVMIntEQ;
  }
  return UNKNOWN;
}

/* What a condition comes to, sooner or later. */
static Outcome outcome_of(const Watch *w, LLVMValueRef test, int depth) {
  test = same_bits(test);
  LLVMOpcode opcode = opcode_of(test);
  if (LLVMIsAConstantInt(test))
    return !LLVMIsNull(test);
  if (swap_of(test, 1))
    return succeeds(w, swap_of(test, 1)) ? HOLDS : UNKNOWN;
  if (LLVMIsACmpInst(test))
    return outcome_of_comparison(w, test);
  if (!depth ||
      (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor && opcode != LLVMSelect))
    return UNKNOWN;
  Outcome a = outcome_of(w, LLVMGetOperand(test, 0), depth - 1);
  Outcome b = outcome_of(w, LLVMGetOperand(test, 1), depth - 1);
  if (opcode == LLVMSelect) {
    Outcome c = outcome_of(w, LLVMGetOperand(test, 2), depth - 1);
    return a == HOLDS || b == c ? b : a == FAILS ? c : UNKNOWN;
  }
  if (opcode == LLVMXor)
    return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : a != b;
  Outcome decisive = opcode == LLVMOr;
  return a == decisive || b == decisive ? decisive : a == b ? a : UNKNOWN;
}

static bool is_outside(const Watch *w, const Block *block) {
  return block->position < w->loop->first || block->position > w->loop->last;
}

/* An edge to the header counts as one to just past the loop's end. */
static size_t landing(const Watch *w, const Block *target) {
  return target->position == w->loop->first ? w->loop->last + 1 : target->position;
}

/* Every trip passes a block that no edge jumps over. */
static bool ends_alone(const Watch *w) {
  for (size_t at = w->loop->first, reach = at; at <= w->loop->last; at++) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block_at(w, at)->ir);
    Outcome outcome = reach <= at && LLVMIsABranchInst(branch) && LLVMIsConditional(branch)
                          ? outcome_of(w, LLVMGetCondition(branch), DEPTH)
                          : UNKNOWN;
    const List *next = &block_at(w, at)->node.next;
    if (outcome != UNKNOWN && is_outside(w, next->items[outcome == FAILS]))
      return true;
    for (size_t i = 0; i < next->count; i++)
      if (!is_outside(w, next->items[i]) && landing(w, next->items[i]) > reach)
        reach = landing(w, next->items[i]);
  }
  return false;
}

/* No thread waits in order to fail an assert. */
static bool is_failure(const Block *block) {
  FOR_BLOCK (instruction, block->ir)
    if (builtin_of(instruction) && builtin_of(instruction)->flags & BUILTIN_EXITS)
      return builtin_of(instruction)->flags & BUILTIN_STATUS;
  return false;
}

static bool ends_loop(const Watch *w, LLVMValueRef instruction) {
  const Builtin *builtin = builtin_of(instruction);
  if (builtin)
    return (builtin->flags & (BUILTIN_EXITS | BUILTIN_STATUS)) == BUILTIN_EXITS;
  const List *next = &block_at(w, position_of(w, instruction))->node.next;
  for (size_t i = 0; LLVMIsATerminatorInst(instruction) && i < next->count; i++)
    if (is_outside(w, next->items[i]) && !is_failure(next->items[i]))
      return true;
  return false;
}

static void taint(Watch *w, LLVMValueRef value) {
  if (is_inside(w, value) && !map_get(&w->is_tainted, value) && !tests_counter(w, value)) {
    map_put(&w->is_tainted, value, value);
    list_add(&w->tainted, value);
  }
}

/* For an instruction whose operands are tainted, or that a tainted branch can skip. */
static void taint_effects(Watch *w, LLVMValueRef instruction) {
  bool anywhere = defined_callee_of(instruction) || is_copy(instruction);
  if (anywhere || LLVMIsAStoreInst(instruction) || is_update(instruction))
    for (size_t i = 0; i < w->loads.count; i++)
      if (anywhere || may_meet(w, instruction, w->loads.items[i]))
        taint(w, w->loads.items[i]);
  w->waits |= ends_loop(w, instruction);
}

/* A branch rules the blocks up to where its paths meet, and all of an inner loop that it ends. */
static void taint_paths(Watch *w, size_t branch) {
  size_t first = branch + 1, join = first;
  for (size_t at = branch; at < join; at++) {
    const List *next = &block_at(w, at)->node.next;
    size_t earliest = first;
    for (size_t i = 0; i < next->count; i++) {
      size_t target = is_outside(w, next->items[i]) ? join : landing(w, next->items[i]);
      earliest = target < earliest ? target : earliest;
      join = target > join ? target : join;
    }
    if (earliest < first)
      at = (first = earliest) - 1;
  }
  for (size_t at = first; at < join; at++) {
    if (w->controlled[at])
      continue;
    w->controlled[at] = true;
    FOR_PHIS (phi, block_at(w, at)->ir)
      taint(w, phi);
    FOR_BLOCK (instruction, block_at(w, at)->ir)
      taint_effects(w, instruction);
  }
  FOR_PHIS (phi, block_at(w, join > w->loop->last ? w->loop->first : join)->ir)
    taint(w, phi);
}

static bool is_shared_write(const Watch *w, LLVMValueRef instruction) {
  return (is_update(instruction) || (LLVMIsAStoreInst(instruction) && !is_plain(instruction))) &&
         reach_of(w, instruction) != SPACE_PRIVATE;
}

/* Can it tell what another thread has done since the last trip? After a fence any load can, and a
 * compiler repeats a load after __syncwarp. A failed malloc can be waiting for a free. */
static bool observes(const Watch *w, LLVMValueRef instruction) {
  if (builtin_of(instruction))
    return builtin_of(instruction)->flags & BUILTIN_HEAP;
  if (is_copy(instruction))
    return w->fenced || !LLVMIsNull(LLVMGetOperand(instruction, 3));
  if (!is_update(instruction) && !LLVMIsALoadInst(instruction))
    return defined_callee_of(instruction) && w->kernel->subroutines_observe;
  return reach_of(w, instruction) != SPACE_PRIVATE &&
         (is_update(instruction) || !is_plain(instruction) || w->fenced ||
          (w->syncs_warp && is_steady(w, instruction, DEPTH)));
}

static bool orders_memory(LLVMValueRef instruction) {
  LLVMAtomicOrdering ordering =
      LLVMIsAAtomicCmpXchgInst(instruction) ? LLVMGetCmpXchgSuccessOrdering(instruction)
      : LLVMIsALoadInst(instruction) || is_update(instruction) ? LLVMGetOrdering(instruction)
                                                               : LLVMAtomicOrderingNotAtomic;
  return is_fence(instruction) || sync_kind(instruction) == SYNC_YIELD ||
         ordering > LLVMAtomicOrderingMonotonic;
}

static void survey(Watch *w, LLVMValueRef instruction) {
  bool calls = defined_callee_of(instruction);
  list_add(&w->instructions, instruction);
  if (LLVMIsALoadInst(instruction))
    list_add(&w->loads, instruction);
  if (calls || is_shared_write(w, instruction))
    list_add(&w->atomic_writes, instruction);
  if (calls || is_copy(instruction) || LLVMIsAStoreInst(instruction))
    w->stored |= calls ? SPACE_PRIVATE : reach_of(w, instruction);
  w->fenced |= orders_memory(instruction) || (calls && w->kernel->subroutines_observe);
  w->syncs_warp |= is_call_of(instruction, "__cs_syncwarp");
}

void find_observing_subroutines(Kernel *kernel) {
  const Watch anywhere = {.kernel = kernel};
  for (size_t i = 0; i < kernel->instructions.count; i++) {
    LLVMValueRef instruction = kernel->instructions.items[i];
    if (function_of(instruction) != kernel->ir)
      kernel->subroutines_observe |= orders_memory(instruction) || observes(&anywhere, instruction);
  }
}

bool may_wait(Kernel *kernel, const Function *function, const Loop *loop) {
  Watch w = {.kernel = kernel, .function = function, .loop = loop};
  for (size_t at = loop->first; at <= loop->last; at++)
    FOR_BLOCK (instruction, block_at(&w, at)->ir)
      survey(&w, instruction);
  if (ends_alone(&w))
    return false;
  bool has_end = false;
  for (size_t i = 0; i < w.instructions.count; i++) {
    LLVMValueRef instruction = w.instructions.items[i];
    has_end |= ends_loop(&w, instruction);
    if (!observes(&w, instruction))
      continue;
    taint(&w, instruction);
    if (LLVMIsACallInst(instruction))
      taint_effects(&w, instruction);
  }
  w.controlled = NEW(bool, loop->last + 1);
  for (size_t i = 0; i < w.tainted.count && !w.waits; i++) {
    LLVMValueRef value = w.tainted.items[i];
    if (LLVMIsATerminatorInst(value))
      taint_paths(&w, position_of(&w, value));
    FOR_USES (use, value)
      if (is_inside(&w, LLVMGetUser(use))) {
        taint(&w, LLVMGetUser(use));
        taint_effects(&w, LLVMGetUser(use));
      }
  }
  return w.waits || !has_end;
}
