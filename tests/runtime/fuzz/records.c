/* Fuzzes the formatting of device output: as it comes, and as the body of a record of each kind. */
#include "src/core/base/records.h"
#include "src/module_format.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static FILE *sink;
  if (!sink)
    sink = fopen("/dev/null", "we");
  unsigned char *bytes = malloc(sizeof(cs_record) + size);
  if (!sink || !bytes)
    abort();
  cs_records_print(data, size, sink, sink);
  memcpy(bytes + sizeof(cs_record), data, size);
  for (uint32_t kind = CS_RECORD_PRINTF; kind <= CS_RECORD_MESSAGE; kind++) {
    cs_record record = {sizeof record + size, kind};
    memcpy(bytes, &record, sizeof record);
    cs_records_print(bytes, record.size, sink, sink);
  }
  free(bytes);
  return 0;
}
