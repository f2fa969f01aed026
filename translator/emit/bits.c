/* Values as plain bits. A bitcast, and a load or store whose words are not the value's parts, both
 * cut one row of pieces into another. */
#include "emit.h"

#include <inttypes.h>

static const char *masked_word(const char *expression, unsigned bits) {
  if (bits % 32 == 0)
    return expression;
  return format("((%s) & %#" PRIx64 "%s)", expression, (UINT64_C(1) << bits) - 1,
                bits > 32 ? "UL" : "U");
}

const char *masked(Emitter *e, const char *expression, unsigned bits) {
  if (bits <= 64)
    return masked_word(expression, bits);
  if (bits == 128)
    return expression;
  need(e, "wide");
  return format("cs_wide_truncate(%s, %u)", expression, bits);
}

const char *as_signed(Emitter *e, const char *expression, unsigned bits) {
  switch (bits) {
  case 1:
    return format("(-(int)%s)", expression);
  case 8:
  case 16:
    return format("(int)(%s)%s", bits == 8 ? "char" : "short", expression);
  case 32:
  case 64:
    return format("(%s)%s", bits == 32 ? "int" : "long", expression);
  case 128:
    return expression;
  default:
    break;
  }
  if (bits > 64) {
    need(e, "wide");
    return format("cs_wide_extend(%s, %u)", expression, bits);
  }
  unsigned spare = (bits < 32 ? 32 : 64) - bits;
  return format("((%s)(%s << %u) >> %u)", bits < 32 ? "int" : "long", expression, spare, spare);
}

const char *to_bits(Emitter *e, const char *expression, Part part, Spaces spaces) {
  if (part.kind == PART_POINTER)
    return convert_pointer(e, expression, spaces, SPACE_ANY);
  if (part.kind == PART_FLOAT)
    return format("as_%s(%s)", part.bits == 32 ? "uint" : "ulong", expression);
  return part.bits == 1 ? format("(uint)%s", expression) : expression;
}

const char *from_bits(Emitter *e, const char *bits, Part part, Spaces spaces) {
  if (part.kind == PART_POINTER)
    return convert_pointer(e, bits, SPACE_ANY, spaces);
  return part.kind == PART_FLOAT ? format("as_%s(%s)", c_type(part, 0), bits) : bits;
}

void add_piece(List *pieces, const char *expression, unsigned bits, uint64_t position) {
  Piece *piece = NEW(Piece, 1);
  *piece = (Piece){expression, bits, position};
  list_add(pieces, piece);
}

List pieces_of(Emitter *e, LLVMValueRef value) {
  List pieces = {0};
  Shape shape = shape_of_value(e, value);
  for (unsigned i = 0; i < shape.count; i++) {
    Part part = shape.parts[i];
    const char *bits = to_bits(e, operand(e, value, i), part, spaces_of(e->kernel, value));
    if (part.bits <= 64) {
      add_piece(&pieces, bits, part.bits, part.position);
    } else {
      add_piece(&pieces, format("%s.x", bits), 64, part.position);
      add_piece(&pieces, format("%s.y", bits), part.bits - 64, part.position + 64);
    }
  }
  return pieces;
}

const char *extract_bits(const List *pieces, uint64_t position, unsigned bits) {
  const char *type = bits <= 32 ? "uint" : "ulong";
  Text joined = {0};
  bool too_long = false;
  for (size_t i = 0; i < pieces->count; i++) {
    const Piece *piece = pieces->items[i];
    uint64_t end = piece->position + piece->bits;
    if (end <= position || piece->position >= position + bits)
      continue;
    too_long |= end > position + bits;
    text_print(&joined, "%s", joined.size ? " | " : "");
    if (piece->position < position)
      text_print(&joined, "(%s)(%s >> %" PRIu64 ")", type, piece->expression,
                 position - piece->position);
    else if (piece->position > position)
      text_print(&joined, "(%s)%s << %" PRIu64, type, piece->expression,
                 piece->position - position);
    else
      text_print(&joined, "(%s)%s", type, piece->expression);
  }
  const char *all = joined.size ? format("(%s)", joined.data) : format("(%s)0", type);
  return too_long ? masked_word(all, bits) : all;
}

void assign_from_pieces(Emitter *e, const List *pieces) {
  Shape shape = shape_of_value(e, e->instruction);
  for (unsigned i = 0; i < shape.count; i++) {
    Part part = shape.parts[i];
    const char *bits = extract_bits(pieces, part.position, part.bits < 64 ? part.bits : 64);
    if (part.bits > 64)
      bits = format("(ulong2)(%s, (ulong)%s)", bits,
                    extract_bits(pieces, part.position + 64, part.bits - 64));
    assign(e, i, from_bits(e, bits, part, spaces_of(e->kernel, e->instruction)));
  }
}
