# The program of `cudashim selftest`. It is linked here, so that it finds the library in a moved tree.
SELFTEST := $(BUILD)/libexec/cudashim-selftest
all: $(SELFTEST)

$(BUILD)/obj/tools/selftest/%.cu.o: tools/selftest/%.cu tools/selftest/cases.cuh $(CUDA_TOOLS) \
    | $(TOOLKIT)/version.txt
	@mkdir -p $(@D)
	$(CUDASHIM_CC) -O1 -std=c++17 -Xcompiler -ffp-contract=off -c $< -o $@

$(SELFTEST): $(patsubst %,$(BUILD)/obj/%.o,$(wildcard tools/selftest/*.cu)) | $(BUILD)/lib/libcudashim.so
	$(CXX) $(LDFLAGS) $^ -L$(BUILD)/lib -lcudashim -Wl,-rpath,'$$ORIGIN/../lib' -o $@
