/* Finds what is not supported in one preprocessed source. A call is reported if it is named like
 * one of NVIDIA's functions and nothing in that source declares it, which clang is asked when there
 * is doubt. A few language features are known by their own marks. */
#include "scan.h"
#include "tools/common/missing.h"
#include "tools/common/tokens.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *names, *feature;
} features[] = {
    {"cudaLaunchCooperativeKernelMultiDevice this_multi_grid", "a grid over several devices"},
    {"__cluster_dims__ this_cluster cluster_group", "thread block clusters"},
};

/* The starts of PTX instructions that need NVIDIA's hardware. */
static const char *const hardware_instructions[] = {
    "wmma.", "wgmma.", "mma.sp", "tcgen05.", "tensormap.", "multimem.", "cp.async.bulk", NULL};

typedef struct {
  const char *marked; /* the folder, and the name as clang gave it */
  const char *path;
  bool is_users;
  unsigned entered_in; /* the last pass that did */
} file;

/* A walk through the tokens of the text, which follows its line markers. */
typedef struct {
  const source *unit;
  char *text;
  tokenizer tokens;
  file *file;
  List entered;
} reader;

typedef struct {
  const file *file;
  long line;
  notable_name *name;
} use;

static List roots, real_roots;
static const char *scratch, *our_headers;
static void *files, *read_paths, *verdicts;
static size_t findings, files_read;
static unsigned pass;

static int compare_strings(const void *a, const void *b) { return strcmp(a, b); }
static int compare_files(const void *a, const void *b) {
  return strcmp(((const file *)a)->marked, ((const file *)b)->marked);
}

/* Adds it to the set. */
static bool is_new(void **set, const char *string) {
  return *(const char **)tsearch(string, set, compare_strings) == string;
}

void begin_findings(List named) {
  roots = named;
  for (size_t i = 0; i < roots.count; i++)
    list_add(&real_roots, resolved(".", roots.strings[i]));
  scratch = folder_of(scratch_path(""));
  our_headers = resolved(".", toolkit_path("include"));
  learn_our_names();
}

/* Null if it lies under no root. */
static const char *name_under_root(const char *path) {
  for (size_t i = 0; i < roots.count; i++)
    if (is_within(path, real_roots.strings[i])) {
      const char *rest = path + strlen(real_roots.strings[i]);
      return format("%s%s", roots.strings[i], rest + (*rest && ends_with(roots.strings[i], "/")));
    }
  return NULL;
}

const char *shown_path(const char *path) {
  const char *name = name_under_root(path);
  return name ? name : path;
}

bool was_read(const char *path) { return tfind(path, &read_paths, compare_strings); }
size_t count_findings(void) { return findings; }
size_t count_files_read(void) { return files_read; }

static const char *past_line(const char *at) { return at + strcspn(at, "\n"); }

/* # 12 "name" 1 3: the flag 1 enters a file, and 3 is for one of the system's. */
static void follow_marker(reader *r, const char *at) {
  static Text marked;
  char *quote;
  long line = strtol(at, &quote, 10);
  if (quote == at || !starts_with(quote, " \""))
    return;
  marked.size = 0;
  text_print(&marked, "%s\n", r->unit->folder);
  size_t name = marked.size;
  for (at = quote + 2; *at && *at != '"'; at++) {
    bool escaped = *at == '\\';
    at += escaped;
    char byte = *at;
    if (escaped && strspn(at, "01234567") >= 3) {
      byte = (char)(64 * (at[0] - '0') + 8 * (at[1] - '0') + at[2] - '0');
      at += 2;
    }
    text_append(&marked, &byte, 1);
  }
  text_append(&marked, "", 1);
  file **found = tfind(&(file){.marked = marked.data}, &files, compare_files);
  r->file = found ? *found : NEW(file, 1);
  if (!found) {
    const char *path = resolved(r->unit->folder, format("%s", marked.data + name));
    bool is_system = memchr(at, '3', (size_t)(past_line(at) - at)) && !name_under_root(path);
    bool is_ours = !exists(path) || is_within(path, scratch) || is_within(path, our_headers);
    *r->file = (file){format("%s", marked.data), path, .is_users = !is_system && !is_ours};
    tsearch(r->file, &files, compare_files);
    files_read += r->file->is_users && is_new(&read_paths, format("%s", path));
  }
  if (r->file->entered_in != pass)
    list_add(&r->entered, r->file);
  r->file->entered_in = pass;
  r->tokens.line = line - 1;
}

static bool open_reader(reader *r, const source *unit, const char *preprocessed) {
  FILE *stream = fopen(preprocessed, "re");
  size_t room = 0;
  *r = (reader){.unit = unit};
  ssize_t size = stream ? getdelim(&r->text, &room, EOF, stream) : -1;
  if (stream)
    fclose(stream);
  r->tokens = (tokenizer){r->text, r->text + (size > 0 ? size : 0), 1};
  pass++;
  return size > 0;
}

/* Of the directives that are left, only an #include is a token. */
static token next(reader *r) {
  for (;;) {
    token word = r->text ? next_token(&r->tokens) : (token){0};
    if (!word.start || !token_is(word, "#"))
      return r->file || word.kind == TOKEN_END ? word : (token){0};
    const char *end = past_line(word.start), *macro = word.start + strlen("#define ");
    if (r->file && r->file->is_users && starts_with(word.start, "#define ")) {
      notable_name *name = notable(macro, strcspn(macro, "( \n"));
      if (name)
        name->users_own = true;
    }
    follow_marker(r, word.start + 1);
    r->tokens.at = end;
  }
}

static const char *spelling_of(token word) { return format("%.*s", (int)word.length, word.start); }

