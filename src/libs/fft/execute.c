/* Runs a plan. VkFFT transforms dense arrays, in the user's memory where that is dense already.
 * Any other layout is rearranged on the way in or out, through a temporary if need be. */
#include "plan.h"

#include "../common/support.h"

static size_t bytes_of(const cs_plan *plan, const cs_layout *layout) {
  size_t last = 0;
  for (int axis = 0; axis < CS_AXES; axis++)
    last += (layout->size[axis] - 1) * layout->step[axis];
  return (last + 1) * layout->parts * (cs_is_wide(plan) ? 8 : 4);
}

static bool same_layout(const cs_layout *a, const cs_layout *b) {
  for (int axis = 0; axis < CS_AXES; axis++)
    if (a->size[axis] != b->size[axis] || (a->size[axis] > 1 && a->step[axis] != b->step[axis]))
      return false;
  return a->parts == b->parts;
}

dim3 cs_block_over(const cs_layout *layout) {
  return layout->size[CS_LAST] > 64 ? (dim3){128, 1, 1} : (dim3){16, 8, 1};
}

dim3 cs_grid_over(const cs_layout *layout, dim3 block) {
  const cs_long *size = layout->size;
  return (dim3){cs_lib_blocks(size[CS_LAST], 4 * block.x),
                cs_lib_blocks(size[0] * size[1] * size[2], block.y), 1};
}

/* Does nothing if the signals are there already. */
static cufftResult rearrange(const cs_plan *plan, cs_signals from, cs_signals to) {
  if (from.data == to.data)
    return CUFFT_SUCCESS;
  const dim3 block = cs_block_over(&to.layout), grid = cs_grid_over(&to.layout, block);
  const cudashimArg arguments[] = {CUDASHIM_VALUE(from.layout), CUDASHIM_POINTER(from.data),
                                   CUDASHIM_VALUE(to.layout), CUDASHIM_POINTER(to.data)};
  return cs_lib_run((cs_lib_launch){"rearrange",
                                    cs_is_wide(plan) ? "-DREAL=double" : "-DREAL=float", grid,
                                    block, arguments, CS_COUNT(arguments), plan->stream, 0})
             ? CUFFT_EXEC_FAILED
             : CUFFT_SUCCESS;
}

static cufftResult build(cs_plan *plan, bool real, bool inverse, bool in_place) {
  const cs_long *size = plan->size;
  cs_transform **built = &plan->transforms[inverse][in_place];
  return *built
             ? CUFFT_SUCCESS
             : cs_transform_create(built, (cs_transform_kind){{size[0], size[1], size[2], size[3]},
                                                              cs_is_wide(plan),
                                                              real,
                                                              inverse,
                                                              in_place});
}

/* Whether to use VkFFT's real transform. Any other real signal is done as a whole complex one. */
static bool takes_real_route(cs_plan *plan, bool inverse) {
  const cs_long length = plan->size[CS_LAST];
  if (plan->in.parts == plan->out.parts || length % 2 != 0 || length == 2 || plan->rows_too_long)
    return false;
  plan->rows_too_long = build(plan, true, inverse, true) == CUFFT_NOT_IMPLEMENTED;
  return !plan->rows_too_long;
}

static cufftResult run(cs_plan *plan, cs_signals in, cs_signals out, bool inverse) {
  if (cs_real_rows_reach(plan, in, out))
    return cs_real_rows_run(plan, in, out);
  const cs_long length = plan->size[CS_LAST];
  const bool complex = in.layout.parts == out.layout.parts, real = takes_real_route(plan, inverse);
  const bool trivial = plan->size[1] * plan->size[2] * length == 1;
  const cs_long bins = real ? length / 2 + 1 : length;
  const cs_layout spectrum = cs_dense_layout(plan->size, bins, bins, 2);
  const cs_layout samples = real ? cs_dense_layout(plan->size, length, 2 * bins, 1) : spectrum;
  cs_signals before = {out.data, inverse ? spectrum : samples};
  cs_signals after = {out.data, inverse ? samples : spectrum};

  const size_t bytes = bytes_of(plan, &spectrum);
  const bool ready = same_layout(&in.layout, &before.layout);
  /* The padding of real rows is the library's to use only when they replace their spectrum. */
  const bool in_output = same_layout(&out.layout, &after.layout) &&
                         (in.data == out.data ? ready : out.layout.parts == 2) &&
                         cs_transform_reaches(out.data, bytes, cs_is_wide(plan));
  void *temporary = NULL;
  if (!in_output) {
    if (cudaMallocAsync(&temporary, bytes, plan->stream))
      return CUFFT_ALLOC_FAILED;
    before.data = after.data = temporary;
  }
  if (complex && ready && !trivial && cs_transform_reaches(in.data, bytes, cs_is_wide(plan)))
    before.data = in.data;

  const bool in_place = before.data == after.data;
  cufftResult result = trivial ? CUFFT_SUCCESS : build(plan, real, inverse, in_place);
  if (!result)
    result = rearrange(plan, in, before);
  if (!result && !trivial)
    result = cs_transform_run(plan->transforms[inverse][in_place], before.data, after.data,
                              plan->stream);
  if (!result)
    result = rearrange(plan, after, out);
  if (temporary)
    cudaFreeAsync(temporary, plan->stream);
  return result;
}

