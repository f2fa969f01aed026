#include "findings.h"

#include <stdio.h>
#include <string.h>

static bool can_load_plugin(void) {
  if (same_file(clang_program(), CUDASHIM_CLANG))
    return true;
  List argv = {0};
  ADD(&argv, clang_program(), "-dumpversion");
  int status;
  if (starts_with(process_output(argv, &status), CUDASHIM_LLVM_MAJOR "."))
    return true;
  report("warning",
         "%s is not clang " CUDASHIM_LLVM_MAJOR
         ", so code must keep to clang's dialect, and both sides must see the same lambdas",
         clang_program());
  return false;
}

const char *plugin_path(void) { return tree_path("libexec/cudashim-plugin.so"); }

static bool has_plugin(void) {
  static int usable = -1;
  if (usable < 0)
    usable = can_load_plugin();
  return usable;
}

void add_plugin(List *argv) {
  if (has_plugin())
    ADD(argv, format("-fplugin=%s", plugin_path()), "-D__CUDASHIM_PLUGIN__");
}

const char *wrapping_flag(void) {
  return has_plugin() ? format("-fpass-plugin=%s", plugin_path()) : "-fwrapv";
}

static const char *path_of(const char *part, bool device_side) {
  return scratch_path(format("%s-%s", device_side ? "device" : "host", part));
}

void ask_for_findings(List *argv, bool device_side) {
  for (const char *const *part = WORDS("errors", "lambdas"); *part; part++) {
    remove(path_of(*part, device_side));
    list_add(argv, format("-fplugin-arg-%s-%s", *part, path_of(*part, device_side)));
  }
}

List findings_of(const char *part, bool device_side) {
  List fields = {0};
  if (!exists(path_of(part, device_side)))
    return fields;
  contents all = read_whole(path_of(part, device_side), MAX_MODULE_BYTES);
  for (const char *at = all.bytes; at < all.bytes + all.size; at += strlen(at) + 1)
    list_add(&fields, at);
  return fields;
}

/* The fields of a kernel whose name has a lambda. CAPTURES is words of the form OFFSET=NAME. */
enum { KERNEL, CAPTURES, PLACE, FIELDS };

/* The host may capture more, if that moves nothing which the device reads. */
static const char *disagreement(const char **on_host, List device) {
  for (size_t i = 0; i + FIELDS <= device.count; i += FIELDS) {
    if (!equal(device.strings[i + KERNEL], on_host[KERNEL]))
      continue;
    List read = split(device.strings[i + CAPTURES], " "), given = split(on_host[CAPTURES], " ");
    for (size_t j = 0; j < read.count; j++)
      if (!list_has(given, read.strings[j]))
        return format("the host and the device lay out this lambda's captures differently, from "
                      "'%s' on. Name them between its brackets",
                      strchr(read.strings[j], '=') + 1);
    return NULL;
  }
  return "only the host side gives this lambda to a kernel. Neither it nor the launch may depend "
         "on __CUDA_ARCH__";
}

void check_lambdas(const char *object) {
  List host = findings_of("lambdas", false), device = findings_of("lambdas", true);
  for (size_t i = 0; i + FIELDS <= host.count; i += FIELDS) {
    const char **kernel = host.strings + i, *problem = disagreement(kernel, device);
    contents made = problem ? read_whole(object, MAX_MODULE_BYTES) : (contents){0};
    if (problem && memmem(made.bytes, made.size, kernel[KERNEL], strlen(kernel[KERNEL])))
      fatal("%s: %s", kernel[PLACE], problem);
  }
}
