/* Packs kernels into the format of src/module_format.h. Each helper file is stored once, and a
 * kernel lists those it needs, in the order of their #include lines. */
#include "writer.h"

#include <stdlib.h>
#include <zstd.h>

static const char include_line[] = "#include <cudashim/";

/* Adds a helper's text after those that it includes. */
static void gather(List *texts, Map *seen, const char *topic) {
  const char *text = helper_text(topic);
  if (!text)
    fatal("the helper file %s.cl is missing from this build", topic);
  if (map_get(seen, text))
    return;
  map_put(seen, text, texts);
  for (const char *at = text; (at = strstr(at, include_line));) {
    bool starts_line = at == text || at[-1] == '\n';
    at += strlen(include_line);
    if (starts_line)
      gather(texts, seen, format("%.*s", (int)strcspn(at, "."), at));
  }
  list_add(texts, (void *)text);
}

static void gather_for(List *texts, Map *seen, const KernelText *text) {
  for (size_t i = 0; i < text->topics.count; i++)
    gather(texts, seen, text->topics.items[i]);
}

/* All that comes before a text's own part. */
static List shared_pieces(const KernelText *text) {
  List pieces = {0};
  if (text->settings)
    list_add(&pieces, text->settings);
  gather_for(&pieces, &(Map){0}, text);
  list_extend(&pieces, text->functions);
  return pieces;
}

static void append_without_includes(Text *out, const char *text) {
  while (*text) {
    size_t length = strcspn(text, "\n");
    length += text[length] == '\n';
    if (!starts_with(text, include_line))
      text_append(out, text, length);
    text += length;
  }
}

Text write_program(const List *kernels, cs_route_set routes) {
  List helpers = {0};
  Map seen = {0};
  Text program = {0}, bodies = {0};
  for (size_t i = 0; i < kernels->count; i++) {
    const List *texts = &((EmittedKernel *)kernels->items[i])->texts;
    for (size_t t = 0; t < texts->count; t++) {
      const KernelText *text = texts->items[t];
      if (!(text->routes & routes))
        continue;
      gather_for(&helpers, &seen, text);
      text_append(&bodies, text->text.data, text->text.size);
      break;
    }
  }
  for (size_t i = 0; i < helpers.count; i++)
    append_without_includes(&program, helpers.items[i]);
  text_append(&program, bodies.data, bodies.size);
  return program;
}

Text write_wide_programs(const List *kernels) {
  Text programs = {0};
  for (size_t i = 0; i < kernels->count; i++) {
    const EmittedKernel *kernel = kernels->items[i];
    const KernelText *text = kernel->texts.items[kernel->texts.count - 1];
    if (text->routes != CS_ROUTE_WIDE)
      continue;
    List pieces = shared_pieces(text);
    text_print(&programs, "#ifdef BUILD_%s\n", kernel->entry);
    for (size_t k = 0; k < pieces.count; k++)
      append_without_includes(&programs, pieces.items[k]);
    text_print(&programs, "%s#endif\n", text->text.data);
  }
  return programs;
}

typedef struct {
  Text bytes;
  Text pieces;      /* cs_span */
  Map text_numbers; /* from a helper's text to its index, plus 1 */
} Packer;

static cs_span pack(Packer *p, const Text *items, size_t item_size) {
  static const char padding[8];
  text_append(&p->bytes, padding, align_up(p->bytes.size, 8) - p->bytes.size);
  if (p->bytes.size + items->size >= INT32_MAX)
    fatal("the module would be larger than 2 GiB");
  cs_span span = {(uint32_t)p->bytes.size, (uint32_t)(items->size / item_size)};
  text_append(&p->bytes, items->data, items->size);
  return span;
}

static cs_span pack_string(Packer *p, const char *string) {
  cs_span span = pack(p, &(Text){(char *)string, strlen(string) + 1, 0}, 1);
  span.count--;
  return span;
}

/* Libraries of templates have gigabytes of text, more than a linker can place. */
static cs_span pack_compressed(Packer *p, const char *text, size_t length) {
  enum { LEVEL = 9 };
  size_t room = ZSTD_compressBound(length);
  char *frame = NEW(char, room + 1);
  size_t size = ZSTD_compress(frame, room, text, length, LEVEL);
  if (ZSTD_isError(size))
    fatal("cannot compress a kernel: %s", ZSTD_getErrorName(size));
  frame[size] = 0;
  cs_span span = pack(p, &(Text){frame, size + 1, 0}, 1);
  span.count--;
  return span;
}

static uint32_t pack_piece(Packer *p, const char *text) {
  enum { LEAST_COMPRESSED = 4096 };
  size_t length = strlen(text);
  cs_span span =
      length < LEAST_COMPRESSED ? pack_string(p, text) : pack_compressed(p, text, length);
  text_append(&p->pieces, &span, sizeof span);
  return (uint32_t)(p->pieces.size / sizeof span - 1);
}

