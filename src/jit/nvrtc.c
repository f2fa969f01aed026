/* NVRTC. One run of cudashim-cc makes the LLVM IR that stands for PTX, and for a real architecture
 * a second makes the module that stands for a cubin. */
#include "link.h"
#include "rtc_options.h"

#include <errno.h>
#include <nvrtc.h>
#include <regex.h>
#include <stdio.h>
#include <utlist.h>

/* A header's name and text, or a name expression and its lowered name. */
typedef struct pair {
  cs_bytes name, value;
  struct pair *next;
} pair;

struct _nvrtcProgram {
  cs_bytes name, source;
  pair *headers, *expressions;
  bool is_compiled;
  cs_bytes log, text, cubin, lto;
};

const char *nvrtcGetErrorString(nvrtcResult result) {
#define NAME(code) [code] = #code
  static const char *const names[] = {
      NAME(NVRTC_SUCCESS),
      NAME(NVRTC_ERROR_OUT_OF_MEMORY),
      NAME(NVRTC_ERROR_PROGRAM_CREATION_FAILURE),
      NAME(NVRTC_ERROR_INVALID_INPUT),
      NAME(NVRTC_ERROR_INVALID_PROGRAM),
      NAME(NVRTC_ERROR_INVALID_OPTION),
      NAME(NVRTC_ERROR_COMPILATION),
      NAME(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE),
      NAME(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION),
      NAME(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION),
      NAME(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID),
      NAME(NVRTC_ERROR_INTERNAL_ERROR),
  };
  return result < CS_COUNT(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  if (!major || !minor)
    return NVRTC_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000, *minor = CUDART_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

static const int architectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  if (count)
    *count = CS_COUNT(architectures);
  return count ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcGetSupportedArchs(int *all) {
  if (all)
    memcpy(all, architectures, sizeof architectures);
  return all ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

static bool keep(cs_bytes *copy, const char *text) {
  return cs_bytes_append(copy, text, strlen(text));
}

static nvrtcResult add_pair(pair **list, const char *name, const char *value) {
  if (!name || !value)
    return NVRTC_ERROR_INVALID_INPUT;
  pair *added = calloc(1, sizeof *added);
  if (added)
    LL_APPEND(*list, added);
  return added && keep(&added->name, name) && keep(&added->value, value)
             ? NVRTC_SUCCESS
             : NVRTC_ERROR_OUT_OF_MEMORY;
}

static void free_pairs(pair *list) {
  for (pair *gone; (gone = list); free(gone)) {
    list = gone->next;
    cs_bytes_free(&gone->name);
    cs_bytes_free(&gone->value);
  }
}

static void forget_results(nvrtcProgram program) {
  cs_bytes *results[] = {&program->log, &program->text, &program->cubin, &program->lto};
  for (size_t i = 0; i < CS_COUNT(results); i++)
    cs_bytes_free(results[i]);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if (!program || !*program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  forget_results(*program);
  free_pairs((*program)->headers);
  free_pairs((*program)->expressions);
  cs_bytes_free(&(*program)->name);
  cs_bytes_free(&(*program)->source);
  free(*program);
  *program = NULL;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *headerNames) {
  if (!program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || headerCount < 0 || (headerCount && (!headers || !headerNames)))
    return NVRTC_ERROR_INVALID_INPUT;
  nvrtcProgram made = calloc(1, sizeof *made);
  nvrtcResult result = made && keep(&made->source, source) && keep(&made->name, name ? name : "")
                           ? NVRTC_SUCCESS
                           : NVRTC_ERROR_OUT_OF_MEMORY;
  for (int i = 0; i < headerCount && !result; i++)
    result = add_pair(&made->headers, headerNames[i], headers[i]);
  if (result)
    nvrtcDestroyProgram(&made);
  *program = made;
  return result;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  if (!program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  return program->is_compiled ? NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION
                              : add_pair(&program->expressions, expression, "");
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name) {
  if (!program || !expression || !name)
    return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
  if (!program->is_compiled)
    return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  for (const pair *each = program->expressions; each; each = each->next)
    if (!strcmp(each->name.data, expression)) {
      *name = each->value.data;
      return NVRTC_SUCCESS;
    }
  return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

/* clang is told that each header lies where the search will first look for its name. The files
 * themselves are numbered, so no name can lead out of the folder. */
static void add_headers(cs_job *job, const pair *headers) {
  int count = 0;
  for (const pair *each = headers; each; each = each->next) {
    char file[32];
    snprintf(file, sizeof file, ".header-%d", count++);
    cs_job_file(job, file, each->value.data, each->value.size);
    bool absolute = each->name.data[0] == '/';
    cs_job_word(job, "--rtc-option=-Xclang=-remap-file");
    cs_job_word(job, "--rtc-option=-Xclang=%s%s%s;%s/%s", absolute ? "" : job->folder,
                absolute ? "" : "/", each->name.data, job->folder, file);
  }
}

/* Each name expression becomes a function that returns its address. */
static void add_source(cs_job *job, nvrtcProgram program, const cs_rtc_options *options) {
  cs_bytes text = {0};
  const char *name = basename(program->name.data);
  if (!*name || *name == '.' || strlen(name) > NAME_MAX)
    name = "default_program";
  bool whole =
      cs_bytes_append(&text, program->source.data, program->source.size) && keep(&text, "\n\n");
  if (options->default_device)
    whole &= keep(&text, "#pragma clang force_cuda_host_device end\n");
  int count = 0;
  for (const pair *each = program->expressions; each; each = each->next)
    cs_bytes_print(&text, "__CUDASHIM_NAME(%d, %s)\n", count++, each->name.data);
  if (!whole)
    job->error = ENOMEM;
  cs_job_file(job, name, text.data, text.size);
  cs_bytes_free(&text);
  cs_job_word(job, "%s/%s", job->folder, name);
  cs_job_word(job, "--rtc-option=-ffile-prefix-map=%s/=", job->folder);
  if (strchr(program->name.data, '/'))
    cs_job_word(job, "--rtc-option=-iquote%.*s",
                (int)(basename(program->name.data) - program->name.data), program->name.data);
}

/* The IR is unoptimised, so such a function is one `ret` of the symbol, perhaps cast. */
static bool find_lowered_names(nvrtcProgram program) {
  int count = 0;
  for (pair *each = program->expressions; each; each = each->next) {
    char function[48];
    snprintf(function, sizeof function, " @__cudashim_name_%d(", count++);
    const char *at = strstr(program->text.data, function);
    at = at ? strstr(at, "\n  ret ") : NULL;
    at = at ? strpbrk(at + 1, "@\n") : NULL;
    if (!at || *at != '@') {
      cs_bytes_print(&program->log,
                     "nvrtc: error: %s is not the address of a kernel or of a device variable\n",
                     each->name.data);
      return false;
    }
    at += 1 + (at[1] == '"');
    cs_bytes_free(&each->value);
    cs_bytes_append(&each->value, at, strcspn(at, "\" ,)\n"));
  }
  return true;
}

static cudaError_t make_cubin(nvrtcProgram program) {
  cs_link link = {0};
  cudaError_t error = cs_link_add(&link, program->text.data, program->text.size, program->name.data)
                          ?: cs_link_complete(&link, false);
  if (link.log.data)
    keep(&program->log, link.log.data);
  program->cubin = link.output;
  link.output = (cs_bytes){0};
  cs_link_free(&link);
  return error;
}

/* Clients such as Jitify read the name of a missing header from NVRTC's words for that, supply it,
 * and compile again. */
static void restate_missing_header(cs_bytes *log) {
  static const char pattern[] = "^(.*):([0-9]+):[0-9]+: fatal error: '(.*)' file not found";
  regex_t missing;
  regmatch_t at[4];
  if (!log->data || regcomp(&missing, pattern, REG_EXTENDED | REG_NEWLINE))
    return;
  if (!regexec(&missing, log->data, CS_COUNT(at), at, 0)) {
    cs_bytes old = *log;
    *log = (cs_bytes){0};
#define PART(i) (int)(at[i].rm_eo - at[i].rm_so), old.data + at[i].rm_so
    cs_bytes_print(log, "%.*s%.*s(%.*s): catastrophic error: cannot open source file \"%.*s\"%s",
                   (int)at[0].rm_so, old.data, PART(1), PART(2), PART(3), old.data + at[0].rm_eo);
#undef PART
    cs_bytes_free(&old);
  }
  regfree(&missing);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *words) {
  if (!program || count < 0 || (count && !words))
    return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
  forget_results(program);
  cs_job job = {0};
  cs_rtc_options options = {0};
  cs_job_word(&job, "--include-path=%s", cs_job_folder(&job));
  cs_job_word(&job, "--rtc-option=--include=%s/.preamble", job.folder);
  if (!cs_rtc_take_options(&options, &job, count, words, &program->log)) {
    cs_bytes_free(&options.preamble);
    cs_job_end(&job);
    return NVRTC_ERROR_INVALID_OPTION;
  }
  cs_bytes_print(&options.preamble, "#include <assert.h>\n%s",
                 options.default_device ? "#pragma clang force_cuda_host_device begin\n" : "");
  cs_job_file(&job, ".preamble", options.preamble.data, options.preamble.size);
  cs_bytes_free(&options.preamble);
  bool to_be_linked = options.is_relocatable || options.wants_lto;
  cs_job_word(&job, "--ptx");
  cs_job_word(&job, "--x=cu");
  cs_job_word(&job, "--relocatable-device-code=%s", to_be_linked ? "true" : "false");
  add_headers(&job, program->headers);
  add_source(&job, program, &options);

  cudaError_t error = cs_job_run(&job, &program->text, &program->log);
  if (error)
    restate_missing_header(&program->log);
  if (!error && !find_lowered_names(program))
    error = cudaErrorInvalidSource;
  /* What is yet to be linked has one form, whatever it is called. */
  if (!error && (options.wants_lto || (options.wants_cubin && to_be_linked)))
    cs_bytes_append(options.wants_lto ? &program->lto : &program->cubin, program->text.data,
                    program->text.size + 1);
  else if (!error && options.wants_cubin)
    error = make_cubin(program);
  program->is_compiled = !error;
  if (error == cudaErrorInvalidSource || error == cudaErrorInvalidPtx)
    return NVRTC_ERROR_COMPILATION;
  return error ? NVRTC_ERROR_INTERNAL_ERROR : NVRTC_SUCCESS;
}

#define GETTERS(name, bytes, is_text)                                                              \
  CS_GETTERS(nvrtcResult, nvrtcProgram, name, char *, handle->bytes, is_text,                      \
             NVRTC_ERROR_INVALID_PROGRAM, NVRTC_ERROR_INVALID_INPUT)
GETTERS(nvrtcGetProgramLog, log, true)
GETTERS(nvrtcGetPTX, text, true)
GETTERS(nvrtcGetCUBIN, cubin, false)
GETTERS(nvrtcGetLTOIR, lto, false)
