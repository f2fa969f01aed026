/* Handles, and the many ways to describe a plan. All come down to `describe`. Kernels are built at
 * the first execution, because a plan does not say its direction or whether it is in place. */
#include "plan.h"

#include "../common/support.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct {
  cufftHandle handle;
  cs_plan plan;
  UT_hash_handle hh;
} entry;

static entry *entries;
static cufftHandle last_handle;
static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;

static entry *find(cufftHandle handle, bool remove) {
  entry *found;
  pthread_mutex_lock(&entries_lock);
  HASH_FIND_INT(entries, &handle, found);
  if (found && remove)
    HASH_DEL(entries, found);
  pthread_mutex_unlock(&entries_lock);
  return found;
}

cs_plan *cs_plan_of(cufftHandle handle) {
  entry *found = find(handle, false);
  return found ? &found->plan : NULL;
}

cufftResult cufftCreate(cufftHandle *handle) {
  int device;
  if (!handle)
    return CUFFT_INVALID_VALUE;
  if (cudaGetDevice(&device))
    return CUFFT_SETUP_FAILED;
  entry *fresh = calloc(1, sizeof *fresh);
  if (!fresh)
    return CUFFT_ALLOC_FAILED;
  pthread_mutex_lock(&entries_lock);
  if (last_handle < INT_MAX) {
    *handle = fresh->handle = ++last_handle;
    HASH_ADD_INT(entries, handle, fresh);
  }
  const bool added = fresh->hh.tbl;
  pthread_mutex_unlock(&entries_lock);
  if (!added)
    free(fresh);
  return added ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

static void drop_transforms(cs_plan *plan) {
  for (int i = 0; i < 4; i++)
    cs_transform_destroy(plan->transforms[i / 2][i % 2]);
  if (plan->roots)
    cudaFree(plan->roots);
}

cufftResult cufftDestroy(cufftHandle handle) {
  entry *found = find(handle, true);
  if (!found)
    return CUFFT_INVALID_PLAN;
  drop_transforms(&found->plan);
  free(found);
  return CUFFT_SUCCESS;
}

cs_layout cs_dense_layout(const cs_long *size, cs_long length, cs_long pitch, int parts) {
  return (cs_layout){{size[0], size[1], size[2], length},
                     {size[1] * size[2] * pitch, size[2] * pitch, pitch, 1},
                     parts};
}

typedef struct {
  const long long *embed;
  long long stride, distance;
} side;

typedef struct {
  int rank;
  const long long *n;
  side in, out;
  cufftType type;
  long long batch;
} request;

/* No array comes near this many elements, and sums of four such products cannot overflow. */
#define MOST_ELEMENTS 0x1p52

static bool embed(cs_layout *layout, int rank, side given) {
  double step = (double)given.stride;
  for (int axis = CS_LAST; axis > CS_LAST - rank; axis--) {
    if (step < 1 || step * (double)layout->size[axis] > MOST_ELEMENTS)
      return false;
    layout->step[axis] = (cs_long)step;
    step *= (double)given.embed[axis - (CS_AXES - rank)];
  }
  layout->step[0] = given.distance;
  return given.distance >= 0 && (double)given.distance * (double)layout->size[0] <= MOST_ELEMENTS;
}

static cufftResult describe(cs_plan *plan, request asked) {
  const bool from_real = asked.type == CUFFT_R2C || asked.type == CUFFT_D2Z;
  const bool to_real = asked.type == CUFFT_C2R || asked.type == CUFFT_Z2D;
  if (!from_real && !to_real && asked.type != CUFFT_C2C && asked.type != CUFFT_Z2Z)
    return CUFFT_INVALID_TYPE;
  if (asked.rank < 1 || asked.rank > 3 || !asked.n)
    return CUFFT_INVALID_VALUE;
  *plan = (cs_plan){.type = asked.type,
                    .size = {asked.batch, 1, 1, 1},
                    .basic = !asked.in.embed || !asked.out.embed};
  for (int i = 0; i < asked.rank; i++)
    plan->size[CS_AXES - asked.rank + i] = asked.n[i];
  double elements = 1;
  for (int axis = 0; axis < CS_AXES; axis++) {
    elements *= (double)plan->size[axis];
    if (plan->size[axis] < 1 || elements > MOST_ELEMENTS)
      return CUFFT_INVALID_SIZE;
  }
  const cs_long length = plan->size[CS_LAST], bins = from_real || to_real ? length / 2 + 1 : length;
  const cs_layout reals = cs_dense_layout(plan->size, length, length, 1);
  const cs_layout spectrum = cs_dense_layout(plan->size, bins, bins, 2);
  plan->in = from_real ? reals : spectrum;
  plan->out = to_real ? reals : spectrum;
  return plan->basic || (embed(&plan->in, asked.rank, asked.in) &&
                         embed(&plan->out, asked.rank, asked.out))
             ? CUFFT_SUCCESS
             : CUFFT_INVALID_VALUE;
}

static cufftResult estimate(request asked, size_t *work_size) {
  cs_plan plan;
  if (!work_size)
    return CUFFT_INVALID_VALUE;
  *work_size = 0;
  return describe(&plan, asked);
}

static cufftResult get_size(cufftHandle handle, request asked, size_t *work_size) {
  return cs_plan_of(handle) ? estimate(asked, work_size) : CUFFT_INVALID_PLAN;
}

static cufftResult make(cufftHandle handle, request asked, size_t *work_size) {
  cs_plan *plan = cs_plan_of(handle), made;
  cufftResult result = plan ? describe(&made, asked) : CUFFT_INVALID_PLAN;
  if (!result)
    result = cs_real_rows_prepare(&made);
  if (result)
    return result;
  drop_transforms(plan);
  made.stream = plan->stream;
  *plan = made;
  if (work_size)
    *work_size = 0;
  return CUFFT_SUCCESS;
}

static cufftResult create_and_make(cufftHandle *handle, request asked) {
  cufftResult result = cufftCreate(handle);
  if (result)
    return result;
  result = make(*handle, asked, NULL);
  if (result)
    cufftDestroy(*handle);
  return result;
}

static const long long *widened(long long *to, const int *from, int rank) {
  for (int i = 0; from && i < rank && i < 3; i++)
    to[i] = from[i];
  return from ? to : NULL;
}
#define WIDENED(array) widened((long long[3]){0}, array, rank)

/* The four calls for one way to give the sizes. */
#define PLANNERS(shape, asked, ...)                                                                \
  cufftResult cufftPlan##shape(cufftHandle *handle, __VA_ARGS__) {                                 \
    return create_and_make(handle, asked);                                                         \
  }                                                                                                \
  cufftResult cufftMakePlan##shape(cufftHandle handle, __VA_ARGS__, size_t *workSize) {            \
    return make(handle, asked, workSize);                                                          \
  }                                                                                                \
  cufftResult cufftGetSize##shape(cufftHandle handle, __VA_ARGS__, size_t *workSize) {             \
    return get_size(handle, asked, workSize);                                                      \
  }                                                                                                \
  cufftResult cufftEstimate##shape(__VA_ARGS__, size_t *workSize) {                                \
    return estimate(asked, workSize);                                                              \
  }

