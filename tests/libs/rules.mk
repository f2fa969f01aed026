# A program is named for its library, and is left out with it.
libs_CUDA_PROGRAMS := $(filter $(LIB_PARTS:%=%_%) $(if $(filter blas,$(LIB_PARTS)),solver_% sparse_%), \
  $(libs_CUDA_PROGRAMS))
libs_CUDA_PROGRAMS := $(filter-out $(if $(HAS_SOBOL),,rand_sobol) \
  $(if $(HAS_CXSPARSE),,solver_sparse),$(libs_CUDA_PROGRAMS))
libs_C_PROGRAMS := $(filter $(LIB_PARTS:%=%_%),$(libs_C_PROGRAMS))

libs/blas_gemm_FLAGS := -lcublas
libs/blas_routines_FLAGS := -O0 -lcublas -ldl
libs/blas_extensions_FLAGS := -lcublas -lcublasLt
libs/blas_tiles_FLAGS := -O1 -lcublas
libs/blas_lt_FLAGS := -O0 -lcublas -lcublasLt
libs/blas_lapack_FLAGS := -O0 -lcublas
libs/solver_dense_FLAGS := -O0 -lcusolver
libs/solver_spectra_FLAGS := -O0 -lcusolver
libs/solver_sparse_FLAGS := -O0 -lcusolver -lcusparse -ldl
libs/sparse_basic_FLAGS := -O0 -lcusparse
libs/sparse_products_FLAGS := -O0 -lcusparse -ldl
libs/sparse_structure_FLAGS := -O0 -lcusparse -ldl
libs/blas_legacy_LIBS := -lcudashim_blas
libs/fft_basic_FLAGS := -lcufft
libs/fft_callbacks_FLAGS := -rdc=true -lcufft_static -lculibos
libs/fft_layouts_FLAGS := -lcufft
libs/rand_sequences_FLAGS := -lcurand
libs/rand_sobol_FLAGS := -lcurand
libs/rand_twister_FLAGS := -lcurand

$(addprefix $(TESTS)/libs/,blas_lapack solver_dense solver_spectra solver_sparse sparse_products \
  sparse_structure): tests/libs/matrices.cuh tests/libs/sparse_matrices.cuh
$(addprefix $(TESTS)/libs/rand_,sequences sobol twister): tests/libs/digest.cuh

libs_RUNS += $(addsuffix @portable,$(filter blas_gemm fft_basic,$(libs_PROGRAMS)))
libs_RUNS += $(addsuffix @oclgrind,$(filter blas_legacy blas_lapack solver_dense sparse_structure,$(libs_PROGRAMS)))

libs/blas_tiles_ENV = $(TEST_ENV_kernels)

# A CPU gives most of the work to OpenBLAS. These runs keep it on the kernels that a GPU would use.
TEST_ENV_kernels := CUDASHIM_HOST_BLAS=0
libs_RUNS += $(addsuffix @kernels,$(filter blas_routines blas_extensions solver_dense,$(libs_PROGRAMS)))

# The sparse products under Oclgrind, and the dense ones in every type.
.PHONY: ci-libs
ci: $(if $(filter blas,$(LIB_PARTS)),ci-libs)
ci-libs: $(TESTS)/libs/blas_tiles
	@$(MAKE) --no-print-directory test-libs ONLY=sparse_products ON=oclgrind
	$(TEST_ENV_kernels) $< all
