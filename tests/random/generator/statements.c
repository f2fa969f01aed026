/* Statements. Each knows which threads are sure to reach it together, and so what it may do. A jump
 * never passes a place where threads meet unless all of them take it; a return may. */
#include "generator.h"

typedef enum { ALONE, SOME_LANES, WHOLE_BLOCK } company;

typedef struct {
  company company;
  int depth;
  unsigned lanes;       /* the number of the variable that holds the mask, or 0 for all */
  bool breaks, repeats; /* whether break and continue are allowed */
  unsigned exit;        /* a label that may be jumped to, or 0 */
} context;

static unsigned names;
static int budget;

static void statement(context c);

static void block(context c) {
  c.depth++;
  printf("{\n");
  for (unsigned count = 1 + below(3); count > 0; count--)
    statement(c);
  printf("}\n");
}

/* Decides whether a construct keeps the block together. */
static context inside(context c) {
  if (c.company == ALONE || (c.company == WHOLE_BLOCK && below(2)))
    return c;
  return (context){.company = ALONE, .depth = c.depth};
}

static void selector(context c, unsigned limit) {
  if (c.company == ALONE) {
    print_index(limit, 2);
  } else {
    print_uniform(2);
    printf(" %% %u", limit);
  }
}

static void condition(context c) {
  if (c.company == ALONE) {
    print_condition(3);
  } else {
    selector(c, 3);
    printf(" %s 0", ONE_OF("==", "!="));
  }
}

static void assignment(context c) {
  (void)c;
  unsigned type = print_place(2);
  printf(" = ");
  print_value(type, 3);
  printf(";\n");
}

static void choice(context c) {
  c = inside(c);
  printf("if (");
  condition(c);
  printf(") ");
  block(c);
  if (below(2)) {
    printf("else ");
    block(c);
  }
}

static void loop(context c) {
  c = inside(c);
  c.breaks = c.repeats = true;
  unsigned name = ++names;
  printf("for (int n%u = int(", name);
  selector(c, 5);
  printf("); n%u > 0; n%u--) {\na[n%u] = to<%s>(n%u + to<i16>(a[n%u - 1]));\n", name, name, name,
         type_names[declared.array], name, name);
  block(c);
  printf("}\n");
}

static void cases(context c) {
  c = inside(c);
  c.breaks = true;
  printf("switch (");
  selector(c, 7);
  printf(") {\n");
  for (unsigned value = below(3); value < 7; value += 1 + below(4)) {
    printf("case %u: ", value);
    block(c);
    if (below(3))
      printf("break;\n");
  }
  printf("default: ");
  block(c);
  printf("}\n");
}

/* Labels with jumps among them, which often make loops with several entries. */
static void tangle(context c) {
  c = inside(c);
  const unsigned count = 2 + below(2), first = names + 1;
  names += count + 1;
  c.exit = first + count;
  for (unsigned i = 0; i <= count; i++) {
    printf("if (");
    condition(c);
    printf(" && %s-- > 0) goto L%u;\nL%u: ", c.company == ALONE ? "fuel" : "sameFuel",
           first + below(count), first + i);
    if (i < count)
      block(c);
  }
  printf(";\n");
}

static void jump(context c) {
  unsigned kind = below(4);
  if (kind == 0 || (kind == 1 && !c.breaks) || (kind == 2 && !c.repeats) ||
      (kind == 3 && !c.exit)) {
    printf("if (");
    print_condition(2);
    printf(" && me.thread %% %u == %u) FINISH;\n", 3 + below(9), below(3));
    return;
  }
  printf("if (");
  condition(c);
  if (kind == 3)
    printf(") goto L%u;\n", c.exit);
  else
    printf(") %s;\n", kind == 1 ? "break" : "continue");
}

static void word_address(void) {
  if (declared.spaces && below(2)) {
    fputs(ONE_OF("me.sharedWord", "me.globalWord", "&me.sharedRecord->word", "*me.globalPointer",
                 "reinterpret_cast<u32 *>(reinterpret_cast<uintptr_t>(p) + me.zero)"),
          stdout);
  } else if (below(2)) {
    fputs(ONE_OF("&q->word", "&r[1].word", "*pp", "pointers[0]"), stdout);
  } else {
    printf("mix.u32 + ");
    print_index(4, 1);
  }
}

