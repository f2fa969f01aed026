/* What the files of `cudashim scan` share. Paths are absolute, with links resolved. */
#ifndef TOOLS_SCAN_H
#define TOOLS_SCAN_H

#include "tool.h"

enum { MAX_FILE_BYTES = 256 << 20 };
#define DATABASE "compile_commands.json"

/* A file to preprocess, and how. */
typedef struct {
  const char *path, *folder; /* the second is where the paths in its flags start */
  List flags;                /* for cudashim-cc */
  bool is_cuda, is_header;
  bool guessed; /* no build has said what its flags are */
} source;

/* scan_sources.c */
/* The C, C++ and CUDA files at or below `root`. */
List files_below(const char *root, bool *complete);
source *guess_source(const char *path);
/* The sources at or below `root` that a compile_commands.json names, if one names any CUDA. */
List sources_in_database(const char *root);

/* scan_names.c: the names that look like NVIDIA's. */
typedef struct {
  const char *spelling, *owner;
  bool provided, refused; /* one of our headers has it; it only returns an error */
  bool users_own;         /* some scanned file declares or defines it */
  unsigned known_in;      /* the last pass in which it was seen to be declared */
} notable_name;
void learn_our_names(void);
/* Null for any other name. */
notable_name *notable(const char *start, size_t length);

/* scan_uses.c. `preprocessed` is a file of clang's output. */
/* Files are shown under the paths that the user `named`. */
void begin_findings(List named);
const char *shown_path(const char *path);
bool was_read(const char *path);
/* Adds the headers that the preprocessor did not find, but for those of the toolkit. */
void add_unfound_headers(const source *unit, const char *preprocessed, List *unfound);
/* Prints each unsupported use that is new. `whole` says that nothing is missing from the text.
 * False if there is no text. */
bool report_uses(const source *unit, const char *preprocessed, bool whole);
size_t count_findings(void);
size_t count_files_read(void);

#endif
