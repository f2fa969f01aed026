/* Pointers as C has them. Each has one element type, which it takes from the array or the parameter
 * that it comes from. An access of that type is an index; emit/ writes any other through a type
 * that may alias. */
#include "readable.h"

#include <inttypes.h>

bool is_array(LLVMValueRef value) {
  return is_shared_variable(value) ||
         (LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)) &&
          constant_word(LLVMGetOperand(value, 0), 0) == 1);
}

static bool is_step(LLVMValueRef value) {
  return opcode_of(value) == LLVMGetElementPtr || opcode_of(value) == LLVMAddrSpaceCast;
}

static LLVMValueRef origin_of(LLVMValueRef pointer) {
  while (is_step(pointer))
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

bool is_typed_pointer(Readable *r, LLVMValueRef value) {
  if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
    return false;
  Spaces spaces = spaces_of(r->kernel, value);
  LLVMValueRef origin = origin_of(value);
  if (is_tagged(spaces) || spaces != spaces_of(r->kernel, origin) ||
      (r->kernel->indirect && !(spaces & (SPACE_SHARED | SPACE_PRIVATE))))
    return false;
  return !is_shared_variable(origin) ||
         variable_alignment(r->kernel->layout, origin) <= LARGEST_LOCAL_ALIGNMENT;
}

static const Element *scalar_element(const Readable *r, LLVMTypeRef type, bool is_signed) {
  static const char *const names[] = {
      [8] = "uchar", [16] = "ushort", [32] = "uint", [64] = "ulong"};
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned bits = integer_bits(type);
  const char *name = kind == LLVMFloatTypeKind    ? "float"
                     : kind == LLVMDoubleTypeKind ? "double"
                     : bits < COUNT_OF(names)     ? names[bits]
                                                  : NULL;
  if (!name)
    return NULL;
  Element *element = NEW(Element, 1);
  *element = (Element){type, name + is_signed, (unsigned)LLVMABISizeOfType(r->kernel->layout, type),
                       is_signed};
  return element;
}

static LLVMValueRef value_of_access(LLVMValueRef access) {
  return LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access;
}

/* That of the first access through it, or NULL. */
static const Element *accessed_element(const Readable *r, LLVMValueRef pointer, Map *seen) {
  const Element *found = NULL;
  map_put(seen, pointer, seen);
  FOR_USES (use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    const Element *element = NULL;
    if ((LLVMIsALoadInst(user) || LLVMIsAStoreInst(user) || LLVMIsAAtomicRMWInst(user)) &&
        address_operand(user) == pointer)
      element = scalar_element(r, LLVMTypeOf(value_of_access(user)),
                               is_used_as_signed(value_of_access(user)));
    else if ((is_step(user) || LLVMIsAPHINode(user)) && !map_get(seen, user))
      element = accessed_element(r, user, seen);
    if (element && !(found && found->is_signed))
      found = element;
  }
  return found;
}

static void find_origins(LLVMValueRef pointer, List *origins, Map *seen) {
  pointer = origin_of(pointer);
  if (map_get(seen, pointer) || LLVMIsUndef(pointer) || LLVMIsNull(pointer))
    return;
  map_put(seen, pointer, seen);
  if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer))
    list_add(origins, pointer);
  else
    for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
      find_origins(LLVMGetOperand(pointer, i), origins, seen);
}

static LLVMTypeRef type_of_array(LLVMValueRef array) {
  return LLVMIsAAllocaInst(array) ? LLVMGetAllocatedType(array) : LLVMGlobalGetValueType(array);
}

/* All of a kernel's dynamic shared arrays are one. */
static LLVMValueRef representative(Readable *r, LLVMValueRef origin) {
  if (!is_shared_variable(origin) || !LLVMIsDeclaration(origin))
    return origin;
  return r->dynamic_shared = r->dynamic_shared ? r->dynamic_shared : origin;
}

static const Element *element_of_origin(Readable *r, LLVMValueRef origin) {
  bool is_own = is_array(origin);
  for (unsigned i = 0; LLVMIsAArgument(origin) && i < LLVMCountParams(r->kernel->ir); i++)
    is_own |=
        LLVMGetParam(r->kernel->ir, i) == origin && r->kernel->parameters[i].kind == CS_ARG_POINTER;
  return is_own ? accessed_element(r, representative(r, origin), &(Map){0}) : NULL;
}

const Element *element_of(Readable *r, LLVMValueRef pointer) {
  pointer = origin_of(pointer);
  const Element *element = map_get(&r->elements, pointer);
  if (element)
    return element;
  List origins = {0};
  find_origins(pointer, &origins, &(Map){0});
  for (size_t i = 0; i < origins.count && (element || !i); i++) {
    const Element *next = element_of_origin(r, origins.items[i]);
    element = i && next && next->type != element->type ? NULL : next;
  }
  if (!element)
    element =
        scalar_element(r, LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(pointer))), false);
  map_put(&r->elements, pointer, (void *)element);
  return element;
}

