#include "origins.h"

List origins_of(LLVMValueRef pointer) {
  List pending = {0}, origins = {0};
  Map seen = {0};
  list_add(&pending, pointer);
  for (size_t i = 0; i < pending.count; i++) {
    LLVMValueRef value = pending.items[i];
    if (map_get(&seen, value) || LLVMIsUndef(value))
      continue;
    map_put(&seen, value, value);
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze)
      list_add(&pending, LLVMGetOperand(value, 0));
    else if (opcode == LLVMPHI || opcode == LLVMSelect)
      for (int at = opcode == LLVMSelect; at < LLVMGetNumOperands(value); at++)
        list_add(&pending, LLVMGetOperand(value, at));
    else
      list_add(&origins, value);
  }
  return origins;
}

static bool all_origins(LLVMValueRef pointer, bool test(LLVMValueRef)) {
  List origins = origins_of(pointer);
  for (size_t i = 0; i < origins.count; i++)
    if (!test(origins.items[i]))
      return false;
  return origins.count > 0;
}

static bool is_shared(LLVMValueRef origin) {
  return is_shared_variable(origin) || is_call_of(origin, "__cs_shared_pointer");
}

static bool is_global(LLVMValueRef origin) {
  LLVMValueRef kernel = LLVMIsAArgument(origin) ? LLVMGetParamParent(origin) : NULL;
  for (unsigned i = 0; kernel && is_kernel(kernel) && i < LLVMCountParams(kernel); i++)
    if (origin == LLVMGetParam(kernel, i))
      return !by_value_type(kernel, i);
  return LLVMGetPointerAddressSpace(LLVMTypeOf(origin)) == IR_GLOBAL_SPACE;
}

bool is_known_shared(LLVMValueRef pointer) { return all_origins(pointer, is_shared); }
bool is_known_global(LLVMValueRef pointer) { return all_origins(pointer, is_global); }
