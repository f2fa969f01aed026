/* Short kernels about where each lane goes: indices that step, wrap and are cut into fields, under
 * conditions that part the lanes in every way. lanes.cuh has what they call. */
#include "generator.h"

#include <inttypes.h>

enum { INDICES = 5 };

typedef struct {
  bool together; /* the whole block gets here, but for threads that have returned */
  bool in_loop;
  int depth;
} place;

static unsigned names;
static int budget;

static const char *small(void) {
  return ONE_OF("1u", "2u", "3u", "4u", "5u", "7u", "8u", "15u", "16u", "31u", "32u", "33u", "64u");
}

static const char *field(void) {
  return ONE_OF("1u", "2u", "4u", "8u", "16u", "32u", "32u", "64u");
}

/* Unsigned, so that nothing overflows. */
static void index_expression(int depth) {
  if (depth <= 0) {
    if (below(3))
      fputs(ONE_OF("x", "x", "x", "y", "z", "rank", "rank", "grid", "grid", "block", "width", "n"),
            stdout);
    else
      printf("wrapping(i%u)", below(INDICES));
    return;
  }
  unsigned kind = below(16);
  printf("%s(", kind == 0   ? "u64"
                : kind == 1 ? "u64(+i32"
                : kind == 2 ? ONE_OF("u32", "u32", "0u + u16", "0u + u8")
                            : "");
  index_expression(depth - 1 - (int)below(2));
  if (kind == 3 || kind == 4) {
    printf(" %s ", ONE_OF("+", "+", "+", "-"));
    index_expression(depth - 1 - (int)below(2));
  } else if (kind == 5 || kind == 6) {
    printf(" %s %s", ONE_OF("+", "-", "-", "*", "^", "|"), small());
  } else if (kind == 7 || kind == 8) {
    printf(" %s %s", ONE_OF("/", "%", "*", "& -", "& ~0u + "), field());
  } else if (kind == 9) {
    printf(" + %s", ONE_OF("0x7ffffff0u", "0xffffffecu", "0x80000003u", "n * y", "width * y"));
  } else if (kind == 10) {
    printf(" %s", ONE_OF("/ n", "% n", "/ width", "/ 3u", ">> n % 7", "/ (x + 1)"));
  }
  printf("%s)", kind == 1 ? ")" : "");
}

static void varying_condition(void) {
  unsigned kind = below(8);
  if (kind == 0) {
    printf("(sum >> %u & 3) %s 0", below(20), ONE_OF("==", "!="));
    return;
  }
  const char *type = ONE_OF("", "", "i32", "i64");
  printf("%s(", type);
  index_expression((int)below(3));
  printf(") %s %s(+", ONE_OF("<", "<", ">=", ">", "<=", "==", "!="), type);
  if (kind < 3)
    index_expression((int)below(2));
  else
    fputs(kind < 5 ? field() : small(), stdout);
  printf(")");
}

static void statement(place at);

static void block(place at) {
  at.depth++;
  printf("{\n");
  for (unsigned count = 1 + below(3); count > 0; count--)
    statement(at);
  printf("}\n");
}

static void assign(place at) {
  (void)at;
  unsigned variable = below(INDICES);
  printf("i%u = decltype(i%u)(", variable, variable);
  if (below(3) == 0)
    printf("wrapping(i%u) + %s", variable, ONE_OF("32u", "width", "n", "1u", "y"));
  else
    index_expression(3);
  printf(");\n");
}

static const char *element(void) {
  return ONE_OF("u8", "u16", "u32", "u32", "u32", "u64", "uint2", "uint3", "uint4");
}

static void print_offset(void) {
  printf("%s(", ONE_OF("i32", "u32", "i64", "u64"));
  index_expression((int)below(3));
  printf(")");
}

static void access(place at) {
  (void)at;
  unsigned kind = below(10);
  if (kind < 4)
    printf("%s<%s>(sum, me, ", ONE_OF("readFromStart", "readToEnd"), element());
  else if (kind == 4)
    printf("writeOwn<%s, %u>(sum, me, rank, ", element(), 1 + below(2));
  else if (kind == 5)
    printf("%s(sum, me, ", ONE_OF("addGlobal", "addShared"));
  else if (kind == 6)
    printf("readBoard(sum, me, ");
  else
    printf("%s(sum, %s, ", ONE_OF("readOwn", "writeOwn"), ONE_OF("words", "bytes"));
  print_offset();
  printf(");\n");
}

