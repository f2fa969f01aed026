/* In PTX an address is an integer. That runs as it is, but nothing can then be proved of an access:
 * its space, its buffer, or whether it is its neighbour's. So where an address is plainly one base
 * plus offsets, this builds it again as pointer arithmetic, and a kernel's parameter that serves as
 * such a base becomes a pointer. Every other address stays an integer.
 *
 * Needs a module as it was read from PTX. */
#include "passes.h"

#include <llvm-c/DebugInfo.h>

/* What an integer may be. A set, so that a phi takes the union. */
enum { OFFSET = 1, BASE = 2, ARGUMENT = 4, OTHER = 8 };

typedef struct {
  LLVMBuilderRef builder;
  Map kinds, pointers[2]; /* the second are in shared memory */
} Recovery;

static uintptr_t kind_of(const Recovery *r, LLVMValueRef value) {
  if (opcode_of(value) == LLVMPtrToInt)
    return BASE;
  if (LLVMIsAConstantExpr(value))
    return opcode_of(value) == LLVMTrunc ? kind_of(r, LLVMGetOperand(value, 0)) : OTHER;
  if (LLVMIsAConstant(value))
    return LLVMIsUndef(value) ? 0 : OFFSET;
  return LLVMIsAArgument(value) && integer_bits(LLVMTypeOf(value)) == 64 ? ARGUMENT
         : LLVMIsAArgument(value)                                        ? OFFSET
                                  : (uintptr_t)map_get(&r->kinds, value);
}

/* Registers start as zero, which says nothing of what they will hold. */
static uintptr_t merged_kind(const Recovery *r, LLVMValueRef choice) {
  uintptr_t kind = 0;
  bool zero = false;
  for (int i = LLVMIsASelectInst(choice) != NULL; i < LLVMGetNumOperands(choice); i++)
    if (LLVMIsNull(LLVMGetOperand(choice, i)))
      zero = true;
    else
      kind |= kind_of(r, LLVMGetOperand(choice, i));
  return kind ? kind : zero ? OFFSET : 0;
}

/* Which operand of a sum is its base, or -1. Beside a known base, an argument is an offset. */
static int base_operand(const Recovery *r, LLVMValueRef sum) {
  LLVMOpcode opcode = opcode_of(sum);
  if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMOr)
    return -1;
  for (int i = 0; i <= (opcode == LLVMAdd); i++) {
    LLVMValueRef step = LLVMGetOperand(sum, !i);
    uintptr_t base = kind_of(r, LLVMGetOperand(sum, i)), other = kind_of(r, step);
    if (opcode == LLVMOr && !LLVMIsAConstantInt(step))
      return -1;
    if (base & ~OFFSET && !(other & ~(base & BASE ? OFFSET | ARGUMENT : OFFSET)))
      return i;
  }
  return -1;
}

static uintptr_t infer_kind(const Recovery *r, LLVMValueRef value) {
  uintptr_t first = LLVMGetNumOperands(value) ? kind_of(r, LLVMGetOperand(value, 0)) : 0;
  switch (opcode_of(value)) {
  case LLVMPHI:
  case LLVMSelect:
    return merged_kind(r, value);
  case LLVMAdd:
  case LLVMSub:
  case LLVMOr:
  case LLVMAnd:
  case LLVMXor: {
    int base = base_operand(r, value);
    uintptr_t both = first | kind_of(r, LLVMGetOperand(value, 1));
    return base >= 0 ? kind_of(r, LLVMGetOperand(value, base)) : both & ~OFFSET ? OTHER : both;
  }
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
    return first & BASE ? first : first ? OFFSET : 0;
  case LLVMMul:
  case LLVMShl:
    return OFFSET;
  default:
    return integer_bits(LLVMTypeOf(value)) == 64 ? OTHER : OFFSET;
  }
}

static void find_kinds(Recovery *r, LLVMValueRef function) {
  for (bool changed = true; changed;) {
    changed = false;
    FOR_INSTRUCTIONS (value, function) {
      if (!integer_bits(LLVMTypeOf(value)))
        continue;
      uintptr_t old = (uintptr_t)map_get(&r->kinds, value), kind = old | infer_kind(r, value);
      map_put(&r->kinds, value, (void *)kind);
      changed |= kind != old;
    }
  }
}

static bool is_shared_address(LLVMValueRef pointer) {
  return opcode_of(pointer) == LLVMAddrSpaceCast && is_shared_variable(LLVMGetOperand(pointer, 0));
}

static void build_after(Recovery *r, LLVMValueRef value, LLVMValueRef function) {
  LLVMValueRef next =
      LLVMIsAInstruction(value) ? LLVMGetNextInstruction(value) : first_instruction(function);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  build_before(r->builder, next);
}

static LLVMValueRef pointer_of(Recovery *r, LLVMValueRef value, bool shared, LLVMValueRef function);

static LLVMValueRef pointer_phi(Recovery *r, LLVMValueRef phi, bool shared, LLVMTypeRef type) {
  LLVMPositionBuilderBefore(r->builder, phi);
  LLVMValueRef made = LLVMBuildPhi(r->builder, type, "");
  map_put(&r->pointers[shared], phi, made);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef pointer = pointer_of(r, LLVMGetIncomingValue(phi, i), shared, function_of(phi));
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMAddIncoming(made, &pointer, &from, 1);
  }
  return made;
}

/* Each pointer is built just before the integer that it stands for, and so is there wherever that
 * is. */
