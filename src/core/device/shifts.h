/* Queues that work in shifts, for a driver that goes wrong when two use one buffer at once. On any
 * other driver these calls add nothing. */
#ifndef CUDASHIM_CORE_SHIFTS_H
#define CUDASHIM_CORE_SHIFTS_H

#include "src/core/base/log.h"

struct cs_device;

/* From the first of these until the second, the queue works in shifts with the device's others. */
cudaError_t cs_shifts_join(struct cs_device *device, cl_command_queue queue);
void cs_shifts_quit(cl_command_queue queue);

/* Commands that are enqueued between these run in the queue's shift, and must not wait for an
 * event. The first is false if memory has run out. The second returns `code`, or its own.
 *
 * Others wait for a thread to leave, so it must not block in between. In place of a blocking
 * transfer it enqueues one that is not, and `waits` as it leaves. */
bool cs_shift_enter(cl_command_queue queue);
cl_int cs_shift_leave(cl_command_queue queue, cl_int code, bool waits);
bool cs_works_in_shifts(cl_command_queue queue);

/* Later commands wait for the event, and other queues go on meanwhile. */
cudaError_t cs_queue_await(cl_command_queue queue, cl_event event);

/* These keep their names, so that no call can miss its shift. */
#define CS_IN_SHIFT(call, queue, ...)                                                              \
  (cs_shift_enter(queue) ? cs_shift_leave(queue, (call)(queue, __VA_ARGS__), false)                \
                         : CL_OUT_OF_HOST_MEMORY)
#define CS_TRANSFER_IN_SHIFT(call, queue, mem, blocking, ...)                                      \
  (cs_shift_enter(queue)                                                                           \
       ? cs_shift_leave(queue,                                                                     \
                        (call)(queue, mem, (blocking) && !cs_works_in_shifts(queue), __VA_ARGS__), \
                        blocking)                                                                  \
       : CL_OUT_OF_HOST_MEMORY)
#define clEnqueueNDRangeKernel(...) CS_IN_SHIFT(clEnqueueNDRangeKernel, __VA_ARGS__)
#define clEnqueueReadBuffer(...) CS_TRANSFER_IN_SHIFT(clEnqueueReadBuffer, __VA_ARGS__)
#define clEnqueueReadBufferRect(...) CS_TRANSFER_IN_SHIFT(clEnqueueReadBufferRect, __VA_ARGS__)
#define clEnqueueWriteBuffer(...) CS_TRANSFER_IN_SHIFT(clEnqueueWriteBuffer, __VA_ARGS__)
#define clEnqueueWriteBufferRect(...) CS_TRANSFER_IN_SHIFT(clEnqueueWriteBufferRect, __VA_ARGS__)
#define clEnqueueCopyBuffer(...) CS_IN_SHIFT(clEnqueueCopyBuffer, __VA_ARGS__)
#define clEnqueueFillBuffer(...) CS_IN_SHIFT(clEnqueueFillBuffer, __VA_ARGS__)

#endif
