/* Where running a warp as one vector could give another answer than a GPU does. A warp's lanes take
 * turns only at branches, so those that wait must never be waiting for lanes that are put off. */
#include "translator/ir/native.h"
#include "translator/ir/origins.h"
#include "wide.h"

/* Past this, a driver would take minutes to build the text. */
enum { MOST_INSTRUCTIONS = 40000 };

static const char *place_of(LLVMValueRef instruction) {
  const char *file;
  unsigned number = source_line(instruction, &file);
  return number ? format(" (%s:%u)", file, number) : "";
}

static bool is_known_call(LLVMValueRef call) {
  const char *name = name_of(callee_of(call));
  if (sync_kind(call) != SYNC_NONE)
    return is_known_wait(call);
  return builtin_of(call) || is_native(call) || helper_topic(name) || starts_with(name, "llvm.");
}

const char *find_obstacle(const Kernel *kernel) {
  if (kernel->functions.count > 1)
    return "it is recursive, or too large to inline";
  if (kernel->instructions.count > MOST_INSTRUCTIONS)
    return "it is too large";
  for (size_t i = 0; i < kernel->instructions.count; i++) {
    LLVMValueRef call = kernel->instructions.items[i];
    if (LLVMIsACallInst(call) && (!callee_of(call) || !is_known_call(call)))
      return format("it has an operation with no wide form%s", place_of(call));
  }
  return NULL;
}

typedef enum { PASS, STOP, FOUND } Verdict;
typedef Verdict Test(const Wide *w, LLVMValueRef instruction, LLVMValueRef subject);

/* Is something found on a path from one of these instructions? Blocks in `seen` are not entered. */
static bool search(const Wide *w, List starts, bool *seen, bool round_loops, Test *test,
                   LLVMValueRef subject) {
  while (starts.count) {
    LLVMValueRef at = starts.items[--starts.count];
    const Block *block = block_of(w->kernel, LLVMGetInstructionParent(at));
    Verdict verdict = PASS;
    for (; at && verdict == PASS; at = LLVMGetNextInstruction(at))
      verdict = test(w, at, subject);
    if (verdict == FOUND)
      return true;
    for (size_t i = 0; verdict == PASS && i < block->node.next.count; i++) {
      const Block *next = block->node.next.items[i];
      if (!seen[next->position] && (round_loops || !is_back_edge(block, next))) {
        seen[next->position] = true;
        list_add(&starts, LLVMGetFirstInstruction(next->ir));
      }
    }
  }
  return false;
}

static bool *no_blocks(const Wide *w) { return NEW(bool, w->function->blocks.count); }

static bool follows(const Wide *w, LLVMValueRef from, Test *test, LLVMValueRef subject) {
  List start = {0};
  list_add(&start, LLVMGetNextInstruction(from));
  return search(w, start, no_blocks(w), true, test, subject);
}

static bool writes(LLVMValueRef instruction) {
  return LLVMIsAStoreInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
         LLVMIsAAtomicCmpXchgInst(instruction) ||
         (callee_of(instruction) && starts_with(name_of(callee_of(instruction)), "llvm.mem"));
}

static Verdict unless_barrier(LLVMValueRef instruction, bool found) {
  return sync_kind(instruction) == SYNC_BLOCK ? STOP : found ? FOUND : PASS;
}

static Verdict passes(const Wide *w, LLVMValueRef instruction, LLVMValueRef subject) {
  (void)w, (void)instruction, (void)subject;
  return PASS;
}

static Verdict writes_shared(const Wide *w, LLVMValueRef instruction, LLVMValueRef subject) {
  (void)subject;
  return unless_barrier(instruction,
                        writes(instruction) && map_get(&w->shared_accesses, instruction));
}

static Verdict reads_shared(const Wide *w, LLVMValueRef instruction, LLVMValueRef subject) {
  (void)subject;
  return unless_barrier(instruction,
                        LLVMIsALoadInst(instruction) && map_get(&w->shared_accesses, instruction));
}

/* Something that a polling lane could be waiting for: a write, or a call that may make one. */
static Verdict makes_progress(const Wide *w, LLVMValueRef instruction, LLVMValueRef subject) {
  (void)subject;
  bool acts = LLVMIsACallInst(instruction) && sync_kind(instruction) == SYNC_NONE &&
              form_of(w, instruction).spread == PER_LANE && !is_pure_call(instruction) &&
              !is_call_of(instruction, WIDE_FILL) &&
              !(builtin_of(instruction) && builtin_of(instruction)->flags & BUILTIN_STATUS);
  return unless_barrier(instruction, writes(instruction) || acts);
}

