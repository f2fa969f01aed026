/* A value as each kind of line needs it: a scalar, a row's scalar, a vector, or one lane of that.
 */
#include "wide.h"

#include <inttypes.h>

enum { NARROW_SLOT = 1, TRUTH_DEPTH = 3 };

const char *lane_type(Part part) {
  if (part.kind == PART_FLOAT)
    return part.bits == 32 ? "float" : "double";
  return part.bits <= 32 ? "uint" : "ulong";
}

const char *vector_type(Part part) {
  return part.bits == 1 ? "uint" : format("%sW", lane_type(part));
}

static Part part_of(Wide *w, LLVMValueRef value, unsigned part) {
  return shape_of_value(&w->e, value).parts[part];
}

const char *vector_variable(Wide *w, LLVMValueRef value, unsigned part, unsigned half) {
  return slot_name(w, holder_of(w, value), 2 * part + half, vector_type(part_of(w, value, part)),
                   false);
}

const char *narrow_variable(Wide *w, LLVMValueRef holder) {
  return format("%s[r]", slot_name(w, holder_of(w, holder), NARROW_SLOT, "uint", true));
}

static const char *stash(Wide *w, Part part, const char *vector) {
  const char *name = format("a%u", ++w->temporaries);
  text_print(&w->stashes, " CS_STASH(%s, %s, %s)", lane_type(part), name, vector);
  return format("%s.lane[l]", name);
}

static const char *one_lane(Wide *w, LLVMValueRef value, unsigned index) {
  Part part = part_of(w, value, index);
  w->by_lane = false;
  const char *low = vector_of(w, value, index);
  const char *high = part.bits > 64 ? vector_half(w, value, index, 1) : NULL;
  w->by_lane = true;
  if (part.bits == 1)
    return format("(bool)(%s >> l & 1)", low);
  low = stash(w, part, low);
  if (high)
    return format("((ulong2)(%s, %s))", low, stash(w, part, high));
  return part.kind == PART_POINTER ? format("((global uchar *)%s)", low) : low;
}

const char *name_scalar(Emitter *e, LLVMValueRef value, unsigned part) {
  Wide *w = (Wide *)e;
  Form form = form_of(w, value);
  if (w->by_lane && value == e->instruction)
    return format("t%u", part);
  if (w->by_lane && !is_level(form))
    return one_lane(w, value, part);
  const char *name =
      slot_name(w, holder_of(w, value), 2 * part, c_type(part_of(w, value, part), SPACE_GLOBAL),
                form.spread == PER_ROW);
  if (form.spread != PER_ROW)
    return name;
  /* An idle row's address can be anything. */
  bool is_loaded = !w->by_lane && e->instruction && LLVMIsALoadInst(e->instruction) &&
                   value == address_operand(e->instruction) &&
                   form_of(w, e->instruction).spread == PER_ROW;
  return is_loaded ? format("CS_IF_ACTIVE(%s, %s[r])", active_lanes(w), name)
                   : format("%s[r]", name);
}

bool only_moves(LLVMValueRef value) {
  switch (opcode_of(value)) {
  case LLVMExtractElement:
    return LLVMIsAConstantInt(LLVMGetOperand(value, 1));
  case LLVMInsertElement:
    return LLVMIsAConstantInt(LLVMGetOperand(value, 2));
  case LLVMExtractValue:
  case LLVMInsertValue:
  case LLVMShuffleVector:
  case LLVMFreeze:
  case LLVMAddrSpaceCast:
    return true;
  default:
    return false;
  }
}

/* Steps back from a part of such a value to the part of the operand that it is. */
static LLVMValueRef source_of(Wide *w, LLVMValueRef value, unsigned *part) {
  LLVMValueRef first = LLVMGetOperand(value, 0);
  unsigned count = shape_of_value(&w->e, first).count, start = 0;
  switch (opcode_of(value)) {
  case LLVMExtractElement:
    *part = (unsigned)(constant_word(LLVMGetOperand(value, 1), 0) % count);
    return first;
  case LLVMExtractValue:
    *part += member_start(&w->e, value);
    return first;
  case LLVMShuffleVector:
    start = LLVMGetMaskValue(value, *part) < 0 ? 0 : (unsigned)LLVMGetMaskValue(value, *part);
    *part = start % count;
    return LLVMGetOperand(value, start / count);
  case LLVMInsertElement:
  case LLVMInsertValue:
    start = LLVMIsAInsertValueInst(value) ? member_start(&w->e, value)
                                          : (unsigned)constant_word(LLVMGetOperand(value, 2), 0);
    if (*part - start >= shape_of_value(&w->e, LLVMGetOperand(value, 1)).count)
      return first;
    *part -= start;
    return LLVMGetOperand(value, 1);
  default:
    return first;
  }
}

static const char *steps(int64_t stride, const char *type) {
  return format("CS_STEPS(%s, %" PRId64 ")", type, stride);
}

static const char *stepping_vector(Wide *w, Form form, Part part, const char *first) {
  const char *type = lane_type(part);
  if (!form.scale) {
    const char *sum = format("(CS_SPREAD(%s, %s) + %s)", type, first, steps(form.stride, type));
    return part.bits % 32 ? format("(%s & %#" PRIx64 "%s)", sum, (UINT64_C(1) << part.bits) - 1,
                                   part.bits > 32 ? "UL" : "U")
                          : sum;
  }
  return format("CS_WIDENED_STEPS(%s, %s, %" PRId64 ", %" PRId64 ")", first,
                narrow_variable(w, form.narrow_holder), form.stride / form.scale, form.scale);
}

