/* The images that cudashim-cc writes, those that the driver API refuses, and the libraries' names.
 */
#include "../support/support.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvvm.h>
#include <stdio.h>
#include <unistd.h>

#define CC build_path("bin/cudashim-cc")
#define CK(call) ck_assert_int_eq(call, 0)

static char messages[1000];

static void enter(void) {
  CUcontext context;
  CK(chdir(temp_folder()));
  CK(cuInit(0));
  CK(cuCtxCreate(&context, 0, 0));
}

static CUresult load(CUmodule *module, const void *image) {
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  return cuModuleLoadDataEx(module, image, 2, options,
                            (void *[]){messages, (void *)sizeof messages});
}

/* What a warp of the kernel `k` leaves in its one argument. */
static int result_of(CUmodule module) {
  CUfunction kernel;
  CUdeviceptr word;
  int result;
  CK(cuModuleGetFunction(&kernel, module, "k"));
  CK(cuMemAlloc(&word, 4));
  CK(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, NULL, (void *[]){&word}, NULL));
  CK(cuMemcpyDtoH(&result, word, 4));
  return result;
}

START_TEST(every_kind_of_image_loads) {
  enter();
  write_file(".", "k.cu", "extern \"C\" __global__ void k(int *p) { *p = __CUDA_ARCH__; }");
  write_file(".", "a.cu",
             "__device__ int f();\nextern \"C\" __global__ void k(int *p) { *p = f(); }");
  write_file(".", "b.cu",
             "static __constant__ int less = 1;\n__device__ int f() { return 700 - less; }");
  expect_success(RUN(CC, "-ptx", "-arch=sm_70", "k.cu"));
  expect_success(RUN(CC, "-cubin", "k.ptx"));
  expect_success(RUN(CC, "-fatbin", "-arch=sm_70", "k.cu"));
  expect_success(RUN(CC, "-dc", "a.cu"));
  expect_success(RUN(CC, "-cubin", "-rdc=true", "b.cu"));
  expect_success(RUN(CC, "-dlink", "-cubin", "a.o", "b.cubin", "-o", "both.cubin"));
  const char *const *names = LIST("k.ptx", "k.cubin", "k.fatbin", "both.cubin");
  for (CUmodule module; *names; names++) {
    CUdeviceptr less;
    CK(cuModuleLoad(&module, *names));
    if (!cuModuleGetGlobal(&less, NULL, module, "less"))
      CK(cuMemsetD32(less, 0, 1));
    ck_assert_int_eq(result_of(module), 700);
    CK(cuModuleUnload(module));
    ck_assert_int_eq(cuModuleUnload(module), CUDA_ERROR_INVALID_HANDLE);
  }
  ck_assert_contains(RUN(CC, "-dlink", "-cubin", "a.o", "k.cubin").err, "linked already");

  CUmodule module;
  size_t size;
  char *bytes = read_file("k.cubin", &size);
  CK(load(&module, bytes));
  CK(truncate("k.cubin", (off_t)size / 2));
  ck_assert_int_eq(cuModuleLoad(&module, "k.cubin"), CUDA_ERROR_INVALID_IMAGE);
  ck_assert_int_eq(cuModuleLoad(&module, "absent"), CUDA_ERROR_FILE_NOT_FOUND);
  bytes[size / 2] ^= 1;
  ck_assert_int_eq(load(&module, bytes), CUDA_ERROR_INVALID_IMAGE);
  ck_assert_contains(messages, "damaged");
}
END_TEST

START_TEST(nvidia_s_images_are_refused) {
  static const char cubin[64] = "\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\2\0\276",
                    fatbin[64] = "\x50\xed\x55\xba\1";
  CUmodule module;
  enter();
  ck_assert_int_eq(load(&module, _i ? cubin : fatbin), CUDA_ERROR_NO_BINARY_FOR_GPU);
  ck_assert_contains(messages, "Rebuild it from source");
}
END_TEST

