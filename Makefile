# `make` leaves a usable tree in build/. Each part of the project has its rules in mk/.
VERSION := 0.1.0
BUILD ?= build

LLVM_CONFIG ?= $(or $(shell command -v llvm-config-19), \
  $(lastword $(sort $(wildcard /usr/bin/llvm-config-[2-9][0-9]))),llvm-config)

CFLAGS ?= -O2 -g
# Set WERROR=-Werror to make warnings fatal.
WARNINGS := -Wall -Wextra $(WERROR)
PROJECT_CPPFLAGS := -I. -Iinclude -Iinclude/toolkit -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 \
  -DCL_USE_DEPRECATED_OPENCL_1_2_APIS -DCUDASHIM_VERSION='"$(VERSION)"'
COMPILE = $(CC) -std=c11 -fPIC -pthread $(WARNINGS) $(PROJECT_CPPFLAGS) $(PART_CPPFLAGS) \
  $(CPPFLAGS) $(CFLAGS) -MMD -MP

# A CUDA toolkit on the build machine often sets this, and must not reach the link.
unexport LIBRARY_PATH

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all runtime headers clean
all: runtime
runtime: headers

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

SUPPORT_OBJECTS := $(call objects,$(wildcard support/*.c))
HELPER_SOURCES := $(sort $(wildcard kernels/*.cl))
HELPER_OBJECT := $(BUILD)/obj/helpers.o

$(BUILD)/obj/helpers.c: $(HELPER_SOURCES) scripts/embed
	@mkdir -p $(@D)
	scripts/embed $(HELPER_SOURCES) >$@

$(HELPER_OBJECT): $(BUILD)/obj/helpers.c
	$(COMPILE) -fvisibility=hidden -c $< -o $@

# include/toolkit holds the names that CUDA code includes, so it lands at the top of build/include.
HEADERS := $(patsubst include/%,$(BUILD)/include/%, \
  $(subst include/toolkit/,include/,$(shell find include -type f))) \
  $(patsubst kernels/%,$(BUILD)/include/cudashim/%,$(HELPER_SOURCES))
headers: $(HEADERS)

$(BUILD)/include/%: include/%
	@install -D -m 644 $< $@
$(BUILD)/include/%: include/toolkit/%
	@install -D -m 644 $< $@
$(BUILD)/include/cudashim/%.cl: kernels/%.cl
	@install -D -m 644 $< $@

clean:
	rm -rf $(BUILD)

# In name order, but for the parts whose rules depend on the others' variables.
LAST_PARTS := mk/install.mk mk/tests.mk mk/bench.mk
include $(filter-out $(LAST_PARTS),$(sort $(wildcard mk/*.mk))) $(wildcard $(LAST_PARTS))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
