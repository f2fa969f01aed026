/* `cudashim check` runs a program on Oclgrind, a simulated OpenCL device that watches every access.
 * Modules carry #line directives, so Oclgrind's log already names places in the .cu files. It has
 * one report for each thread at fault, in OpenCL's terms; this folds them into one for each place,
 * in CUDA's. */
#include "tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *file;
  long line;
} place;

typedef struct finding {
  struct finding *next;
  const char *what, *kernel, *thread;
  place places[2]; /* a race has two */
  size_t place_count, times;
} finding;

static const char *replaced(const char *string, const char *old, const char *new) {
  const char *at = strstr(string, old);
  return at ? format("%.*s%s%s", (int)(at - string), string, new, at + strlen(old)) : string;
}

/* The address is the simulator's own, and would keep like reports apart. */
static const char *in_cuda_terms(const char *heading) {
  static const char *const terms[][2] = {
      {"Invalid read", "out-of-bounds read"}, {"Invalid write", "out-of-bounds write"},
      {"Read-write", "read-write"},           {"Write-write", "write-write"},
      {" at global", " in global"},           {" at local", " in shared"},
      {" at private", " in local"},           {" at constant", " in constant"},
      {"Work-group divergence", "Divergence"}};
  const char *address = strstr(heading, " address 0x");
  const char *what = address ? format("%.*s", (int)(address - heading), heading) : heading;
  for (size_t i = 0; i < COUNT_OF(terms); i++)
    what = replaced(what, terms[i][0], terms[i][1]);
  return what;
}

/* "Entity: Global(64,0,0) Local(0,0,0) Group(1,0,0)" */
static const char *thread_of(const char *line) {
  const char *thread = strstr(line, " Local("), *block = strstr(line, " Group(");
  if (!thread || !block || block < thread)
    return NULL;
  thread += strlen(" Local");
  return format("thread %.*s of block %s", (int)(block - thread), thread, block + strlen(" Group"));
}

/* "At line 7 (column 12) of app.cu:" */
static void read_detail(finding *into, const char *line) {
  line += strspn(line, " \t");
  const char *file = strstr(line, " of ");
  if (starts_with(line, "Kernel: "))
    into->kernel = line + strlen("Kernel: ");
  else if (!into->thread && thread_of(line))
    into->thread = thread_of(line);
  else if (starts_with(line, "At line ") && file && into->place_count < COUNT_OF(into->places))
    into->places[into->place_count++] =
        (place){.file = format("%.*s", (int)strlen(file + 4) - 1, file + 4),
                .line = strtol(line + strlen("At line "), NULL, 10)};
}

static bool same_place(place a, place b) {
  return a.line == b.line && (a.file && b.file ? equal(a.file, b.file) : a.file == b.file);
}

static void fold_in(finding **all, finding *added) {
  for (; *all; all = &(*all)->next) {
    const place *old = (*all)->places, *new = added->places;
    if (equal((*all)->what, added->what) &&
        ((same_place(old[0], new[0]) && same_place(old[1], new[1])) ||
         (same_place(old[0], new[1]) && same_place(old[1], new[0]))))
      break;
  }
  if (!*all)
    *all = added;
  (*all)->times++;
}

/* A report is a heading and the indented lines below it. */
static finding *read_log(const char *log) {
  finding *all = NULL;
  List lines = split(log, "\n");
  for (size_t i = 0; i < lines.count;) {
    const char *heading = lines.strings[i++];
    finding *added = allocate(sizeof *added);
    added->what = in_cuda_terms(heading);
    for (; i < lines.count && strchr(" \t", lines.strings[i][0]); i++)
      read_detail(added, lines.strings[i]);
    if (!strstr(heading, "suppressing further errors"))
      fold_in(&all, added);
  }
  return all;
}

static void show_source(place at) {
  FILE *file = fopen(at.file, "re");
  if (!file)
    return;
  char *line = NULL;
  size_t room = 0;
  for (long number = 1; number <= at.line && getline(&line, &room, file) >= 0; number++)
    if (number == at.line)
      fprintf(stderr, "%5ld | %.*s\n", number, (int)strcspn(line, "\r\n"), line);
  free(line);
  fclose(file);
}

static void show(const finding *found) {
  const place *at = found->places;
  fprintf(stderr, "%s: error: %s\n",
          found->place_count ? format("%s:%ld", at->file, at->line) : program_name, found->what);
  if (found->place_count)
    show_source(at[0]);
  if (found->place_count > 1 && !same_place(at[0], at[1])) {
    fprintf(stderr, "%s:%ld: note: the other access\n", at[1].file, at[1].line);
    show_source(at[1]);
  }
  if (found->kernel)
    fprintf(stderr, "  in kernel %s, first by %s; %zu time%s\n", found->kernel,
            found->thread ? found->thread : "a block", found->times, found->times == 1 ? "" : "s");
}

int check_command(List words) {
  if (!find_program("oclgrind"))
    fatal("oclgrind was not found. Install Debian's oclgrind");
  const char *program = find_program(words.strings[0]);
  if (!program)
    fatal("cannot run %s: there is no such program", words.strings[0]);
  const char *log = scratch_path("log");
  List argv = {0};
  /* Not --uniform-writes: CUDA programs often have many threads store one flag. */
  ADD(&argv, "oclgrind", "--data-races", "--max-errors", "10000", "--global-mem-size", "4294967295",
      "--local-mem-size", "49152", "--log", log, program);
  list_add_words(&argv, words.strings + 1);
  unsetenv("CUDASHIM_DEVICE");
  unsetenv("CUDA_VISIBLE_DEVICES");
  int status = finish_process(start_process((process){.argv = argv}));

  if (!exists(log)) {
    report("error", "nothing was checked: %s did not use cudashim's runtime", program);
    return status ? status : 1;
  }
  size_t count = 0;
  for (finding *each = read_log(read_whole(log, (size_t)1 << 30).bytes); each; each = each->next) {
    show(each);
    count++;
  }
  fprintf(stderr, "cudashim check: %zu error%s", count, count == 1 ? "" : "s");
  fprintf(stderr, status ? "; the program ended with status %d\n" : "\n", status);
  return count ? 1 : status;
}
