/* `cudashim check` runs a program on Oclgrind, a simulated OpenCL device that watches every access.
 * Modules carry #line directives, so Oclgrind's log already names places in the .cu files. It has
 * one report for each thread at fault, in OpenCL's terms; this folds them into one for each place,
 * in CUDA's. The log is a pipe, which any number of processes can share and none can fill. */
#include "src/check_format.h"
#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BOTH_MARKS = CS_BEFORE_HANDING_OVER | CS_AFTER_TAKING_OVER, WORDS_ROOM = 512 };

typedef struct {
  char file[4096]; /* empty inside one of the translator's helpers */
  long line;
  unsigned marks;
} place;

typedef struct finding {
  struct finding *next;
  char what[WORDS_ROOM], kernel[WORDS_ROOM], thread[WORDS_ROOM];
  place places[2]; /* a race has two */
  size_t place_count, times;
} finding;

typedef struct {
  finding *all, current;
  bool is_atomic;      /* the access whose place comes next */
  List entries, names; /* of the kernels that ran */
} checking;

#define PRINT(array, ...) snprintf(array, sizeof(array), __VA_ARGS__)

static const char *replaced(const char *string, const char *old, const char *new) {
  const char *at = strstr(string, old);
  return at ? format("%.*s%s%s", (int)(at - string), string, new, at + strlen(old)) : string;
}

/* The runtime maps the gaps between a module's variables, so that an access there is reported. */
static const char *in_cuda_terms(const char *what) {
  static const char *const terms[][2] = {
      {"Invalid read from buffer mapped for writing",
       "out-of-bounds read beside a device variable"},
      {"Invalid write to mapped buffer", "out-of-bounds write beside a device variable"},
      {"Invalid read", "out-of-bounds read"},
      {"Invalid write", "out-of-bounds write"},
      {"Read-write", "read-write"},
      {"Write-write", "write-write"},
      {" at global", " in global"},
      {" at local", " in shared"},
      {" at private", " in local"},
      {" at constant", " in constant"},
      {"Work-group divergence", "Divergence"}};
  for (size_t i = 0; i < COUNT_OF(terms); i++)
    what = replaced(what, terms[i][0], terms[i][1]);
  return what;
}

/* "At line 7 (column 12) of app.cu:" */
static void read_place(checking *c, const char *line, const char *file) {
  place *at = &c->current.places[c->current.place_count++];
  long number = strtol(line + strlen("At line "), NULL, 10);
  bool in_helper = equal(file, "input.cl:");
  PRINT(at->file, "%.*s", in_helper ? 0 : (int)strlen(file) - 1, file);
  at->line = in_helper ? 0 : number % CS_MARKED_LINE;
  at->marks = c->is_atomic ? BOTH_MARKS : (unsigned)(number / CS_MARKED_LINE);
  c->is_atomic = false;
}

/* "Entity: Global(64,0,0) Local(0,0,0) Group(1,0,0)", and then the instruction and its place. */
static void read_detail(checking *c, const char *line) {
  finding *into = &c->current;
  const char *file = strstr(line, " of "), *thread = strstr(line, " Local("),
             *block = strstr(line, " Group(");
  if (starts_with(line, "Kernel: ")) {
    PRINT(into->kernel, "%s", line + strlen("Kernel: "));
  } else if (thread && block > thread && !*into->thread) {
    thread += strlen(" Local");
    PRINT(into->thread, "thread %.*s of block %s", (int)(block - thread), thread,
          block + strlen(" Group"));
  } else if (starts_with(line, "At line ") && file && into->place_count < COUNT_OF(into->places)) {
    read_place(c, line, file + strlen(" of "));
  } else if (strstr(line, ", !dbg !")) {
    c->is_atomic = strstr(line, "load volatile ") || strstr(line, "store volatile ") ||
                   (strstr(line, " @_Z") && strstr(line, "atom"));
  }
}

static bool hands_over(const place *from, const place *to) {
  return (from->marks & CS_BEFORE_HANDING_OVER &&
          (to->marks & CS_AFTER_TAKING_OVER || !to->line)) ||
         (to->marks & CS_AFTER_TAKING_OVER && !from->line);
}

static bool same_place(const place *a, const place *b) {
  return a->line == b->line && equal(a->file, b->file);
}

static bool is_alike(const finding *a, const finding *b) {
  const place *old = a->places, *new = b->places;
  return equal(a->what, b->what) && (old->line || equal(a->kernel, b->kernel)) &&
         ((same_place(old, new) && same_place(old + 1, new + 1)) ||
          (same_place(old, new + 1) && same_place(old + 1, new)));
}

static void end_report(checking *c) {
  finding **all = &c->all, *added = &c->current;
  const place *at = added->places;
  if (*added->what && !(added->place_count == 2 && strstr(added->what, "data race") &&
                        (hands_over(at, at + 1) || hands_over(at + 1, at)))) {
    while (*all && !is_alike(*all, added))
      all = &(*all)->next;
    if (!*all)
      *all = memcpy(NEW(finding, 1), added, sizeof *added);
    (*all)->times++;
  }
  *added = (finding){0};
}

