/* A child that is forked once a driver has started has none of that driver's threads. */
#ifndef CUDASHIM_CORE_FORKS_H
#define CUDASHIM_CORE_FORKS_H

#include <stdbool.h>

/* Call these before the drivers start, and after. They give false for lack of memory. */
bool cs_forks_before_drivers(void);
bool cs_forks_after_drivers(void);

#endif
