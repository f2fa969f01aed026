/* To nvcc, execution spaces are no part of a signature, so a function's declarations may differ in
 * them. To clang, those would be overloads. */
#include "plugin.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace {

template <class Attribute> void add_space(Decl *declaration, bool implicit) {
  if (!declaration->hasAttr<Attribute>())
    declaration->addAttr(Attribute::CreateImplicit(declaration->getASTContext()));
  if (!implicit)
    declaration->getAttr<Attribute>()->setImplicit(false);
}

void add_spaces(FunctionDecl *function, unsigned spaces, bool implicit = false) {
  for (FunctionDecl *each : function->redecls()) {
    if (spaces & HOST)
      add_space<CUDAHostAttr>(each, implicit);
    if (spaces & DEVICE)
      add_space<CUDADeviceAttr>(each, implicit);
    if (spaces & KERNEL)
      add_space<CUDAGlobalAttr>(each, implicit);
    unmark_wrong_side(each);
  }
}

bool is_in_system_header(const Decl *declaration) {
  return declaration->getASTContext().getSourceManager().isInSystemHeader(
      declaration->getLocation());
}

/* The library's device functions, and a program's own versions of them, really are overloads. */
bool is_one_function(Sema &sema, FunctionDecl *earlier, FunctionDecl *later) {
  Spaces a = written_spaces(earlier), b = written_spaces(later);
  if (a == b || a == KERNEL || b == KERNEL || (a | b) == HOST || earlier->isImplicit())
    return false;
  bool may_merge = a == BOTH || b == BOTH
                       ? is_in_system_header(earlier) == is_in_system_header(later)
                       : (!a || !b) && !earlier->isDefined() && !is_in_system_header(earlier) &&
                             !is_in_system_header(later);
  return may_merge && !sema.IsOverload(later, earlier, false, false);
}

void merge_with_earlier(Sema &sema, FunctionDecl *function, DeclContext::lookup_result namesakes) {
  for (NamedDecl *namesake : namesakes) {
    FunctionDecl *earlier = namesake->getAsFunction();
    if (earlier && is_one_function(sema, earlier, function)) {
      unsigned spaces = written_spaces(earlier) | written_spaces(function);
      add_spaces(earlier, spaces);
      add_spaces(function, spaces);
      return;
    }
  }
}

/* The explicit specialisation that clang is about to match, and what it adds to its template. */
FunctionDecl *specialising;
unsigned added_spaces;

/* clang compares only written spaces, so those that the template lacks stay as implicit ones. */
void match_template(FunctionDecl *function, DeclContext::lookup_result namesakes) {
  Spaces own = written_spaces(function);
  std::optional<Spaces> theirs;
  for (NamedDecl *namesake : namesakes)
    if (auto *pattern = dyn_cast<FunctionTemplateDecl>(namesake->getUnderlyingDecl())) {
      Spaces spaces = written_spaces(pattern->getTemplatedDecl());
      if (spaces == own || (spaces | own) == HOST)
        return;
      if (!theirs || pattern->getTemplatedDecl()->getNumParams() == function->getNumParams())
        theirs = spaces;
    }
  if (!theirs || own == KERNEL || (*theirs == KERNEL && own))
    return;
  function->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
  add_spaces(function, *theirs);
  specialising = function;
  added_spaces = own & ~*theirs;
  add_spaces(function, added_spaces, true);
}

bool is_explicit_specialisation(const FunctionDecl *function) {
  unsigned lists = function->getNumTemplateParameterLists();
  return lists && function->getTemplateParameterList(lists - 1)->size() == 0 &&
         !function->getDescribedFunctionTemplate();
}

