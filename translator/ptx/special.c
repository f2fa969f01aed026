/* Special registers. Those that describe the hardware describe a machine that CUDA allows, on
 * which every block runs on multiprocessor 0 and a warp's slot is its number in the block. */
#include "translator/ptx/lower.h"

LLVMValueRef ptx_lane(ptx_state *s) { return ptx_call_pure(s, "__cs_lane", ptx_int(s, 32), NULL); }

enum { THREAD = 0, BLOCK_SIZE = 3, BLOCK = 6, GRID_SIZE = 9 };

static LLVMValueRef geometry(ptx_state *s, int which) {
  static const char *const names[] = {"tid", "ntid", "ctaid", "nctaid"};
  const char *name = format("llvm.nvvm.read.ptx.sreg.%s.%c", names[which / 3], "xyz"[which % 3]);
  return ptx_call_pure(s, name, ptx_int(s, 32), NULL);
}

LLVMValueRef ptx_block_threads(ptx_state *s) {
  LLVMValueRef plane = ptx_op(s, LLVMMul, geometry(s, BLOCK_SIZE), geometry(s, BLOCK_SIZE + 1));
  return ptx_op(s, LLVMMul, plane, geometry(s, BLOCK_SIZE + 2));
}

static LLVMValueRef lane_id(ptx_state *s, int unused) {
  (void)unused;
  return ptx_lane(s);
}

static LLVMValueRef warp_id(ptx_state *s, int unused) {
  (void)unused;
  LLVMValueRef rank = geometry(s, THREAD + 2);
  for (int axis = 1; axis >= 0; axis--) {
    rank = ptx_op(s, LLVMMul, rank, geometry(s, BLOCK_SIZE + axis));
    rank = ptx_op(s, LLVMAdd, rank, geometry(s, THREAD + axis));
  }
  return ptx_op_number(s, LLVMLShr, rank, 5);
}

static LLVMValueRef lanes_from(ptx_state *s, int pattern) {
  return ptx_op(s, LLVMShl, ptx_word(s, (uint32_t)pattern), ptx_lane(s));
}

static LLVMValueRef lanes_before(ptx_state *s, int pattern) {
  return ptx_not(s, lanes_from(s, pattern));
}

static LLVMValueRef constant(ptx_state *s, int value) { return ptx_word(s, (uint32_t)value); }

static LLVMValueRef clock_from(ptx_state *s, int first_bit) {
  return ptx_op_number(s, LLVMLShr, ptx_call(s, "__cs_clock", ptx_int(s, 64), NULL), first_bit);
}

static LLVMValueRef timer_from(ptx_state *s, int first_bit) {
  return ptx_op_number(s, LLVMLShr, ptx_call(s, "__cs_timer", ptx_int(s, 64), NULL), first_bit);
}

static LLVMValueRef dynamic_shared(ptx_state *s, int unused) {
  (void)unused;
  return ptx_call_pure(s, "__cs_dynamic_shared_bytes", ptx_int(s, 32), NULL);
}

const ptx_special ptx_specials[] = {
    {"%tid", geometry, THREAD, true},
    {"%ntid", geometry, BLOCK_SIZE, true},
    {"%ctaid", geometry, BLOCK, true},
    {"%nctaid", geometry, GRID_SIZE, true},
    {"%laneid", lane_id, 0, false},
    {"%warpid", warp_id, 0, false},
    {"%nwarpid", constant, 64, false},
    {"%smid", constant, 0, false},
    {"%nsmid", constant, 1, false},
    {"%lanemask_eq", lanes_from, 1, false},
    {"%lanemask_ge", lanes_from, -1, false},
    {"%lanemask_gt", lanes_from, -2, false},
    {"%lanemask_lt", lanes_before, -1, false},
    {"%lanemask_le", lanes_before, -2, false},
    {"%clock", clock_from, 0, false},
    {"%clock_hi", clock_from, 32, false},
    {"%clock64", clock_from, 0, false},
    {"%globaltimer", timer_from, 0, false},
    {"%globaltimer_lo", timer_from, 0, false},
    {"%globaltimer_hi", timer_from, 32, false},
    {"%dynamic_smem_size", dynamic_shared, 0, false},
    {0},
};

LLVMValueRef ptx_special_register(ptx_state *s, const ptx_term *term) {
  int axis = term->selector.length ? ptx_find_word("x y z", term->selector) : 0;
  for (const ptx_special *special = ptx_specials; special->name && axis >= 0; special++)
    if (ptx_text_is(term->name, special->name) && special->has_axes == (term->selector.length > 0))
      return special->read(s, special->argument + axis);
  return NULL;
}
