/* Mirrors: host memory that kernels cannot reach, kept equal to a twin that they can. They serve
 * registered memory and __managed__ variables. */
#ifndef CUDASHIM_CORE_MIRROR_H
#define CUDASHIM_CORE_MIRROR_H

#include "memory.h"

/* At least the number of registered ranges and managed variables. While there are none, no pointer
 * needs translating. */
extern atomic_int cs_adopted_ranges;

/* `twin` is pinned memory that holds `initial`, as the host's bytes did at first. */
cudaError_t cs_mirror_add(cs_device *device, void *host, void *twin, const void *initial,
                          size_t size);
/* The twin is a new copy of the registered range. */
cudaError_t cs_mirror_add_copy(cs_device *device, const cs_allocation *registered);

/* The pointer into its twin if one exists, and else the pointer itself. */
void *cs_mirror_existing(cs_device *device, const void *pointer);

bool cs_mirrors_exist(void);
/* Whether the host has changed bytes that no twin has yet. */
bool cs_mirrors_are_behind(void);
/* Carries changes both ways. Called wherever the host and the device are ordered. */
void cs_mirrors_reconcile(void);
void cs_mirrors_remove(const void *host);
/* Those whose twins lie in this allocation. */
void cs_mirrors_remove_within(const cs_allocation *twins);
void cs_mirrors_reset(cs_device *device);

#endif
