# `make lint` checks the format of all code and runs clang-tidy on it; `make format` mends the
# format. ONLY=WORD keeps the files whose path holds WORD. A header is checked through the files
# that include it.
CLANG_FORMAT ?= clang-format-19
CLANG_TIDY ?= clang-tidy-19

LINT_FOLDERS := $(wildcard bench include kernels samples src support tests tools translator)
LINT_FILES := $(foreach file,$(sort $(shell find $(LINT_FOLDERS) -type f \( -name '*.[ch]' \
  -o -name '*.cu' -o -name '*.cuh' -o -name '*.cl' -o -name '*.[ch]pp' \))), \
  $(if $(findstring $(or $(ONLY),/),$(file)),$(file)))

# A part adds to TIDY_SKIP the files that are wrong on purpose, and to TIDY_FLAGS its macros and
# include folders, as `tidy/FOLDER/%: TIDY_FLAGS += ...`.
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c %.cu %.cpp,$(LINT_FILES)))
TIDY_FLAGS = $(PROJECT_CPPFLAGS) -Wall -Wextra
# The steps that the analyser may take in one function. Its own 225,000 cost minutes in a C++ file.
analyser_steps = -Xclang -analyzer-config -Xclang max-nodes=$(1)
TIDY_FLAGS.c = -std=c11 -isystem $(shell $(LLVM_CONFIG) --includedir) $(call analyser_steps,50000)
TIDY_FLAGS.cpp = -std=c++17 $(call analyser_steps,10000)
TIDY_FLAGS.cu = -std=c++17 -x cuda --cuda-host-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib \
  --cuda-path=/nonexistent -Xclang -target-sdk-version=12.0 -D__CUDACC__ -include cuda_runtime.h
# CUDA's indices are unsigned, and programs keep them in int and compare them with int. The tests and
# benchmarks must be written as those programs are.
TIDY_FLAGS.cu += -Wno-sign-compare
TIDY_FLAGS.cu += $(call analyser_steps,10000)
TIDY_OPTIONS.cu = --checks=-bugprone-narrowing-conversions

.PHONY: lint lint-format lint-scripts lint-layers format $(TIDY_TARGETS)
lint: lint-format lint-scripts lint-layers $(TIDY_TARGETS)

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(LINT_FILES) </dev/null
	@# OpenCL C has no variadic macros, and NVIDIA's compiler holds to that. Wide text needs clang.
	@! grep -rnE '^# *define \w+\([^)]*\.\.\.\)' kernels src/libs --include='*.cl' --exclude='lanes*'

format:
	@$(CLANG_FORMAT) -i $(LINT_FILES)

lint-scripts:
	@grep -rlIZ '^#!.*\bsh$$' .ci scripts $(LINT_FOLDERS) | xargs -0 shellcheck

lint-layers: all
	@scripts/check-layers $(BUILD)/obj

# clang-tidy counts the warnings that it hid, so its output is shown only when it fails.
$(TIDY_TARGETS): tidy/%:
	@$(if $(filter $(TIDY_SKIP),$*),true,report=$$($(CLANG_TIDY) --quiet --header-filter='.*' \
	  --exclude-header-filter='^/usr/' $(TIDY_OPTIONS$(suffix $*)) $* -- \
	  $(TIDY_FLAGS) $(TIDY_FLAGS$(suffix $*)) \
	  $(call test_setting,$(basename $(*:tests/%=%)),CPPFLAGS) 2>&1) || { echo "$$report"; exit 1; })