static void repoint(context c) {
  (void)c;
  switch (below(4)) {
  case 0:
    printf("q = ");
    print_condition(2);
    printf(" ? %s : &r[%u];\n",
           declared.spaces ? ONE_OF("me.sharedRecord", "me.globalRecord", "q") : "q", below(2));
    break;
  case 1:
    printf("pp = pointers + ");
    print_index(2, 1);
    printf(";\n");
    break;
  default:
    printf("%s = ", ONE_OF("p", "p", "*pp"));
    word_address();
    printf(";\n");
  }
}

static void aggregate(context c) {
  (void)c;
  unsigned kind = below(4);
  if (kind == 0) {
    printf("__builtin_memmove(mix.u8 + %u, mix.u8 + ", below(6));
    print_index(6, 1);
    printf(", ");
    print_index(11, 1);
    printf(");\n");
    return;
  }
  print_record(1);
  if (kind == 1 || !declared.functions) {
    printf(" = copy(");
    print_record(1);
  } else {
    printf(" = function%u(me, *q, ", below(declared.functions));
    word_address();
  }
  printf(");\n");
}

static void print_lanes(context c) {
  if (c.lanes)
    printf("lanes%u", c.lanes);
  else
    printf("~0u");
}

static void warp_operation(context c) {
  unsigned variable = below(VARIABLES);
  printf("v%u = to<%s>(%s(", variable, type_names[declared.variables[variable]],
         ONE_OF("shuffle<INDEXED>", "shuffle<UP>", "shuffle<DOWN>", "shuffle<FLIPPED>", "ballot",
                "matching"));
  print_lanes(c);
  printf(", ");
  print_value(5 + 2 * below(2), 2);
  printf(", ");
  print_index(8, 1);
  printf(", %u));\n", 8u << below(3));
}

static void some_lanes(context c) {
  unsigned name = ++names;
  printf("{\nconst bool in%u = ", name);
  print_condition(2);
  printf(";\nconst u32 lanes%u = ballot(", name);
  print_lanes(c);
  printf(", in%u);\nif (in%u) {\n", name, name);
  c = (context){.company = SOME_LANES, .depth = c.depth, .lanes = name};
  block(c);
  warp_operation(c);
  printf("}\n}\n");
}

static void block_operation(context c) {
  (void)c;
  unsigned kind = below(4), variable = below(VARIABLES);
  if (kind == 0) {
    printf("same[%u] = ", below(UNIFORMS));
    print_uniform(2);
    printf(";\n");
    return;
  }
  if (kind == 1)
    printf("publish(me, ");
  else if (kind == 2)
    printf("same[%u] = countOdd(", below(UNIFORMS));
  else
    printf("v%u = to<%s>(total(me, ", variable, type_names[declared.variables[variable]]);
  print_value(5, 2);
  printf("%s);\n", kind == 3 ? ")" : "");
}

static void statement(context c) {
  static const struct {
    void (*print)(context);
    company needs;
    bool nests;
    unsigned weight;
  } kinds[] = {
      {assignment, ALONE, false, 14},
      {repoint, ALONE, false, 3},
      {aggregate, ALONE, false, 2},
      {jump, ALONE, false, 2},
      {choice, ALONE, true, 3},
      {loop, ALONE, true, 2},
      {cases, ALONE, true, 1},
      {tangle, ALONE, true, 1},
      {warp_operation, SOME_LANES, false, 2},
      {some_lanes, SOME_LANES, true, 1},
      {block_operation, WHOLE_BLOCK, false, 4},
  };
  for (budget--;;) {
    unsigned kind = below(COUNT(kinds));
    if (kinds[kind].needs <= c.company && below(14) < kinds[kind].weight &&
        (!kinds[kind].nests || (c.depth < 4 && budget > 0))) {
      kinds[kind].print(c);
      return;
    }
  }
}

void print_statements(int count, bool in_kernel) {
  names = 0;
  const context top = {.company = in_kernel && below(3) ? WHOLE_BLOCK : ALONE};
  for (budget = count; budget > 0;)
    statement(top);
}
