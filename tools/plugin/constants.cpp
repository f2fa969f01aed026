/* The host may name a `const` __device__ variable in cudaMemcpyFromSymbol and its kin. clang takes
 * such a variable for a constant that each side has by itself, and so leaves it out of the module
 * or keeps its name private. This notes the host's use, as clang does for any other. */
#include "plugin.h"

#include <clang/AST/ExprCXX.h>

namespace {

class Constants : public ASTConsumer {
  CompilerInstance &compiler;

  void look_through(const Stmt *code) {
    const auto *lambda = dyn_cast_or_null<LambdaExpr>(code);
    if (!code || (lambda && written_spaces(lambda->getCallOperator()) & DEVICE))
      return;
    const auto *use = dyn_cast<DeclRefExpr>(code);
    const auto *variable = use && !use->isNonOdrUse() ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
    if (variable && variable->isFileVarDecl() && variable->getType().isConstQualified() &&
        written_spaces(variable) == DEVICE && variable->hasInit())
      compiler.getASTContext().CUDADeviceVarODRUsedByHost.insert(variable);
    for (const Stmt *part : code->children())
      look_through(part);
  }

  void look_through(const Decl *declaration) {
    if (declaration->isTemplated() || written_spaces(declaration) > HOST ||
        compiler.getSourceManager().isInSystemHeader(declaration->getLocation()))
      return;
    if (const auto *variable = dyn_cast<VarDecl>(declaration))
      look_through(variable->getInit());
    else if (isa<FunctionDecl>(declaration))
      look_through(declaration->getBody());
    else if (const auto *context = dyn_cast<DeclContext>(declaration))
      for (const Decl *member : context->decls())
        look_through(member);
  }

public:
  Constants(CompilerInstance &compiler, StringRef) : compiler(compiler) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (compiler.getLangOpts().CUDAIsDevice)
      for (const Decl *declaration : group)
        look_through(declaration);
    return true;
  }
};

const FrontendPluginRegistry::Add<Part<Constants>> part("constants", "");

} // namespace
