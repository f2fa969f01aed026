/* The commands of `cudashim`. Each gets the words after its name, and returns the exit status. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include "common/files.h"
#include "common/layout.h"
#include "common/process.h"

enum { EXIT_USAGE = 2 };

int cache_command(list words);
int check_command(list words);
int devices_command(list words);
int doctor_command(list words);
int env_command(list words);
int exec_command(list words);
int scan_command(list words);

/* The runtime is loaded on demand, so that the tool still starts where the runtime cannot. Returns
 * the reason that it did not load, or null. */
const char *load_runtime(void);
void *runtime_symbol(const char *name);
#define RUNTIME(function) ((__typeof__(&(function)))runtime_symbol(#function))

#endif
