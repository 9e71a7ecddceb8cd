PYTHON ?= python3
BIN := .venv/bin
STUDY ?=
BENCH ?=

.PHONY: study venv test test-install test-slurm bench
study: venv
	@$(BIN)/isopach run $(STUDY)

venv: .venv/isopach.done

test: venv .venv/test.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/pytest -n 2 --dist loadfile

test-install: venv .venv/test.done
	tests/install/check.sh

test-slurm: venv .venv/test.done
	tests/slurm/cluster.sh $(BIN)/pytest tests/slurm/check_cluster.py

bench: venv .venv/test.done .venv/bench.done
	$(BIN)/python tests/benchmarks/run.py $(BENCH)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.done: envs/%.txt | $(BIN)/pip
	@echo "Installing the packages pinned in $<"
	@$(BIN)/pip install --quiet --require-hashes --no-deps -r $<
	@touch $@

.venv/isopach.done: pyproject.toml .venv/run.done
	@$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	@$(BIN)/python -m compileall -q workflow/isopach
	@touch $@
