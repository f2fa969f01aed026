/* A kernel's frame: its signature, its table of arguments, and the set-up before its body. The body
 * is written first, because that shows which hidden arguments it needs. */
#include "emit.h"

#include <ctype.h>
#include <stdlib.h>

/* sync.cl lays its scratch memory out to these. */
enum { SCRATCH_FIXED_BYTES = 16, SCRATCH_WARP_BYTES = 512 };
/* PoCL makes a file name of the kernel's. */
enum { LONGEST_ENTRY = 48 };

typedef struct {
  Emitter *e;
  Text signature, setup;
  bool has_local;
  bool has_restrict;
} Frame;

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

/* The builds that have an argument, as a condition for the preprocessor. */
static const char *presence(uint16_t absent) {
  if (absent == CS_ABSENT_WITH_ADDRESSES)
    return "CS_HANDLES";
  bool few_lack = __builtin_popcount(absent) < __builtin_popcount(CS_ALL_ROUTES & ~absent);
  List macros = {0};
  CS_EACH_ROUTE (route, few_lack ? absent : ~absent)
    list_add(&macros, format("%s%s", few_lack ? "!" : "", route->macro));
  return join(macros, few_lack ? " && " : " || ");
}

static void add_argument(Frame *f, cs_module_argument argument, const char *declaration) {
  text_append(&f->e->out->arguments, &argument, sizeof argument);
  if (!declaration)
    return;
  /* Each carries the comma before it, so that a macro can leave it out. */
  const char *comma = f->signature.size ? ", " : "  ";
  if (!argument.absent)
    text_print(&f->signature, "  %s%s\n", comma, declaration);
  else
    text_print(&f->signature, "#if %s\n  %s%s\n#endif\n", presence(argument.absent), comma,
               declaration);
}

/* Returns the pointer that the pair makes. With handles, an indirect kernel keeps the handle. */
static const char *add_pair(Frame *f, cs_module_argument argument, const char *name,
                            const char *qualifier) {
  add_argument(f, argument,
               format("global uchar *%s%s_buffer, long %s_offset", qualifier, name, name));
  if (argument.kind == CS_ARG_POINTER && !f->e->kernel->indirect && !f->has_restrict)
    return format("CS_WHOLE(%s_buffer, %s_offset)", name, name);
  bool handle = f->e->kernel->indirect &&
                (argument.kind == CS_ARG_POINTER || argument.kind == CS_ARG_VARIABLES);
  return format(handle ? "CS_ARGUMENT(%s_buffer, %s_offset)" : "%s_buffer + %s_offset", name, name);
}

static void add_hidden_pair(Frame *f, cs_module_argument argument, const char *name,
                            const char *qualifier) {
  const char *pointer = add_pair(f, argument, name, qualifier);
  if (argument.absent)
    text_print(&f->setup, "#if CS_HANDLES\n  global uchar *%s = %s;\n#endif\n", name, pointer);
  else
    text_print(&f->setup, "  global uchar *%s = %s;\n", name, pointer);
}

static bool is_restricted(LLVMValueRef kernel, unsigned position) {
  return find_attribute(kernel, position + 1, "noalias") ||
         (find_attribute(kernel, position + 1, ATTRIBUTE_RESTRICT) &&
          find_attribute(kernel, position + 1, "readonly"));
}

/* Makes `e->instruction`, a parameter, from the bytes at `address`. */
static void receive_bytes(Emitter *e, unsigned position, const char *address, Spaces space) {
  if (by_value_type(e->kernel->ir, position)) {
    assign(e, 0, address);
    return;
  }
  LLVMTypeRef type = LLVMTypeOf(e->instruction);
  Access access = {.pointer = address, .bytes = "1", .all = space, .left = space};
  load_through(e, access, type, LLVMABIAlignmentOfType(e->kernel->layout, type), false);
}

