// Draws the Mandelbrot set. Usage: mandelbrot [FILE.ppm]
#include "sample.h"

#include <cmath>
#include <vector>

constexpr int WIDTH = 720, HEIGHT = 400, MAX_STEPS = 200;

__host__ __device__ unsigned char channel(float depth, float phase) {
  float glow = fminf(depth / 16, 1);
  return (unsigned char)(glow * (127.5f + 127 * cosf(0.9f * sqrtf(depth) + phase)));
}

__host__ __device__ uchar3 pixel(int column, int row) {
  const float scale = 2.3f / HEIGHT;
  const float cx = (float(column) - 0.5f * WIDTH) * scale - 0.7f;
  const float cy = (float(row) - 0.5f * HEIGHT) * scale;
  float x = 0, y = 0;
  for (int step = 0; step < MAX_STEPS; step++) {
    float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next_x;
    if (x * x + y * y > 256) {
      // How far the point overshot gives a fraction of a step, which hides the bands.
      float depth = fmaxf(float(step) + 4 - log2f(log2f(x * x + y * y)), 0);
      return make_uchar3(channel(depth, 1.3f), channel(depth, 2.1f), channel(depth, 3.3f));
    }
  }
  return make_uchar3(0, 0, 0);
}

__global__ void draw(uchar3 *picture) {
  int column = int(blockIdx.x * blockDim.x + threadIdx.x);
  int row = int(blockIdx.y * blockDim.y + threadIdx.y);
  picture[row * WIDTH + column] = pixel(column, row);
}

static bool save(const char *path, const std::vector<uchar3> &picture) {
  FILE *file = fopen(path, "wb");
  if (!file)
    return false;
  bool written = fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT) > 0 &&
                 fwrite(picture.data(), sizeof(uchar3), picture.size(), file) == picture.size();
  return fclose(file) == 0 && written;
}

int main(int argc, char **argv) {
  const char *path = argc > 1 ? argv[1] : "mandelbrot.ppm";
  std::vector<uchar3> picture(WIDTH * HEIGHT);
  const size_t bytes = picture.size() * sizeof(uchar3);
  uchar3 *device;
  CHECK(cudaMalloc(&device, bytes));
  draw<<<dim3(WIDTH / 16, HEIGHT / 16), dim3(16, 16)>>>(device);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(picture.data(), device, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));
  if (!save(path, picture)) {
    perror(path);
    return 1;
  }
  printf("Wrote %s\n", path);

  // On the set's edge one rounding changes the colour, so a few pixels may differ from the host's.
  int different = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    uchar3 got = picture[i], want = pixel(i % WIDTH, i / WIDTH);
    different += abs(got.x - want.x) + abs(got.y - want.y) + abs(got.z - want.z) > 6;
  }
  return verdict(different > WIDTH * HEIGHT / 200 ? different : 0);
}
