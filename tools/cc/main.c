/* The whole of a compile, top to bottom: read the options, check the inputs, compile each source as
 * far as was asked, then link. An output appears only when it is complete. */
#include "driver.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char program_name[] = "cudashim-cc";

static const struct {
  const char *extensions, *language;
} languages[] = {
    {".cu", "cu"},
    {".c", "c"},
    {".cpp .cc .cxx .c++ .C .CPP .ii", "c++"},
    {".ptx .cubin .fatbin .ll .bc", "ptx"},
    {".s .S", "assembler-with-cpp"},
};

static bool makes_image(const request *job) {
  return job->last_phase >= PHASE_PTX && job->last_phase <= PHASE_FATBIN;
}

static bool is_for_linker(const char *input) {
  return input[0] == '-' || strstr(base_name(input), ".so.") ||
         is_one_of(extension(input), WORDS(".o", ".obj", ".lo", ".a", ".lib", ".so"));
}

/* Null for what goes to the linker. */
static const char *language_of(const request *job, const char *input) {
  if (is_for_linker(input))
    return NULL;
  if (job->language)
    return job->language;
  for (size_t i = 0; i < COUNT_OF(languages); i++)
    if (list_has(split(languages[i].extensions, " "), extension(input)))
      return languages[i].language;
  if (is_one_of(extension(input), WORDS(".h", ".cuh", ".hpp")) || job->last_phase <= PHASE_OBJECT)
    fatal("the language of %s is not known. Name it with -x", input);
  return NULL;
}

static void check_inputs(const request *job) {
  size_t files = 0, sources = 0;
  for (size_t i = 0; i < job->inputs.count; i++) {
    const char *input = job->inputs.strings[i];
    struct stat status;
    files += input[0] != '-' || job->last_phase >= PHASE_DEVICE_LINK;
    if (input[0] == '-')
      continue;
    if (stat(input, &status) != 0) {
      if (job->dry_run)
        continue;
      const char *reason = strerror(errno);
      /* Builds ask for the host compiler's version in this way, and read what it prints. */
      if (job->host_flags.count && is_one_of(extension(input), WORDS(".c", ".cpp", ".cc")))
        compile_host(job, input, "c", scratch_path("result"), "");
      fatal("cannot read %s: %s", input, reason);
    }
    if (S_ISDIR(status.st_mode))
      fatal("%s is a folder", input);
    if (job->output && S_ISREG(status.st_mode) && same_file(input, job->output))
      fatal("the output would overwrite the input %s", input);
    const char *language = language_of(job, input);
    if (!language)
      continue;
    sources += !job->link_images;
    if (equal(language, "cu") && !S_ISREG(status.st_mode) && !equal(input, "/dev/null"))
      fatal("%s is not a plain file, and CUDA source is read twice", input);
    if (status.st_size > MAX_SOURCE_BYTES)
      fatal("%s is larger than the limit of %d MiB", input, MAX_SOURCE_BYTES >> 20);
  }
  if (!files)
    fatal("no input files. --help lists the options");
  if (job->output && sources > 1 && job->last_phase <= PHASE_OBJECT)
    fatal("-o names one file, but each of the %zu sources gives one", sources);
  if (job->output && !job->dry_run && !is_folder(folder_of(job->output)))
    fatal("cannot write %s: its folder does not exist", job->output);
  if (job->keep && job->keep_folder && !job->dry_run && !is_folder(job->keep_folder) &&
      mkdir(job->keep_folder, 0777) != 0)
    fatal("cannot make the folder %s: %s", job->keep_folder, strerror(errno));
}

/* CMake reads these lines of nvcc's, to find the toolkit and a default architecture. */
static void show_settings(const request *job) {
  const char *path = getenv("PATH");
  fprintf(stderr, "#$ TOP=%s\n", toolkit_path(""));
  fprintf(stderr, "#$ NVVMIR_LIBRARY_DIR=%s\n", toolkit_path("nvvm/libdevice"));
  fprintf(stderr, "#$ PATH=%s\n", path ? path : "");
  fprintf(stderr, "#$ INCLUDES=%s\n", shown_word(format("-I%s", toolkit_path("include")), false));
  fprintf(stderr, "#$ LIBRARIES=%s\n", shown_word(format("-L%s", toolkit_path("lib64")), false));
  fprintf(stderr, "#$ TARGET=-arch compute_%ld\n",
          job->architecture ? strtol(job->architecture, NULL, 10) / 10 : 70);
}

static const char *default_output(const request *job, const char *name) {
  if (job->output_folder)
    return format("%s/%s", job->output_folder, name);
  return name[0] == '-' || name[0] == '@' ? format("./%s", name) : name;
}

static const char *named_after(const request *job, const char *source, const char *suffix) {
  return default_output(job, format("%s%s", without_extension(base_name(source)), suffix));
}

