/* Blocks and branches. Each block runs under a mask, which is a bit for each lane. Where a block
 * gets exactly the lanes of another it shares that one's mask, so the driver can see which code
 * runs with every lane. A block at which lanes gather has a mask of its own, and is skipped if that
 * is empty. */
#include "wide.h"

typedef struct {
  Wide *w;
  bool *gathers;       /* by position: its mask starts empty, and edges add to it */
  List *owned;         /* by position: the deferred blocks that are made ready at its end */
  size_t *first_lines; /* by position */
} Flow;

static const Block *block_at(const Wide *w, size_t position) {
  return w->function->blocks.items[position];
}

static const char *mask_of(Wide *w, const Block *block) {
  Holder *mask = w->masks[block->position];
  return mask ? slot_name(w, mask, 0, "uint", false) : "cs_all";
}

const char *active_lanes(Wide *w) { return mask_of(w, w->block); }

/* The last block before any of this one's predecessors that runs once for each time that it does.
 */
static const Block *start_of(const Block *block) {
  const Block *owner = block->owner;
  return owner->loop && owner->loop->header == owner && !loop_holds(owner->loop, block)
             ? owner->dominator
             : owner;
}

static bool gets_all_lanes_of(const Wide *w, const Block *block, const Block *start) {
  for (size_t at = start->position; at < block->position; at++) {
    const List *next = &block_at(w, at)->node.next;
    if (!next->count)
      return false;
    for (size_t i = 0; i < next->count; i++)
      if (((Block *)next->items[i])->position > block->position)
        return false;
  }
  return true;
}

static bool loses_lanes(const Wide *w, const Loop *loop) {
  for (size_t at = loop->first; at <= loop->last; at++) {
    const List *next = &block_at(w, at)->node.next;
    for (size_t i = 0; i < next->count; i++)
      if (!loop_holds(loop, next->items[i]) &&
          w->by_warp[((Block *)next->items[i])->position].deferred)
        return true;
  }
  return false;
}

static Holder *choose_mask(Flow *f, const Block *block) {
  Wide *w = f->w;
  const Block *start = start_of(block);
  if (w->by_warp[block->position].deferred)
    list_add(&f->owned[start->position], block);
  if (block->loop && block->loop->header == block)
    return loses_lanes(w, block->loop) ? new_holder(w) : w->masks[start->position];
  if (gets_all_lanes_of(w, block, start))
    return w->masks[start->position];
  f->gathers[block->position] = w->by_warp[block->position].deferred;
  const List *previous = &block->node.previous;
  Holder *common = w->masks[((Block *)previous->items[0])->position];
  for (size_t i = 0; i < previous->count; i++)
    if (f->gathers[block->position] ||
        w->masks[((Block *)previous->items[i])->position] != common ||
        ((Block *)previous->items[i])->loop != block->loop)
      return new_holder(w);
  return common;
}

typedef enum { CLEAR, SET, BLEND, TO_TEMPORARY, FROM_TEMPORARY } Move;

typedef struct {
  const char *name, *type, *value;
  Part part;
} Slot;

/* The variables of a phi, each with what it gets from `value`. */
static Text slots_of(Wide *w, LLVMValueRef phi, LLVMValueRef value) {
  Text slots = {0};
  Form form = form_of(w, phi);
  Shape shape = shape_of_value(&w->e, phi);
  for (unsigned i = 0; i < shape.count; i++) {
    Part part = shape.parts[i];
    for (unsigned half = 0; form.spread == PER_LANE && half <= (part.bits > 64); half++)
      text_append(&slots,
                  &(Slot){vector_variable(w, phi, i, half), vector_type(part),
                          vector_half(w, value, i, half), part},
                  sizeof(Slot));
    if (form.spread != PER_LANE)
      text_append(&slots,
                  &(Slot){operand(&w->e, phi, i), c_type(part, SPACE_GLOBAL),
                          operand(&w->e, value, i), part},
                  sizeof(Slot));
  }
  if (form.scale)
    text_append(&slots,
                &(Slot){.name = narrow_variable(w, phi),
                        .type = "uint",
                        .value = LLVMIsUndef(value)
                                     ? "0"
                                     : narrow_variable(w, form_of(w, value).narrow_holder)},
                sizeof(Slot));
  return slots;
}