bool is_only_read(LLVMValueRef pointer) {
  FOR_USES (use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsALoadInst(user) && !(is_step(user) && is_only_read(user)))
      return false;
  }
  return true;
}

typedef struct {
  LLVMValueRef index;
  uint64_t stride;
} Term;

typedef struct {
  LLVMValueRef base;
  List terms;
  int64_t fixed;
  uint64_t low_bits; /* of all that is added */
} Address;

static void add_term(void *context, LLVMValueRef index, uint64_t stride) {
  Address *address = context;
  Term *term = NEW(Term, 1);
  *term = (Term){index, stride};
  list_add(&address->terms, term);
  address->low_bits |= stride;
}

static Address take_apart(const Readable *r, LLVMValueRef pointer, bool defining) {
  if (!is_step(pointer) || !(defining || LLVMIsAConstant(pointer) || map_get(&r->folded, pointer)))
    return (Address){.base = pointer};
  Address address = take_apart(r, LLVMGetOperand(pointer, 0), false);
  if (opcode_of(pointer) == LLVMGetElementPtr) {
    int64_t fixed = element_offset(r->kernel->layout, pointer, add_term, &address);
    address.fixed += fixed;
    address.low_bits |= (uint64_t)fixed;
  }
  return address;
}

/* Every step must keep to whole elements, whether or not it is folded. */
static bool keeps_to_elements(const Readable *r, LLVMValueRef pointer, unsigned bytes) {
  for (; is_step(pointer); pointer = LLVMGetOperand(pointer, 0)) {
    Address step = {0};
    if (opcode_of(pointer) == LLVMGetElementPtr &&
        ((uint64_t)element_offset(r->kernel->layout, pointer, add_term, &step) | step.low_bits) %
            bytes)
      return false;
  }
  return true;
}

bool is_typed_access(Readable *r, LLVMValueRef access) {
  LLVMValueRef pointer = address_operand(access);
  if (!is_typed_pointer(r, pointer) || LLVMGetVolatile(access) ||
      LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
    return false;
  const Element *element = element_of(r, pointer);
  return element->type == LLVMTypeOf(value_of_access(access)) &&
         LLVMGetAlignment(access) >= element->bytes &&
         keeps_to_elements(r, pointer, element->bytes);
}

/* The bytes in one step along each of its dimensions, as Terms. */
static List dimensions_of(Readable *r, LLVMValueRef base) {
  Address rows = {0};
  unsigned bytes = element_of(r, base)->bytes;
  bool fixed = is_array(base) && (LLVMIsAAllocaInst(base) || !LLVMIsDeclaration(base));
  for (LLVMTypeRef type = fixed ? type_of_array(base) : NULL;
       type && LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type)) {
    uint64_t row = LLVMABISizeOfType(r->kernel->layout, LLVMGetElementType(type));
    if (row <= bytes || row % bytes)
      break;
    add_term(&rows, NULL, row);
  }
  add_term(&rows, NULL, bytes);
  return rows.terms;
}

const char *array_name(Readable *r, LLVMValueRef array) {
  bool shared = is_shared_variable(array);
  if (shared && LLVMIsDeclaration(array))
    use_dynamic_shared(&r->e, array);
  Local *local = local_of(r, array = representative(r, array), 0);
  if (local->name)
    return local->name;
  const Element *element = element_of(r, array);
  local->name = unique_name(r, source_name(array));
  if (shared && LLVMIsDeclaration(array)) {
    text_print(&r->dynamic_array, "\n  local %s *%s = (local %s *)cs_dynamic;", element->name,
               local->name, element->name);
    return local->name;
  }
  Text *out = &r->e.declarations;
  uint64_t bytes = LLVMABISizeOfType(r->kernel->layout, type_of_array(array));
  unsigned alignment =
      shared ? variable_alignment(r->kernel->layout, array) : LLVMGetAlignment(array);
  if (shared) {
    reserve_shared(&r->e, bytes, alignment);
    r->e.any_shared_array = local->name;
  } else {
    r->e.out->record.private_bytes += (uint32_t)bytes;
  }
  text_print(out, "  %s%s %s", shared ? "local " : "", element->name, local->name);
  List dimensions = dimensions_of(r, array);
  for (size_t i = 0; i < dimensions.count; i++) {
    uint64_t row = ((Term *)dimensions.items[i])->stride;
    text_print(out, "[%" PRIu64 "]", bytes ? (bytes + row - 1) / row : 1);
    bytes = row;
  }
  if (alignment > element->bytes)
    text_print(out, " __attribute__((aligned(%u)))", alignment);
  text_print(out, ";\n");
  return local->name;
}

