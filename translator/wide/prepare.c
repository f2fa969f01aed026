/* Leaves IR that the rest of the folder can take for granted: two-way branches, one return, loops
 * with one entry and one latch whose values leave through phis, and no question about which space a
 * pointer is in. A CPU has one memory, so here every pointer is a plain address. */
#include "translator/passes/passes.h"
#include "wide.h"

void simplify_flow(LLVMModuleRef module) {
  FOR_FUNCTIONS (function, module) {
    LLVMUseRef use = LLVMGetFirstUse(function);
    const Builtin *builtin = use ? builtin_of(LLVMGetUser(use)) : NULL;
    if (builtin && builtin->flags & BUILTIN_EXITS)
      add_attribute(function, WHOLE_FUNCTION, "noreturn");
  }
  run_llvm_passes(module, "function(simplifycfg,lower-switch)");
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    for (size_t i = 0; i < all.count; i++)
      if (LLVMIsAUnreachableInst(all.items[i])) {
        build_before(builder, all.items[i]);
        LLVMBuildRet(builder,
                     LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMGetUndef(result));
        LLVMInstructionEraseFromParent(all.items[i]);
      }
  }
  LLVMDisposeBuilder(builder);
  run_llvm_passes(module, "function(mergereturn,fix-irreducible,loop-simplify,lcssa)");
}

typedef struct {
  Wide *w;
  LLVMBuilderRef builder;
  LLVMTypeRef word, wide, pointer;
  List shared_arrays;
} Lowering;

static void find_shared_arrays(Lowering *l, LLVMValueRef value) {
  if (is_shared_variable(value) && !list_holds(&l->shared_arrays, value))
    list_add(&l->shared_arrays, value);
  for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
    find_shared_arrays(l, LLVMGetOperand(value, i));
}

static LLVMValueRef as_integer(const Lowering *l, LLVMValueRef pointer) {
  return LLVMBuildPtrToInt(l->builder, pointer, l->wide, "");
}

static LLVMValueRef lies_in(const Lowering *l, LLVMValueRef address, LLVMValueRef start,
                            LLVMValueRef bytes) {
  return LLVMBuildICmp(l->builder, LLVMIntULE, LLVMBuildSub(l->builder, address, start, ""), bytes,
                       "");
}

static LLVMValueRef bytes_of(const Lowering *l, LLVMValueRef array) {
  if (!LLVMIsDeclaration(array))
    return LLVMConstInt(
        l->wide, LLVMABISizeOfType(l->w->kernel->layout, LLVMGlobalGetValueType(array)), false);
  return LLVMBuildZExt(l->builder,
                       build_named_call(l->builder, "__cs_dynamic_shared_bytes", l->word, NULL, 0),
                       l->wide, "");
}

static LLVMValueRef space_of(const Lowering *l, LLVMValueRef call) {
  LLVMValueRef address = as_integer(l, LLVMGetOperand(call, 0));
  LLVMValueRef start =
      as_integer(l, build_named_call(l->builder, WIDE_PRIVATE, l->pointer, NULL, 0));
  LLVMValueRef end =
      as_integer(l, build_named_call(l->builder, WIDE_PRIVATE_END, l->pointer, NULL, 0));
  LLVMTypeRef type = LLVMTypeOf(call);
  LLVMValueRef space = LLVMBuildSelect(
      l->builder, lies_in(l, address, start, LLVMBuildSub(l->builder, end, start, "")),
      LLVMConstInt(type, 2, false), LLVMConstNull(type), "");
  for (size_t i = 0; i < l->shared_arrays.count; i++) {
    LLVMValueRef array = l->shared_arrays.items[i];
    space =
        LLVMBuildSelect(l->builder, lies_in(l, address, as_integer(l, array), bytes_of(l, array)),
                        LLVMConstInt(type, 1, false), space, "");
  }
  return space;
}

/* A 32-bit shared address is the low half of the real one, which lies near any shared array. */
static LLVMValueRef shared_pointer(const Lowering *l, LLVMValueRef call) {
  LLVMValueRef anchor = l->shared_arrays.count
                            ? LLVMConstAddrSpaceCast(l->shared_arrays.items[0], l->pointer)
                            : LLVMConstNull(l->pointer);
  LLVMValueRef distance =
      LLVMBuildSub(l->builder, LLVMGetOperand(call, 0), LLVMConstPtrToInt(anchor, l->word), "");
  distance = LLVMBuildSExt(l->builder, distance, l->wide, "");
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(l->word));
  return LLVMBuildPointerCast(l->builder, LLVMBuildGEP2(l->builder, byte, anchor, &distance, 1, ""),
                              LLVMTypeOf(call), "");
}

