// PTX's matrix instructions, against the layouts that its manual gives. The inputs are small
// integers, so that every sum is exact.
#include "../support/check.cuh"

#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum Type { F16, BF16, TF32, F32, F64, S32, S8, U8, S4, U4, B1 };
enum Mode { PLAIN, SATURATE, AND, XOR, ROW_COL, COL_ROW, ROW_ROW };
constexpr int bits_of[] = {16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1};

// A lane's operands. Each takes as many words as it needs.
struct Lane {
  unsigned long long a[8], b[4], c[4], d[4];
};

#define WORDS(name) (reinterpret_cast<unsigned *>(own.name))
#define OUT(i) "=r"(WORDS(d)[i])
#define IN(name, i) "r"(WORDS(name)[i])
#define IN4(name) IN(name, 0), IN(name, 1), IN(name, 2), IN(name, 3)
// D is %0 to %7, A starts at %8, B at %12 and C at %14.
#define ON_WORDS(text)                                                                             \
  asm volatile("mma.sync.aligned." text ";"                                                        \
               : OUT(0), OUT(1), OUT(2), OUT(3), OUT(4), OUT(5), OUT(6), OUT(7)                    \
               : IN4(a), IN(b, 0), IN(b, 1), IN4(c), IN(c, 4), IN(c, 5), IN(c, 6), IN(c, 7))
#define D2 " {%0,%1},"
#define D4 " {%0,%1,%2,%3},"
#define D8 " {%0,%1,%2,%3,%4,%5,%6,%7},"
#define AB11 "{%8},{%12},"
#define AB21 "{%8,%9},{%12},"
#define AB22 "{%8,%9},{%12,%13},"
#define AB42 "{%8,%9,%10,%11},{%12,%13},"
#define C2 "{%14,%15}"
#define C4 "{%14,%15,%16,%17}"
#define C8 "{%14,%15,%16,%17,%18,%19,%20,%21}"
#define LONG(name, i) "l"(own.name[i])
#define LONG4(name, i) LONG(name, i), LONG(name, (i) + 1), LONG(name, (i) + 2), LONG(name, (i) + 3)
#define ON_DOUBLES(text)                                                                           \
  asm volatile("mma.sync.aligned." text ";"                                                        \
               : "=l"(own.d[0]), "=l"(own.d[1]), "=l"(own.d[2]), "=l"(own.d[3])                    \
               : LONG4(a, 0), LONG4(a, 4), LONG4(b, 0), LONG4(c, 0))

// FORM(m, k, D, A, B, C, mode, instruction)
#define FORMS(FORM)                                                                                \
  FORM(16, 8, F32, F16, F16, F32, PLAIN, ON_WORDS("m16n8k8.row.col.f32.f16.f16.f32" D4 AB21 C4))   \
  FORM(16, 16, F32, F16, F16, F32, PLAIN, ON_WORDS("m16n8k16.row.col.f32.f16.f16.f32" D4 AB42 C4)) \
  FORM(16, 8, F16, F16, F16, F16, PLAIN, ON_WORDS("m16n8k8.row.col.f16.f16.f16.f16" D2 AB21 C2))   \
  FORM(16, 16, F16, F16, F16, F16, PLAIN, ON_WORDS("m16n8k16.row.col.f16.f16.f16.f16" D2 AB42 C2)) \
  FORM(16, 16, F32, BF16, BF16, F32, PLAIN,                                                        \
       ON_WORDS("m16n8k16.row.col.f32.bf16.bf16.f32" D4 AB42 C4))                                  \
  FORM(16, 4, F32, TF32, TF32, F32, PLAIN,                                                         \
       ON_WORDS("m16n8k4.row.col.f32.tf32.tf32.f32" D4 AB21 C4))                                   \
  FORM(16, 8, F32, TF32, TF32, F32, PLAIN,                                                         \
       ON_WORDS("m16n8k8.row.col.f32.tf32.tf32.f32" D4 AB42 C4))                                   \
  FORM(8, 16, S32, U8, S8, S32, PLAIN, ON_WORDS("m8n8k16.row.col.s32.u8.s8.s32" D2 AB11 C2))       \
  FORM(16, 16, S32, S8, U8, S32, SATURATE,                                                         \
       ON_WORDS("m16n8k16.row.col.satfinite.s32.s8.u8.s32" D4 AB21 C4))                            \
  FORM(16, 32, S32, S8, S8, S32, PLAIN, ON_WORDS("m16n8k32.row.col.s32.s8.s8.s32" D4 AB42 C4))     \
  FORM(16, 64, S32, S4, U4, S32, PLAIN, ON_WORDS("m16n8k64.row.col.s32.s4.u4.s32" D4 AB42 C4))     \
  FORM(8, 128, S32, B1, B1, S32, XOR,                                                              \
       ON_WORDS("m8n8k128.row.col.s32.b1.b1.s32.xor.popc" D2 AB11 C2))                             \
  FORM(16, 256, S32, B1, B1, S32, AND,                                                             \
       ON_WORDS("m16n8k256.row.col.s32.b1.b1.s32.and.popc" D4 AB42 C4))                            \
  FORM(8, 4, F32, F16, F16, F32, ROW_COL, ON_WORDS("m8n8k4.row.col.f32.f16.f16.f32" D8 AB22 C8))   \
  FORM(8, 4, F32, F16, F16, F16, COL_ROW, ON_WORDS("m8n8k4.col.row.f32.f16.f16.f16" D8 AB22 C4))   \
  FORM(8, 4, F16, F16, F16, F16, ROW_ROW, ON_WORDS("m8n8k4.row.row.f16.f16.f16.f16" D4 AB22 C4))