const char *name_shared_array(Emitter *e, LLVMValueRef array) {
  Readable *r = (Readable *)e;
  return is_typed_pointer(r, array) ? format("((local uchar *)%s)", array_name(r, array)) : NULL;
}

/* C widens an index that stands alone. */
static Expression index_expression(Readable *r, LLVMValueRef index, bool alone) {
  LLVMOpcode opcode = opcode_of(index);
  if (alone && map_get(&r->folded, index) && (opcode == LLVMSExt || opcode == LLVMZExt) &&
      integer_bits(LLVMTypeOf(LLVMGetOperand(index, 0))) == 32) {
    LLVMValueRef narrow = LLVMGetOperand(index, 0);
    return value_expression(
        r, narrow,
        callee_of(narrow) && starts_with(name_of(callee_of(narrow)), SPECIAL_REGISTER) ? ANY_SIGN
        : opcode == LLVMSExt                                                           ? SIGNED
                                                                                       : UNSIGNED);
  }
  unsigned bits = integer_bits(LLVMTypeOf(index));
  if (bits == 64)
    return value_expression(r, index, ANY_SIGN);
  const char *text = operand(&r->e, index, 0);
  return (Expression){
      .text = format("(long)%s", bits > 64 ? format("%s.x", text) : as_signed(&r->e, text, bits)),
      .level = UNARY};
}

/* Takes from an address what it has in whole units, and gives their number. */
static Expression take_units(Readable *r, Address *address, uint64_t unit) {
  List taken = {0}, left = {0};
  for (size_t i = 0; i < address->terms.count; i++)
    list_add(((Term *)address->terms.items[i])->stride % unit ? &left : &taken,
             address->terms.items[i]);
  address->terms = left;
  int64_t fixed = address->fixed / (int64_t)unit;
  address->fixed %= (int64_t)unit;
  if (taken.count == 1 && !fixed && ((Term *)taken.items[0])->stride == unit)
    return index_expression(r, ((Term *)taken.items[0])->index, true);
  List terms = {0};
  for (size_t i = 0; i < taken.count; i++) {
    const Term *term = taken.items[i];
    const char *index = bracketed(index_expression(r, term->index, false), PRODUCT);
    list_add(&terms,
             term->stride == unit ? index : format("%s * %" PRIu64, index, term->stride / unit));
  }
  if (fixed || !terms.count)
    list_add(&terms, format("%" PRId64, fixed));
  return (Expression){.text = join(terms, " + "), .level = terms.count > 1 ? SUM : PRODUCT};
}

static Expression base_of(Readable *r, const Address *address) {
  LLVMValueRef base = address->base;
  if (map_get(&r->folded, base) && !is_array(base))
    return work_out(r, base);
  return (Expression){.text = is_array(base)          ? array_name(r, base)
                              : LLVMIsAConstant(base) ? operand(&r->e, base, 0)
                                                      : use_local(r, base, 0)->name};
}

static const char *indexed(Readable *r, Address address) {
  const char *text = bracketed(base_of(r, &address), PRIMARY);
  List dimensions = dimensions_of(r, address.base);
  for (size_t i = 0; i < dimensions.count; i++)
    text =
        format("%s[%s]", text, take_units(r, &address, ((Term *)dimensions.items[i])->stride).text);
  return text;
}

const char *place_of_access(Readable *r, LLVMValueRef access) {
  return indexed(r, take_apart(r, address_operand(access), false));
}

static Expression cast_pointer(const char *space, const char *element, Expression pointer) {
  return (Expression){.text = format("(%s %s *)%s", space, element, bracketed(pointer, UNARY)),
                      .level = UNARY};
}

static Expression plus(Readable *r, Expression pointer, Address *address, unsigned unit) {
  if (!address->terms.count && !address->fixed)
    return pointer;
  const char *steps = bracketed(take_units(r, address, unit), PRODUCT);
  return (Expression){.text = format("%s + %s", bracketed(pointer, SUM), steps), .level = SUM};
}

Expression address_of(Readable *r, LLVMValueRef pointer, bool defining, const Element *wanted) {
  Address address = take_apart(r, pointer, defining);
  const Element *own = element_of(r, address.base);
  const char *space = space_name(spaces_of(r->kernel, pointer)), *type = own->name;
  Expression result;
  if (address.low_bits % own->bytes) {
    result = plus(r, cast_pointer(space, type = "uchar", base_of(r, &address)), &address, 1);
  } else if (dimensions_of(r, address.base).count > 1) {
    result = (Expression){.text = format("&%s", indexed(r, address)), .level = UNARY};
  } else {
    result = plus(r, base_of(r, &address), &address, own->bytes);
  }
  bool drops_const = wanted && !is_array(address.base) && !LLVMIsAConstant(address.base) &&
                     is_only_read(address.base);
  wanted = wanted ? wanted : own;
  return equal(type, wanted->name) && !drops_const ? result
                                                   : cast_pointer(space, wanted->name, result);
}
