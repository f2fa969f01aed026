/* `cudashim doctor` follows the path of a program: the compiler's tools, the OpenCL loader, the
 * drivers registered with it, the devices, and last a real kernel on each. Every problem comes with
 * what to do about it. */
#include "tool.h"

#include <CL/cl.h>
#include <cuda_runtime_shim.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int problems;

static void say(const char *verdict, const char *finding, const char *remedy) {
  printf("%-8s %s\n", verdict, finding);
  List lines = split(remedy, "\n");
  for (size_t i = 0; i < lines.count; i++)
    printf("         %s\n", lines.strings[i]);
  fflush(stdout);
}

static void ok(const char *finding) { say("ok", finding, NULL); }
static void note(const char *finding, const char *remedy) { say("note", finding, remedy); }

static void problem(const char *finding, const char *remedy) {
  say("PROBLEM", finding, remedy);
  problems++;
}

static const char *first_line(const char *lines) {
  return format("%.*s", (int)strcspn(lines, "\r\n"), lines);
}

static bool check_program(const char *program, const char *remedy) {
  List argv = {0};
  ADD(&argv, program, "--version");
  int status = 1;
  const char *output = find_program(program) ? process_output(argv, &status) : "it was not found";
  if (status)
    problem(format("%s does not run: %s", program, first_line(output)), remedy);
  else
    ok(format("%s: %s", base_name(program), first_line(output)));
  return !status;
}

static bool check_compiler(void) {
  bool whole = check_program(clang_program(), "Install Debian's clang-" CUDASHIM_LLVM_MAJOR
                                              ", or name that version's clang in CUDASHIM_CLANG.");
  whole &= check_program("g++", "Install Debian's g++.");
  whole &= check_program("objcopy", "Install Debian's binutils.");
  if (!find_program(tree_path("libexec/cudashim-translate"))) {
    problem("the translator is missing",
            "Install Debian's llvm-" CUDASHIM_LLVM_MAJOR "-dev, and build cudashim with `make`.");
    whole = false;
  }
  if (!exists(toolkit_path("lib64/libgomp.so")))
    note("OpenMP cannot be used in .cu files",
         "Install Debian's libomp-" CUDASHIM_LLVM_MAJOR "-dev, and build cudashim afresh.");
  return whole;
}

static void check_registration(const char *file) {
  const char *library = first_line(read_whole(file, 1 << 20).bytes);
  if (dlopen(library, RTLD_LAZY))
    ok(format("%s names %s", file, library));
  else
    note(format("%s names a driver that does not load: %s", file, dlerror()),
         "Reinstall that driver, or remove the file.");
}

static void check_registrations(void) {
  const char *place = getenv("OCL_ICD_VENDORS");
  if (place && *place && !exists(place) && strchr(place, '/'))
    problem(format("OCL_ICD_VENDORS is %s, which does not exist", place), "Unset it.");
  place = place && *place ? place : "/etc/OpenCL/vendors";
  glob_t files;
  if (glob(is_folder(place) ? format("%s/*.icd", place) : place, 0, NULL, &files) != 0)
    return;
  for (size_t i = 0; i < files.gl_pathc; i++)
    if (ends_with(files.gl_pathv[i], ".icd"))
      check_registration(files.gl_pathv[i]);
  globfree(&files);
}

#define LOADER(function) ((__typeof__(&(function)))dlsym(loader, #function))

