/* Fills an array with random values. The build defines ENGINE, KIND and LANES, and WANT_ with the
 * name of the one kernel that it needs. */

/* A work-item for each lane. */
#ifdef WANT_fill
__kernel void fill(__global cs_lane *lanes, cs_fill request, __global const unsigned *table,
                   __global void *out) {
  const ulong first = get_global_id(0), turns = cs_turns(ENGINE, KIND, &request);
  if (first >= request.lanes || first >= turns)
    return;
  __global cs_lane *home = lanes + (request.next + first) % request.lanes;
  cs_lane lane = *home;
  /* Only the call's first and last turns can reach outside the array. The runs between them are
   * straight code, because a GPU has only these few work-items to hide its latency with. */
  enum { RUN = CS_CPU || (KIND != CS_WORDS && KIND != CS_UNIFORM) ? 2 : 20 };
  for (ulong turn = first; turn < turns; turn += request.lanes) {
    for (; turn > first && turn + RUN * request.lanes < turns; turn += RUN * request.lanes)
#pragma unroll
      for (uint i = 0; i < RUN; i++)
        cs_take_turn(ENGINE, KIND, &lane, &request, turn + i * LANES, 1, table, out);
    cs_take_turn(ENGINE, KIND, &lane, &request, turn, 0, table, out);
  }
  *home = lane;
}
#endif

/* A work-group for each twister that has a round to make. PoCL 6's compiler crashes on its local
 * memory, so there one work-item does all, in private memory. */
#ifdef WANT_twist
#ifdef CS_SERIAL_BLOCKS
#define TWIST_ITEMS 1
#define TWIST_MEET()
#else
#define TWIST_ITEMS CS_ROUND
#define TWIST_MEET() barrier(CLK_LOCAL_MEM_FENCE)
#endif
__kernel void twist(__global cs_twister *twisters, cs_fill request, __global const unsigned *table,
                    __global void *out) {
  CS_LOCAL cs_twister twister;
  const uint me = get_local_id(0), size = sizeof twister / sizeof(uint);
  ulong round = request.first / CS_ROUND + get_group_id(0), own = round / request.lanes;
  __global uint *home = (__global uint *)(twisters + round % request.lanes);
  if (TWIST_ITEMS == 1 && me)
    return;
  for (uint i = me; i < size; i += TWIST_ITEMS)
    ((CS_LOCAL uint *)&twister)[i] = home[i];
  TWIST_MEET();
  do {
    for (uint turn = 0; turn < CS_ROUND / TWIST_ITEMS; turn++)
      cs_twist(KIND, &twister, &request, round, own, me + turn, table, out);
    TWIST_MEET();
    round += request.lanes, own++;
  } while (round * CS_ROUND < request.first + request.count);
  for (uint i = me; i < size; i += TWIST_ITEMS)
    home[i] = ((CS_LOCAL uint *)&twister)[i];
}
#endif

/* The first axis has a power of two of work-items for the points, and the second the dimensions. */
#ifdef WANT_walk
__kernel void walk(__global const cs_dimension *dimensions, cs_fill request,
                   __global const unsigned *table, __global void *out) {
  cs_walk(ENGINE, KIND, dimensions, get_global_id(1), &request, get_global_id(0),
          get_global_size(0), table, out);
}
#endif
