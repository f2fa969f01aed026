/* Marks where a thread counts on others running without saying so. NVIDIA's hardware provides that;
 * on the portable routes each place becomes a point at which the thread lets them.
 *
 * - Old warp-synchronous code expects the lanes of a warp to make volatile accesses in step, and to
 *   pass a fence together.
 * - A loop that polls memory expects the writer to get a turn; polling.c finds those.
 * - Some code leaves the `volatile` out; races.c finds what it can of that. */
#include "kernel.h"

static void add_before(LLVMBuilderRef builder, LLVMValueRef instruction, const char *name) {
  LLVMValueRef previous = LLVMGetPreviousInstruction(instruction);
  if (previous && is_call_of(previous, name))
    return;
  build_before(builder, instruction);
  build_named_call(builder, name,
                   LLVMVoidTypeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction))), NULL, 0);
}

/* Where a volatile load or store goes; 0 for other instructions. */
static Spaces volatile_spaces(Kernel *kernel, LLVMValueRef instruction) {
  bool stores = LLVMIsAStoreInst(instruction);
  if (!(stores || LLVMIsALoadInst(instruction)) || !LLVMGetVolatile(instruction))
    return 0;
  return spaces_of(kernel, LLVMGetOperand(instruction, stores));
}

static bool only_holds_compiler(LLVMValueRef fence) {
  return LLVMIsAFenceInst(fence) && LLVMIsAtomicSingleThread(fence);
}

/* Is a block barrier the nearest thing in that direction that touches memory or calls? */
static bool meets_barrier(LLVMValueRef from, LLVMValueRef step(LLVMValueRef)) {
  while (from && !LLVMIsACallInst(from) && !LLVMIsALoadInst(from) && !LLVMIsAStoreInst(from) &&
         !LLVMIsAAtomicRMWInst(from) && !LLVMIsAAtomicCmpXchgInst(from))
    from = step(from);
  return from && sync_kind(from) == SYNC_BLOCK;
}

static void step_before(LLVMBuilderRef builder, LLVMValueRef instruction, const char *name) {
  if (!meets_barrier(instruction, LLVMGetNextInstruction) &&
      !meets_barrier(LLVMGetPreviousInstruction(instruction), LLVMGetPreviousInstruction))
    add_before(builder, instruction, name);
}

static void add_lock_steps(Kernel *kernel, LLVMBuilderRef builder) {
  Spaces loaded = 0, stored = 0;
  for (size_t i = 0; i < kernel->instructions.count; i++) {
    LLVMValueRef instruction = kernel->instructions.items[i];
    *(LLVMIsAStoreInst(instruction) ? &stored : &loaded) |= volatile_spaces(kernel, instruction);
  }
  /* Global memory is often volatile only to see other blocks' results. */
  Spaces stepped = SPACE_SHARED | (loaded & stored & SPACE_GLOBAL);

  bool after_load = false; /* Loads in a row need nothing between them. */
  for (size_t i = 0; i < kernel->instructions.count; i++) {
    LLVMValueRef instruction = kernel->instructions.items[i];
    bool stores = LLVMIsAStoreInst(instruction);
    if (volatile_spaces(kernel, instruction) & stepped) {
      if (stores || !after_load)
        step_before(builder, instruction, "__cs_lock_step");
      if (stores)
        step_before(builder, LLVMGetNextInstruction(instruction), "__cs_lock_step");
      after_load = !stores;
    } else if (is_fence(instruction) && !only_holds_compiler(instruction)) {
      step_before(builder, instruction, "__cs_implicit_lock_step");
    } else if (stores || LLVMIsATerminatorInst(instruction)) {
      after_load = false;
    }
  }
}

static bool has_sync(const Function *function, const Loop *loop, SyncKind kind) {
  for (size_t b = loop->first; b <= loop->last; b++)
    FOR_BLOCK (instruction, ((Block *)function->blocks.items[b])->ir)
      if (sync_kind(instruction) == kind)
        return true;
  return false;
}

/* Lanes that skip part of a loop's body wait at its end for the rest, as they do in hardware. */
static void mark_loop(Kernel *kernel, LLVMBuilderRef builder, const Function *function,
                      const Loop *loop) {
  const char *name = may_wait(kernel, function, loop)          ? "__cs_yield"
                     : has_sync(function, loop, SYNC_CONVERGE) ? "__cs_lock_step"
                                                               : NULL;
  const List *entering = &((Block *)function->blocks.items[loop->first])->node.previous;
  for (size_t i = 0; name && i < entering->count; i++) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(((Block *)entering->items[i])->ir);
    if (loop_contains(kernel, loop, branch))
      add_before(builder, branch, name);
  }
}

void add_waiting_points(Kernel *kernel) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(kernel->ir)));
  add_lock_steps(kernel, builder);
  List unordered = find_unordered_accesses(kernel);
  for (size_t i = 0; i < unordered.count; i++)
    step_before(builder, unordered.items[i], "__cs_implicit_lock_step");
  LLVMValueRef start = find_unordered_start(kernel);
  if (start)
    add_before(builder, LLVMGetNextInstruction(start), "__cs_implicit_barrier");
  find_observing_subroutines(kernel);
  for (size_t f = 0; f < kernel->functions.count; f++) {
    const Function *function = kernel->functions.items[f];
    for (size_t i = 0; i < function->loops.count; i++)
      mark_loop(kernel, builder, function, function->loops.items[i]);
  }
  LLVMDisposeBuilder(builder);
  list_instructions(kernel);
  for (size_t i = 0; i < kernel->instructions.count; i++)
    kernel->yields |= sync_kind(kernel->instructions.items[i]) == SYNC_YIELD;
}
