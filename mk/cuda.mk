# What the rules for .cu programs share: the compiler in the build tree, and the files whose change
# means that its output is stale.
CUDASHIM_CC := $(BUILD)/bin/cudashim-cc
CUDA_TOOLS := $(CUDASHIM_CC) $(BUILD)/libexec/cudashim-translate \
  $(BUILD)/libexec/cudashim-plugin.so $(HEADERS)
