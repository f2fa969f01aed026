/* What the toolkit has and this build lacks, so that it can be refused by name. */
#ifndef TOOLS_COMMON_MISSING_H
#define TOOLS_COMMON_MISSING_H

#include "support/strings.h"

List missing_headers(void);

/* Each gives the name of the missing part, or null if the thing is provided or is not the
 * toolkit's. A library is named as after -l. */
const char *missing_part_of_header(const char *header);
const char *missing_part_of_library(const char *library);
/* This one does not know what is provided: ask it about a name that no header declares. */
const char *part_of_identifier(const char *identifier);

#endif
