/* The host finds a kernel by its mangled name. That holds each lambda's ordinal in its function,
 * which differs between the sides if only one of them sees some lambda. So a kernel whose name has
 * a lambda gets another, with the lambda's place in the source for its number. Other names stay as
 * the ABI has them, since g++ may compile the same inline function. */
#include "plugin.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

namespace {

/* A macro may start a lambda differently on each side, so this goes by the parameter list. */
std::string place_of(const CXXRecordDecl *lambda) {
  const SourceManager &sources = lambda->getASTContext().getSourceManager();
  SourceLocation parameters =
      lambda->getLambdaTypeInfo()->getTypeLoc().getAsAdjusted<FunctionTypeLoc>().getLParenLoc();
  std::string place;
  for (SourceLocation at : {sources.getFileLoc(lambda->getLocation()), parameters})
    place += llvm::formatv("{0}:{1} ", sources.getSpellingLineNumber(at),
                           sources.getSpellingColumnNumber(at));
  return place;
}

/* A macro or a pack can make several lambdas from one place. */
unsigned number_of(const CXXRecordDecl *lambda) {
  std::string place = place_of(lambda), identity = place;
  for (const Decl *sibling : lambda->getDeclContext()->noload_decls()) {
    const auto *other = dyn_cast<CXXRecordDecl>(sibling);
    if (other == lambda)
      break;
    if (other && other->isLambda() && other->getLambdaTypeInfo() && place_of(other) == place)
      identity += "+";
  }
  return 2 + llvm::xxh3_64bits(identity) % 1000000000;
}

const CXXRecordDecl *last_lambda_mangled;

std::optional<unsigned> number_by_place(ASTContext &, const NamedDecl *declaration) {
  const auto *record = dyn_cast<CXXRecordDecl>(declaration);
  if (!record || !record->isLambda())
    return std::nullopt;
  last_lambda_mangled = record;
  return number_of(record);
}

/* Adds a word for each member whose place depends on what a lambda captures. False if none does. */
bool describe_captures(QualType type, const std::string &path, std::string &words) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->isCompleteDefinition() || record->isInvalidDecl())
    return false;
  const ASTRecordLayout &layout = record->getASTContext().getASTRecordLayout(record);
  bool depends = record->isLambda();
  for (const CXXBaseSpecifier &base : record->bases())
    if (!base.isVirtual())
      depends |= describe_captures(
          base.getType(),
          llvm::formatv(
              "{0}+{1}", path,
              layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity()),
          words);
  std::string own;
  for (const FieldDecl *field : record->fields()) {
    std::string at = llvm::formatv("{0}+{1}", path, layout.getFieldOffset(field->getFieldIndex()));
    depends |= describe_captures(field->getType(), at, words);
    const LambdaCapture *capture =
        record->isLambda() ? record->getCapture(field->getFieldIndex()) : nullptr;
    own += llvm::formatv("{0}={1} ", at,
                         !capture                      ? field->getName()
                         : capture->capturesVariable() ? capture->getCapturedVar()->getName()
                                                       : "this");
  }
  if (depends)
    words += own;
  return depends;
}

class Lambdas : public ASTConsumer, ASTMutationListener {
  ASTContext &context;
  std::unique_ptr<MangleContext> mangler;
  Findings findings;

  ASTMutationListener *GetASTMutationListener() override { return this; }

  void name_by_place(const ValueDecl *declaration, GlobalDecl as) {
    if (declaration->hasAttr<AsmLabelAttr>() || declaration->isInvalidDecl())
      return;
    std::string name, captures;
    llvm::raw_string_ostream stream(name);
    last_lambda_mangled = nullptr;
    mangler->mangleName(as, stream);
    const CXXRecordDecl *lambda = last_lambda_mangled;
    if (!lambda)
      return;
    for (Decl *each : declaration->redecls())
      each->addAttr(AsmLabelAttr::CreateImplicit(context, name, false));
    if (const auto *kernel = dyn_cast<FunctionDecl>(declaration))
      for (const ParmVarDecl *parameter : kernel->parameters())
        describe_captures(parameter->getType(), std::to_string(parameter->getFunctionScopeIndex()),
                          captures);
    const SourceManager &sources = context.getSourceManager();
    findings.add(
        {name, captures, sources.getFileLoc(lambda->getLocation()).printToString(sources)});
  }

  void FunctionDefinitionInstantiated(const FunctionDecl *function) override {
    if (written_spaces(function) == KERNEL)
      name_by_place(function, GlobalDecl(function, KernelReferenceKind::Kernel));
  }

  void DeclarationMarkedUsed(const Decl *declaration) override {
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    if (function && function->isTemplateInstantiation())
      FunctionDefinitionInstantiated(function);
    const auto *variable = dyn_cast<VarTemplateSpecializationDecl>(declaration);
    if (variable && (written_spaces(variable) == DEVICE ||
                     (variable->hasAttr<CUDAConstantAttr>() &&
                      !variable->getAttr<CUDAConstantAttr>()->isImplicit())))
      name_by_place(variable, variable);
  }

  /* The prelude's __nv_is_extended_..._type traits look for these members. */
  void mark(CXXRecordDecl *lambda, const char *name) {
    auto *member = TypedefDecl::Create(context, lambda, {}, {}, &context.Idents.get(name),
                                       context.getTrivialTypeSourceInfo(context.VoidTy));
    member->setAccess(AS_public);
    member->setImplicit();
    lambda->addDecl(member);
  }

  void CompletedTagDefinition(const TagDecl *tag) override {
    auto *lambda = const_cast<CXXRecordDecl *>(dyn_cast<CXXRecordDecl>(tag));
    if (!lambda || !lambda->isLambda() || !lambda->getLambdaCallOperator())
      return;
    /* clang starts the count again each time that a namespace is opened. */
    if (lambda->getDeclContext()->isNamespace() && lambda->hasKnownLambdaInternalLinkage()) {
      CXXRecordDecl::LambdaNumbering numbering = lambda->getLambdaNumbering();
      numbering.ManglingNumber = ++namespace_lambdas;
      lambda->setLambdaNumbering(numbering);
    }
    const CXXMethodDecl *call = lambda->getLambdaCallOperator();
    if (!outermost_function(lambda) || is_device_only(lambda))
      return;
    if (written_spaces(call) == BOTH)
      mark(lambda, "__cudashim_host_device_lambda");
    if (written_spaces(call) == DEVICE)
      mark(lambda, "__cudashim_device_lambda");
    if (written_spaces(call) == DEVICE && !call->getDeclaredReturnType()->getContainedAutoType())
      mark(lambda, "__cudashim_declared_result");
  }
  unsigned namespace_lambdas = 0;

public:
  Lambdas(CompilerInstance &compiler, StringRef path)
      : context(compiler.getASTContext()),
        mangler(ItaniumMangleContext::create(context, compiler.getDiagnostics(), number_by_place,
                                             !compiler.getLangOpts().CUDAIsDevice)),
        findings(path) {}
};

const FrontendPluginRegistry::Add<Part<Lambdas>> part("lambdas", "");

} // namespace
