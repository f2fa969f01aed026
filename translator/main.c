/* cudashim-translate: from clang's device-side bitcode to a module. cudashim-cc runs it. */
#include "passes/dialect.h"
#include "passes/passes.h"
#include "ptx/ptx.h"
#include "readable/readable.h"
#include "translator/module/writer.h"
#include "wide/wide.h"

#include <errno.h>
#include <getopt.h>
#include <llvm-c/Analysis.h>
#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "cudashim-translate";

static const char usage[] =
    "usage: cudashim-translate [OPTION...] [-o MODULE] BITCODE...\n"
    "  --emit-cl FILE     also write every kernel as one OpenCL C program\n"
    "  --emit-wide FILE   also write each kernel's text for the wide route\n"
    "  --readable         write kernels as a person would, for the portable routes only\n"
    "  --lines            give the OpenCL C the lines of the CUDA source\n"
    "  --fmad=false       never fuse a product into a sum\n"
    "  --ftz              flush subnormal floats to zero\n"
    "  --approx-divide    with --ftz, use the device's fast float division\n"
    "  --no-warnings      say nothing of kernels that cannot be launched\n"
    "  --link-only        write the inputs as one module of LLVM IR, as text\n"
    "  --routes           print each kernel's route and needs\n"
    "  --dump-after PASS  print the IR after a pass or a kernel's step, or after 'all'\n";

typedef struct {
  EmitOptions emit;
  const char *module_path, *program_path, *wide_path, *dump_after;
  bool print_routes, link_only, readable;
  List inputs;
} Options;

static const struct {
  const char *name;
  void (*run)(LLVMModuleRef module);
} passes[] = {
    {"launches", lower_launches},
    {"externals", resolve_externals},
    {"booleans", widen_booleans},
    {"prepare", prepare},
    {"inline", inline_calls},
    {"indirect-calls", resolve_indirect_calls},
    {"variables", lower_built_in_variables},
    {"ptx", lower_inline_ptx},
    {"nested", make_nested_twins},
    {"optimise", optimise},
    {"known-spaces", answer_known_spaces},
    {"cooperative", make_cooperative_twins},
    {"unsupported", withdraw_unsupported_kernels},
    {"host-calls", fail_at_host_calls},
    {"exchanges", add_exchanges},
    {"share-locals", share_local_arrays},
    {"alignments", meet_large_alignments},
    {"split", split_at_grid_syncs},
    {"members", lift_member_pointers},
    {"legalise", legalise},
    {"by-value", copy_by_value_parameters},
};

static const struct {
  const char *name;
  void (*run)(Kernel *kernel);
} steps[] = {
    {"parameters", plan_parameters}, {"spaces", infer_spaces},   {"waiting", add_waiting_points},
    {"routes", find_routes},         {"kept", find_kept_values}, {"handover", find_handovers},
};

static bool dumps_after(const Options *options, const char *name) {
  bool asked = equal(options->dump_after, name) || equal(options->dump_after, "all");
  if (asked)
    fprintf(stderr, "; after %s\n", name);
  return asked;
}

static void stop_on_errors(void) {
  if (errors_reported())
    exit(1);
}

static void verify(LLVMModuleRef module, const char *pass) {
  char *problem;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
    fatal("internal fault: the IR is invalid after the pass '%s': %s", pass, problem);
  LLVMDisposeMessage(problem);
}

/* Verifying after every pass takes a tenth of the time, so only a dump asks for that. */
static void run_passes(LLVMModuleRef module, const Options *options) {
  if (options->readable)
    mark_source_names(module);
  for (size_t i = 0; i < COUNT_OF(passes); i++) {
    (options->readable && passes[i].run == optimise ? tidy : passes[i].run)(module);
    stop_on_errors();
    if (dumps_after(options, passes[i].name))
      LLVMDumpModule(module);
    if (*options->dump_after || i + 1 == COUNT_OF(passes) || passes[i + 1].run == optimise)
      verify(module, passes[i].name);
  }
}

static List translate_kernels(LLVMModuleRef module, const Variables *variables,
                              const Options *options) {
  CallGraph calls = call_graph(module);
  List kernels = {0};
  FOR_FUNCTIONS (function, module) {
    if (!is_kernel(function) || LLVMIsDeclaration(function))
      continue;
    Kernel *kernel = collect_kernel(function, &calls, variables);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
      steps[i].run(kernel);
      if (dumps_after(options, steps[i].name))
        dump_kernel(kernel);
    }
    list_add(&kernels, (options->readable ? emit_readable : emit_kernel)(kernel, &options->emit));
  }
  stop_on_errors();
  return kernels;
}

