/* An operation's description is kept in the attributes of the function that stands for it. */
#include "native.h"

static const char *or_empty(const char *text) { return text ? text : ""; }

static void describe(LLVMValueRef function, Native operation, bool touches_memory) {
  const char *const fields[][2] = {
      {"condition", operation.condition}, {"instruction", operation.instruction},
      {"topic", operation.topic},         {"name", operation.name},
      {"constants", operation.constants}, {"posted", format("%u", operation.posted)}};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    LLVMAddTargetDependentFunctionAttr(function, fields[i][0], or_empty(fields[i][1]));
  add_attribute(function, WHOLE_FUNCTION, "convergent");
  add_attribute(function, WHOLE_FUNCTION, "nounwind");
  add_attribute(function, WHOLE_FUNCTION, "willreturn");
  if (!touches_memory)
    add_attribute(function, WHOLE_FUNCTION, "memory");
}

LLVMValueRef build_native(LLVMBuilderRef builder, Native operation, bool touches_memory,
                          unsigned results, LLVMValueRef *operands, unsigned count) {
  LLVMContextRef context =
      LLVMGetTypeContext(LLVMTypeOf(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))));
  LLVMTypeRef *words = NEW(LLVMTypeRef, results);
  for (unsigned i = 0; i < results; i++)
    words[i] = LLVMInt32TypeInContext(context);
  LLVMTypeRef type = results ? LLVMStructTypeInContext(context, words, results, false)
                             : LLVMVoidTypeInContext(context);
  const char *name = format(NATIVE_PREFIX "%s%s %s", or_empty(operation.name),
                            or_empty(operation.constants), operation.instruction);
  LLVMValueRef call = build_named_call(builder, name, type, operands, count);
  describe(callee_of(call), operation, touches_memory);
  return call;
}

const char *native_registers(unsigned first, unsigned count) {
  List names = {0};
  for (unsigned i = 0; i < count; i++)
    list_add(&names, format("%%%u", first + i));
  return format("{%s}", join(names, ", "));
}

Native native_matrix_load(unsigned count, bool transposed) {
  return (Native){.condition = "CS_HAS_80",
                  .instruction =
                      format("ldmatrix.sync.aligned.m8n8.x%u%s.shared.b16 %s, [%%%u];", count,
                             transposed ? ".trans" : "", native_registers(0, count), count),
                  .topic = "matrix",
                  .constants = format(", %u, %d", count, transposed)};
}

bool is_native(LLVMValueRef call) {
  return callee_of(call) && starts_with(name_of(callee_of(call)), NATIVE_PREFIX);
}

Native native_of(LLVMValueRef call) {
  LLVMValueRef function = callee_of(call);
  return (Native){attribute_text(function, "condition"), attribute_text(function, "instruction"),
                  attribute_text(function, "topic"),     attribute_text(function, "name"),
                  attribute_text(function, "constants"), attribute_number(function, "posted")};
}

unsigned native_results(LLVMValueRef call) {
  LLVMTypeRef type = LLVMTypeOf(call);
  return LLVMGetTypeKind(type) == LLVMVoidTypeKind ? 0 : LLVMCountStructElementTypes(type);
}
