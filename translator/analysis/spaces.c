/* CUDA's pointers are generic and OpenCL C 1.2's are not, so this finds where each can point. Sets
 * flow forward from variables and parameters until nothing changes. A pointer that comes out of
 * memory or an integer can be global, or in any space whose pointers the kernel lets escape there.
 * It does not tell one piece of memory from another. */
#include "kernel.h"

/* OpenCL aligns every buffer this far, so these bits of a handle and of its address agree. */
enum { LOW_BITS = 127 };

typedef struct {
  Kernel *kernel;
  Spaces escaped;
  bool changed;
} Inference;

Spaces spaces_of(Kernel *kernel, LLVMValueRef value) {
  if (kernel->flat)
    return SPACE_GLOBAL;
  if (!LLVMIsAConstant(value))
    return value_of(kernel, value)->spaces;
  if (LLVMIsUndef(value))
    return 0;
  if (LLVMIsNull(value))
    return SPACE_NULL;
  if (LLVMIsAGlobalValue(value))
    return is_shared_variable(value) ? SPACE_SHARED : SPACE_GLOBAL;
  Spaces spaces = opcode_of(value) == LLVMIntToPtr ? SPACE_GLOBAL : 0;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!LLVMIsAConstantInt(LLVMGetOperand(value, i)))
      spaces |= spaces_of(kernel, LLVMGetOperand(value, i));
  return spaces;
}

static void widen(Inference *in, Spaces *set, Spaces more) {
  in->changed |= (more & ~*set) != 0;
  *set |= more;
}

static void escape(Inference *in, LLVMValueRef pointer) {
  Spaces spaces = spaces_of(in->kernel, pointer);
  widen(in, &in->escaped, spaces);
  in->kernel->indirect |= (spaces & SPACE_GLOBAL) != 0;
}

static Spaces unknown(Inference *in) {
  in->kernel->indirect = true;
  return SPACE_GLOBAL | in->escaped;
}

/* Differences and alignment tests: no pointer can be made from them again. */
static bool only_measured(LLVMValueRef address) {
  FOR_USES (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMOpcode opcode = opcode_of(user);
    if (opcode == LLVMSub && opcode_of(LLVMGetOperand(user, 0)) == LLVMPtrToInt &&
        opcode_of(LLVMGetOperand(user, 1)) == LLVMPtrToInt)
      continue;
    if (opcode != LLVMAnd || !LLVMIsAConstantInt(LLVMGetOperand(user, 1)) ||
        constant_word(LLVMGetOperand(user, 1), 0) > LOW_BITS)
      return false;
  }
  return true;
}

/* The pointer that an integer was made from by rounding or stepping, or NULL. A program's own tag
 * in the top bits is neither: a device's shared or private pointers may be too narrow for it. */
