/* Part of <curand_kernel.h>, which some programs include by this name. */
#include <curand_kernel.h>
