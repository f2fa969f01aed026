/* Calls of functions with no body: built-ins, helpers, and those that nobody defined. */
#include "emit.h"

#include <inttypes.h>

static const char *fill_pattern(Emitter *e, const char *pattern) {
  LLVMValueRef call = e->instruction;
  Text text = {0};
  for (const char *at = pattern; *at; at++) {
    if (*at != '$') {
      text_append(&text, at, 1);
    } else if (*++at == 'f') {
      if (shape_of_value(e, LLVMGetOperand(call, 0)).parts[0].bits == 32)
        text_append(&text, "f", 1);
    } else if (*at == 'c') {
      text_print(&text, "%" PRIu64 "UL", e->kernel->variables->constant_bytes);
    } else {
      unsigned index = (unsigned)(*at - '0');
      LLVMValueRef argument = index < LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, index) : 0;
      if (argument && shape_of_value(e, argument).count == 1)
        text_print(&text, "%s", operand_in(e, argument, 0, SPACE_ANY));
      else
        refuse(e, format("this call of '%s'", name_of(callee_of(call))));
    }
  }
  return text_string(&text);
}

static void finish_call(Emitter *e, const char *expression) {
  Shape shape = shape_of_value(e, e->instruction);
  if (!shape.count)
    statement(e, "%s;", expression);
  else if (shape.count > 1)
    refuse(e, format("this call of '%s'", name_of(callee_of(e->instruction))));
  else if (shape.parts[0].kind == PART_POINTER)
    assign(e, 0, from_bits(e, expression, shape.parts[0], spaces_of(e->kernel, e->instruction)));
  else
    assign(e, 0, expression);
}

static void emit_wait(Emitter *e, const Builtin *builtin) {
  if (value_of(e->kernel, e->instruction)->regroups)
    statement(e, "CS_REGROUP");
  statement(e, "CS_WAIT%s(%u, %s)", builtin->flags & BUILTIN_HIDES_RACE ? "_UNLESS_CHECKING" : "",
            ++e->waits, fill_pattern(e, builtin->pattern));
  if (shape_of_value(e, e->instruction).count) {
    e->uses.scratch = true;
    e->uses.counts |= builtin->sync == SYNC_BLOCK;
    assign(e, 0, "CS_RESULT");
  } else if (builtin->sync == SYNC_YIELD) {
    e->uses.scratch = true;
    statement(e, "if (CS_GIVES_UP) { CS_EXIT }");
  }
}

static void emit_builtin(Emitter *e, const Builtin *builtin) {
  if (builtin->topic)
    need(e, builtin->topic);
  if (builtin->sync != SYNC_NONE)
    emit_wait(e, builtin);
  else if (!builtin->pattern)
    emit_native(e);
  else
    finish_call(e, fill_pattern(e, builtin->pattern));
  if (builtin->flags & BUILTIN_EXITS)
    emit_exit(e);
}

static void emit_helper(Emitter *e, const char *name, const char *topic) {
  need(e, topic);
  if (is_fence(e->instruction))
    note_fence(e, name + strlen("__cs_fence_"));
  Text arguments = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(e->instruction); i++)
    text_print(&arguments, "%s$%u", i ? ", " : "", i);
  finish_call(e, fill_pattern(e, format("%s(%s)", name + strlen("__"), text_string(&arguments))));
}

void emit_call(Emitter *e) {
  LLVMValueRef callee = callee_of(e->instruction);
  if (!callee) {
    refuse(e, "this indirect call");
    return;
  }
  const char *name = name_of(callee), *topic = helper_topic(name);
  const Builtin *builtin = builtin_of(e->instruction);
  if (is_kernel(callee))
    refuse(e, "launching a kernel (dynamic parallelism)");
  else if (!LLVMIsDeclaration(callee))
    emit_subroutine_call(e);
  else if (builtin)
    emit_builtin(e, builtin);
  else if (topic)
    emit_helper(e, name, topic);
  else if (starts_with(name, "llvm.memcpy.") || starts_with(name, "llvm.memmove."))
    emit_copy(e, starts_with(name, "llvm.memmove."));
  else if (starts_with(name, "llvm.memset."))
    emit_fill(e);
  else if (starts_with(name, "llvm."))
    refuse(e, format("the built-in '%s'", name));
  else
    error_at(e->instruction,
             "undefined device function '%s'; if another file defines it, compile with -rdc=true",
             display_name(callee));
}
