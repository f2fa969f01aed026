/* OpenCL C 1.2 has no writable variable outside a kernel, so __device__ and __constant__ variables,
 * and constants such as strings, share one allocation. An initialiser that holds an address is
 * stored as an offset into it, with a relocation. */
#include "variables.h"

#include "src/module_format.h"

/* The format keeps sizes in 32 bits. Variables that start as zero take no room in it. */
enum { LARGEST_IMAGE = 1 << 30, LARGEST_ALIGNMENT = 256 };

uint64_t function_number(const Variables *variables, LLVMValueRef function) {
  return (uintptr_t)map_get(&variables->function_numbers, function);
}

uint64_t constant_word(LLVMValueRef constant, unsigned word) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  LLVMContextRef context = LLVMGetTypeContext(type);
  if (LLVMIsAConstantFP(constant)) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned bits = kind == LLVMDoubleTypeKind ? 64 : kind == LLVMFloatTypeKind ? 32 : 16;
    constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(context, bits));
  }
  type = LLVMTypeOf(constant);
  if (integer_bits(type) <= 64)
    return word ? 0 : LLVMConstIntGetZExtValue(constant);
  /* A builder folds constants without needing a place to insert. */
  LLVMBuilderRef folder = LLVMCreateBuilderInContext(context);
  constant = LLVMBuildLShr(folder, constant, LLVMConstInt(type, 64ULL * word, false), "");
  constant = LLVMBuildTrunc(folder, constant, LLVMInt64TypeInContext(context), "");
  LLVMDisposeBuilder(folder);
  return LLVMConstIntGetZExtValue(constant);
}

typedef struct {
  Variables *variables;
  LLVMTargetDataRef layout;
  LLVMValueRef global;
} Writer;

/* A number, plus the allocation's address `bases` times. */
typedef struct {
  uint64_t number;
  int bases;
} Address;

static void refuse_initialiser(const Writer *w) {
  error_at(w->global, "the initialiser of '%s' is not supported", display_name(w->global));
}

static void refuse_index(void *writer, LLVMValueRef index, uint64_t stride) {
  (void)index, (void)stride;
  refuse_initialiser(writer);
}

static Address evaluate(Writer *w, LLVMValueRef constant) {
  const Variable *variable = map_get(&w->variables->by_global, constant);
  if (variable)
    return (Address){variable->offset, 1};
  if (LLVMIsAFunction(constant))
    return (Address){function_number(w->variables, constant), 0};
  if (LLVMIsAConstantInt(constant))
    return (Address){constant_word(constant, 0), 0};
  if (LLVMIsNull(constant))
    return (Address){0, 0};
  LLVMOpcode opcode = opcode_of(constant);
  Address a = {0, 0};
  if (opcode)
    a = evaluate(w, LLVMGetOperand(constant, 0));
  if (opcode == LLVMGetElementPtr) {
    a.number += (uint64_t)element_offset(w->layout, constant, refuse_index, w);
  } else if (opcode == LLVMAdd || opcode == LLVMSub) {
    Address b = evaluate(w, LLVMGetOperand(constant, 1));
    a = opcode == LLVMAdd ? (Address){a.number + b.number, a.bases + b.bases}
                          : (Address){a.number - b.number, a.bases - b.bases};
  } else if (opcode != LLVMAddrSpaceCast && opcode != LLVMPtrToInt && opcode != LLVMIntToPtr &&
             opcode != LLVMTrunc) {
    refuse_initialiser(w);
  }
  return a;
}

