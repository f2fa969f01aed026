#include "faults.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  size_t field;
  const char *platform, *device;
  long below;
  const char *text;
} fault;

static const fault faults[] = {
#define KNOWN(field, ...) {offsetof(cs_capabilities, field), __VA_ARGS__},
#include "faults.def"
#undef KNOWN
};

static bool holds(const fault *row, const cs_device *device) {
  return strstr(device->platform_name, row->platform) && strstr(device->name, row->device) &&
         (!row->below || strtol(device->driver, NULL, 10) < row->below);
}

void cs_faults_apply(cs_device *device) {
  for (size_t i = 0; i < CS_COUNT(faults); i++)
    if (holds(&faults[i], device))
      *((bool *)&device->can + faults[i].field) = true;
}

const char *cs_fault_text(const cs_device *device, unsigned index) {
  for (size_t i = 0; i < CS_COUNT(faults); i++)
    if (faults[i].text && holds(&faults[i], device) && !index--)
      return faults[i].text;
  return NULL;
}
