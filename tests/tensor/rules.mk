# After their own runs, so that the driver has their kernels in its cache.
tensor/test_routes_NEEDS := $(TESTS)/logs/tensor/wmma.log $(TESTS)/logs/tensor/instructions.log
# clang-tidy cannot read libcu++ without cudashim-cc's flags.
TIDY_SKIP += tests/tensor/barriers.cu
