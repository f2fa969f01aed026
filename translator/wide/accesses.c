/* Loads, stores and atomics at addresses that differ between lanes. Neighbouring words are one
 * vector access. All else calls a function of lanes_memory.cl, so that the driver has little code
 * to build; the text asks for the instances that it uses. */
#include "wide.h"

#include <inttypes.h>

/* `count` words that lie side by side in each lane's value. */
typedef struct {
  unsigned bytes, count;
  uint64_t offset;
} Run;

static const char *word_type(unsigned bytes) {
  static const char *const types[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
  return types[bytes];
}

static void define(Wide *w, const char *instance) { add_instance(w, "lanes_memory", instance); }

const char *stepping_of(Wide *w, Form form) {
  if (!form.scale)
    return format("0U, 1, %" PRId64, form.stride);
  return format("%s, %" PRId64 ", %" PRId64, narrow_variable(w, form.narrow_holder),
                form.stride / form.scale, form.scale);
}

/* An address as a sum of what a row agrees on and one 32-bit index, times a scale. */
typedef struct {
  Wide *w;
  Text level;
  LLVMValueRef widened;
  uint64_t scale;
  bool failed;
} Indexed;

static void add_term(void *context, LLVMValueRef term, uint64_t scale) {
  Indexed *sum = context;
  LLVMOpcode opcode = opcode_of(term);
  bool by_number =
      (opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstantInt(LLVMGetOperand(term, 1));
  if (is_level(form_of(sum->w, term))) {
    text_print(&sum->level, " + (ulong)%s * %" PRIu64 "UL", operand(&sum->w->e, term, 0), scale);
  } else if (opcode == LLVMGetElementPtr) {
    add_term(sum, LLVMGetOperand(term, 0), 1);
    int64_t fixed = element_offset(sum->w->kernel->layout, term, add_term, sum);
    text_print(&sum->level, " + %" PRIu64 "UL", (uint64_t)fixed);
  } else if (opcode == LLVMAddrSpaceCast) {
    add_term(sum, LLVMGetOperand(term, 0), 1);
  } else if (opcode == LLVMAdd && !sum->failed) {
    add_term(sum, LLVMGetOperand(term, 0), scale);
    add_term(sum, LLVMGetOperand(term, 1), scale);
  } else if (by_number) {
    uint64_t number = constant_word(LLVMGetOperand(term, 1), 0);
    add_term(sum, LLVMGetOperand(term, 0),
             opcode == LLVMMul ? scale * number : scale << number % 64);
  } else {
    unsigned bits = opcode == LLVMSExt || opcode == LLVMZExt
                        ? integer_bits(LLVMTypeOf(LLVMGetOperand(term, 0)))
                        : 0;
    sum->failed |= sum->widened || !(bits == 32 || (bits > 1 && bits < 32 && opcode == LLVMZExt));
    sum->widened = term;
    sum->scale = scale;
  }
}

/* Tells the helpers where the lanes' words are. Returns the name of that form, and gives the
 * arguments that go with it. */
static const char *describe_places(Wide *w, LLVMValueRef pointer, uint64_t offset,
                                   const char **arguments) {
  Emitter *e = &w->e;
  Form form = form_of(w, pointer);
  if (form.spread != PER_LANE) {
    statement(e, "CS_AT_STRIDED((ulong)%s + %" PRIu64 ", %s)", operand(e, pointer, 0), offset,
              form.scale ? narrow_variable(w, form.narrow_holder) : "0");
    *arguments = format("%" PRId64 ", %" PRId64, form.scale ? form.stride / form.scale : 1,
                        form.scale ? form.scale : form.stride);
    return "strided";
  }
  Indexed sum = {.w = w};
  add_term(&sum, pointer, 1);
  if (sum.failed || !sum.widened) {
    statement(e, "cs_at.address = %s + %" PRIu64 ";", vector_of(w, pointer, 0), offset);
    *arguments = "0, 0";
    return "anywhere";
  }
  /* An unsigned index is a signed one that counts from the middle. */
  LLVMValueRef index = LLVMGetOperand(sum.widened, 0);
  bool biased = LLVMIsAZExtInst(sum.widened) && !LLVMGetNNeg(sum.widened) &&
                integer_bits(LLVMTypeOf(index)) == 32;
  statement(e, "CS_AT_INDEXED(%" PRIu64 "UL%s, %s%s)", offset + (biased ? sum.scale << 31 : 0),
            text_string(&sum.level), vector_of(w, index, 0), biased ? " ^ 0x80000000U" : "");
  *arguments = format("0, %" PRId64, (int64_t)sum.scale);
  return "indexed";
}

static void call_helper(Wide *w, const char *job, LLVMValueRef pointer, Run run) {
  const char *arguments, *form = describe_places(w, pointer, run.offset, &arguments);
  const char *type = word_type(run.bytes);
  define(w, format("CS_DEFINE_%s(%s, %s, %u)", job, form, type, run.count));
  statement(&w->e, "cs_%s_%s_%s%u(&cs_at, %s, %s);", job, form, type, run.count, arguments,
            active_lanes(w));
}

static bool is_contiguous(const Wide *w, LLVMValueRef pointer, Run run) {
  return run.count == 1 && form_of(w, pointer).stride == run.bytes;
}

/* The arguments of CS_LOAD_ROWS and CS_STORE_ROWS. */
static const char *rows(Wide *w, LLVMValueRef pointer, Run run) {
  define(w, format("CS_DEFINE_rows(%s)", word_type(run.bytes)));
  return format("%s, (ulong)%s + %" PRIu64 ", %s, %s", word_type(run.bytes),
                operand(&w->e, pointer, 0), run.offset, active_lanes(w),
                stepping_of(w, form_of(w, pointer)));
}

static void fetch_ahead(Wide *w, LLVMValueRef pointer, Run run) {
  if (form_of(w, pointer).stride == (int64_t)run.bytes * run.count &&
      map_get(&w->global_accesses, w->e.instruction))
    statement(&w->e, "CS_FETCH_AHEAD(%u, (ulong)%s)", run.bytes * run.count,
              operand(&w->e, pointer, 0));
}

bool is_spaced(Form form, uint64_t bytes) {
  int64_t words = form.stride / (int64_t)bytes;
  return bytes <= 8 && form.stride % (int64_t)bytes == 0 && words >= 2 && words <= 4;
}

static void load_spaced(Wide *w, LLVMValueRef pointer, Run run, List *pieces) {
  const char *type = word_type(run.bytes);
  Text picked = {0}, gathered = {0};
  for (unsigned i = 0; i < run.count; i++) {
    const char *name = format("w%zu", pieces->count);
    statement(&w->e, "%sW %s;", type, name);
    text_print(&picked, " %s = CS_PICK(%s, %" PRId64 ", %u, %u, (ulong)%s + %" PRIu64 ");", name,
               type, form_of(w, pointer).stride / run.bytes, run.count, i,
               operand(&w->e, pointer, 0), run.offset);
    text_print(&gathered, "%s = cs_at.%s_words[%u]; ", name, type, i);
    add_piece(pieces, run.bytes < 4 ? format("CS_TO(uint, %s)", name) : name, 8 * run.bytes,
              8 * (run.offset + (uint64_t)i * run.bytes));
  }
  statement(&w->e, "CS_IF_SPACED(%s,%s) {", active_lanes(w), text_string(&picked));
  call_helper(w, "gather", pointer, run);
  statement(&w->e, "%s}", text_string(&gathered));
}

static void load_run(Wide *w, LLVMValueRef pointer, Run run, List *pieces) {
  const char *type = run.bytes == 8 ? "ulong" : "uint";
  Form form = form_of(w, pointer);
  bool packed_pairs = run.count == 2 && run.bytes == 4 && form.stride == 8;
  if (packed_pairs || (run.count == 1 && is_spaced(form, run.bytes))) {
    load_spaced(w, pointer, run, pieces);
    return;
  }
  if (!is_contiguous(w, pointer, run))
    call_helper(w, "gather", pointer, run);
  for (unsigned i = 0; i < run.count; i++) {
    const char *name = format("w%zu", pieces->count);
    statement(&w->e, "%sW %s = CS_TO(%s, %s);", type, name, type,
              is_contiguous(w, pointer, run)
                  ? format("CS_LOAD_ROWS(%s)", rows(w, pointer, run))
                  : format("cs_at.%s_words[%u]", word_type(run.bytes), i));
    add_piece(pieces, name, 8 * run.bytes, 8 * (run.offset + (uint64_t)i * run.bytes));
  }
}

static void store_run(Wide *w, LLVMValueRef pointer, Run run, const List *pieces) {
  const char *type = word_type(run.bytes);
  for (unsigned i = 0; i < run.count; i++) {
    const char *words =
        format("CS_TO(%s, %s)", type,
               cut_pieces(pieces, 8 * (run.offset + (uint64_t)i * run.bytes), 8 * run.bytes));
    if (is_contiguous(w, pointer, run))
      statement(&w->e, "CS_STORE_ROWS(%s, %s)", rows(w, pointer, run), words);
    else
      statement(&w->e, "cs_at.%s_words[%u] = %s;", type, i, words);
  }
  if (!is_contiguous(w, pointer, run))
    call_helper(w, "scatter", pointer, run);
}

static Run next_run(uint64_t offset, uint64_t left, unsigned widest) {
  unsigned bytes = widest;
  while (bytes > left)
    bytes /= 2;
  unsigned count = bytes < 4 ? 1 : left >= 16 ? 16 / bytes : left >= 2 * bytes ? 2 : 1;
  return (Run){bytes, count, offset};
}

/* Another core may be watching. The driver must not move or merge the access. */
static void hold_compiler(Wide *w, LLVMValueRef access) {
  if ((LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic) &&
      map_get(&w->shared_accesses, access) != access)
    statement(&w->e, "cs_lanes_hold_compiler(&cs_at);");
}

bool emit_vector_access(Wide *w) {
  Emitter *e = &w->e;
  LLVMValueRef access = e->instruction, pointer = address_operand(access);
  bool stores = LLVMIsAStoreInst(access);
  LLVMValueRef value = stores ? LLVMGetOperand(access, 0) : access;
  Shape shape = shape_of_value(e, value);
  if (!shape.count || form_of(w, pointer).spread <= PER_WARP)
    return false;
  uint64_t size = LLVMStoreSizeOfType(w->kernel->layout, LLVMTypeOf(value));
  List pieces = stores ? vector_pieces(w, value) : (List){0};
  need(e, "lanes_memory");
  statement(e, "{");
  emit_ordering(e, LLVMGetOrdering(access), false);
  hold_compiler(w, access);
  for (uint64_t offset = 0; offset < size;) {
    Run run = next_run(offset, size - offset, shape.parts[0].bits >= 64 ? 8 : 4);
    fetch_ahead(w, pointer, run);
    if (stores)
      store_run(w, pointer, run, &pieces);
    else
      load_run(w, pointer, run, &pieces);
    offset += (uint64_t)run.bytes * run.count;
  }
  hold_compiler(w, access);
  if (!stores) {
    assign_vector_pieces(w, &pieces);
    emit_ordering(e, LLVMGetOrdering(access), true);
  }
  statement(e, "}");
  return true;
}

bool emit_vector_atomic(Wide *w) {
  Emitter *e = &w->e;
  LLVMValueRef atomic = e->instruction, value = LLVMGetOperand(atomic, 1);
  Part part = shape_of_value(e, value).parts[0];
  if (LLVMIsAAtomicCmpXchgInst(atomic) || (part.bits != 32 && part.bits != 64))
    return false;
  const char *space = map_get(&w->shared_accesses, atomic) == atomic ? "shared" : "global";
  const char *type = lane_type(part), *bits = word_type(part.bits / 8), *arguments;
  const char *operation = atomic_operation(atomic);
  need(e, "atomic");
  emit_ordering(e, LLVMGetOrdering(atomic), false);
  const char *form = describe_places(w, address_operand(atomic), 0, &arguments);
  define(w, format("CS_DEFINE_%s_update(%s, _%s, %s, %s)", space, form, operation, type, bits));
  statement(e, "cs_at.%s_words[0] = CS_AS(%s, %s);", bits, bits, vector_of(w, value, 0));
  statement(e, "cs_%s_%s_%s_%s(&cs_at, %s, %s);", space, form, operation, type, arguments,
            active_lanes(w));
  statement(e, "%s = CS_AS(%s, cs_at.%s_words[0]);", vector_variable(w, atomic, 0, 0), type, bits);
  emit_ordering(e, LLVMGetOrdering(atomic), true);
  return true;
}

void emit_interleaved_fill(Wide *w) {
  LLVMValueRef call = w->e.instruction;
  unsigned bytes = (unsigned)constant_word(LLVMGetOperand(call, 3), 0);
  const char *arguments, *form = describe_places(w, LLVMGetOperand(call, 0), 0, &arguments);
  define(w, format("CS_DEFINE_fill(%s, %s)", form, word_type(bytes)));
  statement(&w->e, "cs_at.uint_words[0] = %s;", vector_of(w, LLVMGetOperand(call, 1), 0));
  statement(&w->e, "cs_fill_%s_%s(&cs_at, %s, %s, %s);", form, word_type(bytes), arguments,
            active_lanes(w), operand(&w->e, LLVMGetOperand(call, 2), 0));
}
