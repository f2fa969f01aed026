/* Binary operations, comparisons and addresses. */
#include "emit.h"

#include <inttypes.h>

typedef struct {
  LLVMOpcode opcode;
  bool is_signed;
  const char *symbol;
  const char *helper; /* in arith.cl and wide.cl */
} IntegerOperation;

static const IntegerOperation integer_operations[] = {
    {LLVMAdd, false, "+", "add"},   {LLVMSub, false, "-", "sub"},  {LLVMMul, false, "*", "mul"},
    {LLVMUDiv, false, "/", "udiv"}, {LLVMSDiv, true, "/", "sdiv"}, {LLVMURem, false, "%", "urem"},
    {LLVMSRem, true, "%", "srem"},  {LLVMShl, false, "<<", "shl"}, {LLVMLShr, false, ">>", "lshr"},
    {LLVMAShr, true, ">>", "ashr"}, {LLVMAnd, false, "&", NULL},   {LLVMOr, false, "|", NULL},
    {LLVMXor, false, "^", NULL},
};

static const char *integer_expression(Emitter *e, LLVMValueRef value, unsigned part,
                                      const IntegerOperation *operation) {
  LLVMValueRef right = LLVMGetOperand(value, 1);
  const char *a = operand(e, LLVMGetOperand(value, 0), part), *b = operand(e, right, part);
  unsigned bits = shape_of_value(e, value).parts[part].bits, word = bits <= 32 ? 32 : 64;
  LLVMOpcode opcode = operation->opcode;
  /* LLVM writes a sum with no carries as an `or`, in which a driver sees no step of a loop. */
  if (opcode == LLVMOr && bits == word && LLVMIsAInstruction(value) && LLVMGetIsDisjoint(value))
    return format("%s + %s", as_signed(e, a, bits), as_signed(e, b, bits));
  if (!operation->helper)
    return format("%s %s %s", a, operation->symbol, b);
  bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
  bool wraps = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul;
  /* Signed arithmetic tells the driver that an index does not wrap. */
  bool is_signed = operation->is_signed ||
                   (wraps && bits == word && LLVMIsAInstruction(value) && LLVMGetNSW(value));
  if (is_signed) {
    a = as_signed(e, a, bits);
    b = shifts ? b : as_signed(e, b, bits);
  }
  if (bits > 64) {
    need(e, "wide");
    return masked(e, format("cs_wide_%s(%s, %s)", operation->helper, a, b), bits);
  }
  if (opcode == LLVMShl && bits == word && LLVMIsAInstruction(value) && LLVMGetNSW(value) &&
      LLVMIsAConstantInt(right) && constant_word(right, 0) < bits - 1)
    return format("%s * %" PRIu64 "%s", as_signed(e, a, bits),
                  UINT64_C(1) << constant_word(right, 0), bits == 64 ? "L" : "");
  const char *result = format("%s %s %s", a, operation->symbol, b);
  if (!wraps && !LLVMIsAConstantInt(right)) {
    need(e, "arith");
    result = format("cs_arith_%s%u(%s, %s)", operation->helper, word, a, b);
  }
  return masked(e, is_signed ? format("(%s)(%s)", word == 32 ? "uint" : "ulong", result) : result,
                bits);
}

