# libcudashim, shared and static. It needs only a C compiler, uthash, Zstandard and the OpenCL
# loader.
RUNTIME_SOURCES := $(sort $(wildcard src/api/*.c src/core/*/*.c src/driver/*.c src/jit/*.c))
RUNTIME_OBJECTS := $(call objects,$(RUNTIME_SOURCES)) $(HELPER_OBJECT)
RUNTIME_SONAME := libcudashim.so.0
OBJCOPY ?= objcopy
NM ?= nm

runtime: $(BUILD)/lib/libcudashim.so $(BUILD)/lib/libcudashim.a

$(call objects,$(RUNTIME_SOURCES)): PART_CPPFLAGS := -fvisibility=hidden

# The library has threads and exit handlers of its own, so dlclose must leave it loaded.
$(BUILD)/lib/$(RUNTIME_SONAME): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared -pthread $(LDFLAGS) -Wl,-soname,$(RUNTIME_SONAME) -Wl,-z,nodelete $^ \
	  -lOpenCL -lzstd -o $@

$(BUILD)/lib/libcudashim.so: $(BUILD)/lib/$(RUNTIME_SONAME)
	ln -sf $(RUNTIME_SONAME) $@

# One object with its internal names made local: they cannot clash with a program's, and whichever
# copy of the API the loader finds first is a whole runtime. Zstandard's decoder is inside, so that
# a static link needs no flag for it.
$(BUILD)/lib/libcudashim.a: $(RUNTIME_OBJECTS) $(BUILD)/lib/$(RUNTIME_SONAME)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $(RUNTIME_OBJECTS) -l:libzstd.a -o $(BUILD)/obj/cudashim.o
	$(NM) -D --defined-only -j $(BUILD)/lib/$(RUNTIME_SONAME) >$(BUILD)/obj/cudashim.exports
	$(OBJCOPY) --keep-global-symbols=$(BUILD)/obj/cudashim.exports $(BUILD)/obj/cudashim.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/obj/cudashim.o
