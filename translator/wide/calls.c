/* Calls that have a vector form, and those that only the wide route's own IR has. */
#include "wide.h"

/* `$T` is the type of the first argument's lanes. The macros and functions are in lanes_math.cl. */
static const struct {
  const char *name, *pattern;
} vector_forms[] = {
    {"llvm.fabs.", "cs_lanes_fabs_$T($0)"},
    {"llvm.copysign.", "cs_lanes_copysign_$T($0, $1)"},
    {"llvm.floor.", "CS_ELEMENTWISE(floor, floor, $T, $0)"},
    {"llvm.ceil.", "CS_ELEMENTWISE(ceil, ceil, $T, $0)"},
    {"llvm.trunc.", "CS_ELEMENTWISE(trunc, trunc, $T, $0)"},
    {"llvm.rint.", "CS_ELEMENTWISE(roundeven, rint, $T, $0)"},
    {"llvm.nearbyint.", "CS_ELEMENTWISE(roundeven, rint, $T, $0)"},
    {"llvm.roundeven.", "CS_ELEMENTWISE(roundeven, rint, $T, $0)"},
    {"llvm.round.", "cs_lanes_round_$T($0)"},
    {"llvm.minnum.", "cs_lanes_fmin_$T($0, $1)"},
    {"llvm.maxnum.", "cs_lanes_fmax_$T($0, $1)"},
    {"llvm.fma.", "cs_lanes_fma_$T($0, $1, $2)"},
    {"llvm.fmuladd.", "$0 * $1 + $2"},
    {"llvm.sqrt.", "cs_lanes_sqrt_$T($0)"},
    {"llvm.is.fpclass.", "cs_lanes_is_class_$T($0, $1)"},
    {"__cs_arith_popcount32", "cs_lanes_popcount_$T($0)"},
    {"__cs_arith_popcount64", "cs_lanes_popcount_$T($0)"},
    {"__cs_arith_leading_zeros32", "cs_lanes_leading_zeros_$T($0)"},
    {"__cs_arith_leading_zeros64", "cs_lanes_leading_zeros_$T($0)"},
    {"__cs_arith_trailing_zeros32", "cs_lanes_popcount_$T(~$0 & ($0 - 1))"},
    {"__cs_arith_trailing_zeros64", "cs_lanes_popcount_$T(~$0 & ($0 - 1))"},
    {"__cs_arith_reverse_bytes32", "cs_lanes_reverse_bytes($0)"},
    {"__cs_arith_reverse_bits32", "cs_lanes_reverse_bits($0)"},
    {"__cs_bits_dot4", "cs_lanes_dot4($0, $1, $2)"},
    {"__cs_bits_dot4_unsigned", "cs_lanes_dot4_unsigned($0, $1, $2)"},
    {"__cs_approx_rsqrt", "cs_lanes_rsqrt($0)"},
    {"__cs_approx_rsqrt_ftz", "cs_lanes_rsqrt($0)"},
    {HALF_WIDEN, "cs_lanes_half_widen($0)"},
    {HALF_NARROW, "cs_lanes_half_narrow($0)"},
};

static const char *pattern_of(LLVMValueRef call) {
  const char *name = name_of(callee_of(call));
  for (size_t i = 0; i < COUNT_OF(vector_forms); i++)
    if (name_matches(name, vector_forms[i].name))
      return vector_forms[i].pattern;
  return NULL;
}

static const char *opencl_name(LLVMValueRef call) {
  const char *name = name_of(callee_of(call));
  if (!starts_with(name, OPENCL_BUILTIN))
    return NULL;
  name += strlen(OPENCL_BUILTIN);
  return format("%.*s", (int)strcspn(name, "."), name);
}

bool has_vector_form(LLVMValueRef call) { return pattern_of(call) || opencl_name(call); }

static const char *arguments_of(Wide *w, LLVMValueRef call, bool as_vectors) {
  List arguments = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    list_add(&arguments, as_vectors ? vector_of(w, LLVMGetOperand(call, i), 0)
                                    : operand(&w->e, LLVMGetOperand(call, i), 0));
  return join(arguments, ", ");
}

static const char *fill_pattern(Wide *w, LLVMValueRef call, const char *pattern) {
  Text text = {0};
  for (const char *at = pattern; *at; at++)
    if (*at != '$')
      text_append(&text, at, 1);
    else if (*++at == 'T')
      text_print(&text, "%s", lane_type(shape_of_value(&w->e, LLVMGetOperand(call, 0)).parts[0]));
    else
      text_print(&text, "%s", vector_of(w, LLVMGetOperand(call, (unsigned)(*at - '0')), 0));
  return text_string(&text);
}

bool emit_vector_call(Wide *w) {
  LLVMValueRef call = w->e.instruction, body = map_get(&w->module->bodies, callee_of(call));
  const char *result;
  if (is_call_of(call, WIDE_FILL)) {
    emit_interleaved_fill(w);
    return true;
  }
  if (shape_of_value(&w->e, call).count != 1)
    return false;
  LLVMValueRef rounded = only_rounded(w, call);
  if (rounded)
    result = format("cs_lanes_half_round(%s)", vector_of(w, rounded, 0));
  else if (body)
    result =
        format("%s(%s, %s)", need_helper(w, body), active_lanes(w), arguments_of(w, call, true));
  else if (pattern_of(call))
    result = fill_pattern(w, call, pattern_of(call));
  else if (opencl_name(call))
    result = format("CS_BUILT_IN%u(%s, %s, %s)", LLVMGetNumArgOperands(call), opencl_name(call),
                    lane_type(shape_of_value(&w->e, call).parts[0]), arguments_of(w, call, true));
  else
    return false;
  need(&w->e, "lanes_math");
  statement(&w->e, "%s = %s;", vector_variable(w, call, 0, 0), result);
  return true;
}

bool emit_special_call(Wide *w) {
  static const char *const values[][2] = {{WIDE_COUNT, "CS_LANES_AT_ONCE"},
                                          {WIDE_LANE, "l"},
                                          {"__cs_lane", "CS_RANK & 31"},
                                          {WIDE_PRIVATE, "CS_PRIVATE(0)"},
                                          {WIDE_PRIVATE_END, "CS_PRIVATE(1)"}};
  LLVMValueRef call = w->e.instruction;
  const char *result = callee_of(call) && opencl_name(call)
                           ? format("%s(%s)", opencl_name(call), arguments_of(w, call, false))
                           : NULL;
  for (size_t i = 0; i < COUNT_OF(values); i++)
    if (is_call_of(call, values[i][0]))
      result = values[i][1];
  if (result)
    assign(&w->e, 0, result);
  return result;
}
