/* The tensor cores' instructions. Each becomes one operation of ir/native.h, whose portable form is
 * in kernels/matrix.cl. */
#include "translator/ptx/lower.h"

#include <stdlib.h>

enum { MOST_WORDS = 16 };

typedef struct {
  LLVMValueRef of[MOST_WORDS];
  unsigned count;
} words;

static void read_words(ptx_state *s, words *all, int index, unsigned count) {
  const ptx_term *terms = ptx_terms(s, index, (int)count);
  for (unsigned i = 0; i < count; i++)
    all->of[all->count++] = ptx_read_term(s, &terms[i], ptx_b32);
}

static void write_words(ptx_state *s, LLVMValueRef results, unsigned count) {
  const ptx_term *terms = ptx_terms(s, 0, (int)count);
  for (unsigned i = 0; i < count; i++)
    ptx_write_term(s, &terms[i], ptx_b32, ptx_result(s, results, i));
}

static void take_whole_warp(ptx_state *s) {
  ptx_require(s, "sync");
  ptx_take(s, "aligned");
}

/* D = A * B + C. `dabc` is how many words each has. */
static void multiply(ptx_state *s, Native operation, const unsigned dabc[4]) {
  words operands = {0};
  List vectors = {0};
  for (unsigned i = 0; i < 4; i++) {
    list_add(&vectors, native_registers(i ? dabc[0] + operands.count : 0, dabc[i]));
    if (i)
      read_words(s, &operands, (int)i, dabc[i]);
  }
  operation.topic = "matrix";
  operation.instruction =
      format("mma.sync.aligned.%s %s;", operation.instruction, join(vectors, ", "));
  write_words(s, build_native(s->builder, operation, false, dabc[0], operands.of, operands.count),
              dabc[0]);
}

static void multiply_volta(ptx_state *s) {
  static const char *const layouts[] = {"row", "col"};
  int a = ptx_require(s, "row col"), b = ptx_require(s, "row col");
  bool d_halves = s->type.class == PTX_HALF;
  ptx_require(s, "f16");
  ptx_require(s, "f16");
  bool c_halves = ptx_require_type(s, d_halves ? "f16" : "f16 f32").class == PTX_HALF;
  multiply(s,
           (Native){.condition = "CS_HAS_70",
                    .instruction = format("m8n8k4.%s.%s.%s.f16.f16.%s", layouts[a], layouts[b],
                                          s->type.name, c_halves ? "f16" : "f32"),
                    .name = "volta",
                    .constants = format(", %d, %d, %d, %d", !a, b, d_halves, c_halves),
                    .posted = c_halves ? 8 : 4},
           (const unsigned[]){d_halves ? 4 : 8, 2, 2, c_halves ? 4 : 8});
}

/* Larger shapes are made of m8n8k4, the only one that compute capability 8.0 has. */
static void multiply_doubles(ptx_state *s, unsigned rows, unsigned depth) {
  static const Native operation = {
      "CS_HAS_80",
      "{ .reg .b64 a, b, c, d; mov.b64 a, {%4, %5}; mov.b64 b, {%6, %7}; mov.b64 c, {%8, %9}; "
      "mov.b64 d, {%10, %11}; mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {c, d}, {a}, {b}, "
      "{c, d}; mov.b64 {%0, %1}, c; mov.b64 {%2, %3}, d; }",
      "matrix",
      "doubles",
      "",
      4};
  ptx_take(s, "rn");
  const ptx_term *d = ptx_terms(s, 0, (int)(2 * rows)), *a = ptx_terms(s, 1, (int)(rows * depth)),
                 *b = ptx_terms(s, 2, (int)depth), *c = ptx_terms(s, 3, (int)(2 * rows));
  LLVMValueRef sums[4];
  for (unsigned i = 0; i < 2 * rows; i++)
    sums[i] = ptx_read_term(s, &c[i], s->type);
  for (size_t i = 0; i < rows * depth; i++) {
    LLVMValueRef *pair = &sums[i % rows * 2], operands[8];
    LLVMValueRef doubles[] = {ptx_read_term(s, &a[i], s->type),
                              ptx_read_term(s, &b[i / rows], s->type), pair[0], pair[1]};
    for (unsigned w = 0; w < 8; w++)
      operands[w] = ptx_field(s, ptx_bits_of(s, doubles[w / 2]), w % 2 * 32, 32);
    LLVMValueRef results = build_native(s->builder, operation, false, 4, operands, 8);
    /* A double among the values tells the runtime that the kernel needs them. */
    for (unsigned h = 0; h < 2; h++)
      pair[h] = ptx_reinterpret(s, ptx_wide_result(s, results, 2 * h), LLVMTypeOf(pair[h]), false);
  }
  for (unsigned i = 0; i < 2 * rows; i++)
    ptx_write_term(s, &d[i], s->type, sums[i]);
}

