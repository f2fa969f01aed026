// Checks cuFFT against a host DFT over ranks, precisions, layouts and placements, at sizes that
// take each of VkFFT's routes. Gaps in the output and the memory around it must be left alone.
#include "../support/check.cuh"

#include <complex>
#include <cufft.h>
#include <cufftXt.h>
#include <string>

using Complex = std::complex<double>;
enum Layout { BASIC, PADDED, INTERLEAVED };
static cudaStream_t stream;

struct Side {
  std::vector<int> n, embed;
  int stride, distance, parts;
  Side(const std::vector<int> &sizes, int last, int pitch, int reals, Layout layout, int batch)
      : n(sizes), embed(sizes), stride(layout == INTERLEAVED ? batch : 1), distance(1),
        parts(reals) {
    n.back() = last, embed.back() = pitch;
    for (int &size : embed)
      size += layout == PADDED ? 2 : 0, distance *= layout == INTERLEAVED ? 1 : size;
  }
  int count() const {
    int all = 1;
    for (int size : n)
      all *= size;
    return all;
  }
  std::vector<int> place(int i) const {
    std::vector<int> at(n.size());
    for (size_t axis = n.size(); axis-- > 0; i /= n[axis])
      at[axis] = i % n[axis];
    return at;
  }
  int real_index(int signal, int i) const {
    const auto at = place(i);
    int index = 0;
    for (size_t axis = 0; axis < n.size(); axis++)
      index = index * embed[axis] + at[axis];
    return (signal * distance + index * stride) * parts;
  }
};

// The signal is a few impulses, or for C2R their spectrum, so that its transform is cheap at any
// size.
struct Impulses {
  Side shape;
  int signal;
  bool real;
  int position(int k) const { return int((k * 2654435761u + signal * 7) % shape.count()); }
  Complex height(int k) const {
    return {std::cos(k + signal), real ? 0 : std::sin(3 * k + signal)};
  }
  Complex sample(int i) const {
    Complex sum;
    for (int k = 0; k < 5; k++)
      sum += position(k) == i ? height(k) : 0;
    return sum;
  }
  Complex bin(const std::vector<int> &frequency, int direction) const {
    Complex sum;
    for (int k = 0; k < 5; k++) {
      const auto at = shape.place(position(k));
      double turns = 0;
      for (size_t axis = 0; axis < at.size(); axis++)
        turns += double(1LL * at[axis] * frequency[axis] % shape.n[axis]) / shape.n[axis];
      sum += height(k) * std::polar(1.0, direction * 2 * M_PI * turns);
    }
    return sum;
  }
};

template <class Real>
void test(cufftType type, std::vector<int> n, int batch, Layout layout, bool in_place,
          int direction = CUFFT_FORWARD) {
  const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z,
             to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
  const int last = n.back(), bins = from_real || to_real ? last / 2 + 1 : last, margin = 4;
  const Side samples(n, last, in_place ? 2 * bins : last, 1, layout, batch),
      spectrum(n, bins, bins, 2, layout, batch);
  Side in = from_real ? samples : spectrum, out = to_real ? samples : spectrum;
  const int reals = 2 * margin + 2 * batch * std::max(spectrum.distance, samples.count());
  direction = to_real ? CUFFT_INVERSE : direction;
  std::vector<Real> input(reals, 77), output(reals, 55);
  for (int signal = 0; signal < batch; signal++)
    for (int i = 0; i < in.count(); i++) {
      const Impulses impulses{samples, signal, from_real || to_real};
      const Complex z = to_real ? impulses.bin(in.place(i), -1) : impulses.sample(i);
      for (int part = 0; part < in.parts; part++)
        input[margin + in.real_index(signal, i) + part] = Real(part ? z.imag() : z.real());
    }

  Real *source = upload(input), *target = in_place ? source : upload(output);
  cufftHandle plan;
  CK(cufftPlanMany(&plan, int(n.size()), n.data(), layout ? in.embed.data() : nullptr, in.stride,
                   in.distance, layout ? out.embed.data() : nullptr, out.stride, out.distance, type,
                   batch));
  CK(cufftSetStream(plan, stream));
  // A plan must follow its arrays from one execution to the next.
  Real *other = upload(input);
  CK(cufftXtExec(plan, other, in_place ? other : upload(output), direction));
  CK(cufftXtExec(plan, source + margin, target + margin, direction));
  auto got = download(target, reals);
  CK(cufftDestroy(plan));

  std::string name = "type " + std::to_string(type) + ", layout " + std::to_string(layout) +
                     (in_place ? ", in place, size" : ", size");
  for (int size : n)
    name += " " + std::to_string(size);
  for (int signal = 0; signal < batch; signal++)
    for (int i = 0; i < out.count(); i++) {
      const Impulses impulses{samples, signal, from_real || to_real};
      const Complex z = to_real ? impulses.sample(i) : impulses.bin(out.place(i), direction);
      for (int part = 0; part < out.parts; part++) {
        Real &value = got[margin + out.real_index(signal, i) + part];
        expect(name.c_str(), i, value / Real(to_real ? out.count() : 1), part ? z.imag() : z.real(),
               sizeof(Real) == 4 ? 2e-5 : 1e-12);
        value = 55;
      }
    }
  for (int i = 0; i < reals; i++)
    if (!in_place || i < margin || i >= reals - margin)
      expect((name + ", gap").c_str(), i, got[i], in_place ? 77 : 55);
  if (!in_place && !to_real)
    expect((name + ", input kept").c_str(), 0, download(source, reals) == input, true);
}

