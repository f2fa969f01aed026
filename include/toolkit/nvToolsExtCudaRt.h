/* NVTX's name before its third version. */
#include <nvtx3/nvToolsExtCudaRt.h>
