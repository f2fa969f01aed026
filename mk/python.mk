# The Python package. `cudashim exec` finds it in the tree, and pip can install it from there.
PYTHON_FILES := $(shell find python -type f \( -name '*.py' -o -name '*.cu' -o -name '*.toml' \) \
  -not -path 'python/build/*')
all: $(PYTHON_FILES:%=$(BUILD)/share/cudashim/%)

$(BUILD)/share/cudashim/python/%: python/%
	@install -D -m 644 $< $@

# The clients' own wheels, in an environment in the build folder.
VENV := $(abspath $(BUILD)/venv)
PYTHON_CHECKED := python tests/python bench/arrays.py

$(VENV)/installed: tests/python/requirements.txt
	python3 -c 'import ensurepip' || $(if $(filter 0,$(shell id -u)),,sudo) apt-get install -y python3-venv
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install -q -r $<
	@touch $@

.PHONY: check-python lint-python
ci: check-python lint-python

check-python: export PATH := $(abspath $(BUILD)/bin):$(VENV)/bin:$(PATH)
check-python: export XDG_CACHE_HOME := $(abspath $(BUILD)/tests/python/cache)
check-python: all $(VENV)/installed
	rm -rf $(BUILD)/tests/python && mkdir -p $(BUILD)/tests/python
	cp -R $(BUILD)/share/cudashim/python $(BUILD)/tests/python/package
	pip install -q $(abspath $(BUILD))/tests/python/package
	python tests/python/package.py
	for program in cupy_everyday cupy_parts numba_everyday; do \
	  cudashim exec python tests/python/$$program.py || exit; done

lint-python: $(VENV)/installed
	$(VENV)/bin/ruff check -q --no-cache --config python/pyproject.toml $(PYTHON_CHECKED)
	$(VENV)/bin/ruff format -q --no-cache --check --config python/pyproject.toml $(PYTHON_CHECKED)
	$(VENV)/bin/mypy --cache-dir=$(BUILD)/mypy --config-file python/pyproject.toml python bench/arrays.py
