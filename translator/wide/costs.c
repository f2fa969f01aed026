/* Rough counts of the cycles that a warp takes. */
#include "translator/ir/origins.h"
#include "wide.h"

enum { SCATTERED = 40, STRIDED = 24, SPACED = 8, PER_PIECE = 2, TRIPS = 8, WARP = 32 };

static bool is_access(LLVMValueRef value) {
  return LLVMIsALoadInst(value) || LLVMIsAStoreInst(value);
}

static double times_run(const Wide *w, LLVMValueRef instruction) {
  double times = 1;
  for (const Loop *loop = block_of(w->kernel, LLVMGetInstructionParent(instruction))->loop; loop;
       loop = loop->outer)
    times *= TRIPS;
  return times;
}

/* Each row costs an address and a piece of the vector. */
static double cost_of_access(const Wide *w, LLVMValueRef access) {
  Form form = form_of(w, address_operand(access));
  bool loads = LLVMIsALoadInst(access);
  uint64_t bytes = LLVMStoreSizeOfType(w->kernel->layout,
                                       LLVMTypeOf(loads ? access : LLVMGetOperand(access, 0)));
  if (form.spread == PER_LANE)
    return SCATTERED;
  if (form.stride && (form.stride != (int64_t)bytes || bytes > 8))
    return loads && bytes && is_spaced(form, bytes) ? SPACED : STRIDED;
  return form.spread == PER_ROW ? PER_PIECE * (WARP >> w->row_bits) : 1;
}

double cost_of_accesses(const Wide *w, bool *any_scattered) {
  double total = 0;
  for (size_t i = 0; i < w->kernel->instructions.count; i++) {
    LLVMValueRef access = w->kernel->instructions.items[i];
    if (is_access(access)) {
      total += cost_of_access(w, access) * times_run(w, access);
      *any_scattered |= form_of(w, address_operand(access)).spread == PER_LANE;
    }
  }
  return total;
}

/* In simple operations. Casts and addresses are part of their users. */
static double work_of(LLVMValueRef instruction) {
  enum { DIVISION = 6, FUNCTION = 20 };
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode >= LLVMUDiv && opcode <= LLVMFRem)
    return DIVISION;
  if (opcode == LLVMCall)
    return builtin_of(instruction) || has_vector_form(instruction) ? 1 : FUNCTION;
  if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg)
    return FUNCTION;
  return LLVMIsABinaryOperator(instruction) || LLVMIsACmpInst(instruction) ||
         is_access(instruction) || opcode == LLVMSelect;
}

/* Is it a load from an array that has been stored to? `stored` gathers those. */
static bool may_read_other_lane(const Wide *w, LLVMValueRef access, List *stored) {
  if (!is_access(access) || !map_get(&w->global_accesses, access))
    return false;
  List arrays = origins_of(address_operand(access));
  if (LLVMIsAStoreInst(access))
    list_extend(stored, arrays);
  for (size_t i = 0; LLVMIsALoadInst(access) && i < arrays.count; i++)
    if (list_holds(stored, arrays.items[i]))
      return true;
  return false;
}

/* A kernel that does little but gather and scatter gains nothing by vectors. In a loop that lanes
 * leave at different times, about half of them are idle. */
bool is_faster_by_thread(const Wide *w) {
  const double by_thread = WARP / 4.0, by_vector = 1.5;
  double threads = 0, vectors = 0;
  List stored = {0};
  for (size_t i = 0; i < w->kernel->instructions.count; i++) {
    LLVMValueRef instruction = w->kernel->instructions.items[i];
    if (sync_kind(instruction) != SYNC_NONE || map_get(&w->shared_accesses, instruction) ||
        may_read_other_lane(w, instruction, &stored))
      return false;
    const Block *block = block_of(w->kernel, LLVMGetInstructionParent(instruction));
    const List *waiting = &w->by_row[block->position].pending;
    double times = times_run(w, instruction), work = work_of(instruction);
    double cost = is_access(instruction)                       ? cost_of_access(w, instruction)
                  : form_of(w, instruction).spread == PER_LANE ? work * by_vector
                                                               : work / 2;
    threads += times * work * by_thread;
    vectors += times * cost * (block->loop && waiting->count ? 2 : 1);
  }
  return vectors > 1.5 * threads;
}
