/* Builds and launches a library's own kernels through the hand-port API. Programs are kept until
 * the process ends: handles come and go far more often than kernels change. */
#include "support.h"

#include "kernels/helpers.h"

#include <library_types.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct {
  cudashimProgram_t program;
  UT_hash_handle hh;
  char options[];
} variant;

static variant *variants;
static pthread_mutex_t variants_lock = PTHREAD_MUTEX_INITIALIZER;

static cudaError_t build(cudashimProgram_t *program, const char *options) {
  char *source = NULL;
  size_t size;
  FILE *text = open_memstream(&source, &size);
  if (!text)
    return cudaErrorMemoryAllocation;
  fputs("#include <cudashim/base.cl>\n", text);
  for (const cs_helper_file *file = cs_helper_files; file->name; file++)
    fputs(file->text, text);
  cudaError_t error = fclose(text) == 0 && source ? cudashimProgramCreate(program, source, options)
                                                  : cudaErrorMemoryAllocation;
  free(source);
  return error;
}

static cudaError_t add_variant(variant **added, const char *options) {
  size_t length = strlen(options);
  variant *fresh = calloc(1, sizeof *fresh + length + 1);
  cudaError_t error = fresh ? build(&fresh->program, options) : cudaErrorMemoryAllocation;
  if (!error) {
    memcpy(fresh->options, options, length + 1);
    HASH_ADD_KEYPTR(hh, variants, fresh->options, length, fresh);
    if (fresh->hh.tbl) {
      *added = fresh;
      return cudaSuccess;
    }
    cudashimProgramDestroy(fresh->program);
    error = cudaErrorMemoryAllocation;
  }
  free(fresh);
  return error;
}

cudaError_t cs_lib_run(cs_lib_launch launch) {
  variant *found;
  pthread_mutex_lock(&variants_lock);
  HASH_FIND_STR(variants, launch.options, found);
  cudaError_t error = found ? cudaSuccess : add_variant(&found, launch.options);
  pthread_mutex_unlock(&variants_lock);

  cudashimKernel_t kernel;
  if (!error)
    error = cudashimProgramGetKernel(&kernel, found->program, launch.name);
  if (!error)
    error = cudashimLaunchKernel(kernel, launch.grid, launch.block, launch.arguments, launch.count,
                                 launch.shared_bytes, launch.stream);
  return error;
}

static bool device_is(int device, const char *fact, const char *wanted) {
  const char *name, *value;
  for (unsigned i = 0; !cudashimDeviceDescribe(device, i, &name, &value) && name; i++)
    if (strcmp(name, fact) == 0)
      return strcmp(value, wanted) == 0;
  return false;
}

cs_lib_facts cs_lib_device(void) {
  static _Thread_local cs_lib_facts facts;
  static _Thread_local int described = -1;
  int device = described, pageable = 0;
  if (cudaGetDevice(&device) || device == described)
    return facts;
  facts.cpu = device_is(device, "type", "cpu") && !device_is(device, "platform", "Oclgrind");
  facts.addresses = device_is(device, "pointers", "addresses");
  facts.ptx = !device_is(device, "inline PTX", "no");
  facts.no_doubles = device_is(device, "double precision", "in software");
  facts.tensor_cores = device_is(device, "inline PTX", "with tensor cores");
  cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device);
  facts.shares_memory = facts.cpu && pageable;
  cudaDeviceGetAttribute(&facts.processors, cudaDevAttrMultiProcessorCount, device);
  described = facts.addresses || device_is(device, "pointers", "handles") ? device : -1;
  return facts;
}

bool cs_lib_refuses_doubles(void) {
  if (!cs_lib_device().no_doubles)
    return false;
  cs_lib_explain("this library routine needs double precision, which the device's driver lacks");
  return true;
}

cs_lib_place cs_lib_locate(const void *pointer) {
  cs_lib_place place = {0};
  const cudaError_t before = cudaPeekAtLastError();
  /* A question that the library asked is not the program's error. */
  if (cudashimGetBuffer(pointer, &place.buffer, &place.offset, &place.room) && !before)
    cudaGetLastError();
  return place;
}

unsigned cs_lib_blocks(size_t count, unsigned threads) {
  size_t blocks = (count + threads - 1) / threads;
  return blocks < 16384 ? (unsigned)blocks : 16384;
}

void cs_lib_explain(const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "cudashim: %s\n", message);
}

int cs_lib_version_part(int part, int major, int minor, int patch, int *value) {
  if (!value || part < MAJOR_VERSION || part > PATCH_LEVEL)
    return 0;
  *value = part == MAJOR_VERSION ? major : part == MINOR_VERSION ? minor : patch;
  return 1;
}
