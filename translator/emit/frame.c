/* A kernel's frame: its signature, its table of arguments, and the set-up before its body. */
#include "emit.h"

/* sync.cl lays its scratch memory out to these. */
enum { SCRATCH_FIXED_BYTES = 16, SCRATCH_WARP_BYTES = 512 };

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
  cs_route_set routes = f->e->text->routes;
  if (!declaration || !(routes & ~argument.absent))
    return;
  /* One that a macro can leave out carries the comma before it. */
  bool after_line = ends_with(text_string(&f->signature), "\n");
  if (!(argument.absent & (routes | CS_ABSENT_WITH_ADDRESSES)))
    text_print(&f->signature, "%s\n    %s", f->signature.size ? "," : "", declaration);
  else
    text_print(&f->signature, "%s#if %s\n  , %s\n#endif\n", after_line ? "" : "\n",
               presence(argument.absent), declaration);
}

static bool is_pointer(cs_module_argument argument) {
  return argument.kind == CS_ARG_POINTER || argument.kind == CS_ARG_MEMBER;
}

/* Returns the pointer that the pair makes. With handles, an indirect kernel keeps the handle. */
static const char *add_pair(Frame *f, cs_module_argument argument, const char *name,
                            const char *qualifier) {
  need(f->e, "pointer");
  add_argument(f, argument,
               format("global uchar *%s%s_buffer, long %s_offset", qualifier, name, name));
  if (is_pointer(argument) && !f->e->kernel->indirect && !f->has_restrict)
    return format("CS_WHOLE(%s_buffer, %s_offset)", name, name);
  bool handle =
      f->e->kernel->indirect && (is_pointer(argument) || argument.kind == CS_ARG_VARIABLES);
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

bool is_restricted(LLVMValueRef kernel, unsigned position) {
  return find_attribute(kernel, position + 1, "noalias") ||
         (find_attribute(kernel, position + 1, ATTRIBUTE_RESTRICT) &&
          find_attribute(kernel, position + 1, "readonly"));
}

/* Makes `e->instruction`, a parameter, from the bytes at `address`. */
static void receive_bytes(Emitter *e, unsigned position, const char *address, Spaces space) {
  if (by_value_type(e->kernel->ir, position)) {
    assign(e, 0, e->kernel->flat ? format("CS_FLAT(%s)", address) : address);
    return;
  }
  LLVMTypeRef type = LLVMTypeOf(e->instruction);
  need(e, "pointer");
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

void add_parameters(Frame *f) {
  Emitter *e = f->e;
  for (unsigned i = 0; i < LLVMCountParams(e->kernel->ir); i++)
    f->has_restrict |= is_restricted(e->kernel->ir, i);
  for (unsigned i = 0; i < LLVMCountParams(e->kernel->ir); i++) {
    cs_module_argument argument = e->kernel->parameters[i];
    const char *name = format("p%u", i);
    e->instruction = LLVMGetParam(e->kernel->ir, i);
    const char *declaration = f->add_parameter ? f->add_parameter(f, i) : NULL;
    if (declaration) {
      add_argument(f, argument, declaration);
    } else if (is_pointer(argument)) {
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
  need(f->e, "pointer");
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
  text_print(&f->signature, " %s", macro);
}

static void add_frame_arguments(Frame *f) {
  uint16_t without_scratch = CS_ROUTE_NATIVE | CS_ROUTE_WIDE |
                             (f->e->uses.counts ? 0 : CS_ROUTE_WAVES | CS_ROUTE_SUB_GROUPS) |
                             (f->e->uses.scratch ? 0 : CS_ROUTE_PLAIN | CS_ROUTE_PART_WARPS);
  add_local(f,
            (cs_module_argument){CS_ARG_SCRATCH, without_scratch, 0, SCRATCH_WARP_BYTES,
                                 SCRATCH_FIXED_BYTES},
            "uint4", "cs_scratch");
  if (!f->e->uses.posted_words)
    return;
  add_local(f,
            (cs_module_argument){CS_ARG_SCRATCH, CS_ROUTE_NATIVE | CS_ROUTE_WIDE, 0,
                                 32 * 4 * f->e->uses.posted_words, 0},
            "uint4", "cs_posts");
  text_print(&f->setup, "  enum { cs_posted_words = %u };\n", f->e->uses.posted_words);
}

static void add_shared_memory(Frame *f) {
  Emitter *e = f->e;
  unsigned alignment = e->uses.dynamic_alignment;
  cs_module_argument argument = {.kind = CS_ARG_DYNAMIC_SHARED};
  const char *type = alignment > 16 ? "ulong16" : "uint4", *start = "(local uchar *)cs_shared";
  if (alignment > LARGEST_LOCAL_ALIGNMENT) {
    argument.offset = alignment - LARGEST_LOCAL_ALIGNMENT;
    start = aligned_shared(e, start, alignment);
  }
  if (alignment) {
    add_local(f, argument, type, "cs_shared");
    text_print(&f->setup, "  CS_ENLARGE(%s, cs_shared)\n", type);
  }
  if (e->has_windows || e->kernel->indirect)
    text_print(&f->setup, "  CS_WINDOWS(%s)\n", e->any_shared_array ? e->any_shared_array : "0");
  if (alignment)
    text_print(&f->setup, "  local uchar *cs_dynamic = %s;\n", start);
}

void add_hidden_arguments(Frame *f) {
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
  if (e->uses.variables || flags & BUILTIN_VARIABLES)
    add_hidden_pair(f, (cs_module_argument){.kind = CS_ARG_VARIABLES}, "cs_variables", "");
  if (e->uses.constants)
    add_hidden_pair(f, (cs_module_argument){.kind = CS_ARG_VARIABLES}, "cs_constants", "restrict ");
  add_shared_memory(f);
  /* An argument that a macro can leave out cannot come first, for want of a place for its comma. */
  if (flags & BUILTIN_SHARED_SIZE ||
      (!f->signature.size && !kernel->spilled_bytes &&
       (is_framed(kernel) || kernel->indirect || record->shared_bytes ||
        record->flags & CS_KERNEL_ATOMICS64)))
    add_argument(f, (cs_module_argument){.kind = CS_ARG_SHARED_SIZE}, "uint cs_dynamic_bytes");
  if (kernel->spilled_bytes)
    add_spill_block(f);
  add_argument(f,
               (cs_module_argument){.kind = CS_ARG_BLOCK_SHAPE,
                                    .absent = CS_ALL_ROUTES & ~(CS_ROUTE_SERIAL | CS_ROUTE_WIDE)},
               "uint4 cs_shape");
  if (is_framed(kernel))
    add_frame_arguments(f);
  if ((f->has_local || record->shared_bytes) && !e->for_people)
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
