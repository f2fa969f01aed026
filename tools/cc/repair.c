/* A few habits that nvcc accepts are errors in clang, which neither a flag nor the plugin can
 * allow. When clang reports one, it is rewritten in a copy of the file, on the same line, and clang
 * is run again with the copy in the file's place. The user's files are never changed, and a compile
 * that succeeds never comes here. */
#include "repair.h"

#include "findings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PADDING = 8, MAX_ROUNDS = 16 };

/* The fields of an error or a note, from tools/plugin/messages.cpp. */
enum { MESSAGE, TRAITS, FILE_NAME, OFFSET, FUNCTION_FILE_NAME, FUNCTION_OFFSET, FIELDS };

typedef struct {
  const habit *habit;
  const source_file *file;
  long line;
  const char *messages; /* clang's, from the run that led to it */
} repair;

static struct {
  source_file *files;
  List repairs;
  size_t edits, rounds;
  List macros; /* that free a name for the program's own use, or declare more */
} done;

void replace(place here, long distance, const char *replacement) {
  here.file->edits[here.at + distance] = replacement;
  done.edits++;
}

static void split_into_tokens(source_file *file) {
  const tokenizer start = {file->whole.bytes, file->whole.bytes + file->whole.size, 1};
  tokenizer source = start;
  for (file->count = 0; next_token(&source).kind != TOKEN_END;)
    file->count++;
  size_t room = (size_t)file->count + 2 * (size_t)PADDING;
  file->tokens = (token *)allocate(room * sizeof(token)) + PADDING;
  file->edits = (const char **)allocate(room * sizeof(char *)) + PADDING;
  source = start;
  for (long i = 0; i < file->count; i++)
    file->tokens[i] = next_token(&source);
}

static source_file *file_named(const char *path) {
  for (source_file *file = done.files; file; file = file->next)
    if (same_file(file->path, path))
      return file;
  /* clang's option has a semicolon between the two names. */
  if (!exists(path) || is_folder(path) || strchr(path, ';'))
    return NULL;
  source_file *file = allocate(sizeof *file);
  *file =
      (source_file){.next = done.files, .path = path, .whole = read_whole(path, MAX_SOURCE_BYTES)};
  split_into_tokens(file);
  return done.files = file;
}

/* The file is null if there is no token there. */
static place find_place(const char **path_and_offset) {
  source_file *file = file_named(path_and_offset[0]);
  for (long i = 0, byte = strtol(path_and_offset[1], NULL, 10); file && i < file->count; i++)
    if (byte < file->tokens[i].start - file->whole.bytes + (long)file->tokens[i].length)
      return (place){.file = file, .at = i};
  return (place){0};
}

static bool apply_edits(source_file *file) {
  List pieces = {0};
  const char *done = file->whole.bytes;
  for (long i = 0; i < file->count; i++)
    if (file->edits[i]) {
      ADD(&pieces, format("%.*s", (int)(file->tokens[i].start - done), done), file->edits[i]);
      done = file->tokens[i].start + file->tokens[i].length;
    }
  if (!pieces.count || strlen(file->whole.bytes) != file->whole.size)
    return false;
  list_add(&pieces, done);
  char *mended = format("%s", join(pieces, ""));
  static int copies;
  file->whole = (contents){mended, strlen(mended)};
  file->copy = scratch_path(format("mended-%d", copies++));
  write_whole(file->copy, file->whole.bytes, file->whole.size);
  split_into_tokens(file);
  return true;
}

const char *without_colours(const char *messages) {
  char *plain = allocate(strlen(messages) + 1), *end = plain;
  for (const char *at = messages; *at; at++) {
    if (*at == '\033' && strchr(at, 'm'))
      at = strchr(at, 'm');
    else
      *end++ = *at;
  }
  return plain;
}

/* CUDA 12 dropped the templates texture and surface, and gcc lacks some of clang's built-in
 * functions, such as __rdtsc. A program may use those names itself. */
static bool free_name(const char *message) {
  const char *macro = NULL;
  for (const char *const *name = WORDS("'texture'", "'surface'"); *name; name++)
    if (strstr(message, format("redefinition of %s", *name)) ||
        strstr(message, format("%s is ambiguous", *name)))
      macro = "-DCUDASHIM_NO_TEXTURE_REFERENCES";
  if (starts_with(message, "'_") && strstr(message, "' is a builtin with type")) {
    const char *name = split(message, "'").strings[0];
    macro = format("-D%s=__cudashim%s", name, name);
  }
  if (!macro || list_has(done.macros, macro))
    return false;
  list_add(&done.macros, macro);
  return true;
}

