/* NVIDIA's driver calls rand() and srand(), which CUDA does not. Programs make their inputs with
 * rand(), so while a driver starts or compiles it is given a generator of its own. */
#ifndef CUDASHIM_CORE_RANDOM_H
#define CUDASHIM_CORE_RANDOM_H

/* These nest, and may be called from several threads. */
void cs_random_set_aside(void);
void cs_random_restore(void);

#endif
