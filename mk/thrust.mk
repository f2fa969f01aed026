# Thrust is optional, and only headers.
SKIP_SAMPLES += $(if $(wildcard /usr/include/thrust/version.h),,thrust_histogram)

# Each header of libcu++ that can define cuda::atomic gets one before it, which mends Debian's.
ATOMIC_HEADERS := $(filter-out $(HEADERS),$(addprefix $(BUILD)/include/cuda/, \
  annotated_ptr pipeline $(foreach name,atomic barrier latch semaphore,$(name) std/$(name))))
headers: $(ATOMIC_HEADERS)
$(ATOMIC_HEADERS): $(BUILD)/include/%:
	@mkdir -p $(@D)
	@printf '#include_next <$*>\n#include <cudashim/libcudacxx_atomics.h>\n' >$@

# Every type of atomic on the system's libcu++, and a current CCCL from conda-forge.
.PHONY: ci-cccl
ci: ci-cccl
ci-cccl: $(BUILD)/tests/thrust/atomics
	$< all
	test -d $(BUILD)/cccl || micromamba create -q -y -p $(abspath $(BUILD))/cccl -c conda-forge cccl=3
	CUDASHIM_CCCL=$(BUILD)/cccl $(BUILD)/bin/cudashim-cc tests/thrust/parts/current.cu -o $(BUILD)/current-cccl
	$(BUILD)/current-cccl
