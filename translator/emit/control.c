/* Blocks, branches and subroutines.
 *
 * OpenCL C forbids recursion, so a function that was not inlined is written into the kernel's own
 * body. A call notes its number and jumps there, and a return switches on that number. A recursive
 * function also has a frame on a stack, an array of each thread's own, and saves there what it
 * needs after a call that can come back to it. */
#include "emit.h"

#include <inttypes.h>

enum { FRAME_ALIGNMENT = 16, LARGEST_PRIVATE = 512 << 10 };

void emit_exit(Emitter *e) {
  if (!e->kernel->flat)
    statement(e, is_framed(e->kernel) ? "CS_EXIT" : "return;");
}

/* Which call a subroutine returns to, and where its frame starts. */
static const char *caller_of(const Emitter *e, const Function *function) {
  return own(e, format("caller%u", function->number));
}
static const char *frame_of(const Emitter *e, const Function *function) {
  return own(e, format("frame%u", function->number));
}
static const char *stack(const Emitter *e) { return own_array(e, "cs_stack"); }
static const char *top(const Emitter *e) { return own(e, "cs_top"); }

/* `name` is `variable` or `incoming`. */
static void move(Emitter *e, const char *name(Emitter *, LLVMValueRef, unsigned), LLVMValueRef to,
                 LLVMValueRef from) {
  for (unsigned i = 0; i < shape_of_value(e, to).count; i++)
    statement(e, "%s = %s;", name(e, to, i), operand_in(e, from, i, spaces_of(e->kernel, to)));
}

static void receive(Emitter *e, LLVMValueRef value) {
  for (unsigned i = 0; i < shape_of_value(e, value).count; i++)
    statement(e, "%s = %s;", variable(e, value, i), incoming(e, value, i));
}

static void jump(Emitter *e, LLVMBasicBlockRef target) {
  LLVMBasicBlockRef here = LLVMGetInstructionParent(e->instruction);
  FOR_PHIS (phi, target)
    move(e, incoming, phi, incoming_value(phi, here));
  go_to_block(e, block_of(e->kernel, target));
}

static void jump_if(Emitter *e, const char *guard, LLVMBasicBlockRef target) {
  statement(e, "%s {", guard);
  jump(e, target);
  statement(e, "}");
}

static void emit_switch(Emitter *e) {
  LLVMValueRef instruction = e->instruction, subject = LLVMGetOperand(instruction, 0);
  bool wide = integer_bits(LLVMTypeOf(subject)) > 64;
  const char *value = to_bits(e, operand(e, subject, 0), shape_of_value(e, subject).parts[0], 0);
  statement(e, "%s{", wide ? "" : format("switch (%s) ", value));
  for (unsigned i = 1; i < LLVMGetNumSuccessors(instruction); i++) {
    const char *match = operand(e, case_value(instruction, i), 0);
    jump_if(e, wide ? format("if (all(%s == %s))", value, match) : format("case %s:", match),
            LLVMGetSuccessor(instruction, i));
  }
  jump_if(e, wide ? "" : "default:", LLVMGetSuccessor(instruction, 0));
  statement(e, "}");
}

static void emit_return(Emitter *e) {
  const Function *function = e->function;
  if (function->ir == e->kernel->ir) {
    emit_exit(e);
    return;
  }
  if (function->cycle)
    statement(e, "%s = %s;", top(e), frame_of(e, function));
  statement(e, "switch (%s) {", caller_of(e, function));
  for (size_t i = 0; i < function->callers.count; i++) {
    statement(e, "%s:", i ? format("case %zu", i) : "default");
    if (LLVMGetNumOperands(e->instruction))
      move(e, variable, function->callers.items[i], LLVMGetOperand(e->instruction, 0));
    go_by_start(e, format("F%u_back%zu", function->number, i));
  }
  statement(e, "}");
}

