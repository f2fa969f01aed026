/* Which files `cudashim scan` reads, and with what flags. */
#include "scan.h"
#include "tools/common/words.h"

#include <errno.h>
#include <fts.h>
#include <jansson.h>
#include <string.h>

static bool is_source_name(const char *path) {
  return is_one_of(extension(path), WORDS(".cu", ".c", ".cpp", ".cc", ".cxx", ".C"));
}

static bool is_header_name(const char *path) {
  return is_one_of(extension(path), WORDS(".cuh", ".h", ".hpp", ".hh", ".hxx", ".H", ".inl", ".inc",
                                          ".tpp", ".ipp", ".def"));
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Hidden folders and links to folders are passed over, unless they are named. */
List files_below(const char *root, bool *complete) {
  List files = {0};
  FTS *tree = fts_open((char *const *)WORDS(root), FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                       compare_entries);
  if (!tree)
    fatal("cannot read %s: %s", root, strerror(errno));
  for (FTSENT *entry; (entry = fts_read(tree));) {
    bool is_code = is_source_name(entry->fts_name) || is_header_name(entry->fts_name);
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR) {
      report("error", "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
      *complete = false;
    } else if (entry->fts_info == FTS_D && entry->fts_level && entry->fts_name[0] == '.') {
      fts_set(tree, entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_SL && is_code && !is_folder(entry->fts_path)) {
      fts_set(tree, entry, FTS_FOLLOW);
    } else if (entry->fts_info == FTS_F && (is_code || !entry->fts_level)) {
      list_add(&files, resolved(".", entry->fts_path));
    }
  }
  fts_close(tree);
  return files;
}

source *guess_source(const char *path) {
  source *unit = NEW(source, 1);
  bool is_header = !is_source_name(path);
  *unit = (source){.path = path,
                   .folder = folder_of(path),
                   .is_cuda = is_header || ends_with(path, ".cu"),
                   .is_header = is_header,
                   .guessed = true};
  return unit;
}

/* The flags that shape the source, in a command of nvcc's or of a host compiler's. */
static void take_flags(source *unit, List words) {
  static const char *const valued[] = {"-I",
                                       "-D",
                                       "-U",
                                       "-isystem",
                                       "-include",
                                       "-std",
                                       "-arch",
                                       "-gencode",
                                       "--include-path",
                                       "--define-macro",
                                       "--undefine-macro",
                                       "--system-include",
                                       "--pre-include",
                                       "--std",
                                       "--gpu-architecture",
                                       "--generate-code",
                                       "-optf",
                                       "--options-file",
                                       "-iquote",
                                       "-rdc",
                                       "--relocatable-device-code",
                                       "-Xcompiler",
                                       "-x",
                                       NULL};
  for (size_t i = 1; i < words.count; i++) {
    const char *word = words.strings[i];
    if (word[0] == '@') {
      List more = {0};
      ADD(&more, word);
      list_extend(&more, words_of_options_file(resolved(unit->folder, word + 1)));
      take_flags(unit, more);
    } else if (is_one_of(word, valued) && i + 1 < words.count) {
      const char *value = words.strings[++i];
      if (equal(word, "-x"))
        unit->is_cuda = starts_with(value, "cu");
      else
        ADD(&unit->flags, equal(word, "-iquote") ? "-I" : word, value);
    } else if (starts_with_one_of(word, WORDS("-iquote", "-x"))) {
      continue;
    } else if (starts_with_one_of(word, valued) || starts_with(word, "--expt-") ||
               is_one_of(word, WORDS("--extended-lambda", "-fopenmp"))) {
      list_add(&unit->flags, word);
    }
  }
}

static const char *text_of(const json_t *value, const char *database) {
  if (!json_is_string(value))
    fatal("%s is not a list of compile commands", database);
  return format("%s", json_string_value(value));
}

static source *read_command(const json_t *command, const char *database) {
  const char *folder = text_of(json_object_get(command, "directory"), database);
  folder = resolved(folder_of(database), folder);
  source *unit =
      guess_source(resolved(folder, text_of(json_object_get(command, "file"), database)));
  const json_t *arguments = json_object_get(command, "arguments");
  List words = arguments
                   ? (List){0}
                   : shell_words(text_of(json_object_get(command, "command"), database), database);
  for (size_t i = 0; i < json_array_size(arguments); i++)
    list_add(&words, text_of(json_array_get(arguments, i), database));
  unit->folder = folder;
  unit->guessed = false;
  take_flags(unit, words);
  return unit;
}

/* As clangd looks: in a folder and its `build`, and then in those above. */
static const char *find_database(const char *root) {
  for (const char *folder = is_folder(root) ? root : folder_of(root);; folder = folder_of(folder)) {
    for (const char *const *within = WORDS("", "/build"); *within; within++)
      if (exists(format("%s%s/" DATABASE, folder, *within)))
        return format("%s%s/" DATABASE, folder, *within);
    if (equal(folder, folder_of(folder)))
      return NULL;
  }
}

List sources_in_database(const char *root) {
  bool is_named = equal(base_name(root), DATABASE);
  const char *database = is_named ? root : find_database(root);
  List sources = {0};
  if (!database)
    return sources;
  json_error_t problem;
  contents text = read_text(database, MAX_FILE_BYTES);
  json_t *commands = json_loadb(text.bytes, text.size, 0, &problem);
  if (!json_is_array(commands))
    fatal("%s is not a list of compile commands%s", database,
          commands ? "" : format(": %s in line %d", problem.text, problem.line));
  bool has_cuda = is_named;
  for (size_t i = 0; i < json_array_size(commands); i++) {
    source *unit = read_command(json_array_get(commands, i), database);
    if (!unit->is_header && (is_named || is_within(unit->path, root))) {
      list_add(&sources, unit);
      has_cuda |= unit->is_cuda;
    }
  }
  json_decref(commands);
  if (has_cuda && !is_named)
    report("note", "reading only the sources that %s names", database);
  return has_cuda ? sources : (List){0};
}