/* Null is the standard output. */
static const char *output_of(const request *job, const char *source) {
  if (job->last_phase == PHASE_DEPENDENCIES && job->dependency_file)
    return job->dependency_file;
  if (job->output || job->last_phase <= PHASE_PREPROCESS)
    return job->output;
  if (job->last_phase == PHASE_HOST_SOURCE)
    return default_output(job, format("%s.cpp.ii", base_name(source)));
  static const char *const suffixes[] = {[PHASE_OPENCL] = ".cl",
                                         [PHASE_PTX] = ".ptx",
                                         [PHASE_CUBIN] = ".cubin",
                                         [PHASE_FATBIN] = ".fatbin",
                                         [PHASE_OBJECT] = ".o"};
  return named_after(job, source, suffixes[job->last_phase]);
}

/* Returns the object, if a link is to follow. */
static const char *compile(const request *job, const char *source, const char *language) {
  bool links = job->last_phase > PHASE_OBJECT, is_cuda = equal(language, "cu");
  if ((job->last_phase == PHASE_OPENCL || job->last_phase == PHASE_HOST_SOURCE) && !is_cuda)
    fatal("--emit-cl and --cuda need CUDA source, which %s is not", source);
  if (equal(language, "ptx"))
    fatal("%s is device code alone, which only the driver API loads. Compile its .cu source",
          source);
  const char *output = links ? NULL : output_of(job, source);
  const char *target = job->last_phase == PHASE_OBJECT ? output : named_after(job, source, ".o");
  /* The host compiler names its coverage and debug files after the object. */
  if (job->last_phase == PHASE_OBJECT && !is_cuda) {
    set_unfinished(job->dry_run ? NULL : output);
    compile_host(job, source, language, output, target);
    set_unfinished(NULL);
    return NULL;
  }
  const char *made = !links      ? scratch_path("result")
                     : job->keep ? intermediate(job, source, ".cudashim.o")
                                 : intermediate(job, source, ".o");
  if (is_cuda)
    compile_cuda(job, source, made, target);
  else
    compile_host(job, source, language, made, target);
  if (job->last_phase == PHASE_DEPENDENCIES && equal(job->dependency_mode, "-M") && !job->dry_run)
    list_dependencies_by_line(made);
  if (!links)
    finish_output(job, made, output);
  return made;
}

static int run_program(const request *job, const char *program) {
  List argv = {0};
  list_add(&argv, strchr(program, '/') ? program : format("./%s", program));
  list_extend(&argv, job->run_arguments);
  return announce(job, argv) ? finish_process(start_process((process){.argv = argv})) : 0;
}

/* nvcc runs a program that is already built. Meson tests a compiler so, and quotes the name for the
 * shell that nvcc uses. */
static const char *built_program(const request *job) {
  if (!job->run || job->inputs.count != 1)
    return NULL;
  const char *name = job->inputs.strings[0];
  if (!exists(name) && strlen(name) > 2 && name[0] == '"' && ends_with(name, "\""))
    name = format("%.*s", (int)strlen(name) - 2, name + 1);
  return !is_for_linker(name) && !language_of(job, name) && access(name, X_OK) == 0 ? name : NULL;
}

static int link_all(const request *job, List inputs) {
  const char *output = job->output;
  if (job->last_phase == PHASE_ARCHIVE) {
    make_archive(job, inputs, output ? output : default_output(job, "a.a"));
    return 0;
  }
  if (job->last_phase == PHASE_DEVICE_LINK) {
    finish_output(job, device_link(job, inputs, true),
                  output ? output : default_output(job, "a_dlink.o"));
    return 0;
  }
  List all = {0};
  const char *device_code = job->no_device_link ? NULL : device_link(job, inputs, false);
  if (device_code)
    list_add(&all, device_code);
  list_extend(&all, inputs);
  output = output ? output : default_output(job, "a.out");
  link_program(job, all, output);
  return job->run ? run_program(job, output) : 0;
}

static int make_images(const request *job) {
  List inputs = {0}, their_languages = {0};
  for (size_t i = 0; i < job->inputs.count; i++) {
    const char *input = job->inputs.strings[i], *language = language_of(job, input);
    if (!language && !job->link_images)
      continue;
    list_add(&inputs, input);
    list_add(&their_languages, language);
    if (!job->link_images) {
      const char *output = output_of(job, input);
      if (same_file(input, output))
        fatal("the output would overwrite the input %s", input);
      make_image(job, inputs, their_languages, output);
      inputs = their_languages = (List){0};
    }
  }
  if (job->link_images)
    make_image(job, inputs, their_languages, output_of(job, "a_dlink"));
  return 0;
}

int main(int count, char **words) {
  request job;
  parse_command_line(&job, count, words);
  if (job.verbose || job.dry_run)
    show_settings(&job);
  const char *built = built_program(&job);
  if (built)
    return run_program(&job, built);
  job.inputs = link_inputs(job.inputs);
  check_inputs(&job);
  if (makes_image(&job))
    return make_images(&job);

  List linked = {0};
  for (size_t i = 0; i < job.inputs.count; i++) {
    const char *input = job.inputs.strings[i], *language = language_of(&job, input);
    list_add(&linked, language ? compile(&job, input, language) : input);
  }
  return job.last_phase > PHASE_OBJECT ? link_all(&job, linked) : 0;
}
