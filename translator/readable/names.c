/* clang names a variable's memory, and that name goes when the variable moves into registers. So
 * each value that is stored there passes through a call that has the name, until `tidy`. */
#include "readable.h"
#include "translator/passes/passes.h"

#include <ctype.h>

#define MARKER "__cs.name."
/* Follows a name that is the source's. */
#define OWN_NAME ".own"

/* clang's own names have a dot in them, but for these. */
static bool is_source_variable(LLVMValueRef value) {
  return LLVMIsAAllocaInst(value) && *name_of(value) && !strchr(name_of(value), '.') &&
         !starts_with_one_of(name_of(value), WORDS("retval", "tmp", "coerce"));
}

static void rename_value(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

static void mark_store(LLVMBuilderRef builder, LLVMValueRef store) {
  LLVMValueRef value = LLVMGetOperand(store, 0), variable = LLVMGetOperand(store, 1);
  if (!LLVMIsAAllocaInst(variable) || !strstr(name_of(variable), OWN_NAME) ||
      !LLVMIsAInstruction(value))
    return;
  const char *name = format("%s", name_of(variable));
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  /* A call would keep what a pointer points to in memory. */
  if (LLVMIsAGetElementPtrInst(value) || (kind == LLVMPointerTypeKind && LLVMIsALoadInst(value)))
    rename_value(value, name);
  if (type != LLVMGetAllocatedType(variable) ||
      (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind && integer_bits(type) < 16))
    return;
  build_before(builder, store);
  LLVMValueRef call =
      build_named_call(builder, format(MARKER "%d.%u", kind, integer_bits(type)), type, &value, 1);
  for (const char *const *trait = WORDS("memory", "nounwind", "willreturn"); *trait; trait++)
    add_attribute(callee_of(call), WHOLE_FUNCTION, *trait);
  rename_value(call, name);
  LLVMSetOperand(store, 0, call);
}

static const char *number_in(const char *name) {
  const char *end = name + strlen(name);
  while (end > name && isdigit((unsigned char)end[-1]))
    end--;
  return end;
}

/* LLVM puts a number after a name that is taken, and uses each number once in a function. */
static void drop_numbers(LLVMValueRef function, const List *all) {
  List numbers = {0}, repeated = {0}, variables = {0};
  for (LLVMBasicBlockRef at = LLVMGetFirstBasicBlock(function); at; at = LLVMGetNextBasicBlock(at))
    list_add(&numbers, number_in(LLVMGetBasicBlockName(at)));
  for (size_t i = 0; i < all->count; i++) {
    const char *number = format("%s", number_in(name_of(all->items[i])));
    if (*number)
      list_add(list_has(numbers, number) ? &repeated : &numbers, number);
  }
  for (size_t i = 0; i < all->count; i++) {
    const char *name = name_of(all->items[i]), *number = number_in(name);
    const char *stem = format("%.*s", (int)(number - name), name);
    if (!is_source_variable(all->items[i]))
      continue;
    bool renamed = *number > '0' && list_has(variables, stem) && !list_has(repeated, number);
    list_add(&variables, name = renamed ? stem : format("%s", name));
    rename_value(all->items[i], format("%s" OWN_NAME, name));
  }
}

void mark_source_names(LLVMModuleRef module) {
  keeps_source_form = true;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    drop_numbers(function, &all);
    for (size_t i = 0; i < all.count; i++)
      if (!strstr(name_of(all.items[i]), OWN_NAME) &&
          !(LLVMIsAAllocaInst(all.items[i]) && ends_with(name_of(all.items[i]), ".addr")))
        rename_value(all.items[i], "");
    for (size_t i = 0; i < all.count; i++)
      if (LLVMIsAStoreInst(all.items[i]))
        mark_store(builder, all.items[i]);
  }
  LLVMDisposeBuilder(builder);
}

/* LLVM names some of the instructions that it makes. */
static void forget_invented_names(const List *instructions) {
  for (size_t i = 0; i < instructions->count; i++) {
    LLVMValueRef value = instructions->items[i];
    if (!LLVMIsAAllocaInst(value) && !LLVMIsAPHINode(value) &&
        (!strstr(name_of(value), OWN_NAME) || strstr(name_of(value), "sroa_idx")))
      rename_value(value, "");
  }
}

void tidy(LLVMModuleRef module) {
  align_shared_arrays(module);
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    forget_invented_names(&all);
    for (size_t i = 0; i < all.count; i++) {
      LLVMValueRef call = all.items[i];
      if (!callee_of(call) || !starts_with(name_of(callee_of(call)), MARKER))
        continue;
      LLVMValueRef value = LLVMGetOperand(call, 0);
      const char *name = format("%s", name_of(call));
      replace_instruction(call, value);
      if (LLVMIsAInstruction(value) && !*source_name(value))
        rename_value(value, name);
    }
  }
  run_llvm_passes(module, "function(lower-constant-intrinsics,sroa,instsimplify,"
                          "simplifycfg<bonus-inst-threshold=0;no-speculate-blocks>,adce,"
                          "loop-simplify),"
                          "globaldce");
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    forget_invented_names(&all);
  }
}
