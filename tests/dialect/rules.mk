# clang-tidy has neither the plugin nor the repairs, so it refuses these.
TIDY_SKIP += $(wildcard tests/dialect/*.cu)
dialect_FLAGS := -w
dialect/test_messages_ENV := CUDASHIM_CACHE_SIZE=256
