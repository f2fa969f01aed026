/* What the driver API loads. A cubin or a fatbin is a module. What stands for PTX is code that is
 * yet to be linked: LLVM IR as text, under a line that records its arithmetic. Real PTX and other
 * compilers' IR are inputs too, and the translator tells them apart. */
#include "driver.h"

#include "src/module_format.h"

#include <stdlib.h>

static const char heading[] = "; Device code for cudashim's driver API, with arithmetic ";

static void write_text(const request *job, const char *path, unsigned math, const char *output) {
  if (job->dry_run)
    return;
  const char *text = format("%s%u\n%s", heading, math, read_whole(path, MAX_MODULE_BYTES).bytes);
  write_whole(output, text, strlen(text));
}

static unit *read_unit(const request *job, const char *path) {
  unit *code = NEW(unit, 1);
  *code = (unit){.file = path, .bitcode = "", .math = job->math};
  if (job->dry_run)
    return code;
  contents whole = read_whole(path, MAX_MODULE_BYTES);
  if (starts_with(whole.bytes, CS_MODULE_MAGIC))
    fatal("%s has been linked already. Compile it with -rdc=true", path);
  if (starts_with_one_of(whole.bytes, WORDS("\177ELF", "\x50\xed\x55\xba")))
    fatal("%s was built by NVIDIA's compiler. Rebuild it from source with cudashim-cc", path);
  if (!starts_with_one_of(whole.bytes, WORDS("BC\xc0\xde", "\xde\xc0\x17\x0b"))) {
    whole = read_text(path, MAX_MODULE_BYTES);
    whole.size = strlen(whole.bytes);
  }
  if (starts_with(whole.bytes, heading))
    code->math = (unsigned)strtoul(whole.bytes + strlen(heading), NULL, 10);
  code->bitcode = whole.bytes;
  code->size = whole.size;
  return code;
}

static unit *units_of(const request *job, const char *input, const char *language) {
  unit *units = NULL;
  if (!language)
    return choose_units(gather_units(job, split(input, "")));
  if (!is_one_of(language, WORDS("cu", "ptx")))
    fatal("-ptx, -cubin and -fatbin need device code, which %s is not", input);
  units = read_unit(job, equal(language, "cu") ? compile_device_side(job, input) : input);
  units->file = input;
  return units;
}

void make_image(const request *job, List inputs, List languages, const char *output) {
  unit *units = NULL, **end = &units;
  for (size_t i = 0; i < inputs.count; i++)
    for (*end = units_of(job, inputs.strings[i], languages.strings[i]); *end;)
      end = &(*end)->next;
  if (!units)
    fatal("the inputs have no device code that is yet to be linked");
  bool as_text = job->last_phase == PHASE_PTX || (job->relocatable && !job->link_images);
  const char *made = scratch_path("image");
  if (!as_text) {
    made = translate_units(job, units, NULL);
  } else if (job->link_images) {
    write_text(job, translate_units(job, units, "--link-only"), math_of_units(units), made);
  } else if (!job->dry_run) {
    write_whole(made, units->bitcode, units->size);
    write_text(job, made, units->math, made);
  }
  finish_output(job, made, output);
}
