/* Arithmetic, comparisons and casts on vectors, with the same answers as emit/ gives for scalars.
 */
#include "wide.h"

#include <inttypes.h>

static const char *signed_type(unsigned bits) { return bits <= 32 ? "int" : "long"; }
static const char *unsigned_type(unsigned bits) { return bits <= 32 ? "uint" : "ulong"; }

static const char *signed_vector(const char *vector, unsigned bits) {
  unsigned spare = (bits <= 32 ? 32 : 64) - bits;
  if (!spare)
    return format("CS_AS(%s, %s)", signed_type(bits), vector);
  return format("(CS_AS(%s, %s << %u) >> %u)", signed_type(bits), vector, spare, spare);
}

static const char *as_unsigned(const char *vector, unsigned bits) {
  return masked(NULL, format("CS_AS(%s, %s)", unsigned_type(bits), vector), bits);
}

static const char *input(Wide *w, LLVMValueRef instruction, unsigned index, unsigned part) {
  return vector_of(w, LLVMGetOperand(instruction, index), part);
}

static const char *division(Wide *w, LLVMValueRef value, const char *a, const char *b,
                            unsigned part) {
  LLVMOpcode opcode = opcode_of(value);
  LLVMValueRef right = LLVMGetOperand(value, 1);
  unsigned bits = shape_of_value(&w->e, value).parts[part].bits;
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  bool divides = opcode == LLVMSDiv || opcode == LLVMUDiv;
  if (is_signed) {
    a = signed_vector(a, bits);
    b = signed_vector(b, bits);
  }
  bool is_constant = LLVMIsAConstantInt(right) && !LLVMIsNull(right);
  uint64_t divisor = is_constant ? constant_word(right, 0) : 0;
  if (is_constant && (bits <= 32 || !(divisor & (divisor - 1))))
    return as_unsigned(format("%s %c %s", a, divides ? '/' : '%', b), bits);
  need(&w->e, "lanes_math");
  return as_unsigned(format("cs_lanes_%s_%s(%s, %s, %d)", divides ? "quotient" : "remainder",
                            is_signed ? signed_type(bits) : unsigned_type(bits), a, b,
                            form_of(w, right).spread <= PER_WARP),
                     bits);
}

static const char *shift(LLVMValueRef value, const char *a, const char *b, unsigned bits) {
  LLVMValueRef right = LLVMGetOperand(value, 1);
  bool within = LLVMIsAConstantInt(right) && constant_word(right, 0) < bits;
  if (opcode_of(value) == LLVMAShr)
    return as_unsigned(
        format("%s >> CS_AS(%s, %s)", signed_vector(a, bits), signed_type(bits),
               within ? b : format("CS_LONGEST_SHIFT(%s, %s)", unsigned_type(bits), b)),
        bits);
  const char *symbol = opcode_of(value) == LLVMShl ? "<<" : ">>";
  return masked(NULL,
                within ? format("%s %s %s", a, symbol, b)
                       : format("CS_SHIFT(%s, %s, %s, %s)", unsigned_type(bits), a, symbol, b),
                bits);
}

static const char *product(Wide *w, LLVMValueRef sum, unsigned index, unsigned part) {
  LLVMValueRef value = LLVMGetOperand(sum, index);
  return takes_in_product(&w->e, sum, value)
             ? format("%s * %s", input(w, value, 0, part), input(w, value, 1, part))
             : NULL;
}

static bool is_summed(LLVMValueRef value) {
  FOR_USES (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAStoreInst(user) && !LLVMIsACmpInst(user) && opcode_of(user) != LLVMFMul &&
        opcode_of(user) != LLVMFDiv)
      return true;
  }
  return false;
}

