/* Shuffles and matches on the wide route, where a warp is one vector of 32. */
#ifndef CUDASHIM_LANES_WARP_CL
#define CUDASHIM_LANES_WARP_CL
#include <cudashim/lanes.cl>

#define CS_PRESENT(mask, vector) ((vector) & CS_AS(uint, CS_TRUTH(mask)))
#define CS_ONE_LANE(vector, number) ((uint_stash){vector}).lane[number]

/* The directions are by index, up, down and by exclusive or. `b` and `c` are those of PTX's shfl.
 */
CS_OUTLINE uintW cs_lanes_shuffle(int direction, uintW value, uintW b, uintW c) {
  const uintW lane = cs_lane_numbers;
  uintW segment = c >> 8 & 31, first = lane & segment, bound = first | (c & 31 & ~segment);
  b &= 31;
  uintW source = direction == 1   ? lane - b
                 : direction == 2 ? lane + b
                 : direction == 3 ? lane ^ b
                                  : first | (b & ~segment);
  intW beyond = direction == 1 ? CS_AS(int, source) < CS_AS(int, bound)
                               : CS_AS(int, source) > CS_AS(int, bound);
  uint_stash from = {value}, places = {beyond ? lane : source}, to;
#ifdef __AVX2__
  typedef int __attribute__((vector_size(32))) piece;
  for (int i = 0; i < 4; i++) {
    int8 place = ((int8 *)places.lane)[i], picked[4];
    for (int k = 0; k < 4; k++)
      picked[k] = __builtin_astype(
          __builtin_ia32_permvarsi256(((piece *)from.lane)[k], CS_X86(int, 32, place)), int8);
    ((int8 *)to.lane)[i] =
        place << 27 ? (place << 28 ? picked[3] : picked[2]) : (place << 28 ? picked[1] : picked[0]);
  }
#else
  for (int i = 0; i < 32; i++)
    to.lane[i] = from.lane[places.lane[i]];
#endif
  return to.all;
}

CS_OUTLINE uintW cs_lanes_match(ulongW value) {
  ulong_stash values = {value};
  uintW same = 0;
  CS_ROLLED for (uint l = 0; l < 32; l++) same |= CS_TO(uint, value == values.lane[l]) & 1U << l;
  return same;
}

#endif
