/* The quick probe of a new driver. Each check is built alone, and runs as one work-group of 64.
 * words[i] comes as i, and leaves as 1 if work-item i saw what it should. */
#include <cudashim/atomic.cl>
#include <cudashim/waves.cl>

CS_KERNEL void cs_probe(global uint *words, local uint *argument) {
  uint own = get_local_id(0), value = words[own];
  bool right;
#if defined(PROBE_BASICS) || defined(PROBE_LOCAL_ARGUMENT)
  local uint row[64], sum;
  row[own] = value, argument[own] = 3 * value, sum = 0;
  cs_sync_block();
  cs_atomic_add_uint_local(&sum, value);
  cs_sync_block();
  right = row[63 - own] == 63 - own && argument[own ^ 1] == 3 * (own ^ 1) && sum == 2016 &&
          (value * 0x100000001UL) / 0x100000001UL == own;
#elif defined(PROBE_SUBNORMALS)
  right = as_uint(as_float(value) * value) == own * own &&
          as_uint((value + 1) * 0x1p-135f) == (own + 1) << 14 &&
          as_uint(as_float(value + 0x1000000) / 8) != 0;
#elif defined(PROBE_DOUBLES)
  double root = sqrt((value + 0x1p26) * (value + 0x1p26));
  right = root == own + 0x1p26 && fma(root, 0x1p-70 + 0x1p-122, -root * 0x1p-70) == root * 0x1p-122;
#elif defined(PROBE_ATOMICS64)
  local ulong sum;
  sum = 0;
  cs_sync_block();
  cs_atomic_add_ulong_local(&sum, (ulong)value << 27);
  cs_sync_block();
  right = sum == 2016UL << 27;
#elif defined(PROBE_WAVES)
  uint lane = cs_waves_lane() % 32, present = cs_waves_ballot(1);
  right = present != ~0U; /* Each build is checked for its size. */
  if (lane % 4 == 3 || value > 64)
    right = true;
  else if (!right)
    right = (cs_waves_ballot(lane % 2) == 0x22222222) &
            (cs_waves_shuffle(CS_SHUFFLE_XOR, lane + 1, 17, 31) ==
             (lane % 4 == 2 ? 0 : (lane ^ 17) + 1));
#endif
  words[own] = right;
}
