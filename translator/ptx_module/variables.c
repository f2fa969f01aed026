/* Declarations, and the variables that outlive a function. */
#include "reader.h"

#define MAX_BYTES (UINT64_C(1) << 36)
enum { MAX_ALIGNMENT = 1 << 16 };

static unsigned read_alignment(Reader *r, ptx_parser *p) {
  uint64_t alignment = ptx_parse_expression(p, 0, 0);
  check(r, p);
  if (!alignment || alignment & (alignment - 1) || alignment > MAX_ALIGNMENT)
    reject(r, "an alignment must be a power of two, up to %d", MAX_ALIGNMENT);
  return (unsigned)alignment;
}

Declaration read_declaration(Reader *r, ptx_parser *p, Space space) {
  Declaration d = {.space = space, .width = 1};
  while (ptx_parse_accept(p, '.')) {
    ptx_text word = ptx_parse_word(p, false);
    const ptx_type *type = ptx_type_named(word);
    int vector = ptx_find_word("v2 v4", word);
    check(r, p);
    if (type && !d.type.bits) {
      d.type = *type;
    } else if (vector >= 0) {
      d.width = 2 << vector;
    } else if (ptx_text_is(word, "align")) {
      /* After .ptr, this and a space describe what is pointed at. */
      unsigned alignment = read_alignment(r, p);
      d.alignment = d.is_pointer ? d.alignment : alignment;
    } else if (ptx_text_is(word, "ptr") && space == PARAMETER) {
      d.is_pointer = true;
      take_directive(p, "global const");
    } else if (ptx_text_is(word, "attribute") && ptx_parse_accept(p, '(') &&
               take_directive(p, "managed") == 0 && ptx_parse_accept(p, ')')) {
      d.is_managed = true;
    } else {
      reject(r, "'.%.*s' is not supported in this declaration", PTX_TEXT(word));
    }
  }
  if (!d.type.bits || (d.type.class == PTX_PREDICATE && space != REGISTER))
    reject(r, "the declaration has no type that its space can hold");
  if (!d.alignment)
    d.alignment = d.width * ((d.type.bits + 7) / 8);
  read_declarator(r, p, &d);
  return d;
}

void read_declarator(Reader *r, ptx_parser *p, Declaration *d) {
  d->name = ptx_parse_name(p);
  d->rank = 0;
  for (; ptx_parse_accept(p, '['); ptx_parse_expect(p, ']', "expected ']'")) {
    if (d->rank == MAX_DIMENSIONS - 1)
      reject(r, "an array has too many dimensions");
    bool is_open = !d->rank && ptx_parse_peek(p) == ']';
    d->sizes[d->rank++] = is_open ? 0 : ptx_parse_expression(p, 0, 0);
  }
  if (d->width > 1)
    d->sizes[d->rank++] = d->width;
  check(r, p);
  d->count = 1;
  for (unsigned i = d->rank; i--;)
    if (__builtin_mul_overflow(d->count, d->sizes[i], &d->count) || d->count > MAX_BYTES / 16 ||
        (i && !d->count))
      reject(r, "'%.*s' has a size that is not supported", PTX_TEXT(d->name));
}

/* An initial value is runs of bytes, zeros and addresses. */
typedef struct {
  Reader *r;
  const Declaration *d;
  List fields;
  Text bytes;     /* since the last field */
  uint64_t count; /* of elements so far */
} Initial;

static void add_field(Initial *in, LLVMValueRef field) {
  if (in->bytes.size)
    list_add(&in->fields,
             LLVMConstStringInContext2(in->r->s.context, in->bytes.data, in->bytes.size, true));
  in->bytes.size = 0;
  list_add(&in->fields, field);
}

static void pad_to(Initial *in, uint64_t count) {
  uint64_t bytes = (count - in->count) * (in->d->type.bits / 8);
  add_field(in, LLVMConstNull(LLVMArrayType2(ptx_int(&in->r->s, 8), bytes)));
  in->count = count;
}

/* Only a shared variable's address differs from its generic one, and it cannot be named here. */
static LLVMValueRef read_address(Reader *r, ptx_parser *p) {
  ptx_text name = ptx_parse_name(p);
  if (ptx_text_is(name, "generic") && ptx_parse_accept(p, '(')) {
    name = ptx_parse_name(p);
    ptx_parse_expect(p, ')', "expected ')'");
  }
  uint64_t offset = ptx_parse_peek(p) == '+' ? ptx_parse_expression(p, 0, 0) : 0;
  check(r, p);
  LLVMValueRef base = ptx_register_value(&r->s, &(ptx_term){.name = name});
  if (!base || !LLVMIsAConstant(base) ||
      (!LLVMIsAGlobalValue(base) && is_shared_variable(LLVMGetOperand(base, 0))))
    reject(r, "'%.*s' is not a function or a variable in global memory", PTX_TEXT(name));
  LLVMValueRef step = LLVMConstInt(ptx_int(&r->s, 64), offset, false);
  return LLVMConstGEP2(ptx_int(&r->s, 8), base, &step, 1);
}

