# Other vendors' drivers and compilers, from private roots of newer Debian releases.
ROOTS ?= $(BUILD)/roots
in_root = scripts/debian-root run $(ROOTS)/$(1)

# An environment may end in a command, which then runs the test.
TEST_ENV_rusticl = RUSTICL_ENABLE=llvmpipe RUSTICL_DEVICE_TYPE=gpu CUDASHIM_DEVICE=rusticl \
  LP_NUM_THREADS=2 $(call in_root,mesa)
