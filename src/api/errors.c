/* Error names and texts, and each thread's last error. */
#include "api.h"
#include "registration.h"

#include <stdlib.h>

static _Thread_local cudaError_t last_error;
_Thread_local int cs_driver_calls, cs_runtime_device = -1;
atomic_bool cs_runtime_started;
atomic_uint cs_runtime_devices;

#define ERROR(code, text) {code, #code, text}

static const struct {
  cudaError_t code;
  const char *name, *text;
} errors[] = {
    ERROR(cudaSuccess, "no error"),
    ERROR(cudaErrorInvalidValue, "invalid argument"),
    ERROR(cudaErrorMemoryAllocation, "out of memory"),
    ERROR(cudaErrorInitializationError, "initialization error"),
    ERROR(cudaErrorCudartUnloading, "the runtime is shutting down"),
    ERROR(cudaErrorProfilerDisabled, "profiler disabled"),
    ERROR(cudaErrorProfilerNotInitialized, "profiler not initialized"),
    ERROR(cudaErrorProfilerAlreadyStarted, "profiler already started"),
    ERROR(cudaErrorProfilerAlreadyStopped, "profiler already stopped"),
    ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    ERROR(cudaErrorInvalidHostPointer, "invalid host pointer"),
    ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    ERROR(cudaErrorInvalidTexture, "invalid texture"),
    ERROR(cudaErrorInvalidTextureBinding, "invalid texture binding"),
    ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    ERROR(cudaErrorAddressOfConstant, "address of constant"),
    ERROR(cudaErrorTextureFetchFailed, "texture fetch failed"),
    ERROR(cudaErrorTextureNotBound, "texture not bound"),
    ERROR(cudaErrorSynchronizationError, "synchronization error"),
    ERROR(cudaErrorInvalidFilterSetting, "invalid filter setting"),
    ERROR(cudaErrorInvalidNormSetting, "invalid norm setting"),
    ERROR(cudaErrorMixedDeviceExecution, "mixed device execution"),
    ERROR(cudaErrorNotYetImplemented, "not yet implemented"),
    ERROR(cudaErrorMemoryValueTooLarge, "memory value too large"),
    ERROR(cudaErrorStubLibrary, "stub library"),
    ERROR(cudaErrorInsufficientDriver, "insufficient driver"),
    ERROR(cudaErrorCallRequiresNewerDriver, "call requires newer driver"),
    ERROR(cudaErrorInvalidSurface, "invalid surface"),
    ERROR(cudaErrorDuplicateVariableName, "duplicate variable name"),
    ERROR(cudaErrorDuplicateTextureName, "duplicate texture name"),
    ERROR(cudaErrorDuplicateSurfaceName, "duplicate surface name"),
    ERROR(cudaErrorDevicesUnavailable, "the devices are busy or unavailable"),
    ERROR(cudaErrorIncompatibleDriverContext, "incompatible driver context"),
    ERROR(cudaErrorMissingConfiguration, "missing configuration"),
    ERROR(cudaErrorPriorLaunchFailure, "prior launch failure"),
    ERROR(cudaErrorLaunchMaxDepthExceeded, "launch max depth exceeded"),
    ERROR(cudaErrorLaunchFileScopedTex, "launch file scoped tex"),
    ERROR(cudaErrorLaunchFileScopedSurf, "launch file scoped surf"),
    ERROR(cudaErrorSyncDepthExceeded, "sync depth exceeded"),
    ERROR(cudaErrorLaunchPendingCountExceeded, "launch pending count exceeded"),
    ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    ERROR(cudaErrorDeviceNotLicensed, "device not licensed"),
    ERROR(cudaErrorSoftwareValidityNotEstablished, "software validity not established"),
    ERROR(cudaErrorStartupFailure, "startup failure"),
    ERROR(cudaErrorInvalidKernelImage, "device kernel image is invalid"),
    ERROR(cudaErrorDeviceUninitialized, "device uninitialized"),
    ERROR(cudaErrorMapBufferObjectFailed, "map buffer object failed"),
    ERROR(cudaErrorUnmapBufferObjectFailed, "unmap buffer object failed"),
    ERROR(cudaErrorArrayIsMapped, "array is mapped"),
    ERROR(cudaErrorAlreadyMapped, "already mapped"),
    ERROR(cudaErrorNoKernelImageForDevice,
          "no kernel image is available for execution on the device"),
    ERROR(cudaErrorAlreadyAcquired, "already acquired"),
    ERROR(cudaErrorNotMapped, "not mapped"),
    ERROR(cudaErrorNotMappedAsArray, "not mapped as array"),
    ERROR(cudaErrorNotMappedAsPointer, "not mapped as pointer"),
    ERROR(cudaErrorECCUncorrectable, "uncorrectable ECC error"),
    ERROR(cudaErrorUnsupportedLimit, "the device has no such limit"),
    ERROR(cudaErrorDeviceAlreadyInUse, "device already in use"),
    ERROR(cudaErrorPeerAccessUnsupported, "peer access unsupported"),
    ERROR(cudaErrorInvalidPtx, "invalid PTX"),
    ERROR(cudaErrorInvalidGraphicsContext, "invalid graphics context"),
    ERROR(cudaErrorNvlinkUncorrectable, "nvlink uncorrectable"),
    ERROR(cudaErrorJitCompilerNotFound, "JIT compiler not found"),
    ERROR(cudaErrorUnsupportedPtxVersion, "unsupported PTX version"),
    ERROR(cudaErrorJitCompilationDisabled, "JIT compilation disabled"),
    ERROR(cudaErrorUnsupportedExecAffinity, "unsupported exec affinity"),
    ERROR(cudaErrorUnsupportedDevSideSync, "unsupported dev side sync"),
    ERROR(cudaErrorContained, "contained device fault"),
    ERROR(cudaErrorInvalidSource, "the OpenCL driver could not build the source"),
    ERROR(cudaErrorFileNotFound, "file not found"),
    ERROR(cudaErrorSharedObjectSymbolNotFound, "shared object symbol not found"),
    ERROR(cudaErrorSharedObjectInitFailed, "shared object init failed"),
    ERROR(cudaErrorOperatingSystem, "an operating system call failed"),
    ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    ERROR(cudaErrorIllegalState, "the operation is not valid in this state"),
    ERROR(cudaErrorLossyQuery, "lossy query"),
    ERROR(cudaErrorSymbolNotFound, "named symbol not found"),
    ERROR(cudaErrorNotReady, "device not ready"),
    ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    ERROR(cudaErrorLaunchTimeout, "launch timeout"),
    ERROR(cudaErrorLaunchIncompatibleTexturing, "launch incompatible texturing"),
    ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access already enabled"),
    ERROR(cudaErrorPeerAccessNotEnabled, "peer access not enabled"),
    ERROR(cudaErrorSetOnActiveProcess, "set on active process"),
    ERROR(cudaErrorContextIsDestroyed, "context is destroyed"),
    ERROR(cudaErrorAssert, "device-side assert triggered"),
    ERROR(cudaErrorTooManyPeers, "too many peers"),
    ERROR(cudaErrorHostMemoryAlreadyRegistered, "host memory already registered"),
    ERROR(cudaErrorHostMemoryNotRegistered, "host memory not registered"),
    ERROR(cudaErrorHardwareStackError, "device stack overflow"),
    ERROR(cudaErrorIllegalInstruction, "illegal instruction"),
    ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    ERROR(cudaErrorInvalidAddressSpace, "invalid address space"),
    ERROR(cudaErrorInvalidPc, "invalid PC"),
    ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    ERROR(cudaErrorCooperativeLaunchTooLarge, "cooperative launch too large"),
    ERROR(cudaErrorTensorMemoryLeak, "tensor memory leak"),
    ERROR(cudaErrorNotPermitted, "operation not permitted"),
    ERROR(cudaErrorNotSupported, "operation not supported"),
    ERROR(cudaErrorSystemNotReady, "system not ready"),
    ERROR(cudaErrorSystemDriverMismatch, "system driver mismatch"),
    ERROR(cudaErrorCompatNotSupportedOnDevice, "compat not supported on device"),
    ERROR(cudaErrorMpsConnectionFailed, "MPS connection failed"),
    ERROR(cudaErrorMpsRpcFailure, "MPS RPC failure"),
    ERROR(cudaErrorMpsServerNotReady, "MPS server not ready"),
    ERROR(cudaErrorMpsMaxClientsReached, "MPS max clients reached"),
    ERROR(cudaErrorMpsMaxConnectionsReached, "MPS max connections reached"),
    ERROR(cudaErrorMpsClientTerminated, "MPS client terminated"),
    ERROR(cudaErrorCdpNotSupported, "CDP not supported"),
    ERROR(cudaErrorCdpVersionMismatch, "CDP version mismatch"),
    ERROR(cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    ERROR(cudaErrorStreamCaptureInvalidated, "an earlier error has spoiled the capture"),
    ERROR(cudaErrorStreamCaptureMerge, "the operation would merge two captures"),
    ERROR(cudaErrorStreamCaptureUnmatched, "the capture did not begin in this stream"),
    ERROR(cudaErrorStreamCaptureUnjoined, "a stream was forked from the capture and never joined"),
    ERROR(cudaErrorStreamCaptureIsolation,
          "captured work cannot depend on work outside the capture"),
    ERROR(cudaErrorStreamCaptureImplicit, "the legacy stream would depend on a capturing stream"),
    ERROR(cudaErrorCapturedEvent, "the event was last recorded during a capture"),
    ERROR(cudaErrorStreamCaptureWrongThread, "another thread began the capture"),
    ERROR(cudaErrorTimeout, "timeout"),
    ERROR(cudaErrorGraphExecUpdateFailure, "the executable graph cannot be updated to this graph"),
    ERROR(cudaErrorExternalDevice, "external device"),
    ERROR(cudaErrorInvalidClusterSize, "invalid cluster size"),
    ERROR(cudaErrorFunctionNotLoaded, "function not loaded"),
    ERROR(cudaErrorInvalidResourceType, "invalid resource type"),
    ERROR(cudaErrorInvalidResourceConfiguration, "invalid resource configuration"),
    ERROR(cudaErrorUnknown, "unknown error"),
    ERROR(cudaErrorApiFailureBase, "API failure base"),
};

static const char *describe(cudaError_t error, bool as_name) {
  for (size_t i = 0; i < CS_COUNT(errors); i++)
    if (errors[i].code == error)
      return as_name ? errors[i].name : errors[i].text;
  return "unrecognized error code";
}

const char *cudaGetErrorName(cudaError_t error) { return describe(error, true); }

void __cudashim_link_with_the_libcudart_of_cudashim_not_of_nvidia(const char *success) {
  if (success == describe(cudaSuccess, true))
    return;
  cs_say("code from cudashim-cc is calling another CUDA runtime, such as NVIDIA's libcudart, which "
         "cannot run it. Link with cudashim-cc, or take the other's folder out of the link's -L");
  exit(EXIT_FAILURE);
}

const char *cudaGetErrorString(cudaError_t error) { return describe(error, false); }

static void note_runtime_use(void) {
  cs_device *device;
  if (!cs_runtime_started)
    cs_runtime_started = true;
  if (cs_runtime_device == cs_current_device || !cs_open_devices ||
      cs_device_get(cs_current_device, &device) || !device->open)
    return;
  cs_runtime_device = cs_current_device;
  cs_runtime_devices |= 1u << cs_current_device;
}

cudaError_t cs_record_error(const char *function, cudaError_t error) {
  bool failed = error && error != cudaErrorNotReady;
  if (cs_driver_calls)
    return error;
  if (failed)
    last_error = error;
  note_runtime_use();
  if (cs_logging(failed ? CS_LOG_ERRORS : CS_LOG_CALLS))
    cs_say("%s: %s", function, describe(error, true));
  return error;
}

cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
  cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}
