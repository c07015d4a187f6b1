PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The tests start many processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run demo test test-slow test-faults lint bench

run: $(VENV)/.installed  ## Sync the latest five bulletins and open the UI and the reader
	-$(BIN)/bocajarro sync --latest 5
	$(BIN)/bocajarro ui

demo: $(VENV)/.installed  ## The same on an invented gazette, with no network
	$(BIN)/bocajarro demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 3 --dist loadfile --ignore tests/faults -m 'not slow'

test-slow: $(VENV)/.installed-dev  ## Dagster's daemon, upgrades from a release, and the like
	$(BIN)/pytest -n 3 --dist loadfile --ignore tests/faults -m slow

test-faults: $(VENV)/.installed-dev  ## Kills, outages and Celery workers: docs/reliability.md
	$(BIN)/pytest -n 2 --dist loadfile tests/faults

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed-bench  ## See docs/performance.md
	$(BIN)/python -m tests.benchmarks $(BENCH)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[ocr]'
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,celery,ocr]'
	touch $@

$(VENV)/.installed-bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,bench,ocr]'
	touch $@
