/* With nvcc, a __host__ __device__ function may call one of the other side, as templates often do
 * on paths that never run. Here clang's complaint is dropped and the callee is marked, so that a
 * call which does run stops the program, or in the translator's hands the kernel. */
#include "plugin.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Sema/TemplateInstCallback.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace {

/* __attribute__((warning)) is the mark, since it reaches the IR even on a declaration. */
constexpr StringRef mark = "cudashim.wrong-side", mark_in_ir = "dontcall-warn";

/* clang complains at once in a function that it knows it will emit, and later in any other. So
 * while their bodies are read, these pass for inline functions and implicit instantiations. */
llvm::DenseSet<const FunctionDecl *> disguised;

bool is_for_both(const FunctionDecl *function) {
  return function->hasAttr<CUDAHostAttr>() && function->hasAttr<CUDADeviceAttr>();
}

bool is_marked(const FunctionDecl *function) {
  return function->hasAttr<ErrorAttr>() &&
         function->getAttr<ErrorAttr>()->getUserDiagnostic() == mark;
}

struct Instantiations : TemplateInstantiationCallback {
  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}
  void atTemplateEnd(const Sema &, const Sema::CodeSynthesisContext &) override {}
  void atTemplateBegin(const Sema &, const Sema::CodeSynthesisContext &work) override {
    auto *function = dyn_cast_or_null<FunctionDecl>(work.Entity);
    if (work.Kind == work.TemplateInstantiation && function && is_for_both(function) &&
        function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition) {
      function->setTemplateSpecializationKind(TSK_ImplicitInstantiation);
      disguised.insert(function);
    }
  }
};

/* clang asks for these just before it gives the errors that it has put off. */
struct Complaints : ExternalSemaSource {
  Sema &sema;
  explicit Complaints(Sema &sema) : sema(sema) {}

  static bool is_about_marked(const PartialDiagnostic &complaint) {
    return complaint.getDiagID() == diag::err_ref_bad_target &&
           [](const auto *callee) { return callee && is_marked(callee); }(dyn_cast<FunctionDecl>(
               reinterpret_cast<NamedDecl *>(complaint.getStorage()->DiagArgumentsVal[2])));
  }

  void ReadDeclsToCheckForDeferredDiags(llvm::SmallSetVector<Decl *, 4> &) override {
    for (auto &[caller, complaints] : sema.DeviceDeferredDiags) {
      bool dropping = false;
      /* The host's pass judges a host function. What the device's pass sees of it never runs. */
      if (sema.getLangOpts().CUDAIsDevice &&
          sema.CUDA().IdentifyTarget(caller) == CUDAFunctionTarget::Host)
        complaints.clear();
      else if (is_for_both(caller))
        llvm::erase_if(complaints, [&](const PartialDiagnosticAt &each) {
          return dropping = is_about_marked(each.second) ||
                            (dropping && each.second.getDiagID() == diag::note_previous_decl);
        });
    }
  }
};

struct DefineAsFailures : llvm::PassInfoMixin<DefineAsFailures> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    for (llvm::Function &function : module) {
      if (function.getFnAttribute(mark_in_ir).getValueAsString() != mark)
        continue;
      function.deleteBody();
      function.setComdat(nullptr);
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
      llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &function));
      std::string text = "cudashim: host code called the __device__ function " +
                         llvm::demangle(function.getName()) + "\n";
      builder.CreateCall(
          module.getOrInsertFunction("write", builder.getInt64Ty(), builder.getInt32Ty(),
                                     builder.getPtrTy(), builder.getInt64Ty()),
          {builder.getInt32(2), builder.CreateGlobalString(text), builder.getInt64(text.size())});
      builder.CreateCall(module.getOrInsertFunction("abort", builder.getVoidTy()));
      builder.CreateUnreachable();
    }
    return llvm::PreservedAnalyses::none();
  }
};

class WrongSide : public SemaConsumer, ASTMutationListener {
  Sema *sema = nullptr;
  std::vector<FunctionDecl *> marked;

  void InitializeSema(Sema &given) override {
    sema = &given;
    sema->addExternalSource(new Complaints(given));
    sema->TemplateInstCallbacks.push_back(std::make_unique<Instantiations>());
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }

  /* Both sides may have a C function of one name, which would be one function in the IR. */
  void DeclarationMarkedUsed(const Decl *declaration) override {
    auto *function = const_cast<FunctionDecl *>(dyn_cast<FunctionDecl>(declaration));
    bool on_device = sema->getLangOpts().CUDAIsDevice;
    if (!function || function->hasAttr<ErrorAttr>() ||
        sema->CUDA().IdentifyTarget(function) !=
            (on_device ? CUDAFunctionTarget::Host : CUDAFunctionTarget::Device) ||
        (function->isExternC() && (!on_device || has_device_namesake(function))))
      return;
    for (FunctionDecl *each : function->redecls())
      each->addAttr(ErrorAttr::CreateImplicit(sema->Context, mark, {}, ErrorAttr::GNU_warning));
    marked.push_back(function);
  }

  static bool has_device_namesake(const FunctionDecl *function) {
    return llvm::any_of(
        function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName()),
        [](const NamedDecl *other) { return other->hasAttr<CUDADeviceAttr>(); });
  }

  void FunctionDefinitionInstantiated(const FunctionDecl *function) override {
    if (disguised.erase(function))
      const_cast<FunctionDecl *>(function)->setTemplateSpecializationKind(
          TSK_ExplicitInstantiationDefinition);
  }

  /* Without -rdc no other file can call it, so it may stay inline, and goes if no kernel does. */
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (!disguised.empty() && sema->getLangOpts().GPURelocatableDeviceCode)
      for (Decl *declaration : group)
        reveal(declaration);
    return true;
  }

  void reveal(Decl *declaration) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      for (Decl *member : cast<DeclContext>(declaration)->noload_decls())
        reveal(member);
    auto *function = dyn_cast<FunctionDecl>(declaration);
    if (function && disguised.contains(function) &&
        llvm::none_of(function->redecls(),
                      [](const FunctionDecl *each) { return each->isInlineSpecified(); }))
      function->setImplicitlyInline(false);
  }

  /* clang emits a member that is defined in its class, whichever side it is for. The body may hold
   * errors that were never given, or code that this side cannot compile. */
  void HandleTranslationUnit(ASTContext &context) override {
    for (FunctionDecl *function : marked)
      if (FunctionDecl *definition = function->getDefinition())
        if (is_marked(function) && definition->doesThisDeclarationHaveABody() &&
            !definition->isDefaulted() &&
            (!definition->isConstexpr() || isLambdaCallOperator(definition)))
          definition->setBody(CompoundStmt::Create(context, {}, {}, definition->getLocation(),
                                                   definition->getLocation()));
  }

public:
  WrongSide(CompilerInstance &compiler, StringRef) {
    if (!compiler.getLangOpts().CUDAIsDevice)
      compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back([](llvm::PassBuilder &builder) {
        builder.registerPipelineStartEPCallback(
            [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
              passes.addPass(DefineAsFailures());
            });
      });
  }
};

const FrontendPluginRegistry::Add<Part<WrongSide>> part("wrong_side", "");

} // namespace

void defer_complaints(FunctionDecl *function) {
  if (function->getASTContext().getLangOpts().CUDAIsDevice && is_for_both(function) &&
      !function->isInlined() && !function->isTemplated()) {
    function->setImplicitlyInline();
    disguised.insert(function);
  }
}

void unmark_wrong_side(FunctionDecl *function) {
  if (is_marked(function))
    function->dropAttr<ErrorAttr>();
}
