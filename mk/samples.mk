# `make samples` builds samples/ into build/samples, and `make demo` runs the first one.
# samples/NAME_FLAGS holds a sample's further flags. SKIP_SAMPLES names those whose optional library
# is missing.
SAMPLES = $(filter-out $(SKIP_SAMPLES),$(basename $(notdir $(wildcard samples/*.cu samples/*.c))))

.PHONY: samples demo
samples: all
	@$(MAKE) --no-print-directory $(SAMPLES:%=$(BUILD)/samples/%)

demo: $(BUILD)/samples/vector_add
	$<

$(BUILD)/samples/%: samples/%.cu samples/sample.h $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) -O2 $< $(samples/$*_FLAGS) -o $@

# These need only a C compiler and the library.
$(BUILD)/samples/%: samples/%.c samples/sample.h $(HEADERS) | runtime
	@mkdir -p $(@D)
	$(CC) -std=c99 $(WARNINGS) $(CFLAGS) -I$(BUILD)/include $< $(samples/$*_FLAGS) -L$(BUILD)/lib \
	  -Wl,-rpath,'$$ORIGIN/../lib' -lcudashim -o $@

samples/hand_port_FLAGS = -DKERNEL_FILE='"$(abspath samples/hand_port.cl)"'
