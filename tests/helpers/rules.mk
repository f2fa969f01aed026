helpers_RUNS += test_helpers@portable test_helpers@oclgrind
