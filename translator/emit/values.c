/* Types, variables, constants and pointers as OpenCL C. */
#include "emit.h"

#include <inttypes.h>
#include <math.h>

/* A row of scalars past this would be a struct that belongs in memory. */
enum { MOST_PARTS = 1 << 16 };

void statement(Emitter *e, const char *pattern, ...) {
  text_append(&e->body, e->line ? " " : "\n  ", e->line ? 1 : 3);
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(&e->body, pattern, arguments);
  va_end(arguments);
}

void need(Emitter *e, const char *topic) {
  List *topics = &e->text->topics;
  for (size_t i = 0; i < topics->count; i++)
    if (!strcmp(topics->items[i], topic))
      return;
  list_add(topics, (void *)topic);
}

void refuse(Emitter *e, const char *what) {
  e->refused = what;
  if (!e->kernel->flat)
    error_at(e->instruction ? e->instruction : e->kernel->ir, "%s is not supported in device code",
             what);
}

static void flatten(Emitter *e, Text *parts, LLVMTypeRef type, uint64_t position) {
  LLVMTargetDataRef layout = e->kernel->layout;
  Part part = {PART_INTEGER, 32, position};
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind:
    return;
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      flatten(e, parts, LLVMStructGetTypeAtIndex(type, i),
              position + 8 * LLVMOffsetOfElement(layout, type, i));
    return;
  case LLVMArrayTypeKind:
    if (LLVMGetArrayLength2(type) > MOST_PARTS)
      refuse(e, "an array of this size as a value");
    for (uint64_t i = 0; i < LLVMGetArrayLength2(type) && i < MOST_PARTS; i++)
      flatten(e, parts, LLVMGetElementType(type),
              position + 8 * i * LLVMABISizeOfType(layout, LLVMGetElementType(type)));
    return;
  case LLVMVectorTypeKind:
    for (uint64_t i = 0; i < LLVMGetVectorSize(type); i++)
      flatten(e, parts, LLVMGetElementType(type),
              position + i * LLVMSizeOfTypeInBits(layout, LLVMGetElementType(type)));
    return;
  case LLVMPointerTypeKind:
    part = (Part){PART_POINTER, 64, position};
    break;
  case LLVMFloatTypeKind:
    part.kind = PART_FLOAT;
    break;
  case LLVMDoubleTypeKind:
    part = (Part){e->text->flags & CS_TEXT_SOFT_DOUBLES ? PART_INTEGER : PART_FLOAT, 64, position};
    e->out->record.flags |= CS_KERNEL_FP64;
    break;
  default:
    if (integer_bits(type) && integer_bits(type) <= 128) {
      part.bits = integer_bits(type);
      break;
    }
    char *name = LLVMPrintTypeToString(type);
    refuse(e, format("the type '%s'", name));
    LLVMDisposeMessage(name);
  }
  text_append(parts, &part, sizeof part);
}

Shape shape_of(Emitter *e, LLVMTypeRef type) {
  Shape *shape = map_get(&e->shapes, type);
  if (!shape) {
    Text parts = {0};
    flatten(e, &parts, type, 0);
    shape = NEW(Shape, 1);
    *shape = (Shape){(Part *)parts.data, (unsigned)(parts.size / sizeof(Part))};
    map_put(&e->shapes, type, shape);
  }
  return *shape;
}

Shape shape_of_value(Emitter *e, LLVMValueRef value) { return shape_of(e, LLVMTypeOf(value)); }

/* Address 0 is a real one in shared memory, so a pointer that may be null needs its tag too. */
bool is_tagged(Spaces spaces) {
  return spaces & (SPACE_SHARED | SPACE_PRIVATE) && spaces & (spaces - 1);
}

const char *space_name(Spaces spaces) {
  return spaces == SPACE_SHARED ? "local" : spaces == SPACE_PRIVATE ? "private" : "global";
}

const char *c_type(Part part, Spaces spaces) {
  if (part.kind == PART_POINTER)
    return is_tagged(spaces) ? "ulong" : format("%s uchar *", space_name(spaces));
  if (part.kind == PART_FLOAT)
    return part.bits == 32 ? "float" : "double";
  return part.bits == 1 ? "bool" : part.bits <= 32 ? "uint" : part.bits <= 64 ? "ulong" : "ulong2";
}

