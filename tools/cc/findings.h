/* What the clang plugin has to tell the driver. It writes records of NUL-terminated fields. */
#ifndef TOOLS_CC_FINDINGS_H
#define TOOLS_CC_FINDINGS_H

#include "driver.h"

const char *plugin_path(void);
/* Loads the plugin, if this clang is the version that it was built for. */
void add_plugin(List *argv);
/* The flag that lets signed overflow wrap: see tools/plugin/overflow.cpp. */
const char *wrapping_flag(void);
/* Has one side's run leave its findings, in place of those of the last. */
void ask_for_findings(List *argv, bool device_side);

/* Each field of each record that the part of the plugin wrote. */
List findings_of(const char *part, bool device_side);

/* Ends the compile if the sides disagree about a lambda that the object launches. */
void check_lambdas(const char *object);

#endif
