# The program is generated. For a longer run:
#   make test-random RANDOM_SEED=1000 RANDOM_COUNT=50
RANDOM_SEED ?= 1
RANDOM_COUNT ?= 5
RANDOM_WIDTH ?= 24
RANDOM_NAME := seeds_$(RANDOM_SEED)_$(RANDOM_COUNT)_$(RANDOM_WIDTH)

RANDOM_PROGRAMS := $(RANDOM_NAME) lanes_$(RANDOM_NAME)
random_RUNS := $(RANDOM_PROGRAMS) $(RANDOM_PROGRAMS:%=%@portable)
# PoCL crashes on the barriers of some of these.
random_RUNS += readable_$(RANDOM_NAME)@oclgrind
RANDOM_PROGRAMS += readable_$(RANDOM_NAME)

$(TESTS)/random/generate: $(call objects,$(wildcard tests/random/generator/*.c))
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $^ -o $@

# Nothing is fused, so that both sides round alike.
$(RANDOM_PROGRAMS:%=$(TESTS)/random/%): $(TESTS)/random/generate \
    $(wildcard tests/random/generator/*.cuh) $(TEST_HEADERS) $(CUDA_TOOLS) | all
	$< $(RANDOM_SEED) $(RANDOM_COUNT) $(if $(filter lanes_%,$(@F)),lanes) >$@.cu
	$(CUDASHIM_CC) $@.cu -Itests/random/generator -std=c++17 --fmad=false -w \
	  $(if $(filter readable_%,$(@F)),-Xtranslator --readable) -DRANDOM_WIDTH=$(RANDOM_WIDTH) -o $@
