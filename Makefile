# Every target builds .venv first, from the pinned versions in requirements.txt.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
LICENCES := .venv/.licences
RLIABLE := build/rliable/.ready
BENCHMARKS := $(filter-out harness __init__,$(basename $(notdir $(wildcard benchmarks/*.py))))

# These run a process on each core, so each gets one thread.
test niche objective network cases calibration: export OMP_NUM_THREADS := 1
test niche objective network cases calibration: export OPENBLAS_NUM_THREADS := 1

.PHONY: study test test-browser test-install lab site slides bench runs niche bakeoff objective network samples cases calibration screening-model screening-checks pins .venv

study: $(READY)  # run the notebooks, and refresh notebooks/ and figures/
	$(BIN)/mceval study

test: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --dist loadfile
	$(BIN)/pytest -q -n auto --dist loadfile --nbval --nbval-current-env --nbval-sanitize-with nbval.cfg notebooks

test-browser: $(READY)  # the report in Chromium; formulas, a deck and the printed report in Firefox
	$(BIN)/pytest -q -m browser tests/browser

test-install: $(READY)  # the wheel and a git URL, each in a fresh environment
	$(BIN)/pytest -q -m install tests/test_install.py

lab: $(READY)
	$(BIN)/jupyter lab notebooks/00-overview.ipynb --ServerApp.root_dir=.

site: $(READY)
	rm -rf build/site
	$(BIN)/python -m mceval.study.site build/site
	@echo "Open build/site/index.html"

slides: $(READY)
	$(BIN)/python -m mceval.study.slides build/slides
	@echo "Open a file in build/slides"

bench: $(READY) $(RLIABLE)
	$(BIN)/python -m compileall -q mceval  # as installing does, and as the peers are
	@for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit 1; done

runs: $(READY)  # needs Java and Weka; for your own copy: make runs WEKA="--jar JAR --data DIR"
	$(BIN)/python -m experiments.weka $(WEKA)

niche bakeoff objective: $(READY)
	$(BIN)/python -m experiments.$@

samples: $(LICENCES)  # needs Weka and a Java development kit
	$(BIN)/python -m experiments.licence_samples $(if $(JAR),--jar $(JAR))

network: $(LICENCES)
	$(BIN)/python -m experiments.network

cases: $(LICENCES)
	$(BIN)/python -m experiments.licence_cases

screening-model screening-checks: $(LICENCES)
	$(BIN)/python -m experiments.$(subst -,_,$@)

calibration: $(LICENCES)
	$(BIN)/python -m experiments.false_positives
	$(BIN)/python -m experiments.advice
	$(BIN)/python -m experiments.constants
	$(BIN)/python -m experiments.run_intervals
	$(BIN)/python -m experiments.case_intervals
	$(BIN)/python -m experiments.suite_intervals
	$(BIN)/python -m experiments.racing
	$(BIN)/python -m experiments.gates
	$(BIN)/python -m experiments.shipping

pins:  # needs uv
	uv pip compile pyproject.toml --extra dask --extra lab --extra site --group test \
		--universal --python-version 3.11 --fork-strategy fewest --no-header --no-annotate -o requirements.txt

.venv: $(READY)

# The licence texts are 39,000 files, so only the targets that read them install them.
$(LICENCES): $(READY) requirements-licences.txt
	$(BIN)/python -m pip install --quiet --no-deps -r requirements-licences.txt
	touch $@

$(RLIABLE): benchmarks/requirements-rliable.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps -r $<
	touch $@

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
