# `cudashim`, and the files by which build systems find the tree.
LLVM_MAJOR = $(firstword $(subst ., ,$(shell $(LLVM_CONFIG) --version)))

all: $(BUILD)/bin/cudashim $(BUILD)/share/cudashim/doctor.cu \
  $(BUILD)/lib/cmake/cudashim/toolchain.cmake \
  $(BUILD)/share/man/man1/cudashim.1 $(BUILD)/share/man/man1/cudashim-cc.1
runtime: $(BUILD)/lib/pkgconfig/cudashim.pc $(BUILD)/lib/cmake/cudashim/cudashim-config.cmake \
  $(BUILD)/lib/cmake/cudashim/cudashim-config-version.cmake

$(call objects,tools/cudashim/doctor.c): PART_CPPFLAGS = -DCUDASHIM_LLVM_MAJOR='"$(LLVM_MAJOR)"'
tidy/tools/cudashim/doctor.c: TIDY_FLAGS += -DCUDASHIM_LLVM_MAJOR='"$(LLVM_MAJOR)"'

$(BUILD)/bin/cudashim: $(call objects,$(wildcard tools/cudashim/*.c)) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $^ -ldl -ljansson -o $@

$(BUILD)/share/cudashim/%: tools/cudashim/%
	@install -D -m 644 $< $@

define fill_in_version
@mkdir -p $(@D)
@sed 's/@VERSION@/$(VERSION)/' $< >$@
endef

$(BUILD)/lib/cmake/cudashim/%: packaging/% Makefile
	$(fill_in_version)
$(BUILD)/lib/pkgconfig/%: packaging/% Makefile
	$(fill_in_version)
$(BUILD)/share/man/man1/%: packaging/% Makefile
	$(fill_in_version)
