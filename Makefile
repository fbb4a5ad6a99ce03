PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# The release that the tests run on. `make setup TORCH=torch` takes the newest.
TORCH ?= torch==2.13.0
# The data sets for `model`, `reproduce` and `bench`, each in a folder of its own.
DATA ?= ../shared/data

.PHONY: setup demo test lint model reproduce bench

setup: $(VENV)/installed

$(VENV)/installed: setup.cfg setup.py pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "$(TORCH)"
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/ruaffect demo

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

# One thread for each worker: the test models are too small to gain from more.
test: lint
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

model: setup
	$(BIN)/python scripts/build_model.py --data "$(DATA)"

reproduce: setup
	$(BIN)/python scripts/reproduce.py --data "$(DATA)"

bench: setup
	$(BIN)/python benchmarks/run.py --data "$(DATA)"
