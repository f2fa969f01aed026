math/fast_math_FLAGS := --use_fast_math

# Float and half code must not need doubles.
TEST_ENV_no_fp64 := CUDASHIM_DISABLE=fp64
math_RUNS += lang_half_bfloat@no_fp64
