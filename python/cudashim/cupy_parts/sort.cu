/* One pass of a radix sort. Each block counts the digits in its tile of the keys, and then moves
 * the keys, and their values if there are any, to where the counts say. counts[digit * blocks +
 * block] is a tile's count. thrust.py defines the macros.
 *
 * SERIAL is for a CPU: a block is one thread, with a tile for each core. */
typedef unsigned BITS Bits;
typedef long Value;
constexpr int DIGITS = 1 << DIGIT_BITS;

/* The digit of a number that orders the keys. Both zeros are equal, and so are all NaNs. */
__device__ unsigned digit_of(Bits key, int shift) {
  constexpr Bits sign = Bits(1) << (8 * sizeof(Bits) - 1), all = Bits(~Bits(0));
  Bits magnitude = key & ~sign, rank = IS_SIGNED ? key ^ sign : key;
  if (INFINITY_BITS)
    rank = key & sign ? sign - magnitude : sign + magnitude;
  if (DESCENDING)
    rank = ~rank;
  if (INFINITY_BITS && magnitude > Bits(INFINITY_BITS))
    rank = all;
  return rank >> shift & (DIGITS - 1);
}

extern "C" __global__ void count(const Bits *keys, long size, long tile, long shift,
                                 unsigned *counts) {
  __shared__ unsigned found[DIGITS];
  long first = blockIdx.x * tile, end = min(first + tile, size);
#if SERIAL
  for (int digit = 0; digit < DIGITS; digit++)
    found[digit] = 0;
  for (long i = first; i < end; i++)
    found[digit_of(keys[i], shift)]++;
  for (int digit = 0; digit < DIGITS; digit++)
    counts[digit * gridDim.x + blockIdx.x] = found[digit];
#else
  found[threadIdx.x] = 0;
  __syncthreads();
  Bits mine[ITEMS];
  first += threadIdx.x;
#pragma unroll
  for (int item = 0; item < ITEMS; item++)
    mine[item] = first + item * DIGITS < end ? keys[first + item * DIGITS] : 0;
#pragma unroll
  for (int item = 0; item < ITEMS; item++)
    if (first + item * DIGITS < end)
      atomicAdd(&found[digit_of(mine[item], shift)], 1);
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = found[threadIdx.x];
#endif
}

#if SERIAL
extern "C" __global__ void scatter(const Bits *keys, const Value *values, Bits *sorted,
                                   Value *sorted_values, long size, long tile, long shift,
                                   const unsigned *counts) {
  __shared__ unsigned next[DIGITS];
  unsigned before = 0;
  for (int digit = 0; digit < DIGITS; digit++)
    for (unsigned block = 0; block < gridDim.x; block++) {
      if (block == blockIdx.x)
        next[digit] = before;
      before += counts[digit * gridDim.x + block];
    }
  for (long i = blockIdx.x * tile, end = min(i + tile, size); i < end; i++) {
    Bits key = keys[i];
    unsigned place = next[digit_of(key, shift)]++;
    sorted[place] = key;
    if (values)
      sorted_values[place] = values[i];
  }
}
#else
/* A block has a thread for each digit. */
constexpr int WARPS = DIGITS / 32, TILE = DIGITS * ITEMS;

__device__ unsigned sum_of_earlier_threads(unsigned value) {
  __shared__ unsigned of_warp[WARPS];
  unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = value;
  for (int step = 1; step < 32; step *= 2) {
    unsigned below = __shfl_up_sync(~0u, sum, step);
    sum += lane >= step ? below : 0;
  }
  __syncthreads();
  if (lane == 31)
    of_warp[warp] = sum;
  __syncthreads();
  for (int other = 0; other < WARPS; other++)
    sum += other < warp ? of_warp[other] : 0;
  return sum - value;
}

/* A block for each digit turns its counts into those of the earlier tiles, and puts their total
 * after the table. */
extern "C" __global__ void offsets(unsigned *counts, long blocks) {
  unsigned *row = counts + blockIdx.x * blocks, sum = 0;
  long share = (blocks + DIGITS - 1) / DIGITS, first = threadIdx.x * share,
       end = min(first + share, blocks);
  for (long i = first; i < end; i++)
    sum += row[i];
  sum = sum_of_earlier_threads(sum);
  for (long i = first; i < end; i++) {
    unsigned own = row[i];
    row[i] = sum;
    sum += own;
  }
  if (threadIdx.x == DIGITS - 1)
    counts[DIGITS * blocks + blockIdx.x] = sum;
}

/* The tile is first sorted in shared memory, so that neighbours write to neighbouring places. */
extern "C" __global__ void __launch_bounds__(DIGITS)
    scatter(const Bits *keys, const Value *values, Bits *sorted, Value *sorted_values, long size,
            long, long shift, const unsigned *counts) {
  __shared__ unsigned short seen[WARPS][DIGITS], origin[TILE];
  __shared__ unsigned destination[DIGITS];
  __shared__ Bits staged[TILE];
  long first = long(blockIdx.x) * TILE;
  int length = min(size - first, long(TILE)), lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int start = warp * 32 * ITEMS + lane;
  unsigned of_digit = counts[DIGITS * gridDim.x + threadIdx.x],
           in_earlier_tiles = counts[threadIdx.x * gridDim.x + blockIdx.x];
  Bits mine[ITEMS];
  unsigned rank[ITEMS];
#pragma unroll
  for (int item = 0; item < ITEMS; item++)
    mine[item] = start + item * 32 < length ? keys[first + start + item * 32] : 0;
  for (int other = 0; other < WARPS; other++)
    seen[other][threadIdx.x] = 0;
  __syncthreads();

  /* Places past the end have the last digit, so they stay past the end. */
#pragma unroll
  for (int item = 0; item < ITEMS; item++) {
    unsigned digit = start + item * 32 < length ? digit_of(mine[item], shift) : DIGITS - 1;
    unsigned alike = ~0u;
#pragma unroll
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
      bool set = digit >> bit & 1;
      alike &= __ballot_sync(~0u, set) ^ (set ? 0 : ~0u);
    }
    unsigned earlier = seen[warp][digit] + __popc(alike & ((1u << lane) - 1));
    __syncwarp();
    if (alike >> lane == 1)
      seen[warp][digit] = earlier + 1;
    __syncwarp();
    rank[item] = digit << 16 | earlier;
  }
  __syncthreads();

  unsigned total = 0;
  for (int other = 0; other < WARPS; other++)
    total += seen[other][threadIdx.x];
  unsigned place = sum_of_earlier_threads(total);
  destination[threadIdx.x] = sum_of_earlier_threads(of_digit) + in_earlier_tiles - place;
  for (int other = 0; other < WARPS; other++) {
    unsigned own = seen[other][threadIdx.x];
    seen[other][threadIdx.x] = place;
    place += own;
  }
  __syncthreads();

#pragma unroll
  for (int item = 0; item < ITEMS; item++) {
    unsigned at = seen[warp][rank[item] >> 16] + (rank[item] & 0xffff);
    staged[at] = mine[item];
    if (values)
      origin[at] = start + item * 32;
  }
  __syncthreads();
  for (int at = threadIdx.x; at < length; at += DIGITS) {
    unsigned to = destination[digit_of(staged[at], shift)] + at;
    sorted[to] = staged[at];
    if (values)
      sorted_values[to] = values[first + origin[at]];
  }
}
#endif
