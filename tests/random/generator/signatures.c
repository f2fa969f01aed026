/* Random lists of kernel parameters, written in the types of signatures.cuh. */
#include "generator.h"

#include <inttypes.h>

static void print_type(int depth) {
  unsigned kind = below(depth ? 12 : 7);
  if (kind < 7) {
    fputs(kind == 0 ? ONE_OF("char *", "Empty", "float4", "char3") : type_names[below(TYPES)],
          stdout);
  } else if (kind == 7) {
    printf("Packed<%s>", type_names[below(TYPES)]);
  } else {
    printf("Row<%s, %u, %s, ", ONE_OF("1", "1", "1", "8", "16", "32"), 1 + below(4),
           below(4) ? "false" : "true");
    print_type(depth - 1);
    fputs(", ", stdout);
    print_type(depth - 1);
    fputs(">", stdout);
  }
}

void print_signature(uint64_t seed) {
  fputs("compareSignature<", stdout);
  for (unsigned left = 1 + below(16); left--;) {
    print_type(below(6) ? 1 : 2);
    fputs(left ? ", " : "", stdout);
  }
  printf(">(%" PRIu64 "u);\n", seed);
}
