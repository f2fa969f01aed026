/* Finds how each value spreads over the lanes. Every value starts as narrow as can be and widens
 * until nothing changes, together with the arrivals: a phi spreads wherever lanes gather.
 *
 * A form that holds for rows of 2^row_bits lanes holds for shorter ones, since those are parts of
 * the longer. */
#include "wide.h"

enum { DEPTH = 6, LARGEST_STRIDE = 1 << 24 };

static const Form per_lane = {.spread = PER_LANE};

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }
static Spread widest(Spread a, Spread b) { return a > b ? a : b; }
static unsigned zeros_of(uint64_t number) { return number ? __builtin_ctzll(number) : 64; }

static unsigned bits_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? 64 : integer_bits(type);
}

static bool is_number(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && bits_of(value) <= 64;
}

Form form_of(const Wide *w, LLVMValueRef value) {
  const Form *known = map_get(&w->forms, value);
  if (known)
    return *known;
  if (LLVMIsAArgument(value) && !is_kernel(w->function->ir))
    return per_lane;
  return (Form){.zeros = is_number(value) ? zeros_of(constant_word(value, 0)) : 0};
}

static Form operand_form(const Wide *w, LLVMValueRef instruction, unsigned index) {
  return form_of(w, LLVMGetOperand(instruction, index));
}

static Form scaled(Form form, int64_t factor) {
  if (form.spread == PER_LANE ||
      (form.stride && (factor > LARGEST_STRIDE || factor < -LARGEST_STRIDE)))
    return per_lane;
  form.stride *= factor;
  form.scale *= factor;
  form.zeros = least(form.zeros + zeros_of((uint64_t)factor), 64);
  return form;
}

static Form sum(Form a, Form b) {
  if (a.spread == PER_LANE || b.spread == PER_LANE || (a.scale && b.stride) ||
      (b.scale && a.stride))
    return per_lane;
  return (Form){widest(a.spread, b.spread), a.stride + b.stride,
                a.scale + b.scale,          a.scale ? a.narrow_holder : b.narrow_holder,
                least(a.zeros, b.zeros),    a.counts_width || b.counts_width};
}

static Form product(const Wide *w, LLVMValueRef instruction) {
  LLVMValueRef right = LLVMGetOperand(instruction, 1);
  Form a = operand_form(w, instruction, 0), b = form_of(w, right);
  if (is_number(right))
    return scaled(a, LLVMConstIntGetSExtValue(right));
  if (!is_level(a) || !is_level(b))
    return per_lane;
  Form form = sum(a, b);
  form.zeros = a.counts_width && b.counts_width ? form.zeros : least(a.zeros + b.zeros, 64);
  return form;
}

/* If the lane's number is simply a field of the value's bits, those bits. */
static uint64_t lane_field(const Wide *w, Form form, unsigned bits) {
  if (form.spread != PER_ROW || form.stride <= 0 || form.stride & (form.stride - 1))
    return 0;
  unsigned top = zeros_of((uint64_t)form.stride) + w->row_bits;
  return form.zeros >= top && top < bits ? (UINT64_C(1) << top) - (uint64_t)form.stride : 0;
}

/* What a row's values have in common, but for that field. */
static Form relying_on(Wide *w, Form source, int64_t stride, unsigned zeros) {
  w->aligned_rows |= source.counts_width;
  return (Form){PER_ROW, stride, .zeros = zeros, .counts_width = source.counts_width};
}

static bool is_register(LLVMValueRef value, const char *name) {
  return callee_of(value) && starts_with(name_of(callee_of(value)), SPECIAL_REGISTER) &&
         starts_with(name_of(callee_of(value)) + strlen(SPECIAL_REGISTER), name);
}

static bool takes_registers(LLVMValueRef value, LLVMOpcode opcode, const char *a, const char *b) {
  return opcode_of(value) == opcode &&
         ((is_register(LLVMGetOperand(value, 0), a) && is_register(LLVMGetOperand(value, 1), b)) ||
          (is_register(LLVMGetOperand(value, 0), b) && is_register(LLVMGetOperand(value, 1), a)));
}

