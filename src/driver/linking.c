/* Turning an image into a module, and the link that joins several. */
#include "driver.h"
#include "src/core/kernel/module.h"
#include "src/jit/link.h"

#include <stdio.h>
#include <stdlib.h>

struct CUlinkState_st {
  cs_link link;
  cs_jit_options options;
  unsigned sizes[];
};

/* Fills in the options that are outputs. The rest tune NVIDIA's code generator. With no log to
 * take them, the messages go to stderr. */
static cudaError_t report(cudaError_t error, CUlinkState state, uint64_t started) {
  cs_jit_options options = state->options;
  cs_bytes *log = &state->link.log;
  const char *text = log->data ? log->data : "";
  bool delivered = false;
  for (unsigned i = 0; i < options.count; i++) {
    CUjit_option name = options.names[i];
    float milliseconds = (float)(cs_now() - started) / 1e6f;
    if (name == CU_JIT_WALL_TIME)
      memcpy((void *)&options.values[i], &milliseconds, sizeof milliseconds);
    if ((name != CU_JIT_INFO_LOG_BUFFER && name != CU_JIT_ERROR_LOG_BUFFER) || !options.values[i])
      continue;
    /* Each log's size is the option after it in the enumeration. */
    for (unsigned k = 0; k < options.count; k++) {
      unsigned room = options.names[k] == name + 1 ? state->sizes[k] : 0;
      bool wanted = (name == CU_JIT_ERROR_LOG_BUFFER) == (error != cudaSuccess);
      if (!room)
        continue;
      snprintf(options.values[i], room, "%s", wanted ? text : "");
      options.values[k] = (void *)strlen(options.values[i]);
      delivered |= wanted;
    }
  }
  if (error && *text && !delivered)
    cs_say("%.*s", (int)log->size - 1, text);
  cs_bytes_free(log);
  return error;
}

static cudaError_t open_module(const void *bytes, size_t size, cs_module **module, cs_bytes *log) {
  char problem[CS_PROBLEM_SIZE];
  cudaError_t error = cs_module_load(bytes, size, module, problem);
  if (error == cudaErrorInvalidKernelImage)
    cs_bytes_print(log, "the image %s\n", problem);
  return error;
}

static cudaError_t load(cs_link *link, const void *image, const char *path, cs_module **module) {
  /* An image in memory comes with no size: a module tells its own, and a text ends at its NUL. */
  cs_image_kind kind = path ? CS_IMAGE_CODE : cs_kind_of_image(image, SIZE_MAX);
  if (kind == CS_IMAGE_MODULE)
    return open_module(image, SIZE_MAX, module, &link->log);
  if (kind == CS_IMAGE_OBJECT || (!path && !*(const char *)image))
    return cs_refuse(cudaErrorInvalidKernelImage, "the image is neither a module nor PTX");
  size_t size = path || kind == CS_IMAGE_FOREIGN ? SIZE_MAX : strlen(image);
  return (path ? cs_link_add_file(link, path) : cs_link_add(link, image, size, "the image"))
             ?: cs_link_complete(link, false)
             ?: open_module(link->output.data, link->output.size, module, &link->log);
}

/* The size of a log is overwritten with its length, so the sizes are kept. */
static cudaError_t create(CUlinkState *result, cs_jit_options options) {
  if (!result || (options.count && (!options.names || !options.values)))
    return cudaErrorInvalidValue;
  CUlinkState state = calloc(1, sizeof *state + 2 * sizeof(unsigned) * options.count);
  if (!state)
    return cudaErrorMemoryAllocation;
  unsigned *names = state->sizes + options.count;
  for (unsigned i = 0; i < options.count; i++) {
    names[i] = options.names[i];
    state->sizes[i] = (unsigned)(uintptr_t)options.values[i];
  }
  state->options = (cs_jit_options){options.count, names, options.values};
  *result = state;
  return cudaSuccess;
}

static cudaError_t destroy(CUlinkState state) {
  if (!state)
    return cudaErrorInvalidResourceHandle;
  cs_link_free(&state->link);
  free(state);
  return cudaSuccess;
}

/* The body of a function that does `work` on the link in `state`. */
#define STEP(work)                                                                                 \
  __extension__({                                                                                  \
    uint64_t started = cs_now();                                                                   \
    state ? report(work, state, started) : cudaErrorInvalidResourceHandle;                         \
  })

cudaError_t cs_load_image(const void *image, const char *path, cs_jit_options options,
                          cs_module **module) {
  CUlinkState state = NULL;
  cudaError_t error = create(&state, options) ?: STEP(load(&state->link, image, path, module));
  (void)destroy(state);
  return error;
}

CUresult cuLinkCreate_v2(unsigned count, CUjit_option *options, void **values, CUlinkState *state) {
  return CS_DRIVER(create(state, (cs_jit_options){count, options, values}));
}

/* An input's kind is told from its bytes, and its own options can only tune NVIDIA's code. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void *data, size_t size,
                          const char *name, unsigned count, CUjit_option *options, void **values) {
  return CS_DRIVER(STEP(cs_link_add(&state->link, data, size, name)));
}

CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char *path, unsigned count,
                          CUjit_option *options, void **values) {
  return CS_DRIVER(STEP(cs_link_add_file(&state->link, path)));
}
/* NOLINTEND(misc-unused-parameters) */

CUresult cuLinkComplete(CUlinkState state, void **image, size_t *size) {
  return CS_DRIVER(STEP(cs_link_complete(&state->link, false))
                       ?: CS_GIVE(image, state->link.output.data)
                       ?: (size ? CS_GIVE(size, state->link.output.size) : cudaSuccess));
}

CUresult cuLinkDestroy(CUlinkState state) { return CS_DRIVER(destroy(state)); }

CS_SAME_AS(cuLinkCreate, cuLinkCreate_v2);
CS_SAME_AS(cuLinkAddData, cuLinkAddData_v2);
CS_SAME_AS(cuLinkAddFile, cuLinkAddFile_v2);
