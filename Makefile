PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
ON_A_SCREEN := xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24"

.PHONY: run test test-core test-viz release-check screenshots benchmarks

run: .venv/for-running
	@sh .ci/system-libraries
	$(BIN)/quakerescue $(ARGS)

test: .venv/for-testing
	@sh .ci/system-libraries xvfb xdotool openbox weston
	@$(MAKE) --no-print-directory --jobs=2 test-core test-viz

test-core:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --quiet --ignore=tests/viz

test-viz:
	$(BIN)/pytest --quiet tests/viz

release-check: .venv/for-testing
	@sh .ci/system-libraries git xvfb xauth xdotool openbox weston
	PYTHONPATH=. $(ON_A_SCREEN) $(BIN)/python tests/release_check.py

screenshots: .venv/for-testing
	@sh .ci/system-libraries xvfb xauth
	$(ON_A_SCREEN) $(BIN)/python screenshots/regenerate.py $(ARGS)

benchmarks: .venv/for-benchmarks
	@sh .ci/system-libraries xvfb xauth
	$(ON_A_SCREEN) $(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed; name one, as in: make run PYTHON=python3.12")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh .ci/system-libraries python3-venv
	$(PYTHON) -m venv .venv

.venv/for-running: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv; the first time takes a minute or two."
	$(INSTALL) --editable .
	@touch $@

.venv/for-testing: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[test]'
	@touch $@ .venv/for-running

.venv/for-benchmarks: .venv/for-testing benchmarks/requirements.txt
	$(INSTALL) --requirement benchmarks/requirements.txt
	@touch $@
