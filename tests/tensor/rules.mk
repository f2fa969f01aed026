# After their own runs, so that the driver has their kernels in its cache.
tensor/test_routes_NEEDS := $(TESTS)/logs/tensor/wmma.log $(TESTS)/logs/tensor/instructions.log
# clang-tidy cannot read libcu++ without cudashim-cc's flags.
TIDY_SKIP += tests/tensor/barriers.cu
# Small launches would otherwise leave the wide route. `ci` runs them on a GPU's routes too;
# PoCL 3.1 crashes as it builds the barriers for those.
$(foreach name,wmma instructions test_routes,$(eval tensor/$(name)_ENV := CUDASHIM_DISABLE=serial))
.PHONY: check-tensor-exchanges
ci: check-tensor-exchanges
check-tensor-exchanges: all
	@for word in wmma instructions; do \
	  $(MAKE) --no-print-directory test-tensor ON=gpu_routes ONLY=$$word || exit; done
