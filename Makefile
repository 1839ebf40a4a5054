PYTHON ?= python3
# Without uv on PATH, the first run installs one for this checkout alone.
UV := $(or $(shell command -v uv),.uv/bin/uv)
BIN := .venv/bin

.PHONY: demo test lint check install

demo: install
	$(BIN)/hrdesk demo

test: install
	$(BIN)/pytest -n 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

install: $(UV)
	$(UV) sync --locked --compile-bytecode

# Debian ships Python without venv's pip, and pip without the right to install system-wide.
.uv/bin/uv:
	($(PYTHON) -m venv .uv && .uv/bin/pip install --quiet uv) \
		|| (rm -rf .uv && $(PYTHON) -m pip install --quiet --target .uv uv) \
		|| (echo "Could not install uv. Install python3-venv or uv, then run make again." >&2; exit 1)