static const char *real_operation(Wide *w, LLVMValueRef value, Part type, unsigned part) {
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMFRem)
    return NULL;
  if (opcode == LLVMFDiv && type.bits == 32)
    return format("CS_QUOTIENT(%s, %s)", input(w, value, 0, part), input(w, value, 1, part));
  bool sums = opcode == LLVMFAdd || opcode == LLVMFSub;
  const char *a = sums ? product(w, value, 0, part) : NULL;
  const char *b = sums && !a ? product(w, value, 1, part) : NULL;
  const char *result = format("%s %c %s", a ? a : input(w, value, 0, part),
                              opcode == LLVMFAdd   ? '+'
                              : sums               ? '-'
                              : opcode == LLVMFMul ? '*'
                                                   : '/',
                              b ? b : input(w, value, 1, part));
  return opcode == LLVMFMul && !may_fuse(&w->e, value) && is_summed(value)
             ? format("CS_ROUNDED(%s, %s)", lane_type(type), result)
             : result;
}

static const char *binary(Wide *w, LLVMValueRef value, Part type, unsigned part) {
  static const char symbols[] = {[LLVMAdd] = '+', [LLVMSub] = '-', [LLVMMul] = '*',
                                 [LLVMAnd] = '&', [LLVMOr] = '|',  [LLVMXor] = '^'};
  if (type.kind == PART_FLOAT)
    return real_operation(w, value, type, part);
  LLVMOpcode opcode = opcode_of(value);
  bool logical = opcode >= LLVMAnd;
  if (type.bits == 1 && !logical)
    return NULL;
  const char *a = input(w, value, 0, part), *b = input(w, value, 1, part);
  if (logical)
    return format("%s %c %s", a, symbols[opcode], b);
  if (symbols[opcode])
    return masked(NULL, format("%s %c %s", a, symbols[opcode], b), type.bits);
  return opcode >= LLVMShl ? shift(value, a, b, type.bits) : division(w, value, a, b, part);
}

const char *vector_comparison(Wide *w, LLVMValueRef comparison, unsigned part) {
  Part type = shape_of_value(&w->e, LLVMGetOperand(comparison, 0)).parts[part];
  if (type.bits == 1 || type.bits > 64)
    return NULL;
  const char *a = input(w, comparison, 0, part), *b = input(w, comparison, 1, part), *test;
  if (type.kind == PART_FLOAT) {
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(comparison);
    if (predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue)
      return NULL;
    test = compare_reals(predicate, a, b, '~');
  } else {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_signed = predicate >= LLVMIntSGT;
    test = format("%s %s %s", is_signed ? signed_vector(a, type.bits) : a,
                  comparison_symbol(predicate), is_signed ? signed_vector(b, type.bits) : b);
  }
  return format(type.bits > 32 ? "CS_TO(int, %s)" : "(%s)", test);
}

/* A comparison as a mask. If it bounds an index that steps along a row, two scalars can give that.
 */
static const char *compared_lanes(Wide *w, LLVMValueRef comparison, unsigned part) {
  LLVMIntPredicate how = LLVMIsAICmpInst(comparison) ? LLVMGetICmpPredicate(comparison) : LLVMIntEQ;
  bool less = how == LLVMIntULT || how == LLVMIntSLT || how == LLVMIntUGE || how == LLVMIntSGE;
  bool holds = how == LLVMIntULT || how == LLVMIntSLT || how == LLVMIntUGT || how == LLVMIntSGT;
  LLVMValueRef index = LLVMGetOperand(comparison, !less), bound = LLVMGetOperand(comparison, less);
  Form form = form_of(w, index);
  bool bounds =
      how != LLVMIntEQ && how != LLVMIntNE && form.stride > 0 && is_level(form_of(w, bound));
  unsigned bits = shape_of_value(&w->e, index).parts[0].bits;
  const char *sense = holds ? "" : "~", *sign = how >= LLVMIntSGT ? "" : "u";
  if (bounds && bits == 64)
    return format("%sCS_BELOW(%slong, %s, %s, %s)", sense, sign, operand(&w->e, bound, 0),
                  operand(&w->e, index, 0), stepping_of(w, form));
  const char *truth = vector_comparison(w, comparison, part);
  if (bounds && bits == 32 && form.stride == 1)
    return format("CS_COUNTED(%s, %sint, %s, %s, %s)", sense, sign, operand(&w->e, bound, 0),
                  operand(&w->e, index, 0), truth);
  return truth ? format("CS_MASK(%s)", truth) : NULL;
}

