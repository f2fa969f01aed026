#include "link.h"

#include "src/module_format.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

static bool starts(const void *image, size_t size, const char *magic) {
  return size >= strlen(magic) && !strncmp(image, magic, strlen(magic));
}

cs_image_kind cs_kind_of_image(const void *image, size_t size) {
  if (starts(image, size, CS_MODULE_MAGIC))
    return CS_IMAGE_MODULE;
  if (starts(image, size, ELFMAG) && size >= sizeof(Elf64_Ehdr))
    return ((const unsigned char *)image)[offsetof(Elf64_Ehdr, e_machine)] == EM_CUDA
               ? CS_IMAGE_FOREIGN
               : CS_IMAGE_OBJECT;
  /* A fatbin, what wraps one in an executable, and NVIDIA's IR for link-time optimisation. */
  if (starts(image, size, "\x50\xed\x55\xba") || starts(image, size, "\xb1\x43\x62\x46") ||
      starts(image, size, "\xed\x43\x4e\x7f"))
    return CS_IMAGE_FOREIGN;
  /* The toolkit's own libraries are linker scripts, and have no device code. */
  return starts(image, size, "!<arch>\n") || starts(image, size, "INPUT(") ? CS_IMAGE_OBJECT
                                                                           : CS_IMAGE_CODE;
}

cudaError_t cs_link_add(cs_link *link, const void *image, size_t size, const char *name) {
  name = name && *name ? name : "input";
  if (!image || !size)
    return cudaErrorInvalidValue;
  if (cs_kind_of_image(image, size) == CS_IMAGE_FOREIGN) {
    cs_bytes_print(&link->log,
                   "%s was built by NVIDIA's compiler for NVIDIA's GPUs. Rebuild it from source "
                   "with cudashim-cc\n",
                   name);
    return cudaErrorNoKernelImageForDevice;
  }
  cs_link_input *input = calloc(1, sizeof *input);
  if (!input)
    return cudaErrorMemoryAllocation;
  LL_APPEND(link->inputs, input);
  name = basename(name);
  return cs_bytes_append(&input->name, name, strnlen(name, 200)) &&
                 cs_bytes_append(&input->image, image, size)
             ? cudaSuccess
             : cudaErrorMemoryAllocation;
}

cudaError_t cs_link_add_file(cs_link *link, const char *path) {
  cs_bytes image = {0};
  cudaError_t error = path ? cudaErrorFileNotFound : cudaErrorInvalidValue;
  if (path && cs_bytes_read(&image, path))
    error =
        image.size ? cs_link_add(link, image.data, image.size, path) : cudaErrorInvalidKernelImage;
  else if (path)
    cs_bytes_print(&link->log, "cannot read %s: %m\n", path);
  cs_bytes_free(&image);
  return error;
}

cudaError_t cs_link_complete(cs_link *link, bool as_text) {
  const cs_link_input *first = link->inputs;
  if (first && !first->next && !as_text &&
      cs_kind_of_image(first->image.data, first->image.size) == CS_IMAGE_MODULE) {
    cs_bytes_free(&link->output);
    return cs_bytes_append(&link->output, first->image.data, first->image.size)
               ? cudaSuccess
               : cudaErrorMemoryAllocation;
  }
  cs_job job = {0};
  cs_job_word(&job, "--device-link");
  cs_job_word(&job, as_text ? "--ptx" : "--cubin");
  if (link->options.size && !cs_bytes_append(&job.words, link->options.data, link->options.size))
    job.error = ENOMEM;
  int count = 0;
  for (const cs_link_input *input = first; input; input = input->next) {
    bool is_object = cs_kind_of_image(input->image.data, input->image.size) == CS_IMAGE_OBJECT;
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%d-%s.%s", ++count, input->name.data, is_object ? "o" : "ptx");
    cs_job_file(&job, name, input->image.data, input->image.size);
    cs_job_word(&job, "%s/%s", job.folder, name);
  }
  cudaError_t error = cs_job_run(&job, &link->output, &link->log);
  return error == cudaErrorInvalidSource ? cudaErrorInvalidPtx : error;
}

void cs_link_free(cs_link *link) {
  for (cs_link_input *gone; (gone = link->inputs); free(gone)) {
    link->inputs = gone->next;
    cs_bytes_free(&gone->name);
    cs_bytes_free(&gone->image);
  }
  cs_bytes_free(&link->options);
  cs_bytes_free(&link->output);
  cs_bytes_free(&link->log);
}

static bool take_option(cs_link *link, const char *option, const char *others) {
  char name[64];
  const char *value = strchr(option, '=');
  snprintf(name, sizeof name, " %.*s ", (int)strcspn(option, "="), option);
  if (!value || !strstr(" -ftz -fma -prec-div -prec-sqrt ", name))
    return strstr(others, name);
  cs_bytes_print(&link->options, "-%.*s%s=%s%c", (int)(value - option), option,
                 strcmp(name, " -fma ") ? "" : "d", strchr("1t", value[1]) ? "true" : "false", 0);
  return true;
}

bool cs_link_options(cs_link *link, size_t count, const char *const *options, const char *others) {
  cs_bytes_free(&link->options);
  for (size_t i = 0; i < count; i++)
    if (!options || !options[i] || !take_option(link, options[i], others)) {
      cs_bytes_print(&link->log, "%s is an unsupported option\n",
                     options && options[i] ? options[i] : "a null pointer");
      return false;
    }
  return true;
}
