driver_api_FLAGS := -lcuda
driver_api_ENV := PTX_FOLDER="$(abspath tests/driver_api/ptx)"
driver_api_RUNS += ptx_module@portable

$(TESTS)/driver_api/fuzz-module: tests/driver_api/fuzz/module.c $(wildcard support/*.c) \
    $(wildcard translator/ir/*.c translator/ptx/*.c translator/ptx_module/*.c) \
    translator/passes/recover_pointers.c translator/passes/optimise.c $(HELPER_OBJECT)
	@mkdir -p $(@D)
	$(LLVM_CLANG) -std=c11 -g -w $(PROJECT_CPPFLAGS) $(LLVM_CPPFLAGS) -Dexit=end_input \
	  -fsanitize=fuzzer,address $^ $(shell $(LLVM_CONFIG) --ldflags --libs) -o $@

.PHONY: fuzz-ptx
ci: fuzz-ptx
FUZZ_RUNS ?= 10000
fuzz-ptx: $(TESTS)/driver_api/fuzz-module
	@rm -rf $<.corpus && mkdir $<.corpus
	@# A refusal ends the real process, so what it leaves behind is no leak.
	ASAN_OPTIONS=detect_leaks=0 $< -seed=1 -runs=$(FUZZ_RUNS) -close_fd_mask=2 -verbosity=0 \
	  -timeout=60 -artifact_prefix=$<. $<.corpus tests/driver_api/ptx
