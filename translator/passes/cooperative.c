/* Needs each grid.sync() inlined into its kernel, which gets two twins for cooperative launches.
 * The resident one waits in place, once its blocks have shown that they all run at once. The split
 * one keeps its syncs for split.c. Anywhere else, a sync is an error if it is reached. */
#include "translator/ir/reach.h"
#include "twins.h"

/* The reasons that kernels/grid.cl gives. */
enum { NOT_COOPERATIVE, RECURSIVE, LEFT_EARLY };

typedef struct {
  LLVMBuilderRef builder;
  LLVMContextRef context;
  LLVMTypeRef word, nothing;
} Maker;

static void build_refusal(const Maker *m, unsigned reason) {
  LLVMValueRef argument = LLVMConstInt(m->word, reason, false);
  build_named_call(m->builder, "__cs_grid_refuse", m->nothing, &argument, 1);
}

static void answer_cooperative(LLVMValueRef function, bool answer) {
  List questions = calls_in(function, GRID_QUESTION);
  for (size_t i = 0; i < questions.count; i++)
    replace_instruction(questions.items[i],
                        LLVMConstInt(LLVMTypeOf(questions.items[i]), answer, false));
}

static LLVMValueRef make_twin(const Maker *m, LLVMValueRef kernel, const char *suffix,
                              unsigned extra_count) {
  const LLVMTypeRef extra[] = {LLVMPointerTypeInContext(m->context, 0),
                               LLVMInt64TypeInContext(m->context), m->word};
  unsigned count = LLVMCountParams(kernel);
  LLVMValueRef twin = begin_twin(m->builder, kernel, suffix, count, extra, extra_count);
  LLVMValueRef *arguments = NEW(LLVMValueRef, count + extra_count);
  LLVMGetParams(twin, arguments);
  finish_twin(m->builder, kernel, arguments);
  answer_cooperative(twin, true);
  return twin;
}

static LLVMValueRef build_is_leader(const Maker *m) {
  LLVMValueRef leads = LLVMBuildIsNull(m->builder, build_rank(m->builder, "tid"), "");
  return LLVMBuildZExt(m->builder, leads, m->word, "");
}

/* The block goes on to `next` if its leader has met all the others. */
static void meet_before(const Maker *m, LLVMValueRef twin, LLVMValueRef next, bool first) {
  LLVMBasicBlockRef passed = LLVMGetInstructionParent(next);
  LLVMBasicBlockRef failed = LLVMAppendBasicBlockInContext(m->context, twin, "");
  LLVMPositionBuilderAtEnd(m->builder, split_block_before(next));
  LLVMValueRef arguments[] = {LLVMGetLastParam(twin), build_is_leader(m),
                              LLVMConstInt(m->word, first, false)};
  LLVMValueRef barrier = build_named_call(m->builder, "__cs_syncthreads", m->nothing, NULL, 0);
  LLVMValueRef met = build_named_call(m->builder, "__cs_grid_meet", m->word, arguments, 3);
  met = build_named_call(m->builder, "__cs_syncthreads_count", m->word, &met, 1);
  add_attribute(callee_of(met), WHOLE_FUNCTION, "convergent");
  add_attribute(callee_of(barrier), WHOLE_FUNCTION, "convergent");
  LLVMBuildCondBr(m->builder, LLVMBuildIsNull(m->builder, met, ""), failed, passed);
  LLVMPositionBuilderAtEnd(m->builder, failed);
  if (!first)
    build_refusal(m, LEFT_EARLY);
  LLVMBuildRetVoid(m->builder);
}

static void make_resident(const Maker *m, LLVMValueRef twin) {
  FOR_INSTRUCTIONS (end, twin)
    if (opcode_of(end) == LLVMRet || is_call_of(end, "__cs_exit")) {
      build_before(m->builder, end);
      LLVMValueRef arguments[] = {LLVMGetLastParam(twin), build_is_leader(m)};
      build_named_call(m->builder, "__cs_grid_leave", m->nothing, arguments, 2);
    }
  List syncs = calls_in(twin, GRID_SYNC);
  for (size_t i = 0; i < syncs.count; i++) {
    meet_before(m, twin, syncs.items[i], false);
    LLVMInstructionEraseFromParent(syncs.items[i]);
  }
  LLVMValueRef start = first_instruction(twin);
  while (LLVMIsAAllocaInst(start))
    start = LLVMGetNextInstruction(start);
  meet_before(m, twin, start, true);
}

static void refuse_calls(const Maker *m, LLVMValueRef function, const char *name, unsigned reason) {
  List calls = calls_in(function, name);
  for (size_t i = 0; i < calls.count; i++) {
    build_before(m->builder, calls.items[i]);
    build_refusal(m, reason);
    replace_instruction(calls.items[i], LLVMConstNull(m->word));
  }
}

void make_cooperative_twins(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  Maker m = {LLVMCreateBuilderInContext(context), context, LLVMInt32TypeInContext(context),
             LLVMVoidTypeInContext(context)};
  List functions = functions_reaching(LLVMGetNamedFunction(module, GRID_SYNC));
  list_extend(&functions, functions_reaching(LLVMGetNamedFunction(module, GRID_QUESTION)));
  for (size_t i = 0; i < functions.count; i++) {
    LLVMValueRef function = functions.items[i];
    uint32_t flags = attribute_number(function, ATTRIBUTE_FLAGS);
    if (is_kernel(function) && !(flags & (CS_KERNEL_TWIN | CS_KERNEL_LAUNCHES))) {
      make_resident(&m, make_twin(&m, function, CS_TWIN_RESIDENT, 1));
      make_twin(&m, function, CS_TWIN_ROUNDS, 3);
      add_flags(function, CS_KERNEL_COOPERATES);
    }
    if (is_kernel(function))
      answer_cooperative(function, false);
    refuse_calls(&m, function, GRID_SYNC, is_kernel(function) ? NOT_COOPERATIVE : RECURSIVE);
    refuse_calls(&m, function, GRID_QUESTION, RECURSIVE);
  }
  LLVMDisposeBuilder(m.builder);
  if (functions.count)
    optimise(module);
}
