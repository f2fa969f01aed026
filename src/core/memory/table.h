/* The allocator's side of the allocation table. memory.h has everyone else's. */
#ifndef CUDASHIM_CORE_TABLE_H
#define CUDASHIM_CORE_TABLE_H

#include "memory.h"

cudaError_t cs_table_add_buffer(cs_buffer *buffer);
void cs_table_remove_buffer(cs_buffer *buffer);
/* Forgets the memory that was registered while this device was current. */
void cs_table_drop_registered(cs_device *device);

#endif
