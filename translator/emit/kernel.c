/* A kernel's text for the routes on which each thread has variables of its own. The body is written
 * first, because that shows which hidden arguments it needs. */
#include "emit.h"

#include <ctype.h>

/* PoCL makes a file name of the kernel's. */
enum { LONGEST_ENTRY = 48 };

static const char set_route[] = "\n#undef CS_ROUTE\n#define CS_ROUTE";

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

/* Site `start` lies before the frame, and so stands for the frame's own start. */
static void write_search(Text *text, unsigned start, unsigned first, unsigned last) {
  if (first == last) {
    text_print(text, "goto cs_site%u;", first == start ? 0 : first);
    return;
  }
  unsigned middle = (first + last + 1) / 2;
  text_print(text, "if (CS_BEFORE(%u)) { ", middle);
  write_search(text, start, first, middle - 1);
  text_print(text, " }\n  ");
  write_search(text, start, middle, last);
}

static void begin_frame(const Emitter *e, Text *text, size_t far_labels, unsigned waits) {
  text_print(text, "\n  CS_BEGIN%s\n  CS_RESUME(", jumps_from_start(e, far_labels));
  write_search(text, waits, waits, e->waits);
  text_print(text, ")");
}

/* On the routes that have CS_PLAIN_OPENING, the frame starts only after the opening. */
static void frame_with_opening(Emitter *e, Text *start) {
  text_print(start, "\n#if CS_PLAIN_OPENING%s _direct\n  CS_BEGIN\n#else", set_route);
  begin_frame(e, start, 0, 0);
  text_print(start, "\n#endif");
  Text whole = e->body;
  e->body = (Text){0};
  text_append(&e->body, whole.data, e->opening.bytes);
  text_print(&e->body, "\n#if CS_PLAIN_OPENING%s CS_ROUTE_APART\n  cs_sync_block();\n  {",
             set_route);
  begin_frame(e, &e->body, e->opening.far_labels, e->opening.waits);
  text_print(&e->body, "\n#endif%s\n  CS_END\n#if CS_PLAIN_OPENING\n  }\n#endif",
             text_string(&whole) + e->opening.bytes);
}

static void write_text(const Frame *f, const Text *start) {
  const Emitter *e = f->e;
  Text *text = &e->text->text;
  bool sub_groups = e->kernel->routes & CS_ROUTE_SUB_GROUPS;
  const char *route =
      e->kernel->routes & CS_ROUTE_RESUMABLE ? "CS_ROUTE_APART" : "CS_ROUTE_TOGETHER";
  const char *attribute = e->tags_private ? "CS_UNVECTORISED "
                          : sub_groups    ? "CS_IN_SUB_GROUPS "
                                          : "";
  print_runs(e, text);
  if (is_framed(e->kernel))
    text_print(text, sub_groups ? "%s CS_SUB_GROUPS_OR(%s)" : "%s %s", set_route, route);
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
    text_print(text, "%s _direct\n", set_route + 1);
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
  if (e->opening.waits) {
    frame_with_opening(e, start);
  } else if (is_framed(kernel)) {
    begin_frame(e, start, 0, 0);
    text_print(&e->body, "\n  CS_END");
  } else {
    text_print(start, "%s", jumps_from_start(e, 0));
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
