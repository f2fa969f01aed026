# The clang plugin, in C++ since clang has no other interface for one. Its symbols come from the
# clang that loads it. It does little work, and optimising would double the time to build it.
PLUGIN := $(BUILD)/libexec/cudashim-plugin.so
PLUGIN_FLAGS = -std=c++17 -fno-rtti -fno-exceptions -DNDEBUG $(LLVM_CPPFLAGS)

all: $(PLUGIN)
tidy/tools/plugin/%: TIDY_FLAGS += $(PLUGIN_FLAGS)

$(BUILD)/obj/tools/plugin/%.o: tools/plugin/%.cpp
	@mkdir -p $(@D)
	$(LLVM_CLANG) $(PLUGIN_FLAGS) -fPIC -fvisibility-inlines-hidden $(WARNINGS) -MMD -MP -c $< -o $@

$(PLUGIN): $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard tools/plugin/*.cpp))
	@mkdir -p $(@D)
	$(CXX) -shared $(LDFLAGS) $^ -o $@
