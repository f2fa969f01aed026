/* nvcc gives the host side of a .cu file to the host compiler. Here clang must compile it, so the
 * flags meant for gcc are sorted: those that shape the source go to both sides, those that clang
 * lacks are dropped if they only tune the code, and refused if they change its meaning. What a
 * wrapper such as mpicxx adds to the search for headers is asked of the wrapper. */
#include "driver.h"

#include <string.h>

bool takes_next_word(const char *flag) {
  return is_one_of(flag, WORDS("-I", "-D", "-U", "-L", "-l", "-include", "-imacros", "-isystem",
                               "-iquote", "-idirafter", "-isysroot", "--sysroot", "--param", "-MF",
                               "-MT", "-MQ", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang",
                               "-mllvm", "-target", "-B", "-z", "-u", "-T"));
}

static bool shapes_source(const char *flag) {
  return starts_with_one_of(
      flag, WORDS("-D", "-U", "-I", "-i", "-std=", "-stdlib=", "--sysroot", "-Wp,", "-pthread",
                  "-march=", "-mavx", "-msse", "-mssse", "-mfma", "-mf16c", "-mbmi", "-mpopcnt",
                  "-funsigned-char", "-fsigned-char", "-fshort-", "-fpack-struct", "-fno-rtti",
                  "-fno-exceptions", "-fwrapv", "-fms-extensions", "-ftemplate-", "-fconstexpr-",
                  "-fchar8_t", "-fno-char8_t", "-fno-operator-names", "-fno-access-control",
                  "-fbracket-depth", "-fmacro-prefix-map", "-ffile-prefix-map",
                  "-fdiagnostics-color", "-fno-diagnostics-color"));
}

/* Warnings stay warnings, because clang's are not the ones that the project was kept clean of. The
 * host compiler does the link, and cannot read clang's link-time or coverage data. */
static bool is_dropped(const char *flag) {
  if (starts_with(flag, "-std=") && !strstr(flag, "++"))
    return true;
  return starts_with_one_of(flag, WORDS("-Werror", "-pedantic-errors", "-flto", "-fno-fat-lto",
                                        "-ffat-lto", "-Wl,", "-Xlinker", "-l", "-L", "-shared",
                                        "-static", "-rdynamic", "--coverage", "-fprofile-",
                                        "-ftest-coverage", "-fpermissive"));
}

static bool changes_meaning(const char *flag) {
  return starts_with_one_of(flag, WORDS("-fsingle-precision-constant", "-fopenacc", "-foffload",
                                        "-fexec-charset", "-fwide-exec-charset", "-fsso-struct",
                                        "-funsigned-bitfields", "-m32"));
}

static bool is_common(const char *flag) {
  return starts_with_one_of(flag, WORDS("-W", "-D", "-U", "-I", "-O", "-std=")) ||
         is_one_of(flag, WORDS("-fPIC", "-fpic", "-fPIE", "-fpie", "-g", "-w", "-pthread", "-m64",
                               "-fopenmp", "-march=native", "-ffast-math", "-fno-strict-aliasing",
                               "-funroll-loops", "-fvisibility=hidden"));
}

static bool accepts(const char *compiler, List flag) {
  List argv = {0};
  ADD(&argv, compiler, "-E", "-x", "c++", "/dev/null");
  list_extend(&argv, flag);
  int status;
  process_output(argv, &status);
  return status == 0;
}

static void add_search_folders(const char *wrapper, List *flags) {
  List argv = {0};
  ADD(&argv, "env", "LC_ALL=C", wrapper, "-E", "-v", "-x", "c++", "/dev/null");
  int status;
  const char *found = strstr(process_output(argv, &status), "#include <...> search starts here:");
  List lines = split(found, "\n");
  /* The wrapper's folders come before the C++ library's and the compiler's own. */
  for (size_t i = 1; i < lines.count && lines.strings[i][0] == ' '; i++) {
    const char *folder = lines.strings[i] + 1;
    if (strstr(folder, "/c++/") || strstr(folder, "/lib/gcc/") || strstr(folder, "/lib/clang/"))
      break;
    ADD(flags, "-isystem", folder);
  }
}

/* Left alone, clang takes the newest C++ library, which may not be the one that the link uses. */
static void follow_host_compiler(const request *job, List *flags) {
  const char *compiler = host_compiler(job, false);
  List argv = {0};
  ADD(&argv, compiler, "-print-file-name=libstdc++.so");
  int status;
  const char *library = process_output(argv, &status);
  if (!status && library[0] == '/' && exists(format("%s/crtbegin.o", folder_of(library))))
    list_add(flags, format("--gcc-install-dir=%s", folder_of(library)));
  if (!starts_with_one_of(base_name(compiler), WORDS("g++", "gcc", "c++", "clang")))
    add_search_folders(compiler, flags);
}

static void sort_flags(const request *job, List *host, List *device) {
  follow_host_compiler(job, host);
  list_extend(device, *host);
  for (size_t i = 0; i < job->host_flags.count; i++) {
    const char *name = job->host_flags.strings[i];
    List flag = {0};
    list_add(&flag, name);
    if (takes_next_word(name) && i + 1 < job->host_flags.count)
      list_add(&flag, job->host_flags.strings[++i]);
    if (changes_meaning(name))
      fatal("the host flag %s is not supported in a .cu file. Move the code that needs it to a C++ "
            "file",
            name);
    if (is_dropped(name))
      continue;
    if (flag.count == 1 && !is_common(name) && !accepts(clang_program(), flag)) {
      if (!accepts(host_compiler(job, false), flag))
        fatal("the host compiler does not know the flag %s", name);
      continue;
    }
    list_extend(host, flag);
    if (shapes_source(name))
      list_extend(device, flag);
    /* clang keeps OpenMP from the device side, but both must see the same declarations. With a
     * later version, omp.h would need pragmas that this side ignores. */
    if (equal(name, "-fopenmp"))
      ADD(device, "-D_OPENMP=201511");
  }
}

void add_host_compiler_flags(const request *job, List *argv, bool device_side) {
  static List host, device;
  static bool sorted;
  if (!sorted)
    sort_flags(job, &host, &device);
  sorted = true;
  list_extend(argv, device_side ? device : host);
}