static void read_element(Initial *in, ptx_parser *p) {
  Reader *r = in->r;
  ptx_type type = in->d->type;
  in->count++;
  if (ptx_parse_at_name(p)) {
    if (type.bits != 64)
      reject(r, "an address needs a type of 64 bits");
    add_field(in, read_address(r, p));
    return;
  }
  ptx_term term = ptx_parse_term(p);
  if (ptx_parse_peek(p) == '(')
    ptx_parse_fail(p, "a byte of an address is not supported");
  if (ptx_is_narrow(type) || type.bits > 64)
    reject(r, "a variable of type .%s cannot have an initial value", type.name);
  LLVMValueRef bits = ptx_bits_of(&r->s, ptx_read_term(&r->s, &term, type));
  check(r, p);
  uint64_t value = LLVMConstIntGetZExtValue(bits);
  text_append(&in->bytes, &value, type.bits / 8);
}

/* A list that ends early leaves zeros. */
static void read_values(Initial *in, ptx_parser *p, unsigned dimension) {
  const Declaration *d = in->d;
  if (dimension == d->rank) {
    read_element(in, p);
    return;
  }
  uint64_t step = 1, start = in->count, given = 0;
  for (unsigned i = dimension + 1; i < d->rank; i++)
    step *= d->sizes[i];
  ptx_parse_expect(p, '{', "expected '{'");
  do {
    if (d->sizes[dimension] && given == d->sizes[dimension])
      ptx_parse_fail(p, "there are too many initial values");
    check(in->r, p);
    read_values(in, p, dimension + 1);
    given++;
  } while (ptx_parse_accept(p, ','));
  ptx_parse_expect(p, '}', "expected '}'");
  if (given < d->sizes[dimension])
    pad_to(in, start + step * d->sizes[dimension]);
}

static LLVMValueRef initial_value(Reader *r, ptx_parser *p, const Declaration *d) {
  if (!ptx_parse_accept(p, '='))
    return LLVMConstNull(LLVMArrayType2(ptx_int(&r->s, 8), bytes_of(d)));
  if (d->space == SHARED)
    reject(r, "a shared variable cannot have an initial value");
  Initial in = {.r = r, .d = d};
  read_values(&in, p, 0);
  pad_to(&in, in.count);
  return LLVMConstStructInContext(r->s.context, (LLVMValueRef *)in.fields.items,
                                  (unsigned)in.fields.count, true);
}

LLVMValueRef define_variable(Reader *r, ptx_parser *p, const char *name, const Declaration *d,
                             LLVMLinkage linkage) {
  static const unsigned spaces[] = {
      [SHARED] = IR_SHARED_SPACE, [GLOBAL] = IR_GLOBAL_SPACE, [CONSTANT] = IR_CONSTANT_SPACE};
  LLVMModuleRef module = r->s.module;
  LLVMTypeRef bytes = LLVMArrayType2(ptx_int(&r->s, 8), bytes_of(d));
  LLVMValueRef old = LLVMGetNamedGlobal(module, name);
  if (LLVMGetNamedFunction(module, name) ||
      (old && (LLVMGetPointerAddressSpace(LLVMTypeOf(old)) != spaces[d->space] ||
               (linkage != EXTERN && !LLVMIsDeclaration(old)))))
    reject(r, "'%s' is declared twice", name);
  /* Its own initial value may name it. */
  if (!old)
    old = LLVMAddGlobalInAddressSpace(module, bytes, name, spaces[d->space]);
  if (LLVMGetAlignment(old) < d->alignment)
    LLVMSetAlignment(old, d->alignment);
  if (linkage == EXTERN)
    return old;

  LLVMValueRef value = initial_value(r, p, d);
  LLVMValueRef variable =
      LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), "", spaces[d->space]);
  LLVMSetInitializer(variable, d->space == SHARED ? LLVMGetUndef(bytes) : value);
  LLVMSetAlignment(variable, LLVMGetAlignment(old));
  LLVMSetLinkage(variable, linkage);
  if (d->is_managed)
    LLVMSetSection(variable, "cudashim.managed");
  LLVMReplaceAllUsesWith(old, variable);
  LLVMDeleteGlobal(old);
  LLVMSetValueName2(variable, name, strlen(name));
  return variable;
}
