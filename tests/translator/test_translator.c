/* What the translator refuses, which route it picks, and the OpenCL C that it writes. */
#include "tests/support/support.h"

#include <CL/cl.h>
#include <stdlib.h>

static outcome emit(const char *folder, const char *source) {
  return run_command(
      (command){.argv = LIST(build_path("bin/cudashim-cc"), "--emit-cl", "-Xtranslator", "--routes",
                             write_file(folder, "k.cu", source)),
                .folder = folder});
}

/* Each line of the source has one fault, which is reported against that line. */
START_TEST(refusals_name_the_line) {
  static const struct {
    const char *line, *message;
  } faults[] = {
      {"__device__ int far(int); __global__ void a(int *p) { *p = far(*p); }",
       "undefined device function 'far(int)'"},
      {"extern __device__ int far_data; __global__ void b(int *p) { *p = far_data; }",
       "undefined device variable 'far_data'"},
      {"__global__ void c(int *p) { int *v = (int *)__builtin_alloca(*p); v[p[1]] = 1; *p = "
       "v[p[2]]; }",
       "a local array of run-time size"},
      {"__global__ void d(int *p) { *p = __nvvm_read_ptx_sreg_pm0(); }", "sreg.pm0"},
      {"__global__ void e(_Float16 *p) { *p = *p * p[1]; }", "the type"},
      {"__global__ void f(int *p) { int v[200000]; v[*p] = 1; *p = v[p[1]]; }", "above 512 KiB"},
  };
  const char *source = "";
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    source = format("%s%s\n", source, faults[i].line);
  outcome result = emit(temp_folder(), source);
  ck_assert_int_ne(result.status, 0);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    const char *place = format("k.cu:%zu:", i + 1);
    ck_assert_contains(result.err, place);
    const char *report = strstr(result.err, place);
    ck_assert_contains(format("%.*s", (int)strcspn(report, "\n"), report), faults[i].message);
  }
}
END_TEST

