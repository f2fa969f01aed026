tidy/tests/driver/fixtures/%: TIDY_FLAGS += -DPART=1 -DFROM_HOST_FLAGS -fopenmp
tidy/samples/mpi/%: TIDY_FLAGS += $(addprefix -isystem ,$(shell mpicxx --showme:incdirs))
