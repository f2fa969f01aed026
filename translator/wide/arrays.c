/* Gives the local arrays their places in the warp's private memory.
 *
 * Where it can, an array is interleaved: the lanes' first words lie side by side, then their second
 * words. An index that the lanes agree on is then one vector access. That needs every access to be
 * known, so an array whose address gets away lies whole, one lane's copy after another. */
#include "wide.h"

/* A longer copy or fill is left to a loop over the lanes. */
enum { MOST_COPIED_WORDS = 128 };

typedef struct {
  Wide *w;
  LLVMBuilderRef builder;
  LLVMTypeRef byte, word, wide;
  LLVMValueRef count, lane, memory;
} Placing;

typedef struct {
  LLVMValueRef alloca;
  List pointers, accesses, copies;
  Map offsets; /* from each pointer to its distance from the start, once that is built */
  unsigned word_bytes;
} Array;

static bool is_copy(LLVMValueRef call) {
  return callee_of(call) && starts_with(name_of(callee_of(call)), "llvm.mem");
}

static bool is_fill(LLVMValueRef call) {
  return starts_with(name_of(callee_of(call)), "llvm.memset");
}

static LLVMTypeRef accessed_type(LLVMValueRef access) {
  return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

static void allow_words_of(Array *array, uint64_t bytes) {
  while (bytes % array->word_bytes)
    array->word_bytes /= 2;
}

static bool note_access(const Placing *p, Array *array, LLVMValueRef access) {
  LLVMTypeRef type = accessed_type(access);
  bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
  LLVMTypeRef element = is_vector ? LLVMGetElementType(type) : type;
  uint64_t bits = LLVMSizeOfTypeInBits(p->w->kernel->layout, element);
  if (bits % 8 || LLVMGetTypeKind(type) == LLVMStructTypeKind ||
      LLVMGetTypeKind(type) == LLVMArrayTypeKind || (is_vector && contains_pointer(type)))
    return false;
  allow_words_of(array, bits / 8);
  allow_words_of(array, LLVMGetAlignment(access));
  list_add(&array->accesses, access);
  return true;
}

static bool note_use(const Placing *p, Array *array, LLVMValueRef pointer, LLVMValueRef user) {
  switch (opcode_of(user)) {
  case LLVMGetElementPtr:
  case LLVMAddrSpaceCast:
  case LLVMPHI:
  case LLVMSelect:
    if (!map_get(&array->offsets, user))
      list_add(&array->pointers, user);
    map_put(&array->offsets, user, user);
    return true;
  case LLVMStore:
  case LLVMLoad:
    return (LLVMIsALoadInst(user) || LLVMGetOperand(user, 0) != pointer) &&
           note_access(p, array, user);
  case LLVMICmp:
    return false;
  default:
    if (!is_copy(user) || !LLVMIsAConstantInt(LLVMGetOperand(user, 2)))
      return false;
    allow_words_of(array, constant_word(LLVMGetOperand(user, 2), 0));
    allow_words_of(array, argument_alignment(user, LLVMGetOperand(user, 0) != pointer));
    if (!list_holds(&array->copies, user))
      list_add(&array->copies, user);
    return true;
  }
}

static bool can_interleave(const Placing *p, Array *array) {
  *array = (Array){.alloca = array->alloca, .word_bytes = 8};
  list_add(&array->pointers, array->alloca);
  map_put(&array->offsets, array->alloca, array->alloca);
  for (size_t i = 0; i < array->pointers.count; i++)
    FOR_USES (use, array->pointers.items[i])
      if (!note_use(p, array, array->pointers.items[i], LLVMGetUser(use)))
        return false;
  for (size_t i = 0; i < array->pointers.count; i++) {
    LLVMValueRef choice = array->pointers.items[i];
    for (int k = LLVMIsASelectInst(choice) != NULL;
         (LLVMIsAPHINode(choice) || LLVMIsASelectInst(choice)) && k < LLVMGetNumOperands(choice);
         k++)
      if (!map_get(&array->offsets, LLVMGetOperand(choice, k)))
        return false;
  }
  for (size_t i = 0; i < array->copies.count; i++)
    if (!is_fill(array->copies.items[i]) &&
        constant_word(LLVMGetOperand(array->copies.items[i], 2), 0) / array->word_bytes >
            MOST_COPIED_WORDS)
      return false;
  return true;
}

static LLVMValueRef number(const Placing *p, uint64_t value) {
  return LLVMConstInt(p->word, value, false);
}

static LLVMValueRef advanced(const Placing *p, LLVMValueRef pointer, LLVMValueRef bytes) {
  bytes = LLVMBuildSExt(p->builder, bytes, p->wide, "");
  return LLVMBuildGEP2(p->builder, p->byte, pointer, &bytes, 1, "");
}

static LLVMTypeRef word_type(const Placing *p, unsigned bytes) {
  return LLVMIntTypeInContext(LLVMGetTypeContext(p->word), 8 * bytes);
}

static void note_like(const Placing *p, LLVMValueRef access, LLVMValueRef copy, unsigned bytes) {
  LLVMSetAlignment(access, bytes);
  if (LLVMIsAStoreInst(access) && map_get(&p->w->shared_accesses, copy))
    map_put(&p->w->shared_accesses, access, p->w);
}

/* All the loads come first, since the two sides may overlap. */
static void expand_copy(const Placing *p, LLVMValueRef call, unsigned bytes) {
  uint64_t count = constant_word(LLVMGetOperand(call, 2), 0) / bytes;
  LLVMValueRef *words = NEW(LLVMValueRef, count), source = LLVMGetOperand(call, 1);
  LLVMTypeRef type = word_type(p, bytes);
  build_before(p->builder, call);
  for (uint64_t i = 0; i < count; i++)
    if (is_fill(call)) {
      words[i] =
          LLVMBuildMul(p->builder, LLVMBuildIntCast2(p->builder, source, type, false, ""),
                       LLVMConstInt(type, 0x0101010101010101 >> (64 - 8 * bytes), false), "");
    } else {
      words[i] = LLVMBuildLoad2(p->builder, type, advanced(p, source, number(p, i * bytes)), "");
      note_like(p, words[i], call,
                bytes < argument_alignment(call, 1) ? bytes : argument_alignment(call, 1));
    }
  for (uint64_t i = 0; i < count; i++)
    note_like(p,
              LLVMBuildStore(p->builder, words[i],
                             advanced(p, LLVMGetOperand(call, 0), number(p, i * bytes))),
              call, bytes < argument_alignment(call, 0) ? bytes : argument_alignment(call, 0));
  LLVMInstructionEraseFromParent(call);
}

typedef struct {
  const Placing *p;
  LLVMValueRef sum;
} Offset;

static void add_index(void *context, LLVMValueRef index, uint64_t stride) {
  Offset *offset = context;
  LLVMBuilderRef builder = offset->p->builder;
  bool widened = (LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)) &&
                 LLVMTypeOf(LLVMGetOperand(index, 0)) == offset->p->word &&
                 LLVMGetInstructionParent(index) == LLVMGetInsertBlock(builder);
  index = widened ? LLVMGetOperand(index, 0) : LLVMBuildTrunc(builder, index, offset->p->word, "");
  offset->sum = LLVMBuildAdd(builder, offset->sum,
                             LLVMBuildMul(builder, index, number(offset->p, stride), ""), "");
}

