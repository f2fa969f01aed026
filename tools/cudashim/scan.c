/* `cudashim scan` reads source as text, so it needs no build and sees every #if branch. What is
 * supported is learnt from the installed headers, not from a list: a call is reported if it is
 * named like one of NVIDIA's functions and neither those headers nor the scanned tree declare it. A
 * few language features are known by their own marks. */
#include "tool.h"
#include "tools/common/missing.h"
#include "tools/common/tokens.h"

#include <ctype.h>
#include <errno.h>
#include <fts.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 256 << 20 };

static const struct {
  const char *names, *feature;
} features[] = {
    {"cudaLaunchCooperativeKernel cudaLaunchCooperativeKernelMultiDevice this_multi_grid",
     "synchronisation of a whole grid"},
    {"__cluster_dims__ this_cluster cluster_group", "thread block clusters"},
};

/* The starts of PTX instructions that need NVIDIA's hardware. */
static const char *const hardware_instructions[] = {
    "wmma.", "wgmma.", "mma.sp", "tcgen05.", "tensormap.", "multimem.", "cp.async.bulk", NULL};

/* Search trees of names: those that can be called, and those that only return an error. */
static void *declared, *refused;
static size_t findings;

static int compare_names(const void *a, const void *b) { return strcmp(a, b); }
static bool contains(void *const *names, const char *name) {
  return tfind(name, names, compare_names) != NULL;
}

static const char *spelling_of(token word) { return format("%.*s", (int)word.length, word.start); }

static bool starts_like(const char *name, const char *start) {
  return starts_with(name, start) && isupper((unsigned char)name[strlen(start)]);
}

/* What the name would belong to, if it were NVIDIA's. */
static const char *owner_of(const char *name) {
  /* cuComplex.h pastes these together, and they are named like the driver API. */
  if (starts_with_one_of(name, WORDS("cuCabs", "cuCadd", "cuCdiv", "cuCfma", "cuCimag", "cuCmul",
                                     "cuConj", "cuCreal", "cuCsub")))
    return NULL;
  const char *part = part_of_identifier(name);
  if (part)
    return part;
  return starts_like(name, "cuda") ? "The runtime API"
         : starts_like(name, "cu") ? "The driver API"
                                   : NULL;
}

/* Null for a name that cannot matter, so that it costs no memory. */
static const char *notable_name(token word) {
  char name[128];
  if (word.kind != TOKEN_NAME || word.length >= sizeof name || !strchr("cn_", word.start[0]))
    return NULL;
  snprintf(name, sizeof name, "%.*s", (int)word.length, word.start);
  return owner_of(name) ? spelling_of(word) : NULL;
}

static bool can_precede_declared_name(token before) {
  if (before.kind == TOKEN_NAME)
    return !token_is(before, "return") && !token_is(before, "else") && !token_is(before, "do");
  return token_is(before, "*") || token_is(before, "&") || token_is(before, ">");
}

static void learn_ours(const char *path, tokenizer source) {
  void **names = starts_with(base_name(path), "external.") ? &refused : &declared;
  for (token word; (word = next_token(&source)).kind != TOKEN_END;) {
    const char *name = notable_name(word);
    if (name)
      tsearch(name, names, compare_names);
  }
}

/* The libraries' headers paste names together, so those are taken from the strings of the built
 * libraries. A function's symbol may have a version after its name. */
static void learn_libraries(void) {
  static const char *const libraries[] = {"blas", "fft", "rand"};
  for (size_t i = 0; i < COUNT_OF(libraries); i++) {
    const char *path = tree_path(format("lib/libcudashim_%s.so.0", libraries[i]));
    contents whole = exists(path) ? read_whole(path, MAX_FILE_BYTES) : (contents){0};
    for (size_t at = 0; at < whole.size; at += strlen(whole.bytes + at) + 1) {
      token word = {.kind = TOKEN_NAME, .start = whole.bytes + at};
      word.length = strlen(word.start) - (ends_with(word.start, "_v2") ? strlen("_v2") : 0);
      const char *name = word.length ? notable_name(word) : NULL;
      if (name)
        tsearch(name, &declared, compare_names);
    }
  }
}

/* The end of a directive's line looks like a type before the next line's call. */
static void learn_theirs(const char *path, tokenizer source) {
  (void)path;
  long directive_line = 0;
  token before = {0};
  for (token word; (word = next_token(&source)).kind != TOKEN_END; before = word) {
    if (token_is(word, "#"))
      directive_line = word.line;
    bool in_directive = before.line == directive_line;
    if (in_directive ? !token_is(before, "define") : !can_precede_declared_name(before))
      continue;
    const char *name = notable_name(word);
    if (name)
      tsearch(name, &declared, compare_names);
  }
}

static void found(const char *path, token word, const char *message) {
  printf("%s:%ld: %s\n", path, word.line, message);
  findings++;
}

