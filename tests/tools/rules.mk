# Not every release has Oclgrind.
tools_RUNS := $(filter-out $(if $(shell command -v oclgrind),,test_check),$(tools_RUNS))
tools/test_check_NEEDS := $(TESTS)/tools/checked
$(TESTS)/tools/checked: tests/tools/parts/checked.cu $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) $< -o $@
