/* Fills an array with random values: a work-item for each lane. The build defines ENGINE and KIND,
 * and NEEDS_DOUBLES where they do. */
#if NEEDS_DOUBLES && !CS_FP64
#error "this generator or distribution needs a device with double precision"
#endif

__kernel void fill(__global cs_lane *lanes, cs_fill request, __global const unsigned *table,
                   __global void *out) {
  const ulong first = get_global_id(0), turns = cs_turns(ENGINE, KIND, &request);
  if (first >= request.lanes || first >= turns)
    return;
  __global cs_lane *home = lanes + (request.next + first) % request.lanes;
  cs_lane lane = *home;
#if !CS_CPU /* a GPU has only these few work-items to hide its latency with */
#pragma unroll 4
#endif
  for (ulong turn = first; turn < turns; turn += request.lanes)
    cs_take_turn(ENGINE, KIND, &lane, &request, turn, table, out);
  *home = lane;
}