START_TEST(ptx_as_editors_save_it) {
  CUmodule module;
  enter();
  write_file(".", "a b.ptx",
             "\xef\xbb\xbf// caf\xe9\r\n.version 7.0\r\n.target sm_70\r\n.address_size 64\r\n"
             ".func (.reg .u32 x, .reg .u32 y) two() { mov.u32 x, 11; mov.u32 y, 3; }\r\n"
             ".entry k(.param .u64 p) {\r\n.reg .b64 a; .reg .u32 b, c;\r\n.loc 1 1 1\r\n"
             "call (b, c), two; sub.u32 b, b, c; ld.param.u64 a, [p]; st.u32 [a], b;\r\n}");
  CK(cuModuleLoad(&module, "a b.ptx"));
  ck_assert_int_eq(result_of(module), 8);
}
END_TEST

/* Each follows three lines of heading. */
static const struct {
  const char *text, *message;
} faults[] = {
    {".entry k() {\n  nonesuch;\n}", "line 5: error: PTX 'nonesuch': this instruction is not"},
    {".entry k() {\n\n  mov.u32 r, 1;\n}", "line 6: error: PTX 'mov.u32': 'r' is not a declared"},
    {".entry k() {\n  bra L;\n  mov 1 2;\nL: ret;\n}", "line 6: error: expected ';'"},
    {".entry k() {\n  bra L;\n}",
     "line 5: error: PTX 'bra': the label 'L' is not in this function"},
    {".entry k() {\n  ret;\n", "line 6: error: expected '}'"},
    {".global .u32 a[1] = {1, 2};", "line 4: error: there are too many initial values"},
    {".global .u32 a;\n.const .u32 a;", "line 5: error: 'a' is declared twice"},
    {".global .u32 a;\n.entry k() { mov.u64 a, 0; }", "'a' is not a register"},
    {".func f(.param .b32 a);\n.entry k() { call f; }", "line 5: error: the call does not match"},
    {".global .texref t;", "line 4: error: '.texref' is not supported"},
    {".extern .func f();\n.entry k() { call f; }", ":5:0: error: "},
};

START_TEST(faults_in_ptx_name_their_line) {
  CUmodule module;
  enter();
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    ck_assert_int_eq(
        load(&module, format(".version 7.0\n.target sm_70\n.address_size 64\n%s", faults[i].text)),
        CUDA_ERROR_INVALID_PTX);
    ck_assert_contains(messages, faults[i].message);
  }
}
END_TEST

START_TEST(pointers_are_told_from_integers) {
  outcome result = expect_success(RUN(CC, "-cubin", "-Xtranslator", "--routes", "-o", "/dev/null",
                                      source_path("tests/driver_api/ptx/mirror.ptx")));
  ck_assert_contains(result.out, "mirror: ");
  ck_assert_msg(!strstr(result.out, "indirect"), "%s", result.out);
}
END_TEST

START_TEST(nvvm_ir_with_libdevice_and_a_shuffle) {
  static const char ir[] =
      "target triple = \"nvptx64-nvidia-cuda\"\n"
      "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
      "declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)\n"
      "declare i32 @__nv_mul24(i32, i32)\n"
      "define void @k(i32* %p) {\n"
      "  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
      "  %both = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 0, i32 %lane, i32 6, i32 31)\n"
      "  %six = extractvalue {i32, i1} %both, 0\n"
      "  %product = call i32 @__nv_mul24(i32 %six, i32 7)\n"
      "  store i32 %product, i32* %p\n"
      "  ret void\n}\n"
      "!nvvm.annotations = !{!0}\n!0 = !{void (i32*)* @k, !\"kernel\", i32 1}\n";
  static char text[1 << 16];
  nvvmProgram program;
  CUmodule module;
  enter();
  CK(nvvmCreateProgram(&program));
  CK(nvvmAddModuleToProgram(program, ir, strlen(ir), "k"));
  ck_assert_int_eq(nvvmCompileProgram(program, 1, (const char *[]){"-x"}),
                   NVVM_ERROR_INVALID_OPTION);
  CK(nvvmCompileProgram(program, 2, (const char *[]){"-arch=compute_80", "-fma=0"}));
  CK(nvvmGetCompiledResult(program, text));
  CK(load(&module, text));
  ck_assert_int_eq(result_of(module), 42);
  CK(nvvmAddModuleToProgram(program, "define", 6, "broken"));
  ck_assert_int_eq(nvvmVerifyProgram(program, 0, NULL), NVVM_ERROR_INVALID_IR);
  CK(nvvmDestroyProgram(&program));
}
END_TEST

