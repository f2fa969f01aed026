// A workload's memory and launches in plain OpenCL, with the kernels of twins.cl, which must be in
// the working folder. The runtime only says which device to use. A "pointer" here is a cl_mem.
#ifndef BENCH_ON_OPENCL_H
#define BENCH_ON_OPENCL_H

#include <cstdio>
#include <cstdlib>
#include <cudashim/opencl.h>
#include <fstream>
#include <sstream>
#include <vector>

inline void check(int status, const char *call) {
  if (status != 0) {
    printf("%s: status %d\n", call, status);
    exit(2);
  }
}
#define CHECK(call) check(call, #call)

struct OpenCl {
  cl_context context;
  cl_command_queue queue;
  cl_program program;
  OpenCl() {
    cl_device_id device;
    cl_int status;
    CHECK(cudashimGetContext(&context, &device));
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    std::ostringstream text;
    check(!(text << std::ifstream("twins.cl").rdbuf()), "reading twins.cl");
    const std::string source = text.str();
    const char *start = source.c_str();
    program = clCreateProgramWithSource(context, 1, &start, nullptr, &status);
    CHECK(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  }
};

inline OpenCl &opencl() {
  static OpenCl state;
  return state;
}

template <class Value> void add_argument(cl_kernel kernel, cl_uint &index, Value value) {
  CHECK(clSetKernelArg(kernel, index++, sizeof(Value), &value));
}

template <class... Values> void add_arguments(cl_kernel kernel, cl_uint &index, Values... values) {
  (add_argument(kernel, index, values), ...);
}

// A template's twin has its name without the arguments.
inline cl_kernel twin_of(const std::string &name) {
  cl_int status;
  cl_kernel kernel =
      clCreateKernel(opencl().program, name.substr(0, name.find('<')).c_str(), &status);
  check(status, name.c_str());
  return kernel;
}

template <class... Values>
void enqueue(cl_kernel kernel, dim3 grid, dim3 block, size_t shared, Values... values) {
  cl_uint index = 0;
  add_arguments(kernel, index, values...);
  if (shared)
    CHECK(clSetKernelArg(kernel, index, shared, nullptr));
  const size_t local[2] = {block.x, block.y}, global[2] = {grid.x * local[0], grid.y * local[1]};
  CHECK(clEnqueueNDRangeKernel(opencl().queue, kernel, 2, nullptr, global, local, 0, nullptr,
                               nullptr));
}

#define LAUNCH(kernel, ...)                                                                        \
  enqueue(                                                                                         \
      [] {                                                                                         \
        static cl_kernel twin = twin_of(#kernel);                                                  \
        return twin;                                                                               \
      }(),                                                                                         \
      __VA_ARGS__)

inline void finish() { CHECK(clFinish(opencl().queue)); }

template <class T> struct DeviceArray {
  T *ptr;
  size_t n;
  cl_mem buffer() const { return reinterpret_cast<cl_mem>(ptr); }
  explicit DeviceArray(size_t count) : n(count) {
    cl_int status;
    ptr =
        reinterpret_cast<T *>(clCreateBuffer(opencl().context, 0, n * sizeof(T), nullptr, &status));
    check(status, "clCreateBuffer");
  }
  explicit DeviceArray(const std::vector<T> &v) : DeviceArray(v.size()) {
    CHECK(clEnqueueWriteBuffer(opencl().queue, buffer(), CL_TRUE, 0, n * sizeof(T), v.data(), 0,
                               nullptr, nullptr));
  }
  DeviceArray(const DeviceArray &) = delete;
  ~DeviceArray() { clReleaseMemObject(buffer()); }
  void spoil() {
    const cl_uchar byte = 0xff;
    CHECK(clEnqueueFillBuffer(opencl().queue, buffer(), &byte, 1, 0, n * sizeof(T), 0, nullptr,
                              nullptr));
  }
  std::vector<T> read() const {
    std::vector<T> v(n);
    CHECK(clEnqueueReadBuffer(opencl().queue, buffer(), CL_TRUE, 0, n * sizeof(T), v.data(), 0,
                              nullptr, nullptr));
    return v;
  }
};

#endif
