// Passes random arguments to a kernel, which must see every field as the host set it.
#ifndef TESTS_RANDOM_SIGNATURES_CUH
#define TESTS_RANDOM_SIGNATURES_CUH

#include "harness.cuh"

#include <tuple>

struct Empty {};

template <class T> struct __attribute__((packed)) Packed {
  u8 first;
  T second;
};

// If `Indexed`, a kernel reaches the items by an index that it learns at run time.
template <unsigned Alignment, unsigned Count, bool Indexed, class Item, class Last>
struct alignas(Alignment) alignas(Item) alignas(Last) Row {
  Item items[Count];
  Last last;
};

// Each gives a copy in which every field has been through `visit`.
template <class Visit> struct Fields {
  Visit visit;
  unsigned zero;
  template <class T> BOTH T operator()(const T &scalar) { return visit(scalar); }
  BOTH char *operator()(char *pointer) { return (char *)visit(u64(pointer)); }
  BOTH Empty operator()(const Empty &) { return {}; }
  BOTH char3 operator()(const char3 &v) { return {visit(v.x), visit(v.y), visit(v.z)}; }
  BOTH float4 operator()(const float4 &v) {
    return {visit(v.x), visit(v.y), visit(v.z), visit(v.w)};
  }
  template <class T> BOTH Packed<T> operator()(const Packed<T> &packed) {
    return {visit(packed.first), visit(T(packed.second))};
  }
  template <unsigned A, unsigned Count, bool Indexed, class Item, class Last>
  BOTH auto operator()(const Row<A, Count, Indexed, Item, Last> &row) {
    Row<A, Count, Indexed, Item, Last> copy;
    for (unsigned i = 0; i < Count; ++i)
      copy.items[i] = (*this)(row.items[Indexed ? i + zero : i]);
    copy.last = (*this)(row.last);
    return copy;
  }
};

template <class... T> BOTH u64 digestOf(unsigned zero, const T &...arguments) {
  Fields<Digest> fields{{}, zero};
  (fields(arguments), ...);
  return fields.visit.value;
}

__device__ u64 received;

template <class... T> __global__ void receive(T... arguments) {
  received = digestOf(threadIdx.x, arguments...);
}

template <class... T> void compareSignature(u64 seed) {
  Fields<Source> fill{Source(u32(seed)), 0};
  const std::tuple<T...> all{fill(T{})...};
  std::apply(
      [seed](const T &...arguments) {
        u64 got;
        receive<T...><<<1, 1>>>(arguments...);
        CK(cudaGetLastError());
        CK(cudaMemcpyFromSymbol(&got, received, sizeof got));
        if (got != digestOf(0, arguments...))
          fail("seed %llu: a kernel's arguments differ", static_cast<unsigned long long>(seed));
      },
      all);
}

#endif
