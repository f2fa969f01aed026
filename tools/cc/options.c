/* nvcc's options, as one table. Each row has both spellings, what it does and where its value goes;
 * --help is printed from it. A value follows `=` or a space, or directly a one-letter name. */
#include "driver.h"

#include "src/module_format.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct option option;
typedef void action(request *job, const option *row, const char *value);

struct option {
  const char *long_name, *short_name;
  const char *value; /* null for none. With a `|`, it lists the values allowed. */
  action *act;
  size_t detail; /* a field of the request, a phase or a bit, as `act` needs */
  const char *help;
};

#define FIELD(name) offsetof(request, name)
#define ACTION(name)                                                                               \
  static void name(__attribute__((unused)) request *job,                                           \
                   __attribute__((unused)) const option *row,                                      \
                   __attribute__((unused)) const char *value)

static void parse_words(request *job, List words);
static void print_help(void);
static bool forward_unknown;

static void *field(request *job, const option *row) { return (char *)job + row->detail; }

static void stop_at(request *job, phase last) {
  if (last < job->last_phase)
    job->last_phase = last;
}

/* A list has commas, but so may the name of a file that exists. */
static List path_list(const char *value) {
  List whole = {0};
  list_add(&whole, value);
  return exists(value) ? whole : split(value, ",");
}

static void add_prefixed(List *to, const char *prefix, List items) {
  for (size_t i = 0; i < items.count; i++)
    list_add(to, format("%s%s", prefix, items.strings[i]));
}

/* A tool would take a name that starts with @ for a file of options. */
static const char *as_path(const char *name) {
  return name[0] == '@' ? format("./%s", name) : name;
}

ACTION(ignore) {}
ACTION(refuse) { fatal("--%s is not supported: %s", row->long_name, row->help); }
ACTION(flag) { *(bool *)field(job, row) = !value || equal(value, "true"); }
ACTION(negated) { *(bool *)field(job, row) = equal(value, "false"); }
ACTION(string) { *(const char **)field(job, row) = value; }
ACTION(path) { *(const char **)field(job, row) = as_path(value); }
ACTION(paths) { list_extend(field(job, row), path_list(value)); }
ACTION(forward) { list_extend(field(job, row), forwarded_words(value)); }
ACTION(stop) { stop_at(job, (phase)row->detail); }
ACTION(to_host) { list_add(&job->host_flags, format("-%s", row->short_name)); }
ACTION(to_host_valued) { list_add(&job->host_flags, format("-%s=%s", row->short_name, value)); }
ACTION(no_exceptions) { list_add(&job->host_flags, "-fno-exceptions"); }
ACTION(define) { add_prefixed(&job->macros, "-D", macro_definitions(value)); }
ACTION(undefine) { add_prefixed(&job->macros, "-U", split(value, ",")); }
ACTION(library) { add_prefixed(&job->inputs, "-l", split(value, ",")); }
ACTION(forwarding) { forward_unknown = true; }

ACTION(to_linker) {
  List words = forwarded_words(value);
  for (size_t i = 0; i < words.count; i++)
    list_add(&job->inputs, format("-Xlinker=%s", words.strings[i]));
}

ACTION(compile_device) {
  job->relocatable = row->detail;
  stop_at(job, PHASE_OBJECT);
}

ACTION(link_device) {
  job->link_images = true;
  stop(job, row, value);
}

ACTION(rtc_option) { list_add(&job->rtc_flags, value); }

ACTION(dependencies) {
  job->dependency_mode = format("-%s", row->short_name);
  stop_at(job, (phase)row->detail);
}

ACTION(optimise) {
  if (value[strspn(value, "0123456789")] && !is_one_of(value, WORDS("s", "z", "g", "fast")))
    fatal("-O%s is not a level of optimisation", value);
  job->optimisation = strtol(value, NULL, 10) > 3 ? "3" : value;
}

ACTION(machine) {
  if (!equal(value, "64"))
    fatal("-m%s is not supported: programs are 64-bit", value);
}

ACTION(architecture) {
  if (strlen(value) < 3 || strlen(value) > 4 || value[strspn(value, "0123456789")] || *value == '0')
    fatal("--cudashim-arch and CUDASHIM_ARCH take a value of __CUDA_ARCH__ such as 800, not %s",
          quoted(value));
  job->architecture = value;
}