/* Mesa leaves most of its drivers, and its doubles, off until it is asked. */
static void check_rusticl(void *loader, cl_platform_id platform) {
  cl_device_id device;
  cl_device_fp_config doubles = 0;
  if (LOADER(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
    note(
        "Mesa's rusticl has no driver turned on that finds a device",
        "Set RUSTICL_ENABLE to radeonsi for AMD, iris for Intel, or zink for any GPU with Vulkan.");
    return;
  }
  LOADER(clGetDeviceInfo)(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
  const char *features = getenv("RUSTICL_FEATURES");
  if (!doubles && !(features && strstr(features, "fp64")))
    note(
        "Mesa's rusticl has doubles turned off, so they are computed in software",
        "Set RUSTICL_FEATURES=fp64, which is faster, and which cuBLAS and cuFFT need for doubles.");
}

/* Returns the platforms' names. */
static const char *check_platforms(void *loader) {
  cl_platform_id platforms[32];
  cl_uint count = 0;
  List names = {0};
  if (LOADER(clGetPlatformIDs)(COUNT_OF(platforms), platforms, &count) != CL_SUCCESS)
    count = 0;
  for (cl_uint i = 0; i < count && i < COUNT_OF(platforms); i++) {
    char name[256] = "";
    cl_uint devices = 0;
    LOADER(clGetPlatformInfo)(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    LOADER(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &devices);
    ok(format("the platform %s has %u device%s", name, devices, devices == 1 ? "" : "s"));
    if (equal(name, "rusticl"))
      check_rusticl(loader, platforms[i]);
    list_add(&names, format("%s", name));
  }
  return join(names, "\n");
}

/* Containers get NVIDIA's libraries without the file that tells the loader of them. */
static void check_nvidia(const char *platforms) {
  if (strstr(platforms, "NVIDIA"))
    return;
  if (dlopen("libnvidia-opencl.so.1", RTLD_LAZY))
    problem("NVIDIA's OpenCL driver is present but not registered, or it finds no GPU",
            "Register it, as root:\n"
            "  mkdir -p /etc/OpenCL/vendors\n"
            "  echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd\n"
            "Without root, put that file in any folder and name the folder in OCL_ICD_VENDORS;\n"
            "Khronos's loader also takes OCL_ICD_FILENAMES=libnvidia-opencl.so.1.");
  else if (exists("/dev/nvidiactl"))
    problem("there is an NVIDIA GPU, but not its OpenCL driver",
            "Install Debian's nvidia-opencl-icd. In a container, add compute to\n"
            "NVIDIA_DRIVER_CAPABILITIES.");
}

/* Returns how many devices there are. */
static int check_devices(void) {
  void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
  if (!loader || !LOADER(clGetPlatformIDs)) {
    problem(format("the OpenCL loader does not load: %s", dlerror()),
            "Install Debian's ocl-icd-libopencl1.");
    return 0;
  }
  ok("the OpenCL loader loads");
  const char *platforms = check_platforms(loader);
  check_registrations();
  check_nvidia(platforms);
  const char *reason = load_runtime();
  if (reason) {
    problem(format("the runtime does not load: %s", reason), "Install cudashim again.");
    return 0;
  }
  const char *filter = getenv("CUDASHIM_DEVICE")        ? "CUDASHIM_DEVICE"
                       : getenv("CUDA_VISIBLE_DEVICES") ? "CUDA_VISIBLE_DEVICES"
                                                        : NULL;
  if (!filter)
    setenv("CUDASHIM_DEVICE", "all", 1);
  int count = 0;
  if (RUNTIME(cudaGetDeviceCount)(&count) == cudaSuccess && count)
    return count;
  problem("there is no OpenCL device to use",
          filter ? format("%s may hide them all. Unset it.", filter)
                 : "Install your GPU's OpenCL driver, or Debian's pocl-opencl-icd for the CPU.");
  return 0;
}

static void check_kernel(int devices) {
  const char *program = scratch_path("doctor");
  List argv = {0};
  ADD(&argv, tree_path("bin/cudashim-cc"), tree_path("share/cudashim/doctor.cu"), "-o", program);
  int status;
  const char *output = process_output(argv, &status);
  if (status) {
    problem("a small CUDA program does not compile:", output);
    return;
  }
  ok("a small CUDA program compiles");
  for (int device = 0; device < devices; device++) {
    struct cudaDeviceProp properties = {0};
    RUNTIME(cudaGetDeviceProperties)(&properties, device);
    List run = {0};
    ADD(&run, program, format("%d", device));
    output = process_output(run, &status);
    if (status)
      problem(
          format("its kernel fails on device %d, %s:", device, properties.name),
          format("%s\nUpdate that driver, or choose another device with CUDASHIM_DEVICE.", output));
    else
      ok(format("its kernel gives the right answer on device %d, %s", device, properties.name));
  }
}

int doctor_command(List words) {
  (void)words;
  bool compiles = check_compiler();
  int devices = check_devices();
  if (compiles)
    check_kernel(devices);
  if (!find_program("oclgrind"))
    note("`cudashim check` cannot run", "Install Debian's oclgrind.");
  if (problems)
    printf("%d problem%s found.\n", problems, problems == 1 ? "" : "s");
  else
    puts("No problems found.");
  return problems > 0;
}
