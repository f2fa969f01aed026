/* The call instruction. Its own arguments give the callee's type, by the rules of functions.c, so
 * a call through a register needs no prototype. */
#include "reader.h"

/* What the driver provides. In the types, p is a pointer and i an integer; the result comes first.
 */
static const struct {
  const char *name, *ours, *types;
} system_calls[] = {
    {"vprintf", "vprintf", "ipp"},
    {"malloc", "__cs_malloc", "pi"},
    {"free", "__cs_free", "-p"},
    {"__assertfail", "__cs_assert", "-ppip"},
};

void pass_by_value(Reader *r, LLVMValueRef function_or_call, unsigned position, uint64_t bytes,
                   unsigned alignment) {
  LLVMContextRef context = r->s.context;
  LLVMAttributeRef attributes[] = {
      LLVMCreateTypeAttribute(context, LLVMGetEnumAttributeKindForName("byval", strlen("byval")),
                              LLVMArrayType2(ptx_int(&r->s, 8), bytes)),
      LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName("align", strlen("align")),
                              alignment)};
  for (size_t i = 0; i < COUNT_OF(attributes); i++)
    (LLVMIsAFunction(function_or_call) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        function_or_call, position + 1, attributes[i]);
}

static List read_terms(ptx_parser *p) {
  List all = {0};
  if (ptx_parse_accept(p, ')'))
    return all;
  do {
    ptx_term *term = NEW(ptx_term, 1);
    *term = ptx_parse_term(p);
    list_add(&all, term);
  } while (ptx_parse_accept(p, ','));
  ptx_parse_expect(p, ')', "expected ')'");
  return all;
}

/* A register or a .param variable that a call reads or writes. */
typedef struct {
  LLVMValueRef memory; /* null for a register or a constant */
  LLVMTypeRef type;
} Slot;

static Slot slot_of(Reader *r, const ptx_term *term) {
  LLVMValueRef value = ptx_register_value(&r->s, term);
  if (LLVMIsAAllocaInst(value))
    return (Slot){value, LLVMGetAllocatedType(value)};
  if (value && contains_pointer(LLVMTypeOf(value)))
    reject(r, "'%.*s' must first be copied to a .param variable", PTX_TEXT(term->name));
  return (Slot){NULL, value ? ptx_int(&r->s, ptx_width(value)) : NULL};
}

static bool is_array(Slot slot) { return slot.type && !integer_bits(slot.type); }

/* `wanted` is the callee's type for it, if that is known. */
static LLVMValueRef argument_of(Reader *r, const ptx_term *term, LLVMTypeRef wanted) {
  Slot slot = slot_of(r, term);
  if (slot.memory)
    return is_array(slot) ? slot.memory : LLVMBuildLoad2(r->s.builder, slot.type, slot.memory, "");
  LLVMTypeRef type = slot.type ? slot.type : wanted;
  unsigned bits = type && integer_bits(type) ? integer_bits(type) : 32;
  return ptx_read_term(&r->s, term, bits == 1 ? ptx_pred : ptx_resized(ptx_b32, bits));
}

static void write_result(Reader *r, const ptx_term *term, LLVMValueRef value) {
  Slot slot = slot_of(r, term);
  if (slot.memory)
    LLVMBuildStore(r->s.builder, value, slot.memory);
  else
    ptx_write_term(&r->s, term, ptx_b32, value);
}

static LLVMValueRef call_system(Reader *r, size_t row, LLVMValueRef *arguments) {
  ptx_state *s = &r->s;
  const char *types = system_calls[row].types;
  LLVMTypeRef pointer = LLVMPointerTypeInContext(s->context, 0);
  unsigned count = (unsigned)strlen(types) - 1;
  for (unsigned i = 0; i < count; i++)
    if (types[i + 1] == 'p')
      arguments[i] = ptx_reinterpret(s, arguments[i], pointer, false);
  arguments[count] = NULL;
  LLVMValueRef result = ptx_call(s, system_calls[row].ours,
                                 *types == 'p'   ? pointer
                                 : *types == 'i' ? ptx_int(s, 32)
                                                 : NULL,
                                 arguments);
  return *types == '-' ? result : ptx_bits_of(s, result);
}