static const char *variable_name(const Value *info, Shape shape, unsigned part) {
  return shape.count == 1 ? format("v%u", info->number) : format("v%u_%u", info->number, part);
}

/* To the driver's compiler, the jumps make paths on which such a variable is read before it is set.
 * None is ever taken, but NVIDIA's then miscompiles the others. */
void declare_own(Emitter *e, const char *type, const char *name) {
  text_print(&e->own, "  %s %s %s;\n", type, name, is_framed(e->kernel) ? "CS_UNSET" : "= 0");
}

static void give_number(Emitter *e, Value *info) {
  info->number = ++e->variables;
  list_add(&e->numbered, info);
}

const char *variable(Emitter *e, LLVMValueRef value, unsigned part) {
  if (e->name_value)
    return e->name_value(e, value, part);
  Value *info = value_of(e->kernel, value);
  Shape shape = shape_of_value(e, value);
  if (!info->number) {
    give_number(e, info);
    /* All the values on an edge or in a call move at once, so each goes through a second variable.
     */
    bool has_twin = LLVMIsAPHINode(value) ||
                    (LLVMIsAArgument(value) && LLVMGetParamParent(value) != e->kernel->ir);
    for (unsigned i = 0; i < shape.count; i++) {
      const char *type = c_type(shape.parts[i], info->spaces),
                 *name = variable_name(info, shape, i);
      if (info->kept)
        declare_own(e, type, name);
      else
        text_print(&e->declarations, "  %s %s;\n", type, name);
      if (has_twin)
        text_print(&e->declarations, "  %s %s_in;\n", type, name);
    }
  }
  const char *name = variable_name(info, shape, part);
  return info->kept ? own(e, name) : name;
}

const char *incoming(Emitter *e, LLVMValueRef value, unsigned part) {
  variable(e, value, part);
  return format("%s_in", variable_name(value_of(e->kernel, value), shape_of_value(e, value), part));
}

const char *own(const Emitter *e, const char *name) {
  return is_framed(e->kernel) ? format("CS_OWN %s", name) : name;
}

const char *own_array(const Emitter *e, const char *name) {
  return is_framed(e->kernel) ? format("CS_ARRAY %s", name) : name;
}

void assign(Emitter *e, unsigned part, const char *expression) {
  if (e->assigned)
    *e->assigned = expression;
  else
    statement(e, "%s = %s;", variable(e, e->instruction, part), expression);
}

const char *convert_pointer(Emitter *e, const char *pointer, Spaces from, Spaces to) {
  if (is_tagged(from) == is_tagged(to) &&
      (is_tagged(to) || !strcmp(space_name(from), space_name(to))))
    return pointer;
  need(e, "pointer");
  e->has_windows = true;
  e->tags_private |= from == SPACE_PRIVATE;
  e->out->tags_own |= !is_tagged(from) && from & (SPACE_SHARED | SPACE_PRIVATE);
  if (!is_tagged(from))
    pointer = format("CS_TAG_%s(%s)", space_name(from), pointer);
  return is_tagged(to) ? pointer : format("CS_UNTAG_%s(%s)", space_name(to), pointer);
}

const char *aligned_shared(Emitter *e, const char *array, unsigned alignment) {
  e->has_windows |= !e->kernel->flat;
  return format("CS_ALIGN_%s(%s, %u)", e->kernel->flat ? "UP" : "SHARED", array, alignment);
}

void use_dynamic_shared(Emitter *e, LLVMValueRef array) {
  unsigned alignment = variable_alignment(e->kernel->layout, array);
  if (alignment > e->uses.dynamic_alignment)
    e->uses.dynamic_alignment = alignment;
  e->any_shared_array = "cs_shared";
}

size_t reserve_shared(Emitter *e, uint64_t bytes, unsigned alignment) {
  uint32_t *total = &e->out->record.shared_bytes;
  if (bytes > UINT32_MAX / 2 - *total)
    refuse(e, "this much shared memory");
  size_t start = align_up(*total, alignment);
  *total = (uint32_t)(start + bytes);
  return start;
}

