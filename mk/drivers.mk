# Other vendors' drivers and compilers, from private roots of other Debian releases. docs/drivers.md
# says what each check shows.
ROOTS ?= $(BUILD)/roots
in_root = scripts/debian-root run $(ROOTS)/$(1)
MESA_PACKAGES := mesa-opencl-icd libclblast1 libsubunit0 libjansson4
# cuBLAS needs it, and other releases have it under another soname.
LEND_CXSPARSE = $(if $(HAS_CXSPARSE),scripts/debian-root lend $(@D) \
  $(shell $(CC) -print-file-name=libcxsparse.so))

$(ROOTS)/mesa/ready:
	scripts/debian-root make $(@D) trixie $(MESA_PACKAGES) rocm-device-libs-17
	$(LEND_CXSPARSE)
$(ROOTS)/mesa-backports/ready:
	scripts/debian-root make $(@D) trixie-backports $(MESA_PACKAGES) mesa-vulkan-drivers mesa-drm-shim
	$(LEND_CXSPARSE)
# Debian 12's compiler is from 2022. Debian unstable has a current one, in intel-ocloc.
INTEL_SOURCE ?= bookworm intel-opencl-icd libigc-dev
$(ROOTS)/intel/ready:
	scripts/debian-root make $(@D) $(INTEL_SOURCE)

# An environment may end in a command, which then runs the test.
ON_MESA := CUDASHIM_DEVICE=rusticl LP_NUM_THREADS=2 EXPECT_SOFT_DOUBLES=1 EXPECT_UNFUSED=1
DRM_SHIM = $(call in_root,mesa-backports) env LD_PRELOAD=libamdgpu_noop_drm_shim.so
TEST_ENV_rusticl = $(ON_MESA) RUSTICL_ENABLE=llvmpipe RUSTICL_DEVICE_TYPE=gpu $(call in_root,mesa)
TEST_ENV_zink = $(ON_MESA) EXPECT_MIRRORS=1 RUSTICL_ENABLE=zink $(DRM_SHIM) LIBGL_ALWAYS_SOFTWARE=1 \
  VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json
TEST_ENV_rusticl_handles = CUDASHIM_POINTERS=handles $(TEST_ENV_rusticl)
# The routes of a GPU that has neither waves nor addresses, on PoCL.
TEST_ENV_gpu_routes := CUDASHIM_POINTERS=handles CUDASHIM_WARPS=portable CUDASHIM_DISABLE=serial

TEXTS := $(BUILD)/tests/devices/texts
$(TEXTS): $(call objects,tests/devices/parts/texts.c src/core/build/loader.c)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $^ -lzstd -o $@

CHECKED_PROGRAMS := $(patsubst %.cu,$(BUILD)/%,$(wildcard tests/kernels/*.cu tests/tensor/*.cu) \
  tests/devices/limits.cu tests/math/intrinsics.cu tests/texture/textures.cu)

MESA_TESTS := test-kernels test-runtime test-devices test-faults

.PHONY: check-opencl check-gpu-routes check-rusticl check-amd check-drivers
ci: check-opencl check-gpu-routes check-rusticl check-amd

check-opencl: all $(TEXTS) $(CHECKED_PROGRAMS)
	@BLAS='$(TEXT_blas)' RAND='$(TEXT_rand)' FFT='$(TEXT_fft)' \
	  scripts/check-opencl $(LLVM_CLANG) $(BUILD) $(CHECKED_PROGRAMS)

INSTRUCTIONS := $(BUILD)/tests/devices/instructions
$(INSTRUCTIONS): tests/devices/parts/instructions.cu $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) -O2 -std=c++17 $< -o $@
TIDY_SKIP += tests/devices/parts/instructions.cu

check_vendor = scripts/check-vendors $(1) $(LLVM_CLANG) $(BUILD) $(ROOTS)
VENDOR_NEEDS = all $(TEXTS) $(INSTRUCTIONS) $(BUILD)/bench/shim/kernels

check-amd: $(VENDOR_NEEDS) $(ROOTS)/mesa/ready $(CHECKED_PROGRAMS)
	@$(call check_vendor,amd) $(filter $(BUILD)/tests/kernels/% $(BUILD)/tests/devices/%,$(CHECKED_PROGRAMS))

# These write the same logs and programs as each other, so they take turns. PoCL 3.1's compiler
# crashes on barrier_locks_and_fences by these routes, so that is left to rusticl.
check-gpu-routes: all | check-opencl
	@for word in warp barrier_early sync volatile; do \
	  $(MAKE) --no-print-directory test-kernels ON=gpu_routes ONLY=$$word || exit; done

check-rusticl: all $(ROOTS)/mesa/ready | check-gpu-routes
	@$(MAKE) --no-print-directory -k $(MESA_TESTS) ON=rusticl
	@$(MAKE) --no-print-directory test-kernels ON=rusticl_handles ONLY=recursion

check-drivers: $(VENDOR_NEEDS) $(ROOTS)/mesa-backports/ready $(ROOTS)/intel/ready
	@$(call check_vendor,intel)
	@$(call check_vendor,radeonsi)
	@$(MAKE) --no-print-directory -k $(MESA_TESTS) ON=zink
