/* Splits a kernel at each grid.sync(), so that no block ever waits for another.
 *
 * At a sync a thread saves the values that it still needs, notes the site, and returns. The runtime
 * launches the kernel again while any thread has done so, and each then resumes at its site. A
 * block saves and restores its shared memory too. Arrays lie in the saved state all the time, which
 * keeps their addresses from one round to the next. src/module_format.h has the layout. */
#include "translator/ir/origins.h"
#include "translator/ir/reach.h"
#include "twins.h"

enum { ENDED = 0 };

typedef struct {
  LLVMBasicBlockRef saves, restores, rest;
} Site;

typedef struct {
  LLVMBuilderRef builder;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  LLVMTypeRef word, size;
  LLVMValueRef kernel, state, round;
  /* Runs in every round, so what it computes is never saved. It is unfinished until the end. */
  LLVMBasicBlockRef prefix;
  LLVMValueRef rank, threads, block_state, thread_state;
  uint64_t thread_bytes, block_bytes;
  List sites, shared;
} Split;

static LLVMValueRef size_of(const Split *s, uint64_t bytes) {
  return LLVMConstInt(s->size, bytes, false);
}

static LLVMValueRef step(const Split *s, LLVMValueRef pointer, LLVMValueRef bytes) {
  return LLVMBuildGEP2(s->builder, LLVMInt8TypeInContext(s->context), pointer, &bytes, 1, "");
}

static LLVMValueRef widen(const Split *s, LLVMValueRef word) {
  return LLVMBuildZExt(s->builder, word, s->size, "");
}

static LLVMBasicBlockRef new_block(const Split *s) {
  return LLVMAppendBasicBlockInContext(s->context, s->kernel, "");
}

/* Adds a column to the state, with a cell for each thread. Returns where it starts in a row. */
static uint64_t add_column(Split *s, uint64_t bytes, unsigned alignment) {
  uint64_t start = align_up(s->thread_bytes, alignment);
  s->thread_bytes = start + bytes;
  return start;
}

static LLVMValueRef cell(const Split *s, uint64_t column, uint64_t bytes) {
  LLVMValueRef start = LLVMBuildMul(s->builder, s->threads, size_of(s, column), "");
  return step(s, step(s, s->thread_state, start),
              LLVMBuildMul(s->builder, s->rank, size_of(s, bytes), ""));
}

static bool is_in_prefix(const Split *s, LLVMValueRef value) {
  return !LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) == s->prefix;
}

static bool reads_parameter(const Split *s, LLVMValueRef load) {
  List origins = origins_of(LLVMGetOperand(load, 0));
  return origins.count == 1 && LLVMIsAArgument(origins.items[0]) && origins.items[0] != s->state &&
         !is_known_global(origins.items[0]);
}

static bool is_repeatable(const Split *s, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (!is_in_prefix(s, LLVMGetOperand(instruction, i)))
      return false;
  if (callee_of(instruction))
    return starts_with(name_of(callee_of(instruction)), SPECIAL_REGISTER);
  return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
         LLVMIsACmpInst(instruction) || LLVMIsAGetElementPtrInst(instruction) ||
         LLVMIsASelectInst(instruction) || LLVMIsAExtractElementInst(instruction) ||
         (LLVMIsALoadInst(instruction) && reads_parameter(s, instruction));
}

static void find_shared_variables(Split *s) {
  LLVMValueRef dynamic = NULL;
  s->block_bytes = 16; /* for the ticket */
  FOR_GLOBALS (variable, LLVMGetGlobalParent(s->kernel)) {
    List users = is_shared_variable(variable) ? functions_reaching(variable) : (List){0};
    for (size_t i = 0; i < users.count; i++)
      if (users.items[i] == s->kernel && LLVMIsDeclaration(variable)) {
        dynamic = variable;
      } else if (users.items[i] == s->kernel) {
        list_add(&s->shared, variable);
        s->block_bytes +=
            align_up(LLVMABISizeOfType(s->layout, LLVMGlobalGetValueType(variable)), 16);
      }
  }
  if (dynamic)
    list_add(&s->shared, dynamic);
}