static void write_constant(Writer *w, LLVMValueRef constant, uint64_t offset) {
  if (LLVMIsNull(constant) || LLVMIsUndef(constant))
    return;
  LLVMTypeRef type = LLVMTypeOf(constant);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  char *to = w->variables->image.data + offset;
  size_t size = LLVMStoreSizeOfType(w->layout, type);
  if (kind == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      write_constant(w, LLVMGetAggregateElement(constant, i),
                     offset + LLVMOffsetOfElement(w->layout, type, i));
  } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
    uint64_t stride = LLVMABISizeOfType(w->layout, LLVMGetElementType(type));
    for (unsigned i = 0; i * stride < size; i++)
      write_constant(w, LLVMGetAggregateElement(constant, i), offset + i * stride);
  } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
    for (size_t at = 0; at < size; at += 8) {
      uint64_t word = constant_word(constant, (unsigned)(at / 8));
      memcpy(to + at, &word, size - at < 8 ? size - at : 8);
    }
  } else {
    Address address = evaluate(w, constant);
    if (size > 8 || (address.bases && (address.bases != 1 || size != 8))) {
      refuse_initialiser(w);
      return;
    }
    memcpy(to, &address.number, size);
    if (address.bases)
      text_append(&w->variables->relocations, &offset, sizeof offset);
  }
}

typedef enum { GROUP_CONSTANT, GROUP_INITIALISED, GROUP_ZERO, GROUPS } Group;

static bool starts_as_zero(LLVMValueRef global) {
  return LLVMIsNull(LLVMGetInitializer(global)) || LLVMIsUndef(LLVMGetInitializer(global));
}

static Group group_of(LLVMValueRef global) {
  if (LLVMIsDeclaration(global) || is_shared_variable(global) ||
      starts_with(name_of(global), "llvm."))
    return GROUPS;
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == IR_CONSTANT_SPACE)
    return GROUP_CONSTANT;
  return starts_as_zero(global) ? GROUP_ZERO : GROUP_INITIALISED;
}

static void place(Variables *variables, LLVMTargetDataRef layout, LLVMValueRef global) {
  Variable *variable = NEW(Variable, 1);
  variable->global = global;
  variable->size = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(global));
  variable->read_only = group_of(global) == GROUP_CONSTANT || LLVMIsGlobalConstant(global);
  /* Programs read arrays of any type through wider pointers, and get away with it under CUDA. */
  unsigned alignment = variable_alignment(layout, global);
  if (alignment > LARGEST_ALIGNMENT)
    error_at(global, "an alignment above %d bytes is not supported", LARGEST_ALIGNMENT);
  if (variable->size >= 16 && alignment < 16)
    alignment = 16;
  variable->offset = align_up(variables->bytes, alignment);
  variables->bytes = variable->offset + (variable->size ? variable->size : 1);
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMGlobalGetValueType(global));
  variable->spaced = LLVMGetLinkage(global) == LLVMExternalLinkage &&
                     (kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind);
  variables->bytes += variable->spaced ? CS_VARIABLE_GAP : 0;
  list_add(&variables->all, variable);
  map_put(&variables->by_global, global, variable);
}

Variables lay_out_variables(LLVMModuleRef module) {
  Variables variables = {0};
  /* Even, because an odd pointer to a member function means a virtual one. */
  uintptr_t number = 0;
  FOR_FUNCTIONS (function, module)
    map_put(&variables.function_numbers, function, (void *)(number += 16));

  Writer writer = {.variables = &variables, .layout = LLVMGetModuleDataLayout(module)};
  size_t image_size = 0;
  for (Group group = 0; group < GROUPS; group++) {
    FOR_GLOBALS (global, module)
      if (group_of(global) == group) {
        place(&variables, writer.layout, global);
        if (!starts_as_zero(global))
          image_size = variables.bytes;
      }
    if (group == GROUP_CONSTANT)
      variables.constant_bytes = variables.bytes;
  }
  if (image_size > LARGEST_IMAGE)
    fatal("the initialised device variables take %zu bytes; the limit is %d", image_size,
          LARGEST_IMAGE);
  variables.image = (Text){allocate(image_size + 1), image_size, image_size + 1};
  for (size_t i = 0; i < variables.all.count; i++) {
    const Variable *variable = variables.all.items[i];
    writer.global = variable->global;
    write_constant(&writer, LLVMGetInitializer(variable->global), variable->offset);
  }
  return variables;
}
