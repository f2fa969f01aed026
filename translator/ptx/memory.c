/* Loads, stores, atomics and fences. Every access goes through a generic pointer, whose space a
 * later pass infers. An ordered access becomes a relaxed one with fences round it. */
#include "translator/ptx/lower.h"

static LLVMTypeRef pointer_type(ptx_state *s) { return LLVMPointerTypeInContext(s->context, 0); }

/* A pointer is passed on as it is, so that its origin stays visible. */
static LLVMValueRef held_pointer(ptx_state *s, const ptx_term *term) {
  LLVMValueRef value = ptx_register_value(s, term);
  return value && LLVMTypeOf(value) == pointer_type(s) ? value : NULL;
}

LLVMValueRef ptx_generic_pointer(ptx_state *s, const ptx_term *term) {
  LLVMValueRef pointer = held_pointer(s, term);
  return pointer ? pointer
                 : ptx_reinterpret(s, ptx_read_term(s, term, ptx_u64), pointer_type(s), 0);
}

LLVMValueRef ptx_shared_pointer(ptx_state *s, const ptx_term *term) {
  return ptx_call_pure(s, "__cs_shared_pointer", pointer_type(s),
                       PTX_ARGUMENTS(ptx_read_term(s, term, ptx_u32)));
}

/* The hardware ignores the high bits of a shared address, so programs get away with passing a
 * generic pointer as one. */
LLVMValueRef ptx_address(ptx_state *s, int index, bool shared) {
  const ptx_operand *address = ptx_operand_of(s, index, PTX_ADDRESS);
  LLVMValueRef base = shared && !held_pointer(s, address->terms)
                          ? ptx_shared_pointer(s, address->terms)
                          : ptx_generic_pointer(s, address->terms);
  LLVMValueRef offset = LLVMConstInt(ptx_int(s, 64), address->offset, false);
  return LLVMBuildGEP2(s->builder, ptx_int(s, 8), base, &offset, 1, "");
}

/* `scope` is a position in the list of take_scope. */
static void fence_in(ptx_state *s, int scope) {
  static const char *const names[] = {"block", "device", "device", "device", "system"};
  ptx_call(s, format("__cs_fence_%s", names[scope]), NULL, NULL);
}

static int take_scope(ptx_state *s) {
  int scope = ptx_choose(s, "cta gpu gl cluster sys");
  return scope < 0 ? 1 : scope;
}

static void fence(ptx_state *s) {
  ptx_take(s, "sc acq_rel acquire release");
  fence_in(s, take_scope(s));
}

/* Returns whether the space is the shared one. */
static bool take_space(ptx_state *s) {
  return ptx_choose(s, "global const local param param::entry param::func shared shared::cta") >= 6;
}

LLVMValueRef ptx_shared_offset(ptx_state *s, LLVMValueRef pointer) {
  return ptx_call_pure(s, "__cs_shared_offset", ptx_int(s, 32), PTX_ARGUMENTS(pointer));
}

LLVMValueRef ptx_shared_address(ptx_state *s, int index) {
  return ptx_shared_offset(s, ptx_address(s, index, take_space(s)));
}

/* Hints change speed alone. Returns the number of operands that they add. */
static int take_hints(ptx_state *s) {
  while (ptx_take(s, "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
                     "L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last "
                     "L2::64B L2::128B L2::256B"))
    continue;
  return ptx_take(s, "L2::cache_hint");
}

/* A vector is one access, which programs rely on to publish a flag with its value. */
typedef struct {
  int count;
  ptx_type element;
  LLVMTypeRef type;
  LLVMValueRef pointer;
  bool is_volatile, ordered;
  int scope;
} memory_access;

