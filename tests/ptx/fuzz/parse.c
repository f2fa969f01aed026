/* A libFuzzer target for the PTX parser. Beyond not crashing, it must make progress, stay within
 * its limits and hand out only names that lie in the text. */
#include "translator/ptx/parse.h"

#include <stdlib.h>
#include <string.h>

static void require(bool holds) {
  if (!holds)
    abort();
}

static void require_within(ptx_text part, const char *text, size_t size) {
  require(part.length == 0 ||
          (part.length > 0 && part.start >= text && part.start + part.length <= text + size));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char *text = calloc(size + 1, 1);
  if (!text)
    return 0;
  memcpy(text, bytes, size);
  ptx_parser parser = {.at = text};
  ptx_statement s;
  for (const char *before = text; ptx_next(&parser, &s); before = parser.at) {
    require(parser.at > before && parser.at <= text + size);
    require(s.modifier_count <= PTX_MAX_MODIFIERS && s.operand_count <= PTX_MAX_OPERANDS);
    require_within(s.name, text, size);
    for (int i = 0; i < s.modifier_count; i++)
      require_within(s.modifiers[i], text, size);
    for (int i = 0; i < s.operand_count; i++) {
      require(s.operands[i].count >= 1 && s.operands[i].count <= PTX_MAX_TERMS);
      for (int t = 0; t < s.operands[i].count; t++) {
        require_within(s.operands[i].terms[t].name, text, size);
        require_within(s.operands[i].terms[t].selector, text, size);
      }
    }
  }
  require_within(s.spelling, text, size);
  free(text);
  return 0;
}
