/* Prints, as one program, the OpenCL C that the runtime would build for a route: that of each
 * kernel in an executable or object that takes it.
 *
 * Usage: texts FILE ROUTE [WORD...]
 *
 * "soft" picks the texts for a device without doubles, and "slots" only the kernels that have local
 * memory. With "apart", each kernel is a program of its own, and ends with a NUL. */
#include "src/core/build/loader.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

static bool soft, slots, apart;

static bool takes_slots(const cs_image *image, const cs_module_kernel *kernel) {
  for (uint32_t i = 0; i < kernel->arguments.count; i++)
    if (cs_image_argument(image, kernel, i).kind == CS_ARG_SLOTS)
      return true;
  return false;
}

static void print_module(const cs_image *image, const cs_route *route) {
  for (uint32_t i = 0; i < image->header.kernels.count; i++) {
    cs_module_kernel kernel = cs_image_kernel(image, i);
    if (!(kernel.routes & route->bit) || (slots && !takes_slots(image, &kernel)))
      continue;
    char *text = cs_image_source(image, &kernel, route->bit, soft ? CS_TEXT_SOFT_DOUBLES : 0);
    printf("#define %s 1\n%s%c", route->macro, text ? text : "#error no text", apart ? 0 : '\n');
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
    fputs("usage: texts FILE ROUTE [soft] [slots] [apart]\n", stderr);
    return 2;
  }
  for (int i = 3; i < count; i++) {
    soft |= strcmp(words[i], "soft") == 0;
    slots |= strcmp(words[i], "slots") == 0;
    apart |= strcmp(words[i], "apart") == 0;
  }
  bool found = false;
  const char *end = start + file.st_size;
  for (const char *at = start; (at = memmem(at, end - at, CS_MODULE_MAGIC, 8)); at++) {
    cs_image image;
    char problem[CS_PROBLEM_SIZE];
    if (cs_image_open(&image, at, end - at, problem)) {
      found = true;
      print_module(&image, route);
    }
  }
  if (!found)
    fprintf(stderr, "texts: %s holds no module\n", words[1]);
  return !found;
}
