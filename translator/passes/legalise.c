/* Needs optimised IR with scalar arithmetic. Rewrites the integer intrinsics that OpenCL C lacks as
 * plain instructions, and leaves bit counting only at 32 and 64 bits. The expansions hold at any
 * width, and drivers recognise the common ones again. Hints are dropped. */
#include "passes.h"

typedef struct {
  LLVMBuilderRef builder;
  LLVMValueRef call;
  LLVMValueRef a, b; /* the first two arguments */
  LLVMTypeRef type;  /* of the first */
  unsigned bits;
} Site;

typedef LLVMValueRef Expansion(const Site *s, int detail);

static LLVMValueRef number(const Site *s, unsigned long long value) {
  return LLVMConstInt(s->type, value, false);
}
static LLVMValueRef binary(const Site *s, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildBinOp(s->builder, opcode, a, b, "");
}
static LLVMValueRef compare(const Site *s, LLVMIntPredicate how, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildICmp(s->builder, how, a, b, "");
}
static LLVMValueRef pick(const Site *s, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildSelect(s->builder, condition, a, b, "");
}
static LLVMValueRef resize(const Site *s, LLVMValueRef value, unsigned bits, bool is_signed) {
  LLVMTypeRef type = LLVMIntTypeInContext(LLVMGetTypeContext(s->type), bits);
  return LLVMBuildIntCast2(s->builder, value, type, is_signed, "");
}
static LLVMValueRef is_negative(const Site *s, LLVMValueRef value) {
  return compare(s, LLVMIntSLT, value, number(s, 0));
}

static LLVMValueRef drop(const Site *s, int unused) {
  (void)unused;
  return LLVMGetFirstUse(s->call) ? LLVMGetUndef(LLVMTypeOf(s->call)) : NULL;
}

static LLVMValueRef first_argument(const Site *s, int unused) {
  (void)unused;
  return s->a;
}

static LLVMValueRef extremum(const Site *s, int predicate) {
  return pick(s, compare(s, (LLVMIntPredicate)predicate, s->a, s->b), s->a, s->b);
}

static LLVMValueRef absolute(const Site *s, int unused) {
  (void)unused;
  return pick(s, is_negative(s, s->a), binary(s, LLVMSub, number(s, 0), s->a), s->a);
}

static LLVMValueRef three_way(const Site *s, int less) {
  unsigned bits = integer_bits(LLVMTypeOf(s->call));
  return binary(s, LLVMSub, resize(s, compare(s, (LLVMIntPredicate)less, s->b, s->a), bits, false),
                resize(s, compare(s, (LLVMIntPredicate)less, s->a, s->b), bits, false));
}

static LLVMValueRef funnel_shift(const Site *s, int left) {
  LLVMValueRef amount = LLVMGetOperand(s->call, 2), one = number(s, 1);
  amount = s->bits & (s->bits - 1) ? binary(s, LLVMURem, amount, number(s, s->bits))
                                   : binary(s, LLVMAnd, amount, number(s, s->bits - 1));
  /* In two steps, since one of the whole width would be undefined. */
  LLVMValueRef rest = binary(s, LLVMSub, number(s, s->bits - 1), amount);
  LLVMValueRef high = left ? s->a : binary(s, LLVMShl, s->a, one);
  LLVMValueRef low = left ? binary(s, LLVMLShr, s->b, one) : s->b;
  return binary(s, LLVMOr, binary(s, LLVMShl, high, left ? amount : rest),
                binary(s, LLVMLShr, low, left ? rest : amount));
}

enum { SIGNED = 1 << 8, OPCODE = SIGNED - 1 };

static LLVMValueRef product_overflows(const Site *s, LLVMValueRef result, bool is_signed) {
  unsigned wide = 2 * s->bits;
  return compare(
      s, LLVMIntNE, resize(s, result, wide, is_signed),
      binary(s, LLVMMul, resize(s, s->a, wide, is_signed), resize(s, s->b, wide, is_signed)));
}

