/* Reads the device-side IR, or the PTX, of one or more files and links it into one module. */
#include "passes.h"
#include "translator/ptx_module/module.h"

#include <limits.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

static void stop_on_error(LLVMDiagnosticInfoRef diagnostic, void *unused) {
  (void)unused;
  if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
    fatal("%s", LLVMGetDiagInfoDescription(diagnostic));
}

/* Under -rdc, clang 19 renames a static variable once host code uses it, and leaves the kernels
 * that came earlier with a declaration of the old name. */
static void rejoin_static_variables(LLVMModuleRef module) {
  FOR_GLOBALS (renamed, module) {
    const char *name = name_of(renamed), *suffix = strstr(name, "__static__");
    LLVMValueRef old =
        suffix ? LLVMGetNamedGlobal(module, format("%.*s", (int)(suffix - name), name)) : NULL;
    if (old && LLVMIsDeclaration(old))
      LLVMReplaceAllUsesWith(old, renamed);
  }
}

/* This list names what only the host uses, which the link need not define. */
static void forget_host_references(LLVMModuleRef module) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, "__clang_gpu_used_external");
  if (list)
    LLVMSetInitializer(list, LLVMConstNull(LLVMGlobalGetValueType(list)));
}

/* clang makes a call of a constructor that only calls its base's go through an alias. */
static void resolve_aliases(LLVMModuleRef module) {
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias))
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
}

/* Text is code for the driver API, through which the host may name any variable, even a static one.
 */
static void expose_variables(LLVMModuleRef module) {
  FOR_GLOBALS (variable, module)
    if (!LLVMIsDeclaration(variable) && !LLVMIsGlobalConstant(variable) &&
        !is_shared_variable(variable) && !starts_with(name_of(variable), "llvm."))
      LLVMSetExternallyInitialized(variable, true);
}

static LLVMModuleRef load(LLVMContextRef context, const char *path) {
  LLVMMemoryBufferRef bytes;
  LLVMModuleRef module;
  char *problem;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &problem))
    fatal("cannot read %s: %s", path, problem);
  const char *start = LLVMGetBufferStart(bytes);
  bool is_text = !starts_with_one_of(start, WORDS("BC\xc0\xde", "\xde\xc0\x17\x0b"));
  bool is_ptx = is_text && is_ptx_module(start);
  if (is_ptx)
    module = read_ptx_module(context, start, path);
  else if (LLVMParseIRInContext(context, bytes, &module, &problem))
    fatal("%s is not LLVM IR that this version reads: %s", path, problem);
  if (!starts_with(LLVMGetTarget(module), "nvptx64"))
    fatal("%s is not CUDA device code", path);
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
    fatal("%s is not valid LLVM IR: %s", path, problem);
  LLVMDisposeMessage(problem);
  /* Other compilers spell these differently, and the linker would warn of it. */
  LLVMSetTarget(module, "nvptx64-nvidia-cuda");
  LLVMSetDataLayout(module, "e-i64:64-i128:128-v16:16-v32:32-n16:32:64");
  if (is_ptx)
    recover_pointers(module);
  rejoin_static_variables(module);
  forget_host_references(module);
  if (is_text)
    expose_variables(module);
  return module;
}

static void link_library(LLVMModuleRef module, const char *file, const char *const *prefixes) {
  bool needed = false;
  FOR_FUNCTIONS (function, module)
    needed |= LLVMIsDeclaration(function) && starts_with_one_of(name_of(function), prefixes);
  char self[PATH_MAX];
  if (!needed || !realpath("/proc/self/exe", self))
    return;
  const char *path = format("%.*s/%s", (int)(strrchr(self, '/') - self), self, file);
  LLVMModuleRef library = load(LLVMGetModuleContext(module), path);
  /* The linker takes such a function only if it is called. */
  FOR_FUNCTIONS (function, library)
    if (LLVMGetLinkage(function) == LLVMWeakAnyLinkage)
      LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
  if (LLVMLinkModules2(module, library))
    fatal("cannot link %s", path);
}

void link_libraries(LLVMModuleRef module) {
  link_library(module, "libdevice.ll", WORDS("__nv_", "cudaCG"));
  link_library(module, "libcudadevrt.ll", WORDS("cudaGetParameterBufferV2", "cudaLaunchDeviceV2"));
}

/* Numba searches PTX for what it leaves undefined, to learn what to link with it. */
Text linked_text(LLVMModuleRef module) {
  Text text = {0};
  FOR_FUNCTIONS (function, module)
    if (LLVMIsDeclaration(function) && !strpbrk(name_of(function), ".\n\r"))
      text_print(&text, "; .extern .func %s();\n", name_of(function));
  char *ir = LLVMPrintModuleToString(module);
  text_print(&text, "%s", ir);
  LLVMDisposeMessage(ir);
  return text;
}

LLVMModuleRef load_and_link(const List *paths) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, stop_on_error, NULL);
  LLVMModuleRef module = load(context, paths->items[0]);
  for (size_t i = 1; i < paths->count; i++)
    if (LLVMLinkModules2(module, load(context, paths->items[i])))
      fatal("cannot link %s", (const char *)paths->items[i]);
  resolve_aliases(module);
  return module;
}