bool may_fuse(const Emitter *e, LLVMValueRef value) {
  return !e->options->no_fusing && LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

/* Across a recursive call a product's factors are not kept. */
bool takes_in_product(const Emitter *e, LLVMValueRef sum, LLVMValueRef term) {
  return opcode_of(term) == LLVMFMul && may_fuse(e, term) && may_fuse(e, sum) &&
         LLVMGetInstructionParent(term) == LLVMGetInstructionParent(sum) && !e->function->cycle;
}

/* Whether to write a float operation through the macros of subnormal.cl. */
static bool keeps_subnormals(Emitter *e, Part type) {
  if (type.bits != 32 || e->for_people || e->options->flush_denormals)
    return false;
  need(e, "subnormal");
  e->float_operations++;
  return true;
}

static const char *minus_if(bool negated, const char *term) {
  return negated ? format("CS_MINUS(%s)", term) : term;
}

/* OpenCL C fuses within one expression only. */
static const char *sum_expression(Emitter *e, LLVMValueRef value, unsigned part) {
  bool subtracts = opcode_of(value) == LLVMFSub;
  bool side = !takes_in_product(e, value, LLVMGetOperand(value, 0));
  LLVMValueRef term = LLVMGetOperand(value, side);
  bool fused = takes_in_product(e, value, term);
  const char *a = operand(e, fused ? LLVMGetOperand(term, 0) : term, part),
             *b = fused ? operand(e, LLVMGetOperand(term, 1), part) : "1.0f",
             *c = operand(e, LLVMGetOperand(value, !side), part),
             *product = fused ? format("%s * %s", a, b) : a,
             *sum =
                 format("%s %c %s", side ? c : product, subtracts ? '-' : '+', side ? product : c);
  return keeps_subnormals(e, shape_of_value(e, value).parts[part])
             ? format("CS_KEPT(%s, %s, %s, %s)", sum, minus_if(subtracts && side, a), b,
                      minus_if(subtracts && !side, c))
             : sum;
}

static const char *float_expression(Emitter *e, LLVMValueRef value, unsigned part) {
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMFAdd || opcode == LLVMFSub)
    return sum_expression(e, value, part);
  const char *a = operand(e, LLVMGetOperand(value, 0), part);
  const char *b = operand(e, LLVMGetOperand(value, 1), part), *result;
  Part type = shape_of_value(e, value).parts[part];
  bool single = type.bits == 32;
  if (opcode == LLVMFMul ? may_fuse(e, value) : opcode == LLVMFDiv && !single) {
    result = format("%s %c %s", a, opcode == LLVMFMul ? '*' : '/', b);
  } else {
    bool fast = e->options->approximate_divide && e->options->flush_denormals;
    const char *topic = opcode == LLVMFRem ? "exact" : "float",
               *helper = opcode == LLVMFRem   ? "fmod"
                         : opcode == LLVMFMul ? "multiply"
                         : fast               ? "fast_divide"
                                              : "divide";
    need(e, topic);
    result = format("cs_%s_%s%s(%s, %s)", topic, helper, single ? "f" : "", a, b);
  }
  return opcode == LLVMFMul && keeps_subnormals(e, type)
             ? format("CS_KEPT(%s, %s, %s, -0.0f)", result, a, b)
             : result;
}

static bool reads_axis(LLVMValueRef value, const char *name, int axis) {
  return is_call_of(value, format(SPECIAL_REGISTER "%s.%c", name, "xyz"[axis]));
}

/* If `start` is blockIdx times a width that all threads agree on, that width. */
static const char *width_of(LLVMValueRef start, int axis) {
  LLVMOpcode opcode = opcode_of(start);
  for (unsigned side = 0; (opcode == LLVMMul || opcode == LLVMShl) && side < 2; side++) {
    LLVMValueRef factor = LLVMGetOperand(start, !side);
    if (!reads_axis(LLVMGetOperand(start, side), "ctaid", axis))
      continue;
    if (opcode == LLVMMul && reads_axis(factor, "ntid", axis))
      return format("cs_index_block_size(%d)", axis);
    if (!side && LLVMIsAConstantInt(factor))
      return format(opcode == LLVMMul ? "%" PRIu64 "U" : "1U << %" PRIu64,
                    constant_word(factor, 0));
  }
  return NULL;
}

/* Points out a sum that is the thread's place in the grid. */
static const char *name_grid_index(LLVMValueRef value, const char *sum) {
  if (!LLVMIsAInstruction(value) ||
      !(opcode_of(value) == LLVMAdd || (opcode_of(value) == LLVMOr && LLVMGetIsDisjoint(value))))
    return sum;
  for (unsigned side = 0; side < 2; side++)
    for (int axis = 0; callee_of(LLVMGetOperand(value, side)) && axis < 3; axis++) {
      const char *width = reads_axis(LLVMGetOperand(value, side), "tid", axis)
                              ? width_of(LLVMGetOperand(value, !side), axis)
                              : NULL;
      if (width)
        return format("cs_index_in_grid(%d, %s, %s)", axis, width, sum);
    }
  return sum;
}

const char *binary_expression(Emitter *e, LLVMValueRef value, unsigned part) {
  for (size_t i = 0; i < COUNT_OF(integer_operations); i++)
    if (integer_operations[i].opcode == opcode_of(value))
      return name_grid_index(value, integer_expression(e, value, part, &integer_operations[i]));
  return float_expression(e, value, part);
}

