# `make bench` builds the benchmarks and prints their comparisons; PARTS picks among those of
# bench/run. `make bench-programs` only builds, into a folder that can be taken to another machine.
# NVCC names NVIDIA's compiler, for the builds to compare with; `NVCC=` leaves them out.
BENCH := $(BUILD)/bench
NVCC ?= $(shell nvcc --version 2>/dev/null | grep -qi cudashim || command -v nvcc)
NVCC_ARCH ?= sm_90
BENCH_HEADERS := $(wildcard bench/*.h)
BENCH_PROGRAMS = device host kernels launch runtime short textures \
  $(if $(filter 3,$(words $(LIB_PARTS))),libraries products solvers sparse)
bench/libraries_FLAGS := -lcublas -lcufft -lcurand
bench/products_FLAGS := -lcublas -ldl
bench/solvers_FLAGS := -lcusolver
bench/sparse_FLAGS := -lcusparse

.PHONY: bench bench-programs
bench: bench-programs
	$(BENCH)/run $(PARTS)
	$(if $(PARTS),,bench/compile-times $(BUILD) $(NVCC))

bench-programs: all
	@$(MAKE) --no-print-directory $(BENCH)/run $(BENCH)/twins.cl \
	  $(addprefix $(BENCH)/shim/,$(BENCH_PROGRAMS) growth module_1 module_1000) \
	  $(BENCH)/twin/kernels $(BENCH)/twin/launch $(if $(NVCC),$(BENCH_PROGRAMS:%=$(BENCH)/nvcc/%))
	@mkdir -p $(BENCH)/lib
	@cp $(BUILD)/lib/libcudashim*.so.0 $(BENCH)/lib

$(BENCH)/run $(BENCH)/twins.cl: $(BENCH)/%: bench/%
	@install -D $< $@

$(BENCH)/shim/%: bench/%.cu $(BENCH_HEADERS) $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) -O2 -std=c++17 $< $(bench/$*_FLAGS) -o $@

$(BENCH)/twin/%: bench/%.cu $(BENCH_HEADERS) $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) -O2 -std=c++17 -DOPENCL_TWIN $< -lOpenCL -o $@

$(BENCH)/nvcc/%: bench/%.cu $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(NVCC) -O2 -std=c++17 -arch=$(NVCC_ARCH) $< $(bench/$*_FLAGS) -o $@

$(BENCH)/shim/module_%: bench/generate $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	bench/generate $* 1 >$@.cu
	$(CUDASHIM_CC) -O2 $@.cu -o $@
