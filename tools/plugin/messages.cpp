/* Stands between clang and its messages. It drops warnings about system headers and device code,
 * and tells repair.c exactly where each error is. */
#include "plugin.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace {

class Filter : public DiagnosticConsumer {
  CompilerInstance &compiler;
  std::unique_ptr<DiagnosticConsumer> printer;
  Findings findings;
  DiagnosticsEngine::Level topic = DiagnosticsEngine::Ignored; /* of what notes are now about */

  /* Where the token is written, unless that is in a system header's macro. */
  std::pair<std::string, std::string> place(SourceLocation at) const {
    const SourceManager &sources = compiler.getSourceManager();
    while (at.isMacroID() && (sources.isInSystemHeader(sources.getSpellingLoc(at)) ||
                              sources.getFilename(sources.getSpellingLoc(at)).empty()))
      at = sources.getImmediateMacroCallerLoc(at);
    if (at.isInvalid())
      return {};
    at = sources.getSpellingLoc(at);
    return {sources.getFilename(at).str(), std::to_string(sources.getFileOffset(at))};
  }

  /* The traits are letters: a note, in device code, on the device side of code for both, in a
   * template's own text, in an inline or static __device__ function, in a macro. */
  void record(const Diagnostic &message, bool is_note) {
    Sema &sema = compiler.getSema();
    const FunctionDecl *function = outermost_function(sema.CurContext);
    std::string traits = is_note ? "n" : "";
    if (is_device_only(sema.CurContext))
      traits += "d";
    else if (function && written_spaces(function) == BOTH && sema.getLangOpts().CUDAIsDevice)
      traits += "b";
    if (function && function->isTemplated())
      traits += "t";
    if (function && written_spaces(function) == DEVICE &&
        (function->isInlined() || !function->isExternallyVisible()))
      traits += "i";
    if (compiler.getSourceManager().isMacroBodyExpansion(message.getLocation()) &&
        !compiler.getSourceManager().isInSystemMacro(message.getLocation()))
      traits += "m";
    SmallString<128> text;
    message.FormatDiagnostic(text);
    auto [file, offset] = place(message.getLocation());
    auto [function_file, function_offset] =
        place(function ? function->getLocation() : SourceLocation());
    findings.add({text, traits, file, offset, function_file, function_offset});
  }

  /* Some warnings come when the function has just ended. */
  bool is_about_device_code(SourceLocation at) const {
    if (at.isInvalid())
      return false;
    Sema &sema = compiler.getSema();
    const SourceManager &sources = compiler.getSourceManager();
    const auto *instance =
        sema.inTemplateInstantiation()
            ? dyn_cast_or_null<DeclContext>(sema.CodeSynthesisContexts.back().Entity)
            : nullptr;
    return is_device_only(sema.CurContext) || is_device_only(instance) ||
           llvm::any_of(sema.CurContext->noload_decls(), [&](const Decl *sibling) {
             return is_device_only(sibling->getAsFunction()) &&
                    sibling->getSourceRange().isValid() &&
                    sources.isPointWithin(sources.getExpansionLoc(at),
                                          sources.getExpansionLoc(sibling->getBeginLoc()),
                                          sources.getExpansionLoc(sibling->getEndLoc()));
           });
  }

  /* Only the host side warns. It sees device code without __CUDA_ARCH__, and under flags that are
   * meant for the host compiler. */
  bool is_noise(DiagnosticsEngine::Level level, const Diagnostic &message) const {
    return level == DiagnosticsEngine::Warning && message.getID() != diag::pp_hash_warning &&
           (compiler.getSourceManager().isInSystemHeader(message.getLocation()) ||
            (compiler.hasSema() && compiler.getSema().CurContext &&
             is_about_device_code(message.getLocation())));
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &message) override {
    if (level != DiagnosticsEngine::Note)
      topic = is_noise(level, message) ? DiagnosticsEngine::Ignored : level;
    if (topic == DiagnosticsEngine::Ignored)
      return;
    if (topic == DiagnosticsEngine::Error && compiler.hasSema())
      record(message, level == DiagnosticsEngine::Note);
    DiagnosticConsumer::HandleDiagnostic(level, message);
    printer->HandleDiagnostic(level, message);
  }
  void EndSourceFile() override { printer->EndSourceFile(); }
  void finish() override { printer->finish(); }

public:
  Filter(CompilerInstance &compiler, StringRef path)
      : compiler(compiler), printer(compiler.getDiagnostics().takeClient()), findings(path) {}
};

/* repair.c puts `#pragma cudashim defer` before the name of a function template whose body needs a
 * type that is completed later. That one body is then parsed at the end of the file. */
class Defer : public PragmaHandler {
  LangOptions &options;

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &) override {
    options.DelayedTemplateParsing = true;
    preprocessor.setTokenWatcher([&options = options](const Token &token) {
      if (token.is(tok::semi))
        options.DelayedTemplateParsing = false;
    });
  }

public:
  explicit Defer(LangOptions &options) : PragmaHandler("defer"), options(options) {}
};

struct Messages : ASTConsumer {
  Messages(CompilerInstance &compiler, StringRef path) {
    compiler.getDiagnostics().setClient(new Filter(compiler, path));
    compiler.getPreprocessor().AddPragmaHandler("cudashim", new Defer(compiler.getLangOpts()));
  }
};

const FrontendPluginRegistry::Add<Part<Messages>> part("errors", "");

} // namespace