/* The newest of the virtual architectures named, as in compute_86. 0 if there is none. */
static long newest_target;

ACTION(target) {
  const char *name = strstr(value, "arch=") ? strstr(value, "arch=") : value;
  name += strcspn(name, "0123456789,");
  /* "native" and "all" have no number, and take in the device. */
  long number = isdigit((unsigned char)*name) ? strtol(name, NULL, 10) : CS_ARCHITECTURE / 10;
  newest_target = number > newest_target ? number : newest_target;
}

ACTION(default_stream) {
  list_add(&job->macros, equal(value, "per-thread") ? "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"
                                                    : "-UCUDA_API_PER_THREAD_DEFAULT_STREAM");
}

/* An option for one operation wins over --use_fast_math, on whichever side of it it stands. */
static unsigned math_chosen;
static bool sqrt_chosen;

ACTION(arithmetic) {
  bool departs = equal(value, row->detail == MATH_FLUSH ? "true" : "false");
  job->math = (job->math & ~row->detail) | (departs ? row->detail : 0);
  math_chosen |= row->detail;
}

/* Of ptxas's options, only this one changes results. */
ACTION(to_assembler) {
  if (strstr(join(forwarded_words(value), "="), "-fmad=false"))
    arithmetic(job, row, "false");
}

ACTION(precise_sqrt) {
  negated(job, row, value);
  sqrt_chosen = true;
}

ACTION(options_file) {
  static int depth;
  static size_t files_read;
  if (++depth > MAX_OPTIONS_DEPTH)
    fatal("options files are nested more than %d deep, at %s", MAX_OPTIONS_DEPTH, value);
  List files = path_list(value);
  for (size_t i = 0; i < files.count; i++) {
    if (++files_read > 4096)
      fatal("more than 4096 options files are read, at %s", files.strings[i]);
    parse_words(job, words_of_options_file(files.strings[i]));
  }
  depth--;
}

ACTION(list_targets) {
  static const int known[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};
  for (size_t i = 0; i < COUNT_OF(known); i++)
    printf("%s_%d\n", row->detail ? "sm" : "compute", known[i]);
  exit(0);
}

/* Build systems know nvcc by the second line, and read its version from the third. */
ACTION(version) {
  printf("cudashim-cc " CUDASHIM_VERSION ", which is not NVIDIA's compiler but stands in for\n"
         "nvcc: NVIDIA (R) Cuda compiler driver\n"
         "Cuda compilation tools, release %d.%d, V%d.%d.0\n",
         CUDA_MAJOR, CUDA_MINOR, CUDA_MAJOR, CUDA_MINOR);
  exit(0);
}

ACTION(help) {
  print_help();
  exit(0);
}

static const option options[] = {
#include "options.def"
};

static void print_help(void) {
  puts("Usage: cudashim-cc [OPTION]... FILE...\n"
       "Compiles and links CUDA, C and C++ for OpenCL devices. It takes nvcc's options.\n");
  for (const option *row = options; row < options + COUNT_OF(options); row++)
    if (row->help && row->act != refuse)
      printf("  -%s, --%s%s%s\n      %s\n", row->short_name, row->long_name, row->value ? " " : "",
             row->value ? row->value : "", row->help);
  for (int refused = 0; refused < 2; refused++) {
    printf(refused ? "\n\nRefused:\n" : "\nAccepted, with no effect:\n");
    int column = 0;
    for (const option *row = options; row < options + COUNT_OF(options); row++)
      if (row->act == (refused ? refuse : ignore)) {
        if (column + strlen(row->long_name) > 75)
          column = printf("\n") - 1;
        column += printf("  --%s", row->long_name);
      }
  }
  puts("");
}

static const option *option_named(const char *name, size_t length) {
  for (const option *row = options; row < options + COUNT_OF(options); row++)
    for (int i = 0; i < 2; i++) {
      const char *spelling = i ? row->long_name : row->short_name;
      if (strlen(spelling) == length && strncmp(name, spelling, length) == 0)
        return row;
    }
  return NULL;
}

