# What programs that load CUDA at run time look for in the toolkit folder.
runtime: $(TOOLKIT)/compat/libcuda.so.1

$(TOOLKIT)/compat/libcuda.so.1: scripts/make-sonames $(TOOLKIT)/version.txt \
    | $(BUILD)/lib/libcudashim.so
	scripts/make-sonames $(BUILD) $(CC) $(LDFLAGS)
