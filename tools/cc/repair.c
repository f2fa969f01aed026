/* A few habits that nvcc accepts are errors in clang, with no flag to allow them. When clang
 * reports one, it is rewritten in a copy of the file, on the same line, and clang is run again with
 * the copy in the file's place. The user's files are never changed, and a compile that succeeds
 * never comes here.
 *
 * Each rule checks the tokens at the error, so it does nothing if the habit is inside a macro. */
#include "driver.h"

#include "tools/common/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct source_file {
  struct source_file *next;
  const char *path, *copy; /* `copy` is null until there is an edit */
  contents whole;
  /* Padded at both ends, so that a rule can look a few tokens either way. */
  token *tokens;
  /* For each token: what replaces it in this round, or null. */
  const char **edits;
  long count;
} source_file;

enum { PADDING = 8 };
static source_file *files;

typedef struct {
  source_file *file;
  long at;
} place;

static token token_at(place here, long distance) { return here.file->tokens[here.at + distance]; }

static bool is(place here, long distance, const char *spelling) {
  return token_is(token_at(here, distance), spelling);
}

static bool is_inside(place here) { return token_at(here, 0).kind != TOKEN_END; }

static const char *spelling_at(place here) {
  return format("%.*s", (int)token_at(here, 0).length, token_at(here, 0).start);
}

static void replace(place here, long distance, const char *replacement) {
  here.file->edits[here.at + distance] = replacement;
}

/* From a bracket to its partner, forwards or backwards. */
static place partner(place here, const char *same, const char *other, int step) {
  for (int depth = 0; is_inside(here); here.at += step) {
    depth += is(here, 0, same) - is(here, 0, other);
    if (!depth)
      break;
  }
  return here;
}

static bool is_triple(place here, const char *angle) {
  return is(here, 0, angle) && is(here, 1, angle) && is(here, 2, angle);
}

static void join_triple(place here, const char *joined) {
  if (token_at(here, 2).start == token_at(here, 0).start + 2)
    return;
  replace(here, 0, joined);
  replace(here, 1, "");
  replace(here, 2, "");
}

/* kernel << <grid, block>> >(), as some editors format it. */
static void join_launch_brackets(place error) {
  if (!is(error, 0, "<") && !is(error, 0, ">") && !is(error, -1, ">"))
    return;
  bool open = false;
  for (place here = {error.file, 0}; is_inside(here); here.at++) {
    if (is_triple(here, "<") && !is(here, -1, "operator")) {
      join_triple(here, "<<<");
      open = true;
    } else if (open && is_triple(here, ">") && is(here, 3, "(")) {
      join_triple(here, ">>>");
      open = false;
    }
    open = (open || is(here, 0, "<<<")) && !is(here, 0, ";");
  }
}

/* #pragma unroll before something that is not a loop, or twice. It is only a hint. */
static void drop_unroll(place error) {
  long line = token_at(error, 0).line;
  place here = error;
  while (is_inside(here) && token_at(here, 0).line == line)
    here.at--;
  if (is(here, 1, "#") && is(here, 3, "unroll"))
    here.at++;
  line = token_at(here, 0).line;
  while (is_inside(here) && token_at(here, 0).line == line)
    here.at--;
  if (is(here, 1, "#") && is(here, 2, "pragma") && is(here, 3, "unroll"))
    replace(here, 3, "unused_unroll");
}

/* The token with this spelling in the same statement as `here`, or the file's end. */
static place in_statement(place here, const char *spelling) {
  while (token_at(here, -1).kind != TOKEN_END && !is(here, -1, ";") && !is(here, -1, "{") &&
         !is(here, -1, "}"))
    here.at--;
  for (; is_inside(here) && !is(here, 0, spelling); here.at++)
    if (is(here, 0, ";"))
      return (place){here.file, here.file->count};
  return here;
}

/* __device__ __shared__ in a function. */
static void drop_device_from_shared(place error) {
  place qualifier = in_statement(error, "__device__");
  if (is_inside(qualifier) && is_inside(in_statement(error, "__shared__")))
    replace(qualifier, 0, "");
}

/* nvcc never runs the constructor of a __shared__ variable, and neither does a union. The name
 * becomes a static reference, so that a lambda still does not capture it. */
