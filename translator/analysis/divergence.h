/* Where the threads of a kernel with no subroutine can be apart. */
#ifndef CUDASHIM_TRANSLATOR_DIVERGENCE_H
#define CUDASHIM_TRANSLATOR_DIVERGENCE_H

#include "kernel.h"

/* AMONG_WARP takes blockDim.x to be a multiple of 32. */
typedef enum { AMONG_BLOCK, AMONG_WARP } Among;

typedef struct Divergence Divergence;

Divergence *find_divergence(Kernel *kernel, Among among);
/* May some of the threads reach it without the others? */
bool is_divergent(const Divergence *divergence, LLVMValueRef instruction);
/* Does every path from the block at that position pass it? */
bool always_follows(const Divergence *divergence, LLVMValueRef instruction, size_t position);

/* lanes.c: is a value the same in all lanes of a warp, although an operand of it is not? `varying`
 * holds the values that are known to differ. */
bool hides_lane(const Map *varying, LLVMValueRef value);

#endif
