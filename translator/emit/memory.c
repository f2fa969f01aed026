/* Loads, stores, copies and fills. A value moves as words of 1, 2, 4 or 8 bytes, two or four at a
 * time where the alignment allows. */
#include "emit.h"

#include <inttypes.h>

/* A longer copy or fill calls a helper. */
enum { MOST_INLINE_WORDS = 64 };

Access access_through(Emitter *e, LLVMValueRef pointer, const char *bytes) {
  Spaces all = spaces_of(e->kernel, pointer);
  need(e, "pointer");
  return (Access){.pointer = operand(e, pointer, 0),
                  .bytes = bytes,
                  .all = all,
                  .left = all & SPACE_ANY ? all & SPACE_ANY : SPACE_GLOBAL};
}

bool next_case(Emitter *e, Access *a) {
  bool several = is_tagged(a->all & SPACE_ANY), started = a->space != NULL;
  if (!a->left) {
    if (several)
      statement(e, "}");
    return false;
  }
  /* Global comes last, as the case for every other tag. */
  Spaces space = a->left & SPACE_PRIVATE  ? SPACE_PRIVATE
                 : a->left & SPACE_SHARED ? SPACE_SHARED
                                          : SPACE_GLOBAL;
  a->left &= ~space;
  a->space = space_name(space);
  if (several && a->left)
    statement(e, "%sif (CS_SPACE(%s) == %d) {", started ? "} else " : "", a->pointer,
              space == SPACE_SHARED ? 1 : 2);
  else if (several)
    statement(e, "%s{", started ? "} else " : "");
  a->address = convert_pointer(e, a->pointer, a->all, space);
  if (space == SPACE_GLOBAL && e->kernel->indirect)
    a->address = format("CS_AT(%s, %s)", a->address, a->bytes);
  return true;
}

typedef struct {
  const char *type;
  unsigned bytes;
  uint64_t offset;
  const char *value;
} Word;

typedef struct {
  Word *words;
  size_t count;
  unsigned alignment;
  bool is_volatile;
} Transfer;

static void add_words(Text *words, uint64_t offset, uint64_t bytes, unsigned widest) {
  static const char *const types[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
  for (unsigned size = widest; size; size /= 2)
    for (; bytes >= size; bytes -= size, offset += size)
      text_append(words, &(Word){types[size], size, offset, NULL}, sizeof(Word));
}

static Transfer transfer_of(const Text *words, unsigned alignment, bool is_volatile) {
  return (Transfer){(Word *)words->data, words->size / sizeof(Word), alignment, is_volatile};
}

static Transfer plan_value(Emitter *e, LLVMTypeRef type, unsigned alignment, bool is_volatile) {
  Shape shape = shape_of(e, type);
  Text words = {0};
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && shape.parts[0].bits < 32) {
    add_words(&words, 0, LLVMStoreSizeOfType(e->kernel->layout, type),
              alignment < 4 ? alignment : 4);
    return transfer_of(&words, alignment, is_volatile);
  }
  for (unsigned i = 0; i < shape.count; i++) {
    Part part = shape.parts[i];
    if (part.position % 8)
      refuse(e, "a vector of this element type in memory");
    /* A misaligned part is cut into aligned words: NVIDIA's compiler gets packed structs wrong. */
    uint64_t offset = part.position / 8, low_bits = offset | alignment | 8;
    unsigned widest = (unsigned)(low_bits & -low_bits), bytes = (part.bits + 7) / 8;
    if (part.kind == PART_FLOAT && widest >= bytes)
      text_append(&words, &(Word){c_type(part, 0), bytes, offset, NULL}, sizeof(Word));
    else
      add_words(&words, offset, bytes, widest);
  }
  return transfer_of(&words, alignment, is_volatile);
}

static bool is_aligned(const Transfer *t, uint64_t offset, unsigned bytes) {
  return t->alignment >= bytes && offset % bytes == 0;
}

/* How many words, from this one, make one access. */
static unsigned run_length(const Transfer *t, size_t first) {
  const Word *word = &t->words[first];
  unsigned alike = 1;
  while (alike < 4 && first + alike < t->count && !strcmp(word[alike].type, word->type) &&
         word[alike].offset == word->offset + (uint64_t)alike * word->bytes)
    alike++;
  for (unsigned count = 4; count > 1; count /= 2)
    if (count <= alike && count * word->bytes <= 16 &&
        is_aligned(t, word->offset, count * word->bytes))
      return count;
  return 1;
}

static const char *word_address(const Access *a, const Word *word) {
  return word->offset ? format("%s + %" PRIu64, a->address, word->offset) : a->address;
}

