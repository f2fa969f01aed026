// Checks function pointers in device, constant, shared and private tables and passed by the host.
#include "../support/check.cuh"

using Binary = int (*)(int, int);
__host__ __device__ int add(int a, int b) { return a + b; }
__host__ __device__ int subtract(int a, int b) { return a - b; }
template <int K> __host__ __device__ int blend(int a, int b) { return a * K + (b ^ K); }
struct Account {
  int balance;
  __host__ __device__ int deposit(int v) { return balance += v; }
  __host__ __device__ int charge(int v) { return balance -= 2 * v; }
};

struct Command {
  Binary op;
  int operand;
};

__device__ Binary globalTable[4] = {add, subtract, blend<3>, blend<5>};
__constant__ Binary constantTable[3] = {blend<7>, nullptr, subtract};

__device__ __noinline__ Binary choose(int i) { return i % 3 ? blend<3> : add; }
__device__ __noinline__ int twice(Binary f, int a, int b) { return f(f(a, b), b); }
constexpr int N = 64, K = 8;

__global__ void run(int *results, Binary fromHost, const Command *program, int length) {
  __shared__ Binary sharedTable[4];
  int t = threadIdx.x, *out = results + t * K, value = t;
  if (t < 4)
    sharedTable[t] = globalTable[3 - t];
  __syncthreads();
  Binary own[2] = {[](int a, int b) { return a * b; }, choose(t)};
  int (Account::*method)(int) = t & 2 ? &Account::deposit : &Account::charge;
  Account account{100};
  for (int i = 0; i < length; ++i)
    value = program[i].op(value, program[i].operand);
  (account.*method)(t);
  out[0] = globalTable[t % 4](t, 9);
  out[1] = constantTable[t % 3] ? constantTable[t % 3](t, 9) : -1;
  out[2] = sharedTable[t % 4](t, 9);
  out[3] = own[t % 2](t, 9);
  out[4] = twice(fromHost, t, 9);
  out[5] = value;
  out[6] = account.balance;
  out[7] = globalTable[t % 4] == fromHost;
}

int main() {
  const Binary host[4] = {add, subtract, blend<3>, blend<5>};
  Binary device[4];
  CK(cudaMemcpyFromSymbol(device, globalTable, sizeof device));
  std::vector<Command> program{{device[3], 4}, {device[1], 11}, {device[2], -6}};
  int *out = upload(std::vector<int>(N * K));
  run<<<1, N>>>(out, device[2], upload(program), program.size());
  auto got = download(out, N * K);
  for (int t = 0; t < N; ++t) {
    const int *g = &got[t * K];
    expect("device table", t, g[0], host[t % 4](t, 9));
    expect("constant table", t, g[1], t % 3 == 0 ? blend<7>(t, 9) : t % 3 == 1 ? -1 : t - 9);
    expect("shared table", t, g[2], host[3 - t % 4](t, 9));
    expect("private table", t, g[3], t % 2 == 0 ? t * 9 : host[t % 3 ? 2 : 0](t, 9));
    expect("argument", t, g[4], blend<3>(blend<3>(t, 9), 9));
    expect("program", t, g[5], blend<3>(blend<5>(t, 4) - 11, -6));
    expect("member pointer", t, g[6], t & 2 ? 100 + t : 100 - 2 * t);
    expect("equality", t, g[7], t % 4 == 2);
  }
  return verdict();
}
