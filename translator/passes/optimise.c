/* LLVM's own optimisations, tuned for output that a driver's compiler will optimise again. */
#include "passes.h"

#include <llvm-c/Error.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* The NVPTX target tells the passes that branches can diverge, so that they keep threads together,
 * and which loads can merge. Nothing is compiled for it. */
static LLVMTargetMachineRef create_target(const char *triple) {
  /* A loop is unrolled here only if that removes it, which is what frees small arrays from memory,
   * or if a pragma asks. The driver knows better how far to unroll the rest. A switch stays one,
   * since a table would be a load from the module's buffer. Vectorising is the driver's job too. */
  const char *const options[] = {"cudashim-translate",          "-unroll-runtime=false",
                                 "-unroll-allow-partial=false", "-switch-to-lookup=false",
                                 "-vectorize-slp=false",        "-vectorize-loops=false",
                                 "-interleave-loops=false"};
  LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMTargetRef target;
  char *problem;
  if (LLVMGetTargetFromTriple(triple, &target, &problem))
    fatal("%s", problem);
  return LLVMCreateTargetMachine(target, triple, "sm_70", "", LLVMCodeGenLevelAggressive,
                                 LLVMRelocDefault, LLVMCodeModelDefault);
}

bool keeps_source_form;

const char *first_simplifications(void) {
  return keeps_source_form ? "sroa,instsimplify,adce" : "sroa,early-cse,simplifycfg";
}

void run_llvm_passes(LLVMModuleRef module, const char *pipeline) {
  static LLVMTargetMachineRef target;
  if (!target)
    target = create_target(LLVMGetTarget(module));
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, pipeline, target, options);
  if (error)
    fatal("%s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}

/* LLVM shortens `(x & ~7) + 7` to `x | 7`, after which the last element of a row no longer looks
 * like the neighbour of the other seven, and is loaded alone. */
static void restore_last_of_row(LLVMBuilderRef builder, LLVMValueRef instruction) {
  if (opcode_of(instruction) != LLVMOr || LLVMGetIsDisjoint(instruction) ||
      !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) ||
      integer_bits(LLVMTypeOf(instruction)) > 64)
    return;
  LLVMValueRef index = LLVMGetOperand(instruction, 0), last = LLVMGetOperand(instruction, 1);
  unsigned long long low = LLVMConstIntGetZExtValue(last);
  if (low > 63 || low & (low + 1) || LLVMIsAConstant(index))
    return;
  build_before(builder, instruction);
  LLVMValueRef sum =
      LLVMBuildOr(builder, LLVMBuildAnd(builder, index, LLVMConstNot(last), ""), last, "");
  LLVMSetIsDisjoint(sum, true);
  replace_instruction(instruction, sum);
}

static void align_private_array(LLVMTargetDataRef layout, LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction) && LLVMGetAlignment(instruction) < 16 &&
      LLVMABISizeOfType(layout, LLVMGetAllocatedType(instruction)) >= 64)
    LLVMSetAlignment(instruction, 16);
}

static void merge_accesses(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    for (size_t i = 0; i < all.count; i++) {
      align_private_array(LLVMGetModuleDataLayout(module), all.items[i]);
      restore_last_of_row(builder, all.items[i]);
    }
  }
  LLVMDisposeBuilder(builder);
  run_llvm_passes(module, "function(infer-address-spaces,separate-const-offset-from-gep,"
                          "instcombine<no-verify-fixpoint>,scalarizer,early-cse,infer-alignment,"
                          "load-store-vectorizer,dce,loop-simplify)");
}

void align_shared_arrays(LLVMModuleRef module) {
  FOR_GLOBALS (variable, module)
    if (is_shared_variable(variable) && LLVMGetAlignment(variable) < 16 &&
        (LLVMIsDeclaration(variable) || LLVMABISizeOfType(LLVMGetModuleDataLayout(module),
                                                          LLVMGlobalGetValueType(variable)) >= 16))
      LLVMSetAlignment(variable, 16);
}

void optimise(LLVMModuleRef module) {
  align_shared_arrays(module);
  run_llvm_passes(module, "default<O3>");
  merge_accesses(module);
}
