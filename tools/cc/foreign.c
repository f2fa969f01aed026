/* Programs probe for optional libraries, and have a path for their absence. NVIDIA's copy of one is
 * of no use without NVIDIA's runtime, so a header that we lack must seem absent even where a
 * toolkit is installed. */
#include "driver.h"

#include "tools/common/missing.h"

#include <string.h>
#include <sys/stat.h>

static List foreign_headers(List argv) {
  List folders = {0}, found = {0}, headers = missing_headers();
  ADD(&folders, "/usr/local/include", "/usr/include", "/usr/include/x86_64-linux-gnu",
      "/usr/include/aarch64-linux-gnu");
  for (size_t i = 1; i < argv.count; i++)
    if (equal(argv.strings[i - 1], "-idirafter") && is_nvidia_include_folder(argv.strings[i]))
      list_add(&folders, argv.strings[i]);
  for (size_t i = 0; i < folders.count; i++)
    for (size_t j = 0; j < headers.count; j++) {
      const char *path = format("%s/%s", folders.strings[i], headers.strings[j]);
      if (exists(path))
        list_add(&found, path);
    }
  return found;
}

static const char *refusal_of(const char *header) {
  return format("cudashim has no <%s> (%s)", header, missing_part_of_header(header));
}

static const char *yaml_string(const char *text) {
  List pieces = {0};
  for (; *text; text++)
    list_add(&pieces,
             format(strchr("\"\\", *text) || (unsigned char)*text < ' ' ? "\\x%02x" : "%c", *text));
  return format("\"%s\"", join(pieces, ""));
}

/* A file that the overlay maps to nothing is not looked for underneath. */
void hide_foreign_headers(List *argv) {
  static const char *overlay;
  if (!overlay) {
    List paths = foreign_headers(*argv), entries = {0};
    if (!paths.count)
      return;
    for (size_t i = 0; i < paths.count; i++)
      list_add(&entries, format("{type: file, name: %s, external-contents: /nonexistent/header}",
                                yaml_string(paths.strings[i])));
    const char *text = format("{version: 0, roots: [%s]}\n", join(entries, ",\n"));
    overlay = scratch_path("hidden.yaml");
    write_whole(overlay, text, strlen(text));
  }
  ADD(argv, "-ivfsoverlay", overlay);
}

/* gcc cannot hide a file, so one that holds only an error is put before it. */
void refuse_foreign_headers(List *argv) {
  const char *folder = scratch_path("refused");
  if (mkdir(folder, 0700) == 0) {
    List paths = foreign_headers(*argv);
    for (size_t i = 0; i < paths.count; i++) {
      const char *header = base_name(paths.strings[i]);
      const char *text = format("#error \"%s\"\n", refusal_of(header));
      write_whole(format("%s/%s", folder, header), text, strlen(text));
    }
  }
  ADD(argv, "-isystem", folder);
}

void explain_missing_headers(const char *messages) {
  List headers = strstr(messages, "' file not found") ? missing_headers() : (List){0};
  for (size_t i = 0; i < headers.count; i++)
    if (strstr(messages, format("'%s' file not found", headers.strings[i])))
      report("error", "%s", refusal_of(headers.strings[i]));
}