static LLVMValueRef overflows(const Site *s, int detail, LLVMValueRef result) {
  bool adds = (detail & OPCODE) == LLVMAdd;
  if ((detail & OPCODE) == LLVMMul)
    return product_overflows(s, result, detail & SIGNED);
  if (!(detail & SIGNED))
    return adds ? compare(s, LLVMIntULT, result, s->a) : compare(s, LLVMIntULT, s->a, s->b);
  return is_negative(s, binary(s, LLVMAnd, binary(s, LLVMXor, s->a, result),
                               binary(s, LLVMXor, s->b, adds ? result : s->a)));
}

static LLVMValueRef with_overflow(const Site *s, int detail) {
  LLVMValueRef result = binary(s, (LLVMOpcode)(detail & OPCODE), s->a, s->b);
  LLVMValueRef pair =
      LLVMBuildInsertValue(s->builder, LLVMGetUndef(LLVMTypeOf(s->call)), result, 0, "");
  return LLVMBuildInsertValue(s->builder, pair, overflows(s, detail, result), 1, "");
}

static LLVMValueRef saturating(const Site *s, int detail) {
  LLVMValueRef result = binary(s, (LLVMOpcode)(detail & OPCODE), s->a, s->b);
  LLVMValueRef ones = LLVMConstAllOnes(s->type), limit = detail == LLVMAdd ? ones : number(s, 0);
  if (detail & SIGNED)
    limit = binary(s, LLVMXor, binary(s, LLVMLShr, ones, number(s, 1)),
                   binary(s, LLVMAShr, s->a, number(s, s->bits - 1)));
  return pick(s, overflows(s, detail, result), limit, result);
}

typedef enum { COUNT_ONES, LEADING_ZEROS, TRAILING_ZEROS, REVERSE_BITS, REVERSE_BYTES } BitJob;
static const char *const bit_helpers[] = {"popcount", "leading_zeros", "trailing_zeros",
                                          "reverse_bits", "reverse_bytes"};

/* Does the job on a value of 32, 64 or 128 bits. */
static LLVMValueRef on_whole_words(const Site *s, BitJob job, LLVMValueRef value, unsigned bits) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (bits <= 64)
    return build_named_call(s->builder, format("__cs_arith_%s%u", bit_helpers[job], bits), type,
                            &value, 1);
  LLVMValueRef half = LLVMConstInt(type, 64, false);
  LLVMValueRef low = resize(s, value, 64, false);
  LLVMValueRef high = resize(s, binary(s, LLVMLShr, value, half), 64, false);
  low = resize(s, on_whole_words(s, job, low, 64), bits, false);
  high = resize(s, on_whole_words(s, job, high, 64), bits, false);
  if (job >= REVERSE_BITS)
    return binary(s, LLVMOr, binary(s, LLVMShl, low, half), high);
  LLVMValueRef sum = binary(s, LLVMAdd, low, high), first = job == LEADING_ZEROS ? high : low;
  return job == COUNT_ONES ? sum : pick(s, compare(s, LLVMIntEQ, first, half), sum, first);
}

static LLVMValueRef bit_job(const Site *s, int job) {
  unsigned bits = s->bits <= 32 ? 32 : (unsigned)align_up(s->bits, 64);
  LLVMValueRef value = resize(s, s->a, bits, false);
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMValueRef spare = LLVMConstInt(type, bits - s->bits, false);
  if (job == TRAILING_ZEROS && bits > s->bits)
    value = binary(s, LLVMOr, value,
                   binary(s, LLVMShl, LLVMConstAllOnes(type), LLVMConstInt(type, s->bits, false)));
  value = on_whole_words(s, (BitJob)job, value, bits);
  if (bits > s->bits && (job == LEADING_ZEROS || job >= REVERSE_BITS))
    value = binary(s, job == LEADING_ZEROS ? LLVMSub : LLVMLShr, value, spare);
  return resize(s, value, s->bits, false);
}

