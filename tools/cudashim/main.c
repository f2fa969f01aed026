/* `cudashim`: the companion of the compiler, as a table of commands. */
#include "tool.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

const char program_name[] = "cudashim";

static const struct {
  const char *name, *arguments;
  size_t least, most;
  int (*run)(List words);
  const char *help;
} commands[] = {
    {"exec", "COMMAND...", 1, SIZE_MAX, exec_command, "Run a build with cudashim as the toolkit"},
    {"env", "", 0, 0, env_command, "Print the same settings, for a shell's eval"},
    {"devices", "", 0, 0, devices_command, "List the devices, with their routes and features"},
    {"smi", "[OPTION]...", 0, SIZE_MAX, smi_command, "Answer the queries of nvidia-smi"},
    {"doctor", "", 0, 0, doctor_command, "Check the installation, and say how to mend it"},
    {"selftest", "[WORD]", 0, 1, selftest_command, "Run self-checking kernels on the device"},
    {"scan", "PATH...", 1, SIZE_MAX, scan_command, "Find unsupported CUDA in a source tree"},
    {"check", "PROGRAM...", 1, SIZE_MAX, check_command, "Find bad accesses and races in kernels"},
    {"cache", "[clear|fill FILE...]", 0, SIZE_MAX, cache_command,
     "Show, clear or fill the kernel cache"},
};

static void *runtime;

const char *load_runtime(void) {
  if (!runtime)
    runtime = dlopen(tree_path("lib/libcudashim.so.0"), RTLD_NOW);
  return runtime ? NULL : format("%s", dlerror());
}

void *runtime_symbol(const char *name) {
  const char *problem = load_runtime();
  if (problem)
    fatal("%s. `cudashim doctor` says how to mend it", problem);
  void *symbol = dlsym(runtime, name);
  if (!symbol)
    fatal("%s", dlerror());
  return symbol;
}

static void print_usage(FILE *out) {
  fputs("Usage: cudashim COMMAND [ARGUMENT]...\n\n", out);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    fprintf(out, "  %-20s %s\n", format("%s %s", commands[i].name, commands[i].arguments),
            commands[i].help);
  fprintf(out, "  %-20s %s\n", "--version", "Print the version");
}

static int dispatch(const char *name, char **rest) {
  if (is_one_of(name, WORDS("--help", "-h", "help"))) {
    print_usage(stdout);
    return 0;
  }
  if (is_one_of(name, WORDS("--version", "-V", "version")))
    return puts("cudashim " CUDASHIM_VERSION) < 0;
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    if (!equal(name, commands[i].name))
      continue;
    bool help = *rest && is_one_of(*rest, WORDS("--help", "-h"));
    List words = {0};
    for (rest += *rest && equal(*rest, "--"); *rest; rest++)
      list_add(&words, *rest);
    if (!help && words.count >= commands[i].least && words.count <= commands[i].most)
      return commands[i].run(words);
    fprintf(help ? stdout : stderr, "Usage: cudashim %s %s\n%s.\n", name, commands[i].arguments,
            commands[i].help);
    return help ? 0 : EXIT_USAGE;
  }
  report("error", "there is no command %s", quoted(name));
  print_usage(stderr);
  return EXIT_USAGE;
}

int main(int count, char **words) {
  bool is_smi = count && equal(base_name(words[0]), "nvidia-smi");
  if (count < 2 && !is_smi) {
    print_usage(stderr);
    return EXIT_USAGE;
  }
  int status = is_smi ? dispatch("smi", words + 1) : dispatch(words[1], words + 2);
  if (fflush(stdout) != 0 || ferror(stdout))
    fatal("cannot write to the standard output");
  return status;
}
