# These need libcub-dev, libthrust-dev and libcu++-dev. Each costs much compiling, so the wide
# survey runs only with `make test-thrust SURVEY=1`.
thrust_RUNS := $(filter-out $(if $(SURVEY),,survey),$(thrust_RUNS))

# One worker, and more workers than processors.
TEST_ENV_one_worker := POCL_MAX_PTHREAD_COUNT=1
TEST_ENV_many_workers := POCL_MAX_PTHREAD_COUNT=8
thrust_RUNS += block_order@one_worker block_order@many_workers

# clang-tidy spends minutes inside these libraries' templates.
TIDY_SKIP += tests/thrust/%