static bool names_present_lanes(LLVMValueRef wait) {
  return is_call_of(LLVMGetOperand(wait, 0), "__cs_activemask");
}

/* Could the lanes at the one be waiting for those at the other? */
static Verdict pairs_with(const Wide *w, LLVMValueRef instruction, LLVMValueRef wait) {
  (void)w;
  if (sync_kind(wait) == SYNC_BLOCK)
    return sync_kind(instruction) == SYNC_BLOCK ? FOUND : PASS;
  if (callee_of(instruction) != callee_of(wait) || !LLVMGetNumArgOperands(wait) ||
      names_present_lanes(instruction))
    return PASS;
  LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(wait, 0);
  return a == b || !LLVMIsAConstantInt(a) || !LLVMIsAConstantInt(b) ? FOUND : PASS;
}

static List starts_of(const List *blocks) {
  List starts = {0};
  for (size_t i = 0; i < blocks->count; i++)
    list_add(&starts, LLVMGetFirstInstruction(((Block *)blocks->items[i])->ir));
  return starts;
}

/* Do the lanes that are put off come to the same kind of wait before they have rejoined? */
static bool waits_in_two_places(const Wide *w, LLVMValueRef wait, const List *pending) {
  bool *joint = no_blocks(w);
  List start = {0}, apart = {0};
  list_add(&start, wait);
  search(w, start, joint, false, passes, NULL);
  const Block *block = block_of(w->kernel, LLVMGetInstructionParent(wait));
  for (size_t i = 0; i < pending->count; i++) {
    const Block *other = pending->items[i];
    if (!joint[other->position] && loop_holds(block->loop, other))
      list_add(&apart, other);
  }
  for (size_t at = 0; at < w->function->blocks.count; at++)
    joint[at] |= !loop_holds(block->loop, w->function->blocks.items[at]);
  return search(w, starts_of(&apart), joint, false, pairs_with, wait);
}

/* Lanes that skip a wait which names them can meet the others at it on their next trip. */
static bool waits_on_two_trips(const Wide *w, LLVMValueRef wait, const List *pending) {
  const Loop *loop = block_of(w->kernel, LLVMGetInstructionParent(wait))->loop;
  return loop && sync_kind(wait) == SYNC_WARP && LLVMGetNumArgOperands(wait) &&
         LLVMIsAConstantInt(LLVMGetOperand(wait, 0)) &&
         (uint32_t)constant_word(LLVMGetOperand(wait, 0), 0) == ~0U &&
         loop_holds(loop, pending->items[0]);
}

static const char *hazard_at(const Wide *w, LLVMValueRef wait, const Arrival *arrivals) {
  const List *pending =
      &arrivals[block_of(w->kernel, LLVMGetInstructionParent(wait))->position].pending;
  SyncKind kind = sync_kind(wait);
  if (!pending->count || kind == SYNC_CONVERGE ||
      (kind == SYNC_WARP && LLVMGetNumArgOperands(wait) && names_present_lanes(wait)))
    return NULL;
  if (kind == SYNC_YIELD)
    return search(w, starts_of(pending), no_blocks(w), true, makes_progress, NULL)
               ? "a lane may be polling for another of its warp"
               : NULL;
  if (waits_in_two_places(w, wait, pending) || waits_on_two_trips(w, wait, pending))
    return "the lanes of a warp may wait for each other in different places";
  return NULL;
}

/* Lanes that skip a barrier for good count as having arrived, with all that they write. */
static bool leaves_shared_unwritten(const Wide *w, LLVMValueRef barrier, const Arrival *arrivals) {
  const List *pending =
      &arrivals[block_of(w->kernel, LLVMGetInstructionParent(barrier))->position].pending;
  return pending->count && follows(w, barrier, reads_shared, NULL) &&
         !search(w, starts_of(pending), no_blocks(w), true, pairs_with, barrier) &&
         search(w, starts_of(pending), no_blocks(w), true, writes_shared, NULL);
}

static const char *first_hazard(const Wide *w, const Arrival *arrivals) {
  for (size_t i = 0; i < w->kernel->instructions.count; i++) {
    LLVMValueRef wait = w->kernel->instructions.items[i];
    const char *hazard = sync_kind(wait) == SYNC_NONE ? NULL : hazard_at(w, wait, arrivals);
    if (sync_kind(wait) == SYNC_BLOCK && leaves_shared_unwritten(w, wait, arrivals))
      hazard = "lanes that skip a barrier write shared memory";
    if (hazard)
      return format("%s%s", hazard, place_of(wait));
  }
  return NULL;
}

