/* The checksum catches damage. The structure is checked as well, so that even a module with a good
 * checksum can never make the runtime read or write out of bounds. */
#include "loader.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_PARAMETERS = 1 << 15, MAX_PARAMETER_BYTES = 1 << 20, MAX_SOURCE_BYTES = 1 << 30 };

#define ITEM(image, table, index, item) cs_image_item(image, table, index, item, sizeof *(item))

static bool fits(const cs_image *image, cs_span span, size_t item_size) {
  return (uint64_t)span.offset + (uint64_t)span.count * item_size <= image->header.size;
}

static bool is_string(const cs_image *image, cs_span span) {
  return (uint64_t)span.offset + span.count < image->header.size &&
         !image->bytes[span.offset + span.count];
}

static bool good_arguments(const cs_image *image, const cs_module_kernel *kernel) {
  if (!fits(image, kernel->arguments, sizeof(cs_module_argument)) ||
      kernel->parameters > MAX_PARAMETERS)
    return false;
  unsigned char named[MAX_PARAMETERS];
  memset(named, 0, kernel->parameters);
  uint64_t spill_needed = 0, spill_size = 0, named_count = 0;
  for (uint32_t i = 0; i < kernel->arguments.count; i++) {
    cs_module_argument argument;
    ITEM(image, kernel->arguments, i, &argument);
    if (argument.kind >= CS_ARG_KINDS || argument.when >= CS_WHEN_KINDS ||
        argument.size > MAX_PARAMETER_BYTES)
      return false;
    if (argument.kind == CS_ARG_VALUE || argument.kind == CS_ARG_POINTER ||
        argument.kind == CS_ARG_SPILLED) {
      if (argument.parameter >= kernel->parameters || named[argument.parameter]++)
        return false;
      named_count++;
    }
    if (argument.kind == CS_ARG_SPILLED && (uint64_t)argument.offset + argument.size > spill_needed)
      spill_needed = (uint64_t)argument.offset + argument.size;
    if (argument.kind == CS_ARG_SPILL_BLOCK) {
      if (spill_size || !argument.size)
        return false;
      spill_size = argument.size;
    }
    if (argument.kind == CS_ARG_BUFFERS && i + 1 != kernel->arguments.count)
      return false;
  }
  return named_count == kernel->parameters && spill_needed <= spill_size;
}

static bool good_kernel(const cs_image *image, const cs_module_kernel *kernel) {
  if (!is_string(image, kernel->name) || !is_string(image, kernel->display) ||
      !is_string(image, kernel->entry) || !fits(image, kernel->texts, sizeof(uint32_t)))
    return false;
  uint64_t source_bytes = 0;
  for (uint32_t i = 0; i < kernel->texts.count; i++) {
    uint32_t index;
    cs_span text;
    ITEM(image, kernel->texts, i, &index);
    if (index >= image->header.texts.count)
      return false;
    ITEM(image, image->header.texts, index, &text);
    source_bytes += text.count;
  }
  return source_bytes <= MAX_SOURCE_BYTES && good_arguments(image, kernel);
}

static bool inside_variables(const cs_image *image, uint64_t offset, uint64_t size) {
  return offset <= image->header.variable_bytes && size <= image->header.variable_bytes - offset;
}

/* Names the part that is wrong, if any. */
static const char *bad_part(const cs_image *image) {
  const cs_module_header *header = &image->header;
  if (!fits(image, header->texts, sizeof(cs_span)) ||
      !fits(image, header->kernels, sizeof(cs_module_kernel)) ||
      !fits(image, header->variables, sizeof(cs_module_variable)) ||
      !fits(image, header->relocations, sizeof(uint64_t)) || !fits(image, header->image, 1) ||
      !inside_variables(image, 0, header->image.count))
    return "header";
  for (uint32_t i = 0; i < header->texts.count; i++) {
    cs_span text;
    ITEM(image, header->texts, i, &text);
    if (!is_string(image, text))
      return "source text";
  }
  for (uint32_t i = 0; i < header->kernels.count; i++) {
    cs_module_kernel kernel;
    ITEM(image, header->kernels, i, &kernel);
    if (!good_kernel(image, &kernel))
      return "kernel table";
  }
  for (uint32_t i = 0; i < header->variables.count; i++) {
    cs_module_variable variable;
    ITEM(image, header->variables, i, &variable);
    if (!is_string(image, variable.name) ||
        !inside_variables(image, variable.offset, variable.size))
      return "variable table";
  }
  for (uint32_t i = 0; i < header->relocations.count; i++) {
    uint64_t offset;
    ITEM(image, header->relocations, i, &offset);
    if (!inside_variables(image, offset, sizeof offset))
      return "relocation table";
  }
  return NULL;
}