static void leave_shared_unconstructed(place error) {
  place qualifier = in_statement(error, "__shared__"), end = in_statement(error, ";");
  if (!is_inside(qualifier) || !is_inside(end) || is_inside(in_statement(error, "=")) ||
      token_at(error, 0).kind != TOKEN_NAME || error.file->edits[error.at])
    return;
  place is_static = in_statement(error, "static");
  if (is_inside(is_static))
    replace(is_static, 0, "");
  const char *name = spelling_at(error), *ending = end.file->edits[end.at];
  const char *type = format("__cudashim_type_%s", name),
             *holder = format("__cudashim_holder_%s", name);
  replace(qualifier, 0, "typedef");
  replace(error, 0, type);
  replace(end, 0,
          format("%s __shared__ __cudashim_unconstructed<%s, alignof(%s)> %s;"
                 " static constexpr %s &%s = %s.value;",
                 ending ? ending : ";", type, type, holder, type, name, holder));
}

/* nvcc merges the qualifiers of a function's declarations; clang wants them on each. */
static void qualify_for_both(place name) {
  place start = name;
  start.at -= is(start, -1, "~");
  while (is(start, -1, "::") && is_inside(start)) {
    start.at -= 2;
    if (is(start, 0, ">")) {
      start = partner(start, ">", "<", -1);
      start.at--;
    }
  }
  if (token_at(start, 0).kind == TOKEN_NAME || is(start, 0, "~"))
    replace(start, 0, format("__host__ __device__ %s", spelling_at(start)));
}

/* (int)pointer, which device code uses to test alignment. */
static void widen_pointer_cast(place error) {
  place end = partner(error, "(", ")", 1);
  if (is(error, 0, "(") && is_inside(end))
    replace(end, 0, ")(unsigned long)");
}

/* int counts[n] = {0}; */
static void zero_variable_array(place error) {
  place end = in_statement(error, ";"), sign = in_statement(error, "=");
  if (!is_inside(end) || !is_inside(sign))
    return;
  place name = in_statement(error, "[");
  name.at--;
  bool zero = is(sign, 2, "0") || is(sign, 2, "false") || is(sign, 2, "NULL");
  if (!is(sign, 1, "{") || end.at != sign.at + 3 + zero || token_at(name, 0).kind != TOKEN_NAME ||
      is_inside(in_statement(error, ",")))
    return;
  for (; sign.at < end.at; sign.at++)
    replace(sign, 0, "");
  replace(end, 0,
          format("; __builtin_memset(%s, 0, sizeof %s);", spelling_at(name), spelling_at(name)));
}

/* __shared__ alignas(16) int x[4]; C's spelling may stand anywhere among the specifiers. */
static void respell_alignas(place error) {
  if (is(error, 0, "alignas"))
    replace(error, 0, "_Alignas");
}

/* asm("mov.u32 %0, %laneid;"), where clang wants %%laneid. An operand has at most one letter. */
static void escape_register_names(place error) {
  while (token_at(error, -1).kind == TOKEN_STRING)
    error.at--;
  for (; token_at(error, 0).kind == TOKEN_STRING; error.at++) {
    const char *old = spelling_at(error);
    char *mended = allocate(2 * strlen(old) + 1), *end = mended;
    for (const char *at = old; *at; at++) {
      if (at[0] == '%' && at[1] == '%')
        *end++ = *at++;
      else if (at[0] == '%' && isalpha((unsigned char)at[1]) && !isdigit((unsigned char)at[2]) &&
               at[2] != '[')
        *end++ = '%';
      *end++ = *at;
    }
    if (!equal(old, mended))
      replace(error, 0, mended);
  }
}

/* Traits<T>::cast<4>(x), which the standard reads as two comparisons. */
static void add_template_keyword(place error) {
  for (place here = error; is_inside(here) && !is(here, 0, ";"); here.at++) {
    if (!is(here, 0, "<") || token_at(here, -1).kind != TOKEN_NAME || !is(here, -2, "::"))
      continue;
    place end = partner(here, "<", ">", 1);
    if (is_inside(end) && is(end, 1, "(")) {
      here.at--;
      replace(here, 0, format("template %s", spelling_at(here)));
      return;
    }
  }
}

static void give_main_a_type(place error) {
  if (is(error, 0, "main"))
    replace(error, 0, "int main");
}