/* A block's state is its ticket, its shared memory, and then its threads' columns. */
static void build_prefix(Split *s, LLVMBasicBlockRef start, List *all) {
  LLVMBuilderRef builder = s->builder;
  s->prefix = LLVMInsertBasicBlockInContext(s->context, start, "");
  LLVMPositionBuilderAtEnd(builder, s->prefix);
  s->rank = widen(s, build_rank(builder, "tid"));
  s->threads = size_of(s, 1);
  for (unsigned axis = 0; axis < 3; axis++)
    s->threads =
        LLVMBuildMul(builder, s->threads, widen(s, build_register(builder, "ntid", axis)), "");
  LLVMValueRef stride = LLVMGetPreviousParam(s->round);
  LLVMValueRef before = LLVMBuildMul(builder, widen(s, build_rank(builder, "ctaid")), stride, "");
  s->block_state = step(s, step(s, s->state, size_of(s, CS_STATE_ALIGNMENT)), before);
  LLVMValueRef dynamic = build_named_call(builder, "__cs_dynamic_shared_bytes", s->word, NULL, 0);
  LLVMValueRef end = LLVMBuildAdd(builder, widen(s, dynamic),
                                  size_of(s, s->block_bytes + CS_STATE_ALIGNMENT - 1), "");
  s->thread_state =
      step(s, s->block_state, LLVMBuildAnd(builder, end, size_of(s, -CS_STATE_ALIGNMENT), ""));

  for (size_t i = 0; i < all->count; i++) {
    LLVMValueRef instruction = all->items[i];
    if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) {
      unsigned alignment = LLVMGetAlignment(instruction);
      uint64_t bytes = align_up(LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0)) *
                                    LLVMABISizeOfType(s->layout, LLVMGetAllocatedType(instruction)),
                                alignment);
      all->items[i] = cell(s, add_column(s, bytes, alignment), bytes);
      replace_instruction(instruction, all->items[i]);
    } else if (LLVMGetInstructionParent(instruction) == start && is_repeatable(s, instruction)) {
      LLVMInstructionRemoveFromParent(instruction);
      LLVMInsertIntoBuilder(builder, instruction);
    }
  }
}

/* The blocks at whose start a value is live. */
static Map live_blocks(LLVMValueRef value) {
  List pending = {0};
  Map live = {0};
  FOR_USES (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
      if (LLVMGetIncomingValue(user, i) == value)
        list_add(&pending, LLVMGetIncomingBlock(user, i));
    if (!LLVMIsAPHINode(user))
      list_add(&pending, LLVMGetInstructionParent(user));
  }
  while (pending.count) {
    LLVMBasicBlockRef block = pending.items[--pending.count];
    if (block == LLVMGetInstructionParent(value) || map_get(&live, block))
      continue;
    map_put(&live, block, block);
    FOR_USES (branch, LLVMBasicBlockAsValue(block))
      list_add(&pending, LLVMGetInstructionParent(LLVMGetUser(branch)));
  }
  return live;
}

static LLVMValueRef load_before(const Split *s, LLVMValueRef instruction, LLVMValueRef slot) {
  LLVMPositionBuilderBefore(s->builder, instruction);
  return LLVMBuildLoad2(s->builder, LLVMGetAllocatedType(slot), slot, "");
}

/* Makes a variable of a value, since it will have a second definition where it is restored. */
static LLVMValueRef move_to_slot(const Split *s, LLVMValueRef value) {
  LLVMPositionBuilderAtEnd(s->builder, s->prefix);
  LLVMValueRef slot = LLVMBuildAlloca(s->builder, LLVMTypeOf(value), "");
  Map at_ends = {0};
  while (LLVMGetFirstUse(value)) {
    LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(value));
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
      if (LLVMGetOperand(user, i) != value)
        continue;
      LLVMValueRef place =
          LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i)) : user;
      if (!map_get(&at_ends, place))
        map_put(&at_ends, place, load_before(s, place, slot));
      LLVMSetOperand(user, i, map_get(&at_ends, place));
    }
  }
  LLVMValueRef next = LLVMGetNextInstruction(value);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  LLVMPositionBuilderBefore(s->builder, next);
  LLVMBuildStore(s->builder, value, slot);
  return slot;
}

typedef struct {
  LLVMValueRef value;
  /* A pointer with one origin is saved as its distance from that, so that its space stays known. */
  LLVMValueRef origin;
  List sites;
} Kept;

static Kept *if_kept(const Split *s, LLVMValueRef value) {
  Kept *kept = NEW(Kept, 1);
  Map live = live_blocks(value);
  for (size_t i = 0; i < s->sites.count; i++)
    if (map_get(&live, ((Site *)s->sites.items[i])->rest))
      list_add(&kept->sites, s->sites.items[i]);
  kept->value = value;
  if (kept->sites.count && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind) {
    List origins = origins_of(value);
    if (origins.count == 1 && is_in_prefix(s, origins.items[0]))
      kept->origin = origins.items[0];
  }
  return kept->sites.count ? kept : NULL;
}