#define BASIC(dimensions, count, ...)                                                              \
  ((request){.rank = (dimensions), .n = (long long[]){__VA_ARGS__}, .type = type, .batch = (count)})
#define ADVANCED                                                                                   \
  ((request){rank,                                                                                 \
             WIDENED(n),                                                                           \
             {WIDENED(inembed), istride, idist},                                                   \
             {WIDENED(onembed), ostride, odist},                                                   \
             type,                                                                                 \
             batch})

PLANNERS(1d, BASIC(1, batch, nx), int nx, cufftType type, int batch)
PLANNERS(2d, BASIC(2, 1, nx, ny), int nx, int ny, cufftType type)
PLANNERS(3d, BASIC(3, 1, nx, ny, nz), int nx, int ny, int nz, cufftType type)
PLANNERS(Many, ADVANCED, int rank, int *n, int *inembed, int istride, int idist, int *onembed,
         int ostride, int odist, cufftType type, int batch)

#define LONG_REQUEST(type)                                                                         \
  ((request){rank, n, {inembed, istride, idist}, {onembed, ostride, odist}, type, batch})

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, long long *onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t *workSize) {
  return make(handle, LONG_REQUEST(type), workSize);
}

cufftResult cufftGetSizeMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, long long *onembed,
                               long long ostride, long long odist, cufftType type, long long batch,
                               size_t *workSize) {
  return get_size(handle, LONG_REQUEST(type), workSize);
}

/* 0 if there is none. */
static cufftType type_between(cudaDataType in, cudaDataType out, cudaDataType execution) {
  static const struct {
    cudaDataType in, out;
    cufftType type;
  } types[] = {{CUDA_C_32F, CUDA_C_32F, CUFFT_C2C}, {CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
               {CUDA_R_32F, CUDA_C_32F, CUFFT_R2C}, {CUDA_R_64F, CUDA_C_64F, CUFFT_D2Z},
               {CUDA_C_32F, CUDA_R_32F, CUFFT_C2R}, {CUDA_C_64F, CUDA_R_64F, CUFFT_Z2D}};
  for (size_t i = 0; i < CS_COUNT(types); i++)
    if (types[i].in == in && types[i].out == out && (execution == in || execution == out))
      return types[i].type;
  cs_lib_explain("cuFFT: only single and double precision are supported");
  return 0;
}

cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t *workSize,
                                cudaDataType executionType) {
  const cufftType type = type_between(inputType, outputType, executionType);
  return type ? make(handle, LONG_REQUEST(type), workSize) : CUFFT_NOT_SUPPORTED;
}

cufftResult cufftXtGetSizeMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, cudaDataType inputType,
                               long long *onembed, long long ostride, long long odist,
                               cudaDataType outputType, long long batch, size_t *workSize,
                               cudaDataType executionType) {
  const cufftType type = type_between(inputType, outputType, executionType);
  return type ? get_size(handle, LONG_REQUEST(type), workSize) : CUFFT_NOT_SUPPORTED;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  cs_plan *plan = cs_plan_of(handle);
  if (plan)
    plan->stream = stream;
  return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftGetSize(cufftHandle handle, size_t *workSize) {
  if (!workSize)
    return CUFFT_INVALID_VALUE;
  *workSize = 0;
  return cs_plan_of(handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int automatic) {
  (void)automatic;
  return cs_plan_of(handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *workArea) {
  (void)workArea;
  return cs_plan_of(handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftXtSetWorkArea(cufftHandle handle, void **workAreas) {
  return cufftSetWorkArea(handle, (void *)workAreas);
}

cufftResult cufftGetVersion(int *version) {
  if (version)
    *version = CUFFT_VERSION;
  return version ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value) {
  return cs_lib_version_part(type, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH, value)
             ? CUFFT_SUCCESS
             : CUFFT_INVALID_VALUE;
}