static LLVMValueRef offset_of(const Placing *p, Array *array, LLVMValueRef pointer) {
  LLVMValueRef offset = map_get(&array->offsets, pointer);
  if (offset != pointer)
    return offset;
  if (LLVMIsAPHINode(pointer)) {
    build_before(p->builder, pointer);
    map_put(&array->offsets, pointer, offset = LLVMBuildPhi(p->builder, p->word, ""));
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
      LLVMValueRef value = offset_of(p, array, LLVMGetIncomingValue(pointer, i));
      LLVMBasicBlockRef from = LLVMGetIncomingBlock(pointer, i);
      LLVMAddIncoming(offset, &value, &from, 1);
    }
    return offset;
  }
  offset = offset_of(p, array, LLVMGetOperand(pointer, LLVMIsASelectInst(pointer) != NULL));
  LLVMValueRef other =
      LLVMIsASelectInst(pointer) ? offset_of(p, array, LLVMGetOperand(pointer, 2)) : NULL;
  build_before(p->builder, pointer);
  if (other) {
    offset = LLVMBuildSelect(p->builder, LLVMGetOperand(pointer, 0), offset, other, "");
  } else if (LLVMIsAGetElementPtrInst(pointer)) {
    Offset sum = {p, offset};
    uint64_t fixed = (uint64_t)element_offset(p->w->kernel->layout, pointer, add_index, &sum);
    offset = LLVMBuildAdd(p->builder, sum.sum, number(p, (uint32_t)fixed), "");
  }
  map_put(&array->offsets, pointer, offset);
  return offset;
}

