// Large products in every form, with edges, odd alignments, batches and long sums. They are
// captured into a graph, which keeps them from CLBlast. Small whole numbers make every result
// exact. With an argument, it takes the types and sizes that only a GPU does quickly.
#include "../support/check.cuh"

#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

static cublasHandle_t handle;
static cudaStream_t stream;

struct Shape {
  int m, n, k, gap, batches; // `gap` lengthens each column, and moves each matrix off its alignment
};

template <class T> struct Operand {
  int ld, gap;
  size_t stride;
  std::vector<float> values;
  T *device;
  Operand(int rows, int columns, const Shape &s, unsigned seed)
      : ld(rows + s.gap), gap(s.gap), stride(size_t(ld) * columns),
        values(stride * s.batches + gap) {
    for (float &x : values)
      x = float(((seed = seed * 1664525u + 1013904223u) >> 16) % 3) - 1;
    device = upload(std::vector<T>(values.begin(), values.end())) + gap;
  }
  Operand(const Operand &) = delete;
  ~Operand() { cudaFree(device - gap); }
  float &operator()(int i, int j, int batch) { return values[gap + batch * stride + i + j * ld]; }
};

template <class In, class Out, class Scalar = float>
static void check(cudaDataType in, cudaDataType out, Shape s, bool turn_a, bool turn_b) {
  Operand<In> a(turn_a ? s.k : s.m, turn_a ? s.m : s.k, s, 1);
  Operand<In> b(turn_b ? s.n : s.k, turn_b ? s.k : s.n, s, 2);
  Operand<Out> c(s.m, s.n, s, 3);
  const Scalar alpha = -1, beta = turn_b ? 0 : 2;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CK(cublasGemmStridedBatchedEx(
      handle, cublasOperation_t(turn_a), cublasOperation_t(turn_b), s.m, s.n, s.k, &alpha, a.device,
      in, a.ld, a.stride, b.device, in, b.ld, b.stride, &beta, c.device, out, c.ld, c.stride,
      s.batches, sizeof alpha == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  CK(cudaStreamEndCapture(stream, &graph));
  CK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CK(cudaGraphLaunch(executable, stream));
  const auto got = download(c.device - s.gap, c.values.size());
  CK(cudaGraphExecDestroy(executable));
  CK(cudaGraphDestroy(graph));
  for (int batch = 0; batch < s.batches; batch++)
    for (int j = 0; j < s.n; j++)
      for (int i = 0; i < s.m; i++) {
        float sum = 0;
        for (int k = 0; k < s.k; k++)
          sum += (turn_a ? a(k, i, batch) : a(i, k, batch)) *
                 (turn_b ? b(j, k, batch) : b(k, j, batch));
        c(i, j, batch) = float(alpha * sum + beta * c(i, j, batch));
      }
  for (size_t i = 0; i < got.size(); i++)
    if (float(got[i]) != c.values[i])
      return fail("type %d, %d x %d x %d, turned %d %d, at %zu: got %g, want %g", in, s.m, s.n, s.k,
                  turn_a, turn_b, i, float(got[i]), c.values[i]);
}

int main(int argc, char **) {
  CK(cudaStreamCreate(&stream));
  CK(cublasCreate(&handle));
  CK(cublasSetStream(handle, stream));
  std::vector<Shape> shapes = {{136, 72, 44, 4, 2}, {67, 70, 61, 1, 1}, {9, 5, 601, 7, 1}};
  if (argc > 1)
    shapes.insert(shapes.end(), {{520, 264, 200, 8, 12}, {1283, 1411, 77, 5, 1}});
  for (const Shape &s : shapes)
    for (int form = 0; form < 4; form += argc > 1 ? 1 : 3) {
      check<float, float>(CUDA_R_32F, CUDA_R_32F, s, form & 1, form & 2);
      if (argc == 1)
        continue;
      check<__half, __half>(CUDA_R_16F, CUDA_R_16F, s, form & 1, form & 2);
      if (form == 1) {
        check<__nv_bfloat16, __nv_bfloat16>(CUDA_R_16BF, CUDA_R_16BF, s, true, false);
        check<__nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_32F, s, true, false);
        check<double, double, double>(CUDA_R_64F, CUDA_R_64F, s, true, false);
      }
    }
  CK(cublasDestroy(handle));
  return verdict();
}
