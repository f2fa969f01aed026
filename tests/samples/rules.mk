# Every sample checks its own result.
samples_RUNS := $(SAMPLES)

$(SAMPLES:%=$(TESTS)/samples/%): $(TESTS)/samples/%: $(BUILD)/samples/%
	@mkdir -p $(@D)
	@ln -sf ../../samples/$* $@
