/* A .cu file is compiled twice. The device side gives bitcode, which the translator turns into a
 * module; the host side embeds that module, or the bitcode itself for separate compilation.
 *
 * clang reads what it embeds only when it has parsed the whole file, so both sides start together
 * and the host side reads from a pipe. Its messages wait in a file, and are shown only if the
 * device side had no error: most would be the same. */
#include "findings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Without the SDK version, clang asks for the launch functions of CUDA 9.1 and older. */
static const char language_flags[] =
    "-x cuda --cuda-gpu-arch=sm_70 --cuda-feature=+ptx80 -nocudainc -nocudalib "
    "--cuda-path=/nonexistent --no-offload-new-driver -Xclang -target-sdk-version=12.0 "
    "-D__CUDACC__";

/* What nvcc and gcc accept, and clang by default refuses or compiles to a trap. */
static const char lenient_flags[] =
    "-fgpu-defer-diag -fno-strict-return -fbracket-depth=512 -Qunused-arguments "
    "-Xclang -fcuda-allow-variadic-functions -Wno-unknown-warning-option "
    "-Wno-ignored-optimization-argument -Wno-unknown-cuda-version -Wno-unknown-pragmas "
    "-Wno-pass-failed -Wno-c++11-narrowing -Wno-register -Wno-deprecated-register "
    "-Wno-reserved-user-defined-literal -Wno-invalid-constexpr -Wno-enum-constexpr-conversion "
    "-Wno-missing-template-arg-list-after-template-kw -Wno-address-of-temporary "
    "-Wno-dynamic-exception-spec -Wno-invalid-source-encoding -Wno-vla-cxx-extension "
    "-Wno-error=return-mismatch -Wno-cuda-compat -Wno-deprecated-literal-operator "
    "-Wno-c++98-compat-extra-semi";

/* NVRTC has no system headers, and libraries know it by the macros that it lacks. Debian's libcu++
 * is in /usr/include. */
static const char rtc_flags[] =
    "-nostdlibinc -nostdinc++ -fgnuc-version=0 -U__clang__ -U__NVCC__ "
    "-U__STDC_HOSTED__ -U__linux__ -U__cpp_pack_indexing -D__CUDACC_RTC__ -idirafter /usr/include";

static const char *standard_of(const request *job) {
  if (!job->standard)
    return "gnu++17";
  return ends_with(job->standard, "++03") || ends_with(job->standard, "++98") ? "gnu++11"
                                                                              : job->standard;
}

/* All that is the same for every source. */
static List side_flags(const request *job, bool device_side) {
  const char *clang = clang_program();
  if (!find_program(clang))
    fatal("cannot run %s, which .cu files need. `cudashim doctor` says how to get it", clang);
  List argv = {0};
  ADD(&argv, clang, device_side ? "--cuda-device-only" : "--cuda-host-only");
  list_extend(&argv, split(language_flags, " "));
  bool for_rtc = job->rtc_flags.count;
  ADD(&argv, "-include", for_rtc ? "cudashim/rtc/prelude.h" : "cudashim/prelude.h");
  ADD(&argv, format("-std=%s", standard_of(job)),
      format("-D__CUDA_ARCH_LIST__=%s", job->architecture));
  const struct {
    bool wanted;
    const char *flag;
  } choices[] = {
      {job->fast_math, "-D__CUDASHIM_FAST_MATH__"},
      {job->approximate_sqrt, "-D__CUDASHIM_APPROX_SQRT__"},
      {job->math & MATH_FLUSH, "-D__CUDASHIM_FTZ__"},
      {job->extended_lambda, "-D__CUDACC_EXTENDED_LAMBDA__"},
      {job->relaxed_constexpr, "-D__CUDACC_RELAXED_CONSTEXPR__"},
      {job->device_debug, "-D__CUDACC_DEBUG__"},
      {job->relocatable, "-D__CUDACC_RDC__"},
      {job->relocatable, "-fgpu-rdc"},
      {job->no_warnings || device_side, "-w"},
      {isatty(STDERR_FILENO), "-fcolor-diagnostics"},
  };
  for (size_t i = 0; i < COUNT_OF(choices); i++)
    if (choices[i].wanted)
      list_add(&argv, choices[i].flag);
  /* Host code was tested with gcc, which does less than clang with these two kinds of undefined
   * behaviour. Home-made random generators overflow, and device-style code puns types. */
  if (!device_side)
    ADD(&argv, wrapping_flag(), "-fno-strict-aliasing");
  if (!device_side && job->optimisation)
    list_add(&argv, format("-O%s", job->optimisation));
  if (for_rtc)
    ADD(&argv, "-I", toolkit_path("include/cudashim/rtc"));
  else
    add_host_compiler_flags(job, &argv, device_side);
  add_preprocessor_flags(job, &argv);
  if (for_rtc)
    list_extend(&argv, split(rtc_flags, " "));
  hide_foreign_headers(&argv);
  list_extend(&argv, split(lenient_flags, " "));
  /* With C++20's modules, which nvcc lacks, clang takes a precompiled function and its overload for
   * the other side to be one. */
  ADD(&argv, "-Xclang", "-fno-cxx-modules");
  add_plugin(&argv);
  add_repair_flags(&argv);
  if (device_side)
    ADD(&argv, "-U__CUDA_ARCH__", format("-D__CUDA_ARCH__=%s", job->architecture));
  return argv;
}