START_TEST(only_kernels_that_need_it_are_resumable) {
  static const struct {
    const char *body, *route;
  } kernels[] = {
      {"if (t < n) p[t] = 1;", "wide, plain, split"},
      {"for (int s = n; s; s /= 2) { if (t < s) p[t] += p[t + s]; __syncthreads(); }",
       "wide, serial, plain, folded"},
      {"if (blockIdx.x >= p[0]) return; __syncthreads(); p[t] = 1;", "wide, serial, plain, folded"},
      {"for (int i = t; i < n; i += 32) p[i] = 0; __syncthreads(); p[t]++;",
       "wide, serial, plain, folded"},
      {"for (int i = 0; i < 999; i++) p[t] += p[i]; __syncthreads(); p[t]++;",
       "wide, serial, plain, folded"},
      {"if (t & 1) memset(p + 99 * t, 1, n); __syncthreads(); p[t]++;",
       "wide, serial, plain, folded"},
      {"while (__syncthreads_or(p[t] > 0)) p[t]--;", "wide, native, serial, plain, folded"},
      {"p[t] = __shfl_xor_sync(~0u, p[t], 1);",
       "wide, native, waves, sub-groups, serial, part-warps, plain, folded"},
      {"int o = *p, s; do s = o, o = atomicCAS(p, s, s * n); while (o != s);",
       "wide, plain, split"},
      {"*(double *)p = atomicAdd((double *)p + 1, n);", "wide, plain, split; fp64; atomics64"},
      {"__syncthreads(); if (t & 1) goto b; a: p[t] += n; if (p[n & 7]-- > 3) goto a;"
       " b: n = n * 3 + p[t + 128]++; if (n & 4) goto a;",
       "wide, serial, plain, folded"},
      {"**(int **)p = n;", "wide, plain, split; indirect"},
      {"if (t >= n) return; __syncthreads(); p[t] = 1;",
       "wide, native, waves, serial, turns, resumable, folded"},
      {"for (int i = t; i < n; i += 32) { p[i] = 0; __syncthreads(); }",
       "wide, native, serial, resumable, folded"},
      {"int m = 2; if (t < 5) m = p[0]++; for (; m > 0; m--) __syncthreads();",
       "wide, native, serial, resumable, folded"},
      {"if (t < 32) SHUFFLE", "wide, native, waves, sub-groups, serial, turns, resumable, folded"},
      {"if (t > 63) SHUFFLE", "wide, native, waves, sub-groups, serial, turns, resumable, folded"},
      {"if (threadIdx.y < n) SHUFFLE",
       "wide, native, waves, sub-groups, serial, turns, resumable, folded"},
      {"if ((blockIdx.x * blockDim.x + t) / 32 < n) SHUFFLE",
       "wide, native, waves, sub-groups, serial, turns, resumable, folded"},
      {"if (t < n * 64) SHUFFLE",
       "wide, native, waves, sub-groups, serial, turns, resumable, folded"},
      {"while (__any_sync(~0u, p[t] > 0)) p[t]--;",
       "wide, native, waves, sub-groups, serial, turns, resumable, folded"},
      {"if (__shfl_sync(~0u, p[t], n)) SHUFFLE",
       "wide, native, waves, sub-groups, serial, turns, resumable, folded"},
      {"TILE s[t] = n; p[t] = s[t ^ 1];",
       "wide, native, waves, sub-groups, serial, part-warps, plain, folded"},
      {"TILE s[t] = n; s[t + 32] = 1; p[t] = s[t + p[0] * 32];", "wide, plain, split"},
      {"TILE s[t] = p[t]; __syncthreads(); if (t < 4) s[t] += s[t + 4]; if (!t) *p = s[0];",
       "wide, serial, plain, folded"},
      {"TILE __syncthreads(); ((volatile int *)s)[t] = n; __syncthreads(); p[t] = s[n];",
       "wide, serial, plain, folded"},
      {"if (t < 16) SHUFFLE", "wide, native, waves, serial, turns, resumable, folded"},
      {"if (t > 32) SHUFFLE", "wide, native, waves, serial, turns, resumable, folded"},
      {"if (t < n) SHUFFLE", "wide, native, waves, serial, turns, resumable, folded"},
      {"if (t / 16 == n) SHUFFLE", "wide, native, waves, serial, turns, resumable, folded"},
      {"if ((n + threadIdx.x) / 32 == 1) SHUFFLE",
       "wide, native, waves, serial, turns, resumable, folded"},
      {"if (t < p[t] * 32) SHUFFLE", "wide, native, waves, serial, turns, resumable, folded"},
      {"if (__shfl_sync(~0u, p[t], n, 16)) SHUFFLE",
       "wide, native, waves, serial, turns, resumable, folded"},
      {"if (__ballot_sync(t & 16 ? 0xffff0000 : 0xffff, p[t])) SHUFFLE",
       "wide, native, waves, serial, turns, resumable, folded"},
      {"if (t >= 32) return; __syncthreads(); SHUFFLE",
       "wide, native, waves, serial, turns, resumable, folded"},
      {"while (atomicCAS(p, 0, 1)) {} p[1]++; atomicExch(p, 0);",
       "native, serial, resumable, folded"},
      /* Loops that end by themselves, and so need no yield. */
      {"int o; do o = *(volatile int *)p; while (atomicCAS(p, o, o * n) != o);",
       "wide, plain, split"},
      {"for (int s, o = *p; o < n;) { s = o, o = atomicCAS(p, s, n); if (o == s) break; }",
       "wide, plain, split"},
      {"for (int i; (i = atomicAdd(p, 1)) < n;) p[i + 1] = i;", "wide, plain, split"},
      {"for (int e = p[t]; e < p[t + 1]; e++) if (!atomicCAS(p + p[e], 0, 1))"
       " p[atomicAdd(p, 1)] = e;",
       "wide, plain, split"},
      {"for (int i = t; i >= 0; i = p[i]) atomicAdd(p + n, i);", "wide, plain, split"},
      {"for (int i = 0; i < n; i++) if (atomicExch(p + i, 1)) __trap();", "wide, plain, split"},
      {"for (int i = 0; i < n; i++) if (atomicExch(p + i, 1)) break;",
       "wide, native, waves, serial, resumable, folded"},
      {"while (atomicAdd(p, 1) > n) {}", "wide, native, waves, serial, resumable, folded"},
      {"while (atomicAdd(p, 1) < n) atomicSub(p, 1);",
       "wide, native, waves, serial, resumable, folded"},
      {"for (;;) atomicAdd(p, 1);", "wide, native, waves, serial, part-warps, plain, folded"},
      /* In lock-step, lanes that wait for others would go on without them. */
      {"if (t < 16) FULL else { p[t + 32] = 1; FULL p[0] = 2; }",
       "native, serial, resumable, folded"},
      {"for (int i = 0; i < n; i++) if (p[t + i]) FULL", "native, serial, resumable, folded"},
      {"if (t < 16) p[t] = __shfl_xor_sync(0xffff, p[t], 1); FULL",
       "wide, native, waves, serial, resumable, folded"},
      {"if (t == 1) while (!*(volatile int *)p) {} else atomicExch(p, 1);",
       "wide, native, serial, resumable, folded"},
      {"if (t == 0) { while (atomicCAS(p, 0, 1)) {} p[1]++; atomicExch(p, 0); }",
       "native, waves, serial, resumable, folded"},
      {"TILE s[t] = n; FULL p[t] += s[t ^ 16];",
       "wide, native, waves, sub-groups, serial, plain, folded"},
  };
  const char *source = "#define SHUFFLE p[t] = __shfl_xor_sync(__activemask(), p[t], 1);\n"
                       "#define FULL p[t] = __shfl_xor_sync(~0u, p[t], 1);\n"
                       "#define TILE __shared__ int s[256];\n";
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
    source =
        format("%sextern \"C\" __global__ void k%zu(int *p, int n) { int t = threadIdx.x; %s }\n",
               source, i, kernels[i].body);
  outcome result = expect_success(emit(temp_folder(), source));
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
    ck_assert_contains(result.out, format("k%zu: %s\n", i, kernels[i].route));
}
END_TEST