/* A grid that is 2^31 threads wide does not take this route. */
static bool is_never_negative(LLVMValueRef value, int depth) {
  if (is_number(value))
    return LLVMConstIntGetSExtValue(value) >= 0;
  LLVMOpcode opcode = opcode_of(value);
  if (is_register(value, "") || opcode == LLVMZExt ||
      takes_registers(value, LLVMMul, "ctaid.x", "ntid.x"))
    return true;
  if (!depth || (opcode != LLVMAdd && opcode != LLVMMul && opcode != LLVMShl))
    return false;
  LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
  bool in_grid = opcode == LLVMAdd &&
                 ((is_register(a, "tid.x") && takes_registers(b, LLVMMul, "ctaid.x", "ntid.x")) ||
                  (is_register(b, "tid.x") && takes_registers(a, LLVMMul, "ctaid.x", "ntid.x")));
  return in_grid ||
         (LLVMGetNSW(value) && is_never_negative(a, depth - 1) && is_never_negative(b, depth - 1));
}

/* For an operation with a constant, on a value that has a lane field. */
static Form on_field(Wide *w, LLVMValueRef instruction, Form a, uint64_t field, uint64_t number) {
  LLVMOpcode opcode = opcode_of(instruction);
  unsigned low = zeros_of(field), top = low + w->row_bits;
  if ((opcode == LLVMSDiv || opcode == LLVMSRem) &&
      !is_never_negative(LLVMGetOperand(instruction, 0), DEPTH))
    return per_lane;
  switch (opcode) {
  case LLVMAnd:
    if ((number & field) == field)
      return relying_on(w, a, a.stride, a.zeros);
    return number & field ? per_lane : relying_on(w, a, 0, a.zeros);
  case LLVMOr:
  case LLVMXor:
    return number & field ? per_lane : relying_on(w, a, a.stride, least(a.zeros, zeros_of(number)));
  case LLVMLShr:
  case LLVMAShr:
    if (number <= low)
      return relying_on(w, a, a.stride >> number, a.zeros - (unsigned)number);
    return number >= top ? relying_on(w, a, 0, 0) : per_lane;
  case LLVMUDiv:
  case LLVMSDiv:
    return number && zeros_of(number) >= top ? relying_on(w, a, 0, 0) : per_lane;
  case LLVMURem:
  case LLVMSRem:
    return number && zeros_of(number) >= top ? relying_on(w, a, a.stride, top) : per_lane;
  default:
    return per_lane;
  }
}

static Form of_operands(const Wide *w, LLVMValueRef instruction, Spread spread) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Form form = operand_form(w, instruction, i);
    spread = is_level(form) ? widest(spread, form.spread) : PER_LANE;
  }
  return (Form){.spread = spread};
}

static Form of_binary(Wide *w, LLVMValueRef instruction) {
  LLVMValueRef right = LLVMGetOperand(instruction, 1);
  Form a = operand_form(w, instruction, 0), b = form_of(w, right);
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode == LLVMAdd || opcode == LLVMSub)
    return sum(a, scaled(b, opcode == LLVMAdd ? 1 : -1));
  if (opcode == LLVMMul)
    return product(w, instruction);
  uint64_t number = is_number(right) ? constant_word(right, 0) : 0;
  if (opcode == LLVMShl && is_number(right) && number < least(bits_of(instruction), 63))
    return scaled(a, (int64_t)1 << number);
  uint64_t field = lane_field(w, a, bits_of(instruction));
  if (field && is_number(right))
    return on_field(w, instruction, a, field, number);
  Form form = of_operands(w, instruction, PER_BLOCK);
  if (opcode == LLVMAnd && is_level(form)) {
    form.zeros = a.zeros > b.zeros ? a.zeros : b.zeros;
    form.counts_width = a.counts_width || b.counts_width;
  }
  return form;
}

/* `low < high` is the same along a row if the row cannot straddle the bound. */
static Form of_order(Wide *w, LLVMValueRef low, LLVMValueRef high) {
  Form a = form_of(w, low), b = form_of(w, high);
  uint64_t field = lane_field(w, a, bits_of(low));
  if (field && is_level(b) && b.zeros >= zeros_of(field) + w->row_bits)
    return relying_on(w, sum(a, b), 0, 0);
  field = lane_field(w, b, bits_of(low));
  if (field && is_number(low) && (constant_word(low, 0) & field) == field)
    return relying_on(w, b, 0, 0);
  return per_lane;
}