static void move_slot(Wide *w, const Slot *slot, Spread spread, Move move, const char *temporary) {
  Emitter *e = &w->e;
  const char *row = spread == PER_ROW ? "[r]" : "";
  if (move == TO_TEMPORARY)
    statement(e, "%s %s%s;", slot->type, temporary, *row ? "[CS_ROWS]" : "");
  const char *to = move == TO_TEMPORARY ? format("%s%s", temporary, row) : slot->name;
  const char *from = move == FROM_TEMPORARY ? format("%s%s", temporary, row) : slot->value;
  if (move == BLEND && spread == PER_LANE)
    from = slot->part.bits == 1 ? format("(e & %s) | (~e & %s)", from, to)
                                : blend(slot->part, "CS_TRUTH(e)", from, to);
  else if (move == BLEND && spread == PER_ROW)
    from = format("CS_ROW_IS_ACTIVE(e) ? %s : %s", from, to);
  statement(e, *row ? "CS_BY_ROW(%s = %s;)" : "%s = %s;", to, from);
}

static void move_phis(Wide *w, const Block *from, const Block *to, Move move) {
  unsigned temporaries = 0;
  FOR_PHIS (phi, to->ir) {
    LLVMValueRef value =
        move == CLEAR ? LLVMGetUndef(LLVMTypeOf(phi)) : incoming_value(phi, from->ir);
    if (move == BLEND && LLVMIsUndef(value))
      continue;
    begin_line(w, IN_WARP, holder_of(w, phi));
    Text slots = slots_of(w, phi, value);
    for (size_t i = 0; i < slots.size / sizeof(Slot); i++)
      move_slot(w, (Slot *)slots.data + i, form_of(w, phi).spread, move,
                format("t%u", temporaries++));
    end_line(w);
  }
}

/* Lanes that come later blend their values in, so the first need not. */
static bool comes_first(const Block *from, const Block *to) {
  for (size_t i = 0; i < to->node.previous.count; i++)
    if (((Block *)to->node.previous.items[i])->position < from->position)
      return false;
  return from->loop == to->loop;
}

/* They pass through the phis of the loop's exit, and often those of the block after it. */
static bool carries_results_of_loop(const Wide *w, const Block *from, const Block *to) {
  const Block *last = from->node.previous.count == 1 ? from->node.previous.items[0] : from;
  if (loop_holds(from->loop, to) && loop_holds(last->loop, to))
    return false;
  FOR_PHIS (phi, to->ir)
    if (form_of(w, phi).spread == PER_LANE)
      return true;
  return false;
}

static void put(Wide *w, const char *text) {
  statement(&w->e, "%s", text);
  end_line(w);
}

/* The arguments name variables, so the line must have begun before they are worked out. */
#define PUT(w, ...) (begin_line(w, IN_WARP, NULL), put(w, format(__VA_ARGS__)))

/* `e` holds the lanes that take the edge. */
static void take_edge(const Flow *f, const Block *to) {
  Wide *w = f->w;
  const Block *from = w->block;
  if (is_back_edge(from, to)) {
    move_phis(w, from, to, TO_TEMPORARY);
    move_phis(w, from, to, FROM_TEMPORARY);
  } else if (!w->by_warp[to->position].deferred || comes_first(from, to)) {
    move_phis(w, from, to, SET);
  } else if (carries_results_of_loop(w, from, to)) {
    /* The lanes nearly always end a loop together. */
    PUT(w, "if (e == CS_EVERY_LANE) {");
    move_phis(w, from, to, SET);
    PUT(w, "} else {");
    move_phis(w, from, to, BLEND);
    PUT(w, "}");
  } else {
    move_phis(w, from, to, BLEND);
  }
  Holder *mask = w->masks[to->position];
  if (mask != w->masks[start_of(to)->position] &&
      (mask != w->masks[from->position] || is_back_edge(from, to)))
    PUT(w, "%s %s e;", mask_of(w, to), f->gathers[to->position] ? "|=" : "=");
}

