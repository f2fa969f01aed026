// Checks pointers that are linked, stored, null, astray, made from integers or private, several
// names for dynamic shared memory, and arguments beyond what OpenCL can pass.
#include "../support/check.cuh"

#include <cstdint>

struct Link {
  Link *next;
  int value;
};

__global__ void link_up(Link **slots, Link **head, int count) {
  for (int i = 0; i < count; i++) {
    *slots[i] = Link{*head, i * i};
    *head = slots[i];
  }
}

__global__ void walk(Link *const *head, int *sums) {
  int sum = 0, skip = int(threadIdx.x);
  for (const Link *link = *head; link; link = link->next)
    sum += skip-- > 0 ? 0 : link->value;
  sums[threadIdx.x] = sum;
}

static void linked_list() {
  std::vector<Link *> slots(6);
  for (Link *&slot : slots)
    CK(cudaMalloc(&slot, (&slot - slots.data()) % 2 ? sizeof(Link) : 3 << 20));
  Link **head = upload(std::vector<Link *>{nullptr});
  int *sums = upload(std::vector<int>(7));
  link_up<<<1, 1>>>(upload(slots), head, 6);
  walk<<<1, 7>>>(head, sums);
  const int want[] = {55, 30, 14, 5, 1, 0, 0};
  auto got = download(sums, 7);
  for (int i = 0; i < 7; i++)
    expect("list", i, got[i], want[i]);
  expect("head", 0, download(head, 1)[0] == slots[5], true);
}

__global__ void edges(const int *begin, const int *end, const int *before, const int *none,
                      int *out) {
  int sum = 0;
  for (const int *p = begin; p != end; p++)
    sum += *p;
  out[0] = sum;
  out[1] = before[1];
  out[2] = (none ? *none : -1) * (before == nullptr ? 2 : 1);
  out[3] = int(end - begin);
}

struct Astray {
  const int *far;
  uintptr_t number;
};

__global__ void from_integers(Astray a, long back, int *out, uintptr_t *address) {
  out[0] = a.far[back];
  out[1] = *reinterpret_cast<const int *>(a.number + 8);
  out[2] = *reinterpret_cast<const int *>((uintptr_t(a.far + back + 1) + 15) & ~uintptr_t(15));
  *address = uintptr_t(out + 3);
}

static void odd_arguments() {
  int *data = upload(std::vector<int>{3, 5, 7, 11, 13}), *out = upload(std::vector<int>(4));
  edges<<<1, 1>>>(data, data + 5, data - 1, nullptr, out);
  const int want[] = {39, 3, -1, 5};
  auto got = download(out, 4);
  for (int i = 0; i < 4; i++)
    expect("edges", i, got[i], want[i]);

  const long far = 1L << 33;
  uintptr_t *address = upload(std::vector<uintptr_t>(1));
  from_integers<<<1, 1>>>({data - far, uintptr_t(data)}, far, out, address);
  const int from_numbers[] = {3, 7, 13};
  got = download(out, 3);
  for (int i = 0; i < 3; i++)
    expect("integers", i, got[i], from_numbers[i]);
  expect("address", 0, download(address, 1)[0], uintptr_t(out + 3));
}

constexpr int T = 64;

__device__ __noinline__ unsigned shared_byte(int at) {
  extern __shared__ unsigned char bytes[];
  return bytes[at];
}
template <class V> __device__ V *shared_as() {
  extern __shared__ double doubles[];
  return reinterpret_cast<V *>(doubles);
}

// A private array is reached only through pointers that wait in shared memory over a barrier.
__global__ void aliases(int *out, int step) {
  extern __shared__ unsigned words[];
  __shared__ int *kept[T];
  int t = int(threadIdx.x), own[5];
  for (int i = 0; i < 5; i++)
    own[i * step % 5] = 100 * t + i;
  kept[t] = &own[t % 5];
  words[t] = 0x01020304U + t;
  __syncthreads();
  const unsigned *maybe = t % 2 ? words : nullptr;
  out[4 * t] = int(shared_byte(4 * (T - 1 - t)));
  out[4 * t + 1] = shared_as<short>()[2 * t + 1];
  *kept[t] += 7;
  __syncthreads();
  out[4 * t + 2] = *kept[t] + 1000 * __isLocal(kept[t]) + 2000 * __isShared(words + t) +
                   4000 * __isGlobal(out) + 8000 * __isGlobal(kept[t]);
  out[4 * t + 3] = maybe ? int(maybe[step] & 255) : -1;
}

static void shared_and_private() {
  int *out = upload(std::vector<int>(4 * T));
  aliases<<<1, T, T * sizeof(unsigned)>>>(out, 1);
  auto got = download(out, 4 * T);
  for (int t = 0; t < T; t++) {
    expect("byte", t, got[4 * t], 4 + T - 1 - t);
    expect("short", t, got[4 * t + 1], 0x0102);
    expect("private", t, got[4 * t + 2], 100 * t + t % 5 + 7 + 7000);
    expect("maybe null", t, got[4 * t + 3], t % 2 ? 5 : -1);
  }
}

struct Table {
  int values[900];
  int *out;
};
struct alignas(64) Aligned {
  double value;
};
struct Empty {};

__global__ void large(char first, Table table, Empty, Aligned aligned, bool change, short last) {
  int t = int(threadIdx.x);
  if (change)
    table.values[t * 14] += t;
  table.out[t] = table.values[t * 14] + table.values[0] + first + last + int(aligned.value);
}

template <class... Pointers> __global__ void many(int *out, Pointers... pointers) {
  int weight = 0;
  *out = 0;
  ((*out += ++weight * *pointers), ...);
}
template <size_t... I> void launch_many(int *out, int *data, std::index_sequence<I...>) {
  many<<<1, 1>>>(out, (data + I)...);
}

static void large_arguments() {
  Table table{};
  for (int i = 0; i < 900; i++)
    table.values[i] = 3 * i + 1;
  table.out = upload(std::vector<int>(T));
  for (bool change : {false, true}) {
    large<<<1, T>>>(5, table, {}, {1000}, change, -300);
    auto got = download(table.out, T);
    for (int t = 0; t < T; t++)
      expect("large", t, got[t], 42 * t + 1 + change * t + 1 + 705);
  }
  int want = 0;
  for (int i = 0; i < 80; i++)
    want += (i + 1) * table.values[i];
  launch_many(table.out, upload(std::vector<int>(table.values, table.values + 80)),
              std::make_index_sequence<80>());
  expect("many", 0, download(table.out, 1)[0], want);
}

int main() {
  linked_list();
  odd_arguments();
  shared_and_private();
  large_arguments();
  return verdict();
}
