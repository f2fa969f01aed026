/* The table of faults.def. */
#ifndef CUDASHIM_CORE_FAULTS_H
#define CUDASHIM_CORE_FAULTS_H

#include "device.h"

/* Sets the capabilities that its rows name, by the device's names and driver. */
void cs_faults_apply(cs_device *device);
/* The `index`th fault that the device has, with its remedy, or null. A refusal comes first. */
const char *cs_fault_text(const cs_device *device, unsigned index);

#endif
