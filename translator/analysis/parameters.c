/* Decides how each of a kernel's parameters travels. OpenCL promises only 1,024 bytes of arguments,
 * and handles need half of them for buffers. What does not fit goes in a block of global memory.
 *
 * Drivers disagree with themselves about how a struct is passed, so only scalars are: a struct
 * travels as words of 8 bytes. */
#include "kernel.h"

#include <stdlib.h>

/* The hidden arguments take the rest of the 504 bytes that the module format allows. */
enum { DIRECT_BYTES = 368, PAIR_BYTES = 16, WORD_BYTES = 8 };
/* Each thread puts the words together again. That costs nothing while they stay in registers. */
enum { LARGEST_COPIED = 64 };

static bool is_only_loaded_from_known_places(LLVMValueRef pointer) {
  FOR_USES (use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) ||
        (callee_of(user) && starts_with(name_of(callee_of(user)), "llvm.mem")))
      continue;
    if (!LLVMIsAGetElementPtrInst(user) || !is_only_loaded_from_known_places(user))
      return false;
    for (int i = 1; i < LLVMGetNumOperands(user); i++)
      if (!LLVMIsAConstantInt(LLVMGetOperand(user, i)))
        return false;
  }
  return true;
}

static bool is_scalar(LLVMTypeRef type, size_t size) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return size <= WORD_BYTES &&
         (kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind);
}

/* They come last, and are none of the CUDA kernel's. Returns how many there are. */
static unsigned plan_members(Kernel *kernel) {
  unsigned members = 0, length;
  for (unsigned i = 0; i < LLVMCountParams(kernel->ir); i++) {
    LLVMAttributeRef place = find_attribute(kernel->ir, i + 1, ATTRIBUTE_MEMBER);
    if (!place)
      continue;
    const char *text = LLVMGetStringAttributeValue(place, &length);
    char *offset;
    uint32_t holder = (uint32_t)strtoul(format("%.*s", (int)length, text), &offset, 10);
    kernel->parameters[i] = (cs_module_argument){
        .kind = CS_ARG_MEMBER, .parameter = holder, .offset = (uint32_t)strtoul(offset, NULL, 10)};
    members++;
  }
  return members;
}

void plan_parameters(Kernel *kernel) {
  unsigned count = LLVMCountParams(kernel->ir);
  kernel->parameters = NEW(cs_module_argument, count);
  kernel->layouts = NEW(cs_module_parameter, count);
  unsigned members = plan_members(kernel);
  kernel->layout_count = count - members;
  size_t direct = (size_t)members * PAIR_BYTES, packed = 0;
  for (unsigned i = 0; i < kernel->layout_count; i++) {
    LLVMTypeRef copied = by_value_type(kernel->ir, i);
    LLVMTypeRef type = copied ? copied : LLVMTypeOf(LLVMGetParam(kernel->ir, i));
    bool is_pointer = !copied && LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    size_t size = LLVMABISizeOfType(kernel->layout, type);
    size_t alignment =
        copied ? by_value_alignment(kernel->ir, i) : LLVMABIAlignmentOfType(kernel->layout, type);
    cs_module_argument *argument = &kernel->parameters[i];
    argument->parameter = i;
    argument->size = (uint32_t)size;
    packed = align_up(packed, alignment);
    kernel->layouts[i] =
        (cs_module_parameter){(uint32_t)packed, (uint32_t)size, (uint32_t)alignment};
    packed += size;

    bool scalar = !copied && is_scalar(type, size);
    size_t end = scalar ? align_up(direct, size) + size
                        : align_up(direct, WORD_BYTES) +
                              (is_pointer ? PAIR_BYTES : align_up(size, WORD_BYTES));
    /* A __grid_constant__ has one address for all threads. */
    bool may_be_copied =
        size <= LARGEST_COPIED && !find_attribute(kernel->ir, i + 1, ATTRIBUTE_GRID_CONSTANT);
    if (end <= DIRECT_BYTES && size &&
        (may_be_copied || !copied ||
         is_only_loaded_from_known_places(LLVMGetParam(kernel->ir, i)))) {
      argument->kind = is_pointer ? CS_ARG_POINTER : CS_ARG_VALUE;
      argument->offset = scalar || is_pointer ? 0 : WORD_BYTES;
      direct = end;
    } else {
      argument->kind = CS_ARG_SPILLED;
      argument->offset = (uint32_t)align_up(kernel->spilled_bytes, alignment);
      kernel->spilled_bytes = argument->offset + (uint32_t)(size ? size : 1);
      kernel->indirect |= is_pointer;
    }
  }
}
