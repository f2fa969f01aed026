// Checks that math calls with integer or mixed arguments compile and pick the overload with the
// right type and precision.
#include "../support/check.cuh"

constexpr int K = 13;

__global__ void evaluate(double *o, int three, float half, long long big) {
  int exponent;
  o[0] = pow(three, 7 * three);
  o[1] = pow(-3 * half, three);
  o[2] = pow(half, 0.1);
  o[3] = sqrt(6.0 * half);
  o[4] = ldexp(half, 10 * three);
  o[5] = pow(three, -0.25);
  o[6] = abs(-half);
  o[7] = double(abs(-big));
  o[8] = min(-three, 5u);
  o[9] = max(half, 0.6);
  o[10] = round(5 * half) * 10 + rint(5 * half);
  o[11] = frexp(24 * half, &exponent);
  o[12] = double(exponent * 100 + sizeof(sqrt(half)) * 10 + sizeof(pow(three, three)));
}

int main() {
  const long long big = 0x500000001LL;
  double got[K], *out;
  CK(cudaMalloc(&out, sizeof got));
  evaluate<<<1, 1>>>(out, 3, 0.5f, big);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  const double want[K] = {10460353203.0,
                          -3.375,
                          std::pow(0.5, 0.1),
                          std::sqrt(3.0),
                          536870912.0,
                          std::pow(3.0, -0.25),
                          0.5,
                          double(big),
                          5,
                          0.6,
                          32,
                          0.75,
                          448};
  for (int k = 0; k < K; k++)
    expect("item", k, got[k], want[k], (k == 1 ? 1e-5 : 1e-13) * std::fabs(want[k]));
  return verdict();
}
