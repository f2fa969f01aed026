/* Part of the sanitized libraries. PoCL runs a linker, which must not inherit the sanitizer. */
#include <stdlib.h>

__attribute__((constructor)) static void stop_preloading(void) { unsetenv("LD_PRELOAD"); }