static bool is_vector(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

static memory_access take_access(ptx_state *s, int address, const char *ordering) {
  memory_access a = {.count = 1 << (ptx_choose(s, "v2 v4 v8") + 1), .element = s->type};
  ptx_require_operands(s, 2 + take_hints(s));
  ptx_take(s, "weak nc ca cs lu wb");
  a.ordered = ptx_take(s, ordering);
  /* The last three pass by the first cache, so they serve to talk to other blocks. */
  a.is_volatile = a.ordered || ptx_take(s, "volatile relaxed cg cv wt");
  a.scope = take_scope(s);
  a.pointer = ptx_address(s, address, take_space(s));
  unsigned bits = a.count * s->type.bits;
  if (a.count > 1 && s->type.bits == 128)
    ptx_refuse(s, "a vector of .b128 is not supported");
  if (a.count > 1 && a.is_volatile && bits <= 64) {
    a.element = ptx_resized(ptx_u32, s->type.bits);
    a.type = ptx_int(s, bits);
  } else {
    a.type = ptx_llvm_type(s, s->type);
    a.type = a.count > 1 ? LLVMVectorType(a.type, a.count) : a.type;
  }
  return a;
}

static void finish_access(ptx_state *s, const memory_access *a, LLVMValueRef instruction) {
  LLVMSetAlignment(instruction, a->count * s->type.bits / 8);
  LLVMSetVolatile(instruction, a->is_volatile);
}

static void load(ptx_state *s) {
  memory_access a = take_access(s, 1, "acquire");
  const ptx_term *results = ptx_terms(s, 0, a.count);
  LLVMValueRef whole = LLVMBuildLoad2(s->builder, a.type, a.pointer, "");
  finish_access(s, &a, whole);
  if (a.ordered)
    fence_in(s, a.scope);
  for (int i = 0; i < a.count; i++) {
    LLVMValueRef part = whole;
    if (is_vector(a.type))
      part = LLVMBuildExtractElement(s->builder, whole, ptx_word(s, i), "");
    else if (a.count > 1)
      part = ptx_field(s, whole, i * s->type.bits, s->type.bits);
    ptx_write_term(s, &results[i], s->type, part);
  }
}

static void store(ptx_state *s) {
  memory_access a = take_access(s, 0, "release");
  const ptx_term *sources = ptx_terms(s, 1, a.count);
  LLVMValueRef parts[PTX_MAX_TERMS] = {0}, whole = LLVMConstNull(a.type);
  for (int i = 0; i < a.count; i++) {
    parts[i] = ptx_read_term(s, &sources[i], s->type);
    parts[i] = ptx_reinterpret(s, parts[i], ptx_llvm_type(s, a.element), false);
    if (is_vector(a.type))
      whole = LLVMBuildInsertElement(s->builder, whole, parts[i], ptx_word(s, i), "");
  }
  if (!is_vector(a.type))
    whole = a.count > 1 ? ptx_join(s, parts, a.count) : parts[0];
  if (a.ordered)
    fence_in(s, a.scope);
  finish_access(s, &a, LLVMBuildStore(s->builder, whole, a.pointer));
}

static LLVMAtomicRMWBinOp take_operation(ptx_state *s) {
  static const LLVMAtomicRMWBinOp bitwise[] = {LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpOr,
                                               LLVMAtomicRMWBinOpXor, LLVMAtomicRMWBinOpXchg};
  static const LLVMAtomicRMWBinOp with_sign[] = {LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpMin,
                                                 LLVMAtomicRMWBinOpMax};
  static const LLVMAtomicRMWBinOp without[] = {LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpUMin,
                                               LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpUIncWrap,
                                               LLVMAtomicRMWBinOpUDecWrap};
  switch (s->type.class) {
  case PTX_BITS:
    return bitwise[ptx_require(s, "and or xor exch")];
  case PTX_SIGNED:
    return with_sign[ptx_require(s, "add min max")];
  case PTX_UNSIGNED:
    return without[ptx_require(s, "add min max inc dec")];
  default:
    ptx_require(s, "add");
    return LLVMAtomicRMWBinOpFAdd;
  }
}

static LLVMValueRef compare_and_swap(ptx_state *s, LLVMValueRef pointer, LLVMValueRef expected,
                                     LLVMValueRef desired) {
  LLVMValueRef pair =
      LLVMBuildAtomicCmpXchg(s->builder, pointer, expected, desired, LLVMAtomicOrderingMonotonic,
                             LLVMAtomicOrderingMonotonic, false);
  return LLVMBuildExtractValue(s->builder, pair, 0, "");
}

static LLVMValueRef add_narrow(ptx_state *s, LLVMValueRef pointer, LLVMValueRef addend) {
  ptx_require(s, "add");
  ptx_require(s, "noftz");
  LLVMTypeRef type = LLVMTypeOf(addend);
  LLVMValueRef guess = ptx_variable(s, type), sums[2];
  LLVMBasicBlockRef again = ptx_new_block(s), done = ptx_new_block(s);
  ptx_enter(s, again);
  LLVMValueRef old = LLVMBuildLoad2(s->builder, type, guess, "");
  for (unsigned i = 0; i < s->type.bits / 16; i++) {
    LLVMValueRef a = ptx_widen(s, s->type.class, ptx_field(s, old, 16 * i, 16));
    LLVMValueRef b = ptx_widen(s, s->type.class, ptx_field(s, addend, 16 * i, 16));
    sums[i] = ptx_narrow(s, s->type.class, ptx_op(s, LLVMFAdd, a, b), PTX_NEAREST);
  }
  LLVMValueRef seen = compare_and_swap(s, pointer, old, ptx_join(s, sums, s->type.bits / 16));
  LLVMBuildStore(s->builder, seen, guess);
  LLVMBuildCondBr(s->builder, ptx_is(s, LLVMIntEQ, seen, old), done, again);
  LLVMPositionBuilderAtEnd(s->builder, done);
  return old;
}

static void atomic(ptx_state *s) {
  enum { ACQUIRE = 1, RELEASE = 2, SYSTEM_SCOPE = 4 };
  int address = s->variant, scope = take_scope(s);
  int order = ptx_choose(s, "relaxed acquire release acq_rel");
  bool swaps = s->type.class == PTX_BITS && ptx_take(s, "cas");
  ptx_require_operands(s, address + 2 + swaps + take_hints(s));
  LLVMValueRef pointer = ptx_address(s, address, take_space(s));
  LLVMValueRef operand = ptx_read(s, address + 1, s->type), old;
  if (scope == SYSTEM_SCOPE)
    ptx_call(s, "__cs_system_atomic", NULL, NULL);
  if (order > 0 && order & RELEASE)
    fence_in(s, scope);
  if (swaps)
    old = compare_and_swap(s, pointer, operand, ptx_read(s, address + 2, s->type));
  else if (ptx_is_narrow(s->type))
    old = add_narrow(s, pointer, operand);
  else
    old = LLVMBuildAtomicRMW(s->builder, take_operation(s), pointer, operand,
                             LLVMAtomicOrderingMonotonic, false);
  if (order > 0 && order & ACQUIRE)
    fence_in(s, scope);
  if (address == 1)
    ptx_write(s, s->type, old);
}

static void copy_at_once(ptx_state *s, LLVMValueRef to, LLVMValueRef from, unsigned size,
                         LLVMValueRef length) {
  LLVMTypeRef type = size == 4 ? ptx_int(s, 32) : LLVMVectorType(ptx_int(s, 32), size / 4);
  LLVMBasicBlockRef whole = ptx_if(s, ptx_is_number(s, LLVMIntULT, length, size));
  LLVMSetAlignment(LLVMBuildStore(s->builder, LLVMConstNull(type), to), size);
  LLVMBuildMemCpy(s->builder, to, 1, from, 1, length);
  LLVMBasicBlockRef done = ptx_else(s, whole);
  LLVMValueRef value = LLVMBuildLoad2(s->builder, type, from, "");
  LLVMSetAlignment(value, size);
  LLVMSetAlignment(LLVMBuildStore(s->builder, value, to), size);
  ptx_enter(s, done);
}

static void copy_natively(ptx_state *s, const char *instruction, LLVMValueRef *operands) {
  ptx_native(s, (Native){.condition = "CS_HAS_ASYNC", .instruction = instruction}, 0, operands);
}

/* The fourth operand is the source's length, or a predicate that makes it empty. */
static LLVMValueRef source_length(ptx_state *s, unsigned size) {
  if (s->statement.operand_count - take_hints(s) <= 3)
    return ptx_word(s, size);
  LLVMValueRef given = ptx_register_value(s, ptx_terms(s, 3, 1));
  return given && ptx_width(given) == 1 ? ptx_select(s, given, ptx_word(s, 0), ptx_word(s, size))
                                        : ptx_read(s, 3, ptx_u32);
}

/* Without the instruction a copy finishes at once, and there is never anything to wait for. */
static void copy(ptx_state *s) {
  ptx_require(s, "async");
  const char *kind = ptx_require_word(s, "ca cg commit_group wait_all wait_group");
  if (strchr(kind, '_')) {
    const char *count =
        equal(kind, "wait_group") ? format(" %u", (unsigned)ptx_read_literal(s, 0)) : "";
    copy_natively(s, format("cp.async.%s%s;", kind, count), NULL);
    return;
  }
  ptx_require(s, "shared shared::cta");
  ptx_require(s, "global");
  LLVMValueRef to = ptx_address(s, 0, true), from = ptx_address(s, 1, false);
  uint64_t size = ptx_read_literal(s, 2);
  if (size != 16 && (equal(kind, "cg") || (size != 4 && size != 8))) {
    ptx_fail(s, "it copies 16 bytes, or with .ca 4 or 8");
    return;
  }
  const char *ahead = ptx_take(s, "L2::128B")   ? ".L2::128B"
                      : ptx_take(s, "L2::256B") ? ".L2::256B"
                                                : "";
  LLVMValueRef length = source_length(s, size);
  LLVMBasicBlockRef portable = ptx_if(s, ptx_has(s, "async"));
  LLVMValueRef source = ptx_call_pure(s, "__cs_address_of", ptx_int(s, 64), PTX_ARGUMENTS(from));
  copy_natively(s,
                format("{ .reg .b64 a; mov.b64 a, {%%1, %%2}; "
                       "cp.async.%s.shared.global%s [%%0], [a], %u%s; }",
                       kind, ahead, (unsigned)size, length == ptx_word(s, size) ? "" : ", %3"),
                PTX_ARGUMENTS(ptx_shared_offset(s, to), ptx_field(s, source, 0, 32),
                              ptx_field(s, source, 32, 32), length));
  LLVMBasicBlockRef done = ptx_else(s, portable);
  copy_at_once(s, to, from, size, length);
  ptx_enter(s, done);
}

/* These say only what to keep in a cache. */
static void cache_hint(ptx_state *s) {
  take_space(s);
  take_hints(s);
  ptx_take(s, "L1 L2");
  ptx_operand_of(s, 0, PTX_ADDRESS);
}

static void cache_policy(ptx_state *s) {
  ptx_require(s, "fractional range");
  ptx_take(s, "L2::evict_unchanged");
  take_space(s);
  take_hints(s);
  ptx_write(s, s->type, LLVMConstNull(ptx_int(s, 64)));
}

#define ACCESS_TYPES "b8 u8 s8 b128 " PTX_SCALAR_TYPES
#define ATOMIC_TYPES "b16 b32 b64 u32 u64 s32 s64 f32 f64 " PTX_NARROW_TYPES

const ptx_row ptx_memory_rows[] = {
    {"ld", ACCESS_TYPES, 2, 3, load, 0},
    {"ldu", ACCESS_TYPES, 2, 2, load, 0},
    {"st", ACCESS_TYPES, 2, 3, store, 0},
    {"atom", ATOMIC_TYPES, 3, 5, atomic, 1},
    {"red", ATOMIC_TYPES, 2, 3, atomic, 0},
    {"membar", "", 0, 0, fence, 0},
    {"fence", "", 0, 0, fence, 0},
    {"cp", "", 0, 5, copy, 0},
    {"prefetch", "", 1, 1, cache_hint, 0},
    {"prefetchu", "", 1, 1, cache_hint, 0},
    {"discard", "", 2, 2, cache_hint, 0},
    {"applypriority", "", 2, 2, cache_hint, 0},
    {"createpolicy", "b64", 1, 4, cache_policy, 0},
    {0},
};
