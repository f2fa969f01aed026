#include "ahead.h"

#include "module.h"

/* One shape of each common class: see forget_shape in kernel.c. */
static const dim3 shapes[] = {{64, 1, 1},  {256, 1, 1}, {1024, 1, 1}, {8, 8, 1},
                              {16, 16, 1}, {32, 8, 1},  {32, 32, 1}};

static cudaError_t build_classes(cs_device *device, cs_kernel *kernel) {
  enum { MANY_BLOCKS = 1024 };
  cudaError_t error = cudaSuccess;
  kernel->states[device->index].shapes = CS_MOST_SHAPES;
  for (size_t i = 0; !error && i < CS_COUNT(shapes); i++) {
    cs_launch launch = {.kernel = kernel, .grid = {MANY_BLOCKS, 1, 1}, .block = shapes[i]};
    if (cs_kernel_room(&launch) / 4 < cs_kernel_max_threads(kernel, device))
      error = cs_launch_prepare(&launch, device);
  }
  return error;
}

static cudaError_t build_module(cs_device *device, cs_module *module, unsigned part, unsigned parts,
                                unsigned *count) {
  const cs_image *image = cs_module_image(module);
  cudaError_t error = cudaSuccess;
  for (uint32_t i = part; !error && i < image->header.kernels.count; i += parts) {
    cs_module_kernel record = cs_image_kernel(image, i);
    cs_kernel *kernel;
    if (record.flags & (CS_KERNEL_UNSUPPORTED | CS_KERNEL_LAUNCHES))
      continue;
    error = cs_module_find_kernel(module, cs_image_string(image, record.name), NULL, &kernel);
    if (!error)
      error = build_classes(device, kernel);
    *count += !error;
  }
  return error;
}

cudaError_t cs_build_ahead(cs_device *device, const void *bytes, size_t size, unsigned part,
                           unsigned parts, unsigned *count) {
  const size_t mark = sizeof((cs_module_header){0}).magic;
  const char *end = (const char *)bytes + size;
  cudaError_t error = cudaSuccess;
  for (const char *at = bytes; !error && (at = memmem(at, end - at, CS_MODULE_MAGIC, mark)); at++) {
    cs_module *module;
    /* The mark may also be part of something else. */
    if (cs_module_load(at, end - at, &module, (char[CS_PROBLEM_SIZE]){0}))
      continue;
    error = build_module(device, module, part, parts, count);
    part = (part + 1) % parts;
    cs_module_destroy(module);
  }
  return error;
}
