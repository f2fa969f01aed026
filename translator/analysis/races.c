/* Some old kernels pass values between the lanes of a warp through shared memory with neither a
 * barrier nor `volatile`. That is a data race, but on NVIDIA's hardware it works. This finds the
 * plainest such cases, by working out the addresses of the first warp's lanes where they follow
 * from threadIdx.x alone, and puts the lanes in step between a store and a load of one word. An
 * address that depends on anything else is not followed, and the wide route needs none of this.
 *
 * A block's warps also start together there, so a kernel may clear shared memory first thing and
 * use it with no barrier. The second warp's addresses show that. */
#include "kernel.h"

enum { WARP = 32, THREADS = 2 * WARP, DEPTH = 16, WORD = 4 };

/* An integer, or a shared variable and an offset, for each of the first threads. */
typedef struct {
  LLVMValueRef variable;
  int64_t of[THREADS];
} Lanes;

/* Which lanes have touched a word since the last wait. */
typedef struct {
  uint32_t readers, writers;
} Touches;

typedef struct {
  Kernel *kernel;
  Map lanes;   /* from a value to its Lanes, or to `unknown` */
  Map touched; /* from a variable to a Map from its words, counted from 1, to Touches */
} Search;

static Lanes unknown;
static const Lanes *evaluate(Search *s, LLVMValueRef value, int depth);

/* Exact for the small numbers that indices are. */
static bool apply(LLVMValueRef value, uint64_t a, uint64_t b, int64_t *result) {
  uint64_t r;
  switch (opcode_of(value)) {
  case LLVMAdd:
    r = a + b;
    break;
  case LLVMSub:
    r = a - b;
    break;
  case LLVMMul:
    r = a * b;
    break;
  case LLVMAnd:
    r = a & b;
    break;
  case LLVMOr:
    r = a | b;
    break;
  case LLVMXor:
    r = a ^ b;
    break;
  case LLVMShl:
    r = a << b % 64;
    break;
  case LLVMLShr:
  case LLVMAShr:
    r = (uint64_t)((int64_t)a >> b % 64);
    break;
  case LLVMUDiv:
    r = b ? a / b : 0;
    break;
  case LLVMURem:
    r = b ? a % b : 0;
    break;
  case LLVMICmp: {
    LLVMIntPredicate test = LLVMGetICmpPredicate(value);
    int order = test >= LLVMIntSGT ? ((int64_t)a > (int64_t)b) - ((int64_t)a < (int64_t)b)
                                   : (a > b) - (a < b);
    const bool holds[] = {!order, order, order > 0, order >= 0, order < 0, order <= 0};
    r = holds[test - LLVMIntEQ - (test >= LLVMIntSGT ? 4 : 0)];
    break;
  }
  default:
    return false;
  }
  *result = (int64_t)r;
  return true;
}

typedef struct {
  Search *search;
  Lanes *sum;
  int depth;
  bool known;
} Indexing;

static void add_index(void *context, LLVMValueRef index, uint64_t stride) {
  Indexing *indexing = context;
  const Lanes *lanes = evaluate(indexing->search, index, indexing->depth);
  indexing->known &= lanes != NULL;
  for (int lane = 0; lanes && lane < THREADS; lane++)
    indexing->sum->of[lane] =
        (int64_t)((uint64_t)indexing->sum->of[lane] + (uint64_t)lanes->of[lane] * stride);
}