/* Sets `value` if the word holds one. */
static const option *find_option(const char *word, const char **value) {
  const char *name = word + (word[1] == '-' ? 2 : 1);
  size_t length = strcspn(name, "=");
  const option *row = option_named(name, length);
  *value = name[length] ? name + length + 1 : NULL;
  if (row || word[1] == '-')
    return row;
  /* gcc's -march and -mavx start as nvcc's -m32 does. */
  if (name[0] == 'm' && !isdigit((unsigned char)name[1]))
    return NULL;
  static const char *const joined[] = {"isystem", "MF", "MT", "D", "U", "I", "L",
                                       "l",       "O",  "o",  "m", "t", "x"};
  for (size_t i = 0; i < COUNT_OF(joined); i++)
    if (starts_with(name, joined[i]) && !(name[0] == 't' && !isdigit((unsigned char)name[1]))) {
      *value = name + strlen(joined[i]);
      return option_named(name, strlen(joined[i]));
    }
  return NULL;
}

static void take_unknown(request *job, List words, size_t *at) {
  const char *word = words.strings[*at];
  if (starts_with(word, "-Wl,")) {
    list_add(&job->inputs, word);
    return;
  }
  if (!forward_unknown &&
      !starts_with_one_of(word, WORDS("-f", "-g", "-m", "-W", "-pthread", "-pedantic", "-pipe",
                                      "-rdynamic", "-static", "-pie", "-no-pie")))
    fatal("unknown option %s. To give it to the host compiler, write -Xcompiler before it", word);
  list_add(&job->host_flags, word);
  if (takes_next_word(word) && *at + 1 < words.count)
    list_add(&job->host_flags, words.strings[++*at]);
}

static void parse_words(request *job, List words) {
  for (size_t at = 0; at < words.count; at++)
    forward_unknown |= strstr(words.strings[at], "-forward-unknown-") != NULL;
  for (size_t at = 0; at < words.count; at++) {
    const char *word = words.strings[at], *value;
    if (word[0] == '@' && !exists(word)) {
      options_file(job, NULL, word + 1);
      continue;
    }
    if (word[0] != '-') {
      if (word[0])
        list_add(&job->inputs, as_path(word));
      continue;
    }
    const option *row = find_option(word, &value);
    if (!row) {
      take_unknown(job, words, &at);
      continue;
    }
    const char *next = at + 1 < words.count ? words.strings[at + 1] : NULL;
    if (row->act == optimise && !value && !(next && isdigit((unsigned char)*next) && !next[1]))
      value = "1";
    if (row->act == ignore && equal(word, "-Werror") && (!next || *next == '-' || exists(next)))
      continue;
    if (row->value && !value) {
      if (!next)
        fatal("%s needs a value", word);
      value = words.strings[++at];
    }
    if (!row->value && value)
      fatal("--%s takes no value", row->long_name);
    if (row->value && strchr(row->value, '|') && !list_has(split(row->value, "|"), value))
      fatal("--%s takes %s, not %s", row->long_name, row->value, quoted(value));
    row->act(job, row, value);
  }
}

static List words_of_variable(const char *name) {
  const char *value = getenv(name);
  return shell_words(value ? value : "", name);
}

void parse_command_line(request *job, int count, char **arguments) {
  *job = (request){.last_phase = PHASE_PROGRAM, .host_compiler = getenv("NVCC_CCBIN")};
  List words = words_of_variable("NVCC_PREPEND_FLAGS");
  for (int i = 1; i < count; i++)
    list_add(&words, arguments[i]);
  list_extend(&words, words_of_variable("NVCC_APPEND_FLAGS"));
  parse_words(job, words);
  const char *lowered = getenv("CUDASHIM_ARCH");
  if (!job->architecture && lowered && *lowered)
    architecture(job, NULL, lowered);
  if (!job->architecture)
    job->architecture =
        format("%d", newest_target && newest_target < CS_ARCHITECTURE / 10 ? 700 : CS_ARCHITECTURE);
  if (job->fast_math) {
    job->math |= (MATH_FLUSH | MATH_APPROXIMATE_DIVIDE) & ~math_chosen;
    job->approximate_sqrt |= !sqrt_chosen;
  }
}
