/* The statements of a block, and the moves on an edge. */
#include "readable.h"

#include <ctype.h>

Statement *new_statement(Readable *r, StatementKind kind, const char *text) {
  Statement *added = NEW(Statement, 1);
  *added = (Statement){.kind = kind, .source = r->e.instruction, .text = text, .named = r->named};
  r->named = (List){0};
  return added;
}

/* `place = value` in short, or NULL. */
static const char *update_of(const char *place, Expression value) {
  if (!value.symbol || value.level == EQUALITY)
    return NULL;
  /* An unsigned operand converts the other by itself. */
  bool converts =
      !isdigit((unsigned char)*value.right) && equal(value.left, format("(uint)%s", place));
  if (!converts && !equal(value.left, place))
    return NULL;
  if (value.level == SUM && is_one_of(value.right, WORDS("1", "1L")))
    return format("%s%s%s", place, value.symbol, value.symbol);
  return format("%s %s= %s", place, value.symbol, value.right);
}

static Statement *assignment(Readable *r, LLVMValueRef target, unsigned part, Expression value) {
  Local *local = use_local(r, target, part);
  Statement *added = new_statement(r, ASSIGNMENT, value.text);
  added->target = local;
  added->update = update_of(local->name, value);
  return added;
}

static Statement *store_statement(Readable *r, LLVMValueRef store) {
  Expression value = value_expression(r, LLVMGetOperand(store, 0), ANY_SIGN);
  const char *place = place_of_access(r, store), *update = update_of(place, value);
  return new_statement(r, PLAIN,
                       format("%s;", update ? update : format("%s = %s", place, value.text)));
}

/* What emit/ writes for the instruction. If `value` is given, it gets what would be assigned. */
static Text foreign_text(Readable *r, LLVMValueRef instruction, const char **value) {
  Emitter *e = &r->e;
  Text outer = e->body;
  e->body = (Text){0};
  e->assigned = value;
  emit_instruction(e, instruction);
  e->assigned = NULL;
  Text text = e->body;
  e->body = outer;
  return text;
}

static Statement *statement_of(Readable *r, LLVMValueRef instruction) {
  if (is_expression(r, instruction))
    return assignment(r, instruction, 0, work_out(r, instruction));
  if (LLVMIsAStoreInst(instruction) && is_typed_access(r, instruction))
    return store_statement(r, instruction);
  if (!r->framed && sync_kind(instruction) == SYNC_BLOCK)
    return new_statement(r, PLAIN, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
  const char *value = NULL;
  if (shape_of_value(&r->e, instruction).count == 1 && sync_kind(instruction) == SYNC_NONE &&
      !LLVMIsAAllocaInst(instruction) && !foreign_text(r, instruction, &value).size && value)
    return LLVMGetFirstUse(instruction) ? assignment(r, instruction, 0, (Expression){.text = value})
                                        : new_statement(r, PLAIN, format("%s;", value));
  Text text = foreign_text(r, instruction, NULL);
  return new_statement(r, FOREIGN, text_string(&text));
}

void add_instruction(Readable *r, List *into, LLVMValueRef instruction) {
  r->e.instruction = instruction;
  Statement *added = statement_of(r, instruction);
  if (*added->text)
    list_add(into, added);
}

static Expression moved_value(Readable *r, LLVMValueRef phi, LLVMValueRef value, unsigned part) {
  Spaces spaces = spaces_of(r->kernel, phi);
  Shape shape = shape_of_value(&r->e, phi);
  if (shape.count == 1 && shape.parts[0].kind != PART_POINTER)
    return value_expression(r, value, ANY_SIGN);
  if (!is_typed_pointer(r, phi))
    return (Expression){.text = operand_in(&r->e, value, part, spaces)};
  if (is_typed_pointer(r, value) && spaces == spaces_of(r->kernel, value))
    return address_of(r, value, false, element_of(r, phi));
  return (Expression){.text = format("(%s %s *)%s", space_name(spaces), element_of(r, phi)->name,
                                     operand_in(&r->e, value, part, spaces))};
}

static bool is_tested(LLVMValueRef phi) {
  FOR_USES (use, phi)
    if (LLVMIsACmpInst(LLVMGetUser(use)) &&
        LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(phi))
      return true;
  return false;
}

static void add_moves_of(Readable *r, List *moves, LLVMValueRef phi, const Block *from) {
  LLVMValueRef value = incoming_value(phi, from->ir);
  for (unsigned i = 0; i < shape_of_value(&r->e, phi).count; i++)
    if (LLVMIsAConstant(value) || map_get(&r->folded, value) ||
        local_of(r, value, i) != local_of(r, phi, i))
      list_add(moves, assignment(r, phi, i, moved_value(r, phi, value, i)));
}

/* All of an edge's values move at once. A loop's counter goes last, where a `for` can take it. */
void add_phi_moves(Readable *r, List *into, const Block *from, const Block *to) {
  List moves = {0}, delayed = {0};
  r->e.instruction = LLVMGetBasicBlockTerminator(from->ir);
  for (int tested = 0; tested < 2; tested++)
    FOR_PHIS (phi, to->ir)
      if (is_tested(phi) == tested)
        add_moves_of(r, &moves, phi, from);
  for (size_t i = 0; i < moves.count; i++) {
    Statement *move = moves.items[i];
    bool read_later = false;
    for (size_t k = i + 1; k < moves.count; k++)
      read_later |= list_holds(&((Statement *)moves.items[k])->named, move->target);
    list_add(into, move);
    if (!read_later)
      continue;
    Local *next = NEW(Local, 1);
    next->name = unique_name(r, format("next_%s", move->target->name));
    next->type = move->target->type;
    list_add(&r->named, next);
    list_add(&r->named, move->target);
    Statement *finish = new_statement(r, ASSIGNMENT, next->name);
    finish->target = move->target;
    list_add(&delayed, finish);
    list_add(&move->named, next);
    move->target = next;
    move->update = NULL;
  }
  list_extend(into, delayed);
}
