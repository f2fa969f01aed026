runtime/graphs_FLAGS := --default-stream per-thread
runtime/two_devices_ENV := POCL_DEVICES="pthread pthread" CUDASHIM_DEVICE=Portable

# Without SVM, a CPU takes the route of a discrete GPU: plain buffers, staging and copy kernels.
TEST_ENV_discrete := CUDASHIM_DISABLE=svm
TEST_ENV_across_a_bus := CUDASHIM_DISABLE=host_atomics EXPECT_WAITING_LAUNCHES=1
runtime_RUNS += system_atomics@across_a_bus
TEST_ENV_shifts := CUDASHIM_DISABLE=svm,overlap
runtime_RUNS += $(addsuffix @shifts,graph_branches host_threads host_callbacks stress)
runtime_RUNS += $(addsuffix @portable,memory graph_conditions hand_port two_devices managed_list mapped_host) \
  $(addsuffix @discrete,graphs host_copy_memset) hand_port@oclgrind

# Kernels are fused on the plain route, which a CPU otherwise leaves for the wide one.
runtime/graph_fusion_ENV := CUDASHIM_DISABLE=wide,serial

RUNTIME_TESTS := $(TESTS)/runtime
SANITIZER_CC ?= gcc
FUZZER_CC ?= $(shell $(LLVM_CONFIG) --bindir)/clang
SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_thread := -fsanitize=thread
SANITIZER_FLAGS := -std=c11 -pthread -g1 $(PROJECT_CPPFLAGS)
sanitized_objects = $(HELPER_OBJECT) \
  $(patsubst %.c,$(BUILD)/obj/$(1)/%.o,$(RUNTIME_SOURCES) tests/runtime/parts/no_preload.c)

define sanitized_runtime
$(BUILD)/obj/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	$(SANITIZER_CC) $(SANITIZER_FLAGS) $(SANITIZE_$(1)) -fPIC -fvisibility=hidden -MMD -MP -c $$< -o $$@

$(RUNTIME_TESTS)/$(1)/$(RUNTIME_SONAME): $(call sanitized_objects,$(1))
	@mkdir -p $$(@D)
	$(SANITIZER_CC) -shared -pthread $(SANITIZE_$(1)) $$^ -lOpenCL -lzstd -lm -o $$@
endef
$(foreach kind,address thread,$(eval $(call sanitized_runtime,$(kind))))

$(RUNTIME_TESTS)/faults: $(BUILD)/obj/tests/runtime/parts/inject.o \
    $(BUILD)/obj/tests/runtime/parts/faults.o $(call sanitized_objects,address)
	@mkdir -p $(@D)
	$(SANITIZER_CC) -pthread $(SANITIZE_address) $^ -lOpenCL -lzstd -lm -o $@ \
	  $$(nm $< | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

$(RUNTIME_TESTS)/fuzz-loader: src/core/build/loader.c
$(RUNTIME_TESTS)/fuzz-records: src/core/base/records.c
$(RUNTIME_TESTS)/fuzz-%: tests/runtime/fuzz/%.c src/module_format.h \
    tests/runtime/parts/module.h
	@mkdir -p $(@D)
	$(FUZZER_CC) -O1 $(SANITIZER_FLAGS) $(SANITIZE_address) -fsanitize=fuzzer $(filter %.c,$^) \
	  -lzstd -o $@

runtime/test_reliability_ENV = \
  ADDRESS_SANITIZER=$(shell $(SANITIZER_CC) -print-file-name=libasan.so) \
  THREAD_SANITIZER=$(shell $(SANITIZER_CC) -print-file-name=libtsan.so)
runtime/test_reliability_NEEDS := $(addprefix $(RUNTIME_TESTS)/,address/$(RUNTIME_SONAME) \
  thread/$(RUNTIME_SONAME) faults fuzz-loader fuzz-records stress memory graphs hand_port \
  graph_conditions)

$(RUNTIME_TESTS)/test_records: $(call objects,src/core/base/records.c)

$(RUNTIME_TESTS)/actor: tests/runtime/parts/actor.cu $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) $< $(TEST_CUDA_FLAGS) -ldl -o $@
$(RUNTIME_TESTS)/plug_in.so: tests/runtime/parts/plug_in.cu $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) $< -shared -Xcompiler -fPIC -o $@
runtime/test_process_NEEDS := $(RUNTIME_TESTS)/actor $(RUNTIME_TESTS)/plug_in.so

# Another driver has one device, and takes minutes over a million launches.
runtime_RUNS := $(filter-out $(if $(ON),two_devices% flat_memory%),$(runtime_RUNS))