static const struct {
  const char *prefix; /* after "llvm." */
  Expansion *expand;
  int detail;
} expansions[] = {
    {"lifetime.", drop, 0},
    {"invariant.", drop, 0},
    {"assume", drop, 0},
    {"dbg.", drop, 0},
    {"sideeffect", drop, 0},
    {"donothing", drop, 0},
    {"prefetch", drop, 0},
    {"experimental.noalias.", drop, 0},
    {"stacksave", drop, 0},
    {"stackrestore", drop, 0},
    {"expect.", first_argument, 0},
    {"launder.", first_argument, 0},
    {"canonicalize.", first_argument, 0},
    {"smin.", extremum, LLVMIntSLT},
    {"smax.", extremum, LLVMIntSGT},
    {"umin.", extremum, LLVMIntULT},
    {"umax.", extremum, LLVMIntUGT},
    {"abs.", absolute, 0},
    {"scmp.", three_way, LLVMIntSLT},
    {"ucmp.", three_way, LLVMIntULT},
    {"fshl.", funnel_shift, true},
    {"fshr.", funnel_shift, false},
    {"uadd.with.overflow.", with_overflow, LLVMAdd},
    {"usub.with.overflow.", with_overflow, LLVMSub},
    {"umul.with.overflow.", with_overflow, LLVMMul},
    {"sadd.with.overflow.", with_overflow, LLVMAdd | SIGNED},
    {"ssub.with.overflow.", with_overflow, LLVMSub | SIGNED},
    {"smul.with.overflow.", with_overflow, LLVMMul | SIGNED},
    {"uadd.sat.", saturating, LLVMAdd},
    {"usub.sat.", saturating, LLVMSub},
    {"sadd.sat.", saturating, LLVMAdd | SIGNED},
    {"ssub.sat.", saturating, LLVMSub | SIGNED},
    {"ctpop.", bit_job, COUNT_ONES},
    {"ctlz.", bit_job, LEADING_ZEROS},
    {"cttz.", bit_job, TRAILING_ZEROS},
    {"bitreverse.", bit_job, REVERSE_BITS},
    {"bswap.", bit_job, REVERSE_BYTES},
};

static void expand_call(LLVMBuilderRef builder, LLVMValueRef call, size_t row) {
  Site site = {.builder = builder, .call = call, .a = LLVMGetOperand(call, 0)};
  site.b = LLVMGetNumArgOperands(call) > 1 ? LLVMGetOperand(call, 1) : NULL;
  site.type = LLVMTypeOf(site.a);
  site.bits = integer_bits(site.type);
  Expansion *expand = expansions[row].expand;
  if (expand != drop && expand != first_argument && (!site.bits || site.bits > 128))
    return;
  build_before(builder, call);
  replace_instruction(call, expand(&site, expansions[row].detail));
}

/* When a truth value becomes a real whose bits are then widened, NVIDIA's assembler can leave the
 * first conversion out. So those bits are chosen as an integer. */
static void choose_bits_of_truth(LLVMBuilderRef builder, LLVMValueRef cast) {
  if (opcode_of(cast) != LLVMBitCast)
    return;
  LLVMValueRef real = LLVMGetOperand(cast, 0);
  LLVMOpcode opcode = opcode_of(real);
  LLVMTypeRef type = LLVMTypeOf(cast);
  if ((opcode != LLVMUIToFP && opcode != LLVMSIToFP) || !integer_bits(type) ||
      integer_bits(LLVMTypeOf(LLVMGetOperand(real, 0))) != 1)
    return;
  LLVMValueRef one = LLVMConstReal(LLVMTypeOf(real), opcode == LLVMUIToFP ? 1 : -1);
  build_before(builder, cast);
  replace_instruction(cast, LLVMBuildSelect(builder, LLVMGetOperand(real, 0),
                                            LLVMConstBitCast(one, type), LLVMConstNull(type), ""));
}

void legalise(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  FOR_FUNCTIONS (function, module) {
    List all = instructions_of(function);
    for (size_t i = 0; i < all.count; i++)
      choose_bits_of_truth(builder, all.items[i]);
    if (!starts_with(name_of(function), "llvm."))
      continue;
    List calls = {0};
    FOR_USES (use, function)
      list_add(&calls, LLVMGetUser(use));
    for (size_t row = 0; row < COUNT_OF(expansions); row++)
      if (starts_with(name_of(function) + strlen("llvm."), expansions[row].prefix))
        for (size_t i = 0; i < calls.count; i++)
          expand_call(builder, calls.items[i], row);
  }
  LLVMDisposeBuilder(builder);
  run_llvm_passes(module, "function(dce)");
}