const char *find_hazard(Wide *w) {
  if (!first_hazard(w, w->by_warp))
    return NULL;
  w->whole_rows = true;
  if (w->row_bits != 5)
    find_forms(w);
  return first_hazard(w, w->by_row);
}

static Verdict is_warp_operation(const Wide *w, LLVMValueRef instruction, LLVMValueRef subject) {
  (void)w;
  if (instruction == subject)
    return FOUND;
  return sync_kind(instruction) == SYNC_BLOCK || sync_kind(instruction) == SYNC_WARP ? STOP : PASS;
}

/* Many block reductions read their result after a barrier, with none before the next reduction
 * overwrites it. A GPU's warps keep pace well enough for that, so here they take turns at the first
 * warp operation in between. */
static void turn_after_result(Wide *w, LLVMValueRef load, const List *waits) {
  for (size_t i = 0; i < waits->count; i++)
    if (!map_get(&w->turns, waits->items[i]) &&
        follows(w, load, is_warp_operation, waits->items[i]) &&
        follows(w, waits->items[i], writes_shared, NULL))
      map_put(&w->turns, waits->items[i], w);
}

static bool is_warp_operand(LLVMValueRef value, int depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (sync_kind(user) == SYNC_WARP ||
        (depth && !LLVMIsALoadInst(user) && is_warp_operand(user, depth - 1)))
      return true;
  }
  return false;
}

/* The result itself, or the warps' parts of it, which every warp then sums for itself. */
static bool may_read_result(const Wide *w, LLVMValueRef load) {
  enum { STEPS = 3 };
  return form_of(w, address_operand(load)).spread <= PER_WARP || is_warp_operand(load, STEPS);
}

typedef struct {
  LLVMValueRef address;
  bool read, written, in_several_places;
} ArrayUse;

/* Could one lane read what another writes to global memory? */
static bool may_exchange_in_global(const Wide *w) {
  Map uses = {0};
  for (size_t i = 0; i < w->kernel->instructions.count; i++) {
    LLVMValueRef access = w->kernel->instructions.items[i];
    if (!map_get(&w->global_accesses, access))
      continue;
    LLVMValueRef address = address_operand(access);
    List arrays = origins_of(address);
    for (size_t j = 0; j < arrays.count; j++) {
      ArrayUse *use = map_get(&uses, arrays.items[j]);
      if (!use) {
        use = NEW(ArrayUse, 1);
        use->address = address;
        map_put(&uses, arrays.items[j], use);
      }
      use->read |= LLVMIsALoadInst(access) != NULL;
      use->written |= writes(access);
      use->in_several_places |= address != use->address || form_of(w, address).spread <= PER_WARP;
      if (use->read && use->written && use->in_several_places)
        return true;
    }
  }
  return false;
}

void find_turns(Wide *w) {
  List warp_waits = {0}, barriers = {0};
  const List *all = &w->kernel->instructions;
  for (size_t i = 0; i < all->count; i++) {
    SyncKind kind = sync_kind(all->items[i]);
    if (kind == SYNC_WARP || kind == SYNC_BLOCK)
      list_add(kind == SYNC_WARP ? &warp_waits : &barriers, all->items[i]);
    w->has_warp_operations |= kind != SYNC_NONE && kind != SYNC_BLOCK;
  }
  w->whole_warps = w->has_warp_operations || may_exchange_in_global(w);
  for (size_t i = 0; i < all->count; i++) {
    LLVMValueRef access = all->items[i];
    if (!map_get(&w->shared_accesses, access))
      continue;
    if (!w->whole_warps)
      w->whole_warps = follows(w, access, writes(access) ? reads_shared : writes_shared, NULL);
    if (LLVMIsALoadInst(access) && barriers.count && warp_waits.count && may_read_result(w, access))
      turn_after_result(w, access, &warp_waits);
  }
}

static bool tells_rows_apart(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    return LLVMGetVolatile(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
  if (!LLVMIsACallInst(instruction))
    return writes(instruction);
  if (writes(instruction) || is_call_of(instruction, SPECIAL_REGISTER "tid.x"))
    return false;
  const Builtin *builtin = builtin_of(instruction);
  return !is_pure_call(instruction) || (builtin && builtin->flags & BUILTIN_VARYING);
}

bool has_alike_rows(const Kernel *kernel) {
  for (size_t i = 0; i < kernel->instructions.count; i++)
    if (tells_rows_apart(kernel->instructions.items[i]))
      return false;
  return true;
}
