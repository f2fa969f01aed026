/* The operations of ir/native.h. No CPU has the instructions, so only the helpers' work is left. */
#include "translator/ir/native.h"
#include "wide.h"

void drop_native_forms(LLVMModuleRef module) {
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    for (size_t i = 0; i < all.count; i++) {
      LLVMValueRef call = all.items[i];
      if (!callee_of(call))
        continue;
      if (!starts_with(name_of(callee_of(call)), "__cs_native_has_") &&
          !is_call_of(call, "__cs_matrix_post") && !(is_native(call) && !*native_of(call).topic))
        continue;
      if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, LLVMConstNull(LLVMTypeOf(call)));
      LLVMInstructionEraseFromParent(call);
    }
  }
}

/* What lanes_matrix.cl has for it, or NULL. */
static const char *vector_form(LLVMValueRef call, Native operation) {
  if (!equal(operation.topic, "matrix"))
    return NULL;
  if (equal(operation.name, "reals") || equal(operation.name, "integers") ||
      equal(operation.name, "doubles"))
    return operation.name;
  if (is_call_of(LLVMGetOperand(call, 0), MATRIX_ROW))
    return "load_any";
  return starts_with(operation.instruction, "ldmatrix") ? "load_shared" : NULL;
}

/* A function for each form and its constants, so that the driver builds it once. Each word is a
 * parameter, since drivers take very long over a kernel that fills many arrays of pointers. */
static const char *instance(Wide *w, const char *form, const char *constants, size_t results,
                            size_t words) {
  char *function = format("cs_%s%s", form, constants);
  for (char *at = function; (at = strpbrk(at, ", "));)
    *at = '_';
  List names = {0};
  for (size_t i = 0; i < words; i++)
    list_add(&names, format("w%zu", i));
  add_instance(w, "lanes_matrix",
               format("CS_OUTLINE void %s(ulong shift, uint mask, uintW *%s) {\n"
                      "  uintW *const words[] = {%s};\n"
                      "  cs_lanes_%s(shift, mask, words, words + %zu%s);\n}",
                      function, join(names, ", uintW *"), join(names, ", "), form, results,
                      constants));
  return function;
}

static void call_vector_form(Wide *w, const char *form, const char *constants) {
  Emitter *e = &w->e;
  LLVMValueRef call = e->instruction;
  List in = {0}, out = {0};
  bool by_pointer = equal(form, "load_any");
  for (unsigned i = 0; i < (starts_with(form, "load") ? 1 : LLVMGetNumArgOperands(call)); i++) {
    LLVMValueRef value = LLVMGetOperand(call, i);
    const char *vector = vector_of(w, by_pointer ? LLVMGetOperand(value, 0) : value, 0);
    bool is_variable = !strchr(vector, '(');
    if (!is_variable)
      statement(e, "%sW a%u = %s;", by_pointer ? "ulong" : "uint", ++w->temporaries, vector);
    list_add(&in, is_variable ? vector : format("a%u", w->temporaries));
  }
  for (unsigned i = 0; i < native_results(call); i++)
    list_add(&out, vector_variable(w, call, i, 0));
  e->has_windows = true;
  statement(e, "%s(cs_local_shift, %s, &%s, (uintW *)&%s);",
            instance(w, form, constants, out.count, out.count + in.count), active_lanes(w),
            join(out, ", &"), join(in, ", &"));
}

static void call_by_lane(Wide *w, unsigned posted) {
  List posts = {0};
  for (unsigned i = 0; i < posted; i++)
    list_add(&posts, vector_of(w, LLVMGetOperand(w->e.instruction, i), 0));
  if (posted)
    statement(&w->e, "uintW cs_posts[] = {%s};", join(posts, ", "));
  emit_by_lane(w, active_lanes(w));
}

void emit_wide_native(Wide *w) {
  Native operation = native_of(w->e.instruction);
  const char *form = vector_form(w->e.instruction, operation);
  statement(&w->e, "{");
  if (form)
    call_vector_form(w, form, operation.constants);
  else
    call_by_lane(w, operation.posted);
  statement(&w->e, "}");
}