static const char *place(const Transfer *t, const Access *a, const Word *word, unsigned count) {
  const char *qualifier = t->is_volatile ? "volatile " : "", *address = word_address(a, word);
  return format("*(%s%s cs_%s%s *)(%s)", qualifier, a->space, word->type,
                count > 1 ? format("%u", count) : "", address);
}

/* Another block may read or write it while this kernel runs. */
static bool is_contended(const Emitter *e, const Transfer *t, const Access *a) {
  return (t->is_volatile || e->kernel->hands_over) && equal(a->space, "global");
}

/* The arguments of CS_READ and CS_WRITE. */
static const char *contended(Emitter *e, const Transfer *t, const Access *a, const Word *word,
                             unsigned count) {
  need(e, "fence");
  return format("%s, %s%s, %u, %s", t->is_volatile ? "volatile" : "", word->type,
                count > 1 ? format("%u", count) : "", count * word->bytes, word_address(a, word));
}

static const char *read_run(Emitter *e, const Transfer *t, const Access *a, const Word *word,
                            unsigned count) {
  Access source = *a;
  if (equal(a->space, "global") && !e->for_people)
    source.address = format("CS_GUARDED(%s)", a->address);
  a = &source;
  if (is_contended(e, t, a))
    return format("CS_READ(%s)", contended(e, t, a, word, count));
  if (count == 1 || t->is_volatile)
    return place(t, a, word, count);
  return format("CS_LOAD%u(%s, %s, %s)", count, a->space, word->type, word_address(a, word));
}

/* Gives each word the name of a variable in the enclosing C block. */
static void read_words(Emitter *e, Transfer *t, const Access *a) {
  for (size_t i = 0; i < t->count;) {
    Word *word = &t->words[i];
    unsigned count = run_length(t, i);
    const char *source = read_run(e, t, a, word, count);
    statement(e, "%s%s w%zu = %s;", word->type, count > 1 ? format("%u", count) : "", i, source);
    for (unsigned k = 0; k < count; k++)
      word[k].value = count > 1 ? format("w%zu.s%u", i, k) : format("w%zu", i);
    i += count;
  }
}

static void write_words(Emitter *e, const Transfer *t, const Access *a) {
  for (size_t i = 0; i < t->count;) {
    const Word *word = &t->words[i];
    unsigned count = run_length(t, i);
    Text values = {0};
    for (unsigned k = 0; k < count; k++)
      text_print(&values, "%s%s%s", k ? ", " : "", count > 1 ? format("(%s)", word->type) : "",
                 word[k].value);
    if (is_contended(e, t, a))
      statement(e, "CS_WRITE(%s, (%s%s)(%s));", contended(e, t, a, word, count), word->type,
                count > 1 ? format("%u", count) : "", values.data);
    else if (count == 1)
      statement(e, "%s = %s;", place(t, a, word, 1), values.data);
    else if (t->is_volatile)
      statement(e, "%s = (%s%u)(%s);", place(t, a, word, count), word->type, count, values.data);
    else
      statement(e, "CS_STORE%u(%s, %s, %s, %s);", count, a->space, word->type,
                word_address(a, word), values.data);
    i += count;
  }
}

static bool is_real(const Word *word) { return word->type[0] != 'u'; }

static Part part_of_word(const Word *word) {
  return (Part){is_real(word) ? PART_FLOAT : PART_INTEGER, 8 * word->bytes, 8 * word->offset};
}

/* Then the words need no cutting. */
static bool words_are_parts(const Transfer *t, Shape shape) {
  for (size_t i = 0; i < t->count && t->count == shape.count; i++)
    if (shape.parts[i].bits != 8 * t->words[i].bytes || shape.parts[i].kind == PART_POINTER)
      return false;
  return t->count == shape.count;
}

void load_through(Emitter *e, Access a, LLVMTypeRef type, unsigned alignment, bool is_volatile) {
  Transfer t = plan_value(e, type, alignment, is_volatile);
  bool direct = words_are_parts(&t, shape_of(e, type));
  while (next_case(e, &a)) {
    if (direct && t.count == 1) {
      assign(e, 0, read_run(e, &t, &a, t.words, 1));
      continue;
    }
    statement(e, "{");
    read_words(e, &t, &a);
    List pieces = {0};
    for (size_t i = 0; i < t.count; i++) {
      Part part = part_of_word(&t.words[i]);
      if (direct)
        assign(e, (unsigned)i, t.words[i].value);
      else
        add_piece(&pieces, to_bits(e, t.words[i].value, part, 0), part.bits, part.position);
    }
    if (!direct)
      assign_from_pieces(e, &pieces);
    statement(e, "}");
  }
}

