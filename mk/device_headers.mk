# `make lint` compiles the device headers for the device side, under clang-tidy and with warnings as
# errors, though many call themselves system headers. Their macros take types and operators, which
# cannot be put in parentheses.
DEVICE_HEADERS_TIDY := tidy/tests/dialect/parts/headers.cu
$(DEVICE_HEADERS_TIDY): TIDY_FLAGS.cu := -std=c++17 -x cuda --cuda-device-only \
  --cuda-gpu-arch=sm_80 -nocudainc -nocudalib --cuda-path=/nonexistent -D__CUDACC__ \
  -Xclang -target-sdk-version=12.0 -include cudashim/prelude.h -Wsystem-headers \
  -Wno-macro-redefined -Wno-builtin-macro-redefined
$(DEVICE_HEADERS_TIDY): TIDY_OPTIONS.cu := --system-headers --checks=-bugprone-macro-parentheses

# The prelude takes __CUDA__ away, so only the headers in it may test that.
.PHONY: lint-headers
lint: lint-headers
lint-headers:
	@! grep -rw __CUDA__ include | grep -vE '/(qualifiers|cuda_runtime|early|texture_overloads|dialect)\.h:'
