math/fast_math_FLAGS := --use_fast_math

TEST_ENV_no_fp64 := CUDASHIM_DISABLE=fp64,subnormals EXPECT_SOFT_DOUBLES=1
math_RUNS += lang_half_bfloat@no_fp64 intrinsics@no_fp64
