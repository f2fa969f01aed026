/* What the lanes of a warp agree on. Where blockDim.x is a multiple of 32, threadIdx.x is a
 * multiple of 32 plus the lane. So is its sum with another such multiple, and whatever drops the
 * low five bits of that is the same for the whole warp. It follows expressions, and no phi. */
#include "divergence.h"

enum { WARP = 32, LANE_BITS = 5, DEPTH = 8 };

static LLVMValueRef left(LLVMValueRef value) { return LLVMGetOperand(value, 0); }
static LLVMValueRef right(LLVMValueRef value) { return LLVMGetOperand(value, 1); }

static bool ends_in(LLVMValueRef value, uint64_t low_bits) {
  return LLVMIsAConstantInt(value) && constant_word(value, 0) % WARP == low_bits;
}

static bool shifts_past_lane(LLVMValueRef shift) {
  return LLVMIsAConstantInt(right(shift)) && constant_word(right(shift), 0) >= LANE_BITS;
}

static bool keeps_lane_bits(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  return (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc) &&
         integer_bits(LLVMTypeOf(value)) > LANE_BITS &&
         integer_bits(LLVMTypeOf(left(value))) > LANE_BITS;
}

/* The same multiple of 32 in every lane. */
static bool is_multiple(const Map *varying, LLVMValueRef value, int depth) {
  if (!depth-- || map_get(varying, value))
    return false;
  switch (opcode_of(value)) {
  case LLVMMul:
  case LLVMAnd:
    return is_multiple(varying, left(value), depth) || is_multiple(varying, right(value), depth);
  case LLVMAdd:
  case LLVMSub:
  case LLVMOr:
    return is_multiple(varying, left(value), depth) && is_multiple(varying, right(value), depth);
  case LLVMShl:
    return shifts_past_lane(value) || is_multiple(varying, left(value), depth);
  default:
    return ends_in(value, 0) || is_call_of(value, SPECIAL_REGISTER "ntid.x") ||
           (keeps_lane_bits(value) && is_multiple(varying, left(value), depth));
  }
}

/* Such a multiple, plus the lane. */
static bool counts_lanes(const Map *varying, LLVMValueRef value, int depth) {
  if (!depth--)
    return false;
  switch (opcode_of(value)) {
  case LLVMAdd:
  case LLVMOr:
    return (counts_lanes(varying, left(value), depth) &&
            is_multiple(varying, right(value), DEPTH)) ||
           (is_multiple(varying, left(value), DEPTH) && counts_lanes(varying, right(value), depth));
  case LLVMAnd:
    return ends_in(right(value), WARP - 1) && counts_lanes(varying, left(value), depth);
  default:
    return is_call_of(value, SPECIAL_REGISTER "tid.x") ||
           (keeps_lane_bits(value) && counts_lanes(varying, left(value), depth));
  }
}

/* Does `low < high` divide the threads between two warps? */
static bool parts_warps(const Map *varying, LLVMValueRef low, LLVMValueRef high) {
  return (counts_lanes(varying, low, DEPTH) && is_multiple(varying, high, DEPTH)) ||
         (ends_in(low, WARP - 1) && counts_lanes(varying, high, DEPTH));
}

static bool compares_warps(const Map *varying, LLVMValueRef comparison) {
  switch (LLVMGetICmpPredicate(comparison)) {
  case LLVMIntULT:
  case LLVMIntSLT:
  case LLVMIntUGE:
  case LLVMIntSGE:
    return parts_warps(varying, left(comparison), right(comparison));
  case LLVMIntEQ:
  case LLVMIntNE:
    return false;
  default:
    return parts_warps(varying, right(comparison), left(comparison));
  }
}

static bool broadcasts(const Map *varying, LLVMValueRef call) {
  if (is_call_of(call, "__cs_ballot"))
    return !map_get(varying, left(call));
  if (is_call_of(call, "__cs_shuffle_idx"))
    return !map_get(varying, LLVMGetOperand(call, 2)) &&
           LLVMIsAConstantInt(LLVMGetOperand(call, 3)) &&
           constant_word(LLVMGetOperand(call, 3), 0) == WARP - 1;
  return is_call_of(call, SPECIAL_REGISTER "tid.y") || is_call_of(call, SPECIAL_REGISTER "tid.z");
}

bool tells_lane(LLVMValueRef value) {
  if (opcode_of(value) == LLVMAnd && ends_in(right(value), WARP - 1))
    value = left(value);
  return is_call_of(value, SPECIAL_REGISTER "tid.x") || is_call_of(value, "__cs_lane");
}

bool is_warp_uniform(const Map *varying, LLVMValueRef value) {
  switch (opcode_of(value)) {
  case LLVMLShr:
  case LLVMAShr:
    return shifts_past_lane(value) && counts_lanes(varying, left(value), DEPTH);
  case LLVMUDiv:
  case LLVMAnd:
    return counts_lanes(varying, left(value), DEPTH) && is_multiple(varying, right(value), DEPTH);
  case LLVMICmp:
    return compares_warps(varying, value);
  default:
    return broadcasts(varying, value);
  }
}
