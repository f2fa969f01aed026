/* The calls that OpenCL gives no way to honour. Each says so once. */
#include "api.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static const char graphics[] =
    "memory cannot be shared with a graphics API; copy it through the host";
static const char external[] = "OpenCL 1.2 cannot import memory or semaphores";
static const char processes[] = "OpenCL cannot share memory or events between processes";

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned int buffer,
                                         unsigned int flags) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, unsigned int image,
                                        unsigned int target, unsigned int flags) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned int flags) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
                                                 cudaGraphicsResource_t resource) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
                                                  cudaGraphicsResource_t resource,
                                                  unsigned int index, unsigned int level) {
  return CS_UNSUPPORTED(graphics);
}

cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *memory,
                                     const cudaExternalMemoryHandleDesc *description) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaExternalMemoryGetMappedBuffer(void **pointer, cudaExternalMemory_t memory,
                                              const cudaExternalMemoryBufferDesc *description) {
  return CS_UNSUPPORTED(external);
}

cudaError_t
cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t *array, cudaExternalMemory_t memory,
                                          const cudaExternalMemoryMipmappedArrayDesc *description) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
                                        const cudaExternalSemaphoreHandleDesc *description) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                              const cudaExternalSemaphoreSignalParams *parameters,
                                              unsigned int count, cudaStream_t stream) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                            const cudaExternalSemaphoreWaitParams *parameters,
                                            unsigned int count, cudaStream_t stream) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaDeviceGetNvSciSyncAttributes(void *list, int device, int flags) {
  return CS_UNSUPPORTED(external);
}

cudaError_t cudaMemPoolExportToShareableHandle(void *shared, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type,
                                               unsigned int flags) {
  return CS_UNSUPPORTED(processes);
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *shared,
                                                 cudaMemAllocationHandleType type,
                                                 unsigned int flags) {
  return CS_UNSUPPORTED(processes);
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *shared, void *pointer) {
  return CS_UNSUPPORTED(processes);
}

cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData *shared) {
  return CS_UNSUPPORTED(processes);
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer) {
  return CS_UNSUPPORTED(processes);
}

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned int flags) {
  return CS_UNSUPPORTED(processes);
}

cudaError_t cudaIpcCloseMemHandle(void *pointer) { return CS_UNSUPPORTED(processes); }

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event) {
  return CS_UNSUPPORTED(processes);
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
  return CS_UNSUPPORTED(processes);
}

/* NOLINTEND(misc-unused-parameters) */