static Form of_comparison(Wide *w, LLVMValueRef instruction) {
  Form form = of_operands(w, instruction, PER_BLOCK);
  LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
  LLVMIntPredicate how = LLVMGetICmpPredicate(instruction);
  if (form.spread != PER_LANE || how == LLVMIntEQ || how == LLVMIntNE)
    return form;
  bool less = how == LLVMIntULT || how == LLVMIntSLT || how == LLVMIntUGE || how == LLVMIntSGE;
  return less ? of_order(w, a, b) : of_order(w, b, a);
}

static Form of_cast(const Wide *w, LLVMValueRef instruction) {
  LLVMValueRef source = LLVMGetOperand(instruction, 0);
  Form form = form_of(w, source);
  unsigned from = bits_of(source), to = bits_of(instruction);
  if (!from || !to)
    return of_operands(w, instruction, PER_BLOCK);
  if (!form.stride || from == to)
    return form;
  if (to < from) {
    bool exact = !form.scale || to <= 32;
    form.scale = 0;
    return exact ? form : per_lane;
  }
  if (lane_field(w, form, from) && !form.counts_width)
    return form;
  if (from != 32 || to != 64 || LLVMIsAIntToPtrInst(instruction))
    return per_lane;
  form.scale = 1;
  form.narrow_holder = instruction;
  return form;
}

typedef struct {
  const Wide *w;
  Form form;
} Indexing;

static void add_index(void *context, LLVMValueRef index, uint64_t stride) {
  Indexing *indexing = context;
  indexing->form = sum(indexing->form, scaled(form_of(indexing->w, index), (int64_t)stride));
}

static Form of_address(const Wide *w, LLVMValueRef gep) {
  Indexing indexing = {w, operand_form(w, gep, 0)};
  element_offset(w->kernel->layout, gep, add_index, &indexing);
  indexing.form.zeros = 0;
  return indexing.form;
}

/* What a value is that may be either. */
static Form either(Form a, Form b) {
  if (a.spread == PER_LANE || b.spread == PER_LANE || a.stride != b.stride || a.scale != b.scale)
    return per_lane;
  a.spread = widest(a.spread, b.spread);
  a.zeros = least(a.zeros, b.zeros);
  a.counts_width |= b.counts_width;
  return a;
}

static Form of_selection(const Wide *w, LLVMValueRef select) {
  Form condition = operand_form(w, select, 0);
  Form form = either(operand_form(w, select, 1), operand_form(w, select, 2));
  form.spread = widest(form.spread, condition.spread);
  return form.scale || form.spread == PER_LANE ? per_lane : form;
}

static Form of_phi(const Wide *w, LLVMValueRef phi) {
  size_t position = block_of(w->kernel, LLVMGetInstructionParent(phi))->position;
  const Form *old = map_get(&w->forms, phi);
  Form form = old ? *old : per_lane;
  bool any = old;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (LLVMIsUndef(value) || (LLVMIsAInstruction(value) && !map_get(&w->forms, value)))
      continue;
    form = any ? either(form, form_of(w, value)) : form_of(w, value);
    any = true;
  }
  if (!any)
    form = (Form){0};
  if (w->by_row[position].deferred || form.spread == PER_LANE)
    return per_lane;
  form.spread = widest(form.spread, w->by_warp[position].deferred ? PER_ROW : PER_WARP);
  form.narrow_holder = form.scale ? phi : NULL;
  return form;
}

static bool is_in_parameter(const Wide *w, LLVMValueRef pointer) {
  while (LLVMIsAGetElementPtrInst(pointer) && LLVMGetNumOperands(pointer) == 2 &&
         is_number(LLVMGetOperand(pointer, 1)))
    pointer = LLVMGetOperand(pointer, 0);
  for (unsigned i = 0; LLVMIsAArgument(pointer) && i < LLVMCountParams(w->function->ir); i++)
    if (pointer == LLVMGetParam(w->function->ir, i))
      return by_value_type(w->function->ir, i);
  return false;
}

