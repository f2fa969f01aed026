/* The end of the process. */
#ifndef CUDASHIM_CORE_EXIT_H
#define CUDASHIM_CORE_EXIT_H

#include <stdbool.h>

/* Call when a device has been opened, when its driver has compiled source, and after each wait. A
 * build is `complete` if it gave a binary: otherwise code may not be generated until the launch. */
void cs_exit_note_open(void);
void cs_exit_note_build(bool complete);
void cs_exit_note_wait(void);

/* Whether exit has gone so far that a compiler inside this process may have been destroyed. */
bool cs_exit_took_compiler(void);

#endif
