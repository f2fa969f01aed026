#include "reach.h"

List users_of(LLVMValueRef global) {
  List users = {0};
  for (LLVMUseRef use = global ? LLVMGetFirstUse(global) : NULL; use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user))
      list_add(&users, user);
    else if (LLVMIsAConstantExpr(user))
      list_extend(&users, users_of(user));
  }
  return users;
}

List functions_reaching(LLVMValueRef global) {
  List functions = {0}, users = users_of(global);
  Map seen = {0};
  for (size_t i = 0; i < users.count; i++) {
    LLVMValueRef function = function_of(users.items[i]);
    if (map_get(&seen, function))
      continue;
    map_put(&seen, function, function);
    list_add(&functions, function);
    FOR_USES (use, function)
      if (callee_of(LLVMGetUser(use)) == function)
        list_add(&users, LLVMGetUser(use));
  }
  return functions;
}

List kernels_reaching(LLVMValueRef global) {
  List functions = functions_reaching(global), kernels = {0};
  for (size_t i = 0; i < functions.count; i++)
    if (is_kernel(functions.items[i]))
      list_add(&kernels, functions.items[i]);
  return kernels;
}