#define DOUBLE_FORMS(FORM)                                                                         \
  FORM(8, 4, F64, F64, F64, F64, PLAIN,                                                            \
       ON_DOUBLES("m8n8k4.row.col.f64.f64.f64.f64" D2 "{%4},{%12},{%16,%17}"))                     \
  FORM(16, 8, F64, F64, F64, F64, PLAIN,                                                           \
       ON_DOUBLES("m16n8k8.row.col.f64.f64.f64.f64" D4                                             \
                  "{%4,%5,%6,%7},{%12,%13},{%16,%17,%18,%19}"))

struct Form {
  int m, k;
  Type d, a, b, c;
  Mode mode;
};
#define DESCRIBE(m, k, d, a, b, c, mode, instruction) {m, k, d, a, b, c, mode},
#define RUN(m, k, D, A, B, C, mode, instruction)                                                   \
  own = *lanes, lanes += 32;                                                                       \
  instruction;                                                                                     \
  memcpy(lanes[-32].d, own.d, sizeof own.d);

// The first warp leaves, so that the block's threads are apart.
#define KERNEL(name, forms)                                                                        \
  __global__ void name(Lane *lanes) {                                                              \
    if (threadIdx.x < 32)                                                                          \
      return;                                                                                      \
    Lane own;                                                                                      \
    lanes += threadIdx.x % 32;                                                                     \
    forms(RUN)                                                                                     \
  }
KERNEL(products, FORMS)
KERNEL(double_products, DOUBLE_FORMS)

static double element(const void *words, Type type, int index) {
  int bits = bits_of[type];
  unsigned long long all = 0;
  memcpy(&all, (const char *)words + index * bits / 8, (bits + 7) / 8);
  all = all >> index * bits % 8 << (64 - bits);
  unsigned top = all >> 32;
  float single;
  double real;
  top &= type == TF32 ? ~0x1fffU : ~0U;
  memcpy(&single, &top, sizeof single);
  memcpy(&real, &all, sizeof real);
  if (type == F16)
    return __half2float(__half_raw{(unsigned short)(top >> 16)});
  if (type < S32)
    return type == F64 ? real : single;
  return type == S32 || type == S8 || type == S4 ? (double)((long long)all >> (64 - bits))
                                                 : (double)(all >> (64 - bits));
}

static void fill(void *words, size_t bytes, Type type) {
  for (size_t i = 0; i < bytes * 8 / std::max(bits_of[type], 8); i++) {
    float small = rand() % 9 - 4.0F;
    if (type == F16)
      ((__half *)words)[i] = small;
    else if (type == BF16)
      ((__nv_bfloat16 *)words)[i] = small;
    else if (type == TF32 || type == F32)
      ((float *)words)[i] = type == TF32 ? small * (1 + 0x1p-12F) : small;
    else if (type == F64)
      ((double *)words)[i] = small + 0x1p-20;
    else if (type == S32)
      ((int *)words)[i] = (rand() % 2 ? 1 : -1) * (0x7fffffff - rand() % 50000);
    else
      ((char *)words)[i] = (char)rand();
  }
}

static double wanted(const Form &f, const Lane *warp, int lane, int i) {
  int row = lane / 4 + i / 2 * 8, column = lane % 4 * 2 + i % 2;
  int each = std::max(32 / bits_of[f.a], 1);
  double sum = element(warp[lane].c, f.c, i);
  for (int k = 0; k < f.k; k++) {
    int chunk = k / (4 * each), holder = k / each % 4;
    double a =
        element(warp[row % 8 * 4 + holder].a, f.a, (chunk * f.m / 8 + row / 8) * each + k % each);
    double b = element(warp[column * 4 + holder].b, f.b, chunk * each + k % each);
    sum += f.mode == XOR ? a != b : a * b;
  }
  if (f.mode == SATURATE)
    return std::min(std::max(sum, -0x1p31), 0x1p31 - 1);
  return f.d == S32 ? (int)(long long)sum : sum;
}