const char *vector_half(Wide *w, LLVMValueRef value, unsigned index, unsigned half) {
  while (form_of(w, value).spread == PER_LANE && only_moves(value))
    value = source_of(w, value, &index);
  Form form = form_of(w, value);
  if (form.spread == PER_LANE)
    return vector_variable(w, value, index, half);
  Part part = part_of(w, value, index);
  const char *scalar = operand(&w->e, value, index);
  if (part.bits == 1)
    return format(form.spread == PER_ROW ? "CS_ROW_BITS(%s)" : "(%s ? ~0U : 0U)", scalar);
  if (part.bits > 64)
    scalar = format("%s.%c", scalar, "xy"[half]);
  if (part.kind == PART_POINTER)
    scalar = format("(ulong)%s", scalar);
  if (form.stride)
    return stepping_vector(w, form, part, scalar);
  return format(form.spread == PER_ROW ? "CS_SPREAD(%s, %s)" : "((%sW)(%s))", lane_type(part),
                scalar);
}

const char *vector_of(Wide *w, LLVMValueRef value, unsigned part) {
  return vector_half(w, value, part, 0);
}

/* Making the comparison again costs nothing once the driver has merged the two, and going through
 * the bits would. */
static const char *truth_within(Wide *w, LLVMValueRef value, unsigned part, int depth) {
  LLVMOpcode opcode = opcode_of(value);
  if (form_of(w, value).spread < PER_ROW)
    return format("((intW)(-(int)%s))", operand(&w->e, value, part));
  bool near = depth && form_of(w, value).spread == PER_LANE && LLVMIsAInstruction(value) &&
              LLVMGetInstructionParent(value) == w->block->ir;
  const char *again = near && LLVMIsACmpInst(value) ? vector_comparison(w, value, part) : NULL;
  if (again)
    return again;
  if (near && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor))
    return format("(%s %c %s)", truth_within(w, LLVMGetOperand(value, 0), part, depth - 1),
                  opcode == LLVMAnd  ? '&'
                  : opcode == LLVMOr ? '|'
                                     : '^',
                  truth_within(w, LLVMGetOperand(value, 1), part, depth - 1));
  if (near && opcode == LLVMSelect && shape_of_value(&w->e, value).count == 1)
    return format("(%s ? %s : %s)", truth_within(w, LLVMGetOperand(value, 0), 0, depth - 1),
                  truth_within(w, LLVMGetOperand(value, 1), 0, depth - 1),
                  truth_within(w, LLVMGetOperand(value, 2), 0, depth - 1));
  return format("CS_TRUTH(%s)", vector_of(w, value, part));
}

const char *truth_of(Wide *w, LLVMValueRef value, unsigned part) {
  return truth_within(w, value, part, TRUTH_DEPTH);
}

const char *blend(Part part, const char *truth, const char *yes, const char *no) {
  return format(part.bits > 32 ? "(CS_TO(long, %s) ? %s : %s)" : "(%s ? %s : %s)", truth, yes, no);
}

List vector_pieces(Wide *w, LLVMValueRef value) {
  List pieces = {0};
  Shape shape = shape_of_value(&w->e, value);
  for (unsigned i = 0; i < shape.count; i++) {
    Part part = shape.parts[i];
    const char *bits = vector_of(w, value, i);
    if (part.kind == PART_FLOAT)
      bits = format("CS_AS(%s, %s)", part.bits == 32 ? "uint" : "ulong", bits);
    if (part.bits == 1)
      bits = format("(CS_AS(uint, CS_TRUTH(%s)) >> 31)", bits);
    add_piece(&pieces, bits, part.bits < 64 ? part.bits : 64, part.position);
    if (part.bits > 64)
      add_piece(&pieces, vector_half(w, value, i, 1), part.bits - 64, part.position + 64);
  }
  return pieces;
}

const char *cut_pieces(const List *pieces, uint64_t position, unsigned bits) {
  const char *type = bits <= 32 ? "uint" : "ulong";
  List terms = {0};
  bool too_long = false;
  for (size_t i = 0; i < pieces->count; i++) {
    const Piece *piece = pieces->items[i];
    if (piece->position + piece->bits <= position || piece->position >= position + bits)
      continue;
    too_long |= piece->position + piece->bits > position + bits;
    const char *term = piece->expression;
    if (piece->position < position)
      term = format("(%s >> %" PRIu64 ")", term, position - piece->position);
    term = format("CS_TO(%s, %s)", type, term);
    list_add(&terms, piece->position > position
                         ? format("%s << %" PRIu64, term, piece->position - position)
                         : term);
  }
  const char *all = terms.count ? format("(%s)", join(terms, " | ")) : format("((%sW)0)", type);
  return too_long ? masked(NULL, all, bits) : all;
}

void assign_vector_pieces(Wide *w, const List *pieces) {
  LLVMValueRef value = w->e.instruction;
  Shape shape = shape_of_value(&w->e, value);
  for (unsigned i = 0; i < shape.count; i++) {
    Part part = shape.parts[i];
    const char *bits = cut_pieces(pieces, part.position, part.bits < 64 ? part.bits : 64);
    if (part.kind == PART_FLOAT)
      bits = format("CS_AS(%s, %s)", lane_type(part), bits);
    statement(&w->e, "%s = %s;", vector_variable(w, value, i, 0),
              part.bits == 1 ? format("CS_MASK(%s != 0)", bits) : bits);
    if (part.bits > 64)
      statement(&w->e, "%s = CS_TO(ulong, %s);", vector_variable(w, value, i, 1),
                cut_pieces(pieces, part.position + 64, part.bits - 64));
  }
}
