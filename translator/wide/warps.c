/* Barriers, turns and warp operations. The lanes are always in step, so most of these are plain
 * arithmetic on the mask or on a vector. */
#include "wide.h"

enum { WARP = 32 };

typedef enum { BY_INDEX, UP, DOWN, BY_XOR } Direction;

static const char *input(Wide *w, unsigned index) {
  return vector_of(w, LLVMGetOperand(w->e.instruction, index), 0);
}

static void give(Wide *w, const char *scalar, const char *vector) {
  if (form_of(w, w->e.instruction).spread == PER_LANE)
    statement(&w->e, "%s = %s;", vector_variable(w, w->e.instruction, 0, 0), vector);
  else
    assign(&w->e, 0, scalar);
}

static const char *votes(Wide *w, LLVMValueRef predicate) {
  bool widened =
      LLVMIsAZExtInst(predicate) && integer_bits(LLVMTypeOf(LLVMGetOperand(predicate, 0))) == 1;
  return format("(%s & %s)", active_lanes(w),
                widened ? vector_of(w, LLVMGetOperand(predicate, 0), 0)
                        : format("CS_MASK(%s != 0)", vector_of(w, predicate, 0)));
}

static void barrier(Wide *w, int counts) {
  if (counts) {
    statement(&w->e, "cs_votes += popcount(%s);", votes(w, LLVMGetOperand(w->e.instruction, 0)));
    end_line(w);
    begin_line(w, IN_WARP, NULL);
  }
  statement(&w->e, "CS_STOP_AT_BARRIER(%u)", add_stop(w));
  if (counts)
    assign(&w->e, 0, "cs_count");
}

void emit_turn(Wide *w) { statement(&w->e, "CS_STOP_FOR_A_TURN(%u)", add_stop(w)); }

/* Whoever it waits for may have failed. */
static void yield(Wide *w, int unused) {
  (void)unused;
  emit_turn(w);
  statement(&w->e, "if (cs_status_failed(cs_status)) goto cs_done;");
}

static void nothing(Wide *w, int unused) { (void)w, (void)unused; }

static void active_mask(Wide *w, int unused) {
  (void)unused;
  assign(&w->e, 0, active_lanes(w));
}

static void ballot(Wide *w, int unused) {
  (void)unused;
  LLVMValueRef mask = LLVMGetOperand(w->e.instruction, 0);
  const char *all = votes(w, LLVMGetOperand(w->e.instruction, 1));
  bool alike = form_of(w, w->e.instruction).spread != PER_LANE;
  const char *result = format("%s & %s", alike ? operand(&w->e, mask, 0) : input(w, 0), all);
  give(w, result, result);
}

static void match(Wide *w, int unused) {
  (void)unused;
  give(w, NULL, format("cs_lanes_match(%s) & %s & %s", input(w, 1), input(w, 0), active_lanes(w)));
}

/* As cs_sync_source in sync.cl. */
static unsigned source_lane(Direction direction, unsigned lane, unsigned b, unsigned c) {
  unsigned segment = c >> 8 & 31, first = lane & segment, bound = first | (c & 31 & ~segment);
  b &= 31;
  if (direction == UP)
    return (int)(lane - b) >= (int)bound ? lane - b : lane;
  unsigned source = direction == DOWN     ? lane + b
                    : direction == BY_XOR ? lane ^ b
                                          : first | (b & ~segment);
  return source <= bound ? source : lane;
}

static bool broadcasts(const Wide *w, LLVMValueRef call) {
  LLVMValueRef c = LLVMGetOperand(call, 3);
  return is_call_of(call, "__cs_shuffle_idx") && LLVMIsAConstantInt(c) &&
         constant_word(c, 0) == WARP - 1 && form_of(w, LLVMGetOperand(call, 2)).spread <= PER_WARP;
}

/* A lane that is elsewhere gives 0. */
static void shuffle(Wide *w, int direction) {
  LLVMValueRef call = w->e.instruction, b = LLVMGetOperand(call, 2), c = LLVMGetOperand(call, 3);
  const char *values = format("CS_PRESENT(%s, %s)", active_lanes(w), input(w, 1));
  if (broadcasts(w, call)) {
    const char *value = format("CS_ONE_LANE(%s, %s & 31)", values, operand(&w->e, b, 0));
    give(w, value, format("(uintW)(%s)", value));
  } else if (LLVMIsAConstantInt(b) && LLVMIsAConstantInt(c)) {
    Text sources = {0};
    for (unsigned lane = 0; lane < WARP; lane++)
      text_print(&sources, ",%u",
                 source_lane((Direction)direction, lane, (unsigned)constant_word(b, 0),
                             (unsigned)constant_word(c, 0)));
    give(w, NULL, format("__builtin_shufflevector(%s, (uintW)0%s)", values, sources.data));
  } else {
    give(w, NULL,
         format("cs_lanes_shuffle(%d, %s, %s, %s)", direction, values, input(w, 2), input(w, 3)));
  }
}

typedef struct {
  const char *name;
  void (*emit)(Wide *w, int detail);
  int detail;
} Operation;

static const Operation operations[] = {
    {"__cs_syncthreads", barrier, false},
    {"__cs_syncthreads_count", barrier, true},
    {"__cs_implicit_barrier", barrier, false},
    {"__cs_yield", yield, 0},
    {"__cs_syncwarp", nothing, 0},
    {"__cs_lock_step", nothing, 0},
    {"__cs_implicit_lock_step", nothing, 0},
    {"__cs_matrix_step", nothing, 0},
    {"__cs_activemask", active_mask, 0},
    {"__cs_ballot", ballot, 0},
    {"__cs_match_any", match, 0},
    {"__cs_shuffle_idx", shuffle, BY_INDEX},
    {"__cs_shuffle_up", shuffle, UP},
    {"__cs_shuffle_down", shuffle, DOWN},
    {"__cs_shuffle_xor", shuffle, BY_XOR},
};

static const Operation *operation_of(LLVMValueRef call) {
  for (size_t i = 0; i < COUNT_OF(operations); i++)
    if (is_call_of(call, operations[i].name))
      return &operations[i];
  return NULL;
}

bool is_known_wait(LLVMValueRef call) { return operation_of(call); }

Spread spread_of_wait(const Wide *w, LLVMValueRef call) {
  const Operation *operation = operation_of(call);
  if (operation->emit == ballot)
    return form_of(w, LLVMGetOperand(call, 0)).spread <= PER_WARP ? PER_WARP : PER_LANE;
  if (operation->emit == shuffle)
    return broadcasts(w, call) ? PER_WARP : PER_LANE;
  return operation->emit == match ? PER_LANE : PER_WARP;
}

void emit_wide_wait(Wide *w) {
  const Operation *operation = operation_of(w->e.instruction);
  if (operation->emit == shuffle || operation->emit == match)
    need(&w->e, "lanes_warp");
  operation->emit(w, operation->detail);
}
