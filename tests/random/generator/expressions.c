/* Expressions. Where C++ leaves a result undefined, they call the harness's function for it. */
#include "generator.h"

#include <inttypes.h>

const char *const type_names[TYPES] = {"i8",  "u8",  "i16",  "u16",  "i32",   "u32",
                                       "i64", "u64", "i128", "u128", "float", "double"};
enum { I16 = 2, I32 = 4, U32 = 5, I64 = 6 };

static bool is_real(unsigned type) { return type >= INTEGER_TYPES; }

void print_index(unsigned limit, int depth) {
  if (below(3) == 0) {
    printf("%u", below(limit));
    return;
  }
  print_value(U32, depth);
  printf(" %% %u", limit);
}

void print_uniform(int depth) {
  if (depth <= 0) {
    fputs(ONE_OF("same[0]", "same[1]", "me.block", "me.seed", "3u"), stdout);
    return;
  }
  printf("(");
  print_uniform(depth - 1);
  printf(" %s ", ONE_OF("+", "^", "-", "* 5u +", "/ 3u +"));
  print_uniform(depth - 1 - (int)below(2));
  printf(")");
}

void print_record(int depth) {
  if (below(2)) {
    fputs(ONE_OF("(*q)", "(*q)", "r[0]", "r[1]"), stdout);
    return;
  }
  printf("r[");
  print_index(2, depth - 1);
  printf("]");
}

unsigned print_place(int depth) {
  unsigned choice = below(depth > 0 ? 12 : 5), number;
  switch (choice) {
  case 5:
  case 6:
    printf("a[");
    print_index(7, depth - 1);
    printf("]");
    return declared.array;
  case 7:
  case 8:
    print_record(depth);
    printf(".f%u", number = below(FIELDS));
    return declared.fields[number];
  case 9:
    print_record(depth);
    printf(".bytes[");
    print_index(3, depth - 1);
    printf("]");
    return 1;
  case 10:
    number = below(4);
    printf("mix.%s[", type_names[2 * number + 1]);
    print_index(16 >> number, depth - 1);
    printf("]");
    return 2 * number + 1;
  case 11:
    fputs(ONE_OF("(*p)", "(*p)", "(**pp)"), stdout);
    return U32;
  default:
    printf("v%u", number = below(VARIABLES));
    return declared.variables[number];
  }
}

static void print_leaf(unsigned type, int depth) {
  printf("to<%s>(", type_names[type]);
  switch (below(12)) {
  case 0:
    printf("%d", (int)below(70) - 3);
    break;
  case 1:
    printf("0x%" PRIx64 "u",
           below(2) ? random_bits() >> below(64) : (UINT64_C(1) << below(64)) - 1);
    break;
  case 2:
    fputs(ONE_OF("me.thread", "same[0]", "fuel", "0.3f", "-2.75", "(p == *pp)", "(q == r + 1)"),
          stdout);
    break;
  case 3:
    fputs(ONE_OF("me.board[", "me.table["), stdout);
    print_index(40, depth - 1);
    printf("]");
    break;
  default:
    print_place(depth);
  }
  printf(")");
}

/* Prints `pattern` with a value in place of each @. */
static void print_pattern(const char *pattern, unsigned type, int depth) {
  for (; *pattern; pattern++)
    if (*pattern == '@')
      print_value(type, depth - 1 - (int)below(2));
    else
      putchar(*pattern);
}

void print_condition(int depth) {
  unsigned choice = below(depth > 1 ? 8 : 6);
  if (choice >= 6) {
    printf("%s(", ONE_OF("", "!"));
    print_condition(depth - 1);
    printf(" %s ", ONE_OF("&&", "||", "!="));
    print_condition(depth - 1);
    printf(")");
  } else if (choice >= 4) {
    print_pattern(ONE_OF("(@ % 3 == 0)", "((@ & 4) != 0)"), below(INTEGER_TYPES), depth);
  } else {
    print_pattern(ONE_OF("(@ < @)", "(@ <= @)", "(@ > @)", "!(@ >= @)", "(@ != @)", "(@ < 0)"),
                  below(TYPES), depth);
  }
}

static const char *operation_for(unsigned type) {
  if (is_real(type))
    return ONE_OF("@ + @", "@ - @", "@ * @", "@ / @", "-@", "root(@)", "whole(@)",
                  "fused(@, @, @)");
  return ONE_OF("add(@, @)", "add(@, @)", "sub(@, @)", "mul(@, @)", "quotient(@, @)",
                "leftover(@, @)", "@ & @", "@ | @", "@ ^ @", "@ ^ @", "~@", "left(@, @)",
                "right(@, @)", "rotate(@, @)", "least(@, @)", "magnitude(@)", "ones(@)", "zeros(@)",
                "swapped(@)", "saturated(@, @)", "overflows(@, @)", "@ / 7", "@ % 10", "@ >> 3");
}

void print_value(unsigned type, int depth) {
  if (depth <= 0 || below(6) == 0) {
    print_leaf(type, depth);
    return;
  }
  printf("to<%s>(", type_names[type]);
  switch (below(12)) {
  case 0:
  case 1:
    print_value(below(TYPES), depth - 1);
    break;
  case 2:
    print_condition(depth - 1);
    print_pattern(below(4) ? " ? @ : @" : "", type, depth);
    break;
  case 3: /* Signed arithmetic that cannot overflow, which the optimiser treats differently. */
    if (below(2))
      print_pattern("@ * @ - @", I16, depth);
    else
      print_pattern(ONE_OF("i64(@) * @ >> 32", "i64(@) + @"), I32, depth);
    break;
  case 4:
    print_pattern(ONE_OF("i128(@) * @ >> 64", "u128(u64(@)) * u64(@) >> 64"), I64, depth);
    break;
  default:
    print_pattern(operation_for(type), type, depth);
  }
  printf(")");
}