/* Where a side has a callback, replaces it by a dense temporary. */
static cufftResult stand_in(const cs_plan *plan, const cs_callback *callback, cs_signals *side,
                            void **temporary) {
  if (!callback->kernel)
    return CUFFT_SUCCESS;
  const cs_long length = side->layout.size[CS_LAST];
  side->layout = cs_dense_layout(plan->size, length, length, (int)side->layout.parts);
  if (cudaMallocAsync(temporary, bytes_of(plan, &side->layout), plan->stream))
    return CUFFT_ALLOC_FAILED;
  side->data = *temporary;
  return CUFFT_SUCCESS;
}

static cufftResult run_with_callbacks(cs_plan *plan, cs_signals in, cs_signals out, bool inverse) {
  cs_signals from = in, to = out;
  void *loaded = NULL, *to_store = NULL;
  cufftResult result = stand_in(plan, &plan->load, &from, &loaded);
  if (!result)
    result = stand_in(plan, &plan->store, &to, &to_store);
  if (!result && loaded)
    result = cs_call_back(&plan->load, &in.layout, in.data, loaded, plan->stream);
  if (!result)
    result = run(plan, from, to, inverse);
  if (!result && to_store)
    result = cs_call_back(&plan->store, &out.layout, out.data, to_store, plan->stream);
  if (loaded)
    cudaFreeAsync(loaded, plan->stream);
  if (to_store)
    cudaFreeAsync(to_store, plan->stream);
  return result;
}

static cufftResult execute(cufftHandle handle, cufftType type, void *in, void *out, int direction) {
  cs_plan *plan = cs_plan_of(handle);
  if (!plan || !plan->type)
    return CUFFT_INVALID_PLAN;
  if (type != plan->type) {
    cs_lib_explain("cuFFT: the plan was made for another type of transform");
    return CUFFT_INVALID_TYPE;
  }
  if (cs_is_wide(plan) && cs_lib_refuses_doubles())
    return CUFFT_NOT_SUPPORTED;
  cs_signals sides[2] = {{in, plan->in}, {out, plan->out}};
  if (plan->in.parts != plan->out.parts)
    direction = plan->in.parts == 1 ? CUFFT_FORWARD : CUFFT_INVERSE;
  if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
    return CUFFT_INVALID_VALUE;
  const cs_long length = plan->size[CS_LAST];
  for (cs_signals *side = sides; side < sides + 2; side++) {
    if (plan->basic && in == out && side->layout.parts == 1)
      side->layout = cs_dense_layout(plan->size, length, length / 2 * 2 + 2, 1);
    /* Only a callback knows what its data is. */
    const bool own = !(side == sides ? plan->load : plan->store).kernel;
    if (own && bytes_of(plan, &side->layout) > cs_lib_locate(side->data).room) {
      cs_lib_explain("cuFFT: %p is not device memory of the plan's size", side->data);
      return CUFFT_INVALID_VALUE;
    }
  }
  return run_with_callbacks(plan, sides[0], sides[1], direction == CUFFT_INVERSE);
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction) {
  return execute(handle, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out) {
  return execute(handle, CUFFT_R2C, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out) {
  return execute(handle, CUFFT_C2R, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction) {
  return execute(handle, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out) {
  return execute(handle, CUFFT_D2Z, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out) {
  return execute(handle, CUFFT_Z2D, in, out, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle handle, void *in, void *out, int direction) {
  const cs_plan *plan = cs_plan_of(handle);
  return plan ? execute(handle, plan->type, in, out, direction) : CUFFT_INVALID_PLAN;
}
