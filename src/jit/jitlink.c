/* nvJitLink. Every link optimises across its inputs, whose kinds are told from their bytes. */
#include "link.h"

#include <nvJitLink.h>

struct nvJitLink {
  cs_link link;
  bool wants_text;
  cs_bytes text, warnings;
};

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor) {
  if (!major || !minor)
    return NVJITLINK_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000, *minor = CUDART_VERSION % 1000 / 10;
  return NVJITLINK_SUCCESS;
}

/* The handle is made even when an option is refused, so that its log can be read. */
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *link, uint32_t count, const char **options) {
  static const char others[] =
      " -arch -maxrregcount -time -verbose -lto -ptx -O0 -O1 -O2 -O3 -g -lineinfo -kernels-used "
      "-variables-used -optimize-unused-variables -Xptxas -Xnvvm -split-compile "
      "-split-compile-extended -jump-table-density -no-cache ";
  if (!link)
    return NVJITLINK_ERROR_INVALID_INPUT;
  *link = calloc(1, sizeof **link);
  if (!*link)
    return NVJITLINK_ERROR_INTERNAL;
  if (!cs_link_options(&(*link)->link, count, options, others))
    return NVJITLINK_ERROR_UNRECOGNIZED_OPTION;
  bool has_architecture = false;
  for (uint32_t i = 0; i < count; i++) {
    has_architecture |= !strncmp(options[i], "-arch=", strlen("-arch="));
    (*link)->wants_text |= !strcmp(options[i], "-ptx");
  }
  return has_architecture ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_MISSING_ARCH;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *link) {
  if (!link || !*link)
    return NVJITLINK_ERROR_INVALID_INPUT;
  cs_link_free(&(*link)->link);
  cs_bytes_free(&(*link)->text);
  cs_bytes_free(&(*link)->warnings);
  free(*link);
  *link = NULL;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void *data,
                                 size_t size, const char *name) {
  return !link || !type || cs_link_add(&link->link, data, size, name)
             ? NVJITLINK_ERROR_INVALID_INPUT
             : NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char *path) {
  return !link || !type || cs_link_add_file(&link->link, path) ? NVJITLINK_ERROR_INVALID_INPUT
                                                               : NVJITLINK_SUCCESS;
}

static void move(cs_bytes *to, cs_bytes *from) {
  cs_bytes_free(to);
  *to = *from;
  *from = (cs_bytes){0};
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  if (!link)
    return NVJITLINK_ERROR_INVALID_INPUT;
  cudaError_t error = cs_link_complete(&link->link, link->wants_text);
  if (error)
    return error == cudaErrorInvalidPtx ? NVJITLINK_ERROR_PTX_COMPILE : NVJITLINK_ERROR_INTERNAL;
  move(&link->warnings, &link->link.log);
  if (link->wants_text)
    move(&link->text, &link->link.output);
  return NVJITLINK_SUCCESS;
}

#define GETTERS(name, Buffer, bytes, is_text)                                                      \
  CS_GETTERS(nvJitLinkResult, nvJitLinkHandle, nvJitLinkGet##name, Buffer, handle->bytes, is_text, \
             NVJITLINK_ERROR_INVALID_INPUT, NVJITLINK_ERROR_INVALID_INPUT)
GETTERS(LinkedCubin, void *, link.output, false)
GETTERS(LinkedPtx, char *, text, handle->wants_text)
GETTERS(ErrorLog, char *, link.log, handle->link.log.size > 0)
GETTERS(InfoLog, char *, warnings, handle->warnings.size > 0)
