/* Where the threads of a kernel with no subroutine can be apart. */
#ifndef CUDASHIM_TRANSLATOR_DIVERGENCE_H
#define CUDASHIM_TRANSLATOR_DIVERGENCE_H

#include "kernel.h"

/* AMONG_WARP takes blockDim.x to be a multiple of 32. AMONG_STAYERS may be added to either, to
 * leave out the threads that branch straight to the kernel's end. */
enum { AMONG_BLOCK = 0, AMONG_WARP = 1 << 0, AMONG_STAYERS = 1 << 1 };
typedef unsigned Among;

typedef struct Divergence Divergence;

Divergence *find_divergence(Kernel *kernel, Among among);
/* May some of the threads reach it without the others? */
bool is_divergent(const Divergence *divergence, LLVMValueRef instruction);
/* May threads have different values of it, or take a branch differently? */
bool varies(const Divergence *divergence, LLVMValueRef value);
/* Where the threads that part at a block's end are together again. NULL is the kernel's end. */
const Block *meeting_point(const Divergence *divergence, const Block *block);

/* lanes.c: is a value the same in all lanes of a warp, although an operand of it is not? `varying`
 * holds the values that are known to differ. */
bool is_warp_uniform(const Map *varying, LLVMValueRef value);
/* Does it differ in every lane of a warp? */
bool tells_lane(LLVMValueRef value);

/* lockstep.c */
void find_lock_step_routes(Kernel *kernel, const Divergence *in_block, const List *waits);

#endif
