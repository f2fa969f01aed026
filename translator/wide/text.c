/* From a kernel's IR to its wide text, step by step, and the same for a helper function. */
#include "wide.h"

#include <inttypes.h>
#include <llvm-c/Analysis.h>
#include <stdio.h>

/* Vector instructions that take PoCL about two seconds. */
enum { SLOW_TO_BUILD = 600 };

typedef struct {
  const char *name, *refused;
  KernelText text;
} WideHelper;

static void analyse(Wide *w) {
  nest_blocks(w->function);
  list_instructions(w->kernel);
  find_forms(w);
}

static void start_text(Wide *w, KernelText *text) {
  EmitOptions *options = NEW(EmitOptions, 1);
  *options = *w->module->options;
  options->lines = false;
  w->kernel->flat = true;
  w->e.kernel = w->kernel;
  w->e.function = w->function;
  w->e.options = options;
  w->e.text = text;
  w->e.name_value = name_scalar;
  text->routes = CS_ROUTE_WIDE;
  need(&w->e, "lanes");
}

static Wide *new_wide(WideModule *module, LLVMValueRef function) {
  Wide *w = NEW(Wide, 1);
  w->module = module;
  w->kernel = collect_kernel(function, &module->calls, module->variables);
  w->function = w->kernel->functions.items[0];
  w->e.out = NEW(EmittedKernel, 1);
  return w;
}

static WideHelper *write_helper(WideModule *module, LLVMValueRef body) {
  WideHelper *helper = NEW(WideHelper, 1);
  helper->name = format("%s_wide", name_of(body));
  Wide *w = new_wide(module, body);
  analyse(w);
  start_text(w, &helper->text);
  Text parameters = {0};
  begin_line(w, IN_WARP, NULL);
  for (unsigned i = 0; i < LLVMCountParams(body); i++) {
    LLVMValueRef parameter = LLVMGetParam(body, i);
    text_print(&parameters, ", %s p%u", vector_type(shape_of_value(&w->e, parameter).parts[0]), i);
    statement(&w->e, "%s = p%u;", vector_variable(w, parameter, 0, 0), i);
  }
  end_line(w);
  emit_wide_blocks(w);
  helper->refused = w->e.refused;
  Assembled all = assemble_lines(w);
  Part result = shape_of(&w->e, LLVMGetReturnType(LLVMGlobalGetValueType(body))).parts[0];
  text_print(&helper->text.text,
             "\nCS_OUTLINE __attribute__((const)) %s %s(uint cs_all%s) {\n%s%s%s\n}\n",
             vector_type(result), helper->name, text_string(&parameters),
             text_string(&all.declarations), text_string(&all.prologue), text_string(&all.body));
  return helper;
}

const char *need_helper(Wide *w, LLVMValueRef body) {
  WideHelper *helper = map_get(&w->module->helpers, body);
  if (!helper)
    map_put(&w->module->helpers, body, helper = write_helper(w->module, body));
  if (helper->refused)
    refuse(&w->e, helper->refused);
  for (size_t i = 0; i < helper->text.topics.count; i++)
    need(&w->e, helper->text.topics.items[i]);
  if (!list_holds(&w->e.text->functions, helper->text.text.data))
    list_add(&w->e.text->functions, helper->text.text.data);
  return helper->name;
}

void add_instance(Wide *w, const char *topic, const char *instance) {
  need(&w->e, topic);
  if (!list_has(w->instances, instance))
    list_add(&w->instances, instance);
}

static size_t count_vectors(const Wide *w) {
  size_t vectors = 0;
  for (size_t i = 0; i < w->kernel->instructions.count; i++) {
    LLVMValueRef instruction = w->kernel->instructions.items[i];
    vectors += form_of(w, instruction).spread == PER_LANE && !only_moves(instruction);
  }
  return vectors;
}

/* A vector of 32 is several registers, so the driver's work grows with the lanes. */
static unsigned most_lanes(const Wide *w) {
  enum { LARGE = 1500, LONG = 500 };
  size_t vectors = count_vectors(w);
  return w->whole_warps || w->whole_rows || vectors < LONG ? 32 : vectors < LARGE ? 16 : 8;
}

static void write_kernel(Wide *w, const Frame *frame, const Assembled *all, const char *entry) {
  KernelText *text = w->e.text;
  bool has_turns = w->turns.entries || w->kernel->yields;
  text->settings =
      format("#define CS_FEWEST_LANES %d\n#define CS_MOST_LANES %u\n"
             "#define CS_LONGEST_ROW %u\n#define CS_ALIGNED_ROWS %d\n#define CS_ROWS_ALIKE %d\n",
             w->has_warp_operations ? 32 : 8, most_lanes(w), 1U << w->row_bits, w->aligned_rows,
             w->rows_alike);
  Text *out = &text->text;
  text_print(out, "\n%s\nCS_WIDE_KERNEL void %s(%s) {\n%s%s", join(w->instances, "\n"), entry,
             frame->signature.data, text_string(&w->e.declarations),
             text_string(&all->declarations));
  if (list_has(text->topics, "lanes_memory"))
    text_print(out, "  cs_places cs_at;\n");
  if (w->kernel->builtin_flags & BUILTIN_CLOCK)
    text_print(out, "  ulong cs_ticks = 0;\n");
  text_print(out, "  CS_PRIVATE_MEMORY(%s, %" PRIu64 ", %u)\n", w->stops ? "CS_MOST_WARPS" : "1",
             w->private_bytes, w->private_alignment > 64 ? w->private_alignment : 64);
  if (w->stops)
    text_print(out, "  struct cs_own_t {\n%s%s  uint cs_site;\n  };\n%s",
               text_string(&all->kept_vectors), text_string(&all->kept_scalars),
               text_string(&all->aliases));
  text_print(out, "%s%s\n  %s%s\n  %s\n}\n", text_string(&frame->setup),
             text_string(&all->prologue),
             w->stops ? format("CS_BEGIN_ROUNDS(%d)", has_turns) : "CS_BEGIN_WARPS",
             text_string(&all->body), w->stops ? "CS_END_ROUNDS" : "CS_END_WARPS");
}

