/* Atomic operations and fences, as calls of the helpers in atomic.cl and fence.cl. */
#include "emit.h"

static const char *const operations[] = {
    [LLVMAtomicRMWBinOpXchg] = "exchange", [LLVMAtomicRMWBinOpAdd] = "add",
    [LLVMAtomicRMWBinOpSub] = "sub",       [LLVMAtomicRMWBinOpAnd] = "and",
    [LLVMAtomicRMWBinOpNand] = "nand",     [LLVMAtomicRMWBinOpOr] = "or",
    [LLVMAtomicRMWBinOpXor] = "xor",       [LLVMAtomicRMWBinOpMax] = "smax",
    [LLVMAtomicRMWBinOpMin] = "smin",      [LLVMAtomicRMWBinOpUMax] = "max",
    [LLVMAtomicRMWBinOpUMin] = "min",      [LLVMAtomicRMWBinOpFAdd] = "add",
    [LLVMAtomicRMWBinOpFSub] = "sub",      [LLVMAtomicRMWBinOpFMax] = "max",
    [LLVMAtomicRMWBinOpFMin] = "min",      [LLVMAtomicRMWBinOpUIncWrap] = "inc",
    [LLVMAtomicRMWBinOpUDecWrap] = "dec",
};

void note_fence(Emitter *e, const char *scope) {
  if (equal(scope, "device") || equal(scope, "system"))
    e->out->record.flags |= CS_KERNEL_FENCES;
}

static void fence(Emitter *e, const char *scope) {
  note_fence(e, scope);
  need(e, "fence");
  statement(e, "cs_fence_%s();", scope);
}

void emit_ordering(Emitter *e, LLVMAtomicOrdering ordering, bool after) {
  if (ordering > LLVMAtomicOrderingMonotonic &&
      ordering != (after ? LLVMAtomicOrderingRelease : LLVMAtomicOrderingAcquire))
    fence(e, "device");
}

void emit_fence(Emitter *e) {
  if (LLVMIsAtomicSingleThread(e->instruction)) {
    fence(e, "compiler");
    return;
  }
  /* LLVM 19's C API tells no other scope but in print. */
  char *text = LLVMPrintValueToString(e->instruction);
  fence(e, strstr(text, "\"block\"") ? "block" : strstr(text, "\"device\"") ? "device" : "system");
  LLVMDisposeMessage(text);
}

const char *atomic_operation(LLVMValueRef atomic) {
  if (LLVMIsAAtomicCmpXchgInst(atomic))
    return "cas";
  size_t index = LLVMGetAtomicRMWBinOp(atomic);
  return index < COUNT_OF(operations) ? operations[index] : NULL;
}

void emit_atomic(Emitter *e) {
  LLVMValueRef atomic = e->instruction, first = LLVMGetOperand(atomic, 1);
  bool swaps = LLVMIsAAtomicCmpXchgInst(atomic);
  const char *operation = atomic_operation(atomic);
  Shape shape = shape_of_value(e, first);
  Part part = shape.parts[0];
  if (!operation || shape.count != 1 || part.bits > 64) {
    refuse(e, "this atomic operation");
    return;
  }
  need(e, "atomic");
  if (part.bits == 64)
    e->out->record.flags |= CS_KERNEL_ATOMICS64;
  if (part.kind == PART_FLOAT)
    e->out->record.flags |= CS_KERNEL_REAL_ATOMICS;
  const char *type = is_soft_double(e, first)  ? "cs_soft"
                     : part.kind == PART_FLOAT ? c_type(part, 0)
                     : part.bits == 8          ? "uchar"
                     : part.bits == 16         ? "ushort"
                     : part.bits == 32         ? "uint"
                                               : "ulong";
  const char *values = operand_in(e, first, 0, SPACE_ANY);
  if (swaps)
    values = format("%s, %s", values, operand_in(e, LLVMGetOperand(atomic, 2), 0, SPACE_ANY));
  LLVMAtomicOrdering ordering =
      swaps ? LLVMGetCmpXchgSuccessOrdering(atomic) : LLVMGetOrdering(atomic);
  Spaces spaces = spaces_of(e->kernel, atomic);

  emit_ordering(e, ordering, false);
  Access a = access_through(e, LLVMGetOperand(atomic, 0), format("%u", part.bits / 8));
  /* Neither CUDA nor OpenCL has atomics on a thread's own memory. */
  if (a.left != SPACE_PRIVATE)
    a.left &= ~SPACE_PRIVATE;
  while (next_case(e, &a)) {
    const char *old =
        format("cs_atomic_%s_%s_%s((%s %s *)%s, %s%s)", operation, type, a.space, a.space, type,
               a.address, values, part.bits == 64 ? " CS_AND_LOCKS" : "");
    assign(e, 0, part.kind == PART_POINTER ? from_bits(e, old, part, spaces) : old);
  }
  if (swaps)
    assign(e, 1,
           format("%s == %s", operand_in(e, atomic, 0, SPACE_ANY),
                  operand_in(e, first, 0, SPACE_ANY)));
  emit_ordering(e, ordering, true);
}
