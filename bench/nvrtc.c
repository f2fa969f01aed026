/* The processor time that NVRTC takes for a small kernel, with its child processes. */
#include <nvrtc.h>
#include <stdio.h>
#include <sys/times.h>
#include <unistd.h>

static double seconds(void) {
  struct tms used;
  times(&used);
  return (double)(used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) /
         (double)sysconf(_SC_CLK_TCK);
}

static void measure(const char *title, const char *architecture, int runs) {
  static const char source[] = "extern \"C\" __global__ void k(float *x, int n) {\n"
                               "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                               "  if (i < n) x[i] = sinf(x[i]) * N;\n}";
  double start = seconds();
  for (int run = 0; run < runs; run++) {
    char macro[32];
    snprintf(macro, sizeof macro, "-DN=%d", run + 2);
    nvrtcProgram program;
    if (nvrtcCreateProgram(&program, source, "k.cu", 0, NULL, NULL) ||
        nvrtcCompileProgram(program, 2, (const char *[]){architecture, macro}) ||
        nvrtcDestroyProgram(&program))
      exit(1);
  }
  printf("%-12s%.3f s\n", title, (seconds() - start) / runs);
}

int main(void) {
  measure("the first", "-arch=sm_80", 1);
  measure("to a cubin", "-arch=sm_80", 20);
  measure("to PTX", "-arch=compute_80", 20);
}
