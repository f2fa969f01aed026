# After their own runs, so that the driver has their kernels in its cache.
tensor/test_routes_NEEDS := $(TESTS)/logs/tensor/wmma.log $(TESTS)/logs/tensor/instructions.log