/* `start` is the array's own distance into a lane's share of the memory. */
static LLVMValueRef interleaved(const Placing *p, const Array *array, LLVMValueRef offset,
                                uint64_t start) {
  LLVMBuilderRef builder = p->builder;
  LLVMValueRef rows =
      LLVMBuildMul(builder, LLVMBuildAdd(builder, offset, number(p, start), ""), p->count, "");
  LLVMValueRef own = LLVMBuildMul(builder, p->lane, number(p, array->word_bytes), "");
  return advanced(p, p->memory, LLVMBuildAdd(builder, rows, own, ""));
}

static void move_access(const Placing *p, Array *array, LLVMValueRef access, uint64_t start) {
  LLVMValueRef offset = offset_of(p, array, address_operand(access));
  LLVMTypeRef type = accessed_type(access);
  unsigned count = (unsigned)LLVMStoreSizeOfType(p->w->kernel->layout, type) / array->word_bytes;
  build_before(p->builder, access);
  if (count == 1) {
    LLVMSetOperand(access, LLVMIsAStoreInst(access) != NULL, interleaved(p, array, offset, start));
    return;
  }
  LLVMTypeRef word = word_type(p, array->word_bytes), row = LLVMVectorType(word, count);
  bool is_pointer = contains_pointer(type), stores = LLVMIsAStoreInst(access);
  LLVMValueRef whole = stores ? LLVMGetOperand(access, 0) : LLVMGetUndef(row);
  /* LLVM would leave the parts of a constant as constant expressions. */
  if (stores && LLVMIsAConstant(whole))
    whole = LLVMBuildFreeze(p->builder, whole, "");
  if (stores)
    whole = LLVMBuildBitCast(p->builder,
                             is_pointer ? LLVMBuildPtrToInt(p->builder, whole, p->wide, "") : whole,
                             row, "");
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef place = interleaved(p, array, offset, start + (uint64_t)i * array->word_bytes);
    if (stores)
      LLVMBuildStore(p->builder, LLVMBuildExtractElement(p->builder, whole, number(p, i), ""),
                     place);
    else
      whole = LLVMBuildInsertElement(p->builder, whole, LLVMBuildLoad2(p->builder, word, place, ""),
                                     number(p, i), "");
  }
  if (!stores)
    whole = LLVMBuildBitCast(p->builder, whole, is_pointer ? p->wide : type, "");
  replace_instruction(access, is_pointer && !stores ? LLVMBuildIntToPtr(p->builder, whole, type, "")
                                                    : whole);
}

static void move_fill(const Placing *p, Array *array, LLVMValueRef fill, uint64_t start) {
  LLVMValueRef offset = offset_of(p, array, LLVMGetOperand(fill, 0));
  build_before(p->builder, fill);
  LLVMValueRef arguments[] = {
      interleaved(p, array, offset, start), LLVMGetOperand(fill, 1),
      number(p, constant_word(LLVMGetOperand(fill, 2), 0) / array->word_bytes),
      number(p, array->word_bytes)};
  replace_instruction(fill, build_named_call(p->builder, WIDE_FILL, LLVMTypeOf(fill), arguments,
                                             COUNT_OF(arguments)));
}

