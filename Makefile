VENV ?= .venv
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
else
PYTHON ?= python3
BIN := $(VENV)/bin
endif
INSTALL ?= $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: serve demo test quick calibrate lint examples models

demo: $(VENV)/.installed
	$(BIN)/balance run configs/demo.toml

serve: $(VENV)/.installed-web
	$(BIN)/balance serve

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal

quick: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal --quick -q -rfE

calibrate: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto -q -rP --runs 200 tests/decision/test_rates.py tests/report/test_false_alarms.py
	$(BIN)/pytest -n auto -q -m calibration

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

examples: $(VENV)/.installed
	$(BIN)/python reports/examples/regenerate.py

models: $(VENV)/.installed
	$(BIN)/python benchmarks/ship_models.py

$(VENV)/pyvenv.cfg:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "balance needs Python 3.11 or later")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) --constraint constraints.txt --editable .
	touch $@

$(VENV)/.installed-web: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) --constraint constraints.txt --editable '.[web]'
	touch $@ $(VENV)/.installed

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	touch $@ $(VENV)/.installed $(VENV)/.installed-web
