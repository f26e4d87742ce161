# Every target makes .venv and finds or installs a browser first. More arguments: make test ARGS="-k lock".

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
LOCAL := .venv/.local-installed
# A new folder each time, since the benchmark never writes over earlier rows.
ifndef OUT
OUT := out/run-$(shell date +%Y%m%d-%H%M%S)
endif

.PHONY: run bench test test-slow test-model lint setup

run: setup
	$(BIN)/python examples/shop/demo.py --out "$(OUT)" $(ARGS)

bench: setup
	$(BIN)/python -m benchmark.run --out "$(OUT)" --suite resilience --executors locator anchor --level L2 L4 L5 $(ARGS)
	$(BIN)/python -m benchmark.run --out "$(OUT)" --suite recovery --executors anchor no-recovery --resume $(ARGS)

test: setup
	$(BIN)/python -m pytest -n 2 $(ARGS)

test-slow: setup
	$(BIN)/python -m pytest -n 2 -m "slow and not model" $(ARGS)

test-model: setup $(LOCAL)
	$(BIN)/python -m pytest -m model $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: $(INSTALLED)
	@$(BIN)/python scripts/get_browser.py

# This compiles llama.cpp, which takes minutes, so no other target needs it.
$(LOCAL): $(INSTALLED)
	$(BIN)/python -m pip install --quiet --editable ".[local]"
	touch $@

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("ANCHOR needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
