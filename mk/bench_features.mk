# `make bench-tensor` and `make bench-grids` each run one benchmark. For the figures to compare with,
# make and run $(BUILD)/bench/nvcc/tensor or grids.
bench/grids_FLAGS := -rdc=true -lcudadevrt

.PHONY: bench-tensor bench-grids
bench-tensor bench-grids: bench-%: $(BUILD)/bench/shim/%
	$<
