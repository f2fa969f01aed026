/* Sends each instruction to its emitter, and handles those that only move parts about. */
#include "emit.h"
#include "src/check_format.h"

void print_line_directive(Text *text, const char *line, const char *file) {
  text_print(text, "\n#line %s", line);
  if (!file)
    return;
  text_print(text, " \"");
  for (const unsigned char *at = (const unsigned char *)file; *at; at++)
    text_print(text, *at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
  text_print(text, "\"");
}

/* All of a source line's statements share a line, so that tools report the user's line. */
static void mark_line(Emitter *e) {
  const char *file;
  unsigned line = e->options->lines ? source_line(e->instruction, &file) : 0;
  bool same_file = line && e->file && !strcmp(file, e->file);
  unsigned marked =
      line ? line + value_of(e->kernel, e->instruction)->handover * CS_MARKED_LINE : 0;
  if (!line || (same_file && marked == e->line))
    return;
  print_line_directive(&e->body, format(marked == line ? "%u" : "CS_LINE(%u, %u)", line, marked),
                       same_file ? NULL : file);
  text_print(&e->body, "\n ");
  e->file = file;
  e->line = marked;
}

static const char *input(Emitter *e, unsigned index, unsigned part) {
  return operand_in(e, LLVMGetOperand(e->instruction, index), part,
                    spaces_of(e->kernel, e->instruction));
}

unsigned member_start(Emitter *e, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  unsigned start = 0;
  for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
    unsigned index = LLVMGetIndices(instruction)[level];
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    for (unsigned i = 0; is_struct && i < index; i++)
      start += shape_of(e, LLVMStructGetTypeAtIndex(type, i)).count;
    type = is_struct ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
    if (!is_struct)
      start += index * shape_of(e, type).count;
  }
  return start;
}

static const char *inserted_member(Emitter *e, unsigned part) {
  unsigned within = part - member_start(e, e->instruction);
  return within < shape_of_value(e, LLVMGetOperand(e->instruction, 1)).count ? input(e, 1, within)
                                                                             : input(e, 0, part);
}

/* `hit` if the element index is `part`, and else `miss`. */
static const char *by_index(Emitter *e, LLVMValueRef index, unsigned part, const char *hit,
                            const char *miss) {
  if (LLVMIsAConstantInt(index))
    return constant_word(index, 0) == part ? hit : miss;
  return format("%s == %u ? %s : %s", operand(e, index, 0), part, hit, miss);
}

static const char *extracted_element(Emitter *e) {
  const char *result = input(e, 0, 0);
  for (unsigned i = 1; i < shape_of_value(e, LLVMGetOperand(e->instruction, 0)).count; i++)
    result = by_index(e, LLVMGetOperand(e->instruction, 1), i, input(e, 0, i), result);
  return result;
}

static const char *shuffled_element(Emitter *e, unsigned part) {
  unsigned count = shape_of_value(e, LLVMGetOperand(e->instruction, 0)).count;
  int chosen = LLVMGetMaskValue(e->instruction, part);
  unsigned index = chosen < 0 ? 0 : (unsigned)chosen;
  return input(e, index / count, index % count);
}

static const char *selected(Emitter *e, unsigned part) {
  LLVMValueRef condition = LLVMGetOperand(e->instruction, 0);
  return format("%s ? %s : %s",
                operand(e, condition, shape_of_value(e, condition).count > 1 ? part : 0),
                input(e, 1, part), input(e, 2, part));
}

static const char *part_expression(Emitter *e, unsigned part) {
  LLVMValueRef instruction = e->instruction;
  if (LLVMIsABinaryOperator(instruction))
    return binary_expression(e, instruction, part);
  if (LLVMIsACastInst(instruction))
    return cast_expression(e, instruction, part);
  switch (opcode_of(instruction)) {
  case LLVMICmp:
  case LLVMFCmp:
    return compare_expression(e, instruction, part);
  case LLVMGetElementPtr:
    return address_expression(e, instruction);
  case LLVMFNeg:
    return format("-%s", input(e, 0, part));
  case LLVMFreeze:
    return input(e, 0, part);
  case LLVMSelect:
    return selected(e, part);
  case LLVMExtractValue:
    return input(e, 0, member_start(e, e->instruction) + part);
  case LLVMInsertValue:
    return inserted_member(e, part);
  case LLVMExtractElement:
    return extracted_element(e);
  case LLVMInsertElement:
    return by_index(e, LLVMGetOperand(instruction, 2), part, input(e, 1, 0), input(e, 0, part));
  case LLVMShuffleVector:
    return shuffled_element(e, part);
  default:
    refuse(e, opcode_of(instruction) == LLVMVAArg ? "va_arg" : "this operation");
    return "0";
  }
}

void emit_instruction(Emitter *e, LLVMValueRef instruction) {
  static void (*const whole[])(Emitter *) = {
      [LLVMAlloca] = emit_alloca, [LLVMLoad] = emit_load,        [LLVMStore] = emit_store,
      [LLVMCall] = emit_call,     [LLVMAtomicRMW] = emit_atomic, [LLVMAtomicCmpXchg] = emit_atomic,
      [LLVMFence] = emit_fence};
  mark_line(e);
  size_t opcode = opcode_of(instruction);
  unsigned count = shape_of_value(e, instruction).count;
  if (LLVMIsATerminatorInst(instruction)) {
    emit_terminator(e);
  } else if (emit_soft_double(e)) {
    return;
  } else if (opcode < COUNT_OF(whole) && whole[opcode]) {
    whole[opcode](e);
  } else if (opcode == LLVMBitCast &&
             count != shape_of_value(e, LLVMGetOperand(instruction, 0)).count) {
    List pieces = pieces_of(e, LLVMGetOperand(instruction, 0));
    assign_from_pieces(e, &pieces);
  } else {
    for (unsigned part = 0; part < count; part++)
      assign(e, part, part_expression(e, part));
  }
}
