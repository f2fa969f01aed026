/* Each __device__ or __constant__ variable has a shadow on the host, whose address stands for it.
 * Under nvcc the shadow of a `const` one holds its value, and host code reads it. clang leaves
 * every shadow undefined, and has no option for that. So the value travels through the code
 * generator as an annotation, and a pass puts it in place before anything is optimised. */
#include "plugin.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace {

const StringRef LABEL = "cudashim.shadow";

bool is_missing_on_host(const ValueDecl *target) {
  return isa_and_nonnull<FunctionDecl>(target) && written_spaces(target) < BOTH;
}

/* A table of device functions must not leave the host with references that cannot be linked. */
void forget_device_functions(APValue &value) {
  if (value.isLValue()) {
    if (is_missing_on_host(value.getLValueBase().dyn_cast<const ValueDecl *>()))
      value.setLValue(APValue::LValueBase(), CharUnits::Zero(), APValue::NoLValuePath(), true);
  } else if (value.isMemberPointer()) {
    if (is_missing_on_host(value.getMemberPointerDecl()))
      value = APValue(nullptr, false, {});
  } else if (value.isArray()) {
    for (unsigned i = 0; i < value.getArrayInitializedElts(); i++)
      forget_device_functions(value.getArrayInitializedElt(i));
    if (value.hasArrayFiller())
      forget_device_functions(value.getArrayFiller());
  } else if (value.isStruct()) {
    for (unsigned i = 0; i < value.getStructNumBases(); i++)
      forget_device_functions(value.getStructBase(i));
    for (unsigned i = 0; i < value.getStructNumFields(); i++)
      forget_device_functions(value.getStructField(i));
  } else if (value.isUnion()) {
    forget_device_functions(value.getUnionValue());
  }
}

/* A value's IR type can differ from its variable's, which cannot be changed in place. */
void initialise(llvm::GlobalVariable &shadow, llvm::Constant *value) {
  auto *filled = new llvm::GlobalVariable(*shadow.getParent(), value->getType(),
                                          shadow.isConstant(), shadow.getLinkage(), value);
  filled->copyAttributesFrom(&shadow);
  filled->copyMetadata(&shadow, 0);
  filled->setComdat(shadow.getComdat());
  filled->takeName(&shadow);
  shadow.replaceAllUsesWith(filled);
  shadow.eraseFromParent();
}

struct FillShadows : llvm::PassInfoMixin<FillShadows> {
  /* The fields of an annotation, and of our arguments. */
  enum { TARGET, TEXT, ARGUMENTS = 4 };
  enum { ADDRESS, VALUE };

  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    const llvm::GlobalVariable *list = module.getNamedGlobal("llvm.global.annotations");
    /* Replacing a variable remakes the constants that name it, so each is looked up afresh. */
    for (unsigned i = 0; list && i < list->getInitializer()->getNumOperands(); i++) {
      const llvm::Constant *entry = list->getInitializer()->getAggregateElement(i);
      StringRef text;
      if (!getConstantStringInfo(entry->getAggregateElement(TEXT), text) || text != LABEL)
        continue;
      const auto *arguments = cast<llvm::GlobalVariable>(entry->getAggregateElement(ARGUMENTS));
      initialise(*cast<llvm::GlobalVariable>(entry->getAggregateElement(TARGET)),
                 arguments->getInitializer()->getAggregateElement(VALUE));
    }
    return llvm::PreservedAnalyses::none();
  }
};

class Shadows : public ASTConsumer {
  CompilerInstance &compiler;

  Expr *constant(QualType type, const APValue &value) {
    ASTContext &context = compiler.getASTContext();
    /* NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the context owns its nodes */
    return ConstantExpr::Create(context, new (context) ImplicitValueInitExpr(type), value);
  }

  void annotate(VarDecl &variable) {
    ASTContext &context = compiler.getASTContext();
    const APValue *value = variable.evaluateValue();
    if (!value)
      return;
    /* As an array's element it is laid out as in memory, where a bool is a byte. */
    APValue array(APValue::UninitArray(), 1, 1);
    array.getArrayInitializedElt(0) = *value;
    forget_device_functions(array);
    QualType type = context.getConstantArrayType(variable.getType(), llvm::APInt(32, 1), nullptr,
                                                 ArraySizeModifier::Normal, 0);
    /* clang shares the arguments of annotations whose values are equal, whatever their types. The
     * address keeps them apart. */
    APValue address(&variable, CharUnits::Zero(), APValue::NoLValuePath());
    Expr *arguments[] = {constant(context.VoidPtrTy, address), constant(type, array)};
    variable.addAttr(AnnotateAttr::CreateImplicit(context, LABEL, arguments, std::size(arguments)));
  }

  void look_through(Decl *declaration) {
    if (compiler.getLangOpts().CUDAIsDevice || declaration->isInvalidDecl() ||
        declaration->isTemplated())
      return;
    if (auto *variable = dyn_cast<VarDecl>(declaration)) {
      if ((variable->hasAttr<CUDADeviceAttr>() || variable->hasAttr<CUDAConstantAttr>()) &&
          variable->getType().isConstQualified() && variable->hasInit() &&
          !variable->getInit()->isValueDependent())
        annotate(*variable);
    } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration)) {
      for (Decl *member : cast<DeclContext>(declaration)->decls())
        look_through(member);
    }
  }

public:
  Shadows(CompilerInstance &compiler, StringRef) : compiler(compiler) {
    compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back([](llvm::PassBuilder &builder) {
      builder.registerPipelineStartEPCallback(
          [](llvm::ModulePassManager &passes, auto...) { passes.addPass(FillShadows()); });
    });
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      look_through(declaration);
    return true;
  }

  /* clang calls this for an instance of a variable template too. */
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override { look_through(variable); }
};

const FrontendPluginRegistry::Add<Part<Shadows>> part("shadows", "");

} // namespace