static void examine_name(const char *path, token before, token word, token after) {
  static List names[COUNT_OF(features)];
  for (size_t i = 0; i < COUNT_OF(features); i++) {
    if (!names[i].count)
      names[i] = split(features[i].names, " ");
    for (size_t k = 0; k < names[i].count; k++)
      if (token_is(word, names[i].strings[k])) {
        found(path, word,
              format("%s: %s is not supported", names[i].strings[k], features[i].feature));
        return;
      }
  }
  if (!token_is(after, "(") || token_is(before, ".") || token_is(before, "->"))
    return;
  const char *name = notable_name(word);
  if (!name || (contains(&declared, name) && !contains(&refused, name)))
    return;
  found(path, word,
        format(contains(&refused, name) ? "%s is not supported, and returns an error (%s)"
                                        : "%s is not supported (%s)",
               name, owner_of(name)));
}

static void examine_assembly(const char *path, token string) {
  List words = split(spelling_of(string), "\" \t{};");
  for (size_t i = 0; i < words.count; i++)
    if (starts_with_one_of(words.strings[i], hardware_instructions))
      found(path, string, format("the PTX instruction %s is not supported", words.strings[i]));
}

static void examine(const char *path, tokenizer source) {
  /* A body is device code if __global__ or __device__ came since the last statement. */
  int depth = 0, device_depth = 0;
  bool qualified = false, in_assembly = false;
  token before = {0}, word = next_token(&source);
  for (token after; word.kind != TOKEN_END; before = word, word = after) {
    after = next_token(&source);
    if (word.kind == TOKEN_HEADER) {
      const char *header = spelling_of(word), *part = missing_part_of_header(header);
      if (part && !exists(format("%s/%s", folder_of(path), header)))
        found(path, word, format("the header %s is not supported (%s)", header, part));
    } else if (word.kind == TOKEN_STRING && in_assembly) {
      examine_assembly(path, word);
    } else if (word.kind == TOKEN_NAME) {
      qualified |= token_is(word, "__global__") || token_is(word, "__device__");
      in_assembly |= token_is(word, "asm") || token_is(word, "__asm__") || token_is(word, "__asm");
      examine_name(path, before, word, after);
    } else if (token_is(word, "<<<") && device_depth && !token_is(before, "operator")) {
      found(path, word, "a launch from device code (dynamic parallelism) is not supported");
    } else if (token_is(word, "{")) {
      depth++;
      device_depth = device_depth ? device_depth : qualified ? depth : 0;
    } else if (token_is(word, "}") && depth) {
      device_depth = device_depth == depth-- ? 0 : device_depth;
    }
    if (token_is(word, "{") || token_is(word, ";") || token_is(word, "#"))
      qualified = in_assembly = false;
  }
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Hidden folders and links to folders are passed over, unless they are named. */
static List source_files(List roots, bool *complete) {
  List files = {0};
  FTS *tree = fts_open((char *const *)roots.strings, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                       compare_entries);
  if (!tree)
    fatal("cannot read %s: %s", roots.strings[0], strerror(errno));
  for (FTSENT *entry; (entry = fts_read(tree));) {
    bool is_source =
        is_one_of(extension(entry->fts_name),
                  WORDS(".cu", ".cuh", ".c", ".h", ".cpp", ".hpp", ".cc", ".hh", ".cxx", ".hxx",
                        ".C", ".H", ".inl", ".inc", ".tpp", ".ipp", ".def"));
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR) {
      report("error", "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
      *complete = false;
    } else if (entry->fts_info == FTS_D && entry->fts_level && entry->fts_name[0] == '.') {
      fts_set(tree, entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_SL && is_source && !is_folder(entry->fts_path)) {
      fts_set(tree, entry, FTS_FOLLOW);
    } else if (entry->fts_info == FTS_F && (is_source || !entry->fts_level)) {
      list_add(&files, format("%s", entry->fts_path));
    }
  }
  fts_close(tree);
  return files;
}

static void each_file(List files, void (*visit)(const char *path, tokenizer source)) {
  for (size_t i = 0; i < files.count; i++) {
    contents whole = read_text(files.strings[i], MAX_FILE_BYTES);
    visit(files.strings[i], (tokenizer){whole.bytes, whole.bytes + whole.size, 1});
  }
}

int scan_command(List words) {
  bool complete = true;
  List ours = {0};
  list_add(&ours, toolkit_path("include"));
  each_file(source_files(ours, &complete), learn_ours);
  learn_libraries();
  List files = source_files(words, &complete);
  each_file(files, learn_theirs);
  each_file(files, examine);
  fflush(stdout);
  fprintf(stderr, "cudashim scan: %zu unsupported use%s in %zu file%s\n", findings,
          findings == 1 ? "" : "s", files.count, files.count == 1 ? "" : "s");
  return complete ? findings > 0 : EXIT_USAGE;
}