static Form of_call(const Wide *w, LLVMValueRef call) {
  const Builtin *builtin = builtin_of(call);
  if (is_register(call, "tid.x") || is_call_of(call, "__cs_lane") || is_call_of(call, WIDE_LANE))
    return (Form){PER_ROW, 1, .zeros = w->row_bits};
  if (is_register(call, "tid."))
    return (Form){.spread = PER_ROW};
  if (is_register(call, "ntid.x"))
    return (Form){PER_BLOCK, .zeros = w->row_bits, .counts_width = true};
  if (is_call_of(call, WIDE_PRIVATE) || is_call_of(call, WIDE_PRIVATE_END) ||
      (builtin && builtin->flags & BUILTIN_CLOCK))
    return (Form){.spread = PER_WARP};
  if (sync_kind(call) != SYNC_NONE)
    return (Form){.spread = spread_of_wait(w, call)};
  if (is_fence(call) || (builtin && builtin->flags & BUILTIN_SYSTEM_ATOMIC))
    return (Form){.spread = PER_WARP};
  bool varies = builtin && builtin->flags & BUILTIN_VARYING;
  return is_pure_call(call) && !varies ? of_operands(w, call, PER_BLOCK) : per_lane;
}

static Form of_instruction(Wide *w, LLVMValueRef instruction) {
  bool steps = bits_of(instruction) > 1 && bits_of(instruction) <= 64;
  switch (opcode_of(instruction)) {
  case LLVMPHI:
    return of_phi(w, instruction);
  case LLVMCall:
    return of_call(w, instruction);
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return per_lane;
  case LLVMLoad:
    return of_operands(w, instruction,
                       is_in_parameter(w, address_operand(instruction)) ? PER_BLOCK : PER_WARP);
  case LLVMStore:
  case LLVMFence:
    return of_operands(w, instruction, PER_WARP);
  case LLVMICmp:
    return of_comparison(w, instruction);
  case LLVMGetElementPtr:
    return of_address(w, instruction);
  case LLVMSelect:
    return of_selection(w, instruction);
  case LLVMFreeze:
    return operand_form(w, instruction, 0);
  default:
    if (steps && LLVMIsABinaryOperator(instruction))
      return of_binary(w, instruction);
    if (steps && LLVMIsACastInst(instruction))
      return of_cast(w, instruction);
    return of_operands(w, instruction, PER_BLOCK);
  }
}

static bool update(Wide *w, LLVMValueRef instruction) {
  Form now = of_instruction(w, instruction), *old = map_get(&w->forms, instruction);
  if (now.spread == PER_LANE || now.stride > LARGEST_STRIDE || now.stride < -LARGEST_STRIDE ||
      (old && old->spread == PER_LANE))
    now = per_lane;
  bool changed = !old || old->spread != now.spread || old->stride != now.stride ||
                 old->scale != now.scale || old->zeros != now.zeros ||
                 old->counts_width != now.counts_width || old->narrow_holder != now.narrow_holder;
  if (!old)
    map_put(&w->forms, instruction, old = NEW(Form, 1));
  *old = now;
  return changed;
}

static void settle(Wide *w, unsigned row_bits) {
  const List *instructions = &w->kernel->instructions;
  w->row_bits = row_bits;
  w->aligned_rows = false;
  w->forms = (Map){0};
  w->by_row = NEW(Arrival, w->function->blocks.count);
  w->by_warp = NEW(Arrival, w->function->blocks.count);
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < instructions->count; i++)
      if (!LLVMIsATerminatorInst(instructions->items[i]))
        changed |= update(w, instructions->items[i]);
    changed |= find_arrivals(w, w->by_row, PER_ROW);
    changed |= find_arrivals(w, w->by_warp, PER_WARP);
  }
}

/* A kernel that cuts its own rows, as with threadIdx.x / 16, does better with rows of that length.
 */
void find_forms(Wide *w) {
  enum { WARP_BITS = 5, SHORTEST_BITS = 3 };
  unsigned best = WARP_BITS;
  double lowest = 0;
  bool any_scattered = true;
  for (unsigned bits = WARP_BITS; bits >= SHORTEST_BITS && any_scattered; bits--) {
    settle(w, bits);
    any_scattered = false;
    double cost = cost_of_accesses(w, &any_scattered);
    if (bits == WARP_BITS || cost < lowest) {
      best = bits;
      lowest = cost;
    }
    any_scattered &= !w->whole_rows;
  }
  if (w->row_bits != best)
    settle(w, best);
}
