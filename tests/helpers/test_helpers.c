/* The helpers for hand-written OpenCL C, against the host's own memcpy and arithmetic. */
#include "tests/support/support.h"

#include <cuda_runtime_shim.h>
#include <stdlib.h>

#define OK(call) ck_assert_int_eq(call, cudaSuccess)

static void *to_device(const void *bytes, size_t size) {
  void *device;
  OK(cudaMalloc(&device, size));
  OK(bytes ? cudaMemcpy(device, bytes, size, cudaMemcpyHostToDevice) : cudaMemset(device, 0, size));
  return device;
}

static void launch(const char *name, dim3 grid, dim3 block, size_t shared,
                   const cudashimArg *arguments, unsigned count) {
  static cudashimProgram_t program;
  cudashimKernel_t kernel;
  if (!program)
    OK(cudashimProgramLoad(&program, source_path("tests/helpers/helpers.cl"), NULL));
  OK(cudashimProgramGetKernel(&kernel, program, name));
  OK(cudashimLaunchKernel(kernel, grid, block, arguments, count, shared, NULL));
}
#define LINE(count) ((dim3){count, 1, 1})
#define ARGUMENTS(...)                                                                             \
  (cudashimArg[]){__VA_ARGS__}, sizeof((cudashimArg[]){__VA_ARGS__}) / sizeof(cudashimArg)
#define FETCH(host, device) OK(cudaMemcpy(host, device, sizeof(host), cudaMemcpyDeviceToHost))

START_TEST(memory_helpers_match_the_c_library) {
  enum { ROW = 96, CASES = 72, RESULTS = 21 };
  static const int offsets[] = {0, 1, 4, 8, 18, 17}, sizes[] = {0, 1, 7, 16, 33, 64, 77};
  static unsigned char got[CASES][RESULTS][ROW];
  unsigned char pattern[2][ROW];
  int cases[CASES][3];
  for (int i = 0; i < 2 * ROW; i++)
    pattern[i / ROW][i % ROW] = (unsigned char)(i + 1);
  for (int i = 0; i < CASES; i++)
    cases[i][0] = offsets[i % 6], cases[i][1] = offsets[i / 6 % 6], cases[i][2] = sizes[i * 3 % 7];
  void *results = to_device(NULL, sizeof got), *scratch = to_device(NULL, CASES * sizeof pattern);
  launch("memory", LINE(CASES), LINE(1), 0,
         ARGUMENTS(CUDASHIM_POINTER(results), CUDASHIM_POINTER(scratch),
                   CUDASHIM_POINTER(to_device(cases, sizeof cases)),
                   CUDASHIM_POINTER(to_device(pattern, sizeof pattern))));
  FETCH(got, results);
  for (int i = 0; i < CASES * RESULTS; i++) {
    const int *asked = cases[i / RESULTS], operation = i % 7;
    unsigned char want[ROW];
    memcpy(want, pattern[0], ROW);
    if (operation == 6)
      memset(want + asked[0], 0xa5, asked[2]);
    else
      memmove(want + asked[0], (operation == 5 ? want : pattern[1]) + asked[1], asked[2]);
    ck_assert_msg(memcmp(got[i / RESULTS][i % RESULTS], want, ROW) == 0,
                  "operation %d: %d bytes from %d to %d", i % RESULTS, asked[2], asked[1],
                  asked[0]);
  }
}
END_TEST