static void place(const Placing *p, LLVMValueRef alloca) {
  Wide *w = p->w;
  unsigned alignment = LLVMGetAlignment(alloca) < 8 ? 8 : LLVMGetAlignment(alloca);
  uint64_t bytes = constant_word(LLVMGetOperand(alloca, 0), 0) *
                   LLVMABISizeOfType(w->kernel->layout, LLVMGetAllocatedType(alloca));
  uint64_t start = align_up(w->private_bytes, alignment);
  bytes = align_up(bytes ? bytes : 1, alignment);
  w->private_bytes = start + bytes;
  w->private_alignment = alignment > w->private_alignment ? alignment : w->private_alignment;
  Array array = {.alloca = alloca};
  bool interleaves = can_interleave(p, &array);
  for (size_t i = 0; interleaves && i < array.copies.count; i++)
    if (!is_fill(array.copies.items[i]))
      expand_copy(p, array.copies.items[i], array.word_bytes);
  if (interleaves && can_interleave(p, &array)) {
    map_put(&array.offsets, alloca, number(p, 0));
    for (size_t i = 0; i < array.accesses.count; i++)
      move_access(p, &array, array.accesses.items[i], start);
    for (size_t i = 0; i < array.copies.count; i++)
      move_fill(p, &array, array.copies.items[i], start);
  }
  build_before(p->builder, alloca);
  LLVMValueRef first =
      advanced(p, p->memory, LLVMBuildMul(p->builder, p->count, number(p, start), ""));
  LLVMValueRef lane = LLVMBuildZExt(p->builder, p->lane, p->wide, "");
  replace_instruction(
      alloca, LLVMBuildGEP2(p->builder, LLVMArrayType2(p->byte, bytes), first, &lane, 1, ""));
}

/* A short copy is a few loads and stores, which have vector forms. */
static void expand_short_copy(const Placing *p, LLVMValueRef call) {
  enum { SHORT = 64 };
  LLVMValueRef length = is_copy(call) ? LLVMIsAConstantInt(LLVMGetOperand(call, 2)) : NULL;
  if (!length || constant_word(length, 0) > SHORT || !LLVMIsNull(LLVMGetOperand(call, 3)))
    return;
  uint64_t sizes = constant_word(length, 0) | 16;
  unsigned bytes = (unsigned)(sizes & -sizes);
  expand_copy(p, call, is_fill(call) && bytes > 8 ? 8 : bytes);
}

void place_private_arrays(Wide *w) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(w->function->ir));
  Placing p = {.w = w,
               .builder = LLVMCreateBuilderInContext(context),
               .byte = LLVMInt8TypeInContext(context),
               .word = LLVMInt32TypeInContext(context),
               .wide = LLVMInt64TypeInContext(context)};
  List allocas = {0};
  for (size_t i = 0; i < w->kernel->instructions.count; i++)
    if (LLVMIsAAllocaInst(w->kernel->instructions.items[i]))
      list_add(&allocas, w->kernel->instructions.items[i]);
  if (allocas.count) {
    build_before(p.builder, first_instruction(w->function->ir));
    p.count = build_named_call(p.builder, WIDE_COUNT, p.word, NULL, 0);
    p.lane = build_named_call(p.builder, WIDE_LANE, p.word, NULL, 0);
    p.memory = build_named_call(p.builder, WIDE_PRIVATE, LLVMTypeOf(allocas.items[0]), NULL, 0);
  }
  for (size_t i = 0; i < allocas.count; i++)
    place(&p, allocas.items[i]);
  w->private_bytes = align_up(w->private_bytes, w->private_alignment ? w->private_alignment : 1);
  list_instructions(w->kernel);
  for (size_t i = 0; i < w->kernel->instructions.count; i++)
    expand_short_copy(&p, w->kernel->instructions.items[i]);
  list_instructions(w->kernel);
  LLVMDisposeBuilder(p.builder);
}
