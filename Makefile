PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# A process to a core is faster than every library spreading over all of them.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-all lint bench constraints

demo: $(INSTALLED)  ## Run the main job on synthetic customers
	$(BIN)/carre demo

test: $(INSTALLED)  ## Run the tests; set CARRE_DATA to include those on the public data
	$(PYTEST) -m "not real"

test-all: $(INSTALLED)  ## Those, and the tests that start a real language model, browser, database and cluster
	$(PYTEST)

lint: $(INSTALLED)  ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

bench: $(INSTALLED)  ## Time carre beside its baselines
	$(BIN)/carre bench

constraints:  ## Record the versions in .venv as the tested ones
	echo "# The tested versions. \`make constraints\` rewrites this file." > constraints.txt
	$(BIN)/pip list --format freeze --exclude carre --exclude pip | sed 's/+cpu$$//' >> constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