static void widen_indices(const Lowering *l, LLVMValueRef gep) {
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    LLVMValueRef index = LLVMGetOperand(gep, i);
    if (!LLVMIsAConstantInt(index) && LLVMTypeOf(index) != l->wide)
      LLVMSetOperand(gep, i, LLVMBuildIntCast2(l->builder, index, l->wide, true, ""));
  }
}

/* LLVM makes `(x >> 1) & 120` of `x / 16 * 8`, and the shift alone is not the same along a row. */
static LLVMValueRef masked_before_shift(const Lowering *l, LLVMValueRef and) {
  LLVMValueRef shift = LLVMGetOperand(and, 0), mask = LLVMIsAConstantInt(LLVMGetOperand(and, 1));
  if (!LLVMIsAInstruction(shift) || opcode_of(shift) != LLVMLShr || !mask ||
      constant_word(mask, 0) & 1 || !LLVMIsAConstantInt(LLVMGetOperand(shift, 1)) ||
      constant_word(LLVMGetOperand(shift, 1), 0) > 8 ||
      LLVMGetInstructionParent(shift) != LLVMGetInstructionParent(and))
    return NULL;
  LLVMValueRef count = LLVMGetOperand(shift, 1);
  mask = LLVMBuildShl(l->builder, mask, count, "");
  return LLVMBuildLShr(l->builder, LLVMBuildAnd(l->builder, LLVMGetOperand(shift, 0), mask, ""),
                       count, "");
}

static LLVMValueRef lowered(const Lowering *l, LLVMValueRef instruction) {
  build_before(l->builder, instruction);
  if (LLVMIsAGetElementPtrInst(instruction))
    widen_indices(l, instruction);
  /* A row's first lane may be idle, and then its operands need not be disjoint. */
  if (opcode_of(instruction) == LLVMOr && LLVMGetIsDisjoint(instruction) &&
      integer_bits(LLVMTypeOf(instruction)) > 1)
    return LLVMBuildNSWAdd(l->builder, LLVMGetOperand(instruction, 0),
                           LLVMGetOperand(instruction, 1), "");
  if (opcode_of(instruction) == LLVMAnd)
    return masked_before_shift(l, instruction);
  if (is_call_of(instruction, "__cs_space_of"))
    return space_of(l, instruction);
  if (is_call_of(instruction, "__cs_shared_offset"))
    return LLVMBuildTrunc(l->builder, as_integer(l, LLVMGetOperand(instruction, 0)), l->word, "");
  return is_call_of(instruction, "__cs_shared_pointer") ? shared_pointer(l, instruction) : NULL;
}

static void note_shared_access(Wide *w, LLVMValueRef instruction) {
  bool copies = callee_of(instruction) && starts_with(name_of(callee_of(instruction)), "llvm.mem");
  if (!copies && !LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction) &&
      !LLVMIsAAtomicRMWInst(instruction) && !LLVMIsAAtomicCmpXchgInst(instruction))
    return;
  Spaces spaces = spaces_of(w->kernel, address_operand(instruction)) & ~SPACE_NULL;
  if (spaces == SPACE_GLOBAL)
    map_put(&w->global_accesses, instruction, w);
  if (spaces & SPACE_SHARED)
    map_put(&w->shared_accesses, instruction, spaces == SPACE_SHARED ? (void *)instruction : w);
}

void lower_for_lanes(Wide *w) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(w->function->ir));
  Lowering l = {.w = w,
                .builder = LLVMCreateBuilderInContext(context),
                .word = LLVMInt32TypeInContext(context),
                .wide = LLVMInt64TypeInContext(context),
                .pointer = LLVMPointerTypeInContext(context, 0)};
  const List *all = &w->kernel->instructions;
  for (size_t i = 0; i < all->count; i++) {
    note_shared_access(w, all->items[i]);
    for (int k = 0; k < LLVMGetNumOperands(all->items[i]); k++)
      find_shared_arrays(&l, LLVMGetOperand(all->items[i], k));
  }
  for (size_t i = 0; i < all->count; i++) {
    LLVMValueRef replacement = lowered(&l, all->items[i]);
    if (replacement)
      replace_instruction(all->items[i], replacement);
  }
  LLVMDisposeBuilder(l.builder);
  list_instructions(w->kernel);
}
