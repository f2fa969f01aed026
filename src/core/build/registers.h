#ifndef CUDASHIM_CORE_REGISTERS_H
#define CUDASHIM_CORE_REGISTERS_H

#include "src/core/device/device.h"

/* The registers of each thread of a program's one kernel, on a device that tells_registers. 0 if
 * it will not say. */
int cs_program_registers(const cs_device *device, cl_program program);

#endif
