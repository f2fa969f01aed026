/* The math helpers are written once, for one thread, in kernels/. The build compiles them to LLVM
 * IR (helpers.cl), and here they join the module, so that they are widened like the user's own
 * code. A short one is inlined, a long one becomes a wide function, and one that touches memory is
 * left to run lane by lane. */
#include "translator/passes/passes.h"
#include "wide.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

enum { LARGEST_INLINED = 32 };

extern const char helper_bitcode[], helper_bitcode_end[];

/* The helper that a call of this declaration comes to, or NULL. */
static const char *helper_name(LLVMValueRef declaration) {
  LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(declaration));
  const Builtin *builtin = builtin_of(call);
  if (callee_of(call) != declaration || has_vector_form(call))
    return NULL;
  if (!builtin)
    return helper_topic(name_of(declaration)) ? name_of(declaration) + strlen("__") : NULL;
  const char *suffix = builtin->pattern ? strstr(builtin->pattern, "$f($0") : NULL;
  if (!suffix || !starts_with(builtin->pattern, "cs_"))
    return NULL;
  bool single = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) == LLVMFloatTypeKind;
  return format("%.*s%s", (int)(suffix - builtin->pattern), builtin->pattern, single ? "f" : "");
}

/* Gives one of OpenCL's functions its plain name, if it takes only reals of its result's type. */
static bool adopt_builtin(LLVMValueRef call) {
  LLVMValueRef function = callee_of(call);
  /* PoCL's vector forms of the first two are not exact, and Intel's cosh is past CUDA's bound. */
  if (!starts_with(name_of(function), "_Z") ||
      starts_with_one_of(name_of(function), WORDS("_Z4fmod", "_Z9remainder", "_Z4cosh")))
    return false;
  LLVMTypeRef type = LLVMTypeOf(call);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (integer_bits(type) || LLVMTypeOf(LLVMGetOperand(call, i)) != type)
      return false;
  char *start;
  int length = (int)strtol(name_of(function) + strlen("_Z"), &start, 10);
  const char *name = format(OPENCL_BUILTIN "%.*s.%s", length, start, start + length);
  LLVMSetValueName2(function, name, strlen(name));
  return true;
}

/* Its instructions, or 0 if one of them has no vector form. */
static size_t size_of_body(LLVMValueRef body) {
  size_t size = 0;
  FOR_INSTRUCTIONS (instruction, body) {
    if (contains_pointer(LLVMTypeOf(instruction)) || LLVMIsALoadInst(instruction) ||
        (LLVMIsACallInst(instruction) &&
         !(callee_of(instruction) && (has_vector_form(instruction) || adopt_builtin(instruction)))))
      return 0;
    /* It is left to the driver, as in the helper's own text, and needs no guard against fusing. */
    if (opcode_of(instruction) == LLVMFMul)
      LLVMSetFastMathFlags(instruction, LLVMFastMathAllowContract);
    size++;
  }
  return size;
}

static LLVMModuleRef read_helpers(LLVMContextRef context) {
  LLVMModuleRef helpers;
  LLVMMemoryBufferRef bytes = LLVMCreateMemoryBufferWithMemoryRange(
      helper_bitcode, (size_t)(helper_bitcode_end - helper_bitcode), "helpers", false);
  if (LLVMGetBitcodeModuleInContext2(context, bytes, &helpers))
    fatal("internal fault: the helpers' IR cannot be read");
  FOR_FUNCTIONS (function, helpers)
    if (!LLVMIsDeclaration(function))
      LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
  return helpers;
}

Map link_helpers(LLVMModuleRef module) {
  List declarations = {0}, names = {0};
  LLVMModuleRef helpers = NULL;
  FOR_FUNCTIONS (function, module) {
    const char *name =
        LLVMIsDeclaration(function) && LLVMGetFirstUse(function) ? helper_name(function) : NULL;
    if (name && !helpers)
      helpers = read_helpers(LLVMGetModuleContext(module));
    LLVMValueRef body = name ? LLVMGetNamedFunction(helpers, name) : NULL;
    if (!body || LLVMGlobalGetValueType(body) != LLVMGlobalGetValueType(function))
      continue;
    if (!LLVMGetNamedFunction(module, name))
      LLVMAddFunction(module, name, LLVMGlobalGetValueType(body));
    list_add(&declarations, function);
    list_add(&names, name);
  }
  Map bodies = {0};
  if (!helpers)
    return bodies;
  LLVMSetTarget(helpers, LLVMGetTarget(module));
  if (LLVMLinkModules2(module, helpers))
    fatal("internal fault: the helpers' IR cannot be linked");
  legalise(module);
  for (size_t i = 0; i < names.count; i++) {
    LLVMValueRef body = LLVMGetNamedFunction(module, names.items[i]);
    size_t size = size_of_body(body);
    LLVMSetLinkage(body, LLVMExternalLinkage);
    if (size > LARGEST_INLINED) {
      map_put(&bodies, declarations.items[i], body);
    } else if (size) {
      add_attribute(body, WHOLE_FUNCTION, "alwaysinline");
      LLVMReplaceAllUsesWith(declarations.items[i], body);
    }
  }
  run_llvm_passes(module, "always-inline");
  return bodies;
}