static LLVMValueRef build_call(Reader *r, LLVMValueRef callee, LLVMTypeRef result, List arguments) {
  LLVMValueRef *values = (LLVMValueRef *)arguments.items;
  LLVMTypeRef *types = NEW(LLVMTypeRef, arguments.count);
  for (size_t i = 0; i < arguments.count; i++)
    types[i] = LLVMTypeOf(values[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, (unsigned)arguments.count, false);
  if (LLVMIsAFunction(callee) && (LLVMGlobalGetValueType(callee) != type || is_kernel(callee)))
    reject(r, "the call does not match the declaration of '%s'", name_of(callee));
  for (size_t i = 0; LLVMIsAFunction(callee) && i < COUNT_OF(system_calls); i++)
    if (equal(name_of(callee), system_calls[i].name) && LLVMIsDeclaration(callee)) {
      const char *wanted = system_calls[i].types;
      if (arguments.count + 1 < strlen(wanted) || (*wanted == '-') != !integer_bits(result))
        reject(r, "'%s' is declared wrongly", name_of(callee));
      return call_system(r, i, values);
    }
  return LLVMBuildCall2(r->s.builder, type, callee, values, (unsigned)arguments.count, "");
}

void lower_call(Reader *r) {
  ptx_state *s = &r->s;
  ptx_parser p = {.at = s->statement.rest};
  List results = {0}, given = {0}, arguments = {0};
  if (ptx_parse_accept(&p, '(')) {
    results = read_terms(&p);
    ptx_parse_expect(&p, ',', "expected ','");
  }
  ptx_term target = ptx_parse_term(&p);
  while (ptx_parse_accept(&p, ','))
    if (ptx_parse_accept(&p, '('))
      given = read_terms(&p);
    else
      ptx_parse_name(&p); /* a prototype, or a list of targets */
  ptx_parse_expect(&p, ';', "expected ';'");
  LLVMValueRef callee = ptx_generic_pointer(s, &target);
  check(r, &p);

  LLVMTypeRef result = LLVMVoidTypeInContext(s->context);
  for (size_t i = 0; i < results.count; i++) {
    Slot slot = slot_of(r, results.items[i]);
    if (!slot.type)
      reject(r, "a result of the call is not a register or a .param variable");
    if (results.count == 1 && !is_array(slot))
      result = slot.type;
    else
      list_add(&arguments, slot.memory ? slot.memory : ptx_variable(s, slot.type));
  }
  unsigned hidden = (unsigned)arguments.count;
  for (unsigned i = hidden; i < hidden + given.count; i++) {
    bool declared = LLVMIsAFunction(callee) && i < LLVMCountParams(callee);
    list_add(&arguments, argument_of(r, given.items[i - hidden],
                                     declared ? LLVMTypeOf(LLVMGetParam(callee, i)) : NULL));
  }
  check(r, NULL);
  LLVMValueRef call = build_call(r, callee, result, arguments);
  for (unsigned i = 0; i < given.count; i++) {
    Slot slot = slot_of(r, given.items[i]);
    if (is_array(slot))
      pass_by_value(r, call, hidden + i,
                    LLVMGetArrayLength2(slot.type) * integer_bits(LLVMGetElementType(slot.type)) /
                        8,
                    LLVMGetAlignment(slot.memory));
  }
  for (size_t i = 0; i < results.count; i++) {
    Slot slot = slot_of(r, results.items[i]);
    if (!hidden)
      write_result(r, results.items[i], call);
    else if (!slot.memory)
      write_result(r, results.items[i],
                   LLVMBuildLoad2(s->builder, slot.type, arguments.items[i], ""));
  }
}
