/* A gather costs about the same whether each lane takes 2 bytes or 16. So scattered loads whose
 * words lie side by side, as the members of a struct do, become one. LLVM has joined only those
 * that are aligned as a GPU needs. Needs the forms and the turns, and keeps them true. */
#include "wide.h"

#include <stdlib.h>

/* A block may be long, so only so many loads wait for their neighbours. */
enum { MOST_TERMS = 8, WIDEST = 16, MOST_WAITING = 64 };

typedef enum { WHOLE, SIGNED, UNSIGNED } Widening;

typedef struct {
  LLVMValueRef value;
  uint64_t scale;
  Widening widening;
} Term;

/* A load, whose address is the sum of the terms and the offset. */
typedef struct {
  LLVMValueRef load;
  size_t order;
  Term terms[MOST_TERMS];
  unsigned count, bytes;
  int64_t offset;
  bool failed;
} Word;

static bool widens_alike(LLVMValueRef operation, Widening widening) {
  return widening == WHOLE || (widening == SIGNED ? LLVMGetNSW(operation) : LLVMGetNUW(operation));
}

static void add_index(void *word, LLVMValueRef index, uint64_t scale);

static void keep_term(Word *word, Term term) {
  word->failed |= word->count == MOST_TERMS;
  if (!word->failed)
    word->terms[word->count++] = term;
}

static void add_term(Word *word, Term term) {
  if (!LLVMIsAInstruction(term.value) || !LLVMGetNumOperands(term.value)) {
    keep_term(word, term);
    return;
  }
  LLVMOpcode opcode = opcode_of(term.value);
  LLVMValueRef first = LLVMGetOperand(term.value, 0);
  LLVMValueRef number = (opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMShl) &&
                                widens_alike(term.value, term.widening)
                            ? LLVMIsAConstantInt(LLVMGetOperand(term.value, 1))
                            : NULL;
  uint64_t by = !number                     ? 0
                : term.widening == UNSIGNED ? LLVMConstIntGetZExtValue(number)
                                            : (uint64_t)LLVMConstIntGetSExtValue(number);
  if (opcode == LLVMGetElementPtr) {
    add_index(word, first, 1);
    int64_t fixed =
        element_offset(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function_of(term.value))),
                       term.value, add_index, word);
    word->offset = (int64_t)((uint64_t)word->offset + (uint64_t)fixed);
  } else if (term.widening == WHOLE && (opcode == LLVMSExt || opcode == LLVMZExt)) {
    bool is_signed = opcode == LLVMSExt || LLVMGetNNeg(term.value);
    add_term(word, (Term){first, term.scale, is_signed ? SIGNED : UNSIGNED});
  } else if (number && opcode == LLVMAdd) {
    word->offset = (int64_t)((uint64_t)word->offset + by * term.scale);
    add_term(word, (Term){first, term.scale, term.widening});
  } else if (number) {
    uint64_t scale = opcode == LLVMMul ? term.scale * by : term.scale << by % 64;
    add_term(word, (Term){first, scale, term.widening});
  } else {
    keep_term(word, term);
  }
}

static void add_index(void *word, LLVMValueRef index, uint64_t scale) {
  add_term(word, (Term){index, scale, WHOLE});
}

/* Then the next lane may have the next word. The helpers look for that, and it is one load. */
static bool may_count_words(const Wide *w, const Word *word) {
  for (unsigned i = 0; i < word->count; i++) {
    Term term = word->terms[i];
    LLVMValueRef mask = opcode_of(term.value) == LLVMAnd ? LLVMGetOperand(term.value, 1) : NULL;
    bool even = mask && LLVMIsAConstantInt(mask) && !(constant_word(mask, 0) & 1);
    bool linked = LLVMIsALoadInst(term.value) && contains_pointer(LLVMTypeOf(term.value));
    if (!is_level(form_of(w, term.value)) && !linked && term.scale * (even ? 2 : 1) <= word->bytes)
      return true;
  }
  return false;
}

/* NULL unless it is a scattered load of one small word. */
static Word *word_of(const Wide *w, LLVMValueRef load) {
  if (!LLVMIsALoadInst(load) || !map_get(&w->global_accesses, load) || map_get(&w->turns, load) ||
      !only_gives_value(load) || form_of(w, address_operand(load)).spread != PER_LANE)
    return NULL;
  LLVMTypeRef type = LLVMTypeOf(load);
  unsigned bits = LLVMGetTypeKind(type) == LLVMFloatTypeKind ? 32 : integer_bits(type);
  if (bits != 8 && bits != 16 && bits != 32)
    return NULL;
  Word *word = NEW(Word, 1);
  *word = (Word){.load = load, .bytes = bits / 8};
  add_index(word, address_operand(load), 1);
  return word->failed || may_count_words(w, word) ? NULL : word;
}

