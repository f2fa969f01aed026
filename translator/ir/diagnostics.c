#include "diagnostics.h"

#include "support/strings.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From the C++ run-time library, which LLVM loads anyway. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

enum { MOST_ERRORS = 20 };

/* Unrolling and inlining copy a faulty line many times; it is reported once. */
static List reported;
static unsigned errors;
bool warnings_silenced;

static const char *file_of(LLVMMetadataRef scope) {
  unsigned length = 0;
  LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
  const char *name = file ? LLVMDIFileGetFilename(file, &length) : "";
  return format("%.*s", (int)length, name);
}

static LLVMMetadataRef location_of(LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  while (location && !LLVMDILocationGetLine(location))
    location = LLVMDILocationGetInlinedAt(location);
  return location;
}

unsigned source_line(LLVMValueRef instruction, const char **file) {
  LLVMMetadataRef location = location_of(instruction);
  if (!location)
    return 0;
  *file = file_of(LLVMDILocationGetScope(location));
  return LLVMDILocationGetLine(location);
}

static const char *describe(LLVMMetadataRef location) {
  return format("%s:%u:%u", file_of(LLVMDILocationGetScope(location)),
                LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location));
}

/* Optimisation leaves some instructions with no line. The next that has one is close. */
static LLVMMetadataRef nearest_location(LLVMValueRef where) {
  if (!LLVMIsAInstruction(where))
    return NULL;
  for (; where; where = LLVMGetNextInstruction(where))
    if (location_of(where))
      return location_of(where);
  return NULL;
}

static const char *describe_owner(LLVMValueRef where) {
  if (LLVMIsAInstruction(where))
    where = LLVMGetBasicBlockParent(LLVMGetInstructionParent(where));
  LLVMMetadataRef function = LLVMIsAFunction(where) ? LLVMGetSubprogram(where) : NULL;
  if (function)
    return format("%s:%u", file_of(function), LLVMDISubprogramGetLine(function));
  size_t length;
  const char *file = LLVMGetSourceFileName(LLVMGetGlobalParent(where), &length);
  return format("%.*s: in '%s'", (int)length, file, display_name(where));
}

/* False if it has been said already. */
static bool say(LLVMValueRef where, const char *level, const char *pattern, va_list arguments) {
  LLVMMetadataRef location = nearest_location(where);
  Text message = {0};
  text_print(&message, "%s: %s: ", location ? describe(location) : describe_owner(where), level);
  text_vprint(&message, pattern, arguments);
  if (list_has(reported, message.data))
    return false;
  list_add(&reported, message.data);
  fprintf(stderr, "%s\n", message.data);
  while (location && (location = LLVMDILocationGetInlinedAt(location)))
    fprintf(stderr, "%s: note: called from here\n", describe(location));
  return true;
}

void error_at(LLVMValueRef where, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  errors += say(where, "error", pattern, arguments);
  va_end(arguments);
  if (errors == MOST_ERRORS)
    fatal("too many errors");
}

void warning_at(LLVMValueRef where, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  if (!warnings_silenced)
    say(where, "warning", pattern, arguments);
  va_end(arguments);
}

bool errors_reported(void) { return errors > 0; }

const char *display_name(LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  name = format("%.*s", (int)length, name);
  /* clang adds this, and a hash, to the name of a static kernel. */
  const char *suffix = strstr(name, "__intern__");
  if (suffix)
    name = format("%.*s", (int)(suffix - name), name);
  char *plain = strncmp(name, "_Z", 2) == 0 ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
  if (plain)
    name = format("%s", plain);
  free(plain);
  return name;
}
