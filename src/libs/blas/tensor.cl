/* Products of halves or bfloat16 on NVIDIA's tensor cores, summed in floats, with the terms of
 * tiles.cl. The operands' lines are aligned to 16 bytes, which is a chunk. STAGES slices are on
 * their way to shared memory at once, and a warp sums OWN_M x OWN_N elements.
 *
 * The instruction's first operand is our B, so that a lane's pairs of results lie down a column. */
#ifdef WANT_multiply_tensor
#define ITEMS (TILE_M / OWN_M * (TILE_N / OWN_N) * 32)
#define STAGE_BYTES ((TILE_M + TILE_N) * TILE_K * 2)
#define K_STEPS (TILE_K / 16)
#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

/* The byte at which a chunk lies, in a slice whose rows have `width` of them. Chunks trade places
 * so that the same one of eight rows covers every bank. */
CS_FUNCTION uint chunk_at(uint row, uint chunk, uint width) {
  return (row * width + (chunk ^ (width < 8 ? row * width / 8 % width : row % 8))) * 16;
}

/* The chunks of a slice that one work-item copies. They are `rows` apart. */
typedef struct {
  __global const ushort *first, *next;
  long ld;
  int near, far, rows, width, lines;
  bool along;
} copier;

CS_FUNCTION copier copier_of(__global const ushort *first, long ld, int lines, int tile,
                             bool along) {
  const int width = (along ? TILE_K : tile) / 8;
  const int near = get_local_id(0) % width * 8, far = get_local_id(0) / width;
  return (copier){first, first + far * ld + near, ld, near, far, ITEMS / width, width, lines,
                  along};
}

/* What lies outside the matrix becomes zeros. */
CS_FUNCTION void copy_slice(copier *from, int tile, uint slice, int depth, bool whole) {
  const int near = (from->along ? depth : from->lines) - from->near;
  const int far = (from->along ? from->lines : depth) - from->far;
  EACH(q, tile * TILE_K / 8 / ITEMS) {
    const uint to = slice + chunk_at(from->far + q * from->rows, from->near / 8, from->width);
    __global const ushort *source = from->next + q * from->rows * from->ld;
    const int bytes = q * from->rows < far ? 2 * clamp(near, 0, 8) : 0;
    if (whole)
      __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;"
                       :
                       : "r"(to), "l"((ulong)source));
    else
      __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                       :
                       : "r"(to), "l"((ulong)(bytes ? source : from->first)), "r"(bytes));
  }
  from->next += from->along ? TILE_K : TILE_K * from->ld;
}

CS_FUNCTION void copy_stage(copier *a, copier *b, uint stage, int depth) {
  if (a->lines >= TILE_M && b->lines >= TILE_N && depth >= TILE_K) {
    copy_slice(a, TILE_M, stage, depth, true);
    copy_slice(b, TILE_N, stage + TILE_M * TILE_K * 2, depth, true);
  } else if (depth > 0) {
    copy_slice(a, TILE_M, stage, depth, false);
    copy_slice(b, TILE_N, stage + TILE_M * TILE_K * 2, depth, false);
  }
  __asm__ volatile("cp.async.commit_group;");
}

/* Loads 16 lines that are 16 deep, as four squares. With `deep_first` the second square lies deeper
 * than the first, and otherwise beside it. */
CS_FUNCTION void load_squares(uint *to, uint slice, int tile, bool along, uint line, uint k,
                              bool deep_first) {
  const uint lane = get_local_id(0) % 32, odd = lane & 8, late = lane / 16 * 8;
  line += deep_first ? late : odd, k += deep_first ? odd : late;
  if (along)
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "r"(slice + chunk_at(line + lane % 8, k / 8, TILE_K / 8)));
  else
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "r"(slice + chunk_at(k + lane % 8, line / 8, tile / 8)));
}

typedef struct {
  uint a[OWN_M / 16][4], b[OWN_N / 16][4];
} fragments;

CS_FUNCTION void load_fragments(fragments *f, uint stage, uint i, uint j, uint k) {
  EACH(y, OWN_N / 16) {
    load_squares(f->b[y], stage + TILE_M * TILE_K * 2, TILE_N, B_ALONG, j + 16 * y, k, false);
  }
  EACH(x, OWN_M / 16) { load_squares(f->a[x], stage, TILE_M, A_ALONG, i + 16 * x, k, true); }
}

#define MMA(type)                                                                                  \
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 "                  \
                   "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"               \
                   : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])                        \
                   : "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]), "r"(a[0]), "r"(a[1]))

CS_FUNCTION void add_products(float *sum, const uint *a, const uint *b) {
  if (SOURCE_TYPE == CUDA_R_16F)
    MMA("f16");
  else
    MMA("bf16");
}

