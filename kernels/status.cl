/* The block through which a kernel reports to the host: cs_status in the module format. */
#ifndef CUDASHIM_STATUS_CL
#define CUDASHIM_STATUS_CL
#include <cudashim/fence.cl>

/* The block's words, and its byte offsets. */
enum { CS_STATUS_ERROR, CS_STATUS_USED, CS_STATUS_CAPACITY, CS_STATUS_DROPPED };
enum { CS_STATUS_SINK = 16, CS_STATUS_RECORDS = 256 };
enum { CS_RECORD_PRINTF = 1, CS_RECORD_ASSERT, CS_RECORD_MESSAGE };

/* Values of cudaError_t. */
enum { CS_ILLEGAL_ADDRESS = 700, CS_ASSERT = 710, CS_INVALID_PC = 718, CS_LAUNCH_FAILURE = 719 };

/* Returns whether this is the first error. */
CS_FUNCTION bool cs_status_raise(global uchar *status, uint error) {
  return atomic_cmpxchg((volatile global uint *)status + CS_STATUS_ERROR, 0, error) == 0;
}

/* Whether a thread has raised one, or the host wants all waiting to end. */
CS_FUNCTION bool cs_status_failed(global uchar *status) {
  return CS_READ(volatile, uint, 4, status + 4 * CS_STATUS_ERROR) != 0;
}

/* Returns the record with its header written, or null if it does not fit. */
CS_FUNCTION global uchar *cs_status_record(global uchar *status, uint kind, uint size) {
  volatile global uint *words = (volatile global uint *)status;
  uint used = 0, expected;
  do {
    expected = used;
    if (size > words[CS_STATUS_CAPACITY] - used) {
      atomic_inc(words + CS_STATUS_DROPPED);
      return 0;
    }
    used = atomic_cmpxchg(words + CS_STATUS_USED, expected, expected + size);
  } while (used != expected);
  global uchar *record = status + CS_STATUS_RECORDS + used;
  *(global cs_uint2 *)record = (uint2)(size, kind);
  return record;
}

/* The frames here hold more than CUDA's, which keeps much of its state in registers. */
#ifndef CS_STACK_BYTES
#define CS_STACK_BYTES 1024
#endif
#define CS_STACK_SIZE (2 * CS_STACK_BYTES + 2048)

static constant char cs_status_overflow_text[80] =
    "a thread's stack overflowed; raise cudaLimitStackSize with cudaDeviceSetLimit";

CS_FUNCTION void cs_status_explain(global uchar *status, uint error, constant char *text,
                                   uint size) {
  if (!cs_status_raise(status, error))
    return;
  global uchar *record = cs_status_record(status, CS_RECORD_MESSAGE, 8 + size);
  for (uint i = 0; record && i < size; i++)
    record[8 + i] = text[i];
}

CS_FUNCTION void cs_status_stack_overflow(global uchar *status) {
  cs_status_explain(status, CS_ILLEGAL_ADDRESS, cs_status_overflow_text,
                    sizeof cs_status_overflow_text);
}

#endif
