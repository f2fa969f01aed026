/* A unit is the device code of one separately compiled file, as bitcode. Its object holds it in a
 * record that has a mark, a length and a checksum, so it is found by a search of the bytes alone:
 * in an object, in an archive, and after `ld -r`. The object from a device link holds a record with
 * no bitcode for each unit that it took.
 *
 * Users keep objects and libraries, so a released version of the record is never changed. */
#include "driver.h"

#include "src/module_format.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char unit_mark[16] = "\x89"
                                  "CUDASHIM-UNIT\r\n";
enum { UNIT_VERSION = 1 };

/* Little-endian, and followed by `size` bytes of bitcode. */
typedef struct {
  char mark[sizeof unit_mark];
  uint32_t version, size;
  uint64_t checksum; /* cs_module_checksum of all that follows this field */
  uint64_t id;
  uint32_t math, reserved;
} unit_header;

static uint64_t checksum_of(const char *record, size_t bitcode_size) {
  size_t start = offsetof(unit_header, id);
  return cs_module_checksum((const unsigned char *)record + start,
                            sizeof(unit_header) - start + bitcode_size);
}

/* One file may be compiled twice, with different macros, into one program. */
uint64_t unit_id(const request *job, const char *source) {
  if (job->dry_run)
    return 0;
  char path[PATH_MAX];
  List facts = {0};
  ADD(&facts, realpath(source, path) ? path : source, job->output ? job->output : "");
  list_extend(&facts, job->macros);
  list_extend(&facts, job->includes);
  list_extend(&facts, job->pre_includes);
  const char *all = join(facts, "\n");
  contents code = read_whole(source, MAX_SOURCE_BYTES);
  return cs_module_checksum((const unsigned char *)all, strlen(all)) ^
         cs_module_checksum((const unsigned char *)code.bytes, code.size);
}

contents pack_unit(const unit *packed) {
  unit_header header = {.version = UNIT_VERSION,
                        .size = (uint32_t)packed->size,
                        .id = packed->id,
                        .math = packed->math};
  memcpy(header.mark, unit_mark, sizeof unit_mark);
  contents record = {allocate(sizeof header + packed->size + 1), sizeof header + packed->size};
  memcpy(record.bytes, &header, sizeof header);
  if (packed->bitcode)
    memcpy(record.bytes + sizeof header, packed->bitcode, packed->size);
  header.checksum = checksum_of(record.bytes, packed->size);
  memcpy(record.bytes, &header, sizeof header);
  return record;
}

/* The name is what a user sees who forgot the device link. */
const char *unit_symbol(uint64_t id) {
  return format("__cudashim_needs_device_link_%016" PRIx64, id);
}

/* clang's own two names depend on the source's name alone, which two files can share. */
void name_unit_symbols(const request *job, const char *object, uint64_t id) {
  static const char start[] = "__cudaRegisterLinkedBinary__nv_";
  const char *hash = "HASH";
  if (!job->dry_run) {
    contents whole = read_whole(object, MAX_MODULE_BYTES);
    hash = memmem(whole.bytes, whole.size, start, strlen(start));
    if (!hash)
      fatal("%s did not register the device code of %s", clang_program(), object);
    hash += strlen(start);
  }
  List argv = {0};
  ADD(&argv, "objcopy", "--redefine-sym", format("%s%s=%s", start, hash, unit_symbol(id)),
      "--localize-symbol", format("__fatbinwrap__nv_%s", hash), object);
  run_stage(job, argv);
}

static void find_in_bytes(const char *at, const char *end, unit origin, unit **units) {
  while (*units)
    units = &(*units)->next;
  while ((at = memmem(at, (size_t)(end - at), unit_mark, sizeof unit_mark))) {
    unit_header header;
    if ((size_t)(end - at) < sizeof header)
      fatal("the device code in %s is cut short", origin.file);
    memcpy(&header, at, sizeof header);
    if (header.version != UNIT_VERSION)
      fatal("the device code in %s has format %" PRIu32 ", which this cudashim cannot read",
            origin.file, header.version);
    if (header.size > (size_t)(end - at) - sizeof header ||
        header.checksum != checksum_of(at, header.size))
      fatal("the device code in %s is damaged", origin.file);
    at += sizeof header;
    unit *found = *units = allocate(sizeof *found);
    *found = origin;
    found->id = header.id;
    found->math = header.math;
    found->size = header.size;
    found->bitcode = header.size ? memcpy(allocate(header.size), at, header.size) : NULL;
    units = &found->next;
    at += header.size;
  }
}

static void find_in_file(const char *path, bool in_archive, unit **units) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (descriptor < 0)
    return; /* The linker will say so. */
  size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  char *bytes = size < 64 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED)
    return;
  bool is_archive = memcmp(bytes, "!<arch>\n", 8) == 0;
  bool is_object = memcmp(bytes, "\177ELF", 4) == 0 && bytes[16] == 1;
  if (is_archive || is_object) {
    unit origin = {.file = path, .in_archive = in_archive || is_archive};
    find_in_bytes(bytes, bytes + size, origin, units);
  } else if (!in_archive && memcmp(bytes, "!<thin>\n", 8) == 0) {
    List argv = {0};
    ADD(&argv, "ar", "t", path);
    int result;
    List members = split(process_output(argv, &result), "\n");
    for (size_t i = 0; i < members.count; i++)
      find_in_file(members.strings[i], true, units);
  }
  munmap(bytes, size);
}

void find_units(const char *path, unit **units) { find_in_file(path, false, units); }
