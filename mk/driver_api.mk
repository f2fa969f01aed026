# What programs that load CUDA at run time look for in the toolkit folder.
runtime: $(TOOLKIT)/compat/libcuda.so.1

$(TOOLKIT)/compat/libcuda.so.1: scripts/make-sonames $(TOOLKIT)/version.txt \
    | $(BUILD)/lib/libcudashim.so
	scripts/make-sonames $(BUILD) $(CC) $(LDFLAGS)

# NVRTC has no C or C++ library. What the prelude has already declared, these must not.
RTC_STAND_INS := $(addprefix $(BUILD)/include/cudashim/rtc/,cmath cstdlib cstring ctime ctype.h \
  initializer_list math.h new stdio.h stdlib.h string.h time.h utility)
headers: $(RTC_STAND_INS)
$(RTC_STAND_INS):
	@install -D -m 644 /dev/null $@

# Programs carry copies of NVIDIA's, which need what is built into its NVRTC. These come first.
RTC_NUMBERS := $(addprefix $(BUILD)/include/cudashim/rtc/,cuda_bf16.h cuda_fp16.h cuda_fp8.h)
headers: $(RTC_NUMBERS)
$(RTC_NUMBERS):
	@mkdir -p $(@D) && echo '#include "../../$(@F)"' >$@

RTC_BARRIERS := $(addprefix $(BUILD)/include/cudashim/rtc/cuda/, \
  annotated_ptr barrier pipeline std/barrier)
headers: $(RTC_BARRIERS)
$(RTC_BARRIERS): $(BUILD)/include/cudashim/rtc/%:
	@mkdir -p $(@D)
	@printf '%s\n' '#include <fold_assertions.h>' '#include_next <$*>' \
	  '#pragma pop_macro("static_assert")' >$@

# Python's clients know libcu++ by this file, and without it would take another toolkit's.
headers: $(BUILD)/include/cuda/std/version
$(BUILD)/include/cuda/std/version:
	@mkdir -p $(@D) && echo '#include_next <cuda/std/version>' >$@

# CUDA 13 keeps these in a folder of their own, from which programs copy them for NVRTC.
headers: $(BUILD)/include/cccl
$(BUILD)/include/cccl:
	@mkdir -p $@ && ln -s ../cuda ../nv $@

DEVICE_LIBRARIES := $(BUILD)/libexec/libdevice.ll $(BUILD)/libexec/libcudadevrt.ll
all: $(DEVICE_LIBRARIES)
$(DEVICE_LIBRARIES): $(BUILD)/libexec/%.ll: translator/%.cu $(HEADERS) $(RTC_STAND_INS) | $(CUDA_TOOLS)
	@mkdir -p $(@D)
	CUDASHIM_CACHE_SIZE=0 $(CUDASHIM_CC) -ptx --rtc-option=-g0 $< -o $@
# Its functions' results are `auto`, which is always a number.
tidy/translator/libdevice.cu: TIDY_FLAGS += -Wno-return-type-c-linkage

.PHONY: bench-nvrtc
bench-nvrtc: all
	@mkdir -p $(BUILD)/bench
	@$(CUDASHIM_CC) bench/nvrtc.c -lnvrtc -o $(BUILD)/bench/nvrtc
	@$(BUILD)/bench/nvrtc
