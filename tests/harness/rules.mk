# Not every release has Oclgrind.
harness_ENV := $(if $(shell command -v oclgrind),,TEST_WITHOUT_OCLGRIND=1)