static cl_device_id first_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  cl_device_id device;
  clGetPlatformIDs(16, platforms, &count);
  for (cl_uint i = 0; i < count && i < 16; i++)
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
      return device;
  ck_abort_msg("there is no OpenCL device");
  return NULL;
}

/* Runs a kernel `divide(float *)` of one block over `values`, with OpenCL alone. */
static void run_with_opencl(const char *text, float *values, size_t count, size_t threads) {
  cl_device_id device = first_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  ck_assert_int_eq(clBuildProgram(program, 1, &device, "", NULL, NULL), CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "cuda_divide", NULL);
  size_t bytes = count * sizeof *values;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
  ck_assert_int_eq(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), CL_SUCCESS);
  ck_assert_int_eq(clSetKernelArg(kernel, 1, sizeof(cl_long), &(cl_long){0}), CL_SUCCESS);
  ck_assert_int_eq(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, NULL, 0, NULL, NULL),
                   0);
  ck_assert_int_eq(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values, 0, NULL, NULL), 0);
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

/* With no macros the text must round division and roots by itself: through doubles, or, on a device
 * that has none, through integers. */
START_TEST(emitted_text_stands_alone) {
  enum { THREADS = 1 << 15 };
  const char *folder = temp_folder();
  expect_success(emit(folder, "extern \"C\" __global__ void divide(float *p) {\n"
                              "  p += 2 * (blockIdx.x * blockDim.x + threadIdx.x);\n"
                              "  float a = p[0], b = p[1]; p[0] = a / b; p[1] = sqrtf(b); }\n"));
  const char *text = read_file(format("%s/k.cl", folder), NULL);
  static float given[2 * THREADS], got[2 * THREADS];
  unsigned seed = 1;
  for (size_t i = 0; i < 2 * THREADS; i++) {
    seed = seed * 1664525 + 1013904223;
    memcpy(&given[i], &(unsigned){seed % 0x7f7fffff + 1}, sizeof(float));
  }
  memcpy(got, given, sizeof got);
  run_with_opencl(format("%s%s", _i ? "#undef cl_khr_fp64\n" : "", text), got, 2 * THREADS,
                  THREADS);
  for (size_t i = 0; i < 2 * THREADS; i += 2)
    if (got[i] != given[i] / given[i + 1] || got[i + 1] != __builtin_sqrtf(given[i + 1]))
      ck_abort_msg("%a and %a gave %a and %a", given[i], given[i + 1], got[i], got[i + 1]);
}
END_TEST