static const char *to_integer(Wide *w, const char *real, Part from, unsigned bits, bool is_signed) {
  need(&w->e, "lanes_math");
  return bits > 32 || bits == 1 ? NULL
                                : masked(NULL,
                                         format("cs_lanes_%s_of_%s(%s)", is_signed ? "int" : "uint",
                                                lane_type(from), real),
                                         bits);
}

static const char *cast(Wide *w, LLVMValueRef value, Part to, unsigned part) {
  LLVMValueRef source = LLVMGetOperand(value, 0);
  Part from = shape_of_value(&w->e, source).parts[part];
  LLVMOpcode opcode = opcode_of(value);
  if (from.bits > 64 && opcode != LLVMTrunc)
    return NULL;
  bool is_signed = opcode == LLVMSExt || opcode == LLVMSIToFP ||
                   (opcode == LLVMUIToFP && from.bits >= 32 && LLVMGetNNeg(value));
  const char *vector;
  if (from.bits == 1)
    vector = format(is_signed ? "%s" : "(-%s)", truth_of(w, source, part));
  else if (is_signed || (opcode == LLVMUIToFP && from.bits < 32))
    vector = signed_vector(vector_of(w, source, part), is_signed ? from.bits : 32);
  else
    vector = vector_of(w, source, part);
  if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
    return to_integer(w, vector, from, to.bits, opcode == LLVMFPToSI);
  if (to.kind == PART_FLOAT && from.kind == PART_INTEGER && from.bits > 32)
    return NULL;
  if (to.bits == 1)
    return format("CS_MASK(CS_TO(int, %s & 1) != 0)", vector);
  vector = format("CS_TO(%s, %s)", lane_type(to), vector);
  return to.kind == PART_INTEGER && (is_signed || to.bits < from.bits)
             ? masked(NULL, vector, to.bits)
             : vector;
}

typedef struct {
  Wide *w;
  Text sum;
} Address;

static void add_index(void *context, LLVMValueRef index, uint64_t stride) {
  Address *address = context;
  text_print(&address->sum, " + %s * %" PRIu64 "UL", vector_of(address->w, index, 0), stride);
}

static const char *address(Wide *w, LLVMValueRef gep) {
  Address sum = {.w = w};
  uint64_t fixed = (uint64_t)element_offset(w->kernel->layout, gep, add_index, &sum);
  return format("%s%s + %" PRIu64 "UL", input(w, gep, 0, 0), text_string(&sum.sum), fixed);
}

static const char *selection(Wide *w, LLVMValueRef select, Part type, unsigned part) {
  LLVMValueRef condition = LLVMGetOperand(select, 0);
  unsigned which = shape_of_value(&w->e, condition).count > 1 ? part : 0;
  const char *yes = input(w, select, 1, part), *no = input(w, select, 2, part);
  if (form_of(w, condition).spread <= PER_WARP)
    return format("%s ? %s : %s", operand(&w->e, condition, which), yes, no);
  if (type.bits > 1)
    return blend(type, truth_of(w, condition, which), yes, no);
  const char *bits = vector_of(w, condition, which);
  return format("(%s & %s) | (~%s & %s)", bits, yes, bits, no);
}

const char *vector_expression(Wide *w, LLVMValueRef instruction, unsigned part) {
  Part type = shape_of_value(&w->e, instruction).parts[part];
  if (type.bits > 64)
    return NULL;
  if (LLVMIsABinaryOperator(instruction))
    return binary(w, instruction, type, part);
  if (LLVMIsACastInst(instruction))
    return cast(w, instruction, type, part);
  if (LLVMIsACmpInst(instruction))
    return compared_lanes(w, instruction, part);
  switch (opcode_of(instruction)) {
  case LLVMGetElementPtr:
    return address(w, instruction);
  case LLVMFNeg:
    return format("-%s", input(w, instruction, 0, part));
  case LLVMSelect:
    return selection(w, instruction, type, part);
  default:
    return NULL;
  }
}
