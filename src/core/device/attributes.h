#ifndef CUDASHIM_CORE_ATTRIBUTES_H
#define CUDASHIM_CORE_ATTRIBUTES_H

#include "device.h"

/* As cs_device_properties, without asking the driver again. */
void cs_device_known_properties(const cs_device *device, cudaDeviceProp *properties);
/* False if there is no such attribute. */
bool cs_device_attribute(const cudaDeviceProp *properties, cudaDeviceAttr attribute, int *value);

#endif