static void keep(Split *s, const Kept *kept) {
  LLVMBuilderRef builder = s->builder;
  LLVMTypeRef type = LLVMTypeOf(kept->value), stored = kept->origin ? s->size : type;
  uint64_t bytes = LLVMABISizeOfType(s->layout, stored);
  uint64_t column = add_column(s, bytes, LLVMABIAlignmentOfType(s->layout, stored));
  LLVMValueRef slot = move_to_slot(s, kept->value), origin = kept->origin;
  LLVMPositionBuilderAtEnd(builder, s->prefix);
  /* A constant's bits would count as an address that has escaped. */
  if (origin)
    origin = LLVMBuildFreeze(builder, LLVMBuildPointerCast(builder, origin, type, ""), "");
  for (size_t i = 0; i < kept->sites.count; i++) {
    const Site *site = kept->sites.items[i];
    LLVMValueRef value = load_before(s, LLVMGetBasicBlockTerminator(site->saves), slot);
    if (origin)
      value = LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, value, stored, ""),
                           LLVMBuildPtrToInt(builder, origin, stored, ""), "");
    LLVMBuildStore(builder, value, cell(s, column, bytes));
    LLVMPositionBuilderAtEnd(builder, site->restores);
    value = LLVMBuildLoad2(builder, stored, cell(s, column, bytes), "");
    LLVMBuildStore(builder, origin ? step(s, origin, value) : value, slot);
  }
}

static LLVMValueRef smaller(const Split *s, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildSelect(s->builder, LLVMBuildICmp(s->builder, LLVMIntULT, a, b, ""), a, b, "");
}

/* Copies this thread's part of the shared memory, as number `rank` of `threads`. */
static void copy_shared(const Split *s, bool saving, LLVMValueRef rank, LLVMValueRef threads) {
  LLVMBuilderRef builder = s->builder;
  uint64_t offset = 16;
  for (size_t i = 0; i < s->shared.count; i++) {
    LLVMValueRef variable = s->shared.items[i];
    uint64_t fixed = LLVMABISizeOfType(s->layout, LLVMGlobalGetValueType(variable));
    LLVMValueRef bytes =
        LLVMIsDeclaration(variable)
            ? widen(s, build_named_call(builder, "__cs_dynamic_shared_bytes", s->word, NULL, 0))
            : size_of(s, fixed);
    LLVMValueRef part =
        LLVMBuildOr(builder, LLVMBuildUDiv(builder, bytes, threads, ""), size_of(s, 15), "");
    part = LLVMBuildAdd(builder, part, size_of(s, 1), "");
    LLVMValueRef start = smaller(s, LLVMBuildMul(builder, rank, part, ""), bytes);
    LLVMValueRef length = smaller(s, part, LLVMBuildSub(builder, bytes, start, ""));
    LLVMValueRef own = step(s, variable, start);
    LLVMValueRef saved = step(s, step(s, s->block_state, size_of(s, offset)), start);
    LLVMBuildMemCpy(builder, saving ? saved : own, 1, saving ? own : saved, 1, length);
    offset += align_up(fixed, 16);
  }
}

/* Threads that have ended cannot help to save, so the rest draw tickets for the parts. */
static void build_suspension(const Split *s) {
  LLVMBuilderRef builder = s->builder;
  LLVMValueRef one = LLVMConstInt(s->word, 1, false);
  LLVMBuildStore(builder, LLVMBuildAdd(builder, s->round, one, ""), s->state);
  if (s->shared.count) {
    LLVMValueRef live = build_named_call(builder, "__cs_syncthreads_count", s->word, &one, 1);
    LLVMValueRef ticket = LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, s->block_state, one,
                                             LLVMAtomicOrderingMonotonic, false);
    copy_shared(s, true, widen(s, ticket), widen(s, live));
  }
  LLVMBuildRetVoid(builder);
}