START_TEST(block_copies_move_only_their_rows) {
  static const struct {
    int offset, place, tile_pitch, pitch, bytes, rows;
  } cases[] = {{0, 0, 0, 0, 1000, 1}, {8, 16, 0, 0, 333, 1},  {4, 8, 0, 0, 3, 1},
               {2, 6, 0, 0, 77, 1},   {3, 0, 0, 0, 500, 1},   {0, 0, 0, 0, 0, 1},
               {4, 0, 4, 20, 4, 50},  {16, 0, 16, 48, 16, 9}, {1, 2, 1, 3, 1, 70},
               {0, 0, 12, 28, 12, 9}, {5, 3, 40, 37, 35, 7},  {0, 0, 8, 8, 4, 0}};
  unsigned char in[1024], got[1024], tile[1024];
  for (int i = 0; i < 1024; i++)
    in[i] = (unsigned char)(i % 251 + 1);
  char *source = to_device(in, sizeof in);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const __typeof__(cases[0]) c = cases[i];
    char *out = to_device(NULL, sizeof got), *tile_out = to_device(NULL, sizeof tile);
    launch("block", LINE(1), (dim3){8, 3, 1}, 0,
           ARGUMENTS(CUDASHIM_POINTER(out + c.offset), CUDASHIM_POINTER(tile_out),
                     CUDASHIM_POINTER(source + c.offset), CUDASHIM_VALUE(c.place),
                     CUDASHIM_VALUE(c.tile_pitch), CUDASHIM_VALUE(c.pitch), CUDASHIM_VALUE(c.bytes),
                     CUDASHIM_VALUE(c.rows)));
    FETCH(got, out);
    FETCH(tile, tile_out);
    unsigned char want[1024] = {0}, want_tile[1024] = {0};
    for (int row = 0; row < c.rows; row++) {
      const int start = c.offset + row * c.pitch;
      memcpy(want + start, in + start, c.bytes);
      memcpy(want_tile + c.place + row * c.tile_pitch, in + start, c.bytes);
    }
    ck_assert_msg(memcmp(tile, want_tile, sizeof tile) == 0, "case %zu, to local memory", i);
    ck_assert_msg(memcmp(got, want, sizeof got) == 0, "case %zu, to global memory", i);
  }
}
END_TEST

START_TEST(shared_arrays_are_aligned_and_apart) {
  enum { THREADS = 19, BYTES = 32 + THREADS * 16 + THREADS * 2 };
  int got[THREADS + 1];
  void *out = to_device(NULL, sizeof got);
  launch("carve", LINE(1), LINE(THREADS), BYTES, ARGUMENTS(CUDASHIM_POINTER(out), CUDASHIM_SHARED));
  FETCH(got, out);
  for (int i = 0; i < THREADS; i++)
    ck_assert_int_eq(got[i], (i + 1) % THREADS * 111L);
  ck_assert_int_eq(got[THREADS], BYTES);
}
END_TEST

START_TEST(static_shared_arrays_belong_to_one_block) {
  const unsigned blocks = getenv("TEST_INSIDE_OCLGRIND") ? 4 : 1 << 16;
  unsigned right[1];
  void *out = to_device(NULL, sizeof right);
  launch("keep_apart", LINE(blocks), LINE(64), 0, ARGUMENTS(CUDASHIM_POINTER(out)));
  FETCH(right, out);
  ck_assert_uint_eq(right[0], blocks * 64L);
}
END_TEST

START_TEST(index_names_cover_the_grid_once) {
  unsigned got[3 * 2 * 4 * 5 * 3 * 2];
  void *out = to_device(NULL, sizeof got);
  launch("places", (dim3){3, 2, 4}, (dim3){5, 3, 2}, 0, ARGUMENTS(CUDASHIM_POINTER(out)));
  FETCH(got, out);
  for (unsigned i = 0; i < sizeof got / sizeof *got; i++)
    ck_assert_uint_eq(got[i], i + 4000);
}
END_TEST

START_TEST(atomic_sums_lose_nothing_and_return_the_old_value) {
  enum { BLOCKS = 12, THREADS = 40 };
  int tickets[THREADS];
  float single[1];
  double wide[1];
  void *totals[] = {to_device(NULL, 8), to_device(NULL, 8)},
       *counts = to_device(NULL, sizeof tickets);
  for (int i = 0; i < 2; i++)
    launch(i ? "sum_double" : "sum_float", LINE(BLOCKS), LINE(THREADS), 0,
           ARGUMENTS(CUDASHIM_POINTER(totals[i]), CUDASHIM_POINTER(counts)));
  FETCH(single, totals[0]);
  FETCH(wide, totals[1]);
  FETCH(tickets, counts);
  ck_assert_double_eq(single[0], BLOCKS * THREADS * THREADS / 4.0);
  ck_assert_double_eq(wide[0], BLOCKS * THREADS * THREADS / 4.0);
  for (int i = 0; i < THREADS; i++)
    ck_assert_int_eq(tickets[i], 2L * BLOCKS);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, memory_helpers_match_the_c_library);
  tcase_add_test(tests, block_copies_move_only_their_rows);
  tcase_add_test(tests, shared_arrays_are_aligned_and_apart);
  tcase_add_test(tests, static_shared_arrays_belong_to_one_block);
  tcase_add_test(tests, index_names_cover_the_grid_once);
  tcase_add_test(tests, atomic_sums_lose_nothing_and_return_the_old_value);
}
