/* The device link gathers the units of the objects and static libraries, has the translator make
 * one module of them, and wraps that in a small object. Each unit's constructor calls a function of
 * that object, which registers the unit's kernels and variables with the one module.
 *
 * Every unit of a library is taken, because a device link does not know which members the host's
 * link will want. */
#include "driver.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char wrapper_source[] =
    "void **__cudaRegisterFatBinary(const void *);\n"
    "void __cudaRegisterFatBinaryEnd(void **);\n"
    "void __cudaUnregisterFatBinary(void **);\n"
    "int atexit(void (*)(void));\n"
    "static const struct { int magic, version; const void *module, *unused; } wrapper =\n"
    "    {0x466243b1, 1, module, 0};\n"
    "static void **handle;\n"
    "static void leave(void) { __cudaUnregisterFatBinary(handle); }\n"
    "static void enter(void (*register_symbols)(void **)) {\n"
    "  if (!handle) {\n"
    "    handle = __cudaRegisterFatBinary(&wrapper);\n"
    "    atexit(leave);\n"
    "  }\n"
    "  register_symbols(handle);\n"
    "  __cudaRegisterFatBinaryEnd(handle);\n"
    "}\n";

/* As the linker looks: in each folder the shared library first, which has its own device link. */
static const char *find_static_library(const request *job, const char *name) {
  for (size_t i = 0; i < job->library_folders.count; i++) {
    const char *folder = job->library_folders.strings[i];
    const char *path =
        name[0] == ':' ? format("%s/%s", folder, name + 1) : format("%s/lib%s.a", folder, name);
    if (name[0] != ':' && exists(format("%s/lib%s.so", folder, name)))
      return NULL;
    if (exists(path))
      return path;
  }
  return NULL;
}

unit *gather_units(const request *job, List inputs) {
  unit *units = NULL;
  for (size_t i = 0; i < inputs.count; i++) {
    const char *input = inputs.strings[i];
    List files = {0};
    if (starts_with(input, "-Wl,"))
      files = split(input, ",");
    else
      list_add(&files, starts_with(input, "-Xlinker=") ? input + strlen("-Xlinker=") : input);
    for (size_t k = 0; k < files.count; k++) {
      const char *file = files.strings[k];
      bool for_linker = input[0] == '-' && input[1] != 'l';
      if (file[0] == '-' && file[1] == 'l')
        file = find_static_library(job, file + 2);
      if (file && file[0] != '-' && (!for_linker || ends_with(file, ".a") || ends_with(file, ".o")))
        find_units(file, &units);
    }
  }
  return units;
}

static bool is_taken(const unit *units, uint64_t id, bool count_archives) {
  for (; units; units = units->next)
    if (!units->bitcode && units->id == id && (count_archives || !units->in_archive))
      return true;
  return false;
}

static bool has_unlinked_unit(const unit *units) {
  for (const unit *each = units; each; each = each->next)
    if (each->bitcode && !is_taken(units, each->id, true))
      return true;
  return false;
}

/* Each unit once, less those of a device link's object among the inputs. One in a library does not
 * count: the new code may call its units, and the linker then leaves that member out. */
unit *choose_units(const unit *units) {
  unit *chosen = NULL;
  for (const unit *each = units; each; each = each->next) {
    unit **place = &chosen;
    while (*place && (*place)->id != each->id)
      place = &(*place)->next;
    if (!*place && each->bitcode && !is_taken(units, each->id, false)) {
      *place = memcpy(allocate(sizeof *each), each, sizeof *each);
      (*place)->next = NULL;
    }
  }
  return chosen;
}

/* A module has one kind of arithmetic, so it gets the most exact that any unit asked for. */
unsigned math_of_units(const unit *units) {
  unsigned in_all = ~0U, in_any = 0;
  for (const unit *each = units; each; each = each->next) {
    in_all &= each->math;
    in_any |= each->math;
  }
  return in_all | (in_any & MATH_NO_FMA);
}

const char *translate_units(const request *job, const unit *units, const char *flag) {
  List files = split(flag, "");
  for (const unit *each = units; each; each = each->next) {
    const char *path = intermediate(job, each->file, ".unit.bc");
    if (!job->dry_run)
      write_whole(path, each->bitcode, each->size);
    list_add(&files, path);
  }
  const char *module = intermediate(job, "dlink", ".cudashim.module");
  List argv = translator_command(job, math_of_units(units), module, "dlink");
  list_extend(&argv, files);
  run_stage(job, argv);
  return module;
}

static void write_array(FILE *out, const char *declaration, contents data) {
  fprintf(out, "%s[] __attribute__((used, aligned(8))) = \"", declaration);
  for (size_t i = 0; i < data.size; i++) {
    unsigned char byte = (unsigned char)data.bytes[i];
    if (byte >= ' ' && byte <= '~' && !strchr("\"\\?", byte))
      fputc(byte, out);
    else
      fprintf(out, "\\%03o", byte);
  }
  fputs("\";\n", out);
}

static void write_wrapper(const char *path, const unit *units, const char *module) {
  FILE *out = fopen(path, "we");
  if (!out)
    fatal("cannot write %s: %s", path, strerror(errno));
  if (units) {
    write_array(out, "static const char module", read_whole(module, MAX_MODULE_BYTES));
    fputs(wrapper_source, out);
  }
  for (const unit *each = units; each; each = each->next) {
    const char *symbol = unit_symbol(each->id);
    fprintf(out,
            "__attribute__((visibility(\"hidden\")))\n"
            "void %s(void (*register_symbols)(void **)) { enter(register_symbols); }\n",
            symbol);
    write_array(out, format("static const char took%s", symbol),
                pack_unit(&(unit){.id = each->id}));
  }
  if (ferror(out) | fclose(out))
    fatal("cannot write %s: %s", path, strerror(errno));
}

const char *device_link(const request *job, List inputs, bool always) {
  const unit *found = gather_units(job, inputs);
  if (!always && !has_unlinked_unit(found))
    return NULL;
  const unit *units = choose_units(found);
  const char *module = units ? translate_units(job, units, NULL) : NULL;
  const char *source = intermediate(job, "dlink", ".cudashim.c");
  const char *object = intermediate(job, "dlink", ".cudashim.o");
  if (!job->dry_run)
    write_wrapper(source, units, module);
  List argv = {0};
  ADD(&argv, host_compiler(job, true), "-c", "-fPIC", "-w", "-x", "c", source, "-o", object);
  run_stage(job, argv);
  return object;
}
