/* One of CUDA's names for the declaration qualifiers. */
#include <cudashim/qualifiers.h>
