/* A generator of random kernels that have one right answer. Each is a function for both host and
 * device, written in terms of harness.cuh, which runs it on both and compares.
 *
 * No expression has a side effect or an undefined result, every loop is bounded, threads meet only
 * where all of them are sure to arrive, and no thread reads what another may be writing. */
#ifndef TESTS_RANDOM_GENERATOR_H
#define TESTS_RANDOM_GENERATOR_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(...)                                                                                \
  (((const char *const[]){__VA_ARGS__})[below(COUNT(((const char *const[]){__VA_ARGS__})))])

enum { VARIABLES = 8, FIELDS = 6, FUNCTIONS = 2, UNIFORMS = 2 };

/* Indices of type_names. The integers come first. */
enum { INTEGER_TYPES = 10, BIT_FIELD_TYPES = 8, TYPES = 12 };
extern const char *const type_names[TYPES];

/* What the current kernel has declared. */
typedef struct {
  unsigned variables[VARIABLES], fields[FIELDS], array;
  unsigned functions; /* how many may be called */
  bool spaces;        /* whether pointers may reach beyond the thread's own memory */
} declarations;
extern declarations declared;

unsigned below(unsigned limit);
uint64_t random_bits(void);

/* These print to the standard output. */
void print_value(unsigned type, int depth);
void print_condition(int depth);
/* A value below `limit`. */
void print_index(unsigned limit, int depth);
/* A value that the whole block shares. */
void print_uniform(int depth);
/* Something that can be assigned to. Returns its type. */
unsigned print_place(int depth);
void print_record(int depth);
/* Only a kernel's own body, as opposed to a function's, may meet other threads. */
void print_statements(int count, bool in_kernel);
/* A statement of main that launches a kernel with random parameters. */
void print_signature(uint64_t seed);
/* A kernel of the other kind: see lanes.c. */
void print_lane_kernel(uint64_t seed);

#endif
