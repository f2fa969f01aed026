/* The clang plugin by which cudashim-cc gives clang nvcc's meaning, where no flag or header can.
 * Each file is a part that registers itself, and sees each declaration before the code generator.
 */
#ifndef TOOLS_PLUGIN_PLUGIN_H
#define TOOLS_PLUGIN_PLUGIN_H

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

/* A part's argument names a file for cudashim-cc, which tools/cc/findings.c reads. */
class Findings {
  std::optional<llvm::raw_fd_ostream> file;

public:
  explicit Findings(StringRef path) {
    std::error_code error;
    if (!path.empty())
      file.emplace(path, error);
    if (error)
      llvm::report_fatal_error("cannot write " + path + ": " + error.message(), false);
  }
  void add(std::initializer_list<StringRef> fields) {
    if (!file)
      return;
    for (StringRef field : fields)
      *file << field << '\0';
    file->flush();
  }
};

template <class Consumer> class Part : public PluginASTAction {
  std::string argument;

  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &arguments) override {
    argument = arguments.empty() ? "" : arguments.back();
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Consumer>(compiler, argument);
  }
};

/* The execution spaces that a declaration names. clang adds others of its own accord. */
enum Spaces : unsigned { NO_SPACE, HOST, DEVICE, BOTH, KERNEL };

inline Spaces written_spaces(const Decl *declaration) {
  unsigned spaces = NO_SPACE;
  for (const Attr *attribute : declaration->attrs())
    if (isa<CUDAGlobalAttr>(attribute))
      return KERNEL;
    else if (!attribute->isImplicit())
      spaces |= isa<CUDAHostAttr>(attribute) * HOST | isa<CUDADeviceAttr>(attribute) * DEVICE;
  return Spaces(spaces);
}

/* The function that holds a context, looking out through lambdas and local classes. */
inline const FunctionDecl *outermost_function(const DeclContext *context) {
  const FunctionDecl *found = nullptr;
  for (; context; context = context->getLexicalParent())
    if (const auto *function = dyn_cast<FunctionDecl>(context))
      found = function;
  return found;
}

/* Whether nvcc keeps this context from the host compiler. */
inline bool is_device_only(const DeclContext *context) {
  for (; context; context = context->getLexicalParent())
    if (const auto *function = dyn_cast<FunctionDecl>(context))
      if (written_spaces(function) == DEVICE || written_spaces(function) == KERNEL)
        return true;
  return false;
}

/* wrong_side.cpp. The first is for each function as it is declared, and the second for one whose
 * spaces have changed. */
void defer_complaints(FunctionDecl *function);
void unmark_wrong_side(FunctionDecl *function);

#endif
