/* Writes an instruction in the cheapest form that its spread allows. Scalars are left to emit/, and
 * so is whatever has no vector form, which then runs in a loop over the active lanes. */
#include "translator/ir/native.h"
#include "wide.h"

static void emit_scalar(Wide *w) {
  if (!emit_special_call(w))
    emit_instruction(&w->e, w->e.instruction);
}

void emit_by_lane(Wide *w, const char *lanes) {
  Emitter *e = &w->e;
  LLVMValueRef instruction = e->instruction;
  Shape shape = shape_of_value(e, instruction);
  Text before = e->body;
  e->body = w->stashes = (Text){0};
  w->by_lane = true;
  emit_scalar(w);
  w->by_lane = false;
  Text work = e->body, locals = {0}, results = {0};
  e->body = before;
  statement(e, "{%s", text_string(&w->stashes));
  for (unsigned i = 0; i < shape.count; i++) {
    Part part = shape.parts[i];
    text_print(&locals, " %s t%u;", c_type(part, SPACE_GLOBAL), i);
    if (part.bits == 1) {
      statement(e, "uint b%u_0 = 0;", i);
      text_print(&results, " b%u_0 |= (uint)t%u << l;", i, i);
    }
    for (unsigned half = 0; part.bits > 1 && half <= (part.bits > 64); half++) {
      statement(e, "CS_STASH(%s, b%u_%u, 0)", lane_type(part), i, half);
      text_print(&results, " b%u_%u.lane[l] = (%s)t%u%s;", i, half, lane_type(part), i,
                 part.bits <= 64 ? ""
                 : half          ? ".y"
                                 : ".x");
    }
  }
  statement(e, "CS_BY_LANE(%s) {%s%s%s }", lanes, text_string(&locals), text_string(&work),
            text_string(&results));
  for (unsigned i = 0; i < shape.count; i++)
    for (unsigned half = 0; half <= (shape.parts[i].bits > 64); half++)
      statement(e, "%s = b%u_%u%s;", vector_variable(w, instruction, i, half), i, half,
                shape.parts[i].bits > 1 ? ".all" : "");
  statement(e, "}");
}

static bool emit_vector_arithmetic(Wide *w) {
  LLVMValueRef instruction = w->e.instruction;
  if (LLVMIsABitCastInst(instruction)) {
    List pieces = vector_pieces(w, LLVMGetOperand(instruction, 0));
    assign_vector_pieces(w, &pieces);
    return true;
  }
  List parts = {0};
  for (unsigned part = 0; part < shape_of_value(&w->e, instruction).count; part++) {
    list_add(&parts, vector_expression(w, instruction, part));
    if (!parts.items[part])
      return false;
  }
  for (unsigned part = 0; part < parts.count; part++)
    statement(&w->e, "%s = %s;", vector_variable(w, instruction, part, 0), parts.strings[part]);
  return true;
}

static void emit_vector(Wide *w) {
  LLVMValueRef instruction = w->e.instruction;
  bool done = only_moves(instruction);
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    done = emit_vector_access(w);
  else if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
    done = emit_vector_atomic(w);
  else if (LLVMIsACallInst(instruction))
    done = emit_vector_call(w);
  else if (!done)
    done = emit_vector_arithmetic(w);
  /* Of the stores to one place, any one may be the last. */
  if (!done)
    emit_by_lane(w, LLVMIsAStoreInst(instruction) ? format("CS_LAST_LANE(%s)", active_lanes(w))
                                                  : active_lanes(w));
}

/* A row's first lane may be idle, and what overflows there must still be right for the others. */
static void emit_for_rows(Wide *w, Form form) {
  Emitter *e = &w->e;
  LLVMValueRef instruction = e->instruction;
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl)
    LLVMSetNSW(instruction, false);
  bool is_signed = opcode == LLVMSExt;
  if (opcode == LLVMZExt)
    LLVMSetNNeg(instruction, false);
  if (form.scale && form.narrow_holder == instruction)
    statement(e, "%s = %s%s;", narrow_variable(w, instruction),
              operand(e, LLVMGetOperand(instruction, 0), 0), is_signed ? " ^ 0x80000000U" : "");
  if (opcode == LLVMStore)
    statement(e, "if (CS_ROW_IS_ACTIVE(%s)) {", active_lanes(w));
  emit_scalar(w);
  if (opcode == LLVMStore)
    statement(e, "}");
}

bool only_gives_value(LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMLoad:
    return !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
  case LLVMCall:
    return is_pure_call(instruction);
  case LLVMStore:
  case LLVMFence:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return false;
  default:
    return true;
  }
}

void emit_wide_instruction(Wide *w, LLVMValueRef instruction) {
  Form form = form_of(w, instruction);
  w->e.instruction = instruction;
  if (map_get(&w->turns, instruction)) {
    begin_line(w, IN_WARP, NULL);
    emit_turn(w);
    end_line(w);
  }
  /* Rows take turns within a run of lines, so a store must not join the loads round it. */
  bool alone = form.spread == PER_ROW && LLVMIsAStoreInst(instruction);
  begin_line(w,
             form.spread == PER_BLOCK           ? IN_PROLOGUE
             : form.spread == PER_ROW && !alone ? IN_ROWS
                                                : IN_WARP,
             only_gives_value(instruction) ? holder_of(w, instruction) : NULL);
  if (alone)
    statement(&w->e, "CS_BY_ROW(");
  if (sync_kind(instruction) != SYNC_NONE)
    emit_wide_wait(w);
  else if (is_native(instruction))
    emit_wide_native(w);
  else if (form.spread == PER_LANE)
    emit_vector(w);
  else if (form.spread == PER_ROW)
    emit_for_rows(w, form);
  else
    emit_scalar(w);
  if (alone)
    statement(&w->e, ")");
  end_line(w);
}
