/* The linker sends the runtime's calls of each function below here (--wrap). rules.mk takes the
 * names from this file's object. */
#include "inject.h"

#include <CL/cl.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>

atomic_long calls_until_fault, held_objects;
const char *_Atomic failed_call;

static bool fails(const char *name) {
  if (calls_until_fault <= 0 || atomic_fetch_sub(&calls_until_fault, 1) != 1)
    return false;
  failed_call = name;
  return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists. */
#define WRAP(type, name, parameters, arguments, failure, held)                                     \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters {                                                                  \
    if (fails(#name))                                                                              \
      return failure;                                                                              \
    type result = __real_##name arguments;                                                         \
    held_objects += (held);                                                                        \
    return result;                                                                                 \
  }

/* Every parameter of these functions is an integer or a pointer of at most a word. */
typedef uintptr_t word;
#define P1 word a
#define P2 P1, word b
#define P3 P2, word c
#define P4 P3, word d
#define P5 P4, word e
#define P6 P5, word f
#define P7 P6, word g
#define P8 P7, word h
#define P9 P8, word i
#define P13 P9, word j, word k, word l, word m
#define A1 a
#define A2 A1, b
#define A3 A2, c
#define A4 A3, d
#define A5 A4, e
#define A6 A5, f
#define A7 A6, g
#define A8 A7, h
#define A9 A8, i
#define A13 A9, j, k, l, m

static void *no_object(cl_int *code) {
  if (code)
    *code = CL_OUT_OF_HOST_MEMORY;
  return NULL;
}

#define CALL(name, n) WRAP(cl_int, name, (P##n), (A##n), CL_OUT_OF_HOST_MEMORY, 0)
/* `n` leaves out the last parameter: the event, or the error code. */
#define ENQUEUE(name, n)                                                                           \
  WRAP(cl_int, name, (P##n, cl_event * event), (A##n, event), CL_OUT_OF_HOST_MEMORY,               \
       !result && event)
#define CREATE(name, n, held)                                                                      \
  WRAP(void *, name, (P##n, cl_int * code), (A##n, code), no_object(code), held &&result)
#define ALLOCATE(name, n) WRAP(void *, name, (P##n), (A##n), NULL, 0)
#define COUNT(name, change)                                                                        \
  cl_int __real_##name(void *object);                                                              \
  cl_int __wrap_##name(void *object) {                                                             \
    held_objects += (change);                                                                      \
    return __real_##name(object);                                                                  \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
CALL(clGetPlatformIDs, 3) CALL(clGetPlatformInfo, 5) CALL(clGetDeviceIDs, 5)
CALL(clGetDeviceInfo, 5) CALL(clBuildProgram, 6) CALL(clGetProgramInfo, 5)
CALL(clGetKernelInfo, 5) CALL(clGetKernelArgInfo, 6) CALL(clSetKernelArg, 4)
CALL(clFlush, 1) CALL(clFinish, 1) CALL(clWaitForEvents, 2) CALL(clSetUserEventStatus, 2)
CALL(clGetEventInfo, 5) CALL(clGetEventProfilingInfo, 5)
ENQUEUE(clEnqueueNDRangeKernel, 8) ENQUEUE(clEnqueueReadBuffer, 8) ENQUEUE(clEnqueueWriteBuffer, 8)
ENQUEUE(clEnqueueCopyBuffer, 8) ENQUEUE(clEnqueueFillBuffer, 8)
ENQUEUE(clEnqueueReadBufferRect, 13) ENQUEUE(clEnqueueWriteBufferRect, 13)
ENQUEUE(clEnqueueMarkerWithWaitList, 3) ENQUEUE(clEnqueueBarrierWithWaitList, 3)
ENQUEUE(clEnqueueMigrateMemObjects, 6)
CREATE(clCreateContext, 5, false) CREATE(clCreateCommandQueue, 3, false)
CREATE(clEnqueueMapBuffer, 9, false) CREATE(clCreateBuffer, 4, true) CREATE(clCreateKernel, 2, true)
CREATE(clCreateUserEvent, 1, true) CREATE(clCreateProgramWithSource, 4, true)
CREATE(clCreateProgramWithBinary, 6, true)
COUNT(clRetainEvent, 1) COUNT(clReleaseEvent, -1) COUNT(clReleaseMemObject, -1)
COUNT(clReleaseKernel, -1) COUNT(clReleaseProgram, -1)
ALLOCATE(malloc, 1) ALLOCATE(calloc, 2) ALLOCATE(realloc, 2) ALLOCATE(strdup, 1)
ALLOCATE(open_memstream, 2)
WRAP(void *, mmap, (P6), (A6), MAP_FAILED, 0)
WRAP(int, pthread_create, (P4), (A4), EAGAIN, 0)
WRAP(void *, clSVMAlloc, (P4), (A4), NULL, result != NULL)
WRAP(cl_int, clCreateKernelsInProgram, (P4), (A4), CL_OUT_OF_HOST_MEMORY, result ? 0 : (cl_uint)b)
    /* clang-format on */

    void __real_clSVMFree(void *context, void *pointer);
void __wrap_clSVMFree(void *context, void *pointer) {
  held_objects--;
  __real_clSVMFree(context, pointer);
}

int __wrap_asprintf(char **text, const char *format, ...) {
  if (fails("asprintf"))
    return -1;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(text, format, arguments);
  va_end(arguments);
  return length;
}
