/* Needs optimised IR, in which a matrix operation is one call. Leaves round each the steps of
 * matrix.cl, by which a device without the instruction passes fragments between lanes:
 *
 *   post the operands; step; the operation, which reads other lanes' posts; step
 *
 * A step is a wait like any other, so the analyses need know nothing of matrices. */
#include "passes.h"
#include "translator/ir/builtins.h"
#include "translator/ir/native.h"
#include "translator/ir/origins.h"
#include "translator/ir/reach.h"

static const char step[] = "__cs_matrix_step";

/* mma.h loads a fragment with plain loads, and offers a row from which ldmatrix would give the
 * same: __cs_matrix_offer(row, count, transposed, words). Where the instruction is used, nothing
 * needs those loads and the driver drops them. It reads only shared memory, but the wide route's
 * form of it reads any. */
static void take_offer(LLVMBuilderRef builder, LLVMValueRef offer) {
  LLVMValueRef row = LLVMGetOperand(offer, 0), words = LLVMGetOperand(offer, 3);
  if (LLVMIsAConstantInt(LLVMGetOperand(offer, 1)) &&
      LLVMIsAConstantInt(LLVMGetOperand(offer, 2))) {
    LLVMTypeRef word = LLVMGetElementType(LLVMTypeOf(words));
    unsigned count = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(offer, 1));
    Native load = native_matrix_load(count, !LLVMIsNull(LLVMGetOperand(offer, 2)));
    bool shared = is_known_shared(row);
    load.name = "loaded";
    load.condition = shared ? load.condition : "CS_HAS_NONE";
    load.instruction = shared ? load.instruction : "";
    build_before(builder, offer);
    LLVMValueRef *operands = NEW(LLVMValueRef, count + 1);
    operands[0] =
        build_named_call(builder, shared ? "__cs_shared_offset" : MATRIX_ROW, word, &row, 1);
    for (unsigned i = 0; i < count; i++)
      operands[i + 1] = LLVMBuildExtractElement(builder, words, LLVMConstInt(word, i, false), "");
    LLVMValueRef loaded = build_native(builder, load, true, count, operands, count + 1);
    for (unsigned i = 0; i < count; i++)
      words = LLVMBuildInsertElement(builder, words, LLVMBuildExtractValue(builder, loaded, i, ""),
                                     LLVMConstInt(word, i, false), "");
  }
  replace_instruction(offer, words);
}

static void add_step(LLVMBuilderRef builder, LLVMValueRef before) {
  build_before(builder, before);
  build_named_call(builder, step, LLVMVoidTypeInContext(LLVMGetTypeContext(LLVMTypeOf(before))),
                   NULL, 0);
}

static void add_exchange(LLVMBuilderRef builder, LLVMValueRef call) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(call));
  build_before(builder, call);
  for (unsigned i = 0, posted = native_of(call).posted; i < posted; i++) {
    LLVMValueRef post[] = {LLVMConstInt(LLVMInt32TypeInContext(context), i, false),
                           LLVMGetOperand(call, i)};
    build_named_call(builder, "__cs_matrix_post", LLVMVoidTypeInContext(context), post, 2);
  }
  add_step(builder, call);
  add_step(builder, LLVMGetNextInstruction(call));
}

typedef enum { NOTHING, READS, ANYTHING } Effect;

/* What a lane does from a step to the nearest that the whole warp waits for. */
static Effect effect_from(LLVMValueRef at, LLVMValueRef next(LLVMValueRef)) {
  Effect effect = NOTHING;
  while ((at = next(at)) && !is_call_of(at, step) && sync_kind(at) != SYNC_BLOCK) {
    bool reads = LLVMIsALoadInst(at) || (is_native(at) && equal(native_of(at).name, "loaded"));
    if (reads)
      effect = READS;
    else if (LLVMIsAStoreInst(at) || LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at) ||
             (LLVMIsACallInst(at) && !is_call_of(at, "__cs_matrix_post") &&
              !is_call_of(at, "__cs_shared_offset") && !is_call_of(at, MATRIX_ROW)))
      return ANYTHING;
  }
  return at ? effect : ANYTHING;
}

/* mma.h puts a step on each side of a load, for the stores of other lanes. Most have none to keep
 * apart. */
static void drop_idle_step(LLVMValueRef call) {
  Effect before = effect_from(call, LLVMGetPreviousInstruction);
  Effect after = effect_from(call, LLVMGetNextInstruction);
  if (before == NOTHING || after == NOTHING || (before == READS && after == READS))
    LLVMInstructionEraseFromParent(call);
}

void add_exchanges(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  List offers = users_of(LLVMGetNamedFunction(module, "__cs_matrix_offer"));
  List ordering_steps = users_of(LLVMGetNamedFunction(module, step));
  for (size_t i = 0; i < offers.count; i++)
    take_offer(builder, offers.items[i]);
  FOR_FUNCTIONS (function, module)
    FOR_INSTRUCTIONS (call, function)
      if (is_native(call) && native_of(call).posted)
        add_exchange(builder, call);
  for (size_t i = 0; i < ordering_steps.count; i++)
    drop_idle_step(ordering_steps.items[i]);
  LLVMDisposeBuilder(builder);
  if (offers.count)
    run_llvm_passes(module, "function(instsimplify,dce)");
}
