// Checks a ray tracer whose virtual shapes are made with device new and used by later kernels.
#include "../support/check.cuh"

#define HD __host__ __device__

struct Vec {
  float x, y, z;
  HD Vec operator+(Vec o) const { return {x + o.x, y + o.y, z + o.z}; }
  HD Vec operator*(float s) const { return {x * s, y * s, z * s}; }
  HD float dot(Vec o) const { return x * o.x + y * o.y + z * o.z; }
};

struct Shape {
  float mirror;
  int *destroyed;
  HD Shape(float m, int *counter) : mirror(m), destroyed(counter) {}
  HD virtual ~Shape() { *destroyed += 1; }
  HD virtual float hit(Vec from, Vec dir) const = 0;
  HD virtual Vec normal(Vec) const { return {0, 1, 0}; }
};

struct Floor : Shape {
  using Shape::Shape;
  HD float hit(Vec from, Vec dir) const override {
    return dir.y < -0.05f ? (-1 - from.y) / dir.y : -1;
  }
};

struct Ball final : Shape {
  Vec centre;
  float radius;
  HD Ball(Vec c, float r, int *counter) : Shape(0.5f, counter), centre(c), radius(r) {}
  HD ~Ball() override { *destroyed += 100; }
  HD float hit(Vec from, Vec dir) const override {
    Vec d = from + centre * -1;
    float b = d.dot(dir), disc = b * b - d.dot(d) + radius * radius;
    return disc > 0 ? -b - sqrtf(disc) : -1;
  }
  HD Vec normal(Vec p) const override { return (p + centre * -1) * (1 / radius); }
};

constexpr int W = 32, H = 24, SHAPES = 3;

HD Shape *makeShape(int i, int *counter) {
  if (i == 0)
    return new Floor(0.25f, counter);
  return new Ball({2.1f * i - 3.2f, 0.13f * i, 3.0f + 0.4f * i}, 0.77f + 0.1f * i, counter);
}

HD float trace(Shape *const *world, Vec from, Vec dir, int bounces) {
  const Shape *nearest = nullptr;
  float best = 1e9f;
  for (int i = 0; i < SHAPES; ++i)
    if (float t = world[i]->hit(from, dir); t > 0.01f && t < best)
      best = t, nearest = world[i];
  if (!nearest)
    return 0.4f + 0.3f * dir.y;
  Vec p = from + dir * best, n = nearest->normal(p);
  float lit = fmaxf(0.1f, n.dot({0.48f, 0.64f, -0.6f}));
  if (bounces == 0)
    return lit;
  return lit + nearest->mirror * trace(world, p, dir + n * (-2 * dir.dot(n)), bounces - 1);
}

HD float pixel(Shape *const *world, int x, int y) {
  Vec dir{(x - 15.3f) / 23, (11.6f - y) / 23, 1};
  return trace(world, {0, 0, 0}, dir * (1 / sqrtf(dir.dot(dir))), 2);
}

__device__ Shape *scene[SHAPES];
__device__ int deaths[SHAPES];
__device__ float image[H][W];
__global__ void create() { scene[threadIdx.x] = makeShape(threadIdx.x, deaths + threadIdx.x); }
__global__ void render() { image[blockIdx.x][threadIdx.x] = pixel(scene, threadIdx.x, blockIdx.x); }
__global__ void destroy() { delete scene[threadIdx.x]; }

int main() {
  float got[H][W];
  int counts[SHAPES];
  create<<<1, SHAPES>>>();
  render<<<H, W>>>();
  destroy<<<1, SHAPES>>>();
  CK(cudaGetLastError());
  CK(cudaMemcpyFromSymbol(got, image, sizeof got));
  CK(cudaMemcpyFromSymbol(counts, deaths, sizeof counts));
  Shape *world[SHAPES] = {makeShape(0, nullptr), makeShape(1, nullptr), makeShape(2, nullptr)};
  for (int i = 0; i < W * H; ++i)
    expect("pixel", i, got[i / W][i % W], pixel(world, i % W, i / W), 5e-3);
  for (int i = 0; i < SHAPES; ++i)
    expect("destructor marks", i, counts[i], i == 0 ? 1 : 101, 0);
  return verdict();
}
