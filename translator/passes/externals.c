/* What device code names and no file defines: the C library behind the compiler's __builtin_ math,
 * CUDA's system calls, an `extern __shared__` variable of known size, and host functions. */
#include "dialect.h"
#include "translator/ir/reach.h"

#define HOST_PREFIX "__cs_host."

/* Each has a float form too, with an f. The other functions arrive as LLVM's intrinsics. */
static const struct {
  const char *topic, *names;
} library[] = {
    {"arc", "acos asin atan atan2"},
    {"erf", "erf erfc"},
    {"exact", "fmod ilogb ldexp logb nextafter remainder"},
    {"exp", "exp10 expm1"},
    {"gamma", "lgamma tgamma"},
    {"hyperbolic", "acosh asinh atanh cosh sinh tanh"},
    {"log", "log1p"},
    {"root", "cbrt hypot"},
};

static void redirect(LLVMValueRef function, const char *name) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMValueRef target = LLVMGetNamedFunction(module, name);
  LLVMReplaceAllUsesWith(
      function, target ? target : LLVMAddFunction(module, name, LLVMGlobalGetValueType(function)));
}

static void resolve_math(LLVMModuleRef module, const char *name, const char *helper) {
  for (const char *const *suffix = WORDS("", "f"); *suffix; suffix++) {
    LLVMValueRef function = LLVMGetNamedFunction(module, format("%s%s", name, *suffix));
    if (function && LLVMIsDeclaration(function))
      redirect(function, format("%s%s", helper, *suffix));
  }
}

static void replace_by_assert(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef *arguments) {
  build_before(builder, call);
  build_named_call(builder, "__cs_assert",
                   LLVMVoidTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call))), arguments, 4);
  replace_instruction(call, LLVMGetFirstUse(call) ? LLVMGetUndef(LLVMTypeOf(call)) : NULL);
}

/* Its fifth argument is the size of a character. */
static void resolve_assertfail(LLVMModuleRef module) {
  LLVMValueRef function = LLVMGetNamedFunction(module, "__assertfail");
  if (!function || !LLVMIsDeclaration(function))
    return;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  List calls = users_of(function);
  for (size_t i = 0; i < calls.count; i++) {
    LLVMValueRef call = calls.items[i], arguments[4];
    if (callee_of(call) != function || LLVMGetNumArgOperands(call) != 5)
      continue;
    for (unsigned at = 0; at < COUNT_OF(arguments); at++)
      arguments[at] = LLVMGetOperand(call, at);
    replace_by_assert(builder, call, arguments);
  }
  LLVMDisposeBuilder(builder);
}

/* The plugin marks these. Any body that one has is a stand-in. */
static bool is_host_function(LLVMValueRef function) {
  static const char key[] = "dontcall-warn";
  LLVMAttributeRef mark =
      LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, key, sizeof key - 1);
  unsigned length;
  return mark && starts_with(LLVMGetStringAttributeValue(mark, &length), "cudashim.wrong-side");
}

void resolve_externals(LLVMModuleRef module) {
  for (size_t i = 0; i < COUNT_OF(library); i++) {
    List names = split(library[i].names, " ");
    for (size_t j = 0; j < names.count; j++)
      resolve_math(module, names.strings[j],
                   format("__cs_%s_%s", library[i].topic, names.strings[j]));
  }
  resolve_math(module, "scalbn", "__cs_exact_ldexp");
  resolve_assertfail(module);
  FOR_FUNCTIONS (function, module)
    if (is_host_function(function))
      redirect(function, format(HOST_PREFIX "%s", display_name(function)));
  FOR_GLOBALS (variable, module)
    if (LLVMGetSection(variable) && equal(LLVMGetSection(variable), "cudashim.define")) {
      LLVMSetSection(variable, "");
      LLVMSetInitializer(variable, LLVMGetUndef(LLVMGlobalGetValueType(variable)));
    }
}

/* nvcc warns, and compiles such a call as if it could not happen. Needs optimised IR, so that only
 * calls which a kernel may reach are left. */
void fail_at_host_calls(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  FOR_FUNCTIONS (function, module) {
    List calls = starts_with(name_of(function), HOST_PREFIX) ? users_of(function) : (List){0};
    for (size_t i = 0; i < calls.count; i++) {
      LLVMValueRef call = calls.items[i];
      if (callee_of(call) != function)
        continue;
      const char *file = "", *problem = format("device code calls the host function %s",
                                               name_of(function) + strlen(HOST_PREFIX));
      unsigned line = source_line(call, &file);
      warning_at(call, "%s; a kernel that gets here will fail", problem);
      build_before(builder, call);
      replace_by_assert(
          builder, call,
          (LLVMValueRef[]){LLVMBuildGlobalString(builder, problem, ""),
                           LLVMBuildGlobalString(builder, file, ""),
                           LLVMConstInt(LLVMInt32TypeInContext(context), line, false),
                           LLVMBuildGlobalString(builder, display_name(function_of(call)), "")});
    }
  }
  LLVMDisposeBuilder(builder);
}
