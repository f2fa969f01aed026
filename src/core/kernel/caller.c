#include "caller.h"

#include "signature.h"

static const char *space_of(char letter) {
  return letter == CS_LINE_GLOBAL ? "global" : "constant";
}

static void write_declaration(FILE *out, const cs_callee *kernel) {
  fprintf(out, "kernel void cs_call_%s(", kernel->name);
  for (unsigned i = 0; i < kernel->count; i++) {
    const char *parameter = kernel->parameters[i], *comma = i ? ", " : "";
    if (*parameter == CS_LINE_VALUE)
      fprintf(out, "%s%s cs_a%u", comma, parameter + 1, i);
    else if (*parameter == CS_LINE_LOCAL)
      fprintf(out, "%slocal uint4 *cs_a%u", comma, i);
    else
      fprintf(out, "%s%s uchar *cs_a%u, long cs_offset%u", comma, space_of(*parameter), i, i);
  }
  fputc(')', out);
}

/* OpenCL leaves it to the driver what becomes of a called kernel's local variables. PoCL and
 * Oclgrind give a work-group its own copy of those whose symbols start with the entry's name and a
 * dot; any other would be shared by all groups. So the kernel's definition is given such a symbol.
 */
static void write_renaming(FILE *out, const char *name) {
  fprintf(out,
          "#ifdef CS_LOCALS_BY_NAME\n"
          "#define %s(...) %s(__VA_ARGS__) __asm__(\"cs_call_%s.body\"); \\\n"
          "  __attribute__((always_inline)) kernel void %s(__VA_ARGS__)\n"
          "#endif\n",
          name, name, name, name);
}

static void write_caller(FILE *out, const cs_callee *kernel) {
  fprintf(out, "#undef %s\n#line 1 \"the caller of %s\"\n", kernel->name, kernel->name);
  write_declaration(out, kernel);
  fprintf(out, " {\n  %s(", kernel->name);
  for (unsigned i = 0; i < kernel->count; i++) {
    const char *parameter = kernel->parameters[i], *comma = i ? ", " : "";
    if (*parameter == CS_LINE_VALUE)
      fprintf(out, "%scs_a%u", comma, i);
    else if (*parameter == CS_LINE_LOCAL)
      fprintf(out, "%s(local void *)cs_a%u", comma, i);
    else
      fprintf(out, "%s(%s void *)(cs_a%u + cs_offset%u)", comma, space_of(*parameter), i, i);
  }
  fputs(");\n}\n", out);
}

void cs_write_with_caller(FILE *out, const char *source, const cs_callee *kernel) {
  write_renaming(out, kernel->name);
  fputs(source, out);
  write_caller(out, kernel);
}