CS_FUNCTION void store_pair(__global void *c, long at, float low, float high) {
  uint word;
  if (TARGET_TYPE == CUDA_R_16F)
    __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
  else
    __asm__("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
  if (TARGET_TYPE == CUDA_R_32F)
    *(__global float2 *)((__global float *)c + at) = (float2)(low, high);
  else
    *(__global uint *)((__global ushort *)c + at) = word;
}

/* Waits for all but the last few slices, and for the other warps to leave the one before. */
CS_FUNCTION void await_slice(void) {
  __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 2));
  __asm__ volatile("bar.sync 0;");
}

__kernel void multiply_tensor(OPERANDS) {
  const tile_corner tile = corner_of_tile(job.m, job.n);
  const long batch = get_group_id(1) + get_group_id(2) * get_num_groups(1);
  if (batch >= job.batches)
    return;
  __local uint4 room[STAGES * STAGE_BYTES / 16] __attribute__((aligned(128)));
  const uint stages = (uint)(ulong)room;
  const float alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  copier from_a =
      copier_of((__global const ushort *)a + window_place(&job.a, tile.i, 0, batch),
                A_ALONG ? job.a.row_step : job.a.column_step, job.m - tile.i, TILE_M, A_ALONG);
  copier from_b =
      copier_of((__global const ushort *)b + window_place(&job.b, 0, tile.j, batch),
                B_ALONG ? job.b.column_step : job.b.row_step, job.n - tile.j, TILE_N, B_ALONG);
  const uint lane = get_local_id(0) % 32, warp = (uint)get_local_id(0) / 32 % (ITEMS / 32);
  const uint i = warp % (TILE_M / OWN_M) * OWN_M, j = warp / (TILE_M / OWN_M) * OWN_N;

  float sums[OWN_N / 16][OWN_M / 8][4];
  EACH(y, OWN_N / 16) EACH(x, OWN_M / 8) EACH(e, 4) { sums[y][x][e] = 0; }
  int depth = alpha == 0 ? 0 : depth_of(&job, batch);
  EACH(s, STAGES) { copy_stage(&from_a, &from_b, stages + s * STAGE_BYTES, depth - s * TILE_K); }
  __asm__ volatile("cp.async.wait_group %0;" : : "n"(STAGES - 1));
  __asm__ volatile("bar.sync 0;");
  /* Fragments are loaded a step ahead, so a slice's place is free before its last step. */
  fragments now, next;
  load_fragments(&now, stages, i, j, 0);
#pragma unroll 1
  for (uint stage = stages; depth > 0; depth -= TILE_K)
    EACH(step, K_STEPS) {
      if (step == K_STEPS - 1) {
        await_slice();
        copy_stage(&from_a, &from_b, stage, depth - STAGES * TILE_K);
        stage = stage == stages + (STAGES - 1) * STAGE_BYTES ? stages : stage + STAGE_BYTES;
      }
      load_fragments(&next, stage, i, j, (step + 1) % K_STEPS * 16);
      EACH(y, OWN_N / 16) EACH(x, OWN_M / 8) {
        add_products(sums[y][x], now.a[x / 2] + x % 2 * 2, now.b[y]);
      }
      now = next;
    }

  const int row = tile.i + i + lane % 4 * 2, column = tile.j + j + lane / 4;
  const long first = window_place(&job.c, row, column, batch);
  const int rows = job.m - row, columns = job.n - column, size = TARGET_TYPE == CUDA_R_32F ? 4 : 2;
#define PLACE(y, x, e) (first + (16 * (y) + (e) / 2 * 8) * job.c.column_step + 8 * (x) + (e) % 2)
#define INSIDE(y, x, e) ((8 * (x) + (e) % 2 < rows) & (16 * (y) + (e) / 2 * 8 < columns))
  EACH(y, OWN_N / 16) EACH(x, OWN_M / 8) EACH(e, 4) { sums[y][x][e] *= alpha; }
  if (beta != 0)
    EACH(y, OWN_N / 16) EACH(x, OWN_M / 8) EACH(e, 4) {
      sums[y][x][e] += beta * (INSIDE(y, x, e) ? load(c, PLACE(y, x, e), TARGET_TYPE) : 0);
    }
  if (INSIDE(OWN_N / 16 - 1, OWN_M / 8 - 1, 3) && job.c.column_step % 2 == 0 &&
      ((ulong)c / size + first) % 2 == 0) {
    EACH(y, OWN_N / 16) EACH(x, OWN_M / 8) EACH(e, 2) {
      store_pair(c, PLACE(y, x, 2 * e), sums[y][x][2 * e], sums[y][x][2 * e + 1]);
    }
    return;
  }
  EACH(y, OWN_N / 16) EACH(x, OWN_M / 8) EACH(e, 4) {
    if (INSIDE(y, x, e))
      store(c, PLACE(y, x, e), TARGET_TYPE, sums[y][x][e]);
  }
}
#endif
