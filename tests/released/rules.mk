# Objects that earlier releases compiled must still link and run. Those in parts/ were made from the
# source beside them by `cudashim-cc -O2 -c` and `-dc`, and are never made again. They are for x86-64.
# format_1 is from commit 7014a0b, and format_1_routes from 9c17ee7.
ifeq ($(shell uname -m),x86_64)
released_RUNS := format_1 format_1@portable format_1_rdc \
  format_1_routes format_1_routes@portable format_1_routes_rdc
endif

$(TESTS)/released/format_%: tests/released/parts/format_%.o $(CUDA_TOOLS) | all
	@mkdir -p $(@D)
	$(CUDASHIM_CC) $< -o $@