static const char *jump_to(const Block *block) {
  return block ? format("goto B%zu;", block->position) : "goto cs_done;";
}

static const char *lanes_taking(Wide *w, unsigned side) {
  LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(w->block->ir));
  return format("%s & %s(%s)", active_lanes(w), side ? "~" : "", vector_of(w, condition, 0));
}

static void part_lanes(const Flow *f) {
  Wide *w = f->w;
  const Block *block = w->block, *yes = block->node.next.items[0], *no = block->node.next.items[1];
  unsigned last = !is_back_edge(block, yes);
  for (unsigned turn = 0; turn < 2; turn++) {
    unsigned side = turn ? last : !last;
    const Block *to = side ? no : yes;
    /* Lanes seldom leave a loop, so the blending is worth skipping. */
    bool guarded = is_back_edge(block, to) || !loop_holds(block->loop, to);
    PUT(w, "{ uint e = %s;%s", lanes_taking(w, side), guarded ? " if (e) {" : "");
    take_edge(f, to);
    PUT(w, "%s%s}", is_back_edge(block, to) ? jump_to(to) : "", guarded ? "} " : "");
  }
  PUT(w, "%s",
      jump_to(next_block(&w->by_warp[block->position], is_back_edge(block, yes) ? NULL : yes,
                         is_back_edge(block, no) ? NULL : no)));
}

static void emit_return(Wide *w, LLVMValueRef terminator) {
  if (LLVMGetNumOperands(terminator))
    PUT(w, "return %s;", vector_of(w, LLVMGetOperand(terminator, 0), 0));
  else
    PUT(w, "%s", jump_to(next_block(&w->by_warp[w->block->position], NULL, NULL)));
}

static void emit_branch(const Flow *f) {
  Wide *w = f->w;
  const Block *block = w->block;
  const List *next = &block->node.next, *owned = &f->owned[block->position];
  LLVMValueRef terminator = w->e.instruction = LLVMGetBasicBlockTerminator(block->ir);
  for (size_t i = 0; i < owned->count; i++) {
    const Block *later = owned->items[i];
    if (f->gathers[later->position])
      PUT(w, "%s = 0;", mask_of(w, later));
    move_phis(w, NULL, later, CLEAR);
  }
  if (!next->count) {
    emit_return(w, terminator);
  } else if (parts_lanes(w, block, PER_WARP)) {
    part_lanes(f);
  } else {
    size_t count = next->items[0] == next->items[next->count - 1] ? 1 : 2;
    for (size_t i = 0; i < count; i++) {
      PUT(w, "%s{ uint e = %s;",
          i + 1 < count ? format("if (%s) ", operand(&w->e, LLVMGetCondition(terminator), 0)) : "",
          active_lanes(w));
      take_edge(f, next->items[i]);
      PUT(w, "%s }", jump_to(next_block(&w->by_warp[block->position], next->items[i], NULL)));
    }
  }
  for (size_t i = 0; i < next->count; i++)
    if (is_back_edge(block, next->items[i]))
      note_loop(w, f->first_lines[((Block *)next->items[i])->position]);
}

void emit_wide_blocks(Wide *w) {
  size_t count = w->function->blocks.count;
  Flow f = {w, NEW(bool, count), NEW(List, count), NEW(size_t, count)};
  w->masks = NEW(Holder *, count);
  for (size_t at = 1; at < count; at++)
    w->masks[at] = choose_mask(&f, block_at(w, at));
  for (size_t at = 0; at < count; at++) {
    w->block = block_at(w, at);
    f.first_lines[at] = w->lines.count;
    if (at)
      PUT(w, "B%zu:;", at);
    if (f.gathers[at])
      PUT(w, "if (!%s) %s", active_lanes(w), jump_to(next_block(&w->by_warp[at], NULL, NULL)));
    FOR_BLOCK (instruction, w->block->ir)
      if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction))
        emit_wide_instruction(w, instruction);
    emit_branch(&f);
  }
}
