/* For kernels that follow pointers which are not their own arguments.
 *
 * With addresses there is nothing to do. With CS_HANDLES every global pointer in such a kernel
 * stays a handle, and each access looks its buffer up. A pointer may therefore stray anywhere and
 * come back, and is stored or compared exactly as the host knows it. */
#ifndef CUDASHIM_HANDLE_CL
#define CUDASHIM_HANDLE_CL
#include <cudashim/pointer.cl>
#include <cudashim/status.cl>

#if CS_HANDLES

#ifndef CS_BUFFERS
#define CS_BUFFERS 8
#endif
#define CS_EIGHT(f, n) f(n, 0) f(n, 1) f(n, 2) f(n, 3) f(n, 4) f(n, 5) f(n, 6) f(n, 7)
#define CS_THIRTY_TWO(f, a, b, c, d) CS_EIGHT(f, a) CS_EIGHT(f, b) CS_EIGHT(f, c) CS_EIGHT(f, d)
#if CS_BUFFERS == 8
#define CS_EACH_BUFFER(f) CS_EIGHT(f, 0)
#elif CS_BUFFERS == 16
#define CS_EACH_BUFFER(f) CS_EIGHT(f, 0) CS_EIGHT(f, 1)
#elif CS_BUFFERS == 32
#define CS_EACH_BUFFER(f) CS_THIRTY_TWO(f, 0, 1, 2, 3)
#elif CS_BUFFERS == 64
#define CS_EACH_BUFFER(f) CS_THIRTY_TWO(f, 0, 1, 2, 3) CS_THIRTY_TWO(f, 4, 5, 6, 7)
#else
#define CS_EACH_BUFFER(f)                                                                          \
  CS_THIRTY_TWO(f, 0, 1, 2, 3) CS_THIRTY_TWO(f, 4, 5, 6, 7) CS_THIRTY_TWO(f, 8, 9, 10, 11)
#endif

typedef struct {
  global uchar *status;
  ulong local_shift, private_shift;
  global const ulong2 *ranges; /* first handle, size */
  global uchar *spill;
  bool faulted;
  global uchar *buffers[CS_BUFFERS];
} cs_context_t;

#define CS_BUFFER_PARAMETER(n, i) , global uchar *cs_buffer##n##_##i
#define CS_BUFFER_PARAMETERS global const ulong2 *cs_ranges CS_EACH_BUFFER(CS_BUFFER_PARAMETER)
#define CS_BUFFER_BIND(n, i) cs_context.buffers[8 * n + i] = cs_buffer##n##_##i;
#define CS_STATUS_IF_HANDLES cs_status
#define CS_CONTEXT(block)                                                                          \
  cs_context_t cs_context;                                                                         \
  cs_context.status = block;                                                                       \
  cs_context.local_shift = cs_local_shift;                                                         \
  cs_context.private_shift = cs_private_shift;                                                     \
  cs_context.ranges = cs_ranges;                                                                   \
  cs_context.spill = 0;                                                                            \
  cs_context.faulted = false;                                                                      \
  CS_EACH_BUFFER(CS_BUFFER_BIND)

#define CS_ARGUMENT(buffer, offset) ((global uchar *)(offset))

/* The block of spilled arguments has no handle, so it gets one that no host address can equal. */
#define CS_SPILL_HANDLE (0x4eUL << 40)
#define CS_SPILL(pointer) ((global uchar *)CS_SPILL_HANDLE)
#define CS_BIND_SPILL cs_context.spill = cs_spill_buffer + cs_spill_offset;

/* An access outside every buffer raises the error, and goes to the status block's sink. */
static __attribute__((noinline)) global uchar *cs_handle_resolve(cs_context_t *context,
                                                                 ulong handle, ulong bytes) {
  /* Mesa copies this into each access, and is slow to compile branches. Spare entries start at 0.
   */
  uint at = 0;
#pragma unroll
  for (uint step = CS_BUFFERS > 64 ? 64 : CS_BUFFERS / 2; step; step /= 2) {
    uint next = min(at + step, CS_BUFFERS - 1U);
    at = context->ranges[next].x - 1 < handle ? next : at;
  }
  ulong offset = handle - context->ranges[at].x, size = context->ranges[at].y;
  bool spilled = (context->spill != 0) & (handle - CS_SPILL_HANDLE < 1 << 20);
  global uchar *found = context->buffers[at] + offset;
  if (spilled | ((offset < size) & (bytes <= size - offset)))
    return spilled ? context->spill + (handle - CS_SPILL_HANDLE) : found;
#ifdef CS_CHECKING /* The simulator survives the access, and reports its line. */
  return 0;
#endif
  if (bytes) {
    cs_status_raise(context->status, CS_ILLEGAL_ADDRESS);
    context->faulted = true;
  }
  return context->status + CS_STATUS_SINK;
}

#else

typedef struct {
  global uchar *status;
  ulong local_shift, private_shift;
} cs_context_t;

#define CS_STATUS_IF_HANDLES 0
#define CS_CONTEXT(block) cs_context_t cs_context = {block, cs_local_shift, cs_private_shift};
#define CS_ARGUMENT(buffer, offset) (buffer + offset)
#define CS_SPILL(pointer) (pointer)
#define CS_BIND_SPILL
#define cs_handle_resolve(context, handle, bytes) ((global uchar *)(handle))

#endif

#if CS_HANDLES
#define CS_AT(pointer, bytes) cs_handle_resolve(&cs_context, (ulong)(pointer), bytes)
/* The sink is too small for a copy of any length. */
#define CS_UNLESS_FAULTED(bytes) (cs_context.faulted ? 0 : (bytes))
#else
#define CS_AT(pointer, bytes) (pointer)
#define CS_UNLESS_FAULTED(bytes) (bytes)
#endif

#endif