/* The translator does the optimising, and needs lines for its messages. */
static List device_flags(const request *job) {
  List argv = side_flags(job, true);
  ADD(&argv, "-O2", "-Xclang", "-disable-llvm-passes", "-fno-strict-aliasing", "-Xclang",
      "-debug-info-kind=line-tables-only", "-emit-llvm", "-Xclang", "-default-function-attr",
      "-Xclang", format("cudashim.arch=%s", job->architecture));
  if (job->math & MATH_NO_FMA)
    list_add(&argv, "-ffp-contract=off");
  return argv;
}

static List for_source(const request *job, List argv, const char *source) {
  /* It keeps this file's static kernels and variables apart from another's. */
  if (job->relocatable)
    ADD(&argv, "-fuse-cuid=none", "-Xclang", format("-cuid=%016" PRIx64, unit_id(job, source)));
  list_extend(&argv, job->rtc_flags);
  add_repaired_sources(&argv);
  list_add(&argv, source);
  return argv;
}

List translator_command(const request *job, unsigned math, const char *module, const char *name) {
  List argv = {0};
  list_add(&argv, tree_path("libexec/cudashim-translate"));
  /* With lines in every module, `cudashim check` needs no special build. */
  if (job->last_phase != PHASE_OPENCL || job->line_info || job->device_debug)
    list_add(&argv, "--lines");
  if (math & MATH_FLUSH)
    list_add(&argv, "--ftz");
  if (math & MATH_APPROXIMATE_DIVIDE)
    list_add(&argv, "--approx-divide");
  if (math & MATH_NO_FMA)
    list_add(&argv, "--fmad=false");
  if (job->no_warnings)
    list_add(&argv, "--no-warnings");
  if (job->keep && job->last_phase != PHASE_OPENCL)
    ADD(&argv, "--emit-cl", intermediate(job, name, ".cudashim.cl"));
  list_extend(&argv, job->translator_flags);
  ADD(&argv, "-o", module);
  return argv;
}

static void suggest_package(const char *messages) {
  static const char *const packages[][2] = {{"error: 'thrust/", "libthrust-dev"},
                                            {"error: 'cub/", "libcub-dev"},
                                            {"error: 'cuda/", "libcu++-dev"}};
  for (size_t i = 0; i < COUNT_OF(packages); i++)
    if (strstr(without_colours(messages), packages[i][0]))
      report("note", "such headers come from Debian's %s", packages[i][1]);
}

/* False if clang failed, but the source has been repaired and deserves another try. */
static bool finish_clang(pid_t child, const char *messages_path, bool device_side) {
  int status = child ? finish_process(child) : 0;
  const char *messages = child ? read_whole(messages_path, MAX_MODULE_BYTES).bytes : "";
  if (status == 1 && repair_sources(messages, device_side))
    return false;
  fputs(status == 1 ? messages_before_repair(messages, device_side) : messages, stderr);
  suggest_package(messages);
  explain_missing_headers(without_colours(messages));
  require_success(clang_program(), status);
  return true;
}

static bool make_bitcode(const request *job, List flags, const char *source, const char *bitcode) {
  process device = {.argv = for_source(job, flags, source), .err = scratch_path("device-messages")};
  ask_for_findings(&device.argv, true);
  ADD(&device.argv, "-c", "-o", bitcode);
  return finish_clang(announce(job, device.argv) ? start_process(device) : 0, device.err, true);
}

static void translate(const request *job, List argv) {
  int status = announce(job, argv) ? finish_process(start_process((process){.argv = argv})) : 0;
  if (status == 1)
    fputs(messages_about_dropped_code(), stderr);
  require_success(argv.strings[0], status);
}

static contents embedded_form(const request *job, const char *source, const char *path) {
  if (!job->relocatable) {
    const char *module = intermediate(job, source, ".cudashim.module");
    List argv = translator_command(job, job->math, module, source);
    list_add(&argv, path);
    translate(job, argv);
    path = module;
  }
  if (job->dry_run)
    return (contents){0};
  contents made = read_whole(path, MAX_MODULE_BYTES);
  if (!job->relocatable)
    return made;
  return pack_unit(&(unit){
      .id = unit_id(job, source), .bitcode = made.bytes, .size = made.size, .math = job->math});
}

