/* A kernel's text for the routes on which each thread has variables of its own. The body is written
 * first, because that shows which hidden arguments it needs. */
#include "emit.h"

#include <ctype.h>

/* PoCL makes a file name of the kernel's. */
enum { LONGEST_ENTRY = 48 };

static const char *entry_name(LLVMValueRef kernel) {
  const char *name = name_of(kernel);
  size_t kept = 0;
  while (kept < LONGEST_ENTRY && (isalnum((unsigned char)name[kept]) || name[kept] == '_'))
    kept++;
  if (!name[kept])
    return format("cuda_%s", name);
  return format("cuda_%.*s_%016llx", (int)kept, name,
                (unsigned long long)cs_module_checksum((const unsigned char *)name, strlen(name)));
}

static void add_thread_state(Emitter *e, Text *start) {
  if (e->out->record.flags & CS_KERNEL_STACK) {
    need(e, "status");
    text_print(&e->arrays, "  uchar cs_stack[CS_STACK_SIZE] __attribute__((aligned(16)));\n");
    declare_own(e, "uint", "cs_top");
    text_print(start, "\n  %s = 0;", own(e, "cs_top"));
  }
  if (e->kernel->builtin_flags & BUILTIN_CLOCK)
    text_print(&e->declarations, "  ulong cs_ticks = 0;\n");
  if (e->kernel->yields) {
    need(e, "status");
    declare_own(e, "uint", "cs_yields");
  }
}

static bool has_loops(const Kernel *kernel) {
  for (size_t i = 0; i < kernel->functions.count; i++) {
    const Function *function = kernel->functions.items[i];
    if (function->loops.count || function->cycle)
      return true;
  }
  return false;
}

/* Such a kernel mostly waits for memory, and the slow paths of its checks build quickly. */
enum { FEW_FLOAT_OPERATIONS = 12 };

static void describe(Emitter *e) {
  const Kernel *kernel = e->kernel;
  cs_module_kernel *record = &e->out->record;
  record->flags |= kernel->route_flags | (kernel->indirect ? CS_KERNEL_INDIRECT : 0) |
                   (kernel->builtin_flags & BUILTIN_SYSTEM_ATOMIC ? CS_KERNEL_SYSTEM_ATOMICS : 0) |
                   (kernel->yields ? CS_KERNEL_POLLS : 0) |
                   (has_loops(kernel) ? 0 : CS_KERNEL_NO_LOOPS) |
                   (e->float_operations <= FEW_FLOAT_OPERATIONS ? CS_KERNEL_FEW_FLOATS : 0) |
                   (e->options->flush_denormals ? CS_KERNEL_FLUSH_DENORMALS : 0);
  if (kernel->builtin_flags & BUILTIN_STATUS && kernel->builtin_flags & BUILTIN_EXITS)
    record->flags |= CS_KERNEL_MAY_FAIL;
  record->routes = kernel->routes;
  text_append(&e->out->parameters, kernel->layouts, kernel->layout_count * sizeof *kernel->layouts);
  record->max_threads = attribute_number(kernel->ir, ATTRIBUTE_MAX_THREADS);
  record->min_blocks = attribute_number(kernel->ir, ATTRIBUTE_MIN_BLOCKS);
  record->architecture = attribute_number(kernel->ir, ATTRIBUTE_ARCHITECTURE);
  record->flags |= attribute_number(kernel->ir, ATTRIBUTE_FLAGS);
  record->address = (uint32_t)function_number(kernel->variables, kernel->ir);
  record->saved_by_thread = attribute_number(kernel->ir, ATTRIBUTE_SAVED_BY_THREAD);
  record->saved_by_block = attribute_number(kernel->ir, ATTRIBUTE_SAVED_BY_BLOCK);
  if (record->flags & CS_KERNEL_UNSUPPORTED)
    e->out->remark = attribute_text(kernel->ir, ATTRIBUTE_UNSUPPORTED);
}

static void write_search(Text *text, unsigned first, unsigned last) {
  if (first == last) {
    text_print(text, "goto cs_site%u;", first);
    return;
  }
  unsigned middle = (first + last + 1) / 2;
  text_print(text, "if (CS_BEFORE(%u)) { ", middle);
  write_search(text, first, middle - 1);
  text_print(text, " }\n  ");
  write_search(text, middle, last);
}

