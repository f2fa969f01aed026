/* A driver's compiler lives in this process, and exit destroys it. */
#ifndef CUDASHIM_CORE_COMPILER_LIFE_H
#define CUDASHIM_CORE_COMPILER_LIFE_H

#include <stdbool.h>

/* Call when a driver has compiled source, and after each wait. A build is `complete` if it gave a
 * binary: otherwise code may not be generated until the launch. */
void cs_compiler_note_build(bool complete);
void cs_compiler_note_wait(void);

/* Finishes the work in flight. From then on the compiler counts as gone. */
void cs_compiler_retire(void);
bool cs_compiler_gone(void);

#endif
