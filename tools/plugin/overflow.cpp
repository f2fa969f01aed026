/* Host code was tested with gcc, under which a signed overflow nearly always wraps, and home-made
 * random generators count on that. -fwrapv would do, but it also stops clang from vectorising loops
 * over a[y * n + x]. So this pass takes away clang's promise that a result does not overflow,
 * except from arithmetic that serves only as an index. */
#include <llvm/ADT/STLExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

using namespace llvm;

namespace {

bool is_subscript(const User *user) {
  const auto *call = dyn_cast<CallBase>(user);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return isa<GetElementPtrInst>(user) ||
         (callee && StringRef(demangle(callee->getName())).contains("::operator[]("));
}

bool only_indexes(const Value &value, int depth = 0) {
  return depth < 8 && all_of(
                          value.users(),
                          [&](const User *user) {
                            return is_subscript(user) ||
                                   (isa<OverflowingBinaryOperator, SExtInst>(user) &&
                                    only_indexes(*user, depth + 1));
                          });
}

/* A counter that steps by one would take billions of trips to overflow, and gcc's loops rely on it
 * too. */
bool is_counter(const Instruction &sum) {
  const auto *counter = dyn_cast<PHINode>(sum.getOperand(0));
  const auto *step = dyn_cast<ConstantInt>(sum.getOperand(1));
  return sum.getOpcode() == Instruction::Add && counter && step &&
         (step->isOne() || step->isMinusOne()) && is_contained(counter->incoming_values(), &sum);
}

struct LetOverflowWrap : PassInfoMixin<LetOverflowWrap> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<IntrinsicInst>(&instruction);
      if (call && call->getIntrinsicID() == Intrinsic::abs)
        call->setArgOperand(1, ConstantInt::getFalse(function.getContext()));
      else if (isa<BinaryOperator>(instruction) && isa<OverflowingBinaryOperator>(instruction) &&
               !is_counter(instruction) && !only_indexes(instruction))
        instruction.setHasNoSignedWrap(false);
    }
    return PreservedAnalyses::none();
  }
};

} // namespace

/* It runs once variables are values, and before anything reasons from the promise. */
extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cudashim", "", [](PassBuilder &builder) {
            builder.registerPipelineEarlySimplificationEPCallback(
                [](ModulePassManager &passes, auto...) {
                  passes.addPass(createModuleToFunctionPassAdaptor(LetOverflowWrap()));
                });
          }};
}