static void print_routes(const List *kernels) {
  for (size_t i = 0; i < kernels->count; i++) {
    const EmittedKernel *kernel = kernels->items[i];
    uint32_t flags = kernel->record.flags;
    printf("%s: %s%s%s%s%s%s\n", display_name(kernel->ir), route_names(kernel->record.routes),
           flags & CS_KERNEL_INDIRECT ? "; indirect" : "", flags & CS_KERNEL_STACK ? "; stack" : "",
           flags & CS_KERNEL_FP64 ? "; fp64" : "", flags & CS_KERNEL_ATOMICS64 ? "; atomics64" : "",
           kernel->remark ? format("\n  %s", kernel->remark) : "");
  }
}

static void write_file(const char *path, Text contents) {
  FILE *file = fopen(path, "wb");
  if (!file)
    fatal("cannot write %s: %s", path, strerror(errno));
  bool whole = fwrite(text_string(&contents), 1, contents.size, file) == contents.size;
  if (fclose(file) != 0 || !whole)
    fatal("cannot write %s: %s", path, strerror(errno));
}

static bool names_a_pass(const char *name) {
  for (size_t i = 0; i < COUNT_OF(passes); i++)
    if (!strcmp(name, passes[i].name))
      return true;
  for (size_t i = 0; i < COUNT_OF(steps); i++)
    if (!strcmp(name, steps[i].name))
      return true;
  return equal(name, "wide") || equal(name, "all");
}

static Options parse_options(int argc, char **argv) {
  static const struct option known[] = {
      {"emit-cl", required_argument, NULL, 'c'}, {"emit-wide", required_argument, NULL, 'W'},
      {"lines", no_argument, NULL, 'l'},         {"readable", no_argument, NULL, 'R'},
      {"fmad", required_argument, NULL, 'f'},    {"ftz", no_argument, NULL, 'z'},
      {"approx-divide", no_argument, NULL, 'a'}, {"link-only", no_argument, NULL, 'k'},
      {"routes", no_argument, NULL, 'r'},        {"dump-after", required_argument, NULL, 'd'},
      {"no-warnings", no_argument, NULL, 'w'},   {0}};
  Options options = {.dump_after = ""};
  for (int letter; (letter = getopt_long(argc, argv, "o:", known, NULL)) != -1;)
    switch (letter) {
    case 'o':
      options.module_path = optarg;
      break;
    case 'c':
      options.program_path = optarg;
      break;
    case 'W':
      options.wide_path = optarg;
      break;
    case 'l':
      options.emit.lines = true;
      break;
    case 'R':
      options.readable = true;
      break;
    case 'f':
      options.emit.no_fusing = !strcmp(optarg, "false");
      break;
    case 'z':
      options.emit.flush_denormals = true;
      break;
    case 'a':
      options.emit.approximate_divide = true;
      break;
    case 'k':
      options.link_only = true;
      break;
    case 'r':
      options.print_routes = true;
      break;
    case 'w':
      warnings_silenced = true;
      break;
    case 'd':
      if (!names_a_pass(optarg))
        fatal("there is no pass '%s'", optarg);
      options.dump_after = optarg;
      break;
    default:
      fatal("bad option\n%s", usage);
    }
  while (optind < argc)
    list_add(&options.inputs, argv[optind++]);
  if (!options.inputs.count)
    fatal("no input\n%s", usage);
  return options;
}

int main(int argc, char **argv) {
  Options options = parse_options(argc, argv);
  LLVMModuleRef module = load_and_link(&options.inputs);
  if (options.link_only && options.module_path) {
    write_file(options.module_path, linked_text(module));
    return 0;
  }
  run_passes(module, &options);
  Variables variables = lay_out_variables(module);
  List kernels = translate_kernels(module, &variables, &options);
  if (!options.readable)
    add_wide_texts(module, &kernels, &options.emit, dumps_after(&options, "wide"));
  stop_on_errors();
  if (options.wide_path)
    write_file(options.wide_path, write_wide_programs(&kernels));
  if (options.print_routes)
    print_routes(&kernels);
  if (options.program_path)
    write_file(options.program_path, write_program(&kernels, CS_ALL_ROUTES));
  if (options.module_path)
    write_file(options.module_path, write_module(&kernels, &variables));
  free_pool();
  return 0;
}
