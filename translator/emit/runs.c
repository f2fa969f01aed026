/* Moves long runs of integer arithmetic out of a long kernel, into functions of their own.
 *
 * Several of LLVM's passes for CPUs take a time that grows with the square of a function's size, so
 * a kernel of hashes and long numbers would take many minutes to build. Other devices inline these
 * functions again. A run has no effects, so it is put off until something else needs its values. */
#include "emit.h"

enum { LONG_KERNEL = 8000, SHORTEST_RUN = 24, LONGEST_RUN = 1000 };

/* A run's function, while it is written. */
typedef struct {
  Emitter e; /* first, so that its hook can find the rest */
  Emitter *caller;
  const PendingRun *run;
  Map names;
  List parameters, arguments;
} Callee;

static bool is_word(LLVMValueRef value) {
  unsigned bits = integer_bits(LLVMTypeOf(value));
  return bits && bits <= 64;
}

static bool is_plain_arithmetic(LLVMValueRef instruction) {
  static const bool plain[] = {
      [LLVMAdd] = true,  [LLVMSub] = true,  [LLVMMul] = true,    [LLVMShl] = true,
      [LLVMLShr] = true, [LLVMAShr] = true, [LLVMAnd] = true,    [LLVMOr] = true,
      [LLVMXor] = true,  [LLVMICmp] = true, [LLVMSelect] = true, [LLVMTrunc] = true,
      [LLVMZExt] = true, [LLVMSExt] = true, [LLVMFreeze] = true};
  size_t opcode = opcode_of(instruction);
  if (opcode >= COUNT_OF(plain) || !plain[opcode] || !is_word(instruction))
    return false;
  /* A constant expression can name the kernel's variables, and a sum with threadIdx its launch. */
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef input = LLVMGetOperand(instruction, i);
    if (!is_word(input) || LLVMIsAConstantExpr(input) || LLVMIsACallInst(input))
      return false;
  }
  return true;
}

static const char *word_type(Emitter *e, LLVMValueRef value) {
  return c_type(shape_of_value(e, value).parts[0], 0);
}

static const char *name_in_callee(Emitter *e, LLVMValueRef value, unsigned part) {
  Callee *callee = (Callee *)e;
  const char *name = map_get(&callee->names, value);
  if (name)
    return name;
  name = format("v%u", ++e->variables);
  map_put(&callee->names, value, (void *)name);
  if (map_get(&callee->run->members, value)) {
    text_print(&e->declarations, "  %s %s;\n", word_type(e, value), name);
  } else {
    list_add(&callee->parameters, format("%s %s", word_type(e, value), name));
    list_add(&callee->arguments, (void *)variable(callee->caller, value, part));
  }
  return name;
}

static bool is_used_outside(const PendingRun *run, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    if (!map_get(&run->members, LLVMGetUser(use)))
      return true;
  return false;
}

/* The copies of an inlined function have the same runs. Returns the name. */
static const char *define_run(Emitter *e, const char *definition) {
  size_t number = 0;
  while (number < e->runs.count && strcmp(e->runs.strings[number], definition) != 0)
    number++;
  if (number == e->runs.count)
    list_add(&e->runs, (void *)definition);
  return format("%s_run%zu", e->out->entry, number);
}

void print_runs(const Emitter *e, Text *text) {
  for (size_t i = 0; i < e->runs.count; i++)
    text_print(text, "\nCS_RUN void %s_run%zu%s", e->out->entry, i, e->runs.strings[i]);
}

static void call_run(Emitter *e, const PendingRun *run) {
  Callee callee = {.e = {.kernel = e->kernel,
                         .options = &(EmitOptions){0},
                         .out = e->out,
                         .text = e->text,
                         .name_value = name_in_callee},
                   .caller = e,
                   .run = run};
  List results = {0};
  for (size_t i = 0; i < run->instructions.count; i++) {
    LLVMValueRef instruction = callee.e.instruction = run->instructions.items[i];
    emit_instruction(&callee.e, instruction);
    if (is_used_outside(run, instruction))
      list_add(&results, instruction);
  }
  for (size_t i = 0; i < results.count; i++)
    statement(&callee.e, "results[%zu] = %s;", i, variable(&callee.e, results.items[i], 0));
  list_add(&callee.parameters, "private ulong *results");
  list_add(&callee.arguments, "results");
  const char *name =
      define_run(e, format("(%s) {\n%s%s\n}\n", join(callee.parameters, ", "),
                           text_string(&callee.e.declarations), text_string(&callee.e.body)));
  statement(e, "{ ulong results[%zu]; %s(%s);", results.count + 1, name,
            join(callee.arguments, ", "));
  for (size_t i = 0; i < results.count; i++)
    statement(e, "%s = results[%zu];", variable(e, results.items[i], 0), i);
  statement(e, "}");
}

static void end_run(Emitter *e, PendingRun *run) {
  if (run->instructions.count >= SHORTEST_RUN)
    call_run(e, run);
  else
    for (size_t i = 0; i < run->instructions.count; i++)
      emit_instruction(e, e->instruction = run->instructions.items[i]);
  *run = (PendingRun){0};
}

/* A call may wait, or leave, and what is kept across it was found for the order of the IR. */
static bool must_follow(const PendingRun *run, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (map_get(&run->members, LLVMGetOperand(instruction, i)))
      return true;
  return LLVMIsACallInst(instruction) || LLVMIsATerminatorInst(instruction);
}

bool join_run(Emitter *e, PendingRun *run, LLVMValueRef instruction) {
  if (e->for_people || e->kernel->instructions.count < LONG_KERNEL)
    return false;
  bool joins = is_plain_arithmetic(instruction);
  if (joins ? run->instructions.count == LONGEST_RUN : must_follow(run, instruction))
    end_run(e, run);
  if (joins) {
    list_add(&run->instructions, instruction);
    map_put(&run->members, instruction, instruction);
  }
  return joins;
}
