ptx_RUNS += statements@portable lang_inline_ptx@portable lang_inline_ptx@oclgrind

ptx/manual_CPPFLAGS = $(LLVM_CPPFLAGS)
ptx/manual_LIBS = $(shell $(LLVM_CONFIG) --ldflags --libs) -lstdc++
ptx/manual_ENV := MANUAL="$(abspath docs/ptx.md)"
$(TESTS)/ptx/manual: \
  $(call objects,$(wildcard translator/ptx/*.c) $(wildcard translator/ir/*.c)) $(SUPPORT_OBJECTS) \
  $(HELPER_OBJECT)

$(TESTS)/ptx/instructions: $(wildcard tests/ptx/cases/*.def)

ptx/test_refusals_NEEDS := $(TESTS)/ptx/fuzz-parse
$(TESTS)/ptx/fuzz-parse: tests/ptx/fuzz/parse.c translator/ptx/parse.c translator/ptx/parse.h
	@mkdir -p $(@D)
	$(LLVM_CLANG) -std=c11 -O1 -g -I. -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	  $(filter %.c,$^) -o $@