/* `error` is followed by its notes, and `end` by nothing. */
static bool shows(const habit *rule, const char **error, const char **end) {
  const char *traits = error[TRAITS];
  if ((strchr(traits, 'm') && !(rule->traits & (IN_MACROS | AT_FUNCTION))) ||
      (rule->traits & DEVICE_CODE && !strpbrk(traits, "db")) ||
      (rule->traits & IN_TEMPLATE && !strchr(traits, 't')) ||
      (rule->traits & AT_LAUNCH && !is_launch(find_place(error + FILE_NAME))) ||
      (rule->traits & IN_DISCARDABLE && !strchr(traits, 'i')))
    return false;
  for (const char **each = error; each < end; each += FIELDS)
    if (strstr(each[MESSAGE], rule->message))
      return true;
  return false;
}

static const repair *repair_on_line(place here) {
  for (size_t i = 0; here.file && i < done.repairs.count; i++) {
    const repair *made = done.repairs.items[i];
    if (made->file == here.file && made->line == here.file->tokens[here.at].line)
      return made;
  }
  return NULL;
}

static void mend(const habit *rule, const char **error, const char **at, const char *messages) {
  place where = find_place(at);
  where.for_both = strchr(error[TRAITS], 'b');
  size_t edits = done.edits;
  if (!where.file)
    return;
  rule->mend(where);
  const repair *earlier = repair_on_line(where);
  if (done.edits == edits || (earlier && earlier->habit == rule))
    return;
  repair *made = NEW(repair, 1);
  *made = (repair){rule, where.file, where.file->tokens[where.at].line, messages};
  list_add(&done.repairs, made);
}

/* Device code that launches, or calls the runtime, gets the headers for that. They come before any
 * habit, which would take such code for a mistake. */
static bool allow_launches(const char **error, const char **last) {
  static const char macro[] = "-DCUDASHIM_DEVICE_RUNTIME";
  size_t changes = done.edits + done.macros.count;
  for (; error < last; error += FIELDS) {
    const char *message = error[MESSAGE];
    place where = find_place(error + FILE_NAME);
    bool names_kernel = starts_with(message, "reference to __global__ function") ||
                        starts_with(message, "reference to __host__ function '__cudaPushCall");
    if (names_kernel && where.file)
      wrap_use_of_kernel(where);
    bool calls_runtime = strchr(error[TRAITS], 'd') &&
                         starts_with(message, "no matching function for call to 'cuda");
    if ((names_kernel || calls_runtime) && !list_has(done.macros, macro))
      list_add(&done.macros, macro);
  }
  return done.edits + done.macros.count != changes;
}

bool repair_sources(const char *messages, bool device_side) {
  if (++done.rounds > MAX_ROUNDS)
    return false;
  List found = findings_of("errors", device_side);
  const char **last = found.strings + found.count / FIELDS * FIELDS;
  for (const char **each = found.strings; each < last; each += FIELDS)
    if (free_name(each[MESSAGE]))
      return true;
  bool changed = allow_launches(found.strings, last);
  for (const char **error = found.strings, **end; !changed && error < last; error = end) {
    for (end = error + FIELDS; end < last && strchr(end[TRAITS], 'n');)
      end += FIELDS;
    for (const habit *rule = habits; rule->message; rule++) {
      const char **at = rule->traits & AT_FUNCTION ? error + FUNCTION_FILE_NAME : error + FILE_NAME;
      if (!shows(rule, error, end))
        continue;
      if (!(rule->traits & AT_NOTES))
        mend(rule, error, at, messages);
      for (at += FIELDS; rule->traits & AT_NOTES && at < end; at += FIELDS)
        mend(rule, error, at, messages);
    }
  }
  for (source_file *file = done.files; file; file = file->next)
    changed |= apply_edits(file);
  return changed;
}

const char *messages_before_repair(const char *messages, bool device_side) {
  List found = findings_of("errors", device_side);
  for (size_t i = 0; i + FIELDS <= found.count; i += FIELDS) {
    const char **error = found.strings + i;
    const repair *failed =
        strchr(error[TRAITS], 'n') ? NULL : repair_on_line(find_place(error + FILE_NAME));
    if (failed)
      return failed->messages;
  }
  return messages;
}

const char *messages_about_dropped_code(void) {
  for (size_t i = 0; i < done.repairs.count; i++) {
    const repair *made = done.repairs.items[i];
    if (made->habit->traits & IN_DISCARDABLE)
      return made->messages;
  }
  return "";
}

void warn_of_repairs(void) {
  for (size_t i = 0; i < done.repairs.count; i++) {
    const repair *made = done.repairs.items[i];
    /* The user can do nothing about a system header. */
    if (!starts_with(made->file->path, "/usr/include/"))
      fprintf(stderr, "%s:%ld: warning: as with nvcc, %s\n", made->file->path, made->line,
              made->habit->warning);
  }
}

void forget_repairs(void) { memset(&done, 0, sizeof done); }

void add_repair_flags(List *argv) { list_extend(argv, done.macros); }

void add_repaired_sources(List *argv) {
  for (const source_file *file = done.files; file; file = file->next)
    if (file->copy)
      ADD(argv, "-Xclang", "-remap-file", "-Xclang", format("%s;%s", file->path, file->copy),
          "-ferror-limit=200");
}
