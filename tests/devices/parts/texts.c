/* Prints, as one program, the OpenCL C that the runtime would build for a route: that of each
 * kernel in an executable or object that takes it. Usage: texts FILE ROUTE [soft]     "soft" picks
 * the texts for a device without doubles. */
#include "src/core/build/loader.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

static void print_module(const cs_image *image, const cs_route *route, uint32_t flags) {
  for (uint32_t i = 0; i < image->header.kernels.count; i++) {
    cs_module_kernel kernel = cs_image_kernel(image, i);
    char *text =
        kernel.routes & route->bit ? cs_image_source(image, &kernel, route->bit, flags) : NULL;
    if (text)
      puts(text);
    free(text);
  }
}

int main(int count, char **words) {
  const cs_route *route = cs_routes();
  while (count > 2 && route->name && strcmp(route->name, words[2]) != 0)
    route++;
  struct stat file;
  int opened = count > 2 && route->name ? open(words[1], O_RDONLY) : -1;
  const char *start = opened < 0 || fstat(opened, &file)
                          ? MAP_FAILED
                          : mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, opened, 0);
  if (start == MAP_FAILED) {
    fputs("usage: texts FILE ROUTE [soft]\n", stderr);
    return 2;
  }
  printf("#define %s 1\n", route->macro);
  bool found = false;
  const char *end = start + file.st_size;
  for (const char *at = start; (at = memmem(at, end - at, CS_MODULE_MAGIC, 8)); at++) {
    cs_image image;
    char problem[CS_PROBLEM_SIZE];
    if (cs_image_open(&image, at, end - at, problem)) {
      found = true;
      print_module(&image, route, count > 3 ? CS_TEXT_SOFT_DOUBLES : 0);
    }
  }
  if (!found)
    fprintf(stderr, "texts: %s holds no module\n", words[1]);
  return !found;
}
