/* Reads a module's bytes, trusting none of them. Nothing here touches a device. */
#ifndef CUDASHIM_CORE_LOADER_H
#define CUDASHIM_CORE_LOADER_H

#include "src/module_format.h"

#include <stdbool.h>

typedef struct {
  const unsigned char *bytes;
  cs_module_header header;
} cs_image;

enum { CS_PROBLEM_SIZE = 160 };

/* Checks the whole module, of which at most `available` bytes may be read, so that the functions
 * below need not. If it is refused, `problem` says why. */
bool cs_image_open(cs_image *image, const void *bytes, size_t available,
                   char problem[CS_PROBLEM_SIZE]);

bool cs_image_find_kernel(const cs_image *image, const char *name, uint32_t *index);
bool cs_image_find_variable(const cs_image *image, const char *name, cs_module_variable *variable);

/* These give every format in today's terms. */
cs_module_kernel cs_image_kernel(const cs_image *image, uint32_t index);
cs_module_argument cs_image_argument(const cs_image *image, const cs_module_kernel *kernel,
                                     uint32_t index);
/* False for format 1, which does not say. */
bool cs_image_parameter(const cs_image *image, const cs_module_kernel *kernel, uint32_t index,
                        cs_module_parameter *parameter);

static inline const char *cs_image_string(const cs_image *image, cs_span string) {
  return (const char *)image->bytes + string.offset;
}

static inline void cs_image_item(const cs_image *image, cs_span table, size_t index, void *item,
                                 size_t size) {
  memcpy(item, image->bytes + table.offset + index * size, size);
}

/* The kernel's whole program for one of its routes, for the caller to free. It has these CS_TEXT_
 * flags if any has. Null when memory runs out, or a piece cannot be unpacked. */
char *cs_image_source(const cs_image *image, const cs_module_kernel *kernel, cs_route_bit route,
                      uint32_t flags);
/* One program for several kernels, in which the pieces that they share come once. */
char *cs_image_joint_source(const cs_image *image, const cs_module_kernel *const *kernels,
                            size_t count, cs_route_bit route);
/* Adds the variables' device pointer to each word that holds an address. */
void cs_image_relocate(const cs_image *image, unsigned char *variables, uint64_t pointer);
/* How many bytes at the variables' start the image and its relocations set. */
size_t cs_image_initial_bytes(const cs_image *image);

#endif
