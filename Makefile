# Every target does its own set-up. `make play ARGS="--lang sk"` passes options on.
# On Linux, TORCH=gpu takes PyTorch's build for NVIDIA cards, and TORCH=cpu insists on the small one.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --constraint constraints.txt
# Each process loads the models, so more than four would only fill the memory. A file's tests share their servers.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: play install dev test test-quick lint lock knowledge forms vectors bench bench-growth

play: install
	@$(BIN)/wordjudge play $(ARGS)

install: .venv/.installed
dev: .venv/.dev-installed

# Without npm, the test of a generated client is skipped.
test: dev $(if $(shell command -v npm),node_modules)
	$(PYTEST) $(ARGS)

# What needs no model, browser or PostgreSQL.
test-quick: dev
	$(PYTEST) --quick $(ARGS)

lint: dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx tsc

# Renews the locked versions; then run `make lint test`. `make lock RENEW=` only adds what is newly needed.
RENEW ?= --upgrade
lock: | $(BIN)/python
	$(BIN)/pip install --quiet --upgrade uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 $(RENEW) \
		--quiet --no-annotate --custom-compile-command "make lock" --output-file constraints.txt
	npm $(if $(RENEW),update,install) --package-lock-only --no-audit --no-fund

# Shipped data. Run all three after changing the deck, the knowledge table or a language's word lists.
knowledge: dev
	$(BIN)/python -m tools.build_knowledge

forms: dev
	$(BIN)/python -m tools.build_forms

vectors: dev
	$(BIN)/python -m tools.build_vectors $(ARGS)

# PAIRS is a folder of pair files, as `wordjudge eval` reads them.
PAIRS ?= pairs
bench: dev
	$(BIN)/python -m compileall -q bench cards cli embeddings game judge
	$(BIN)/python -m bench.speed $(PAIRS) $(ARGS)

bench-growth: dev
	$(BIN)/python -m bench.growth $(PAIRS) $(ARGS)

$(BIN)/python:
	@$(PYTHON) tools/check_platform.py
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

# Naming another build than last time installs again.
.venv/.torch-%: | $(BIN)/python
	@rm -f .venv/.torch-*
	@touch $@

# pip comes first, because Debian 12's fails on PyTorch's index.
.venv/.installed: pyproject.toml constraints.txt $(if $(TORCH),.venv/.torch-$(TORCH)) | $(BIN)/python
	@rm -f $@
	$(INSTALL) --upgrade pip
	$(BIN)/python tools/install_torch.py $(TORCH)
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q cards cli embeddings game judge
	@touch $@

.venv/.dev-installed: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	@touch $@