static const char *shared_array(Emitter *e, LLVMValueRef global) {
  const char *own_name = e->name_shared_array ? e->name_shared_array(e, global) : NULL;
  if (own_name)
    return own_name;
  if (LLVMIsDeclaration(global)) {
    use_dynamic_shared(e, global);
    return e->kernel->flat ? "CS_FLAT(cs_dynamic)" : "cs_dynamic";
  }
  unsigned alignment = variable_alignment(e->kernel->layout, global);
  unsigned padding = alignment > LARGEST_LOCAL_ALIGNMENT ? alignment - LARGEST_LOCAL_ALIGNMENT : 0;
  Value *info = value_of(e->kernel, global);
  if (!info->number) {
    give_number(e, info);
    uint64_t size = LLVMABISizeOfType(e->kernel->layout, LLVMGlobalGetValueType(global));
    size = (size ? size : 1) + padding;
    size_t start = reserve_shared(e, size, alignment - padding);
    text_print(&e->declarations, "  CS_%s_ARRAY(s%u, %" PRIu64 ", %u, %zu);\n",
               e->kernel->flat ? "FLAT" : "SHARED", info->number, size, alignment - padding, start);
  }
  const char *name = e->any_shared_array = format("s%u", info->number);
  return padding ? aligned_shared(e, name, alignment) : name;
}

static const char *global_address(Emitter *e, LLVMValueRef global) {
  const Variables *variables = e->kernel->variables;
  if (LLVMIsAFunction(global))
    return format("((global uchar *)%" PRIu64 "UL)", function_number(variables, global));
  if (is_shared_variable(global))
    return shared_array(e, global);
  const Variable *variable = map_get(&variables->by_global, global);
  if (!variable) {
    error_at(e->instruction,
             "undefined device variable '%s'; if another file defines it, compile "
             "with -rdc=true",
             display_name(global));
    return "0";
  }
  *(variable->read_only ? &e->uses.constants : &e->uses.variables) = true;
  return format("((global uchar *)cs_%s + %" PRIu64 ")",
                variable->read_only ? "constants" : "variables", variable->offset);
}

static const char *number(Part part, uint64_t low, uint64_t high) {
  if (part.kind == PART_POINTER)
    return "((global uchar *)0)";
  if (part.kind == PART_INTEGER)
    return part.bits > 64 ? format("((ulong2)(%" PRIu64 "UL, %" PRIu64 "UL))", low, high)
                          : format("%" PRIu64 "%s", low, part.bits > 32 ? "UL" : "U");
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } real = {low};
  double value = part.bits == 32 ? real.narrow : real.wide;
  if (!isfinite(value))
    return format(part.bits == 32 ? "as_float(%#" PRIx64 "U)" : "as_double(%#" PRIx64 "UL)", low);
  return format(signbit(value) ? "(%a%s)" : "%a%s", value, part.bits == 32 ? "f" : "");
}

static const char *constant_expression(Emitter *e, LLVMValueRef value, unsigned part) {
  switch (opcode_of(value)) {
  case LLVMGetElementPtr:
    return address_expression(e, value);
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMXor:
    return binary_expression(e, value, part);
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
    return cast_expression(e, value, part);
  default:
    refuse(e, "this constant expression");
    return "0";
  }
}

static const char *element_of_constant(Emitter *e, LLVMValueRef value, unsigned part) {
  for (unsigned i = 0;; i++) {
    LLVMValueRef element = LLVMGetAggregateElement(value, i);
    if (!element) {
      refuse(e, "this constant");
      return "0";
    }
    unsigned count = shape_of_value(e, element).count;
    if (part < count)
      return operand_in(e, element, part, spaces_of(e->kernel, value));
    part -= count;
  }
}

const char *operand(Emitter *e, LLVMValueRef value, unsigned part) {
  if (!LLVMIsAConstant(value))
    return variable(e, value, part);
  Part scalar = shape_of_value(e, value).parts[part];
  if (LLVMIsUndef(value) || LLVMIsNull(value))
    return number(scalar, 0, 0);
  if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value))
    return number(scalar, constant_word(value, 0), constant_word(value, 1));
  if (LLVMIsAGlobalValue(value))
    return global_address(e, value);
  if (LLVMIsAConstantExpr(value))
    return format("(%s)", constant_expression(e, value, part));
  return element_of_constant(e, value, part);
}

const char *operand_in(Emitter *e, LLVMValueRef value, unsigned part, Spaces spaces) {
  const char *text = operand(e, value, part);
  if (shape_of_value(e, value).parts[part].kind != PART_POINTER)
    return text;
  return convert_pointer(e, text, spaces_of(e->kernel, value), spaces);
}
