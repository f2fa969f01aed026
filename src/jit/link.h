/* The images that programs hand over, and linking them into a module. */
#ifndef CUDASHIM_JIT_LINK_H
#define CUDASHIM_JIT_LINK_H

#include "job.h"

typedef enum {
  CS_IMAGE_MODULE,
  CS_IMAGE_CODE,    /* PTX, or LLVM IR */
  CS_IMAGE_OBJECT,  /* of the host, or an archive of them */
  CS_IMAGE_FOREIGN, /* NVIDIA's cubin or fatbin */
} cs_image_kind;

/* Reads no further than `size` bytes, nor past the NUL of a short text. */
cs_image_kind cs_kind_of_image(const void *image, size_t size);

typedef struct cs_link_input {
  struct cs_link_input *next;
  cs_bytes name, image;
} cs_link_input;

/* Starts as {0}. */
typedef struct {
  cs_link_input *inputs;
  cs_bytes options; /* for cudashim-cc, each with its NUL */
  cs_bytes output, log;
} cs_link;

/* `name` is for messages, and may be null. */
cudaError_t cs_link_add(cs_link *link, const void *image, size_t size, const char *name);
cudaError_t cs_link_add_file(cs_link *link, const char *path);
/* Makes a module, or with `as_text` what stands for PTX. Bad code gives cudaErrorInvalidPtx. */
cudaError_t cs_link_complete(cs_link *link, bool as_text);
void cs_link_free(cs_link *link);

/* Takes the options of libnvvm or nvJitLink. Those about arithmetic count; `others` has the names
 * of the rest, between spaces. False, with a line in the log, for one that is neither. */
bool cs_link_options(cs_link *link, size_t count, const char *const *options, const char *others);

#endif
