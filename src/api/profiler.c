/* The profiler's switch, which here pauses the trace. */
#include "api.h"
#include "src/core/stream/trace.h"

cudaError_t cudaProfilerStart(void) {
  cs_trace_pause(false);
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaProfilerStop(void) {
  cs_trace_pause(true);
  return CS_RESULT(cudaSuccess);
}