void emit_terminator(Emitter *e) {
  LLVMValueRef instruction = e->instruction;
  switch (opcode_of(instruction)) {
  case LLVMBr:
    if (LLVMIsConditional(instruction))
      jump_if(e, format("if (%s)", operand(e, LLVMGetCondition(instruction), 0)),
              LLVMGetSuccessor(instruction, 0));
    jump(e, LLVMGetSuccessor(instruction, LLVMIsConditional(instruction)));
    break;
  case LLVMSwitch:
    emit_switch(e);
    break;
  case LLVMRet:
    emit_return(e);
    break;
  case LLVMUnreachable:
    emit_exit(e);
    break;
  default:
    refuse(e, "a computed goto or an exception");
  }
}

static void grow_stack(Emitter *e, uint64_t bytes) {
  statement(e, "if ((%s += %" PRIu64 ") > CS_STACK_SIZE) { cs_status_stack_overflow(cs_status);",
            top(e), bytes);
  emit_exit(e);
  statement(e, "}");
}

/* Saves or restores one C variable in the slots below the top of the stack. */
static void transfer(Emitter *e, const char *name, Part part, Spaces spaces, bool saving,
                     uint64_t *depth) {
  if (part.bits > 64) {
    transfer(e, format("%s.x", name), (Part){PART_INTEGER, 64, 0}, 0, saving, depth);
    transfer(e, format("%s.y", name), (Part){PART_INTEGER, 64, 0}, 0, saving, depth);
    return;
  }
  unsigned bytes = part.bits <= 32 ? 4 : 8;
  *depth = align_up(*depth + bytes, bytes);
  const char *slot = format("*(private cs_%s *)(%s + (%s - %" PRIu64 "))",
                            bytes == 4 ? "uint" : "ulong", stack(e), top(e), *depth);
  if (saving)
    statement(e, "%s = %s;", slot, to_bits(e, name, part, spaces));
  else
    statement(e, "%s = %s;", name, from_bits(e, slot, part, spaces));
}

/* Returns the bytes that they take. */
static uint64_t transfer_all(Emitter *e, const List *saved, bool saving) {
  uint64_t depth = 0;
  Part counter = {PART_INTEGER, 32, 0};
  transfer(e, caller_of(e, e->function), counter, 0, saving, &depth);
  transfer(e, frame_of(e, e->function), counter, 0, saving, &depth);
  for (size_t i = 0; i < saved->count; i++) {
    Shape shape = shape_of_value(e, saved->items[i]);
    for (unsigned part = 0; part < shape.count; part++)
      transfer(e, variable(e, saved->items[i], part), shape.parts[part],
               spaces_of(e->kernel, saved->items[i]), saving, &depth);
  }
  return align_up(depth, FRAME_ALIGNMENT);
}

/* Writes the saves after the test for room, which needs their size. */
static uint64_t save(Emitter *e, const List *saved) {
  Text before = e->body;
  e->body = (Text){0};
  uint64_t bytes = transfer_all(e, saved, true);
  Text saves = e->body;
  e->body = before;
  grow_stack(e, bytes);
  text_append(&e->body, saves.data, saves.size);
  return bytes;
}

void emit_subroutine_call(Emitter *e) {
  LLVMValueRef call = e->instruction;
  const Function *callee = function_in(e->kernel, callee_of(call));
  LLVMTypeRef type = LLVMGlobalGetValueType(callee->ir);
  if (LLVMGetCalledFunctionType(call) != type || LLVMIsFunctionVarArg(type)) {
    refuse(e, "a variadic call, or one that does not match its function's type,");
    return;
  }
  size_t number = 0;
  while (callee->callers.items[number] != call)
    number++;
  const List *saved = map_get(&e->saved, call);
  uint64_t bytes = saved ? save(e, saved) : 0;
  for (unsigned i = 0; i < LLVMCountParams(callee->ir); i++)
    move(e, incoming, LLVMGetParam(callee->ir, i), LLVMGetOperand(call, i));
  statement(e, "%s = %zu;", caller_of(e, callee), number);
  go_by_start(e, format("F%u", callee->number));
  statement(e, "F%u_back%zu:;", callee->number, number);
  if (saved) {
    transfer_all(e, saved, false);
    statement(e, "%s -= %" PRIu64 ";", top(e), bytes);
  }
}

