grid/nested_FLAGS := -rdc=true -lcudadevrt
grid_RUNS += cooperative@portable nested@portable
# PoCL runs a block on each core at once.
TEST_ENV_at_once := BLOCKS_RUN_AT_ONCE=1
grid_RUNS += cooperative@at_once

# Thrust makes this slow to compile and to lint.
.PHONY: check-nested-forms
ci: check-nested-forms
check-nested-forms: all
	$(CUDASHIM_CC) $(TEST_CUDA_FLAGS) -rdc=true tests/grid/parts/*.cu -o $(BUILD)/nested-forms
	$(BUILD)/nested-forms
TIDY_SKIP += tests/grid/parts/% tests/grid/nested.cu