static LLVMValueRef origin_of(LLVMValueRef address) {
  for (;; address = LLVMGetOperand(address, 0)) {
    LLVMOpcode opcode = opcode_of(address);
    if (opcode == LLVMPtrToInt)
      return LLVMGetOperand(address, 0);
    if ((opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMAdd) ||
        !LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
      return NULL;
    int64_t amount = (int64_t)constant_word(LLVMGetOperand(address, 1), 0);
    if (amount != (int32_t)amount || (opcode != LLVMAdd && (amount < 0) != (opcode == LLVMAnd)))
      return NULL;
  }
}

static Spaces of_operands(Inference *in, LLVMValueRef instruction) {
  Spaces spaces = 0;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (contains_pointer(LLVMTypeOf(LLVMGetOperand(instruction, i))))
      spaces |= spaces_of(in->kernel, LLVMGetOperand(instruction, i));
  return spaces;
}

/* The host put it there, so it cannot be shared or private. */
static bool reads_parameter(const Kernel *kernel, LLVMValueRef load) {
  LLVMValueRef pointer = LLVMGetOperand(load, 0);
  while (opcode_of(pointer) == LLVMGetElementPtr)
    pointer = LLVMGetOperand(pointer, 0);
  for (unsigned i = 0; LLVMIsAArgument(pointer) && i < LLVMCountParams(kernel->ir); i++)
    if (pointer == LLVMGetParam(kernel->ir, i))
      return by_value_type(kernel->ir, i) != NULL;
  return false;
}

static Spaces of_result(Inference *in, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  bool said_global = LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
                     LLVMGetPointerAddressSpace(type) == IR_GLOBAL_SPACE;
  switch (opcode_of(instruction)) {
  case LLVMAlloca:
    return SPACE_PRIVATE;
  case LLVMLoad:
    return unknown(in) &
           (said_global || reads_parameter(in->kernel, instruction) ? SPACE_GLOBAL : ~0U);
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return unknown(in);
  case LLVMIntToPtr: {
    LLVMValueRef origin = origin_of(LLVMGetOperand(instruction, 0));
    if (origin)
      return spaces_of(in->kernel, origin);
    return unknown(in) & (said_global ? SPACE_GLOBAL : ~0U);
  }
  case LLVMCall: {
    const Builtin *builtin = builtin_of(instruction);
    if (builtin)
      return builtin->flags & BUILTIN_GIVES_SHARED ? SPACE_SHARED : SPACE_GLOBAL;
    return 0; /* A subroutine's returns add theirs. */
  }
  default:
    return of_operands(in, instruction);
  }
}

static void escape_from_constant(Inference *in, LLVMValueRef value) {
  if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
    return;
  if (opcode_of(value) == LLVMPtrToInt)
    escape(in, LLVMGetOperand(value, 0));
  if (opcode_of(value) == LLVMIntToPtr)
    in->kernel->indirect = true;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    escape_from_constant(in, LLVMGetOperand(value, i));
}

static void pass_on(Inference *in, LLVMValueRef from, LLVMValueRef to) {
  if (contains_pointer(LLVMTypeOf(from)))
    widen(in, &value_of(in->kernel, to)->spaces, spaces_of(in->kernel, from));
}

static void visit(Inference *in, LLVMValueRef instruction) {
  Kernel *kernel = in->kernel;
  LLVMOpcode opcode = opcode_of(instruction);
  int operands = LLVMGetNumOperands(instruction);
  if (contains_pointer(LLVMTypeOf(instruction)))
    widen(in, &value_of(kernel, instruction)->spaces, of_result(in, instruction));

  if (opcode == LLVMStore || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) {
    LLVMValueRef stored = LLVMGetOperand(instruction, opcode == LLVMStore ? 0 : operands - 1);
    if (contains_pointer(LLVMTypeOf(stored)))
      escape(in, stored);
  } else if (opcode == LLVMPtrToInt && !only_measured(instruction)) {
    escape(in, LLVMGetOperand(instruction, 0));
  } else if (opcode == LLVMRet && operands) {
    const List *callers = &function_in(kernel, function_of(instruction))->callers;
    for (size_t i = 0; i < callers->count; i++)
      pass_on(in, LLVMGetOperand(instruction, 0), callers->items[i]);
  } else if (defined_callee_of(instruction)) {
    LLVMValueRef callee = callee_of(instruction);
    for (unsigned i = 0; i < LLVMCountParams(callee) && (int)i < operands - 1; i++)
      pass_on(in, LLVMGetOperand(instruction, i), LLVMGetParam(callee, i));
  }
  for (int i = 0; i < operands; i++)
    escape_from_constant(in, LLVMGetOperand(instruction, i));
}

void infer_spaces(Kernel *kernel) {
  kernel->indirect |= (kernel->builtin_flags & BUILTIN_INDIRECT) != 0;
  for (unsigned i = 0; i < LLVMCountParams(kernel->ir); i++) {
    bool copied = by_value_type(kernel->ir, i) && kernel->parameters[i].kind == CS_ARG_VALUE;
    value_of(kernel, LLVMGetParam(kernel->ir, i))->spaces = copied ? SPACE_PRIVATE : SPACE_GLOBAL;
  }
  Inference inference = {.kernel = kernel};
  do {
    inference.changed = false;
    for (size_t i = 0; i < kernel->instructions.count; i++)
      visit(&inference, kernel->instructions.items[i]);
  } while (inference.changed);
}