/* Returns 0 for an array whose length is known only at run time. */
static uint64_t alloca_bytes(const Emitter *e, LLVMValueRef alloca) {
  LLVMValueRef count = LLVMGetOperand(alloca, 0);
  if (!LLVMIsAConstantInt(count))
    return 0;
  uint64_t bytes =
      constant_word(count, 0) * LLVMABISizeOfType(e->kernel->layout, LLVMGetAllocatedType(alloca));
  unsigned alignment = LLVMGetAlignment(alloca);
  if (!e->function->cycle)
    return align_up(bytes ? bytes : 1, alignment);
  return align_up(bytes ? bytes : 1, FRAME_ALIGNMENT) +
         (alignment > FRAME_ALIGNMENT ? alignment : 0);
}

void emit_alloca(Emitter *e) {
  LLVMValueRef alloca = e->instruction;
  uint64_t bytes = alloca_bytes(e, alloca);
  if (!bytes || bytes > LARGEST_PRIVATE) {
    refuse(e, bytes ? "a local array above 512 KiB" : "a local array of run-time size");
  } else if (e->function->cycle) {
    const char *place =
        format("%s + %s + %" PRIu64, stack(e), frame_of(e, e->function), e->frame_used);
    unsigned alignment = LLVMGetAlignment(alloca);
    assign(e, 0,
           alignment > FRAME_ALIGNMENT ? format("CS_ALIGN_UP(%s, %u)", place, alignment) : place);
    e->frame_used += bytes;
  } else {
    const char *name = format("a%u", ++e->variables);
    text_print(&e->arrays, "  uchar %s[%" PRIu64 "] __attribute__((aligned(%u)));\n", name, bytes,
               LLVMGetAlignment(alloca));
    e->out->record.private_bytes += (uint32_t)bytes;
    assign(e, 0, own_array(e, name));
  }
}

static void enter_subroutine(Emitter *e, const Function *function) {
  declare_own(e, "uint", format("caller%u", function->number));
  statement(e, "F%u:;", function->number);
  for (unsigned i = 0; i < LLVMCountParams(function->ir); i++)
    receive(e, LLVMGetParam(function->ir, i));
  if (!function->cycle)
    return;
  e->out->record.flags |= CS_KERNEL_STACK;
  e->saved = live_across_calls(e->kernel, function);
  uint64_t frame = e->frame_used = 0;
  FOR_INSTRUCTIONS (instruction, function->ir)
    if (LLVMIsAAllocaInst(instruction))
      frame += alloca_bytes(e, instruction);
  declare_own(e, "uint", format("frame%u", function->number));
  statement(e, "%s = %s;", frame_of(e, function), top(e));
  grow_stack(e, frame);
}

static void end_opening(Emitter *e) {
  e->opening.bytes = e->body.size;
  e->opening.far_labels = e->far_labels.count;
  e->opening.waits = e->waits;
  e->line = 0;
}

void emit_function(Emitter *e, const Function *function) {
  e->function = function;
  if (function->ir != e->kernel->ir)
    enter_subroutine(e, function);
  for (size_t i = 0; i < function->blocks.count; i++) {
    const Block *block = function->blocks.items[i];
    if (i)
      text_print(&e->body, "%sB%u:;", e->line ? " " : "\n", block->label);
    PendingRun run = {0};
    FOR_BLOCK (instruction, block->ir) {
      if (join_run(e, &run, instruction))
        continue;
      if (block == e->kernel->opening_end && LLVMIsATerminatorInst(instruction))
        end_opening(e);
      e->instruction = instruction;
      if (LLVMIsAPHINode(instruction))
        receive(e, instruction);
      else
        emit_instruction(e, instruction);
    }
  }
}