static bool was_entered(const reader *r, const char *header) {
  const char *dots = strstr(header, "./");
  for (; dots; dots = strstr(header, "./"))
    header = dots + 2;
  for (size_t i = 0; i < r->entered.count; i++) {
    const char *marked = ((file *)r->entered.items[i])->marked;
    if (ends_with(marked, header) && strchr("/\n", marked[strlen(marked) - strlen(header) - 1]))
      return true;
  }
  return false;
}

static void found(const file *in, long line, const char *message) {
  const char *text = format("%s:%ld: %s", shown_path(in->path), line, message);
  if (is_new(&verdicts, text)) {
    puts(text);
    findings++;
  }
}

void add_unfound_headers(const source *unit, const char *preprocessed, List *unfound) {
  reader r;
  List wanted = {0};
  open_reader(&r, unit, preprocessed);
  for (token word; (word = next(&r)).kind != TOKEN_END;)
    if (word.kind == TOKEN_HEADER && r.file->is_users)
      list_add(&wanted, spelling_of(word));
  for (size_t i = 0; i < wanted.count; i++)
    if (!was_entered(&r, wanted.strings[i]) && !list_has(*unfound, wanted.strings[i]) &&
        !missing_part_of_header(wanted.strings[i]))
      list_add(unfound, wanted.strings[i]);
  free(r.text);
}

/* Returns whether it belongs to a missing part. The user may have a file of the same name. */
static bool examine_header(const reader *r, const file *includer, token word) {
  const char *header = spelling_of(word), *part = missing_part_of_header(header);
  if (!part || was_entered(r, header))
    return false;
  found(includer, word.line, format("the header %s is not supported (%s)", header, part));
  return true;
}

static bool examine_feature(const file *in, token word) {
  static List names[COUNT_OF(features)];
  for (size_t i = 0; i < COUNT_OF(features); i++) {
    if (!names[i].count)
      names[i] = split(features[i].names, " ");
    for (size_t k = 0; k < names[i].count; k++)
      if (token_is(word, names[i].strings[k])) {
        found(in, word.line,
              format("%s: %s is not supported", names[i].strings[k], features[i].feature));
        return true;
      }
  }
  return false;
}

static void examine_assembly(const file *in, token string) {
  List words = split(spelling_of(string), "\" \t{};");
  for (size_t i = 0; i < words.count; i++)
    if (starts_with_one_of(words.strings[i], hardware_instructions))
      found(in, string.line, format("the PTX instruction %s is not supported", words.strings[i]));
}

/* clang lists every name that the text declares, in any scope and however many errors it has. */
static void learn_declarations(const char *preprocessed) {
  process run = {.out = scratch_path("declared"), .err = "/dev/null"};
  ADD(&run.argv, clang_program(), "-x", "cuda-cpp-output", "--cuda-host-only", "-nocudainc",
      "-nocudalib", "-std=gnu++20", "-fsyntax-only", "-w", "-ferror-limit=0", "-fno-spell-checking",
      "-Xclang", "-ast-list", preprocessed);
  finish_process(start_process(run));
  FILE *list = fopen(run.out, "re");
  char *line = NULL;
  for (size_t room = 0; list && getline(&line, &room, list) > 0;) {
    const char *last = strrchr(line, ':') ? strrchr(line, ':') + 1 : line;
    notable_name *name = notable(last, strcspn(last, "\n"));
    if (name) {
      name->users_own |= name->known_in != pass;
      name->known_in = pass;
    }
  }
  free(line);
  if (list)
    fclose(list);
}

static void judge(const use *call, bool whole) {
  const notable_name *name = call->name;
  if (name->known_in == pass || (!whole && (name->provided || name->users_own)))
    return;
  found(call->file, call->line,
        name->provided
            ? format("%s is used, but no header that declares it is included", name->spelling)
            : format("%s is not supported (%s)", name->spelling, name->owner));
}

/* Each place is judged once, since a header's calls come round again in every source. */
static void examine_call(const file *in, token word, notable_name *name, List *doubts) {
  if (name->refused) {
    found(in, word.line,
          format("%s is not supported, and returns an error (%s)", name->spelling, name->owner));
  } else if (name->known_in != pass &&
             is_new(&verdicts, format("%s:%ld %s", in->path, word.line, name->spelling))) {
    use *call = NEW(use, 1);
    *call = (use){in, word.line, name};
    list_add(doubts, call);
  }
}

bool report_uses(const source *unit, const char *preprocessed, bool whole) {
  reader r;
  bool has_text = open_reader(&r, unit, preprocessed);
  List doubts = {0};
  bool in_assembly = false;
  token before = {0}, word = next(&r);
  const file *in = r.file;
  for (token after; word.kind != TOKEN_END; before = word, word = after, in = r.file) {
    after = next(&r);
    notable_name *name = word.kind == TOKEN_NAME ? notable(word.start, word.length) : NULL;
    if (!in->is_users) {
      if (name)
        name->known_in = pass;
    } else if (word.kind == TOKEN_HEADER) {
      whole &= !examine_header(&r, in, word);
    } else if (word.kind == TOKEN_STRING && in_assembly) {
      examine_assembly(in, word);
    } else if (word.kind == TOKEN_NAME && !examine_feature(in, word)) {
      in_assembly |= token_is(word, "asm") || token_is(word, "__asm__") || token_is(word, "__asm");
      if (name && (token_is(after, "(") || token_is(after, "::")) && !token_is(before, ".") &&
          !token_is(before, "->"))
        examine_call(in, word, name, &doubts);
    }
    if (token_is(word, "{") || token_is(word, ";"))
      in_assembly = false;
  }
  free(r.text);
  if (doubts.count)
    learn_declarations(preprocessed);
  for (size_t i = 0; i < doubts.count; i++)
    judge(doubts.items[i], whole);
  return has_text;
}