static bool comes_next(const Word *before, const Word *word) {
  bool next = word->count == before->count &&
              (uint64_t)word->offset - (uint64_t)before->offset == before->bytes;
  for (unsigned i = 0; next && i < word->count; i++) {
    Term a = before->terms[i], b = word->terms[i];
    next = a.value == b.value && a.scale == b.scale && a.widening == b.widening;
  }
  return next;
}

static LLVMValueRef per_lane(Wide *w, LLVMValueRef value) {
  Form *form = NEW(Form, 1);
  form->spread = PER_LANE;
  map_put(&w->forms, value, form);
  return value;
}

/* One load of a packed struct, where the earliest of them was. */
static void join_words(Wide *w, LLVMBuilderRef builder, Word **words, unsigned count) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(words[0]->load));
  LLVMTypeRef types[WIDEST];
  const Word *earliest = words[0];
  for (unsigned i = 0; i < count; i++) {
    types[i] = LLVMTypeOf(words[i]->load);
    earliest = words[i]->order < earliest->order ? words[i] : earliest;
  }
  build_before(builder, earliest->load);
  LLVMValueRef back = LLVMConstInt(LLVMInt64TypeInContext(context),
                                   (uint64_t)words[0]->offset - (uint64_t)earliest->offset, true);
  LLVMValueRef start = per_lane(w, LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context),
                                                 address_operand(earliest->load), &back, 1, ""));
  LLVMValueRef all = per_lane(
      w, LLVMBuildLoad2(builder, LLVMStructTypeInContext(context, types, count, true), start, ""));
  LLVMSetAlignment(all, 1);
  map_put(&w->global_accesses, all, w);
  for (unsigned i = 0; i < count; i++)
    LLVMReplaceAllUsesWith(words[i]->load, per_lane(w, LLVMBuildExtractValue(builder, all, i, "")));
}

static int by_offset(const void *a, const void *b) {
  const Word *first = *(Word *const *)a, *second = *(Word *const *)b;
  return first->offset != second->offset ? (first->offset < second->offset ? -1 : 1)
                                         : (first->order < second->order ? -1 : 1);
}

/* Empties `waiting`, and adds the loads that it has replaced to `idle`. */
static void join_waiting(Wide *w, LLVMBuilderRef builder, List *waiting, List *idle) {
  if (waiting->count)
    qsort(waiting->items, waiting->count, sizeof *waiting->items, by_offset);
  for (size_t i = 0; i < waiting->count; i++) {
    Word *row[WIDEST] = {waiting->items[i]};
    if (!row[0])
      continue;
    unsigned count = 1, bytes = row[0]->bytes;
    for (size_t k = i + 1; k < waiting->count; k++) {
      Word *word = waiting->items[k];
      if (word && bytes + word->bytes <= WIDEST && comes_next(row[count - 1], word)) {
        row[count++] = word;
        bytes += word->bytes;
        waiting->items[k] = NULL;
      }
    }
    if (count > 1)
      join_words(w, builder, row, count);
    for (unsigned k = 0; count > 1 && k < count; k++)
      list_add(idle, row[k]->load);
  }
  waiting->count = 0;
}

static bool lets_loads_pass(const Wide *w, LLVMValueRef instruction) {
  bool to_shared = LLVMIsAStoreInst(instruction) && !LLVMGetVolatile(instruction) &&
                   LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic &&
                   map_get(&w->shared_accesses, instruction) == instruction;
  return (to_shared || only_gives_value(instruction)) && !map_get(&w->turns, instruction) &&
         !LLVMIsATerminatorInst(instruction);
}

void join_neighbours(Wide *w) {
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(w->function->ir)));
  const List *all = &w->kernel->instructions;
  List waiting = {0}, idle = {0};
  for (size_t i = 0; i < all->count; i++) {
    Word *word = word_of(w, all->items[i]);
    if (word) {
      word->order = i;
      list_add(&waiting, word);
    }
    if (waiting.count == MOST_WAITING || !lets_loads_pass(w, all->items[i]))
      join_waiting(w, builder, &waiting, &idle);
  }
  /* Last, so that no new instruction has the address, and so the entries, of an old one. */
  for (size_t i = 0; i < idle.count; i++)
    LLVMInstructionEraseFromParent(idle.items[i]);
  LLVMDisposeBuilder(builder);
  list_instructions(w->kernel);
}
