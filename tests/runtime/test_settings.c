/* The environment variables, the kernel cache, and what the runtime says about bad input. Each test
 * has a process of its own, in which the runtime has not yet started. */
#include "parts/module.h"
#include "tests/support/support.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static test_module module;
static char *error_path;

static void capture_stderr(void) {
  error_path = format("%s/stderr", temp_folder());
  ck_assert_ptr_nonnull(freopen(error_path, "w", stderr));
}

static char *said(void) {
  fflush(stderr);
  return read_file(error_path, NULL);
}

static int occurrences(const char *text, const char *part) {
  int count = 0;
  for (; (text = strstr(text, part)); text++)
    count++;
  return count;
}

static cudaError_t run_step(void) {
  unsigned *data, value = 5;
  register_module(&module);
  ck_assert_int_eq(cudaMalloc((void **)&data, sizeof value), cudaSuccess);
  ck_assert_int_eq(cudaMemcpy(data, &value, sizeof value, cudaMemcpyHostToDevice), cudaSuccess);
  cudaError_t error = launch_step(&module, data, 1, 2, NULL);
  ck_assert_int_eq(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost), cudaSuccess);
  ck_assert_uint_eq(value, error ? 5 : 17);
  return error;
}

START_TEST(no_driver) {
  setenv("OCL_ICD_VENDORS", temp_folder(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  int count = -1;
  void *pointer;
  ck_assert_int_eq(cudaGetDeviceCount(&count), cudaErrorNoDevice);
  ck_assert_int_eq(count, 0);
  ck_assert_int_eq(cudaMalloc(&pointer, 4), cudaErrorNoDevice);
  ck_assert_int_eq(occurrences(said(), "\n"), 1);
  ck_assert_contains(said(), "pocl-opencl-icd");
}
END_TEST

/* PoCL's releases name its two kinds of device differently. */
static const char *name_of_pocl(const char *kind) {
  const char *listing =
      expect_success(
          run_command((command){.argv = LIST(build_path("bin/cudashim"), "devices"),
                                .env = LIST(format("POCL_DEVICES=%s", kind),
                                            "CUDASHIM_DEVICE=portable", "CUDA_VISIBLE_DEVICES")}))
          .out;
  const char *name = listing + strlen("Device 0: ");
  return format("%.*s", (int)strcspn(name, "\n"), name);
}

/* In `device`, the first %s is the name of the pthread device, and the second that of the other. */
static const struct {
  const char *device, *visible;
  int count;
  const char *first;
} choices[] = {{"portable", NULL, 2, "basic"},
               {"%s", NULL, 1, "pthread"},
               {"%s,%s", NULL, 2, "pthread"},
               {"PORTABLE", "1,0", 2, "pthread"},
               {"portable", "1,7,0", 1, "pthread"},
               {"portable", "", 0, NULL},
               {"portable", "-1", 0, NULL},
               {"no such thing", NULL, 0, NULL},
               {"63", NULL, 0, NULL},
               {"0", NULL, 1, NULL}};

START_TEST(choosing_devices) {
  const char *device = format(choices[_i].device, name_of_pocl("pthread"), name_of_pocl("basic"));
  const char *first = choices[_i].first ? name_of_pocl(choices[_i].first) : "";
  setenv("POCL_DEVICES", "basic pthread", 1);
  setenv("CUDASHIM_DEVICE", device, 1);
  unsetenv("CUDA_VISIBLE_DEVICES");
  if (choices[_i].visible)
    setenv("CUDA_VISIBLE_DEVICES", choices[_i].visible, 1);
  int count = -1;
  ck_assert_int_eq(cudaGetDeviceCount(&count), choices[_i].count ? cudaSuccess : cudaErrorNoDevice);
  ck_assert_int_eq(count, choices[_i].count);
  cudaDeviceProp properties;
  if (count) {
    ck_assert_int_eq(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
    ck_assert_contains(properties.name, first);
  } else if (!choices[_i].visible) {
    ck_assert_contains(said(), "matches no device");
  }
}
END_TEST

START_TEST(a_misspelt_route_is_refused) {
  setenv("CUDASHIM_POINTERS", "handle", 1);
  ck_assert_int_eq(cudaFree(NULL), cudaErrorInitializationError);
  ck_assert_contains(said(), "must be addresses or handles");
}
END_TEST

START_TEST(a_device_with_addresses_and_no_mapping_says_so) {
  setenv("CUDASHIM_DISABLE", "mapping", 1);
  setenv("CUDASHIM_POINTERS", "addresses", 1);
  cudaDeviceProp properties;
  unsigned *pointer;
  ck_assert_int_eq(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
  ck_assert(!properties.managedMemory && !properties.canMapHostMemory);
  ck_assert_int_eq(cudaMallocManaged((void **)&pointer, 4, cudaMemAttachGlobal),
                   cudaErrorNotSupported);
  ck_assert_int_eq(cudaHostAlloc((void **)&pointer, 4, cudaHostAllocMapped), cudaErrorNotSupported);
  ck_assert_int_eq(cudaMallocHost((void **)&pointer, 4), cudaSuccess);
  ck_assert_int_eq(run_step(), cudaSuccess);
  ck_assert_int_eq(launch_step(&module, pointer, 1, 0, NULL), cudaErrorNotSupported);
}
END_TEST

START_TEST(bad_modules_are_refused_by_name) {
  static const char *const reasons[] = {"is not a cudashim module",  "has module format 1000",
                                        "its checksum is wrong",     "its header is wrong",
                                        "its kernel table is wrong", "could not build step"};
  if (_i == 0)
    module.header.magic[0] = 'X';
  if (_i == 1)
    module.header.version = 1000;
  if (_i == 2 || _i == 5)
    module.source[0] = 'q';
  if (_i == 3)
    module.header.size = 1u << 31;
  if (_i == 4)
    module.arguments[1].parameter = 2;
  if (_i >= 4)
    seal_module(&module, sizeof module);
  ck_assert_int_eq(run_step(),
                   _i == 5 ? cudaErrorNoKernelImageForDevice : cudaErrorInvalidKernelImage);
  ck_assert_int_ne(launch_step(&module, NULL, 1, 0, NULL), cudaSuccess);
  ck_assert_int_eq(occurrences(said(), reasons[_i]), 1);
}
END_TEST

START_TEST(a_build_log_names_the_file_and_line) {
  cudashimProgram_t program;
  char *path =
      write_file(temp_folder(), "my \"own\".cl",
                 "\xef\xbb\xbf#include <cudashim/base.cl>\r\n\r\nkernel void k() { nonsense; }");
  ck_assert_int_eq(cudashimProgramLoad(&program, path, NULL), cudaErrorInvalidSource);
  ck_assert_contains(said(), "my _own_.cl:3:");
  ck_assert_contains(said(), "nonsense");
}
END_TEST

START_TEST(unsupported_calls_say_so_once) {
  for (int i = 0; i < 2; i++)
    ck_assert_int_eq(cudaIpcCloseMemHandle(NULL), cudaErrorNotSupported);
  ck_assert_int_eq(cudaGetLastError(), cudaErrorNotSupported);
  ck_assert_int_eq(occurrences(said(), "cudaIpcCloseMemHandle is not supported"), 1);
}
END_TEST

START_TEST(log_and_trace) {
  char *folder = temp_folder();
  setenv("CUDASHIM_LOG", "1", 1);
  setenv("CUDASHIM_TRACE", format("%s/%%p.json", folder), 1);
  ck_assert_int_eq(run_step(), cudaSuccess);
  ck_assert_int_eq(cudaProfilerStop(), cudaSuccess);
  ck_assert_int_eq(run_step(), cudaSuccess);
  ck_assert_contains(said(), "cudaMalloc: cudaSuccess");
  ck_assert_contains(said(), "launch step<<<(1, 1, 1), (1, 1, 1)");

  char *path = format("%s/%d.json", folder, getpid()), *trace = read_file(path, NULL);
  ck_assert_int_eq(occurrences(trace, "\"name\":\"step\""), 1);
  ck_assert_int_eq(occurrences(trace, "\"name\":\"copy device to host\""), 1);
  char *script = write_file(
      folder, "parse.cmake",
      "file(READ ${FILE} text)\nstring(JSON count LENGTH \"${text}\")\nmessage(${count})");
  ck_assert_str_eq(expect_success(RUN("cmake", format("-DFILE=%s", path), "-P", script)).err,
                   "4\n");
}
END_TEST

static pid_t start_child(void) {
  pid_t child = fork();
  if (child == 0) {
    int status = run_step();
    fflush(stderr);
    _exit(status);
  }
  return child;
}

static void await_child(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  ck_assert_int_eq(status, 0);
}

static int compilations_of_another_run(void) {
  int before = occurrences(said(), "compiled step");
  await_child(start_child());
  return occurrences(said(), "compiled step") - before;
}

static char *use_new_cache(void) {
  char *folder = format("%s/a b/cache", temp_folder());
  setenv("CUDASHIM_CACHE_DIR", folder, 1);
  setenv("CUDASHIM_CACHE_SIZE", "100", 1);
  setenv("CUDASHIM_LOG", "1", 1);
  return folder;
}

START_TEST(the_cache_is_shared_and_disposable) {
  char *folder = use_new_cache();
  pid_t children[] = {start_child(), start_child(), start_child()};
  for (int i = 0; i < 3; i++)
    await_child(children[i]);
  ck_assert_int_eq(compilations_of_another_run(), 0);

  glob_t files;
  ck_assert_int_eq(glob(format("%s/*", folder), 0, NULL, &files), 0);
  for (int damage = 0; damage < 2; damage++) {
    for (size_t i = 0; i < files.gl_pathc; i++) {
      FILE *file = fopen(files.gl_pathv[i], damage ? "w" : "r+");
      ck_assert_ptr_nonnull(file);
      fputs("damage that is longer than the trailer", file);
      fclose(file);
    }
    ck_assert_int_eq(compilations_of_another_run(), 1);
    ck_assert_int_eq(compilations_of_another_run(), 0);
  }

  /* As if a process had been killed in mid-write. Other files are not the cache's to remove. */
  char *part = write_file(folder, "0123456789abcdef.part-abcdef", "half");
  char *other = write_file(folder, "notes.kernel", "mine");
  cudashimCacheInfo info;
  ck_assert_int_eq(cudashimCacheGetInfo(&info), cudaSuccess);
  ck_assert_uint_eq(info.entries, files.gl_pathc);
  ck_assert_int_eq(cudashimCacheClear(), cudaSuccess);
  ck_assert_int_eq(cudashimCacheGetInfo(&info), cudaSuccess);
  ck_assert_uint_eq(info.bytes, 0);
  ck_assert(access(part, F_OK) != 0 && access(other, F_OK) == 0);
  globfree(&files);
}
END_TEST

START_TEST(the_cache_drops_its_oldest_entries) {
  char *folder = use_new_cache();
  setenv("CUDASHIM_CACHE_SIZE", "1", 1);
  expect_success(RUN("mkdir", "-p", folder));
  char *old = write_file(folder, "0123456789abcdef.kernel", "");
  ck_assert_int_eq(truncate(old, 1 << 20), 0);
  ck_assert_int_eq(compilations_of_another_run(), 1);
  ck_assert_int_ne(access(old, F_OK), 0);
  ck_assert_int_eq(compilations_of_another_run(), 0);
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_costs_only_time) {
  setenv("CUDASHIM_CACHE_SIZE", "100", 1);
  setenv("CUDASHIM_CACHE_DIR", format("%s/cache", write_file(temp_folder(), "file", "")), 1);
  ck_assert_int_eq(run_step(), cudaSuccess);
  ck_assert_str_eq(said(), "");
}
END_TEST

static void set_up(void) {
  write_module(&module);
  capture_stderr();
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_test(tests, no_driver);
  tcase_add_loop_test(tests, choosing_devices, 0, sizeof choices / sizeof *choices);
  tcase_add_test(tests, a_misspelt_route_is_refused);
  tcase_add_test(tests, a_device_with_addresses_and_no_mapping_says_so);
  tcase_add_loop_test(tests, bad_modules_are_refused_by_name, 0, 6);
  tcase_add_test(tests, a_build_log_names_the_file_and_line);
  tcase_add_test(tests, unsupported_calls_say_so_once);
  tcase_add_test(tests, log_and_trace);
  tcase_add_test(tests, the_cache_is_shared_and_disposable);
  tcase_add_test(tests, the_cache_drops_its_oldest_entries);
  tcase_add_test(tests, a_cache_that_cannot_be_written_costs_only_time);
}
