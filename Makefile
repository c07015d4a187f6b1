PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run demo test lint bench

run: $(VENV)/.installed  ## Sync the latest five bulletins and open the UI and the reader
	-$(BIN)/bocajarro sync --latest 5
	$(BIN)/bocajarro ui

demo: $(VENV)/.installed  ## The same on an invented gazette, with no network
	$(BIN)/bocajarro demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 4 --dist loadfile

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
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,celery]'
	touch $@

$(VENV)/.installed-bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,bench]'
	touch $@
