#include "twin.h"

#include "module.h"

#include <stdio.h>
#include <stdlib.h>

cudaError_t cs_launch_of_twin(const cs_launch *launch, const cs_device *device, const char *suffix,
                              cs_launch *twin) {
  const cs_kernel *kernel = launch->kernel;
  char *name;
  if (asprintf(&name, "%s%s", cs_image_string(cs_module_image(kernel->module), kernel->record.name),
               suffix) < 0)
    return cudaErrorMemoryAllocation;
  *twin = (cs_launch){
      .grid = launch->grid, .block = launch->block, .shared_bytes = launch->shared_bytes};
  cudaError_t error = cs_module_find_kernel(kernel->module, name, NULL, &twin->kernel);
  free(name);
  if (!error)
    twin->kernel->states[device->index].max_dynamic_shared =
        (int)cs_kernel_max_dynamic_shared(kernel, device);
  return error;
}