static void write_text(const Frame *f, const Text *start) {
  const Emitter *e = f->e;
  Text *text = &e->text->text;
  static const char set_route[] = "#undef CS_ROUTE\n#define CS_ROUTE";
  bool sub_groups = e->kernel->routes & CS_ROUTE_SUB_GROUPS;
  const char *route =
      e->kernel->routes & CS_ROUTE_RESUMABLE ? "CS_ROUTE_APART" : "CS_ROUTE_TOGETHER";
  const char *attribute = e->tags_private ? "CS_UNVECTORISED "
                          : sub_groups    ? "CS_IN_SUB_GROUPS "
                                          : "";
  print_runs(e, text);
  if (is_framed(e->kernel))
    text_print(text, sub_groups ? "\n%s CS_SUB_GROUPS_OR(%s)" : "\n%s %s", set_route, route);
  text_print(text, "\n%s %svoid %s(%s) {\n%s",
             list_has(e->text->topics, "index") ? "CS_KERNEL" : "kernel", attribute, e->out->entry,
             f->signature.size ? f->signature.data : "void", text_string(&e->declarations));
  text_print(text,
             is_framed(e->kernel) && !e->for_people
                 ? "  CS_OWN_BEGIN\n%s  CS_OWN_END\n  CS_ARRAYS_BEGIN\n%s  CS_ARRAYS_END\n"
                 : "%s%s",
             text_string(&e->own), text_string(&e->arrays));
  text_print(text, "%s%s%s\n}\n", text_string(&f->setup), text_string(start),
             text_string(&e->body));
  if (is_framed(e->kernel))
    text_print(text, "%s _direct\n", set_route);
}

void begin_text(Emitter *e, Kernel *kernel, const EmitOptions *options) {
  *e = (Emitter){.kernel = kernel,
                 .options = options,
                 .out = NEW(EmittedKernel, 1),
                 .text = NEW(KernelText, 1)};
  e->out->ir = kernel->ir;
  e->out->entry = entry_name(kernel->ir);
  e->text->routes = kernel->routes;
  list_add(&e->out->texts, e->text);
  if (kernel->indirect)
    need(e, "handle");
  if (is_framed(kernel))
    need(e, "resume");
}

void finish_text(Frame *f, Text *start) {
  Emitter *e = f->e;
  Kernel *kernel = e->kernel;
  text_print(start, "%s%s", is_framed(kernel) ? "\n  CS_BEGIN" : "", jumps_from_start(e));
  if (is_framed(kernel)) {
    text_print(start, "\n  CS_RESUME(");
    write_search(start, 0, e->waits);
    text_print(start, ")");
    text_print(&e->body, "\n  CS_END");
  }
  if (e->tags_private)
    kernel->routes &= ~CS_ROUTE_SUB_GROUPS;
  if (kernel->routes & CS_ROUTE_SUB_GROUPS)
    need(e, "subgroup");
  if (kernel->routes & CS_ROUTE_WAVES)
    need(e, "waves");
  if (kernel->routes & CS_ROUTE_TURNS)
    need(e, "turns");
  add_hidden_arguments(f);
  add_thread_state(e, start);
  describe(e);
  e->text->routes = kernel->routes;
  e->out->kernel = kernel;
  e->out->uses = e->uses;
  write_text(f, start);
}

static EmittedKernel *emit_text(Kernel *kernel, const EmitOptions *options, uint32_t flags) {
  Emitter e;
  begin_text(&e, kernel, options);
  e.text->flags = flags;
  Frame frame = {.e = &e};
  need(&e, "index");
  need(&e, "pointer");
  if (flags & CS_TEXT_SOFT_DOUBLES)
    need(&e, "soft");
  add_parameters(&frame);
  Text start = e.body;
  e.body = (Text){0};
  for (size_t i = 0; i < kernel->functions.count; i++)
    emit_function(&e, kernel->functions.items[i]);
  finish_text(&frame, &start);
  for (size_t i = 0; i < e.numbered.count; i++)
    ((Value *)e.numbered.items[i])->number = 0;
  return e.out;
}

EmittedKernel *emit_kernel(Kernel *kernel, const EmitOptions *options) {
  EmittedKernel *out = emit_text(kernel, options, 0);
  if (out->record.flags & CS_KERNEL_FP64 && !errors_reported())
    list_extend(&out->texts, emit_text(kernel, options, CS_TEXT_SOFT_DOUBLES)->texts);
  return out;
}
