// Checks a bitonic sort of padded records that mixes shared-memory stages with global merge steps.
#include "../support/check.cuh"

#include <algorithm>

#define COUNT 1900
#define PADDED 2048
#define TILE 256

struct Record {
  float score;
  short id;
  __host__ __device__ bool operator<(const Record &o) const {
    return score < o.score || (score == o.score && id < o.id);
  }
};

__device__ inline void order(Record &a, Record &b, bool ascending) {
  if (ascending ? b < a : a < b) {
    Record t = a;
    a = b;
    b = t;
  }
}

__global__ void local_stages(Record *data, unsigned first_run, unsigned last_run) {
  extern __shared__ Record tile[];
  unsigned t = threadIdx.x, base = blockIdx.x * TILE;
  tile[t] = data[base + t];
  tile[t + TILE / 2] = data[base + t + TILE / 2];
  for (unsigned run = first_run; run <= last_run; run <<= 1) {
    for (unsigned gap = min(run, TILE) / 2; gap > 0; gap >>= 1) {
      __syncthreads();
      unsigned low = 2 * t - (t & (gap - 1));
      order(tile[low], tile[low + gap], ((base + low) & run) == 0);
    }
  }
  __syncthreads();
  data[base + t] = tile[t];
  data[base + t + TILE / 2] = tile[t + TILE / 2];
}

__global__ void global_step(Record *data, unsigned run, unsigned gap) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ gap;
  if (partner > i)
    order(data[i], data[partner], (i & run) == 0);
}

int main() {
  std::vector<Record> records(PADDED);
  for (int i = 0; i < PADDED; i++)
    records[i] = {i < COUNT ? (i * 7919 % 613 - 300) * 0.37f : INFINITY, short(1000 - i)};
  records[77].score = -INFINITY;
  Record *data = upload(records);
  size_t bytes = TILE * sizeof(Record);
  local_stages<<<PADDED / TILE, TILE / 2, bytes>>>(data, 2, TILE);
  for (unsigned run = 2 * TILE; run <= PADDED; run <<= 1) {
    for (unsigned gap = run / 2; gap >= TILE; gap >>= 1)
      global_step<<<PADDED / 64, 64>>>(data, run, gap);
    local_stages<<<PADDED / TILE, TILE / 2, bytes>>>(data, run, run);
  }
  std::vector<Record> got = download(data, PADDED);
  std::sort(records.begin(), records.end());
  for (int i = 0; i < PADDED; i++) {
    expect("id", i, got[i].id, records[i].id);
    expect("score matches", i, got[i].score == records[i].score, true);
  }
  return verdict();
}