static void build_resumption(const Split *s, LLVMBasicBlockRef start, LLVMValueRef site_cell) {
  LLVMBuilderRef builder = s->builder;
  LLVMBasicBlockRef begins = new_block(s), resumes = new_block(s), ends = new_block(s);
  LLVMValueRef ended = LLVMConstInt(s->word, ENDED, false);
  LLVMPositionBuilderAtEnd(builder, s->prefix);
  if (s->shared.count)
    LLVMBuildStore(builder, LLVMConstNull(s->word), s->block_state);
  LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, s->round, ""), begins, resumes);
  LLVMPositionBuilderAtEnd(builder, begins);
  LLVMBuildStore(builder, ended, site_cell);
  LLVMBuildBr(builder, start);
  LLVMPositionBuilderAtEnd(builder, ends);
  LLVMBuildRetVoid(builder);

  LLVMPositionBuilderAtEnd(builder, resumes);
  copy_shared(s, false, s->rank, s->threads);
  if (s->shared.count)
    build_named_call(builder, "__cs_syncthreads", LLVMVoidTypeInContext(s->context), NULL, 0);
  LLVMValueRef number = LLVMBuildLoad2(builder, s->word, site_cell, "");
  LLVMBuildStore(builder, ended, site_cell);
  LLVMValueRef choice = LLVMBuildSwitch(builder, number, ends, (unsigned)s->sites.count);
  LLVMBasicBlockRef suspends = new_block(s);
  for (size_t i = 0; i < s->sites.count; i++) {
    const Site *site = s->sites.items[i];
    number = LLVMConstInt(s->word, ENDED + 1 + i, false);
    LLVMAddCase(choice, number, site->restores);
    LLVMPositionBuilderAtEnd(builder, site->restores);
    LLVMBuildBr(builder, site->rest);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(site->saves);
    LLVMSetSuccessor(end, 0, suspends);
    LLVMPositionBuilderBefore(builder, end);
    LLVMBuildStore(builder, number, site_cell);
  }
  LLVMPositionBuilderAtEnd(builder, suspends);
  build_suspension(s);
}

static void split_kernel(Split *s) {
  List syncs = calls_in(s->kernel, GRID_SYNC), all_kept = {0};
  LLVMSetCurrentDebugLocation2(s->builder, NULL);
  for (size_t i = 0; i < syncs.count; i++) {
    Site *site = NEW(Site, 1);
    site->rest = LLVMGetInstructionParent(syncs.items[i]);
    LLVMPositionBuilderAtEnd(s->builder, split_block_before(syncs.items[i]));
    site->saves = new_block(s), site->restores = new_block(s);
    LLVMBuildBr(s->builder, site->saves);
    LLVMPositionBuilderAtEnd(s->builder, site->saves);
    LLVMBuildBr(s->builder, site->rest);
    LLVMInstructionEraseFromParent(syncs.items[i]);
    list_add(&s->sites, site);
  }
  /* A later sync in the same block has since taken that block's start away. */
  for (size_t i = 0; i < s->sites.count; i++) {
    Site *site = s->sites.items[i];
    site->rest = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(site->saves), 0);
  }
  List all = instructions_of(s->kernel);
  LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(s->kernel);
  find_shared_variables(s);
  build_prefix(s, start, &all);
  LLVMValueRef site_cell = cell(s, add_column(s, 4, 4), 4);
  for (size_t i = 0; i < all.count; i++) {
    Kept *kept = is_in_prefix(s, all.items[i]) ? NULL : if_kept(s, all.items[i]);
    if (kept)
      list_add(&all_kept, kept);
  }
  for (size_t i = 0; i < all_kept.count; i++)
    keep(s, all_kept.items[i]);
  build_resumption(s, start, site_cell);
  if (s->thread_bytes > UINT32_MAX)
    error_at(s->kernel, "its threads keep too much across grid.sync()");
  LLVMAddTargetDependentFunctionAttr(s->kernel, ATTRIBUTE_SAVED_BY_THREAD,
                                     format("%u", (unsigned)s->thread_bytes));
  LLVMAddTargetDependentFunctionAttr(s->kernel, ATTRIBUTE_SAVED_BY_BLOCK,
                                     format("%u", (unsigned)s->block_bytes));
}

void split_at_grid_syncs(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  bool any = false;
  FOR_FUNCTIONS (kernel, module) {
    if (!is_kernel(kernel) || !ends_with(name_of(kernel), CS_TWIN_ROUNDS))
      continue;
    LLVMValueRef round = LLVMGetLastParam(kernel);
    split_kernel(&(Split){builder, context, LLVMGetModuleDataLayout(module),
                          LLVMInt32TypeInContext(context), LLVMInt64TypeInContext(context), kernel,
                          LLVMGetPreviousParam(LLVMGetPreviousParam(round)), .round = round});
    any = true;
  }
  LLVMDisposeBuilder(builder);
  if (any)
    run_llvm_passes(module, "function(mem2reg,loop-simplify)");
}