static void add_scalar(Frame *f, cs_module_argument argument, const char *name) {
  static const char *const integers[] = {
      [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
  Part part = shape_of_value(f->e, f->e->instruction).parts[0];
  bool real = part.kind == PART_FLOAT;
  add_argument(f, argument,
               format("%s %s", real ? c_type(part, 0) : integers[argument.size], name));
  assign(f->e, 0, real ? name : masked(f->e, name, part.bits));
}

static void add_words(Frame *f, cs_module_argument argument, const char *name) {
  List words = {0};
  for (uint32_t at = 0; at < argument.size; at += argument.offset)
    list_add(&words, format("%s_%zu", name, words.count));
  add_argument(f, argument, format("ulong %s", join(words, ", ulong ")));
  text_print(&f->setup, "  ulong %s[] __attribute__((aligned(%zu))) = {%s};\n", name,
             align_up(f->e->kernel->layouts[argument.parameter].alignment, argument.offset),
             join(words, ", "));
  receive_bytes(f->e, argument.parameter, format("((private uchar *)%s)", name), SPACE_PRIVATE);
}

static void add_parameters(Frame *f) {
  Emitter *e = f->e;
  for (unsigned i = 0; i < LLVMCountParams(e->kernel->ir); i++)
    f->has_restrict |= is_restricted(e->kernel->ir, i);
  for (unsigned i = 0; i < LLVMCountParams(e->kernel->ir); i++) {
    cs_module_argument argument = e->kernel->parameters[i];
    const char *name = format("p%u", i);
    e->instruction = LLVMGetParam(e->kernel->ir, i);
    if (argument.kind == CS_ARG_POINTER) {
      assign(e, 0, add_pair(f, argument, name, is_restricted(e->kernel->ir, i) ? "restrict " : ""));
    } else if (argument.kind == CS_ARG_VALUE) {
      (argument.offset ? add_words : add_scalar)(f, argument, name);
    } else {
      add_argument(f, argument, NULL);
      receive_bytes(e, i, format("(cs_spill + %u)", argument.offset), SPACE_GLOBAL);
    }
  }
  e->instruction = NULL;
}

static void add_spill_block(Frame *f) {
  const Kernel *kernel = f->e->kernel;
  cs_module_argument argument = {.kind = CS_ARG_SPILL_BLOCK, .size = kernel->spilled_bytes};
  const char *pointer = add_pair(f, argument, "cs_spill", "restrict ");
  text_print(&f->setup, "  global uchar *cs_spill = %s;\n",
             kernel->indirect ? format("CS_SPILL(%s)", pointer) : pointer);
}

static void add_local(Frame *f, cs_module_argument argument, const char *type, const char *name) {
  f->has_local = true;
  add_argument(f, argument, format("CS_LOCAL(%s, %s)", type, name));
  if (argument.absent)
    text_print(&f->setup, "#if %s\n  CS_BIND_LOCAL(%s, %s)\n#endif\n", presence(argument.absent),
               type, name);
  else
    text_print(&f->setup, "  CS_BIND_LOCAL(%s, %s)\n", type, name);
}

/* A macro for arguments that few builds have. It brings its own comma. */
static void add_rare(Frame *f, cs_argument_kind kind, const char *macro) {
  add_argument(f, (cs_module_argument){.kind = kind}, NULL);
  text_print(&f->signature, "  %s\n", macro);
}

static void add_frame_arguments(Frame *f) {
  const uint16_t all_but_serial = CS_ALL_ROUTES & ~CS_ROUTE_SERIAL;
  uint16_t without_scratch = CS_ROUTE_NATIVE |
                             (f->e->counts ? 0 : CS_ROUTE_WAVES | CS_ROUTE_SUB_GROUPS) |
                             (f->e->uses_scratch ? 0 : CS_ROUTE_PLAIN | CS_ROUTE_PART_WARPS);
  add_local(f,
            (cs_module_argument){CS_ARG_SCRATCH, without_scratch, 0, SCRATCH_WARP_BYTES,
                                 SCRATCH_FIXED_BYTES},
            "uint4", "cs_scratch");
  add_argument(f, (cs_module_argument){.kind = CS_ARG_BLOCK_SHAPE, .absent = all_but_serial},
               "uint4 cs_shape");
  if (!f->e->posted_words)
    return;
  add_local(
      f, (cs_module_argument){CS_ARG_SCRATCH, CS_ROUTE_NATIVE, 0, 32 * 4 * f->e->posted_words, 0},
      "uint4", "cs_posts");
  text_print(&f->setup, "  enum { cs_posted_words = %u };\n", f->e->posted_words);
}

static void add_dynamic_shared(Frame *f) {
  unsigned alignment = f->e->dynamic_alignment;
  cs_module_argument argument = {.kind = CS_ARG_DYNAMIC_SHARED};
  const char *start = "(local uchar *)cs_shared";
  if (alignment > LARGEST_LOCAL_ALIGNMENT) {
    argument.offset = alignment - LARGEST_LOCAL_ALIGNMENT;
    start = format("CS_ALIGN_UP(%s, %u)", start, alignment);
  }
  add_local(f, argument, alignment > 16 ? "ulong16" : "uint4", "cs_shared");
  text_print(&f->setup, "  local uchar *cs_dynamic = %s;\n", start);
}

static void add_hidden_arguments(Frame *f) {
  Emitter *e = f->e;
  const Kernel *kernel = e->kernel;
  const cs_module_kernel *record = &e->out->record;
  unsigned flags = kernel->builtin_flags;
  bool reports = flags & BUILTIN_STATUS || e->out->record.flags & CS_KERNEL_STACK;
  if (kernel->yields && !reports)
    e->out->record.flags |= CS_KERNEL_ONLY_WATCHES;
  reports |= kernel->yields;
  if (reports)
    add_hidden_pair(f, (cs_module_argument){.kind = CS_ARG_STATUS}, "cs_status", "");
  if (flags & BUILTIN_HEAP)
    add_hidden_pair(f, (cs_module_argument){.kind = CS_ARG_HEAP}, "cs_heap", "");
  if (e->uses_variables || flags & BUILTIN_VARIABLES)
    add_hidden_pair(f, (cs_module_argument){.kind = CS_ARG_VARIABLES}, "cs_variables", "");
  if (e->uses_constants)
    add_hidden_pair(f, (cs_module_argument){.kind = CS_ARG_VARIABLES}, "cs_constants", "restrict ");
  if (e->dynamic_alignment)
    add_dynamic_shared(f);
  if (e->has_windows || kernel->indirect)
    text_print(&f->setup, "  CS_WINDOWS(%s)\n", e->any_shared_array ? e->any_shared_array : "0");
  /* An argument that a macro can leave out cannot come first, for want of a place for its comma. */
  if (flags & BUILTIN_SHARED_SIZE ||
      (!f->signature.size && !kernel->spilled_bytes &&
       (is_framed(kernel) || kernel->indirect || record->shared_bytes ||
        record->flags & CS_KERNEL_ATOMICS64)))
    add_argument(f, (cs_module_argument){.kind = CS_ARG_SHARED_SIZE}, "uint cs_dynamic_bytes");
  if (kernel->spilled_bytes)
    add_spill_block(f);
  if (is_framed(kernel))
    add_frame_arguments(f);
  if (f->has_local || record->shared_bytes)
    add_rare(f, CS_ARG_SLOTS, "CS_SLOT_PARAMETERS");
  if (record->flags & CS_KERNEL_ATOMICS64)
    add_rare(f, CS_ARG_LOCKS, "CS_LOCK_PARAMETER");
  if (kernel->indirect && !reports)
    add_hidden_pair(f,
                    (cs_module_argument){.kind = CS_ARG_STATUS, .absent = CS_ABSENT_WITH_ADDRESSES},
                    "cs_status", "");
  if (kernel->indirect) {
    add_argument(f,
                 (cs_module_argument){.kind = CS_ARG_BUFFERS, .absent = CS_ABSENT_WITH_ADDRESSES},
                 "CS_BUFFER_PARAMETERS");
    text_print(&f->setup, "  CS_CONTEXT(%s)\n", reports ? "cs_status" : "CS_STATUS_IF_HANDLES");
    if (kernel->spilled_bytes)
      text_print(&f->setup, "  CS_BIND_SPILL\n");
  }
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

static uint32_t attribute_number(LLVMValueRef kernel, const char *name) {
  return (uint32_t)strtoul(attribute_text(kernel, name), NULL, 10);
}

static void describe(Emitter *e) {
  const Kernel *kernel = e->kernel;
  cs_module_kernel *record = &e->out->record;
  record->flags |= kernel->route_flags | (kernel->indirect ? CS_KERNEL_INDIRECT : 0) |
                   (kernel->builtin_flags & BUILTIN_SYSTEM_ATOMIC ? CS_KERNEL_SYSTEM_ATOMICS : 0) |
                   (e->options->flush_denormals ? CS_KERNEL_FLUSH_DENORMALS : 0);
  record->routes = kernel->routes;
  text_append(&e->out->parameters, kernel->layouts,
              LLVMCountParams(kernel->ir) * sizeof *kernel->layouts);
  record->max_threads = attribute_number(kernel->ir, ATTRIBUTE_MAX_THREADS);
  record->min_blocks = attribute_number(kernel->ir, ATTRIBUTE_MIN_BLOCKS);
  record->architecture = attribute_number(kernel->ir, ATTRIBUTE_ARCHITECTURE);
  if (find_attribute(kernel->ir, WHOLE_FUNCTION, ATTRIBUTE_UNSUPPORTED)) {
    record->flags |= CS_KERNEL_UNSUPPORTED;
    e->out->remark = attribute_text(kernel->ir, ATTRIBUTE_UNSUPPORTED);
  }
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
  if (is_framed(e->kernel))
    text_print(text, sub_groups ? "\n%s CS_SUB_GROUPS_OR(%s)" : "\n%s %s", set_route, route);
  text_print(text, "\nCS_KERNEL %svoid %s(\n%s) {\n%s", attribute, e->out->entry,
             f->signature.size ? f->signature.data : "void", text_string(&e->declarations));
  text_print(text,
             is_framed(e->kernel)
                 ? "  CS_OWN_BEGIN\n%s  CS_OWN_END\n  CS_ARRAYS_BEGIN\n%s  CS_ARRAYS_END\n"
                 : "%s%s",
             text_string(&e->own), text_string(&e->arrays));
  text_print(text, "%s%s%s\n}\n", text_string(&f->setup), text_string(start),
             text_string(&e->body));
  if (is_framed(e->kernel))
    text_print(text, "%s _direct\n", set_route);
}

static EmittedKernel *emit_text(Kernel *kernel, const EmitOptions *options, uint32_t flags) {
  EmittedKernel *out = NEW(EmittedKernel, 1);
  out->ir = kernel->ir;
  out->entry = entry_name(kernel->ir);
  Emitter e = {.kernel = kernel, .options = options, .out = out, .text = NEW(KernelText, 1)};
  e.text->flags = flags;
  list_add(&out->texts, e.text);
  Frame frame = {.e = &e};
  need(&e, "index");
  need(&e, kernel->indirect ? "handle" : "pointer");
  if (is_framed(kernel))
    need(&e, "resume");
  if (flags & CS_TEXT_SOFT_DOUBLES)
    need(&e, "soft");

  add_parameters(&frame);
  Text start = e.body;
  e.body = (Text){0};
  for (size_t i = 0; i < kernel->functions.count; i++)
    emit_function(&e, kernel->functions.items[i]);
  if (is_framed(kernel)) {
    text_print(&start, "\n  CS_BEGIN\n  CS_RESUME(");
    write_search(&start, 0, e.waits);
    text_print(&start, ")");
    text_print(&e.body, "\n  CS_END");
  }
  if (e.tags_private)
    kernel->routes &= ~CS_ROUTE_SUB_GROUPS;
  if (kernel->routes & CS_ROUTE_SUB_GROUPS)
    need(&e, "subgroup");
  if (kernel->routes & CS_ROUTE_WAVES)
    need(&e, "waves");
  if (kernel->routes & CS_ROUTE_TURNS)
    need(&e, "turns");
  add_hidden_arguments(&frame);
  add_thread_state(&e, &start);
  describe(&e);
  e.text->routes = kernel->routes;
  write_text(&frame, &start);
  for (size_t i = 0; i < e.numbered.count; i++)
    ((Value *)e.numbered.items[i])->number = 0;
  return out;
}

EmittedKernel *emit_kernel(Kernel *kernel, const EmitOptions *options) {
  EmittedKernel *out = emit_text(kernel, options, 0);
  if (out->record.flags & CS_KERNEL_FP64 && !errors_reported())
    list_extend(&out->texts, emit_text(kernel, options, CS_TEXT_SOFT_DOUBLES)->texts);
  return out;
}
