/* From a kernel's IR to its readable text, step by step. */
#include "readable.h"

static const char *add_plain_parameter(Frame *f, unsigned position) {
  Readable *r = (Readable *)f->e;
  LLVMValueRef parameter = LLVMGetParam(r->kernel->ir, position);
  cs_module_argument argument = r->kernel->parameters[position];
  Shape shape = shape_of_value(&r->e, parameter);
  bool is_pointer = argument.kind == CS_ARG_POINTER && is_typed_pointer(r, parameter);
  bool is_word = argument.kind == CS_ARG_VALUE && !argument.offset && shape.parts[0].bits >= 32;
  Local *local = NULL;
  for (unsigned i = 0; i < shape.count; i++) {
    local = use_local(r, parameter, i);
    local->declared = true;
    if (!is_pointer && !is_word)
      text_print(&r->e.declarations, "  %s%s;\n", local->type, local->name);
  }
  if (!local || !is_pointer)
    return local && is_word ? format("%s%s", local->type, local->name) : NULL;
  const char *offset = unique_name(r, format("%s_offset", local->name));
  statement(&r->e, "%s = (%s)((global char *)%s + %s);", local->name, local->type, local->name,
            offset);
  return format("%s%s%s, long %s", local->type,
                is_restricted(r->kernel->ir, position) ? "restrict " : "", local->name, offset);
}

/* The text has no variables for the routes on which one work-item runs several threads. */
static void choose_route(Readable *r) {
  Kernel *kernel = r->kernel;
  for (size_t i = 0; i < kernel->instructions.count; i++) {
    LLVMValueRef call = kernel->instructions.items[i];
    r->framed |= sync_kind(call) != SYNC_NONE && !is_call_of(call, "__cs_syncthreads");
  }
  r->framed |= kernel->routes & CS_ROUTE_RESUMABLE;
  kernel->routes &= r->framed
                        ? CS_ROUTE_NATIVE | CS_ROUTE_PLAIN | CS_ROUTE_RESUMABLE | CS_ROUTE_FOLDED
                        : CS_ROUTE_PLAIN;
}

EmittedKernel *emit_readable(Kernel *kernel, const EmitOptions *options) {
  if (kernel->functions.count > 1 || has_side_entry(kernel->functions.items[0]))
    return emit_kernel(kernel, options);
  Readable *r = NEW(Readable, 1);
  *r =
      (Readable){.kernel = kernel, .function = kernel->functions.items[0], .lines = options->lines};
  EmitOptions *own = memcpy(NEW(EmitOptions, 1), options, sizeof *own);
  own->lines = false;
  choose_route(r);
  nest_blocks(r->function);
  list_instructions(kernel);
  Emitter *e = &r->e;
  begin_text(e, kernel, own);
  e->function = r->function;
  e->for_people = true;
  e->name_value = name_for_emitter;
  e->name_shared_array = name_shared_array;
  choose_folded(r);
  share_variables(r);

  Frame frame = {.e = e, .add_parameter = add_plain_parameter};
  add_parameters(&frame);
  r->named = (List){0};
  List body = structure_body(r);
  Text start = e->body;
  text_append(&start, r->dynamic_array.data, r->dynamic_array.size);
  e->body = (Text){0};
  print_body(r, &body);
  if (r->framed)
    statement(e, "CS_EXIT");
  const char *title = display_name(kernel->ir);
  text_print(&e->text->text, "\n// %.*s", (int)strcspn(title, "\n\r\\?"), title);
  finish_text(&frame, &start);
  e->out->record.routes = e->text->routes = kernel->routes & ~CS_ROUTE_FOLDED;
  return e->out;
}
