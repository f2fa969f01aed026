/* Fuzzes the module loader. The input is laid over a good module and the checksum is mended, since
 * otherwise nothing would get past it. Whatever is accepted is then used in every way. */
#include "src/core/build/loader.h"
#include "../parts/module.h"

#include <stdlib.h>

static void use(const cs_image *image) {
  uint32_t index;
  cs_module_variable variable;
  if (cs_image_find_kernel(image, "step", &index)) {
    cs_module_kernel kernel = cs_image_kernel(image, index);
    CS_EACH_ROUTE (route, kernel.routes)
      free(cs_image_source(image, &kernel, route->bit, 0));
    cs_module_parameter parameter;
    for (uint32_t i = 0; i < kernel.parameters.count; i++)
      cs_image_parameter(image, &kernel, i, &parameter);
    if (strlen(cs_image_string(image, kernel.entry)) > kernel.entry.count)
      abort();
  }
  if (cs_image_find_variable(image, "scale", &variable) &&
      variable.size > image->header.variable_bytes - variable.offset)
    abort();
  size_t size = cs_image_initial_bytes(image);
  if (size > image->header.variable_bytes)
    abort();
  unsigned char *variables = size < 1 << 20 ? calloc(size + 1, 1) : NULL;
  if (variables) {
    memcpy(variables, image->bytes + image->header.image.offset, image->header.image.count);
    cs_image_relocate(image, variables, 1 << 20);
  }
  free(variables);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char problem[CS_PROBLEM_SIZE];
  cs_image image;
  if (cs_image_open(&image, data, size, problem))
    use(&image);

  /* Each three bytes are a position and a new value. */
  test_module module;
  write_module(&module);
  for (size_t i = 0; i + 3 <= size; i += 3)
    ((unsigned char *)&module)[(data[i] + 256u * data[i + 1]) % sizeof module] = data[i + 2];
  if (module.header.size >= sizeof module.header && module.header.size <= sizeof module)
    seal_module(&module, module.header.size);
  if (cs_image_open(&image, &module, sizeof module, problem))
    use(&image);
  else if (size < 3)
    abort();
  return 0;
}
