/* The checksum catches damage. The structure is checked as well, so that even a module with a good
 * checksum can never make the runtime read or write out of bounds. */
#include "loader.h"

#include "format_1.h"

#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

enum { MAX_PARAMETERS = 1 << 15, MAX_PARAMETER_BYTES = 1 << 20, MAX_SOURCE_BYTES = 1 << 30 };

#define ITEM(image, table, index, item) cs_image_item(image, table, index, item, sizeof *(item))

static bool fits(const cs_image *image, cs_span span, size_t item_size) {
  return (uint64_t)span.offset + (uint64_t)span.count * item_size <= image->header.size;
}

static bool is_string(const cs_image *image, cs_span span) {
  return (uint64_t)span.offset + span.count < image->header.size &&
         !image->bytes[span.offset + span.count];
}

static bool is_format_1(const cs_image *image) { return image->header.version == 1; }

static size_t kernel_size(const cs_image *image) {
  return is_format_1(image) ? sizeof(cs_module_kernel_1) : sizeof(cs_module_kernel);
}

cs_module_kernel cs_image_kernel(const cs_image *image, uint32_t index) {
  union {
    cs_module_kernel_1 old;
    cs_module_kernel now;
  } kernel;
  cs_image_item(image, image->header.kernels, index, &kernel, kernel_size(image));
  return is_format_1(image) ? cs_kernel_from_format_1(&kernel.old) : kernel.now;
}

cs_module_argument cs_image_argument(const cs_image *image, const cs_module_kernel *kernel,
                                     uint32_t index) {
  cs_module_argument argument;
  ITEM(image, kernel->arguments, index, &argument);
  if (is_format_1(image))
    argument.absent = cs_absence_from_format_1(argument.absent);
  return argument;
}

bool cs_image_parameter(const cs_image *image, const cs_module_kernel *kernel, uint32_t index,
                        cs_module_parameter *parameter) {
  if (!is_format_1(image))
    ITEM(image, kernel->parameters, index, parameter);
  return !is_format_1(image);
}

static uint32_t count_texts(const cs_image *image, const cs_module_kernel *kernel) {
  return is_format_1(image) ? 1 : kernel->texts.count;
}

static cs_module_text text_of(const cs_image *image, const cs_module_kernel *kernel,
                              uint32_t index) {
  cs_module_text text = {.routes = kernel->routes, .pieces = kernel->texts};
  if (!is_format_1(image))
    ITEM(image, kernel->texts, index, &text);
  return text;
}

/* A launch reads as many bytes as the argument says, from where the parameter says. */
static bool good_parameter(const cs_image *image, const cs_module_kernel *kernel,
                           const cs_module_argument *argument) {
  cs_module_parameter parameter;
  return !cs_image_parameter(image, kernel, argument->parameter, &parameter) ||
         (parameter.size ==
              (argument->kind == CS_ARG_POINTER ? sizeof(uint64_t) : argument->size) &&
          parameter.offset <= MAX_PARAMETER_BYTES);
}

static bool good_member(const cs_image *image, const cs_module_kernel *kernel,
                        const cs_module_argument *argument) {
  cs_module_parameter parameter;
  return argument->parameter < kernel->parameters.count &&
         cs_image_parameter(image, kernel, argument->parameter, &parameter) &&
         argument->offset + sizeof(uint64_t) <= parameter.size;
}