static const char *size_of(const Emitter *e, LLVMTypeRef type) {
  return format("%llu", LLVMStoreSizeOfType(e->kernel->layout, type));
}

/* An aligned volatile access is what OpenCL 1.2 has for an atomic one. */
static bool must_happen(LLVMValueRef access) {
  return LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

void emit_load(Emitter *e) {
  LLVMValueRef load = e->instruction;
  LLVMTypeRef type = LLVMTypeOf(load);
  emit_ordering(e, LLVMGetOrdering(load), false);
  load_through(e, access_through(e, LLVMGetOperand(load, 0), size_of(e, type)), type,
               LLVMGetAlignment(load), must_happen(load));
  emit_ordering(e, LLVMGetOrdering(load), true);
}

void emit_store(Emitter *e) {
  LLVMValueRef store = e->instruction, value = LLVMGetOperand(store, 0);
  LLVMTypeRef type = LLVMTypeOf(value);
  Transfer t = plan_value(e, type, LLVMGetAlignment(store), must_happen(store));
  bool direct = words_are_parts(&t, shape_of(e, type));
  List pieces = direct ? (List){0} : pieces_of(e, value);
  for (size_t i = 0; i < t.count; i++) {
    Part part = part_of_word(&t.words[i]);
    t.words[i].value = direct
                           ? operand(e, value, (unsigned)i)
                           : from_bits(e, extract_bits(&pieces, part.position, part.bits), part, 0);
  }
  emit_ordering(e, LLVMGetOrdering(store), false);
  for (Access a = access_through(e, LLVMGetOperand(store, 1), size_of(e, type)); next_case(e, &a);)
    write_words(e, &t, &a);
}

unsigned argument_alignment(LLVMValueRef call, unsigned position) {
  LLVMAttributeRef stated = LLVMGetCallSiteEnumAttribute(
      call, position + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
  return stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : 1;
}

/* The words of a memcpy or memset that is short and of a known length, or none. */
static Transfer plan_bytes(const Emitter *e, LLVMValueRef call, unsigned alignment) {
  LLVMValueRef length = LLVMGetOperand(call, 2);
  unsigned widest = alignment < 4 ? alignment : alignment == 8 ? 8 : 4;
  Text words = {0};
  if (LLVMIsAConstantInt(length) &&
      constant_word(length, 0) <= (e->for_people ? 4 : MOST_INLINE_WORDS) * (uint64_t)widest)
    add_words(&words, 0, constant_word(length, 0), widest);
  return transfer_of(&words, alignment, !LLVMIsNull(LLVMGetOperand(call, 3)));
}

void emit_copy(Emitter *e, bool may_overlap) {
  LLVMValueRef call = e->instruction;
  unsigned to_alignment = argument_alignment(call, 0), from_alignment = argument_alignment(call, 1);
  Transfer t = plan_bytes(e, call, to_alignment < from_alignment ? to_alignment : from_alignment);
  const char *bytes = operand(e, LLVMGetOperand(call, 2), 0);
  for (Access from = access_through(e, LLVMGetOperand(call, 1), bytes); next_case(e, &from);) {
    statement(e, "{");
    t.alignment = from_alignment;
    read_words(e, &t, &from);
    t.alignment = to_alignment;
    for (Access to = access_through(e, LLVMGetOperand(call, 0), bytes); next_case(e, &to);) {
      write_words(e, &t, &to);
      if (t.count)
        continue;
      need(e, "memory");
      statement(e, "cs_mem%s_%s_%s(%s, %s, %s);", may_overlap ? "move" : "cpy", to.space,
                from.space, to.address, from.address,
                e->kernel->indirect ? format("CS_UNLESS_FAULTED(%s)", bytes) : bytes);
    }
    statement(e, "}");
  }
}

void emit_fill(Emitter *e) {
  LLVMValueRef call = e->instruction;
  Transfer t = plan_bytes(e, call, argument_alignment(call, 0));
  const char *byte = operand(e, LLVMGetOperand(call, 1), 0);
  const char *bytes = operand(e, LLVMGetOperand(call, 2), 0);
  for (size_t i = 0; i < t.count; i++)
    t.words[i].value = format("(%s)(%s * 0x0101010101010101UL)", t.words[i].type, byte);
  for (Access to = access_through(e, LLVMGetOperand(call, 0), bytes); next_case(e, &to);) {
    write_words(e, &t, &to);
    if (t.count)
      continue;
    need(e, "memory");
    statement(e, "cs_memset_%s(%s, %s, %s);", to.space, to.address, byte,
              e->kernel->indirect ? format("CS_UNLESS_FAULTED(%s)", bytes) : bytes);
  }
}