static const struct {
  const char *message;
  void (*mend)(place error);
  bool at_note; /* the place to mend is in the note that follows */
} rules[] = {
    {"expected expression", join_launch_brackets, false},
    {"expected '>>>'", join_launch_brackets, false},
    {"loop to follow '#pragma unroll'", drop_unroll, false},
    {"directives '#pragma unroll", drop_unroll, false},
    {"are not allowed on non-static local variables", drop_device_from_shared, false},
    {"initialization is not supported for __shared__", leave_shared_unconstructed, false},
    {"cannot overload __host__ __device__ function", qualify_for_both, false},
    {"cannot overload __host__ function", qualify_for_both, true},
    {"cannot overload __device__ function", qualify_for_both, true},
    {"cast from pointer to smaller type", widen_pointer_cast, false},
    {"variable-sized object may not be initialized", zero_variable_array, false},
    {"an attribute list cannot appear here", respell_alignas, false},
    {"'alignas' attribute cannot be applied to types", respell_alignas, false},
    {"invalid % escape in inline assembly", escape_register_names, false},
    {"reference to overloaded function could not be resolved", add_template_keyword, false},
    {"missing 'template' keyword prior to", add_template_keyword, false},
    {"a type specifier is required", give_main_a_type, false},
};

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
  for (source_file *file = files; file; file = file->next)
    if (same_file(file->path, path))
      return file;
  /* clang's option has a semicolon between the two names. */
  if (!exists(path) || is_folder(path) || strchr(path, ';'))
    return NULL;
  source_file *file = allocate(sizeof *file);
  *file = (source_file){.next = files, .path = path, .whole = read_whole(path, MAX_SOURCE_BYTES)};
  split_into_tokens(file);
  return files = file;
}

/* "FILE:LINE:COLUMN", where the column counts bytes. The file is null if there is no token there.
 */
static place find_place(const char *message, const char *level) {
  const char *end = strstr(message, level);
  char *path = format("%.*s", end ? (int)(end - message) : 0, message);
  long numbers[2];
  for (int i = 1; i >= 0; i--) {
    char *colon = strrchr(path, ':');
    if (!colon)
      return (place){0};
    numbers[i] = strtol(colon + 1, NULL, 10);
    *colon = 0;
  }
  source_file *file = file_named(path);
  for (long i = 0; file && i < file->count; i++) {
    if (file->tokens[i].line != numbers[0])
      continue;
    const char *start = file->tokens[i].start, *line = start;
    while (line > file->whole.bytes && line[-1] != '\n' && line[-1] != '\r')
      line--;
    if (numbers[1] <= start - line + (long)file->tokens[i].length)
      return (place){file, i};
  }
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

/* CUDA 12 dropped the templates texture and surface, so a program may use those names itself. */
static bool frees_texture_names;

static bool free_texture_names(const char *messages) {
  static const char *const signs[] = {"redefinition of 'texture'", "redefinition of 'surface'",
                                      "'texture' is ambiguous", "'surface' is ambiguous"};
  if (frees_texture_names)
    return false;
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    frees_texture_names |= strstr(messages, signs[i]) != NULL;
  return frees_texture_names;
}

bool repair_sources(const char *messages) {
  if (free_texture_names(messages))
    return true;
  List lines = split(without_colours(messages), "\n");
  for (size_t i = 0; i < lines.count; i++) {
    const char *error = strstr(lines.strings[i], ": error: ");
    for (size_t rule = 0; error && rule < COUNT_OF(rules); rule++) {
      if (!strstr(error, rules[rule].message))
        continue;
      size_t line = i;
      const char *level = rules[rule].at_note ? ": note: previous" : ": error: ";
      while (line + 1 < lines.count && !strstr(lines.strings[line], level))
        line++;
      /* A kernel is not a function for both sides. */
      place where =
          strstr(error, "__global__") ? (place){0} : find_place(lines.strings[line], level);
      if (where.file)
        rules[rule].mend(where);
    }
  }
  bool changed = false;
  for (source_file *file = files; file; file = file->next)
    changed |= apply_edits(file);
  return changed;
}

void forget_repairs(void) {
  files = NULL;
  frees_texture_names = false;
}

void add_repair_flags(List *argv) {
  if (frees_texture_names)
    list_add(argv, "-DCUDASHIM_NO_TEXTURE_REFERENCES");
}

void add_repaired_sources(List *argv) {
  for (const source_file *file = files; file; file = file->next)
    if (file->copy)
      ADD(argv, "-Xclang", "-remap-file", "-Xclang", format("%s;%s", file->path, file->copy),
          "-ferror-limit=200");
}