static void fold(place at) {
  (void)at;
  printf("fold(sum, ");
  if (below(4))
    index_expression(2);
  else
    printf("i32(i32(grid) %s %s)", ONE_OF("/", "%"), ONE_OF("16", "32", "64"));
  printf(");\n");
}

static place apart(place at) {
  return (place){.in_loop = at.in_loop && !at.together, .depth = at.depth};
}

static void choice(place at) {
  printf("if (");
  if (below(4) == 0) {
    fputs(ONE_OF("block", "n & 1", "n + block > 20"), stdout);
  } else {
    at = apart(at);
    varying_condition();
  }
  printf(") ");
  block(at);
  if (below(3) == 0) {
    printf("else ");
    block(at);
  }
}

static void loop(place at) {
  unsigned name = ++names, kind = below(4);
  if (kind == 0) {
    printf("for (u32 k%u = 0; k%u < n %% 3 + 1; k%u++) {\n", name, name, name);
  } else if (kind == 1) {
    at = apart(at);
    printf("for (u32 k%u = ", name);
    index_expression(1);
    printf(" %% 4; k%u < n %% 2 + 3; k%u++) {\n", name, name);
  } else {
    at = apart(at);
    printf("for (%s k%u = %s; k%u < n + 40; k%u += %s) {\n", ONE_OF("u32", "u64"), name,
           ONE_OF("x", "rank", "x % 32", "y + 30"), name, name, ONE_OF("32", "width + 16"));
  }
  at.in_loop = true;
  unsigned variable = below(INDICES);
  printf("i%u = decltype(i%u)(k%u + %s);\n", variable, variable, name, ONE_OF("0u", "x", "n"));
  block(at);
  printf("}\n");
}

static void jump(place at) {
  printf("if (");
  varying_condition();
  if (at.in_loop && !at.together && below(4))
    printf(") %s;\n", ONE_OF("break", "continue"));
  else
    printf(" && rank %% 3 != 0) return sum + u32(i%u);\n", below(INDICES));
}

static void meet(place at) {
  (void)at;
  unsigned kind = below(6);
  if (kind < 2) {
    printf("post(sum, me, rank);\n");
  } else if (kind == 2) {
    printf("fold(sum, countOdd(sum >> 7));\n");
  } else if (kind == 3) {
    printf("fold(sum, ballot(~0u, ");
    varying_condition();
    printf("));\n");
  } else {
    printf("fold(sum, shuffle<%s>(~0u, sum, %s, %u));\n",
           ONE_OF("INDEXED", "UP", "DOWN", "FLIPPED"), ONE_OF("1u", "4u", "n % 8", "x % 8"),
           8u << below(3));
  }
}

static void statement(place at) {
  static const struct {
    void (*print)(place);
    bool nests;
    unsigned weight;
  } kinds[] = {{assign, false, 4}, {access, false, 8}, {fold, false, 3}, {jump, false, 2},
               {choice, true, 4},  {loop, true, 2},    {meet, false, 2}};
  for (budget--;;) {
    unsigned kind = below(COUNT(kinds));
    if (below(8) < kinds[kind].weight && (kinds[kind].print != meet || at.together) &&
        (!kinds[kind].nests || (at.depth < 3 && budget > 0))) {
      kinds[kind].print(at);
      return;
    }
  }
}

void print_lane_kernel(uint64_t seed) {
  printf("struct Kernel%" PRIu64 " {\nstatic constexpr u32 shape[] = {%s};\n", seed,
         ONE_OF("64, 1, 1", "64, 1, 1", "96, 1, 1", "32, 3, 1", "64, 2, 1", "16, 4, 1", "16, 3, 1",
                "8, 4, 3", "48, 2, 1", "50, 1, 1", "100, 1, 1", "7, 1, 1", "16, 1, 1", "12, 5, 1",
                "5, 3, 3"));
  printf("static BOTH u32 body(const Memory &me, u32 x, u32 y, u32 z, u32 rank, u32 grid, "
         "u32 block, u32 width, u32 n) {\nu32 sum = rank * 2654435761u, words[6] = {}; "
         "u8 bytes[6] = {};\n");
  for (unsigned i = 0; i < INDICES; i++)
    printf("%s i%u = %s;\n", ONE_OF("u32", "u32", "i32", "i32", "u64", "i64"), i,
           ONE_OF("x", "rank", "grid", "y", "n"));
  names = 0;
  const place top = {.together = below(2)};
  for (budget = 5 + (int)below(10); budget > 0;)
    statement(top);
  printf("return sum + u32(wrapping(i0) + wrapping(i1));\n}\n");
  printf("static constexpr bool meets = %s;\n};\n", top.together ? "true" : "false");
}