// Volta's shape is four products. Each is in a quad of lanes and the quad 16 lanes on.
static double wanted_of_volta(const Form &f, const Lane *warp, int lane, int i) {
  auto holder = [&](int index) -> const Lane & {
    return warp[(lane & 12) + index % 4 + index / 4 * 16];
  };
  int row = lane / 16 * 4 + (f.d == F16 ? lane % 4 : (lane & 1) + (i & 2));
  int column = f.d == F16 ? i : (i & 4) + (lane & 2) + (i & 1);
  double sum = f.c == F16 ? element(holder(row).c, F16, column) : element(warp[lane].c, F32, i);
  for (int k = 0; k < 4; k++)
    sum += (f.mode != COL_ROW ? element(holder(row).a, F16, k)
                              : element(holder(row / 4 * 4 + k).a, F16, row % 4)) *
           (f.mode == ROW_COL ? element(holder(column).b, F16, k)
                              : element(holder(column / 4 * 4 + k).b, F16, column % 4));
  return sum;
}

static void check_products(void (*kernel)(Lane *), const std::vector<Form> &forms) {
  std::vector<Lane> lanes(32 * forms.size());
  for (size_t i = 0; i < lanes.size(); i++) {
    fill(lanes[i].a, sizeof lanes[i].a, forms[i / 32].a);
    fill(lanes[i].b, sizeof lanes[i].b, forms[i / 32].b);
    fill(lanes[i].c, sizeof lanes[i].c, forms[i / 32].c);
  }
  Lane *on_device = upload(lanes);
  kernel<<<1, 64>>>(on_device);
  if (forms[0].d == F64 && cudaPeekAtLastError() == cudaErrorNoKernelImageForDevice)
    return (void)cudaGetLastError(); // The device has no doubles, and has said so.
  lanes = download(on_device, lanes.size());
  for (size_t n = 0; n < lanes.size(); n++) {
    const Form &f = forms[n / 32];
    bool volta = f.mode >= ROW_COL;
    for (int i = 0; i < (volta ? 8 : f.m / 4); i++)
      expect("form, lane and element", n / 32 * 1000 + n % 32 * 10 + i, element(lanes[n].d, f.d, i),
             (volta ? wanted_of_volta : wanted)(f, &lanes[n / 32 * 32], (int)(n % 32), i));
  }
}

// Row r of the four matrices lies at rows[r * 5 % 32], and each element holds its own place.
__global__ void move(unsigned *out) {
  __shared__ __align__(16) unsigned short rows[32][8], stored[2][32][8];
  unsigned lane = threadIdx.x, plain[4], across[2], moved;
  for (int i = 0; i < 8; i++)
    rows[lane * 5 % 32][i] = lane * 8 + i;
  __syncwarp();
  unsigned row = __cvta_generic_to_shared(rows[lane * 5 % 32]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(plain[0]), "=r"(plain[1]), "=r"(plain[2]), "=r"(plain[3])
               : "r"(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0,%1}, [%2];"
               : "=r"(across[0]), "=r"(across[1])
               : "l"(rows[lane * 5 % 32]));
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(plain[1]));
  asm volatile("stmatrix.sync.aligned.m8n8.x4.b16 [%0], {%1,%2,%3,%4};"
               :
               : "l"(stored[0][lane]), "r"(plain[0]), "r"(plain[1]), "r"(plain[2]), "r"(plain[3])
               : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.b16 [%0], {%1,%2};"
               :
               : "l"(stored[1][lane]), "r"(across[0]), "r"(across[1])
               : "memory");
  __syncwarp();
  unsigned results[] = {plain[0], plain[3],           across[0],
                        moved,    stored[0][lane][3], stored[1][lane % 16][6]};
  memcpy(out + 6 * lane, results, sizeof results);
}

static void check_moves() {
  unsigned *out = upload(std::vector<unsigned>(6 * 32));
  move<<<1, 32>>>(out);
  auto got = download(out, 6 * 32);
  for (unsigned lane = 0; lane < 32; lane++) {
    unsigned plain = lane * 2 * 0x10001 + 0x10000;
    unsigned across = (lane % 4 * 16 + lane / 4) * 0x10001 + 0x80000;
    const unsigned want[] = {plain,        plain + 192 * 0x10001, across, across + 64 * 0x10001,
                             lane * 8 + 3, lane % 16 * 8 + 6};
    for (unsigned i = 0; i < 6; i++)
      expect("moves", lane * 10 + i, got[6 * lane + i], want[i]);
  }
}

int main() {
  check_products(products, {FORMS(DESCRIBE)});
  check_products(double_products, {DOUBLE_FORMS(DESCRIBE)});
  check_moves();
  return verdict();
}
