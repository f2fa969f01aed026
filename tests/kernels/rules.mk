kernels_RUNS += $(kernels_PROGRAMS:%=%@portable)

# Left out of Oclgrind's runs: programs whose races are intended, as with volatile lock-step.
kernels_RUNS += $(addsuffix @oclgrind,app_block_scan barrier_early_return lang_control_flow \
  lang_sync_votes memcpy_inside_kernel ptr_interior_unaligned ptr_table_in_struct \
  shared_pointer_any_space symbol_address_initialisers warp_divergent_masks)
