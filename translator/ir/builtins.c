#include "builtins.h"

#include "kernels/helpers.h"
#include "native.h"

#define REGISTER(name, pattern, flags) {SPECIAL_REGISTER name, pattern, "index", flags, 0}
#define REGISTERS(name, function, flags)                                                           \
  REGISTER(name ".x", function "(0)", flags), REGISTER(name ".y", function "(1)", flags),          \
      REGISTER(name ".z", function "(2)", flags)
#define MATH(name, pattern, topic) {"llvm." name ".", pattern, topic, 0, 0}
#define SYNC(name, operands, flags, kind) {"__cs_" name, operands, "sync", flags, kind}

enum { REPORTS = BUILTIN_STATUS | BUILTIN_INDIRECT, ENDS = BUILTIN_STATUS | BUILTIN_EXITS };

static const Builtin builtins[] = {
    REGISTERS("tid", "cs_index_thread", BUILTIN_VARYING),
    REGISTERS("ntid", "cs_index_block_size", 0),
    REGISTERS("ctaid", "cs_index_block", 0),
    REGISTERS("nctaid", "cs_index_grid_size", 0),
    {"__cs_lane", "cs_index_rank() & 31", "index", BUILTIN_VARYING, 0},
    {"__cs_dynamic_shared_bytes", "cs_dynamic_bytes", NULL, BUILTIN_SHARED_SIZE, 0},
    {"__cs_clock", "cs_clock_read(&cs_ticks)", "clock", BUILTIN_VARYING | BUILTIN_CLOCK, 0},
    {"__cs_timer", "cs_clock_timer(&cs_ticks)", "clock", BUILTIN_VARYING | BUILTIN_CLOCK, 0},
    {"__cs_sleep", "cs_clock_sleep($0)", "clock", 0, 0},

    SYNC("syncthreads", "CS_BARRIER, 0, 0, 0, 0", 0, SYNC_BLOCK),
    SYNC("syncthreads_count", "CS_COUNT, 0, $0, 0, 0", 0, SYNC_BLOCK),
    SYNC("shuffle_idx", "CS_SHUFFLE_IDX, $0, $1, $2, $3", BUILTIN_VARYING, SYNC_WARP),
    SYNC("shuffle_up", "CS_SHUFFLE_UP, $0, $1, $2, $3", BUILTIN_VARYING, SYNC_WARP),
    SYNC("shuffle_down", "CS_SHUFFLE_DOWN, $0, $1, $2, $3", BUILTIN_VARYING, SYNC_WARP),
    SYNC("shuffle_xor", "CS_SHUFFLE_XOR, $0, $1, $2, $3", BUILTIN_VARYING, SYNC_WARP),
    SYNC("ballot", "CS_BALLOT, $0, $1, 0, 0", BUILTIN_VARYING, SYNC_WARP),
    SYNC("match_any", "CS_MATCH, $0, $1, 0, 0", BUILTIN_VARYING, SYNC_WARP),
    SYNC("syncwarp", "CS_SYNCWARP, $0, 0, 0, 0", 0, SYNC_WARP),
    SYNC("activemask", "CS_ACTIVE_MASK, 0, 0, 0, 0", BUILTIN_VARYING, SYNC_CONVERGE),
    SYNC("lock_step", "CS_LOCK_STEP, 0, 0, 0, 0", 0, SYNC_CONVERGE),
    SYNC("implicit_lock_step", "CS_LOCK_STEP, 0, 0, 0, 0", BUILTIN_HIDES_RACE, SYNC_CONVERGE),
    SYNC("implicit_barrier", "CS_BARRIER, 0, 0, 0, 0", BUILTIN_HIDES_RACE, SYNC_BLOCK),
    SYNC("yield", "CS_YIELD, 0, 0, 0, 0", 0, SYNC_YIELD),

    {NATIVE_PREFIX, NULL, NULL, BUILTIN_VARYING, 0},
    {"__cs_matrix_step", "CS_MATRIX_STEP, ~0U, 0, 0, 0", "matrix", 0, SYNC_WARP},
    {MATRIX_ROW, "0", NULL, 0, 0},
    {"__cs_matrix_post", "cs_matrix_post($0, $1)", "matrix", 0, 0},

    SYNC("grid_sync", "CS_BARRIER, 0, 0, 0, 0", 0, SYNC_BLOCK), /* until passes replace it */
    {"__cs_grid_meet", "CS_GRID_MEET($0, $1, $2)", "grid", BUILTIN_STATUS | BUILTIN_VARYING, 0},
    {"__cs_grid_leave", "cs_grid_leave((global uint *)$0, $1)", "grid", 0, 0},
    {"__cs_grid_refuse", "cs_grid_refuse(cs_status, $0)", "grid", ENDS, 0},

    {"vprintf", "cs_report_printf(&cs_context, $0, $1)", "report", REPORTS | BUILTIN_VARYING, 0},
    {"__cs_assert", "cs_report_assert(&cs_context, $0, $1, $2, $3)", "report", REPORTS | ENDS, 0},
    {"llvm.trap", "cs_status_raise(cs_status, CS_LAUNCH_FAILURE)", "status", ENDS, 0},
    {"__cs_bad_call", "cs_status_raise(cs_status, CS_INVALID_PC)", "status", ENDS, 0},
    {"__cs_fault", "cs_status_raise(cs_status, $0)", "status", ENDS, 0},
    {"__cs_system_atomic", "", NULL, BUILTIN_SYSTEM_ATOMIC, 0},
    {"__cs_exit", "", NULL, BUILTIN_EXITS, 0},
    {"__cs_malloc", "cs_heap_allocate(cs_heap, $0)", "heap",
     BUILTIN_HEAP | BUILTIN_INDIRECT | BUILTIN_VARYING, 0},
    {"__cs_free", "cs_heap_free(cs_heap, $0)", "heap", BUILTIN_HEAP | BUILTIN_INDIRECT, 0},

    {"__cs_space_of", "CS_SPACE($0)", "pointer", BUILTIN_SHARED_SIZE, 0},
    {"__cs_is_constant", "$0 - (ulong)cs_variables < $c", NULL,
     BUILTIN_VARIABLES | BUILTIN_INDIRECT, 0},
    {"__cs_address_of", "$0", NULL, 0, 0},
    {"__cs_shared_offset", "(uint)$0", NULL, 0, 0},
    {"__cs_shared_pointer", "(CS_LOCAL_WINDOW + $0)", "pointer", BUILTIN_GIVES_SHARED, 0},

    MATH("fabs", "fabs($0)", NULL),
    MATH("copysign", "copysign($0, $1)", NULL),
    MATH("floor", "floor($0)", NULL),
    MATH("ceil", "ceil($0)", NULL),
    MATH("trunc", "trunc($0)", NULL),
    MATH("rint", "rint($0)", NULL),
    MATH("nearbyint", "rint($0)", NULL),
    MATH("roundeven", "rint($0)", NULL),
    MATH("round", "round($0)", NULL),
    MATH("lrint", "(ulong)convert_long_sat(rint($0))", NULL),
    MATH("llrint", "(ulong)convert_long_sat(rint($0))", NULL),
    MATH("lround", "(ulong)convert_long_sat(round($0))", NULL),
    MATH("llround", "(ulong)convert_long_sat(round($0))", NULL),
    MATH("minnum", "fmin($0, $1)", NULL),
    MATH("maxnum", "fmax($0, $1)", NULL),
    MATH("minimum", "$0 != $0 || $1 != $1 ? $0 + $1 : fmin($0, $1)", NULL),
    MATH("maximum", "$0 != $0 || $1 != $1 ? $0 + $1 : fmax($0, $1)", NULL),
    MATH("fma", "fma($0, $1, $2)", NULL),
    MATH("fmuladd", "$0 * $1 + $2", NULL),
    MATH("powi", "pown($0, (int)$1)", NULL),
    MATH("sqrt", "cs_float_sqrt$f($0)", "float"),
    MATH("is.fpclass", "(cs_float_class$f($0) & $1) != 0", "float"),
    MATH("sin", "cs_trig_sin$f($0)", "trig"),
    MATH("cos", "cs_trig_cos$f($0)", "trig"),
    MATH("tan", "cs_trig_tan$f($0)", "trig"),
    MATH("exp", "cs_exp_exp$f($0)", "exp"),
    MATH("exp2", "cs_exp_exp2$f($0)", "exp"),
    MATH("exp10", "cs_exp_exp10$f($0)", "exp"),
    MATH("log", "cs_log_log$f($0)", "log"),
    MATH("log2", "cs_log_log2$f($0)", "log"),
    MATH("log10", "cs_log_log10$f($0)", "log"),
    MATH("pow", "cs_pow_pow$f($0, $1)", "pow"),
    MATH("ldexp", "cs_exact_ldexp$f($0, $1)", "exact"),
};