/* A report is a heading and the indented lines below it. The runtime adds lines of its own. */
static void read_line(checking *c, const char *line) {
  if (strchr(" \t", *line)) {
    read_detail(c, line + strspn(line, " \t"));
    return;
  }
  end_report(c);
  if (starts_with(line, CS_CHECK_RAN)) {
    const char *entry = line + strlen(CS_CHECK_RAN), *name = entry + strcspn(entry, " ");
    if (!list_has(c->names, name)) {
      list_add(&c->entries, format("%.*s", (int)(name - entry), entry));
      list_add(&c->names, format("%s", name));
    }
    return;
  }
  /* The address is the simulator's own, and would keep like reports apart. */
  const char *address = strstr(line, " address 0x");
  PRINT(c->current.what, "%.*s", (int)(address ? (size_t)(address - line) : strlen(line)), line);
}

static bool has_ended(pid_t child) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void read_log(checking *c, int log, pid_t child) {
  Text line = {0};
  for (bool ended = false;;) {
    char bytes[1 << 16];
    ssize_t got = read(log, bytes, sizeof bytes);
    if (got <= 0 && ended)
      break;
    ended = ended || (got <= 0 && has_ended(child));
    if (got <= 0 && !ended)
      poll(&(struct pollfd){.fd = log, .events = POLLIN}, 1, 20);
    for (ssize_t i = 0; i < got; i++) {
      if (bytes[i] != '\n') {
        text_append(&line, bytes + i, 1);
      } else if (line.size) {
        text_append(&line, "", 1);
        read_line(c, line.data);
        line.size = 0;
      }
    }
  }
  end_report(c);
}

static void show_source(const place *at) {
  FILE *file = fopen(at->file, "re");
  if (!file)
    return;
  char *line = NULL;
  size_t room = 0;
  for (long number = 1; number <= at->line && getline(&line, &room, file) >= 0; number++)
    if (number == at->line)
      fprintf(stderr, "%5ld | %.*s\n", number, (int)strcspn(line, "\r\n"), line);
  free(line);
  fclose(file);
}

static void show(const checking *c, const finding *found) {
  const place *at = found->places + !found->places->line,
              *other = found->places + !!found->places->line;
  fprintf(stderr, "%s: error: %s%s\n",
          at->line ? format("%s:%ld", at->file, at->line) : program_name,
          in_cuda_terms(found->what),
          found->place_count && !at->line ? ", by an atomic, a copy or printf" : "");
  show_source(at);
  if (other->line && !same_place(at, other)) {
    fprintf(stderr, "%s:%ld: note: the other access\n", other->file, other->line);
    show_source(other);
  }
  const char *name = format(" %s", found->kernel);
  for (size_t i = 0; i < c->entries.count; i++)
    name = equal(c->entries.strings[i], found->kernel) ? c->names.strings[i] : name;
  if (*found->kernel)
    fprintf(stderr, "  in kernel%s, first by %s; %zu time%s\n", name,
            *found->thread ? found->thread : "a block", found->times, found->times == 1 ? "" : "s");
}

int check_command(List words) {
  if (!find_program("oclgrind"))
    fatal("oclgrind was not found. Install Debian's oclgrind");
  const char *program = find_program(words.strings[0]), *path = scratch_path("log");
  if (!program)
    fatal("cannot run %s: there is no such program", words.strings[0]);
  int log = mkfifo(path, 0600) ? -1 : open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (log < 0)
    fatal("cannot make the pipe %s: %s", path, strerror(errno));
  List argv = {0};
  /* Not --uniform-writes: CUDA programs often have many threads store one flag. */
  ADD(&argv, "oclgrind", "--data-races", "--max-errors", "4294967295", "--global-mem-size",
      "4294967295", "--local-mem-size", "265216", "--log", path, program);
  list_add_words(&argv, words.strings + 1);
  unsetenv("CUDASHIM_DEVICE");
  unsetenv("CUDA_VISIBLE_DEVICES");
  setenv(CS_CHECK_LOG, path, 1);
  checking *c = NEW(checking, 1);
  pid_t child = start_process((process){.argv = argv});
  read_log(c, log, child);
  int status = finish_process(child);

  if (!c->all && !c->names.count) {
    report("error", "nothing was checked: %s ran no kernel on cudashim's runtime", program);
    return status ? status : 1;
  }
  size_t count = 0;
  for (const finding *each = c->all; each; each = each->next, count++)
    show(c, each);
  fprintf(stderr, "cudashim check: %zu error%s in %zu kernel%s", count, count == 1 ? "" : "s",
          c->names.count, c->names.count == 1 ? "" : "s");
  fprintf(stderr, status ? "; the program ended with status %d\n" : "\n", status);
  return count ? 1 : status;
}