static void emit(Wide *w, EmittedKernel *out) {
  EmittedKernel *scratch = w->e.out;
  Frame frame = {.e = &w->e};
  w->e.uses = out->uses;
  start_text(w, NEW(KernelText, 1));
  need(&w->e, w->kernel->indirect ? "handle" : "pointer");
  if (out->record.flags & CS_KERNEL_ATOMICS64)
    need(&w->e, "atomic");
  if (w->kernel->yields)
    need(&w->e, "status");
  begin_line(w, IN_PROLOGUE, NULL);
  add_parameters(&frame);
  end_line(w);
  emit_wide_blocks(w);
  if (w->e.refused)
    return;
  scratch->record = out->record;
  add_hidden_arguments(&frame);
  if (scratch->arguments.size != out->arguments.size ||
      memcmp(scratch->arguments.data, out->arguments.data, out->arguments.size) != 0)
    fatal("internal fault: the texts of %s take different arguments", display_name(out->ir));
  Assembled all = assemble_lines(w);
  write_kernel(w, &frame, &all, out->entry);
  list_add(&out->texts, w->e.text);
  out->record.routes |= CS_ROUTE_WIDE;
  out->record.flags |= w->whole_rows ? CS_KERNEL_WHOLE_ROWS : 0;
  /* A product of fragments is one call here, and much code on the serial route. */
  if (count_vectors(w) > SLOW_TO_BUILD && !list_has(w->e.text->topics, "lanes_matrix"))
    out->record.flags |= CS_KERNEL_LONG_WHEN_WIDE;
  out->record.kept_bytes = (uint32_t)all.kept_bytes;
}

static void dump(const Wide *w) {
  static const char *const spreads[] = {"block", "warp", "row", "lane"};
  fprintf(stderr, "kernel %s ; rows of up to %u\n", display_name(w->function->ir),
          1U << w->row_bits);
  for (size_t at = 0; at < w->function->blocks.count; at++) {
    fprintf(stderr, "B%zu:%s\n", at, w->by_warp[at].deferred ? " ; deferred" : "");
    FOR_BLOCK (instruction, ((Block *)w->function->blocks.items[at])->ir) {
      Form form = form_of(w, instruction);
      char *text = LLVMPrintValueToString(instruction);
      fprintf(stderr, "%s ; per %s%s\n", text, spreads[form.spread],
              form.stride ? format(", by %" PRId64, form.stride) : "");
      LLVMDisposeMessage(text);
    }
  }
}

/* Returns why not. */
static const char *widen(WideModule *module, EmittedKernel *out, bool dumps) {
  Wide *w = new_wide(module, out->ir);
  Kernel *kernel = w->kernel;
  const Kernel *scalar = out->kernel;
  kernel->parameters = scalar->parameters;
  kernel->layouts = scalar->layouts;
  kernel->spilled_bytes = scalar->spilled_bytes;
  kernel->builtin_flags = scalar->builtin_flags;
  kernel->routes = scalar->routes;
  kernel->yields = scalar->yields;
  infer_spaces(kernel);
  kernel->indirect = scalar->indirect;
  w->rows_alike = has_alike_rows(kernel);
  lower_for_lanes(w);
  place_private_arrays(w);
  repeat_addresses(w);
  if (LLVMVerifyFunction(out->ir, LLVMPrintMessageAction))
    fatal("internal fault: the wide route left invalid IR in %s", display_name(out->ir));
  analyse(w);
  const char *hazard = find_hazard(w);
  if (!hazard && is_faster_by_thread(w))
    hazard = "its accesses are scattered, so it is faster a thread at a time";
  if (dumps)
    dump(w);
  if (!hazard) {
    find_turns(w);
    join_neighbours(w);
    emit(w, out);
  }
  return w->e.refused ? format("%s has no wide form", w->e.refused) : hazard;
}

void add_wide_texts(LLVMModuleRef ir, const List *emitted, const EmitOptions *options, bool dumps) {
  List candidates = {0};
  for (size_t i = 0; i < emitted->count; i++) {
    EmittedKernel *out = emitted->items[i];
    const char *obstacle = out->remark ? NULL : find_obstacle(out->kernel);
    /* Here addresses are real, and the next round may run on another core. */
    if (out->record.saved_by_thread && out->tags_own)
      obstacle = "a shared or private address may last across grid.sync()";
    if (obstacle)
      out->remark = format("not wide: %s", obstacle);
    if (!out->remark)
      list_add(&candidates, out);
  }
  if (!candidates.count)
    return;
  WideModule module = {.options = options,
                       .variables = ((EmittedKernel *)candidates.items[0])->kernel->variables,
                       .bodies = link_helpers(ir)};
  drop_native_forms(ir);
  simplify_flow(ir);
  module.calls = call_graph(ir);
  for (size_t i = 0; i < candidates.count; i++) {
    EmittedKernel *out = candidates.items[i];
    const char *hazard = widen(&module, out, dumps);
    if (hazard)
      out->remark = format("not wide: %s", hazard);
  }
}
