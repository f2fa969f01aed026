# cudashim-translate, the one program that links LLVM.
TRANSLATOR := $(BUILD)/libexec/cudashim-translate
TRANSLATOR_OBJECTS := $(call objects,$(wildcard translator/*.c translator/*/*.c))
LLVM_CPPFLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)

all: $(TRANSLATOR)
$(TRANSLATOR_OBJECTS): PART_CPPFLAGS = $(LLVM_CPPFLAGS)

# The wide route widens the math helpers along with the user's code, so it carries them as LLVM IR.
WIDE_HELPERS := $(BUILD)/obj/translator/wide/helper_bitcode.o
$(WIDE_HELPERS): translator/wide/helpers.cl translator/wide/helpers.s \
    $(filter %.cl,$(HEADERS))
	@mkdir -p $(@D)
	$(LLVM_CLANG) -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -nogpulib -w -O2 -fno-vectorize \
	  -fno-slp-vectorize -cl-fp32-correctly-rounded-divide-sqrt -I$(BUILD)/include -emit-llvm -c $< \
	  -o $(@D)/helpers.bc
	$(CC) -Wa,-I$(@D) -c translator/wide/helpers.s -o $@

# libstdc++ has the demangler.
$(TRANSLATOR): $(TRANSLATOR_OBJECTS) $(SUPPORT_OBJECTS) $(HELPER_OBJECT) $(WIDE_HELPERS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ $(shell $(LLVM_CONFIG) --ldflags --libs) -lstdc++ -lzstd -lm
