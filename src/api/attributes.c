/* Describing devices. */
#include "src/core/device/attributes.h"
#include "api.h"

#include <stdio.h>
#include <stdlib.h>

static cudaError_t properties_of(int ordinal, cudaDeviceProp *properties) {
  cs_device *device;
  cudaError_t error = cs_device_get(ordinal, &device);
  if (!error)
    cs_device_known_properties(device, properties);
  return error;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return CS_RESULT(properties ? properties_of(device, properties) : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp properties;
  cudaError_t error = value ? properties_of(device, &properties) : cudaErrorInvalidValue;
  if (!error && !cs_device_attribute(&properties, attribute, value))
    error = cudaErrorInvalidValue;
  return CS_RESULT(error);
}

/* The devices differ in little else. The earlier of two equals is the better device. */
static int score(const cudaDeviceProp *has, const cudaDeviceProp *wanted) {
  return (*wanted->name && strncmp(has->name, wanted->name, sizeof has->name) == 0) +
         (has->totalGlobalMem >= wanted->totalGlobalMem) +
         (has->multiProcessorCount >= wanted->multiProcessorCount) +
         (has->sharedMemPerBlock >= wanted->sharedMemPerBlock) +
         (has->maxThreadsPerBlock >= wanted->maxThreadsPerBlock) +
         (has->canMapHostMemory >= wanted->canMapHostMemory) +
         (has->managedMemory >= wanted->managedMemory);
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  int count = 0, best = -1;
  cudaError_t error = device && wanted ? cs_device_count(&count) : cudaErrorInvalidValue;
  for (int i = 0; i < count && !error; i++) {
    cudaDeviceProp properties;
    error = properties_of(i, &properties);
    if (!error && score(&properties, wanted) > best) {
      best = score(&properties, wanted);
      *device = i;
    }
  }
  return CS_RESULT(error);
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device) {
  cudaDeviceProp properties;
  cudaError_t error = id && length > 0 ? properties_of(device, &properties) : cudaErrorInvalidValue;
  if (!error)
    snprintf(id, length, "%04X:%02X:%02X.0", properties.pciDomainID, properties.pciBusID,
             properties.pciDeviceID);
  return CS_RESULT(error);
}

/* The id is [domain:]bus:device[.function]. */
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *id) {
  if (!device || !id)
    return CS_RESULT(cudaErrorInvalidValue);
  char *end;
  long domain = 0, bus = strtol(id, &end, 16);
  if (*end != ':')
    return CS_RESULT(cudaErrorInvalidValue);
  long slot = strtol(end + 1, &end, 16);
  if (*end == ':') {
    domain = bus;
    bus = slot;
    slot = strtol(end + 1, &end, 16);
  }
  cudaDeviceProp properties;
  cudaError_t error;
  for (int i = 0; !(error = properties_of(i, &properties)); i++)
    if (properties.pciDomainID == domain && properties.pciBusID == bus &&
        properties.pciDeviceID == slot) {
      *device = i;
      break;
    }
  return CS_RESULT(error);
}
