/* The commands of `cudashim`. Each gets the words after its name, and returns the exit status. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include "tools/common/files.h"
#include "tools/common/layout.h"
#include "tools/common/process.h"

enum { EXIT_USAGE = 2 };

int cache_command(List words);
int check_command(List words);
int devices_command(List words);
int doctor_command(List words);
int env_command(List words);
int exec_command(List words);
int scan_command(List words);
int selftest_command(List words);
int smi_command(List words);

/* The runtime is loaded on demand, so that the tool still starts where the runtime cannot. Returns
 * the reason that it did not load, or null. */
const char *load_runtime(void);
void *runtime_symbol(const char *name);
#define RUNTIME(function) ((__typeof__(&(function)))runtime_symbol(#function))

#endif
