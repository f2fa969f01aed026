/* The parameters of a hand-written program's kernels. A signature has a line with each kernel's
 * name, then a line for each parameter: a letter for its address space, and the name of its type.
 */
#ifndef CUDASHIM_CORE_SIGNATURE_H
#define CUDASHIM_CORE_SIGNATURE_H

#include "src/core/device/device.h"

enum {
  CS_LINE_KERNEL = 'k',
  CS_LINE_GLOBAL = 'g',
  CS_LINE_CONSTANT = 'c',
  CS_LINE_LOCAL = 'l',
  CS_LINE_VALUE = 'v'
};

/* The caller frees it. */
cudaError_t cs_signature_read(cs_device *device, const char *title, const char *source,
                              const char *given_options, char **signature);

#endif
