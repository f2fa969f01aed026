/* cudashim-cc: nvcc's command line in, runs of clang, the translator and the host compiler out.
 *
 * options.c fills a `request`; main.c sends each source through cuda.c or host.c, and what they
 * make through device_link.c and link.c. */
#ifndef TOOLS_CC_DRIVER_H
#define TOOLS_CC_DRIVER_H

#include "tools/common/files.h"
#include "tools/common/layout.h"
#include "tools/common/process.h"
#include "tools/common/words.h"

#include <cuda_runtime_shim.h>
#include <stdint.h>

enum { CUDA_MAJOR = CUDART_VERSION / 1000, CUDA_MINOR = CUDART_VERSION % 1000 / 10 };

/* The limits that docs/compiler.md states. */
enum {
  MAX_SOURCE_BYTES = 256 << 20,
  MAX_OPTIONS_DEPTH = 32,
  MAX_MODULE_BYTES = 1 << 30,
};

/* Where the work stops. Of two that are asked for, the earlier wins. */
typedef enum {
  PHASE_DEPENDENCIES,
  PHASE_PREPROCESS,
  PHASE_OPENCL,
  PHASE_PTX,
  PHASE_CUBIN,
  PHASE_FATBIN,
  PHASE_HOST_SOURCE,
  PHASE_OBJECT,
  PHASE_DEVICE_LINK,
  PHASE_ARCHIVE,
  PHASE_PROGRAM,
} phase;

/* How far device arithmetic departs from the default. Objects store these bits. */
enum { MATH_FLUSH = 1, MATH_APPROXIMATE_DIVIDE = 2, MATH_NO_FMA = 4 };

typedef struct {
  phase last_phase;
  /* Files, -lNAME and -Wl,... in the order given. */
  List inputs;
  const char *output, *output_folder, *keep_folder;
  const char *language, *standard, *optimisation, *architecture;
  const char *host_compiler, *archiver, *runtime;
  /* "-M" or "-MM" and so on, as the compilers spell it. */
  const char *dependency_mode, *dependency_file, *dependency_target;
  List macros, includes, system_includes, pre_includes, library_folders;
  List host_flags, archive_flags, translator_flags, run_arguments;
  /* What NVRTC gives to clang after the prelude. With any, the source is compiled as for NVRTC. */
  List rtc_flags;
  unsigned math;
  bool fast_math, approximate_sqrt, relocatable, no_device_link, partial_link, shared, run;
  bool device_debug, line_info, extended_lambda, relaxed_constexpr, phony_dependencies;
  bool link_images; /* -dlink, when the work stops at an image */
  bool keep, verbose, dry_run, no_warnings;
} request;

/* options.c */
void parse_command_line(request *job, int count, char **arguments);

/* stage.c */
const char *shown_word(const char *word, bool is_file);
/* Shows the command for --verbose. False if it is not to be run. */
bool announce(const request *job, List argv);
/* Ends the driver if the status is a failure, whose cause the tool has given. */
void require_success(const char *tool, int status);
void run_stage(const request *job, List argv);
/* A new name for a file between two stages. */
const char *intermediate(const request *job, const char *source, const char *suffix);
/* Gives the user a finished file; a null or "-" `output` is the standard output. */
void finish_output(const request *job, const char *made, const char *output);

/* host.c */
const char *host_compiler(const request *job, bool is_c);
void add_preprocessor_flags(const request *job, List *argv);
void add_dependency_flags(const request *job, List *argv, const char *target);
void list_dependencies_by_line(const char *rule);
void compile_host(const request *job, const char *source, const char *language, const char *output,
                  const char *target);

/* cccl.c: where Thrust, CUB and libcu++ are, unless they are the system's. */
List cccl_folders(const request *job);

/* foreign.c: keeps an installed toolkit's headers from standing in for those that we lack. Each
 * reads the search path from the command so far. The first is for clang. */
void hide_foreign_headers(List *argv);
void refuse_foreign_headers(List *argv);
/* Says what is lacking, if clang's messages show that such a header was wanted. */
void explain_missing_headers(const char *messages);

/* clang_flags.c: what clang needs to stand in for the host compiler, on one side of a .cu file. */
void add_host_compiler_flags(const request *job, List *argv, bool device_side);
/* Whether a flag of the host compiler has its value in the next word. */
bool takes_next_word(const char *flag);

/* cuda.c. `target` is what a dependency rule names. */
void compile_cuda(const request *job, const char *source, const char *output, const char *target);
/* Returns a file of LLVM IR, as text. */
const char *compile_device_side(const request *job, const char *source);
List translator_command(const request *job, unsigned math, const char *module, const char *name);

/* prelude.c. Each command is clang and its flags for one side, with no source and no output. It
 * gets the precompiled prelude for those flags, if that can be had. */
void add_precompiled_preludes(List *commands, size_t count);

/* repair.c. True if that side's errors led to an edit, so that another run may succeed. */
bool repair_sources(const char *messages, bool device_side);
/* What to show for a failed run: the messages from before a repair, if its line still fails. */
const char *messages_before_repair(const char *messages, bool device_side);
/* The errors of functions that were left out, for when the translator fails. */
const char *messages_about_dropped_code(void);
void warn_of_repairs(void);
void forget_repairs(void);
void add_repair_flags(List *argv);
void add_repaired_sources(List *argv);
const char *without_colours(const char *messages);

/* units.c: the device code that separate compilation leaves in objects. */
typedef struct unit {
  struct unit *next;
  uint64_t id;
  const char *file;
  const char *bitcode; /* null for a note that a device link has taken the unit */
  size_t size;
  unsigned math;
  bool in_archive;
} unit;

uint64_t unit_id(const request *job, const char *source);
contents pack_unit(const unit *packed);
/* The function that a unit's constructor calls, and that the device link defines. */
const char *unit_symbol(uint64_t id);
void name_unit_symbols(const request *job, const char *object, uint64_t id);
/* Adds those of an object or archive to the end of `units`. */
void find_units(const char *path, unit **units);

/* device_link.c. Returns the new object, or null if none is needed and `always` is false. */
const char *device_link(const request *job, List inputs, bool always);
unit *gather_units(const request *job, List inputs);
unit *choose_units(const unit *units);
unsigned math_of_units(const unit *units);
/* Returns the translator's output. `flag` is one more for it, or null. */
const char *translate_units(const request *job, const unit *units, const char *flag);

/* image.c. Each input has its language, or null if it is an object or a library. */
void make_image(const request *job, List inputs, List languages, const char *output);

/* link.c */
List link_inputs(List inputs);
void link_program(const request *job, List inputs, const char *output);
void make_archive(const request *job, List inputs, const char *output);

#endif
