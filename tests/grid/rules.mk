grid/nested_FLAGS := -rdc=true -lcudadevrt
grid_RUNS += cooperative@portable nested@portable
# PoCL runs a block on each core at once.
TEST_ENV_at_once := BLOCKS_RUN_AT_ONCE=1
grid_RUNS += cooperative@at_once