static bool good_arguments(const cs_image *image, const cs_module_kernel *kernel) {
  if (!fits(image, kernel->arguments, sizeof(cs_module_argument)) ||
      kernel->parameters.count > MAX_PARAMETERS ||
      (!is_format_1(image) && !fits(image, kernel->parameters, sizeof(cs_module_parameter))))
    return false;
  unsigned char named[MAX_PARAMETERS / 8] = {0};
  uint64_t spill_needed = 0, spill_size = 0, named_count = 0;
  for (uint32_t i = 0; i < kernel->arguments.count; i++) {
    cs_module_argument argument = cs_image_argument(image, kernel, i);
    if (argument.kind >= CS_ARG_KINDS || argument.size > MAX_PARAMETER_BYTES ||
        (argument.kind == CS_ARG_VALUE && argument.offset && argument.offset != sizeof(uint64_t)))
      return false;
    if (argument.kind == CS_ARG_VALUE || argument.kind == CS_ARG_POINTER ||
        argument.kind == CS_ARG_SPILLED) {
      unsigned char bit = 1 << argument.parameter % 8;
      if (argument.parameter >= kernel->parameters.count || named[argument.parameter / 8] & bit ||
          !good_parameter(image, kernel, &argument))
        return false;
      named[argument.parameter / 8] |= bit;
      named_count++;
    }
    if (argument.kind == CS_ARG_MEMBER && !good_member(image, kernel, &argument))
      return false;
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
  return named_count == kernel->parameters.count && spill_needed <= spill_size;
}

static bool is_compressed(const cs_image *image, cs_span piece) {
  const uint32_t magic = ZSTD_MAGICNUMBER;
  return piece.count >= sizeof magic && !memcmp(image->bytes + piece.offset, &magic, sizeof magic);
}

/* More than MAX_SOURCE_BYTES for a frame that does not say. */
static uint64_t piece_length(const cs_image *image, cs_span piece) {
  return is_compressed(image, piece)
             ? ZSTD_getFrameContentSize(image->bytes + piece.offset, piece.count)
             : piece.count;
}

static bool good_text(const cs_image *image, cs_span pieces) {
  if (!fits(image, pieces, sizeof(uint32_t)))
    return false;
  uint64_t source_bytes = 0;
  for (uint32_t i = 0; i < pieces.count; i++) {
    uint32_t index;
    cs_span piece;
    ITEM(image, pieces, i, &index);
    if (index >= image->header.pieces.count)
      return false;
    ITEM(image, image->header.pieces, index, &piece);
    source_bytes += piece_length(image, piece);
  }
  return source_bytes <= MAX_SOURCE_BYTES;
}

static bool good_kernel(const cs_image *image, const cs_module_kernel *kernel) {
  if (!is_string(image, kernel->name) || !is_string(image, kernel->display) ||
      !is_string(image, kernel->entry) || !is_string(image, kernel->remark) ||
      (!is_format_1(image) && !fits(image, kernel->texts, sizeof(cs_module_text))))
    return false;
  cs_route_set served = 0;
  for (uint32_t i = 0; i < count_texts(image, kernel); i++) {
    cs_module_text text = text_of(image, kernel, i);
    if (!good_text(image, text.pieces))
      return false;
    served |= text.routes;
  }
  return !(kernel->routes & ~served) && good_arguments(image, kernel);
}

static bool inside_variables(const cs_image *image, uint64_t offset, uint64_t size) {
  return offset <= image->header.variable_bytes && size <= image->header.variable_bytes - offset;
}

/* Names the part that is wrong, if any. */
static const char *bad_part(const cs_image *image) {
  const cs_module_header *header = &image->header;
  if (!fits(image, header->pieces, sizeof(cs_span)) ||
      !fits(image, header->kernels, kernel_size(image)) ||
      !fits(image, header->variables, sizeof(cs_module_variable)) ||
      !fits(image, header->relocations, sizeof(uint64_t)) || !fits(image, header->image, 1) ||
      !inside_variables(image, 0, header->image.count))
    return "header";
  for (uint32_t i = 0; i < header->pieces.count; i++) {
    cs_span text;
    ITEM(image, header->pieces, i, &text);
    if (!is_string(image, text) || piece_length(image, text) > MAX_SOURCE_BYTES)
      return "source text";
  }
  for (uint32_t i = 0; i < header->kernels.count; i++) {
    cs_module_kernel kernel = cs_image_kernel(image, i);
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
static bool find(const cs_image *image, cs_span table, size_t size, const char *name,
                 uint32_t *index) {
  for (uint32_t low = 0, high = table.count; low < high;) {
    *index = low + (high - low) / 2;
    cs_span own;
    memcpy(&own, image->bytes + table.offset + *index * size, sizeof own);
    int order = strcmp(name, cs_image_string(image, own));
    if (!order)
      return true;
    if (order < 0)
      high = *index;
    else
      low = *index + 1;
  }
  return false;
}

bool cs_image_find_kernel(const cs_image *image, const char *name, uint32_t *index) {
  return find(image, image->header.kernels, kernel_size(image), name, index);
}

bool cs_image_find_variable(const cs_image *image, const char *name, cs_module_variable *variable) {
  uint32_t index;
  if (!find(image, image->header.variables, sizeof *variable, name, &index))
    return false;
  ITEM(image, image->header.variables, index, variable);
  return true;
}

static cs_span piece_at(const cs_image *image, cs_span pieces, uint32_t place, uint32_t *index) {
  cs_span piece;
  ITEM(image, pieces, place, index);
  ITEM(image, image->header.pieces, *index, &piece);
  return piece;
}

static size_t joined_length(const cs_image *image, cs_span pieces) {
  size_t length = 0;
  for (uint32_t i = 0, index; i < pieces.count; i++)
    length += piece_length(image, piece_at(image, pieces, i, &index));
  return length;
}

/* Leaves out the pieces that are marked in `seen`, and marks the rest. Returns the end of what it
 * wrote, or null if a piece cannot be unpacked. */
static char *join_pieces(const cs_image *image, cs_span pieces, bool *seen, char *end) {
  for (uint32_t i = 0, index; i < pieces.count; i++) {
    cs_span piece = piece_at(image, pieces, i, &index);
    if (seen[index])
      continue;
    seen[index] = true;
    size_t length = piece_length(image, piece);
    if (!is_compressed(image, piece))
      memcpy(end, cs_image_string(image, piece), length);
    else if (ZSTD_decompress(end, length, cs_image_string(image, piece), piece.count) != length)
      return NULL;
    end += length;
  }
  return end;
}

static cs_span pieces_of(const cs_image *image, const cs_module_kernel *kernel, cs_route_bit route,
                         uint32_t flags) {
  cs_span pieces = {0};
  for (uint32_t i = 0; i < count_texts(image, kernel); i++) {
    cs_module_text text = text_of(image, kernel, i);
    if (text.routes & route && (!pieces.count || text.flags == flags))
      pieces = text.pieces;
  }
  return pieces;
}

static char *source_of(const cs_image *image, const cs_module_kernel *const *kernels, size_t count,
                       cs_route_bit route, uint32_t flags) {
  size_t room = 1;
  for (size_t i = 0; i < count; i++)
    room += joined_length(image, pieces_of(image, kernels[i], route, flags));
  bool *seen = calloc(image->header.pieces.count + (size_t)1, sizeof *seen);
  char *source = seen ? calloc(room, 1) : NULL, *end = source;
  for (size_t i = 0; i < count && end; i++)
    end = join_pieces(image, pieces_of(image, kernels[i], route, flags), seen, end);
  free(seen);
  if (!end)
    free(source);
  return end ? source : NULL;
}

char *cs_image_source(const cs_image *image, const cs_module_kernel *kernel, cs_route_bit route,
                      uint32_t flags) {
  return source_of(image, &kernel, 1, route, flags);
}

char *cs_image_joint_source(const cs_image *image, const cs_module_kernel *const *kernels,
                            size_t count, cs_route_bit route) {
  return source_of(image, kernels, count, route, 0);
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