static bool work_out(Search *s, LLVMValueRef value, int depth, Lanes *out) {
  LLVMOpcode opcode = opcode_of(value);
  bool across = is_call_of(value, SPECIAL_REGISTER "tid.x");
  if (across || LLVMIsAConstantInt(value)) {
    for (int lane = 0; lane < THREADS; lane++)
      out->of[lane] = across ? lane : LLVMConstIntGetSExtValue(value);
    return true;
  }
  out->variable = is_shared_variable(value) ? value : NULL;
  if (out->variable)
    return true;
  bool copies = opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc ||
                opcode == LLVMAddrSpaceCast;
  if (!copies && opcode != LLVMGetElementPtr && opcode != LLVMICmp && !LLVMIsABinaryOperator(value))
    return false;
  const Lanes *first = evaluate(s, LLVMGetOperand(value, 0), depth);
  if (!first)
    return false;
  *out = *first;
  if (copies)
    return true;
  if (opcode == LLVMGetElementPtr) {
    Indexing indexing = {s, out, depth, true};
    uint64_t fixed = (uint64_t)element_offset(s->kernel->layout, value, add_index, &indexing);
    for (int lane = 0; lane < THREADS; lane++)
      out->of[lane] = (int64_t)((uint64_t)out->of[lane] + fixed);
    return indexing.known;
  }
  const Lanes *second = evaluate(s, LLVMGetOperand(value, 1), depth);
  for (int lane = 0; lane < THREADS; lane++)
    if (!second ||
        !apply(value, (uint64_t)first->of[lane], (uint64_t)second->of[lane], &out->of[lane]))
      return false;
  return true;
}

/* NULL if it is not known. */
static const Lanes *evaluate(Search *s, LLVMValueRef value, int depth) {
  Lanes *lanes = map_get(&s->lanes, value), found = {0};
  if (!lanes) {
    bool known =
        depth && integer_bits(LLVMTypeOf(value)) <= 64 && work_out(s, value, depth - 1, &found);
    lanes = known ? memcpy(NEW(Lanes, 1), &found, sizeof found) : &unknown;
    map_put(&s->lanes, value, lanes);
  }
  return lanes == &unknown ? NULL : lanes;
}

static Touches *touches_of(Search *s, LLVMValueRef variable, int64_t offset) {
  if (!map_get(&s->touched, variable))
    map_put(&s->touched, variable, NEW(Map, 1));
  Map *words = map_get(&s->touched, variable);
  void *word = (void *)((uintptr_t)offset / WORD + 1);
  if (!map_get(words, word))
    map_put(words, word, NEW(Touches, 1));
  return map_get(words, word);
}

/* NULL unless it is a plain access to whole words of shared memory, at known addresses. */
static const Lanes *shared_address(Search *s, LLVMValueRef access) {
  bool stores = LLVMIsAStoreInst(access);
  if (!(stores || LLVMIsALoadInst(access)) || LLVMGetVolatile(access) ||
      spaces_of(s->kernel, LLVMGetOperand(access, stores)) != SPACE_SHARED ||
      LLVMStoreSizeOfType(s->kernel->layout,
                          LLVMTypeOf(stores ? LLVMGetOperand(access, 0) : access)) < WORD)
    return NULL;
  return evaluate(s, LLVMGetOperand(access, stores), DEPTH);
}

/* Notes an access, and says whether another lane has to have got to it first. */
static bool follows_other_lane(Search *s, LLVMValueRef access, uint32_t active) {
  bool stores = LLVMIsAStoreInst(access), follows = false;
  const Lanes *address = shared_address(s, access);
  for (int lane = 0; address && lane < WARP; lane++) {
    const Touches *before = touches_of(s, address->variable, address->of[lane]);
    /* Lanes that all write one word are taken to write the same value. */
    uint32_t others = stores ? before->readers : before->writers >> lane & 1 ? 0 : before->writers;
    follows |= active >> lane & 1 && others & ~(1U << lane);
  }
  if (follows)
    s->touched = (Map){0};
  for (int lane = 0; address && lane < WARP; lane++) {
    Touches *touches = touches_of(s, address->variable, address->of[lane]);
    *(stores ? &touches->writers : &touches->readers) |= active & 1U << lane;
  }
  return follows;
}

