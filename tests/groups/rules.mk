groups_RUNS += lib_cg_tiles@oclgrind lib_cg_memcpy_async@portable

# It has `__shared__ alignas(16)`, which nvcc and cudashim-cc accept but clang alone does not.
TIDY_SKIP += tests/groups/lib_cg_memcpy_async.cu
