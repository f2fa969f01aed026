# A device with every small limit and none of the optional features, on the routes of a GPU.
TEST_ENV_lesser := CUDASHIM_WARPS=portable \
  CUDASHIM_DISABLE=serial,fp64,atomics64,subnormals,large_groups,large_local,mapping
devices_CUDA_PROGRAMS := $(filter-out $(if $(filter blas,$(LIB_PARTS)),,gemm_tuning), \
  $(devices_CUDA_PROGRAMS))
devices_RUNS += limits@lesser memory@lesser subnormals@flushing
TEST_ENV_flushing := CUDASHIM_DISABLE=wide,subnormals,flushing \
  POCL_EXTRA_BUILD_FLAGS=-cl-denorms-are-zero

devices_CUDA_PROGRAMS := $(filter-out $(if $(word 3,$(filter blas fft rand,$(LIB_PARTS))),,library_doubles), \
  $(devices_CUDA_PROGRAMS))
devices/library_doubles_FLAGS := -lcublas -lcufft -lcurand
devices/library_doubles_ENV := CUDASHIM_DISABLE=fp64 CUDASHIM_HOST_BLAS=0
devices/shifts_ENV := CUDASHIM_DISABLE=overlap

devices/gemm_tuning_FLAGS := -lcublas -lclblast -DCL_TARGET_OPENCL_VERSION=300
devices/gemm_tuning_ENV := CUDASHIM_HOST_BLAS=0

devices/test_drivers_NEEDS := $(TESTS)/devices/pose.so $(TESTS)/devices/memory $(SELFTEST)
$(TESTS)/devices/pose.so: $(call objects,tests/devices/parts/pose.c)
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) $^ -lOpenCL -o $@