/* A and B. Two of one width may be mixed if they are integers. */
static const struct {
  const char *name, *format;
  unsigned bits;
  const char *sums, *shapes;
} inputs[] = {
    {"f16", "CS_F16", 16, "f16 f32", "m16n8k8 m16n8k16"},
    {"bf16", "CS_BF16", 16, "f32", "m16n8k8 m16n8k16"},
    {"tf32", "CS_TF32", 32, "f32", "m16n8k4 m16n8k8"},
    {"f64", NULL, 64, "f64", "m8n8k4 m16n8k4 m16n8k8 m16n8k16"},
    {"s8", "CS_S8", 8, "s32", "m8n8k16 m16n8k16 m16n8k32"},
    {"u8", "CS_U8", 8, "s32", "m8n8k16 m16n8k16 m16n8k32"},
    {"s4", "CS_S4", 4, "s32", "m8n8k32 m16n8k32 m16n8k64"},
    {"u4", "CS_U4", 4, "s32", "m8n8k32 m16n8k32 m16n8k64"},
    {"b1", "CS_B1", 1, "s32", "m8n8k128 m16n8k128 m16n8k256"},
};
static const char input_names[] = "f16 bf16 tf32 f64 s8 u8 s4 u4 b1";

static void product(ptx_state *s) {
  static const char *const modes[][3] = {{"CS_WRAP", "", ""},
                                         {"CS_SATURATE", ".satfinite", ""},
                                         {"CS_AND", "", ".and.popc"},
                                         {"CS_XOR", "", ".xor.popc"}};
  take_whole_warp(s);
  bool integers = s->type.class == PTX_SIGNED, halves = s->type.class == PTX_HALF;
  if (!integers && s->type.bits < 64 && ptx_take(s, "m8n8k4")) {
    multiply_volta(s);
    return;
  }
  int a = ptx_require(s, input_names), b = ptx_require(s, input_names);
  const char *shape = ptx_require_word(s, inputs[a].shapes);
  ptx_type sum = ptx_require_type(s, inputs[a].sums);
  if (!equal(sum.name, s->type.name) || (integers ? inputs[a].bits != inputs[b].bits : a != b) ||
      ptx_require(s, "row col") != 0 || ptx_require(s, "row col") != 1)
    ptx_refuse(s, "these types and layouts are not supported together");
  unsigned rows = starts_with(shape, "m16") ? 2 : 1;
  unsigned k = (unsigned)strtoul(strchr(shape, 'k') + 1, NULL, 10);
  if (inputs[a].bits == 64) {
    multiply_doubles(s, rows, k / 4);
    return;
  }
  int mode = integers && ptx_take(s, "satfinite");
  if (inputs[a].bits == 1 && ptx_take(s, "popc"))
    mode = 2 + ptx_require(s, "and xor");
  unsigned depth = k * inputs[a].bits / 128, sums = halves ? rows : 2 * rows;
  const char *kinds =
      integers ? format("%s, %s", inputs[b].format, modes[mode][0]) : format("%d", halves);
  multiply(
      s,
      (Native){.condition = "CS_HAS_80",
               .instruction = format("%s.row.col%s.%s.%s.%s.%s%s", shape, modes[mode][1], sum.name,
                                     inputs[a].name, inputs[b].name, sum.name, modes[mode][2]),
               .name = integers ? "integers" : "reals",
               .constants = format(", %u, %u, %s, %s", rows, depth, inputs[a].format, kinds),
               .posted = depth * (rows + 1)},
      (const unsigned[]){sums, rows * depth, depth, sums});
}

/* ldmatrix and stmatrix. The variant is the address's place among the operands. */
static void move_rows(ptx_state *s) {
  take_whole_warp(s);
  ptx_require(s, "m8n8");
  unsigned count = 1U << ptx_require(s, "x1 x2 x4");
  bool transposed = ptx_take(s, "trans"), loads = s->variant;
  words operands = {{ptx_shared_address(s, s->variant)}, 1};
  Native operation = native_matrix_load(count, transposed);
  operation.name = loads ? "load" : "store";
  operation.posted = 1;
  if (!loads) {
    read_words(s, &operands, 1, count);
    operation.condition = "CS_HAS_90";
    operation.instruction = format("stmatrix.sync.aligned.m8n8.x%u%s.shared.b16 [%%0], %s;", count,
                                   transposed ? ".trans" : "", native_registers(1, count));
  }
  LLVMValueRef results =
      build_native(s->builder, operation, true, loads ? count : 0, operands.of, operands.count);
  if (loads)
    write_words(s, results, count);
}

static void transpose(ptx_state *s) {
  static const Native operation = {
      "CS_HAS_80", "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;", "matrix", "transpose", "", 1};
  take_whole_warp(s);
  ptx_require(s, "m8n8");
  ptx_require(s, "trans");
  LLVMValueRef word = ptx_read(s, 1, ptx_b32);
  write_words(s, build_native(s->builder, operation, false, 1, &word, 1), 1);
}

const ptx_row ptx_matrix_rows[] = {
    {"mma", "f16 f32 f64 s32", 4, 4, product, 0},
    {"ldmatrix", "b16", 2, 2, move_rows, 1},
    {"stmatrix", "b16", 2, 2, move_rows, 0},
    {"movmatrix", "b16", 2, 2, transpose, 0},
    {0},
};
