/* Needs inlined IR. threadIdx and its kin are objects, as with nvcc. A read of one member becomes a
 * read of the register, and any other use gets a private copy. This also answers __isGridConstant,
 * from the annotations that __grid_constant__ leaves. */
#include "dialect.h"

#define ANNOTATION "llvm.var.annotation.p0.p0"

static const char *const variables[][2] = {
    {"threadIdx", "tid"}, {"blockIdx", "ctaid"}, {"blockDim", "ntid"}, {"gridDim", "nctaid"}};

typedef struct {
  LLVMBuilderRef builder;
  LLVMTargetDataRef layout;
  LLVMTypeRef byte, word, wide;
} Pass;

static LLVMValueRef read_register(const Pass *p, const char *name, int64_t offset) {
  return build_named_call(p->builder, format(SPECIAL_REGISTER "%s.%c", name, "xyz"[offset / 4]),
                          p->word, NULL, 0);
}

static LLVMValueRef byte_address(const Pass *p, LLVMValueRef base, int64_t offset) {
  LLVMValueRef index = LLVMConstInt(p->wide, (uint64_t)offset, true);
  return LLVMBuildGEP2(p->builder, p->byte, base, &index, 1, "");
}

static LLVMValueRef private_copy(const Pass *p, LLVMValueRef function, const char *name) {
  build_before(p->builder, first_instruction(function));
  LLVMValueRef copy = LLVMBuildAlloca(p->builder, LLVMArrayType2(p->word, 3), "");
  for (int offset = 0; offset < 12; offset += 4)
    LLVMBuildStore(p->builder, read_register(p, name, offset), byte_address(p, copy, offset));
  return copy;
}

/* `address` is a constant, `offset` bytes into the variable. `copies` is by function. */
static void lower_uses(const Pass *p, LLVMValueRef address, int64_t offset, const char *name,
                       Map *copies) {
  List users = {0};
  FOR_USES (use, address)
    list_add(&users, LLVMGetUser(use));
  for (size_t i = 0; i < users.count; i++) {
    LLVMValueRef user = users.items[i];
    LLVMOpcode opcode = opcode_of(user);
    if (LLVMIsAConstantExpr(user)) {
      if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMPtrToInt)
        lower_uses(p, user,
                   offset + (opcode == LLVMGetElementPtr
                                 ? element_offset(p->layout, user, NULL, NULL)
                                 : 0),
                   name, copies);
    } else if (opcode == LLVMLoad && LLVMTypeOf(user) == p->word && offset % 4 == 0 &&
               offset >= 0 && offset < 12) {
      build_before(p->builder, user);
      replace_instruction(user, read_register(p, name, offset));
    } else if (opcode) {
      LLVMValueRef function = function_of(user);
      if (!map_get(copies, function))
        map_put(copies, function, private_copy(p, function, name));
      build_before(p->builder, LLVMGetNextInstruction(map_get(copies, function)));
      LLVMValueRef moved = LLVMBuildPointerCast(
          p->builder, byte_address(p, map_get(copies, function), offset), LLVMTypeOf(address), "");
      for (int at = 0; at < LLVMGetNumOperands(user); at++)
        if (LLVMGetOperand(user, (unsigned)at) == address)
          LLVMSetOperand(user, (unsigned)at, moved);
    }
  }
}

static LLVMValueRef lies_in(const Pass *p, LLVMValueRef pointer, LLVMValueRef object) {
  LLVMValueRef function = LLVMIsAArgument(object) ? LLVMGetParamParent(object) : NULL;
  LLVMTypeRef type = LLVMIsAAllocaInst(object) ? LLVMGetAllocatedType(object) : NULL;
  for (unsigned i = 0; function && i < LLVMCountParams(function); i++)
    if (LLVMGetParam(function, i) == object)
      type = by_value_type(function, i);
  return LLVMBuildICmp(
      p->builder, LLVMIntULT, LLVMBuildPtrDiff2(p->builder, p->byte, pointer, object, ""),
      LLVMConstInt(p->wide, type ? LLVMABISizeOfType(p->layout, type) : 0, false), "");
}

static void mark_grid_constant(LLVMValueRef function, LLVMValueRef object) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (LLVMGetParam(function, i) == object) {
      add_attribute(function, i + 1, ATTRIBUTE_GRID_CONSTANT);
      add_attribute(function, i + 1, "readonly");
    }
}

/* The annotations of parameters come first in a kernel. */
static void answer_grid_constant(const Pass *p, LLVMValueRef function, bool any_annotation) {
  List all = instructions_of(function), parameters = {0};
  for (size_t i = 0; i < all.count; i++) {
    LLVMValueRef call = all.items[i];
    if (is_call_of(call, ANNOTATION)) {
      list_add(&parameters, LLVMGetOperand(call, 0));
      mark_grid_constant(function, LLVMGetOperand(call, 0));
      replace_instruction(call, NULL);
    } else if (is_call_of(call, "__cs_is_grid_constant")) {
      if (any_annotation && !is_kernel(function))
        error_at(call, "beside __grid_constant__, a test of an address space is not supported in a "
                       "function that is not inlined");
      build_before(p->builder, call);
      LLVMValueRef answer = LLVMConstNull(p->word);
      for (size_t j = 0; j < parameters.count; j++)
        answer = LLVMBuildOr(p->builder, answer,
                             LLVMBuildZExt(p->builder,
                                           lies_in(p, LLVMGetOperand(call, 0), parameters.items[j]),
                                           p->word, ""),
                             "");
      replace_instruction(call, answer);
    }
  }
}

void lower_built_in_variables(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  Pass p = {LLVMCreateBuilderInContext(context), LLVMGetModuleDataLayout(module),
            LLVMInt8TypeInContext(context), LLVMInt32TypeInContext(context),
            LLVMInt64TypeInContext(context)};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    LLVMValueRef variable = LLVMGetNamedGlobal(module, variables[i][0]);
    if (variable && LLVMIsDeclaration(variable))
      lower_uses(&p, variable, 0, variables[i][1], &(Map){0});
  }
  bool any_annotation = LLVMGetNamedFunction(module, ANNOTATION);
  FOR_FUNCTIONS (function, module)
    answer_grid_constant(&p, function, any_annotation);
  LLVMDisposeBuilder(p.builder);
}