START_TEST(emitted_text_reads_like_its_source) {
  const char *folder = temp_folder(), *output = format("%s/k.cl", folder);
  expect_success(RUN(build_path("bin/cudashim-cc"), "--emit-cl",
                     source_path("samples/matrix_product.cu"), "-o", output));
  const char *text = read_file(output, NULL);
  size_t lines = 0;
  for (const char *at = text; *at; at++)
    lines += *at == '\n';
  ck_assert_uint_lt(lines, 60);
  ck_assert_contains(text, "local float tile_a[16][16] ");
  ck_assert_contains(text, "for (uint start = 0; start < n; start += 16) {");
  ck_assert_contains(text, "sum += tile_a[y][k] * tile_b[k][x];");
  ck_assert_ptr_null(strstr(text, "goto"));

  expect_success(emit(folder, "__global__ void k(int *global, int half, int w0, int M_PI_F) {\n"
                              "  int kernel = *global, é = half * w0;\n"
                              "  while (kernel > é && global[kernel]) kernel -= M_PI_F;\n"
                              "  *global = kernel; }\n"));
  ck_assert_contains(read_file(output, NULL),
                     "my_kernel > t1 && my_global[my_kernel] != 0; my_kernel -= my_M_PI_F");
}
END_TEST

/* Inlined, the kernel would hold 4^12 copies of the innermost function. */
START_TEST(calls_that_multiply_stay_calls) {
  const char *folder = temp_folder();
  const char *source = write_file(
      folder, "deep.cu",
      "#include <cstdio>\n"
      "template <int N> __host__ __device__ unsigned f(unsigned x, unsigned *cell) {\n"
      "  if constexpr (N == 0) return x * 2654435761u + ++*cell;\n"
      "  else if (x & 1) return f<N - 1>(x >> 1, cell) ^ (x & 2 ? f<N - 1>(x + N, cell) : 0);\n"
      "  else return x & 2 ? f<N - 1>(x * 3 >> 1, cell) + N : ~f<N - 1>(x / 4, cell); }\n"
      "__global__ void k(unsigned *p) { p[0] = f<12>(p[0], p + 1); }\n"
      "int main() { unsigned v[] = {0x9e3779b9, 5}, cell = 5, want = f<12>(v[0], &cell), *p;\n"
      "  cudaMalloc(&p, 8); cudaMemcpy(p, v, 8, cudaMemcpyDefault); k<<<1, 1>>>(p);\n"
      "  cudaMemcpy(v, p, 8, cudaMemcpyDefault); puts(v[0] == want && v[1] == cell ? \"PASS\" : "
      "\"\"); }\n");
  const char *program = format("%s/deep", folder);
  expect_success(RUN(build_path("bin/cudashim-cc"), source, "-o", program));
  expect_pass(RUN(program));
}
END_TEST

/* Each ends its kernel, and the error outlasts cudaGetLastError. */
START_TEST(faults_reach_the_host) {
  const char *folder = temp_folder(), *program = format("%s/faults", folder);
  expect_success(RUN(build_path("bin/cudashim-cc"), source_path("tests/translator/parts/faults.cu"),
                     "-o", program));
  ck_assert_str_eq(RUN(program, "trap").out, "719 719\n");
  ck_assert_str_eq(RUN(program, "call").out, "718 718\n");
  outcome overflow = RUN(program, "overflow");
  ck_assert_str_eq(overflow.out, "700 700\n");
  ck_assert_contains(overflow.err, "cudaLimitStackSize");
  ck_assert_str_eq(RUN(program, "raised").out, "0 0\n");
  outcome wild = run_command(
      (command){.argv = LIST(program, "wild"), .env = LIST("CUDASHIM_POINTERS=handles")});
  ck_assert_str_eq(wild.out, "700 700\n");
  ck_assert_str_eq(RUN(program, "print").out,
                   "[ab] [   42] [3.50 ] [(null)] [-1] [ff] 100%\n7\n0 0\n");
}
END_TEST

void add_tests(TCase *tests) {
  if (getenv("TEST_SLOW")) {
    tcase_add_test(tests, calls_that_multiply_stay_calls);
    return;
  }
  tcase_add_test(tests, refusals_name_the_line);
  tcase_add_test(tests, only_kernels_that_need_it_are_resumable);
  tcase_add_loop_test(tests, emitted_text_stands_alone, 0, 2);
  tcase_add_test(tests, emitted_text_reads_like_its_source);
  tcase_add_test(tests, faults_reach_the_host);
}
