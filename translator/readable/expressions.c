/* Expressions, with no more brackets and casts than C needs. Integers of 32 and 64 bits, truth
 * values and reals are written here, and all else by emit/. */
#include "readable.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static Expression make(const char *text, Level level, Sign sign) {
  return (Expression){.text = text, .level = level, .sign = sign};
}

const char *bracketed(Expression expression, Level loosest) {
  return expression.level > loosest ? format("(%s)", expression.text) : expression.text;
}

static unsigned bits_of(LLVMValueRef value) { return integer_bits(LLVMTypeOf(value)); }
static bool is_word(LLVMValueRef value) { return bits_of(value) == 32 || bits_of(value) == 64; }

static bool is_real(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static Expression cast(const char *type, Expression value, Sign sign) {
  return make(format("(%s)%s", type, bracketed(value, UNARY)), UNARY, sign);
}

static Expression to_integer(Expression value, unsigned bits, Sign sign) {
  const char *type = bits > 32 ? "ulong" : "uint";
  return cast(type + (sign == SIGNED), value, sign);
}

static Expression integer(LLVMValueRef value, Sign sign) {
  int64_t number = LLVMIsUndef(value) ? 0 : LLVMConstIntGetSExtValue(value);
  uint64_t bits = LLVMIsUndef(value) ? 0 : constant_word(value, 0);
  const char *suffix = bits_of(value) == 64 ? "L" : "";
  if (bits_of(value) == 1)
    return make(bits ? "true" : "false", PRIMARY, ANY_SIGN);
  if (number >= 0 || !is_word(value))
    return make(
        format(bits > 0xffff && (bits & (bits + 1)) == 0 ? "%#" PRIx64 "%s" : "%" PRIu64 "%s", bits,
               suffix),
        PRIMARY, ANY_SIGN);
  if (sign != UNSIGNED && number > INT32_MIN)
    return make(format("%" PRId64 "%s", number, suffix), UNARY, SIGNED);
  return make(format("%#" PRIx64 "U%s", bits, suffix), PRIMARY, UNSIGNED);
}

/* The fewest digits that give the same number. */
static const char *decimal(double number, bool single) {
  const char *digits = "";
  for (int count = 1; count <= 17; count++) {
    digits = format("%.*g", count, number);
    if ((single ? strtof(digits, NULL) : strtod(digits, NULL)) == number &&
        (count >= 7 || !strstr(digits, "e+0")))
      break;
  }
  return format("%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", single ? "f" : "");
}

static Expression constant(Readable *r, LLVMValueRef value, Sign sign) {
  if (bits_of(value) && bits_of(value) <= 64 && (LLVMIsAConstantInt(value) || LLVMIsUndef(value)))
    return integer(value, sign);
  LLVMBool inexact;
  double number = LLVMIsAConstantFP(value) ? LLVMConstRealGetDouble(value, &inexact) : NAN;
  if (!isfinite(number))
    return make(operand(&r->e, value, 0), PRIMARY, UNSIGNED);
  return make(decimal(number, shape_of_value(&r->e, value).parts[0].bits == 32),
              signbit(number) ? UNARY : PRIMARY, ANY_SIGN);
}

Expression value_expression(Readable *r, LLVMValueRef value, Sign sign) {
  if (is_typed_pointer(r, value))
    return address_of(r, value, false, NULL);
  Expression result;
  if (LLVMIsAConstant(value)) {
    result = constant(r, value, sign);
  } else if (map_get(&r->folded, value)) {
    result = work_out(r, value);
  } else {
    const Local *local = use_local(r, value, 0);
    result = make(local->name, PRIMARY, local->is_signed ? SIGNED : UNSIGNED);
  }
  bool suits = sign == ANY_SIGN || result.sign == ANY_SIGN || result.sign == sign;
  return suits || bits_of(value) <= 1 || bits_of(value) > 64
             ? result
             : to_integer(result, bits_of(value), sign);
}

const char *name_for_emitter(Emitter *e, LLVMValueRef value, unsigned part) {
  Readable *r = (Readable *)e;
  if (value == e->instruction || shape_of_value(e, value).count != 1)
    return use_local(r, value, part)->name;
  if (is_typed_pointer(r, value))
    return bracketed(address_of(r, value, false, &(Element){.name = "uchar", .bytes = 1}), PRIMARY);
  return bracketed(value_expression(r, value, UNSIGNED), PRIMARY);
}

static Expression input(Readable *r, LLVMValueRef instruction, unsigned index, Sign sign) {
  return value_expression(r, LLVMGetOperand(instruction, index), sign);
}

/* People bracket the operands of shifts and bit operations, whatever C's levels say. */
static Expression binary(Expression a, const char *symbol, Expression b, Level level, Sign sign) {
  bool on_bits = level == SHIFT || level == BITWISE;
  bool chains = !on_bits || (level == BITWISE && a.symbol && equal(a.symbol, symbol));
  const char *left = bracketed(a, level == ORDER || level == EQUALITY ? SHIFT
                                  : chains                            ? level
                                                                      : UNARY);
  const char *right = bracketed(b, on_bits ? UNARY : level == EQUALITY ? SHIFT : level - 1);
  return (Expression){format("%s %s %s", left, symbol, right), level, sign, a.text, symbol, b.text};
}

/* The sign that needs the fewest casts, for an operation on which it has no bearing. */
static Sign common_sign(Readable *r, LLVMValueRef a, LLVMValueRef b) {
  LLVMValueRef value = LLVMIsAConstant(a) ? b : a;
  if (LLVMIsALoadInst(value) && map_get(&r->folded, value))
    return element_of(r, address_operand(value))->is_signed ? SIGNED : UNSIGNED;
  bool is_signed = LLVMIsAConstant(value) || map_get(&r->folded, value)
                       ? is_used_as_signed(value)
                       : local_of(r, value, 0)->is_signed;
  return is_signed ? SIGNED : UNSIGNED;
}

static const struct {
  const char *symbol;
  Level level;
  Sign sign;
  bool needs_number; /* on its right. For other operands C and CUDA disagree: see arith.cl. */
} operators[] = {
    [LLVMAdd] = {"+", SUM, UNSIGNED, false},
    [LLVMSub] = {"-", SUM, UNSIGNED, false},
    [LLVMMul] = {"*", PRODUCT, UNSIGNED, false},
    [LLVMUDiv] = {"/", PRODUCT, UNSIGNED, true},
    [LLVMSDiv] = {"/", PRODUCT, SIGNED, true},
    [LLVMURem] = {"%", PRODUCT, UNSIGNED, true},
    [LLVMSRem] = {"%", PRODUCT, SIGNED, true},
    [LLVMShl] = {"<<", SHIFT, UNSIGNED, true},
    [LLVMLShr] = {">>", SHIFT, UNSIGNED, true},
    [LLVMAShr] = {">>", SHIFT, SIGNED, true},
    [LLVMAnd] = {"&", BITWISE, ANY_SIGN, false},
    [LLVMOr] = {"|", BITWISE, ANY_SIGN, false},
    [LLVMXor] = {"^", BITWISE, ANY_SIGN, false},
    /* Floating point. */
    [LLVMFAdd] = {"+", SUM, ANY_SIGN, false},
    [LLVMFSub] = {"-", SUM, ANY_SIGN, false},
    [LLVMFMul] = {"*", PRODUCT, ANY_SIGN, false},
    [LLVMFDiv] = {"/", PRODUCT, ANY_SIGN, false},
};

/* Its text is NULL if C has no such operator. */
static Expression arithmetic(Readable *r, LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
  const char *symbol = operators[opcode].symbol;
  Sign sign = operators[opcode].sign;
  if (!symbol || (!is_word(value) && !is_real(value)) ||
      (operators[opcode].needs_number && !LLVMIsAConstantInt(right)) ||
      (opcode == LLVMFMul && !may_fuse(&r->e, value)) ||
      (opcode == LLVMFDiv && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind))
    return (Expression){0};
  if (operators[opcode].level == BITWISE)
    sign = common_sign(r, left, right);
  else if (sign && (!operators[opcode].needs_number || opcode == LLVMShl) && LLVMGetNSW(value))
    sign = SIGNED;
  int64_t number = LLVMIsAConstantInt(right) ? LLVMConstIntGetSExtValue(right) : 0;
  if (opcode == LLVMAdd && number < 0 && number > INT32_MIN) {
    symbol = "-";
    right = LLVMConstNeg(right);
  }
  Expression a = value_expression(r, left, sign);
  return binary(a, symbol, value_expression(r, right, sign), operators[opcode].level, sign);
}

Expression logical(Expression a, Level level, Expression b) {
  return make(format("%s %s %s", bracketed(a, a.level == level ? level : EQUALITY),
                     level == BOTH ? "&&" : "||",
                     bracketed(b, b.level == level ? level : EQUALITY)),
              level, OTHER);
}

static Expression negation(Expression truth) {
  return make(format("!%s", bracketed(truth, UNARY)), UNARY, OTHER);
}

static Expression comparison(Readable *r, LLVMValueRef value, bool negated) {
  static const LLVMIntPredicate opposites[] = {LLVMIntNE,  LLVMIntEQ,  LLVMIntULE, LLVMIntULT,
                                               LLVMIntUGE, LLVMIntUGT, LLVMIntSLE, LLVMIntSLT,
                                               LLVMIntSGE, LLVMIntSGT};
  LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
  if (is_real(left)) {
    static const char *const symbols[LLVMRealPredicateTrue + 1] = {
        [LLVMRealOEQ] = "==", [LLVMRealOGT] = ">",  [LLVMRealOGE] = ">=",
        [LLVMRealOLT] = "<",  [LLVMRealOLE] = "<=", [LLVMRealUNE] = "!="};
    const char *symbol = symbols[LLVMGetFCmpPredicate(value)];
    if (!symbol)
      return (Expression){0};
    Expression a = input(r, value, 0, ANY_SIGN);
    Expression test = binary(a, symbol, input(r, value, 1, ANY_SIGN), EQUALITY, OTHER);
    return negated ? negation(test) : test;
  }
  if (!is_word(left))
    return (Expression){0};
  LLVMIntPredicate how = LLVMGetICmpPredicate(value);
  Sign sign = how <= LLVMIntNE    ? common_sign(r, left, right)
              : how >= LLVMIntSGT ? SIGNED
                                  : UNSIGNED;
  Expression a = input(r, value, 0, sign);
  return binary(a, comparison_symbol(negated ? opposites[how - LLVMIntEQ] : how),
                input(r, value, 1, sign), EQUALITY, OTHER);
}

/* Its text is NULL if the instruction is neither a comparison nor `&&`, `||` or `!`. */
static Expression truth(Readable *r, LLVMValueRef value, bool negated) {
  LLVMOpcode opcode = opcode_of(value);
  if (LLVMIsACmpInst(value))
    return comparison(r, value, negated);
  LLVMValueRef yes = LLVMConstAllOnes(LLVMTypeOf(value)), second = NULL;
  if (opcode == LLVMXor && LLVMGetOperand(value, 1) == yes)
    return condition(r, LLVMGetOperand(value, 0), !negated);
  bool both = opcode == LLVMAnd || (opcode == LLVMSelect && LLVMIsNull(LLVMGetOperand(value, 2)));
  if (both || opcode == LLVMOr)
    second = LLVMGetOperand(value, 1);
  else if (opcode == LLVMSelect && LLVMGetOperand(value, 1) == yes)
    second = LLVMGetOperand(value, 2);
  if (!second)
    return (Expression){0};
  Expression first = condition(r, LLVMGetOperand(value, 0), negated);
  return logical(first, both != negated ? BOTH : EITHER, condition(r, second, negated));
}

Expression condition(Readable *r, LLVMValueRef value, bool negated) {
  Expression result = map_get(&r->folded, value) ? truth(r, value, negated) : (Expression){0};
  if (result.text)
    return result;
  result = value_expression(r, value, ANY_SIGN);
  return negated ? negation(result) : result;
}

static Expression conversion(Readable *r, LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  LLVMValueRef source = LLVMGetOperand(value, 0);
  Sign sign = opcode == LLVMSExt || opcode == LLVMSIToFP ? SIGNED : UNSIGNED;
  const char *type = c_type(shape_of_value(&r->e, value).parts[0], 0);
  if (opcode == LLVMZExt && bits_of(value) == 32 && bits_of(source) > 1)
    return input(r, value, 0, ANY_SIGN);
  if (opcode == LLVMFPExt || opcode == LLVMFPTrunc)
    return cast(type, input(r, value, 0, ANY_SIGN), ANY_SIGN);
  if (!is_word(source))
    return (Expression){0};
  if (opcode == LLVMSIToFP || opcode == LLVMUIToFP)
    return cast(type, input(r, value, 0, sign), ANY_SIGN);
  if ((opcode == LLVMSExt || opcode == LLVMZExt) && is_word(value))
    return to_integer(input(r, value, 0, sign), 64, sign);
  if (opcode == LLVMTrunc && is_word(value))
    return to_integer(input(r, value, 0, ANY_SIGN), 32, is_used_as_signed(value) ? SIGNED : sign);
  return (Expression){0};
}

static Expression choice(Readable *r, LLVMValueRef select) {
  Sign sign = is_real(select) ? ANY_SIGN : is_used_as_signed(select) ? SIGNED : UNSIGNED;
  const char *test = bracketed(condition(r, LLVMGetOperand(select, 0), false), EITHER);
  Expression yes = input(r, select, 1, sign), no = input(r, select, 2, sign);
  return make(format("%s ? %s : %s", test, bracketed(yes, EITHER), no.text), CHOICE,
              yes.sign == ANY_SIGN && no.sign == ANY_SIGN ? SIGNED : sign);
}

static Expression place_in_grid(LLVMValueRef call) {
  static const char *const functions[][2] = {{"tid.", "get_local_id"},
                                             {"ntid.", "get_local_size"},
                                             {"ctaid.", "get_group_id"},
                                             {"nctaid.", "get_num_groups"}};
  const char *name = name_of(callee_of(call));
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (starts_with(name, format(SPECIAL_REGISTER "%s", functions[i][0])))
      return make(format("%s(%d)", functions[i][1], name[strlen(name) - 1] - 'x'), PRIMARY, OTHER);
  return (Expression){0};
}

static Expression plain_form(Readable *r, LLVMValueRef value) {
  if (LLVMIsALoadInst(value)) {
    const Element *element = element_of(r, LLVMGetOperand(value, 0));
    return make(place_of_access(r, value), PRIMARY,
                element->bytes < 4   ? OTHER
                : element->is_signed ? SIGNED
                                     : UNSIGNED);
  }
  if (callee_of(value))
    return place_in_grid(value);
  if (bits_of(value) == 1)
    return truth(r, value, false);
  if (LLVMIsABinaryOperator(value))
    return arithmetic(r, value);
  if (LLVMIsACastInst(value))
    return conversion(r, value);
  if (opcode_of(value) == LLVMFNeg)
    return make(format("-%s", bracketed(input(r, value, 0, ANY_SIGN), PRIMARY)), UNARY, ANY_SIGN);
  return LLVMIsASelectInst(value) && (is_word(value) || is_real(value)) ? choice(r, value)
                                                                        : (Expression){0};
}

/* Is it a name and one pair of brackets? */
static bool is_one_call(const char *text) {
  text += strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
  for (int depth = 0; *text;) {
    depth += (*text == '(') - (*text == ')');
    text++;
    if (!depth)
      break;
  }
  return !*text;
}

Expression work_out(Readable *r, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (is_typed_pointer(r, instruction) && (opcode == LLVMGetElementPtr || is_array(instruction)))
    return address_of(r, instruction, true, NULL);
  Expression result = plain_form(r, instruction);
  if (result.text)
    return result;
  Emitter *e = &r->e;
  LLVMValueRef outer = e->instruction;
  const char **outer_value = e->assigned;
  e->instruction = instruction;
  e->assigned = &result.text;
  emit_instruction(e, instruction);
  e->instruction = outer;
  e->assigned = outer_value;
  /* emit/ counts on its variable to give a value its type. */
  result = make(result.text, is_one_call(result.text) ? PRIMARY : CHOICE, OTHER);
  if (bits_of(instruction) == 1 && !LLVMIsACmpInst(instruction))
    return cast("bool", result, OTHER);
  const Element *element = is_typed_pointer(r, instruction) ? element_of(r, instruction) : NULL;
  if (element && element->bytes > 1)
    return cast(format("%s %s *", space_name(spaces_of(r->kernel, instruction)), element->name),
                result, OTHER);
  return result;
}