START_TEST(nvvm_ir_that_launches_a_kernel) {
  static const char ir[] =
      "target triple = \"nvptx64-nvidia-cuda\"\n"
      "%shape = type {i32, i32, i32}\n"
      "declare ptr @cudaGetParameterBufferV2(ptr, %shape, %shape, i32)\n"
      "declare i32 @cudaLaunchDeviceV2(ptr, ptr)\n"
      "declare void @llvm.cuda.syncthreads()\n"
      "define void @count(ptr %p) {\n"
      "  atomicrmw add ptr %p, i32 1 monotonic\n"
      "  ret void\n}\n"
      "define void @k(ptr %p) {\n"
      "  store i32 0, ptr %p\n"
      "  call void @llvm.cuda.syncthreads()\n"
      "  %buffer = call ptr @cudaGetParameterBufferV2(ptr @count, %shape {i32 1, i32 2, i32 1},\n"
      "      %shape {i32 3, i32 1, i32 5}, i32 0)\n"
      "  store ptr %p, ptr %buffer\n"
      "  call i32 @cudaLaunchDeviceV2(ptr %buffer, ptr null)\n"
      "  ret void\n}\n"
      "!nvvm.annotations = !{!0, !1}\n"
      "!0 = !{ptr @k, !\"kernel\", i32 1}\n!1 = !{ptr @count, !\"kernel\", i32 1}\n";
  CUmodule module;
  enter();
  ck_assert_msg(load(&module, ir) == CUDA_SUCCESS, "%s", messages);
  ck_assert_int_eq(result_of(module), 960); /* 32 launches of 30 threads */
}
END_TEST

/* With stand-ins for NVIDIA's two libraries. */
START_TEST(nvidia_s_opencl_reaches_the_real_driver) {
  CK(chdir(temp_folder()));
  write_file(".", "real.c", "int cuGetExportTable(void) { return 1234; }");
  write_file(
      ".", "opencl.c",
      "#include <dlfcn.h>\n"
      "int ask(void) { int (*f)(void *, void *) = dlsym(dlopen(\"libcuda.so.1\", RTLD_NOW),\n"
      "  \"cuGetExportTable\"); return f(0, 0); }");
  expect_success(
      RUN("cc", "-shared", "-fPIC", "real.c", "-Wl,-soname,libcuda.so.1", "-o", "libcuda.so.1"));
  const char *names[] = {"./libnvidia-opencl.so.1", "./libother.so"};
  void *ours = dlopen(build_path("lib/cudashim/toolkit/lib64/libcuda.so.1"), RTLD_NOW);
  ck_assert_msg(ours, "%s", dlerror());
  ck_assert_ptr_eq(dlsym(ours, "cuInit"), cuInit);
  for (int i = 0; i < 2; i++) {
    expect_success(RUN("cc", "-shared", "-fPIC", "opencl.c", "-o", names[i]));
    int (*ask)(void) = (int (*)(void))dlsym(dlopen(names[i], RTLD_NOW), "ask");
    ck_assert_int_eq(ask(), i ? CUDA_ERROR_NOT_SUPPORTED : 1234);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, every_kind_of_image_loads);
  tcase_add_loop_test(tests, nvidia_s_images_are_refused, 0, 2);
  tcase_add_test(tests, ptx_as_editors_save_it);
  tcase_add_test(tests, faults_in_ptx_name_their_line);
  tcase_add_test(tests, pointers_are_told_from_integers);
  tcase_add_test(tests, nvvm_ir_with_libdevice_and_a_shuffle);
  tcase_add_test(tests, nvvm_ir_that_launches_a_kernel);
  tcase_add_test(tests, nvidia_s_opencl_reaches_the_real_driver);
}