// On some devices no OpenCL buffer stands for such memory.
static void in_mapped_memory() {
  cufftComplex *data;
  cufftHandle plan;
  CK(cudaMallocHost(&data, 12 * sizeof *data));
  for (int i = 0; i < 12; i++)
    data[i] = {2, 0};
  CK(cufftPlan1d(&plan, 12, CUFFT_C2C, 1));
  CK(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
  CK(cudaDeviceSynchronize());
  CK(cudaGetLastError());
  for (int i = 0; i < 12; i++)
    expect("mapped", i, data[i].x, i == 0 ? 24 : 0, 1e-5);
  CK(cufftDestroy(plan));
  CK(cudaFreeHost(data));
}

static void refusals() {
  cufftHandle plan;
  cufftComplex *data = upload(std::vector<cufftComplex>(8));
  EQ(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): it is meant to be.
  EQ(cufftPlan1d(&plan, 8, cufftType(3), 1), CUFFT_INVALID_TYPE);
  CK(cufftPlan1d(&plan, 16, CUFFT_C2C, 1));
#ifdef __CUDASHIM__ // A GPU would fault or overwrite its neighbours here.
  EQ(cufftExecC2C(plan, nullptr, data, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  EQ(cufftExecR2C(plan, &data->x, data), CUFFT_INVALID_TYPE);
#endif
  CK(cufftDestroy(plan));
  EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
}

int main(int argc, char **) {
  CK(cudaStreamCreate(&stream));
  test<float>(CUFFT_C2C, {1}, 3, BASIC, false);
  test<float>(CUFFT_C2C, {131072}, 2, BASIC, false, CUFFT_INVERSE);
  test<float>(CUFFT_C2C, {6, 1, 17}, 2, BASIC, false, CUFFT_INVERSE);
  test<float>(CUFFT_C2C, {12}, 5, INTERLEAVED, true);
  test<double>(CUFFT_Z2Z, {3, 4, 5}, 2, PADDED, false);
  test<float>(CUFFT_R2C, {2}, 3, BASIC, true);
  test<float>(CUFFT_R2C, {5, 8}, 3, BASIC, true);
  test<float>(CUFFT_C2R, {5, 8}, 3, BASIC, true);
  test<float>(CUFFT_C2R, {2, 3, 7}, 2, PADDED, false);
  test<double>(CUFFT_D2Z, {34}, 3, INTERLEAVED, false);
  test<double>(CUFFT_Z2D, {131072}, 1, BASIC, false);
  test<float>(CUFFT_R2C, {64}, 35, BASIC, true);
  test<float>(CUFFT_R2C, {4096}, 3, PADDED, false);
  test<double>(CUFFT_Z2D, {512}, 5, BASIC, false);
  for (int n = 64; argc > 1 && n <= 16384; n *= 2) { // each length is a build of its own
    test<float>(CUFFT_R2C, {n}, 5, BASIC, false);
    test<float>(CUFFT_C2R, {n}, 5, BASIC, true);
    test<double>(CUFFT_D2Z, {n}, 1, BASIC, true);
  }
  in_mapped_memory();
  refusals();
  return verdict();
}
