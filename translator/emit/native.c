/* The operations of ir/native.h: both forms, of which a macro keeps one. */
#include "translator/ir/native.h"
#include "emit.h"

static const char *constraints(const char *pattern, const char *array, unsigned count) {
  List all = {0};
  for (unsigned i = 0; i < count; i++)
    list_add(&all, format("\"%s\"(%s[%u])", pattern, array, i));
  return join(all, ", ");
}

void emit_native(Emitter *e) {
  LLVMValueRef call = e->instruction;
  Native operation = native_of(call);
  unsigned results = native_results(call), count = LLVMGetNumArgOperands(call);
  List operands = {0};
  for (unsigned i = 0; i < count; i++)
    list_add(&operands, operand(e, LLVMGetOperand(call, i), 0));
  const char *helper = "";
  need(e, "native");
  if (*operation.topic) {
    need(e, operation.topic);
    e->has_windows = true;
    helper = format("cs_%s_%s(%s, cs_out, cs_in%s)", operation.topic, operation.name,
                    operation.posted ? "CS_WARP_POSTS" : "cs_local_shift", operation.constants);
  }
  if (operation.posted > e->uses.posted_words)
    e->uses.posted_words = operation.posted;
  statement(e, "{ uint cs_in[] = {%s}, cs_out[%u];", count ? join(operands, ", ") : "0",
            results ? results : 1);
  statement(
      e, "CS_EITHER(%s, __asm__ volatile(\"%s\" : %s : %s%s), %s);", operation.condition,
      operation.instruction, constraints("=r", "cs_out", results), constraints("r", "cs_in", count),
      find_attribute(callee_of(call), WHOLE_FUNCTION, "memory") ? "" : " : \"memory\"", helper);
  for (unsigned i = 0; i < results; i++)
    assign(e, i, format("cs_out[%u]", i));
  statement(e, "}");
}
