/* How text becomes arguments. */
#ifndef TOOLS_COMMON_WORDS_H
#define TOOLS_COMMON_WORDS_H

#include "support/strings.h"

/* The limit that docs/compiler.md states. */
enum { MAX_OPTIONS_BYTES = 16 << 20 };

List words_of_options_file(const char *path);
/* As a shell splits, with no expansion. `origin` is for messages. */
List shell_words(const char *line, const char *origin);
/* The value of -Xcompiler or one of its kin. */
List forwarded_words(const char *value);
List macro_definitions(const char *value);

#endif
