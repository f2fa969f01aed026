/* The OpenCL C helpers that are compiled into the library. */
#ifndef CUDASHIM_CORE_INCLUDES_H
#define CUDASHIM_CORE_INCLUDES_H

#include <stddef.h>

/* The text of a file in kernels/, or null. */
const char *cs_helper_text(const char *name, size_t length);

/* The source with each `#include <cudashim/NAME.cl>` replaced by that helper, for the caller to
 * free. Null when memory runs out. */
char *cs_expand_includes(const char *title, const char *source);

#endif