/* An attribute is the one hook that comes before clang matches a declaration with earlier ones. */
struct EveryFunction : ParsedAttrInfo {
  EveryFunction() {
    static constexpr Spelling name[] = {{ParsedAttr::AS_GNU, "cudashim_function"}};
    Spellings = name;
  }
  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr &) const override {
    auto *function = cast<FunctionDecl>(declaration);
    DeclContext *home = function->getDeclContext()->getRedeclContext();
    if (function->isInvalidDecl() || home->isFunctionOrMethod() || isLambdaCallOperator(function))
      return AttributeApplied;
    DeclContext::lookup_result namesakes = home->lookup(function->getDeclName());
    if (is_explicit_specialisation(function))
      match_template(function, namesakes);
    merge_with_earlier(sema, function, namesakes);
    defer_complaints(function);
    return AttributeApplied;
  }
};

/* __shared__. Without -rdc, nvcc takes `extern` on one of known size for a definition, which the
 * section asks the translator to make. */
struct Shared : ParsedAttrInfo {
  Shared() {
    static constexpr Spelling name[] = {{ParsedAttr::AS_GNU, "cudashim_shared"}};
    Spellings = name;
  }
  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr &parsed) const override {
    auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || isa<ParmVarDecl>(variable))
      return AttributeNotApplied;
    if (variable->hasLocalStorage() &&
        sema.CUDA().DiagIfHostCode(parsed.getLoc(), diag::err_cuda_host_shared)
            << llvm::to_underlying(sema.CUDA().CurrentTarget()))
      return AttributeNotApplied;
    variable->addAttr(CUDASharedAttr::CreateImplicit(sema.Context));
    variable->getAttr<CUDASharedAttr>()->setImplicit(false);
    if (variable->hasExternalStorage() && !variable->getType()->isIncompleteArrayType() &&
        !sema.getLangOpts().GPURelocatableDeviceCode)
      variable->addAttr(SectionAttr::CreateImplicit(sema.Context, "cudashim.define"));
    return AttributeApplied;
  }
};

class ExecutionSpaces : public SemaConsumer, ASTMutationListener {
  AttributeFactory factory;
  ParsedAttributes attributes{factory};

  /* As `#pragma clang attribute push` would. It must be popped before the file ends. */
  struct Popper : ExternalSemaSource {
    Sema &sema;
    explicit Popper(Sema &sema) : sema(sema) {}
    void
    ReadPendingInstantiations(SmallVectorImpl<std::pair<ValueDecl *, SourceLocation>> &) override {
      if (!sema.PragmaAttributeStack.empty())
        sema.PragmaAttributeStack.erase(sema.PragmaAttributeStack.begin());
    }
  };

  void InitializeSema(Sema &sema) override {
    if (sema.TUKind == TU_Prefix)
      return;
    IdentifierInfo *name = &sema.Context.Idents.get("cudashim_function");
    ParsedAttr *attribute =
        attributes.addNew(name, {}, nullptr, {}, nullptr, 0, ParsedAttr::Form::GNU());
    attribute->setIsPragmaClangAttribute();
    sema.PragmaAttributeStack.push_back(
        {{}, name, {{{}, attribute, {attr::SubjectMatchRule_function}, true}}});
    sema.addExternalSource(new Popper(sema));
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }

  /* An explicit specialisation redeclares the implicit one, which must have the same spaces. */
  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *,
                                      const FunctionDecl *implicit) override {
    if (specialising && !specialising->isFunctionTemplateSpecialization() &&
        specialising->getDeclName() == implicit->getDeclName())
      add_spaces(const_cast<FunctionDecl *>(implicit), added_spaces, true);
  }

  /* nvcc ignores the spaces of a defaulted function. */
  void CompletedTagDefinition(const TagDecl *tag) override {
    if (const auto *record = dyn_cast<CXXRecordDecl>(tag))
      for (CXXMethodDecl *method : record->methods())
        if (method->isExplicitlyDefaulted() && written_spaces(method))
          add_spaces(method, BOTH);
  }

public:
  ExecutionSpaces(CompilerInstance &, StringRef) {}
};

const FrontendPluginRegistry::Add<Part<ExecutionSpaces>> part("spaces", "");
const ParsedAttrInfoRegistry::Add<EveryFunction> every_function("cudashim_function", "");
const ParsedAttrInfoRegistry::Add<Shared> shared("cudashim_shared", "");

} // namespace
