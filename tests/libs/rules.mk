# A program is named for its library, and is left out with it.
libs_CUDA_PROGRAMS := $(filter $(LIB_PARTS:%=%_%),$(libs_CUDA_PROGRAMS))
libs_C_PROGRAMS := $(filter $(LIB_PARTS:%=%_%),$(libs_C_PROGRAMS))

libs/blas_gemm_FLAGS := -lcublas
libs/blas_routines_FLAGS := -O0 -lcublas -ldl
libs/blas_extensions_FLAGS := -lcublas -lcublasLt
libs/blas_legacy_LIBS := -lcudashim_blas
libs/fft_basic_FLAGS := -lcufft
libs/fft_layouts_FLAGS := -lcufft
libs/rand_sequences_FLAGS := -lcurand

libs_RUNS += $(addsuffix @portable,$(filter blas_gemm fft_basic,$(libs_PROGRAMS)))
libs_RUNS += $(addsuffix @oclgrind,$(filter blas_legacy,$(libs_PROGRAMS)))