/* A host side that has failed or needs no module does not read, which is no error of ours. */
static void send_and_close(int descriptor, contents module) {
  struct sigaction old, ignored = {.sa_handler = SIG_IGN};
  sigaction(SIGPIPE, &ignored, &old);
  ssize_t put = 0;
  for (size_t done = 0; done < module.size && put >= 0; done += (size_t)put)
    put = write(descriptor, module.bytes + done, module.size - done);
  close(descriptor);
  sigaction(SIGPIPE, &old, NULL);
}

static bool try_object(const request *job, const char *source, const char *bitcode,
                       const char *object, const char *target) {
  List sides[] = {side_flags(job, false), device_flags(job)};
  if (!job->dry_run)
    add_precompiled_preludes(sides, COUNT_OF(sides));
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    fatal("cannot make a pipe: %s", strerror(errno));
  process host = {.argv = for_source(job, sides[0], source),
                  .err = scratch_path("host-messages"),
                  .input = ends[0]};
  ask_for_findings(&host.argv, false);
  add_dependency_flags(job, &host.argv, target);
  if (job->last_phase == PHASE_HOST_SOURCE)
    ADD(&host.argv, "-S", "-g0", "-fno-integrated-as");
  ADD(&host.argv, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", format("/dev/fd/%d", ends[0]),
      "-c", "-o", object);
  pid_t child = announce(job, host.argv) ? start_process(host) : 0;
  close(ends[0]);
  if (!make_bitcode(job, sides[1], source, bitcode)) {
    stop_process(child);
    close(ends[1]);
    return false;
  }
  send_and_close(ends[1], embedded_form(job, source, bitcode));
  return finish_clang(child, host.err, false);
}

static void compile_object(const request *job, const char *source, const char *object,
                           const char *target) {
  const char *bitcode = intermediate(job, source, ".cudashim.bc");
  while (!try_object(job, source, bitcode, object, target))
    continue;
  check_lambdas(object);
  if (job->relocatable)
    name_unit_symbols(job, object, unit_id(job, source));
}

/* clang never has the host side as plain C++, so the file holds its assembly. */
static void emit_host_source(const request *job, const char *source, const char *output,
                             const char *target) {
  if (job->relocatable)
    fatal("--cuda is not supported with -rdc=true");
  const char *assembly = intermediate(job, source, ".cudashim.s");
  compile_object(job, source, assembly, target);
  if (job->dry_run)
    return;
  const char *code = format("__asm__(R\"cudashim(.pushsection .text\n%s.popsection)cudashim\");\n",
                            read_whole(assembly, MAX_MODULE_BYTES).bytes);
  write_whole(output, code, strlen(code));
}

static void emit_opencl(const request *job, const char *source, const char *output) {
  const char *bitcode = intermediate(job, source, ".cudashim.bc");
  for (bool made = false; !made;) {
    List flags = device_flags(job);
    ADD(&flags, "-fno-discard-value-names");
    made = make_bitcode(job, flags, source, bitcode);
  }
  /* The first run gives the messages that a build would. */
  List argv = translator_command(job, job->math, scratch_path("module"), source);
  ADD(&argv, bitcode);
  translate(job, argv);
  request plain = *job;
  plain.translator_flags = (List){0};
  argv = translator_command(&plain, job->math, scratch_path("module"), source);
  ADD(&argv, "--readable", "--no-warnings", "--emit-cl", output, bitcode);
  translate(job, argv);
}

const char *compile_device_side(const request *job, const char *source) {
  const char *text = intermediate(job, source, ".cudashim.ll");
  forget_repairs();
  for (bool made = false; !made;) {
    List flags = device_flags(job);
    if (!job->dry_run)
      add_precompiled_preludes(&flags, 1);
    /* nvcc declares assert on the device side alone. */
    ADD(&flags, "-S", job->rtc_flags.count ? NULL : "--include=assert.h");
    made = make_bitcode(job, flags, source, text);
  }
  if (!job->no_warnings)
    warn_of_repairs();
  return text;
}

void compile_cuda(const request *job, const char *source, const char *output, const char *target) {
  forget_repairs();
  if (job->last_phase >= PHASE_OBJECT) {
    compile_object(job, source, output, target);
  } else if (job->last_phase == PHASE_HOST_SOURCE) {
    emit_host_source(job, source, output, target);
  } else if (job->last_phase == PHASE_OPENCL) {
    emit_opencl(job, source, output);
  } else {
    List argv = for_source(job, side_flags(job, true), source);
    add_dependency_flags(job, &argv, target);
    /* As with any preprocessor, the standard output gets the text in spite of errors. */
    bool direct = job->last_phase == PHASE_PREPROCESS && !job->output && !job->dry_run;
    if (direct)
      write_whole(output, "", 0);
    ADD(&argv, "-E", "-o", direct ? "-" : output);
    process run = {.argv = argv, .err = scratch_path("device-messages")};
    finish_clang(announce(job, argv) ? start_process(run) : 0, run.err, true);
  }
  if (!job->no_warnings)
    warn_of_repairs();
}