bool cs_image_open(cs_image *image, const void *bytes, size_t available,
                   char problem[CS_PROBLEM_SIZE]) {
  const cs_module_header *header = &image->header;
  const size_t summed = offsetof(cs_module_header, checksum) + sizeof header->checksum;
  if (available < sizeof *header || memcmp(bytes, CS_MODULE_MAGIC, sizeof header->magic) != 0) {
    snprintf(problem, CS_PROBLEM_SIZE, "is not a cudashim module: compile it with cudashim-cc");
    return false;
  }
  image->bytes = bytes;
  memcpy(&image->header, bytes, sizeof *header);
  if (header->version > CS_MODULE_VERSION) {
    snprintf(problem, CS_PROBLEM_SIZE,
             "has module format %u, and this library reads up to format %d: update libcudashim",
             header->version, CS_MODULE_VERSION);
    return false;
  }
  const char *part;
  if (!header->version || header->size < sizeof *header || header->size > available)
    part = "header";
  else if (cs_module_checksum(image->bytes + summed, header->size - summed) != header->checksum)
    part = "checksum";
  else
    part = bad_part(image);
  if (part)
    snprintf(problem, CS_PROBLEM_SIZE, "is a damaged module: its %s is wrong", part);
  return !part;
}

/* Both kinds of entry start with their name. */
static bool find(const cs_image *image, cs_span table, const char *name, void *item, size_t size) {
  for (size_t low = 0, high = table.count; low < high;) {
    size_t middle = (low + high) / 2;
    cs_image_item(image, table, middle, item, size);
    int order = strcmp(name, cs_image_string(image, *(const cs_span *)item));
    if (!order)
      return true;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return false;
}

bool cs_image_find_kernel(const cs_image *image, const char *name, cs_module_kernel *kernel) {
  return find(image, image->header.kernels, name, kernel, sizeof *kernel);
}

bool cs_image_find_variable(const cs_image *image, const char *name, cs_module_variable *variable) {
  return find(image, image->header.variables, name, variable, sizeof *variable);
}

static size_t join_texts(const cs_image *image, const cs_module_kernel *kernel, char *source) {
  size_t length = 0;
  for (uint32_t i = 0; i < kernel->texts.count; i++) {
    uint32_t index;
    cs_span text;
    ITEM(image, kernel->texts, i, &index);
    ITEM(image, image->header.texts, index, &text);
    if (source)
      memcpy(source + length, cs_image_string(image, text), text.count);
    length += text.count;
  }
  return length;
}

char *cs_image_source(const cs_image *image, const cs_module_kernel *kernel) {
  char *source = malloc(join_texts(image, kernel, NULL) + 1);
  if (source)
    source[join_texts(image, kernel, source)] = 0;
  return source;
}

size_t cs_image_initial_bytes(const cs_image *image) {
  size_t size = image->header.image.count;
  for (uint32_t i = 0; i < image->header.relocations.count; i++) {
    uint64_t offset;
    ITEM(image, image->header.relocations, i, &offset);
    if (offset + sizeof offset > size)
      size = offset + sizeof offset;
  }
  return size;
}

void cs_image_relocate(const cs_image *image, unsigned char *variables, uint64_t pointer) {
  for (uint32_t i = 0; i < image->header.relocations.count; i++) {
    uint64_t offset, word;
    ITEM(image, image->header.relocations, i, &offset);
    memcpy(&word, variables + offset, sizeof word);
    word += pointer;
    memcpy(variables + offset, &word, sizeof word);
  }
}
