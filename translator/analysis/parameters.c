/* Decides how each of a kernel's parameters travels. OpenCL promises only 1,024 bytes of arguments,
 * and handles need half of them for buffers. What does not fit goes in a block of global memory. */
#include "kernel.h"

/* The hidden arguments take the rest of the 504 bytes that the module format allows. */
enum { DIRECT_BYTES = 368, PAIR_BYTES = 16, LARGEST_DIRECT_ALIGNMENT = 16 };

void plan_parameters(Kernel *kernel) {
  unsigned count = LLVMCountParams(kernel->ir);
  kernel->parameters = NEW(cs_module_argument, count);
  kernel->layouts = NEW(cs_module_parameter, count);
  size_t direct = 0, packed = 0;
  for (unsigned i = 0; i < count; i++) {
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

    size_t end = is_pointer ? align_up(direct, 8) + PAIR_BYTES : align_up(direct, alignment) + size;
    if (end <= DIRECT_BYTES && size && alignment <= LARGEST_DIRECT_ALIGNMENT &&
        size % alignment == 0) {
      argument->kind = is_pointer ? CS_ARG_POINTER : CS_ARG_VALUE;
      direct = end;
    } else {
      argument->kind = CS_ARG_SPILLED;
      argument->offset = (uint32_t)align_up(kernel->spilled_bytes, alignment);
      kernel->spilled_bytes = argument->offset + (uint32_t)(size ? size : 1);
      kernel->indirect |= is_pointer;
    }
  }
}
