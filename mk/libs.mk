# cuBLAS, cuRAND and cuFFT: build/lib/libcudashim_{blas,rand,fft}.so. Their names differ from
# NVIDIA's, so that neither can be loaded in place of the other. One whose package is missing is left
# out.
has_header = $(shell $(CC) $(CPPFLAGS) -DVKFFT_BACKEND=3 -M -include $(1) -x c /dev/null \
  >/dev/null 2>&1 && echo yes)
LIB_PARTS := rand $(if $(call has_header,clblast_c.h),blas) $(if $(call has_header,vkFFT.h),fft)
# cuBLASLt, cuSOLVER and cuSPARSE are in the cuBLAS library.
BLAS_ALIASES := $(patsubst %,$(BUILD)/lib/libcudashim_%.so,blasLt solver sparse)
OPTIONAL_LIBRARIES := $(LIB_PARTS:%=$(BUILD)/lib/libcudashim_%.so) \
  $(if $(filter blas,$(LIB_PARTS)),$(BLAS_ALIASES))

HAS_CXSPARSE := $(call has_header,suitesparse/cs.h)

# Joe and Kuo's direction vectors, from rocRAND's header or its library. Nothing of rocRAND is linked.
SOBOL_HEADER := /usr/include/rocrand/rocrand_sobol64_precomputed.h
SOBOL_TABLE ?= $(or $(shell grep -ls '^static const .* h_sobol64_direction_vectors' $(SOBOL_HEADER)), \
  $(realpath $(shell $(CC) -print-file-name=librocrand.so)))
HAS_SOBOL := $(shell grep -qs 'h_sobol64_direction_vectors' $(SOBOL_TABLE) /dev/null && echo yes)

# Each library's OpenCL C, in the order in which it is joined.
TEXT_rand := include/cudashim/random/engines.h $(addprefix src/libs/rand/,lanes.h words.h fill.cl)
TEXT_blas := include/toolkit/library_types.h \
  $(addprefix src/libs/blas/,view.h elements.cl kernels.cl reduce.cl team.cl factor.cl lt.cl) \
  src/libs/blas/tiles.cl src/libs/blas/tensor.cl src/libs/solver/panels.cl \
  $(addprefix src/libs/sparse/,job.h structure.cl products.cl solves.cl)
TEXT_fft := $(addprefix src/libs/fft/,layout.h rearrange.cl real_rows.cl)
LINK_blas := -lclblast $(if $(HAS_CXSPARSE),-lcxsparse)
LINK_fft := -lOpenCL

.PHONY: libs
all: libs
libs: $(OPTIONAL_LIBRARIES)
	$(if $(filter blas,$(LIB_PARTS)),,@echo 'cuBLAS, cuSOLVER and cuSPARSE are left out: they need the package libclblast-dev')
	$(if $(HAS_CXSPARSE),,@echo 'The sparse solvers are left out: they need the package libsuitesparse-dev')
	$(if $(HAS_SOBOL),,@echo 'Sobol generators are left out: they need the package librocrand-dev')
	$(if $(filter fft,$(LIB_PARTS)),,@echo 'cuFFT is left out: it needs the package libvkfft-dev')

$(BUILD)/obj/src/libs/%.o: private PART_CPPFLAGS := -fvisibility=hidden
# VkFFT's header is 30,000 lines that only print text, and takes a minute to optimise.
$(BUILD)/obj/src/libs/fft/vkfft.o: private override CFLAGS += -O0

define library_rules
$(BUILD)/obj/src/libs/$(1)/text.c: $(TEXT_$(1)) scripts/embed
	@mkdir -p $$(@D)
	scripts/embed $(TEXT_$(1)) >$$@

$(BUILD)/obj/src/libs/$(1)/text.o: $(BUILD)/obj/src/libs/$(1)/text.c
	$$(COMPILE) -c $$< -o $$@

$(BUILD)/lib/libcudashim_$(1).so.0: $(BUILD)/obj/src/libs/$(1)/text.o \
    $(call objects,$(wildcard src/libs/$(1)/*.c src/libs/common/*.c)) | $(BUILD)/lib/libcudashim.so
	$$(CC) -shared -pthread $$(LDFLAGS) -Wl,-soname,$$(@F),-rpath,'$$$$ORIGIN',-Bsymbolic,--no-undefined \
	  $$^ -L$(BUILD)/lib -lcudashim $(LINK_$(1)) -lm -o $$@

$(BUILD)/lib/libcudashim_$(1).so: $(BUILD)/lib/libcudashim_$(1).so.0
	ln -sf $$(<F) $$@
endef
$(foreach library,$(LIB_PARTS),$(eval $(call library_rules,$(library))))

# The name changes when the package comes or goes.
SOBOL_OBJECT := $(BUILD)/obj/src/libs/rand/sobol-$(or $(HAS_SOBOL),no).o
$(BUILD)/lib/libcudashim_rand.so.0: $(SOBOL_OBJECT)
$(SOBOL_OBJECT): src/libs/rand/extract-sobol $(if $(HAS_SOBOL),$(SOBOL_TABLE))
	@mkdir -p $(@D)
	@rm -f $(@D)/sobol-*.o
	$^ >$(@:.o=.s)
	$(CC) -c $(@:.o=.s) -o $@
	@rm $(@:.o=.s)

$(BUILD)/lib/libcudashim_blas.so.0: $(call objects,$(wildcard src/libs/sparse/*.c) \
  $(filter-out $(if $(HAS_CXSPARSE),,src/libs/solver/sparse_%),$(wildcard src/libs/solver/*.c)))
$(BLAS_ALIASES): $(BUILD)/lib/libcudashim_blas.so.0
	ln -sf $(<F) $@

samples/cublas_solve_FLAGS := -lcublas
SKIP_SAMPLES += $(if $(filter blas,$(LIB_PARTS)),,cublas_solve)
