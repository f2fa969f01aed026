grid/nested_FLAGS := -rdc=true -lcudadevrt
grid_RUNS += cooperative@portable nested@portable
