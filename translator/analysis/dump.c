/* A kernel and what is known of it, for --dump-after and --routes. */
#include "kernel.h"

#include <stdio.h>

const char *route_names(cs_route_set routes) {
  List names = {0};
  CS_EACH_ROUTE (route, routes)
    list_add(&names, route->name);
  return join(names, ", ");
}

static void dump_value(Kernel *kernel, LLVMValueRef value) {
  static const char *const spaces[] = {"global", "shared", "private", "null"};
  const Value *info = value_of(kernel, value);
  List facts = {0};
  for (size_t i = 0; i < COUNT_OF(spaces); i++)
    if (info->spaces >> i & 1)
      list_add(&facts, spaces[i]);
  if (info->kept)
    list_add(&facts, "kept");
  if (info->regroups)
    list_add(&facts, "regroups");
  char *text = LLVMPrintValueToString(value);
  fprintf(stderr, "%s%s%s\n", text, facts.count ? " ; " : "", join(facts, ", "));
  LLVMDisposeMessage(text);
}

void dump_kernel(Kernel *kernel) {
  fprintf(stderr, "kernel %s ; routes: %s\n", display_name(kernel->ir),
          route_names(kernel->routes));
  for (unsigned i = 0; i < LLVMCountParams(kernel->ir); i++) {
    fprintf(stderr,
            "%s at %u: ", kernel->parameters[i].kind == CS_ARG_SPILLED ? "spilled" : "argument",
            kernel->layouts[i].offset);
    dump_value(kernel, LLVMGetParam(kernel->ir, i));
  }
  for (size_t i = 0; i < kernel->instructions.count; i++) {
    LLVMValueRef instruction = kernel->instructions.items[i];
    if (!LLVMGetPreviousInstruction(instruction))
      fprintf(stderr, "B%u:\n", block_of(kernel, LLVMGetInstructionParent(instruction))->label);
    dump_value(kernel, instruction);
  }
}
