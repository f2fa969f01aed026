/* Special registers. Those that describe the hardware describe a machine that CUDA allows, on
 * which every block runs on multiprocessor 0 and a warp's slot is its number in the block. */
#include "translator/ptx/lower.h"

LLVMValueRef ptx_lane(ptx_state *s) { return ptx_call_pure(s, "__cs_lane", ptx_int(s, 32), NULL); }

static LLVMValueRef geometry(ptx_state *s, const char *name, char axis) {
  return ptx_call_pure(s, format("llvm.nvvm.read.ptx.sreg.%s.%c", name, axis), ptx_int(s, 32),
                       NULL);
}

static LLVMValueRef lane_id(ptx_state *s, int unused) {
  (void)unused;
  return ptx_lane(s);
}

static LLVMValueRef warp_id(ptx_state *s, int unused) {
  (void)unused;
  LLVMValueRef rank = geometry(s, "tid", 'z');
  for (const char *axis = "yx"; *axis; axis++)
    rank = ptx_op(s, LLVMAdd, ptx_op(s, LLVMMul, rank, geometry(s, "ntid", *axis)),
                  geometry(s, "tid", *axis));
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

static LLVMValueRef dynamic_shared(ptx_state *s, int unused) {
  (void)unused;
  return ptx_call_pure(s, "__cs_dynamic_shared_bytes", ptx_int(s, 32), NULL);
}

static const struct {
  const char *name;
  LLVMValueRef (*read)(ptx_state *, int);
  int argument;
} specials[] = {
    {"%laneid", lane_id, 0},
    {"%warpid", warp_id, 0},
    {"%nwarpid", constant, 64},
    {"%smid", constant, 0},
    {"%nsmid", constant, 1},
    {"%lanemask_eq", lanes_from, 1},
    {"%lanemask_ge", lanes_from, -1},
    {"%lanemask_gt", lanes_from, -2},
    {"%lanemask_lt", lanes_before, -1},
    {"%lanemask_le", lanes_before, -2},
    {"%clock", clock_from, 0},
    {"%clock_hi", clock_from, 32},
    {"%clock64", clock_from, 0},
    {"%globaltimer", clock_from, 0},
    {"%globaltimer_lo", clock_from, 0},
    {"%globaltimer_hi", clock_from, 32},
    {"%dynamic_smem_size", dynamic_shared, 0},
};

LLVMValueRef ptx_special_register(ptx_state *s, const ptx_term *term) {
  if (ptx_find_word("%tid %ntid %ctaid %nctaid", term->name) >= 0 &&
      ptx_find_word("x y z", term->selector) >= 0)
    return geometry(s, format("%.*s", PTX_TEXT(term->name)) + 1, *term->selector.start);
  for (size_t i = 0; i < COUNT_OF(specials) && !term->selector.length; i++)
    if (ptx_text_is(term->name, specials[i].name))
      return specials[i].read(s, specials[i].argument);
  return NULL;
}