static const Builtin *builtin_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    if (name_matches(name, builtins[i].name))
      return &builtins[i];
  return NULL;
}

typedef struct {
  const char *name;
  const Builtin *builtin;
} Answer;

/* Every analysis asks this of every call. A function's address may be used again for another. */
const Builtin *builtin_of(LLVMValueRef call) {
  static Map answers;
  LLVMValueRef callee = callee_of(call);
  if (!callee || !LLVMIsDeclaration(callee))
    return NULL;
  const char *name = name_of(callee);
  Answer *answer = map_get(&answers, callee);
  if (!answer || !equal(answer->name, name)) {
    answer = NEW(Answer, 1);
    answer->name = format("%s", name);
    answer->builtin = builtin_named(name);
    map_put(&answers, callee, answer);
  }
  return answer->builtin;
}

SyncKind sync_kind(LLVMValueRef call) {
  const Builtin *builtin = builtin_of(call);
  return builtin ? builtin->sync : SYNC_NONE;
}

bool is_pure_call(LLVMValueRef call) {
  const Builtin *builtin = builtin_of(call);
  const unsigned acts = BUILTIN_STATUS | BUILTIN_HEAP | BUILTIN_EXITS | BUILTIN_CLOCK;
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind || is_native(call))
    return false;
  if (builtin)
    return !(builtin->flags & acts) && builtin->sync == SYNC_NONE;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (contains_pointer(LLVMTypeOf(LLVMGetOperand(call, i))))
      return false;
  return true;
}

bool is_fence(LLVMValueRef instruction) {
  return LLVMIsAFenceInst(instruction) ||
         (callee_of(instruction) && starts_with(name_of(callee_of(instruction)), "__cs_fence_"));
}

const char *helper_text(const char *topic) {
  size_t length = strlen(topic);
  for (const cs_helper_file *file = cs_helper_files; file->name; file++)
    if (starts_with(file->name, topic) && !strcmp(file->name + length, ".cl"))
      return file->text;
  return NULL;
}

const char *helper_topic(const char *function_name) {
  static const char identifier[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  if (!starts_with(function_name, "__cs_") || function_name[strspn(function_name, identifier)])
    return NULL;
  const char *start = function_name + strlen("__cs_");
  size_t length = strcspn(start, "_");
  const char *topic = format("%.*s", (int)length, start);
  return start[length] && helper_text(topic) ? topic : NULL;
}