static LLVMValueRef build_pointer(Recovery *r, LLVMValueRef value, bool shared,
                                  LLVMValueRef function) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(value));
  LLVMTypeRef type = LLVMPointerTypeInContext(context, 0), word = LLVMInt32TypeInContext(context);
  LLVMOpcode opcode = opcode_of(value);
  bool follows = !shared || kind_of(r, value) & BASE;
  int base = follows && LLVMIsAInstruction(value) ? base_operand(r, value) : -1;
  if (opcode == LLVMPtrToInt && (!shared || is_shared_address(LLVMGetOperand(value, 0))))
    return LLVMGetOperand(value, 0);
  if (shared && follows && (opcode == LLVMTrunc || opcode == LLVMZExt) &&
      integer_bits(LLVMTypeOf(value)) >= 32)
    return pointer_of(r, LLVMGetOperand(value, 0), true, function);
  if (follows && opcode == LLVMPHI)
    return pointer_phi(r, value, shared, type);
  if (follows && opcode == LLVMSelect) {
    LLVMValueRef yes = pointer_of(r, LLVMGetOperand(value, 1), shared, function),
                 no = pointer_of(r, LLVMGetOperand(value, 2), shared, function);
    build_before(r->builder, value);
    return LLVMBuildSelect(r->builder, LLVMGetOperand(value, 0), yes, no, "");
  }
  if (base >= 0) {
    LLVMValueRef start = LLVMGetOperand(value, base), step = LLVMGetOperand(value, !base);
    LLVMValueRef pointer = pointer_of(r, start, shared, function);
    build_before(r->builder, value);
    /* `or` adds the bits that are not yet set, which the optimiser knows from the alignment. */
    if (opcode == LLVMOr)
      step = LLVMBuildAnd(r->builder, LLVMBuildNot(r->builder, start, ""), step, "");
    if (opcode == LLVMSub)
      step = LLVMBuildNeg(r->builder, step, "");
    if (shared)
      step = LLVMBuildIntCast2(r->builder, step, word, true, "");
    return LLVMBuildGEP2(r->builder, LLVMInt8TypeInContext(context), pointer, &step, 1, "");
  }
  build_after(r, value, function);
  if (!shared)
    return LLVMBuildIntToPtr(r->builder, value, type, "");
  value = LLVMBuildIntCast2(r->builder, value, word, false, "");
  return build_named_call(r->builder, "__cs_shared_pointer", type, &value, 1);
}

static LLVMValueRef pointer_of(Recovery *r, LLVMValueRef value, bool shared,
                               LLVMValueRef function) {
  LLVMValueRef known = map_get(&r->pointers[shared], value);
  if (known)
    return known;
  LLVMValueRef made = build_pointer(r, value, shared, function);
  /* A loop may have led back here and built it already. */
  known = map_get(&r->pointers[shared], value);
  map_put(&r->pointers[shared], value, known ? known : made);
  return known ? known : made;
}

static void recover_in(LLVMBuilderRef builder, LLVMValueRef function) {
  Recovery r = {.builder = builder};
  find_kinds(&r, function);
  List all = instructions_of(function), casts = {0}, pointers = {0};
  for (size_t i = 0; i < all.count; i++) {
    bool shared = is_call_of(all.items[i], "__cs_shared_pointer");
    if (shared || opcode_of(all.items[i]) == LLVMIntToPtr) {
      list_add(&casts, all.items[i]);
      list_add(&pointers, pointer_of(&r, LLVMGetOperand(all.items[i], 0), shared, function));
    }
  }
  /* One of those pointers may itself be a cast that has been replaced. */
  Map replaced = {0};
  for (size_t i = 0; i < casts.count; i++) {
    LLVMValueRef pointer = pointers.items[i];
    while (map_get(&replaced, pointer))
      pointer = map_get(&replaced, pointer);
    if (pointer == casts.items[i])
      continue;
    LLVMReplaceAllUsesWith(casts.items[i], pointer);
    map_put(&replaced, casts.items[i], pointer);
  }
}

static bool serves_as_base(LLVMValueRef parameter) {
  FOR_USES (use, parameter)
    if (opcode_of(LLVMGetUser(use)) == LLVMIntToPtr && LLVMGetFirstUse(LLVMGetUser(use)))
      return true;
  return false;
}

static void retype_parameters(LLVMBuilderRef builder, LLVMValueRef old) {
  LLVMModuleRef module = LLVMGetGlobalParent(old);
  unsigned count = LLVMCountParams(old);
  LLVMTypeRef *types = NEW(LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = serves_as_base(LLVMGetParam(old, i))
                   ? LLVMPointerTypeInContext(LLVMGetModuleContext(module), 0)
                   : LLVMTypeOf(LLVMGetParam(old, i));
  LLVMValueRef kernel = move_body(old, types, count);
  LLVMSetFunctionCallConv(kernel, LLVMPTXKernelCallConv);
  build_before(builder, first_instruction(kernel));
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef was = LLVMGetParam(old, i), now = LLVMGetParam(kernel, i);
    LLVMReplaceAllUsesWith(was, types[i] == LLVMTypeOf(was)
                                    ? now
                                    : LLVMBuildPtrToInt(builder, now, LLVMTypeOf(was), ""));
  }
  LLVMDeleteFunction(old);
}

void recover_pointers(LLVMModuleRef module) {
  run_llvm_passes(module, "function(simplifycfg,sroa)");
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  List kernels = {0};
  FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function)) {
      recover_in(builder, function);
      if (is_kernel(function))
        list_add(&kernels, function);
    }
  run_llvm_passes(module, "function(adce)");
  for (size_t i = 0; i < kernels.count; i++)
    retype_parameters(builder, kernels.items[i]);
  LLVMDisposeBuilder(builder);
}
