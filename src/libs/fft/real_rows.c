/* Which plans real_rows.cl serves, its table, and its launch. VkFFT is only as fast on real rows if
 * it transforms two at once, and a row's result would then depend on its neighbour. */
#include "plan.h"

#include "../common/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_ITEMS = 64, LEAST_POINTS = 32 };

static size_t point_size(const cs_plan *plan) { return cs_is_wide(plan) ? 16 : 8; }

static bool serves(const cs_plan *plan) {
  const cs_long length = plan->size[CS_LAST], points = length / 2;
  return plan->in.parts != plan->out.parts && plan->size[1] * plan->size[2] == 1 &&
         (length & (length - 1)) == 0 && points >= LEAST_POINTS &&
         points * point_size(plan) <= (cs_lib_device().ptx ? 32 << 10 : 16 << 10);
}

static void set_root(const cs_plan *plan, void *table, int at, int turns, int whole) {
  const double angle = -2 * M_PI * turns / whole, parts[] = {cos(angle), sin(angle)};
  for (int part = 0; part < 2; part++)
    if (cs_is_wide(plan))
      ((double *)table)[2 * at + part] = parts[part];
    else
      ((float *)table)[2 * at + part] = (float)parts[part];
}

cufftResult cs_real_rows_prepare(cs_plan *plan) {
  if (!serves(plan))
    return CUFFT_SUCCESS;
  const int points = (int)plan->size[CS_LAST] / 2;
  const size_t bytes = point_size(plan) * 3 * points;
  void *table = calloc(1, bytes);
  if (!table)
    return CUFFT_ALLOC_FAILED;
  for (int done = CS_OWN_POINTS; done < points; done *= CS_OWN_POINTS) {
    const int joined = done * CS_OWN_POINTS < points ? done * CS_OWN_POINTS : points;
    for (int at = 0; at < joined; at++)
      set_root(plan, table, joined + at, at / done * (at % done), joined);
  }
  for (int k = 0; k < points; k++)
    set_root(plan, table, 2 * points + k, k, 2 * points);
  /* A stream of its own waits for none of the program's work. */
  cudaStream_t stream = NULL;
  const bool failed = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) ||
                      cudaMallocAsync(&plan->roots, bytes, stream) ||
                      cudaMemcpyAsync(plan->roots, table, bytes, cudaMemcpyHostToDevice, stream) ||
                      cudaStreamSynchronize(stream);
  if (stream)
    cudaStreamDestroy(stream);
  free(table);
  return failed ? CUFFT_ALLOC_FAILED : CUFFT_SUCCESS;
}

/* In reals. */
static cs_long row_step(const cs_layout *layout) {
  return layout->size[0] > 1 ? layout->step[0] * layout->parts : 0;
}

static bool holds_points(const cs_plan *plan, cs_signals side) {
  return side.layout.step[CS_LAST] == 1 && row_step(&side.layout) % 2 == 0 &&
         (uintptr_t)side.data % point_size(plan) == 0;
}

bool cs_real_rows_reach(const cs_plan *plan, cs_signals in, cs_signals out) {
  return plan->roots && holds_points(plan, in) && holds_points(plan, out) &&
         (in.data != out.data || row_step(&in.layout) == row_step(&out.layout));
}

cufftResult cs_real_rows_run(const cs_plan *plan, cs_signals in, cs_signals out) {
  const cs_long count = plan->size[0];
  const cs_long in_step = row_step(&in.layout) / 2, out_step = row_step(&out.layout) / 2;
  const int points = (int)plan->size[CS_LAST] / 2, items = points / CS_OWN_POINTS;
  const int rows = items < LEAST_ITEMS ? LEAST_ITEMS / items : 1;
  char options[96];
  snprintf(options, sizeof options, "-DREAL=%s -DPOINTS=%d -DROWS=%d -DINVERSE=%d",
           cs_is_wide(plan) ? "double" : "float", points, rows, plan->out.parts == 1);
  const cudashimArg arguments[] = {CUDASHIM_POINTER(in.data),  CUDASHIM_VALUE(in_step),
                                   CUDASHIM_POINTER(out.data), CUDASHIM_VALUE(out_step),
                                   CUDASHIM_VALUE(count),      CUDASHIM_POINTER(plan->roots)};
  return cs_lib_run((cs_lib_launch){"real_rows",
                                    options,
                                    {(count - 1) / rows + 1, 1, 1},
                                    {rows * items, 1, 1},
                                    arguments,
                                    CS_COUNT(arguments),
                                    plan->stream,
                                    0})
             ? CUFFT_EXEC_FAILED
             : CUFFT_SUCCESS;
}
