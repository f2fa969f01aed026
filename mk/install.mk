# `make install`, `make uninstall` and `make deb`. An installed tree can be moved.
PREFIX ?= /usr/local

$(TOOLKIT)/version.txt: $(OPTIONAL_LIBRARIES)

# The scripts read these from the environment, so that the shell does not parse a path.
install install-runtime uninstall: export INSTALL_DESTDIR := $(value DESTDIR)
install install-runtime uninstall: export INSTALL_PREFIX := \
  $(if $(filter ~/%,$(firstword $(value PREFIX))),$(HOME)/$(patsubst ~/%,%,$(value PREFIX)),$(value PREFIX))

.PHONY: install install-runtime uninstall deb
install: all
install-runtime: runtime
install install-runtime:
	@scripts/install $(BUILD) "$$INSTALL_DESTDIR" "$$INSTALL_PREFIX"

uninstall:
	@scripts/uninstall "$$INSTALL_DESTDIR$$INSTALL_PREFIX"

deb: all
	@scripts/make-deb $(BUILD) $(VERSION) $(LLVM_MAJOR)
