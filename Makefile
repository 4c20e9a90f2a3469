PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The demo needs only the base install, which needs no compiler.
BASE := $(VENV)/.base
DEV := $(VENV)/.dev

# The tests start hundreds of processes, each of which would compile every library again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint reference chaos bench encoder lock

demo: $(BASE)
	$(BIN)/sevwatch demo $(ARGS)

test: SELECT := -m "not slow"
test test-all: $(DEV)
	$(BIN)/sevwatch encoder fetch
	$(BIN)/pytest -n auto --dist loadfile $(SELECT) $(ARGS)

lint: $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict sevwatch
	$(BIN)/lint-imports

reference: $(DEV)
	$(BIN)/python -m tests.reference

chaos: $(DEV)
	$(BIN)/python -m benchmarks.chaos $(ARGS)

bench: $(DEV)
	$(BIN)/python -m compileall -q sevwatch
	$(BIN)/python -m benchmarks.side_by_side $(ARGS)

# Only this needs PyTorch, so it stays out of the other environments.
encoder: $(DEV)
	$(BIN)/uv run --no-project --with-editable ".[learn]" --with torch --with onnx python -m training $(ARGS)

lock: $(DEV)
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sevwatch needs Python 3.11 or later; set PYTHON")'
	$(PYTHON) -m venv $(VENV)

$(BASE): pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable .
	touch $@

$(DEV): pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[all,dev]"
	touch $@ $(BASE)
