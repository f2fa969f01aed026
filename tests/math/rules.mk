math/fast_math_FLAGS := --use_fast_math
