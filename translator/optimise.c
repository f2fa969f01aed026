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
  const char *const options[] = {"cudashim-translate", "-unroll-runtime=false",
                                 "-unroll-allow-partial=false", "-switch-to-lookup=false", "-vectorize-slp=false", "-vectorize-loops=false", "-interleave-loops=false"};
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

void optimise(LLVMModuleRef module) {
  /* With this alignment, neighbouring loads from shared memory can merge. */
  FOR_GLOBALS (variable, module)
    if (is_shared_variable(variable) && LLVMGetAlignment(variable) < 16 &&
        (LLVMIsDeclaration(variable) ||
         LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(variable)) >= 16))
      LLVMSetAlignment(variable, 16);
  run_llvm_passes(module, "default<O3>,function(scalarizer,sroa,early-cse,infer-alignment,"
                          "load-store-vectorizer,dce,loop-simplify)");
}