/* The lanes that may take the edge from a block to its successor of that number. */
static uint32_t taking(Search *s, LLVMValueRef branch, unsigned successor) {
  const Lanes *condition = LLVMIsABranchInst(branch) && LLVMIsConditional(branch)
                               ? evaluate(s, LLVMGetCondition(branch), DEPTH)
                               : NULL;
  uint32_t lanes = 0;
  for (int lane = 0; lane < WARP; lane++)
    lanes |= (uint32_t)(!condition || (condition->of[lane] & 1) != successor) << lane;
  return lanes;
}

List find_unordered_accesses(Kernel *kernel) {
  Search search = {.kernel = kernel};
  const List *blocks = &function_in(kernel, kernel->ir)->blocks;
  uint32_t *active = NEW(uint32_t, blocks->count);
  active[0] = ~0U;
  List found = {0};
  for (size_t i = 0; i < blocks->count; i++) {
    const Block *block = blocks->items[i];
    FOR_BLOCK (instruction, block->ir)
      if (sync_kind(instruction) != SYNC_NONE || defined_callee_of(instruction))
        search.touched = (Map){0};
      else if (follows_other_lane(&search, instruction, active[i]))
        list_add(&found, instruction);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ir);
    for (unsigned next = 0; next < LLVMGetNumSuccessors(branch); next++)
      active[block_of(kernel, LLVMGetSuccessor(branch, next))->position] |=
          active[i] & taking(&search, branch, next);
  }
  return found;
}

/* Where every thread goes on, unless a parameter says otherwise; or NULL. */
static LLVMValueRef next_of_start(Kernel *kernel, LLVMValueRef at) {
  if (sync_kind(at) != SYNC_NONE || defined_callee_of(at) ||
      (LLVMIsALoadInst(at) && spaces_of(kernel, LLVMGetOperand(at, 0)) & SPACE_GLOBAL))
    return NULL;
  if (!LLVMIsABranchInst(at))
    return LLVMGetNextInstruction(at);
  LLVMValueRef test = LLVMIsConditional(at) ? LLVMGetCondition(at) : NULL;
  bool by_parameter = !test || (LLVMIsAICmpInst(test) && LLVMIsAArgument(LLVMGetOperand(test, 0)) &&
                                LLVMIsAConstant(LLVMGetOperand(test, 1)));
  LLVMBasicBlockRef next = LLVMGetSuccessor(at, 0);
  return by_parameter && block_of(kernel, next)->node.previous.count == 1
             ? LLVMGetFirstInstruction(next)
             : NULL;
}

static bool reads_other_warp(Search *s, LLVMValueRef load) {
  const Lanes *address = LLVMIsALoadInst(load) ? shared_address(s, load) : NULL;
  for (int thread = 0; address && thread < THREADS; thread++)
    if (touches_of(s, address->variable, address->of[thread])->writers == 2U >> thread / WARP)
      return true;
  return false;
}

/* The start ends at the first global load, which on a GPU gives every warp time to catch up. Here a
 * word's `writers` are warps. */
LLVMValueRef find_unordered_start(Kernel *kernel) {
  Search search = {.kernel = kernel};
  LLVMValueRef store = NULL;
  for (LLVMValueRef at = first_instruction(kernel->ir); at; at = next_of_start(kernel, at)) {
    const Lanes *address = LLVMIsAStoreInst(at) ? shared_address(&search, at) : NULL;
    for (int thread = 0; address && thread < THREADS; thread++)
      touches_of(&search, address->variable, address->of[thread])->writers |= 1U << thread / WARP;
    store = address ? at : store;
  }
  List pending = {0};
  Map seen = {0};
  for (LLVMValueRef at = store; at; at = pending.count ? pending.items[--pending.count] : NULL)
    for (; at && sync_kind(at) != SYNC_BLOCK && !map_get(&seen, at);
         at = LLVMGetNextInstruction(at)) {
      map_put(&seen, at, at);
      if (reads_other_warp(&search, at))
        return store;
      for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++)
        list_add(&pending, LLVMGetFirstInstruction(LLVMGetSuccessor(at, i)));
    }
  return NULL;
}
