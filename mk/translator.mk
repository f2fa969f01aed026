# cudashim-translate, the one program that links LLVM.
TRANSLATOR := $(BUILD)/libexec/cudashim-translate
TRANSLATOR_OBJECTS := $(call objects,$(wildcard translator/*.c translator/*/*.c))
LLVM_CPPFLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)

all: $(TRANSLATOR)
$(TRANSLATOR_OBJECTS): PART_CPPFLAGS = $(LLVM_CPPFLAGS)

# libstdc++ has the demangler.
$(TRANSLATOR): $(TRANSLATOR_OBJECTS) $(SUPPORT_OBJECTS) $(HELPER_OBJECT)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ $(shell $(LLVM_CONFIG) --ldflags --libs) -lstdc++ -lm
