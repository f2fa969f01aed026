/* Hands a transform to VkFFT as the buffers, offsets and queue behind CUDA's pointers and stream.
 */
#include "vkfft.h"

#include "../common/support.h"

#define VKFFT_BACKEND 3 /* OpenCL */
#include <vkFFT.h>

/* Version 1.3, which brought that macro, renamed the field. */
#ifdef VKFFT_MAX_FFT_DIMENSIONS
#define HAS_EXTRA_PASS bigSequenceEvenR2C
#else
#define HAS_EXTRA_PASS multiUploadR2C
#endif

/* VkFFT keeps the addresses of the other fields. */
struct cs_transform {
  VkFFTApplication application;
  cl_context context;
  cl_device_id device;
  cl_command_queue queue;
  cl_mem in, out;
  uint64_t bytes;
  cs_transform_kind kind;
};

static VkFFTConfiguration configuration(cs_transform *transform) {
  const cs_transform_kind kind = transform->kind;
  VkFFTConfiguration settings = {
      .device = &transform->device,
      .context = &transform->context,
      .numberBatches = kind.size[0],
      .doublePrecision = kind.wide,
      .performR2C = kind.real,
      .makeForwardPlanOnly = !kind.inverse,
      .makeInversePlanOnly = kind.inverse,
      .isInputFormatted = !kind.in_place,
      .bufferSize = &transform->bytes,
      .inputBufferSize = &transform->bytes,
      .specifyOffsetsAtLaunch = 1,
      /* Otherwise it uses native_sin, whose accuracy is the driver's choice. */
      .useLUT = 1,
      /* Two rows in one transform would share their rounding errors and their NaNs. */
      .disableMergeSequencesR2C = 1,
  };
  transform->bytes = kind.size[0] * (kind.wide ? 16 : 8);
  for (int axis = CS_LAST; axis > 0; axis--) {
    if (kind.size[axis] > 1)
      settings.size[settings.FFTdim++] = kind.size[axis];
    transform->bytes *= kind.real && axis == CS_LAST ? kind.size[axis] / 2 + 1 : kind.size[axis];
  }
  return settings;
}

cufftResult cs_transform_create(cs_transform **made, cs_transform_kind kind) {
  cs_transform *transform = calloc(1, sizeof *transform);
  if (!transform)
    return CUFFT_ALLOC_FAILED;
  transform->kind = kind;
  VkFFTResult result = VKFFT_ERROR_INVALID_CONTEXT;
  if (cudashimGetContext(&transform->context, &transform->device) == cudaSuccess)
    result = initializeVkFFT(&transform->application, configuration(transform));
  if (result == VKFFT_SUCCESS) {
    /* The extra pass that VkFFT 1.2.26 makes over such rows goes outside the array. */
    const VkFFTApplication *application = &transform->application;
    if ((kind.inverse ? application->localFFTPlan_inverse : application->localFFTPlan)
            ->HAS_EXTRA_PASS) {
      cs_transform_destroy(transform);
      return CUFFT_NOT_IMPLEMENTED;
    }
    *made = transform;
    return CUFFT_SUCCESS;
  }
  free(transform);
  cs_lib_explain("cuFFT: VkFFT could not plan this transform (status %d)", result);
  if (result == VKFFT_ERROR_MALLOC_FAILED || result == VKFFT_ERROR_FAILED_TO_ALLOCATE)
    return CUFFT_ALLOC_FAILED;
  return result >= VKFFT_ERROR_UNSUPPORTED_RADIX && result <= VKFFT_ERROR_UNSUPPORTED_FFT_OMIT
             ? CUFFT_NOT_SUPPORTED
             : CUFFT_INTERNAL_ERROR;
}

/* OpenCL keeps what enqueued work still needs. */
void cs_transform_destroy(cs_transform *transform) {
  if (transform)
    deleteVkFFT(&transform->application);
  free(transform);
}

bool cs_transform_reaches(const void *data, size_t bytes, bool wide) {
  const cs_lib_place place = cs_lib_locate(data);
  /* It chooses 64-bit indices by the array's size alone. */
  return place.buffer && bytes <= place.room && place.offset % (wide ? 16 : 8) == 0 &&
         (place.offset == 0 || (place.offset + bytes) / 4 <= UINT32_MAX);
}

cufftResult cs_transform_run(cs_transform *transform, const void *in, void *out,
                             cudaStream_t stream) {
  size_t in_offset, out_offset;
  if (cudashimGetBuffer(in, &transform->in, &in_offset, NULL) ||
      cudashimGetBuffer(out, &transform->out, &out_offset, NULL))
    return CUFFT_INVALID_VALUE;
  if (cudashimStreamBeginWork(stream, &transform->queue)) {
    cs_lib_explain("cuFFT: the plan's stream is invalid, or is being captured into a graph");
    return CUFFT_EXEC_FAILED;
  }
  VkFFTLaunchParams launch = {.commandQueue = &transform->queue,
                              .buffer = &transform->out,
                              .bufferOffset = out_offset,
                              .inputBuffer = &transform->in,
                              .inputBufferOffset = in_offset};
  const VkFFTResult result =
      VkFFTAppend(&transform->application, transform->kind.inverse ? 1 : -1, &launch);
  if (result != VKFFT_SUCCESS)
    cs_lib_explain("cuFFT: VkFFT could not launch (status %d)", result);
  return cudashimStreamEndWork(stream) || result ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}
