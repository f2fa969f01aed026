/* OpenCL C has no function pointers. A function's address is a number (see variables.c), and a call
 * through one becomes a call of a dispatcher, which compares it with every function of that type
 * whose address is taken. Leaves only direct calls. */
#include "passes.h"

static bool is_indirect_call(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) && !callee_of(instruction) &&
         !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

static List indirect_calls(LLVMModuleRef module) {
  List calls = {0};
  FOR_FUNCTIONS (function, module)
    FOR_INSTRUCTIONS (instruction, function)
      if (is_indirect_call(instruction))
        list_add(&calls, instruction);
  return calls;
}

static bool address_is_taken(LLVMValueRef function) {
  FOR_USES (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsACallInst(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
      return true;
  }
  return false;
}

static void build_case(LLVMBuilderRef builder, LLVMValueRef dispatcher, LLVMValueRef target) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(target));
  LLVMBasicBlockRef hit = LLVMAppendBasicBlockInContext(context, dispatcher, "");
  LLVMBasicBlockRef miss = LLVMAppendBasicBlockInContext(context, dispatcher, "");
  unsigned count = LLVMCountParams(target);
  LLVMValueRef *arguments = NEW(LLVMValueRef, count + 1);
  LLVMGetParams(dispatcher, arguments);
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, arguments[count], target, ""), hit,
                  miss);
  LLVMPositionBuilderAtEnd(builder, hit);
  LLVMTypeRef type = LLVMGlobalGetValueType(target);
  LLVMValueRef result = LLVMBuildCall2(builder, type, target, arguments, count, "");
  LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(target));
  if (LLVMGetTypeKind(LLVMGetReturnType(type)) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(builder);
  else
    LLVMBuildRet(builder, result);
  LLVMPositionBuilderAtEnd(builder, miss);
}

/* Takes the arguments of a function of that type, and then the pointer. */
static LLVMValueRef build_dispatcher(LLVMBuilderRef builder, LLVMModuleRef module, LLVMTypeRef type,
                                     const List *targets) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  unsigned count = LLVMCountParamTypes(type);
  LLVMTypeRef *parameters = NEW(LLVMTypeRef, count + 1);
  LLVMGetParamTypes(type, parameters);
  parameters[count] = LLVMPointerTypeInContext(context, 0);
  LLVMValueRef dispatcher = LLVMAddFunction(
      module, "dispatch", LLVMFunctionType(LLVMGetReturnType(type), parameters, count + 1, false));
  LLVMSetLinkage(dispatcher, LLVMInternalLinkage);
  add_attribute(dispatcher, WHOLE_FUNCTION, "convergent");
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, dispatcher, ""));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  for (size_t i = 0; i < targets->count; i++)
    if (LLVMGlobalGetValueType(targets->items[i]) == type)
      build_case(builder, dispatcher, targets->items[i]);
  build_named_call(builder, "__cs_bad_call", LLVMVoidTypeInContext(context), NULL, 0);
  LLVMBuildUnreachable(builder);
  return dispatcher;
}

static void dispatch_all(LLVMModuleRef module, const List *calls) {
  List targets = {0};
  FOR_FUNCTIONS (function, module)
    if (!is_kernel(function) && address_is_taken(function))
      list_add(&targets, function);
  Map dispatchers = {0};
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (size_t i = 0; i < calls->count; i++) {
    LLVMValueRef call = calls->items[i];
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    if (LLVMIsFunctionVarArg(type)) {
      error_at(call, "a call through a pointer to a variadic function is not supported");
      continue;
    }
    if (!map_get(&dispatchers, type))
      map_put(&dispatchers, type, build_dispatcher(builder, module, type, &targets));
    LLVMValueRef dispatcher = map_get(&dispatchers, type);
    unsigned count = LLVMCountParams(dispatcher);
    LLVMValueRef *arguments = NEW(LLVMValueRef, count);
    for (unsigned at = 0; at < count; at++)
      arguments[at] = LLVMGetOperand(call, at);
    build_before(builder, call);
    replace_instruction(call, LLVMBuildCall2(builder, LLVMGlobalGetValueType(dispatcher),
                                             dispatcher, arguments, count, ""));
  }
  LLVMDisposeBuilder(builder);
}

void resolve_indirect_calls(LLVMModuleRef module) {
  if (!indirect_calls(module).count)
    return;
  /* Many are virtual calls on an object that was built just before. */
  run_llvm_passes(module, "function(gvn,early-cse,simplifycfg),globaldce");
  List calls = indirect_calls(module);
  dispatch_all(module, &calls);
  inline_calls(module);
}
