/* All that follows a product of cuBLASLt, in one pass. A holds the product, B the matrix to add,
 * and C takes the result. The build defines STEPS. */
#ifdef WANT_finish_product

CS_FUNCTION real factor_at(__global const float *scale) { return scale ? *CS_GUARDED(scale) : 1; }

/* Sizes are in the order of their bits. */
CS_FUNCTION void note_size(volatile __global uint *largest, real x) {
  const uint bits = as_uint(fabs((float)x));
  if (largest && bits > *largest)
    atomic_max(largest, bits);
}

/* GELU's approximation by tanh is x times this. */
CS_FUNCTION real gate(real x) { return 1 / (1 + exp(-1.5957691f * (x + 0.044715f * x * x * x))); }

CS_FUNCTION real gelu_slope(real x) {
  const real g = gate(x);
  return g + x * g * (1 - g) * 1.5957691f * (1 + 0.134145f * x * x);
}

__kernel void finish_product(OPERANDS, cs_epilogue more, __global const void *bias,
                             __global uchar *aux, __global const float *a_scale,
                             __global const float *b_scale, __global const float *c_scale,
                             __global const float *d_scale, __global const float *aux_scale,
                             __global uint *d_largest, __global uint *aux_largest) {
  job = as_built(job);
  const real product_scale = factor_at(a_scale) * factor_at(b_scale);
  /* A work-item takes a whole byte of ReLU's mask. */
  const int run = STEPS & CS_MASK_ONLY ? 8 : 1;
  FOR_EACH(batch, job.batches, 2) FOR_EACH(j, job.n, 1) FOR_EACH(first, (job.m - 1) / run + 1, 0) {
    uint mask = 0;
    for (long i = first * run; i < first * run + run && i < job.m; i++) {
      const number alpha = STEPS & CS_ALPHAS ? get(&more.factors, alpha_data, i, 0, batch)
                                             : scalar(job.alpha, alpha_data);
      const number beta =
          STEPS & CS_BETAS ? get(&more.factors, beta_data, i, 0, 0) : scalar(job.beta, beta_data);
      number z = from_parts(0, 0);
      if (!is_zero(alpha))
        z = scaled(alpha * product_scale, get(&job.a, a, i, j, batch));
      if (!is_zero(beta))
        z += scaled(beta * factor_at(c_scale), get(&job.b, b, i, j, batch));
      if (STEPS & CS_BIAS)
        z += get(&more.bias, bias, i, 0, batch);
      const real x = parts(z).x;
      const long at = place(&more.aux, i, j, batch);
      mask |= (x > 0) << (i % 8);
      if (STEPS & CS_MASK_ONLY) {
        aux[at / 8] = mask;
        continue;
      }
      if (STEPS & CS_GELU && STEPS & CS_AUX) {
        note_size(aux_largest, x);
        store(aux, at, more.aux.type, z * factor_at(aux_scale));
      }
      if (STEPS & CS_RELU ? x < 0 : STEPS & CS_RELU_SLOPE && !(aux[at / 8] >> at % 8 & 1))
        z = from_parts(0, 0);
      if (STEPS & CS_GELU)
        z *= gate(x);
      if (STEPS & CS_GELU_SLOPE)
        z *= gelu_slope(parts(load(aux, at, more.aux.type)).x * factor_at(aux_scale));
      if (STEPS & CS_ROW_SUMS)
        put(&job.a, a, i, j, batch, z);
      note_size(d_largest, parts(z).x);
      put(&job.c, c, i, j, batch, z * factor_at(d_scale));
    }
  }
}
#endif
