# cudashim-cc, and the toolkit folder that it searches.
LLVM_CLANG = $(shell $(LLVM_CONFIG) --bindir)/clang
COMMON_OBJECTS := $(call objects,$(wildcard tools/common/*.c)) $(SUPPORT_OBJECTS)
TOOLKIT := $(BUILD)/lib/cudashim/toolkit
CUDA_VERSION := $(shell awk '/define CUDART_VERSION/ { print int($$3 / 1000) "." $$3 % 1000 / 10 }' \
  include/cudashim/runtime/base.h)

all: $(BUILD)/bin/cudashim-cc
runtime: $(TOOLKIT)/version.txt

CLANG_CPPFLAGS = -DCUDASHIM_CLANG='"$(LLVM_CLANG)"' -DCUDASHIM_LLVM_MAJOR='"$(LLVM_MAJOR)"'
$(call objects,tools/common/layout.c tools/cc/findings.c): PART_CPPFLAGS = $(CLANG_CPPFLAGS)
tidy/tools/common/layout.c tidy/tools/cc/findings.c: TIDY_FLAGS += $(CLANG_CPPFLAGS)

$(BUILD)/bin/cudashim-cc: $(call objects,$(wildcard tools/cc/*.c)) $(COMMON_OBJECTS) \
    $(call objects,src/core/build/cache.c src/core/base/log.c) | $(TOOLKIT)/version.txt
	@mkdir -p $(@D)
	$(CC) -pthread $(LDFLAGS) $^ -o $@

# install.mk adds the optional libraries, on which its contents depend.
$(TOOLKIT)/version.txt: scripts/make-toolkit tools/common/missing.def include/toolkit \
    | headers
	scripts/make-toolkit $(BUILD) $(CUDA_VERSION) "$(shell $(LLVM_CONFIG) --libdir 2>/dev/null)/libomp.so"
