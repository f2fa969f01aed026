groups_RUNS += lib_cg_tiles@oclgrind lib_cg_memcpy_async@portable