static uint32_t pack_helper(Packer *p, const char *helper) {
  if (!map_get(&p->text_numbers, helper)) {
    Text text = {0};
    append_without_includes(&text, helper);
    map_put(&p->text_numbers, helper, (void *)((uintptr_t)pack_piece(p, text_string(&text)) + 1));
  }
  return (uint32_t)((uintptr_t)map_get(&p->text_numbers, helper) - 1);
}

static cs_module_text pack_text(Packer *p, const KernelText *text) {
  List shared = shared_pieces(text);
  Text numbers = {0};
  for (size_t i = 0; i <= shared.count; i++) {
    uint32_t number =
        i < shared.count ? pack_helper(p, shared.items[i]) : pack_piece(p, text->text.data);
    text_append(&numbers, &number, sizeof number);
  }
  return (cs_module_text){
      .routes = text->routes, .flags = text->flags, .pieces = pack(p, &numbers, sizeof(uint32_t))};
}

static cs_module_kernel pack_kernel(Packer *p, const EmittedKernel *kernel) {
  Text texts = {0};
  for (size_t i = 0; i < kernel->texts.count; i++) {
    cs_module_text text = pack_text(p, kernel->texts.items[i]);
    text_append(&texts, &text, sizeof text);
  }
  cs_module_kernel record = kernel->record;
  record.name = pack_string(p, name_of(kernel->ir));
  record.display = pack_string(p, display_name(kernel->ir));
  record.entry = pack_string(p, kernel->entry);
  record.remark = pack_string(p, kernel->remark ? kernel->remark : "");
  record.texts = pack(p, &texts, sizeof(cs_module_text));
  record.parameters = pack(p, &kernel->parameters, sizeof(cs_module_parameter));
  record.arguments = pack(p, &kernel->arguments, sizeof(cs_module_argument));
  return record;
}

/* An EmittedKernel and a Variable both start with their LLVM value. */
static int by_name(const void *a, const void *b) {
  return strcmp(name_of(**(LLVMValueRef *const *)a), name_of(**(LLVMValueRef *const *)b));
}

static void sort_by_name(List *list) {
  if (list->count)
    qsort(list->items, list->count, sizeof(void *), by_name);
}

static cs_span pack_variables(Packer *p, const Variables *variables) {
  List named = {0};
  for (size_t i = 0; i < variables->all.count; i++) {
    Variable *variable = variables->all.items[i];
    if (LLVMGetLinkage(variable->global) == LLVMExternalLinkage)
      list_add(&named, variable);
  }
  sort_by_name(&named);
  Text table = {0};
  for (size_t i = 0; i < named.count; i++) {
    const Variable *variable = named.items[i];
    const char *section = LLVMGetSection(variable->global);
    cs_module_variable record = {pack_string(p, name_of(variable->global)), variable->offset,
                                 variable->size, variable->spaced ? CS_VARIABLE_SPACED : 0, 0};
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable->global)) == IR_CONSTANT_SPACE)
      record.flags |= CS_VARIABLE_CONSTANT;
    if (section && !strcmp(section, "cudashim.managed"))
      record.flags |= CS_VARIABLE_MANAGED;
    text_append(&table, &record, sizeof record);
  }
  return pack(p, &table, sizeof(cs_module_variable));
}

Text write_module(List *kernels, const Variables *variables) {
  Packer p = {0};
  cs_module_header header = {.version = CS_MODULE_VERSION, .variable_bytes = variables->bytes};
  memcpy(header.magic, CS_MODULE_MAGIC, sizeof header.magic);
  text_append(&p.bytes, &header, sizeof header);

  sort_by_name(kernels);
  Text table = {0};
  for (size_t i = 0; i < kernels->count; i++) {
    cs_module_kernel record = pack_kernel(&p, kernels->items[i]);
    text_append(&table, &record, sizeof record);
  }
  header.kernels = pack(&p, &table, sizeof(cs_module_kernel));
  header.pieces = pack(&p, &p.pieces, sizeof(cs_span));
  header.variables = pack_variables(&p, variables);
  header.relocations = pack(&p, &variables->relocations, sizeof(uint64_t));
  header.image = pack(&p, &variables->image, 1);
  header.size = (uint32_t)p.bytes.size;

  memcpy(p.bytes.data, &header, sizeof header);
  size_t start = offsetof(cs_module_header, checksum) + sizeof header.checksum;
  header.checksum = cs_module_checksum((unsigned char *)p.bytes.data + start, p.bytes.size - start);
  memcpy(p.bytes.data, &header, sizeof header);
  return p.bytes;
}
