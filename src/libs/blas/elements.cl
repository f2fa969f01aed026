/* Numbers, and reading and writing them through views. The build defines WIDE and COMPLEX for the
 * type that is computed in. When every view is dense it also gives their storage types, which
 * leaves only the address arithmetic. */
#define PLAIN (C_TYPE >= 0)

#if WIDE
typedef double real;
typedef double2 real2;
typedef double4 real4;
#else
typedef float real;
typedef float2 real2;
typedef float4 real4;
#endif

#if COMPLEX
typedef real2 number;
CS_FUNCTION number from_parts(real re, real im) { return (real2)(re, im); }
CS_FUNCTION real2 parts(number z) { return z; }
CS_FUNCTION number times(number a, number b) {
  return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
/* Scaled, so that the divisor's square cannot overflow. */
CS_FUNCTION number over(number a, number b) {
  real scale = fabs(b.x) + fabs(b.y);
  b /= scale;
  return times(a / scale, (real2)(b.x, -b.y)) / (b.x * b.x + b.y * b.y);
}
#else
typedef real number;
CS_FUNCTION number from_parts(real re, real im) { return re; }
CS_FUNCTION real2 parts(number x) { return (real2)(x, 0); }
CS_FUNCTION number times(number a, number b) { return a * b; }
CS_FUNCTION number over(number a, number b) { return a / b; }
#endif

CS_FUNCTION number conjugate(number z) { return from_parts(parts(z).x, -parts(z).y); }
CS_FUNCTION bool is_zero(number z) { return parts(z).x == 0 && parts(z).y == 0; }

/* A real factor must not turn one infinite part into two NaNs. */
CS_FUNCTION number scaled(number factor, number z) {
  return parts(factor).y == 0 ? parts(factor).x * z : times(factor, z);
}

/* The 8-bit floats: `bits` of fraction, and the exponent's bias. They saturate. */
CS_FUNCTION float from_fp8(uint code, int bits, int bias) {
  const int exponent = (code & 0x7f) >> bits, fraction = code & ((1 << bits) - 1);
  float size =
      ldexp((float)(fraction + (exponent ? 1 << bits : 0)), max(exponent, 1) - bias - bits);
  if ((code & 0x7f) >= (bits == 3 ? 0x7f : 0x7c))
    size = fraction ? NAN : INFINITY;
  return code & 0x80 ? -size : size;
}

CS_FUNCTION uchar to_fp8(float x, int bits, int bias) {
  const float size = fmin(fabs(x), bits == 3 ? 448.f : 57344.f);
  const int exponent = max(ilogb(size), 1 - bias);
  const int code = ((exponent + bias - 1) << bits) + (int)rint(ldexp(size, bits - exponent));
  return isnan(x) ? 0x7f : code | as_uint(x) >> 31 << 7;
}

CS_FUNCTION number load(__global const void *data, long at, int type) {
  switch (type) {
  case CUDA_R_16F:
    return from_parts(vload_half(at, (__global const half *)data), 0);
  case CUDA_R_16BF:
    return from_parts(as_float((uint)((__global const ushort *)data)[at] << 16), 0);
  case CUDA_R_8F_E4M3:
    return from_parts(from_fp8(((__global const uchar *)data)[at], 3, 7), 0);
  case CUDA_R_8F_E5M2:
    return from_parts(from_fp8(((__global const uchar *)data)[at], 2, 15), 0);
  case CUDA_R_8I:
    return from_parts(((__global const char *)data)[at], 0);
  case CUDA_R_32I:
    return from_parts(((__global const int *)data)[at], 0);
  case CUDA_R_32F:
    return from_parts(((__global const float *)data)[at], 0);
  case CUDA_R_64F:
    return from_parts(((__global const real *)data)[at], 0);
  default:
    return ((__global const number *)data)[at];
  }
}

CS_FUNCTION void store(__global void *data, long at, int type, number value) {
  const real re = parts(value).x;
  const uint bits = as_uint((float)re);
  switch (type) {
  case CUDA_R_16F:
    vstore_half_rte((float)re, at, (__global half *)data);
    break;
  case CUDA_R_16BF:
    ((__global ushort *)data)[at] = isnan(re) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    break;
  case CUDA_R_8F_E4M3:
    ((__global uchar *)data)[at] = to_fp8((float)re, 3, 7);
    break;
  case CUDA_R_8F_E5M2:
    ((__global uchar *)data)[at] = to_fp8((float)re, 2, 15);
    break;
  case CUDA_R_8I:
    ((__global char *)data)[at] = convert_char_sat_rte(re);
    break;
  case CUDA_R_32I:
    ((__global int *)data)[at] = (int)(long)re;
    break;
  case CUDA_R_32F:
    ((__global float *)data)[at] = (float)re;
    break;
  case CUDA_R_64F:
    ((__global real *)data)[at] = re;
    break;
  default:
    ((__global number *)data)[at] = value;
  }
}

CS_FUNCTION number scalar(cs_scalar_value value, __global const void *on_device) {
#if WIDE
  number z = from_parts(as_double(value.wide_bits[0]), as_double(value.wide_bits[1]));
#else
  number z = from_parts(value.single[0], value.single[1]);
#endif
  if (on_device)
    z = load(CS_GUARDED((__global const uchar *)on_device), 0, value.type);
  return value.conjugated ? conjugate(z) : z;
}

/* These two take positions in the whole matrix; the others, in the window. */
CS_FUNCTION bool in_band(const cs_view *v, long i, long j) {
  return i - j <= v->below && j - i <= v->above;
}

CS_FUNCTION long place(const cs_view *v, long i, long j, long batch) {
  const long low = min(i, j), high = max(i, j);
  if (!PLAIN && v->flags & CS_PACKED_UPPER)
    return low + high * (high + 1) / 2;
  if (!PLAIN && v->flags & CS_PACKED_LOWER)
    return high + low * (2L * v->order - low - 1) / 2;
  return v->origin + i * v->row_step + j * v->column_step + batch * v->batch_step;
}

CS_FUNCTION bool is_stored(const cs_view *v, long i, long j) {
  return PLAIN || in_band(v, i + v->first_row, j + v->first_column);
}

CS_FUNCTION number get(const cs_view *v, __global const void *data, long i, long j, long batch) {
  i += v->first_row, j += v->first_column;
  if (PLAIN)
    return load(data, place(v, i, j, batch), v->type);
  const bool across = !in_band(v, i, j);
  if (across && !(v->flags & CS_MIRRORED && in_band(v, j, i)))
    return from_parts(0, 0);
  if (i == j && v->flags & CS_UNIT)
    return from_parts(1, 0);
  number z = load(data, place(v, across ? j : i, across ? i : j, batch), v->type);
  if (v->flags & CS_HERMITIAN)
    z = i == j ? from_parts(parts(z).x, 0) : across ? conjugate(z) : z;
  return v->flags & CS_CONJUGATED ? conjugate(z) : z;
}

CS_FUNCTION void put(const cs_view *v, __global void *data, long i, long j, long batch, number z) {
  i += v->first_row, j += v->first_column;
  store(data, place(v, i, j, batch), v->type,
        !PLAIN && i == j && v->flags & CS_HERMITIAN ? from_parts(parts(z).x, 0) : z);
}

CS_FUNCTION cs_job as_built(cs_job job) {
  if (PLAIN)
    job.a.type = A_TYPE, job.b.type = B_TYPE, job.c.type = C_TYPE;
  return job;
}
