# `make test` runs every test, `make test-AREA` those of tests/AREA, and ONLY=WORD keeps the runs
# whose name holds WORD. docs/testing.md says how to add one, and what tests/AREA/rules.mk can set.
TESTS := $(BUILD)/tests
TEST_AREAS := $(filter-out support,$(patsubst tests/%/,%,$(wildcard tests/*/)))

# A run is NAME or NAME@ENVIRONMENT.
TEST_ENV_portable := CUDASHIM_POINTERS=handles CUDASHIM_WARPS=portable
TEST_ENV_oclgrind := OCLGRIND_DATA_RACES=1 TEST_UNDER_OCLGRIND=1

TEST_CUDA_FLAGS := -O2 -arch=sm_90 -Xcompiler -pthread -std=c++17 --extended-lambda \
  --expt-relaxed-constexpr
TEST_SUPPORT := $(call objects,tests/support/main.c tests/support/files.c tests/support/spawn.c)
TEST_HEADERS := $(wildcard tests/support/*.cuh) tests/support/expect.h
CHECK_LIBS = $(shell pkg-config --libs check)
TEST_RUNTIME_LIBS = -L$(BUILD)/lib -Wl,-rpath,$(abspath $(BUILD)/lib) -Wl,--as-needed -lcudashim \
  -lOpenCL -lm -ldl -pthread

stems = $(basename $(notdir $(wildcard $(1))))

define area_defaults
$(1)_SUITES := $(call stems,tests/$(1)/test_*.c)
$(1)_C_PROGRAMS := $(filter-out test_%,$(call stems,tests/$(1)/*.c))
$(1)_CUDA_PROGRAMS := $(call stems,tests/$(1)/*.cu)
$(1)_PROGRAMS = $$($(1)_C_PROGRAMS) $$($(1)_CUDA_PROGRAMS)
$(1)_RUNS = $$($(1)_SUITES) $$($(1)_PROGRAMS)
endef
$(foreach area,$(TEST_AREAS),$(eval $(call area_defaults,$(area))))
include $(wildcard tests/*/rules.mk)
# Not every release has Oclgrind.
$(if $(shell command -v oclgrind),,$(foreach area,$(TEST_AREAS), \
  $(eval $(area)_RUNS := $(filter-out %@oclgrind,$($(area)_RUNS)))))
# ON=ENVIRONMENT runs each self-checking program there, and nothing else.
$(if $(ON),$(foreach area,$(TEST_AREAS),$(eval $(area)_RUNS := \
  $(addsuffix @$(ON),$(filter-out test_%,$(foreach run,$($(area)_RUNS), \
  $(firstword $(subst @, ,$(run)))))))))

# The value of AREA_$(2) and of AREA/NAME_$(2), for $(1) = AREA/NAME.
test_setting = $($(firstword $(subst /, ,$(1)))_$(2)) $($(1)_$(2))
test_binaries = $(foreach area,$(TEST_AREAS),$(addprefix $(TESTS)/$(area)/,$($(area)_$(1))))

$(BUILD)/obj/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(call test_setting,$*,CPPFLAGS) -c $< -o $@

$(call test_binaries,SUITES): $(TESTS)/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) | all
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(filter %.o,$^) $(call test_setting,$*,LIBS) $(TEST_RUNTIME_LIBS) \
	  $(CHECK_LIBS) -o $@

$(call test_binaries,C_PROGRAMS): $(TESTS)/%: $(BUILD)/obj/tests/%.o | all
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(filter %.o,$^) $(call test_setting,$*,LIBS) $(TEST_RUNTIME_LIBS) -o $@

$(call test_binaries,CUDA_PROGRAMS): $(TESTS)/%: tests/%.cu $(TEST_HEADERS) $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) $(filter %.cu,$^) $(TEST_CUDA_FLAGS) $(call test_setting,$*,FLAGS) -o $@

$(TESTS)/run-program: $(call objects,tests/support/run_program.c) $(TEST_SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $^ $(CHECK_LIBS) -o $@

# $(1) is the area, $(2) the name and $(3) the environment. A failure is left for the summary, so
# that the other runs go on. XDG_CACHE_HOME moves the driver's kernel cache. Ours is off, because
# saving a binary makes PoCL compile each kernel twice.
define test_run
$(TESTS)/logs/$(1)/$(2)$(3:%=@%).log: $(TESTS)/$(1)/$(2) $(TESTS)/run-program \
    $(call test_setting,$(1)/$(2),NEEDS)
	@mkdir -p $$(@D)
	@env XDG_CACHE_HOME="$$(abspath $(TESTS)/cache)" TEST_BUILD_DIR="$$(abspath $(BUILD))" \
	  CUDASHIM_CACHE_SIZE=0 $$(call test_setting,$(1)/$(2),ENV) $$(TEST_ENV_$(3)) \
	  scripts/test-run $$@ $(1)/$(2)$(3:%=@%) \
	  $(if $(filter $(2),$($(1)_SUITES)),,TEST_PROGRAM="$$(abspath $$<)" $(TESTS)/run-program) \
	  $(if $(filter $(2),$($(1)_SUITES)),$$<)
endef
define_run = $(eval $(call test_run,$(1),$(word 1,$(2)),$(word 2,$(2))))
$(foreach area,$(TEST_AREAS),$(foreach run,$(sort $($(area)_RUNS)), \
  $(call define_run,$(area),$(subst @, ,$(run)))))

test_logs = $(foreach run,$(foreach area,$(1),$(addprefix $(area)/,$(sort $($(area)_RUNS)))), \
  $(if $(findstring $(or $(ONLY),/),$(run)),$(TESTS)/logs/$(run).log))

# The inner make keeps going, so that a program that does not build is one failure among the rest.
define run_tests
@rm -f $(call test_logs,$(1))
+@$(MAKE) -k --no-print-directory all $(call test_logs,$(1)) || true
@scripts/test-summary $(call test_logs,$(1))
endef

# A part makes its checks that are too slow for `make test`, or that need more than scripts/setup
# installs, prerequisites of `ci`.
.PHONY: ci check-slow
ci: check-slow

# With this set, these two suites run only their cases that take a minute or more.
check-slow: all
	@TEST_SLOW=1 $(MAKE) --no-print-directory test-install test-translator

.PHONY: test $(TEST_AREAS:%=test-%)
test: all
	$(call run_tests,$(TEST_AREAS))
$(TEST_AREAS:%=test-%): test-%: all
	$(call run_tests,$*)
