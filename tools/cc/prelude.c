/* Most of the time that a small .cu file takes goes on the prelude, so clang's precompiled form of
 * it is kept in the kernel cache.
 *
 * The key holds the preprocessor's output, with its macros, which costs a sixth of a compile. So
 * whatever could change the prelude changes the key: a variable of the environment, an edited
 * header, or a new one that hides another. Whatever goes wrong, the command is left as it was. */
#include "findings.h"

#include "src/core/build/cache.h"
#include "src/module_format.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  const char *made, *messages, *key;
  pid_t child;
  bool ready;
} prelude;

/* A header of the user's would be precompiled too, and clang does not keep deferred errors. */
static bool includes_only_prelude(List command) {
  size_t count = 0;
  for (size_t i = 0; i < command.count; i++)
    count += starts_with_one_of(command.strings[i],
                                WORDS("-include", "--include", "-imacros", "-Wp,-i"));
  return count == 1;
}

static void start(prelude *side, List command, const char *const *action) {
  List argv = {0};
  list_extend(&argv, command);
  list_add_words(&argv, action);
  ADD(&argv, "/dev/null", "-o", side->made);
  side->child = start_process((process){.argv = argv, .err = side->messages});
}

/* A warning counts as a failure, since the user would see it only once. */
static bool succeeds(prelude *side) {
  pid_t child = side->child;
  side->child = 0;
  return child && !finish_process(child) && !read_whole(side->messages, MAX_MODULE_BYTES).size;
}

static bool describe_file(Text *key, const char *name) {
  char path[PATH_MAX];
  struct stat status;
  if (!realpath(name, path) || stat(path, &status) != 0)
    return false;
  text_print(key, "%s %jd %jd.%ld\n", path, (intmax_t)status.st_size,
             (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  return true;
}

static const char *key_of(List command, contents preprocessed) {
  Text key = {0};
  text_print(&key, "prelude %016" PRIx64 "\n",
             cs_module_checksum((const unsigned char *)preprocessed.bytes, preprocessed.size));
  /* The text shows what these options gave, so projects that differ only in them share a key. */
  for (size_t i = 0; i < command.count; i++)
    if (is_one_of(command.strings[i], WORDS("-I", "-ivfsoverlay")))
      i++;
    else
      text_print(&key, "%zu %s\n", strlen(command.strings[i]), command.strings[i]);
  bool known = describe_file(&key, find_program(command.strings[0]));
  known &= describe_file(&key, plugin_path());
  static const char marker[] = "\n# 1 \"";
  for (const char *at = strstr(preprocessed.bytes, marker); at; at = strstr(at, marker)) {
    at += strlen(marker);
    const char *name = format("%.*s", (int)strcspn(at, "\""), at);
    if (name[0] != '<' && !equal(name, "/dev/null"))
      known &= describe_file(&key, name);
  }
  return known ? text_string(&key) : NULL;
}

/* clang gets a copy, which no other process can remove or replace. */
static void load_or_start(prelude *side, List command) {
  side->key = key_of(command, read_whole(side->made, MAX_MODULE_BYTES));
  size_t size;
  void *stored = cs_cache_load(side->key, &size);
  side->ready = stored;
  if (stored)
    write_whole(side->made, stored, size);
  else if (side->key)
    start(side, command,
          WORDS("-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp",
                "-fpch-instantiate-templates"));
  free(stored);
}

void add_precompiled_preludes(List *commands, size_t count) {
  prelude *sides = NEW(prelude, count);
  for (size_t i = 0; i < count; i++) {
    sides[i].made = scratch_path(format("prelude-%zu", i));
    sides[i].messages = format("%s-messages", sides[i].made);
    if (cs_cache_is_on() && includes_only_prelude(commands[i]))
      start(&sides[i], commands[i], WORDS("-E", "-dD"));
  }
  for (size_t i = 0; i < count; i++)
    if (succeeds(&sides[i]))
      load_or_start(&sides[i], commands[i]);
  for (size_t i = 0; i < count; i++) {
    if (succeeds(&sides[i])) {
      contents made = read_whole(sides[i].made, MAX_MODULE_BYTES);
      cs_cache_store(sides[i].key, made.bytes, made.size);
      sides[i].ready = true;
    }
    if (sides[i].ready)
      ADD(&commands[i], "-Xclang", "-include-pch", "-Xclang", sides[i].made);
  }
}