const char *compare_reals(LLVMRealPredicate predicate, const char *a, const char *b,
                          char negation) {
  /* The eight that hold for a NaN are the negations of the other eight, in reverse order. */
  bool negated = predicate >= LLVMRealUNO;
  predicate = negated ? LLVMRealPredicateTrue - predicate : predicate;
  static const char *const symbols[] = {NULL, "==", ">", ">=", "<", "<="};
  const char *test = predicate == LLVMRealPredicateFalse ? "0"
                     : predicate == LLVMRealONE ? format("(%s < %s) | (%s > %s)", a, b, a, b)
                     : predicate == LLVMRealORD ? format("(%s == %s) & (%s == %s)", a, a, b, b)
                                                : format("%s %s %s", a, symbols[predicate], b);
  return negated ? format("%c(%s)", negation, test) : test;
}

const char *comparison_symbol(LLVMIntPredicate predicate) {
  static const char *const symbols[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
  return symbols[predicate - LLVMIntEQ];
}

const char *compare_expression(Emitter *e, LLVMValueRef value, unsigned part) {
  LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
  Part type = shape_of_value(e, left).parts[part];
  if (type.kind == PART_FLOAT) {
    const char *x = operand(e, left, part), *y = operand(e, right, part);
    bool kept = keeps_subnormals(e, type);
    return compare_reals(LLVMGetFCmpPredicate(value), kept ? format("CS_BESIDE(%s, %s)", x, y) : x,
                         kept ? format("CS_BESIDE(%s, %s)", y, x) : y, '!');
  }
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
  const char *symbol = comparison_symbol(predicate);
  bool is_signed = predicate >= LLVMIntSGT;
  Spaces spaces = 0;
  if (type.kind == PART_POINTER)
    spaces = is_signed ? SPACE_ANY : spaces_of(e->kernel, left) | spaces_of(e->kernel, right);
  const char *a = operand_in(e, left, part, spaces), *b = operand_in(e, right, part, spaces);
  if (is_signed) {
    a = as_signed(e, a, type.bits);
    b = as_signed(e, b, type.bits);
  }
  if (type.bits <= 64)
    return format("%s %s %s", a, symbol, b);
  need(e, "wide");
  return format("cs_wide_%ccmp(%s, %s) %s 0", is_signed ? 's' : 'u', a, b, symbol);
}

typedef struct {
  Emitter *e;
  Spaces spaces;
  const char *sum;
} Address;

/* A step is taken in the widest type that divides it. Drivers fold steps of the same type into one,
 * and would then add an argument's offset again at every access. */
static void add_step(Address *address, const char *count, uint64_t stride) {
  static const char *const types[] = {[2] = "ushort", [4] = "uint", [8] = "ulong"};
  uint64_t unit = is_tagged(address->spaces) ? 1 : (stride | 8) & -(stride | 8);
  if (stride != unit)
    count = format("%s * %" PRIu64, count, stride / unit);
  address->sum = unit == 1 ? format("%s + %s", address->sum, count)
                           : format("CS_STEP(%s, %s, %s, %s)", space_name(address->spaces),
                                    types[unit], address->sum, count);
}

static void add_index(void *context, LLVMValueRef index, uint64_t stride) {
  Address *address = context;
  Emitter *e = address->e;
  unsigned bits = shape_of_value(e, index).parts[0].bits;
  const char *text = operand(e, index, 0);
  text = bits > 64 ? format("%s.x", text) : as_signed(e, text, bits);
  add_step(address, bits == 64 ? text : format("(long)%s", text), stride);
}

const char *address_expression(Emitter *e, LLVMValueRef gep) {
  if (shape_of_value(e, gep).count != 1)
    refuse(e, "a vector of addresses");
  Spaces spaces = spaces_of(e->kernel, gep);
  Address address = {e, spaces, operand_in(e, LLVMGetOperand(gep, 0), 0, spaces)};
  int64_t fixed = element_offset(e->kernel->layout, gep, add_index, &address);
  if (!fixed)
    return address.sum;
  return format(fixed > 0 ? "%s + %" PRIu64 "L" : "%s + (long)%" PRIu64 "UL", address.sum,
                (uint64_t)fixed);
}
