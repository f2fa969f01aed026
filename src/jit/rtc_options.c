#include "rtc_options.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

typedef enum {
  IGNORE,
  FORWARD, /* cudashim-cc has it under the long name */
  ARCHITECTURE,
  RELOCATABLE,
  WHOLE,
  LTO,
  DEFAULT_DEVICE,
  DEFINE,
  UNDEFINE,
  INCLUDE,
  SEARCH,
} action;

typedef struct {
  const char *long_name, *short_name;
  /* Null if it takes no value, and "" for any. Otherwise those allowed, between spaces. */
  const char *values;
  action act;
} option;

static const char truth[] = " true false ";

static const option options[] = {
    {"gpu-architecture", "arch", "", ARCHITECTURE},
    {"device-c", "dc", NULL, RELOCATABLE},
    {"device-w", "dw", NULL, WHOLE},
    {"relocatable-device-code", "rdc", truth, RELOCATABLE},
    {"dlink-time-opt", "dlto", NULL, LTO},
    {"device-as-default-execution-space", "default-device", NULL, DEFAULT_DEVICE},
    {"define-macro", "D", "", DEFINE},
    {"undefine-macro", "U", "", UNDEFINE},
    {"pre-include", "include", "", INCLUDE},
    {"include-path", "I", "", SEARCH},
    {"std", "std", " c++03 c++11 c++14 c++17 c++20 ", FORWARD},
    {"ftz", "ftz", truth, FORWARD},
    {"prec-sqrt", "prec-sqrt", truth, FORWARD},
    {"prec-div", "prec-div", truth, FORWARD},
    {"fmad", "fmad", truth, FORWARD},
    {"use_fast_math", "use_fast_math", NULL, FORWARD},
    {"device-debug", "G", NULL, FORWARD},
    {"disable-warnings", "w", NULL, FORWARD},
    {"ptxas-options", "Xptxas", "", FORWARD},
    {"generate-line-info", "lineinfo", NULL, IGNORE},
    {"dopt", "dopt", "", IGNORE},
    {"Ofast-compile", "Ofc", "", IGNORE},
    {"maxrregcount", "maxrregcount", "", IGNORE},
    {"extensible-whole-program", "ewp", NULL, IGNORE},
    {"extra-device-vectorization", "extra-device-vectorization", NULL, IGNORE},
    {"modify-stack-limit", "modify-stack-limit", truth, IGNORE},
    {"gen-opt-lto", "gen-opt-lto", NULL, IGNORE},
    {"jump-table-density", "jtd", "", IGNORE},
    {"no-source-include", "no-source-include", NULL, IGNORE},
    {"builtin-move-forward", "builtin-move-forward", truth, IGNORE},
    {"builtin-initializer-list", "builtin-initializer-list", truth, IGNORE},
    {"restrict", "restrict", NULL, IGNORE},
    {"device-int128", "device-int128", NULL, IGNORE},
    {"optimization-info", "opt-info", "", IGNORE},
    {"display-error-number", "err-no", NULL, IGNORE},
    {"no-display-error-number", "no-err-no", NULL, IGNORE},
    {"diag-error", "diag-error", "", IGNORE},
    {"diag-suppress", "diag-suppress", "", IGNORE},
    {"diag-warn", "diag-warn", "", IGNORE},
    {"brief-diagnostics", "brief-diag", truth, IGNORE},
    {"version-ident", "dQ", truth, IGNORE},
    {"split-compile", "split-compile", "", IGNORE},
    {"minimal", "minimal", NULL, IGNORE},
    {"no-cache", "no-cache", NULL, IGNORE},
    {"pch", "pch", NULL, IGNORE},
    {"frandom-seed", "frandom-seed", "", IGNORE},
};

/* A value follows `=` or spaces, or directly a one-letter name. It is "" if the word has none. */
static const option *find(const char *word, const char **value) {
  if (word[0] != '-')
    return NULL;
  const char *name = word + 1 + (word[1] == '-');
  for (const option *row = options; row < options + CS_COUNT(options); row++)
    for (int i = 0; i < 2; i++) {
      const char *spelling = i ? row->long_name : row->short_name;
      size_t length = strlen(spelling);
      if (strncmp(name, spelling, length) != 0)
        continue;
      *value = name + length + strspn(name + length, "= ");
      if (!name[length] || (row->values && (*value > name + length || length == 1)))
        return row;
    }
  return NULL;
}

static bool is_allowed(const option *row, const char *value) {
  char word[16];
  if (!row->values)
    return true;
  snprintf(word, sizeof word, " %s ", value);
  return *value && !strpbrk(value, "\r\n") && (!*row->values || strstr(row->values, word));
}

/* If it is NVIDIA's, cudashim-cc searches it last. */
static bool is_toolkit(const char *folder) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/driver_types.h", folder);
  return access(path, F_OK) == 0;
}

static bool take(cs_rtc_options *result, cs_job *job, const option *row, const char *value) {
  int length = (int)strcspn(value, "=");
  switch (row->act) {
  case ARCHITECTURE:
    result->wants_cubin = !strncmp(value, "sm_", strlen("sm_"));
    cs_job_word(job, "--gpu-architecture=%s", value);
    return (result->wants_cubin || !strncmp(value, "compute_", strlen("compute_"))) &&
           isdigit((unsigned char)strchr(value, '_')[1]);
  case FORWARD:
    cs_job_word(job, "--%s%s%s", row->long_name, row->values ? "=" : "", value);
    break;
  case RELOCATABLE:
  case WHOLE:
    result->is_relocatable = row->act == RELOCATABLE && *value != 'f';
    break;
  case LTO:
    result->wants_lto = true;
    break;
  case DEFAULT_DEVICE:
    result->default_device = true;
    break;
  case DEFINE:
    /* The blank line is for a value that ends in a backslash. */
    cs_bytes_print(&result->preamble, "#define %.*s %s\n\n", length, value,
                   value[length] ? value + length + 1 : "1");
    break;
  case UNDEFINE:
    cs_bytes_print(&result->preamble, "#undef %s\n\n", value);
    break;
  case INCLUDE:
    cs_job_word(job, "--rtc-option=--include=%s", value);
    break;
  case SEARCH:
    cs_job_word(job, "--include-path=%s", value);
    /* A header of the program's may have the name of one of the prelude's stand-ins. */
    if (!is_toolkit(value))
      cs_job_word(job, "--rtc-option=-iquote%s", value);
    break;
  case IGNORE:
    break;
  }
  return true;
}

bool cs_rtc_take_options(cs_rtc_options *result, cs_job *job, int count, const char *const *words,
                         cs_bytes *log) {
  for (int i = 0; i < count; i++) {
    const char *word = words[i] ? words[i] + strspn(words[i], " ") : "", *value = "";
    const option *row = find(word, &value);
    if (row && row->values && !*value && i + 1 < count && words[i + 1])
      value = words[++i];
    if (*word && (!row || !is_allowed(row, value) || !take(result, job, row, value))) {
      cs_bytes_print(log, "nvrtc: error: %s %s\n",
                     row ? "invalid value for" : "unrecognized option", word);
      return false;
    }
  }
  return true;
}
