PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo submission scorers results docs test test-quick test-install test-oldest test-gpu lint bench offline-kit offline-run

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(PIP_OPTIONS) --requirement requirements.txt --editable .
	touch $@

demo: RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)
demo: $(INSTALLED)
	$(BIN)/python examples/demo.py $(RUN)
	@printf '%s\n' '' 'Try next:' \
		'  source $(BIN)/activate' \
		'  python predict.py run=$(RUN)/ner input=article.txt    # tag a text file of yours' \
		'  python train.py experiment=ner-collection5 run_dir=runs/ner    # the reference baseline' \
		'  make submission DATASET=wiki-wiki    # a RUSSE 2018 submission' \
		'  python train.py --help'

# A RUSSE 2018 submission, with its score on the training words.
DATASET ?= wiki-wiki
TRACK ?= knowledge-free
SYSTEM_knowledge-free = experiment=wsi-$(subst wiki-wiki,blend,$(DATASET))
SYSTEM_knowledge-rich = experiment=wsi-rich-$(DATASET)
# Rough minutes on two cores: the training words' time, scaled up by the test rows.
MINUTES_knowledge-free_wiki-wiki = 10
MINUTES_knowledge-free_bts-rnc = 75
MINUTES_knowledge-free_active-dict = 25
MINUTES_knowledge-rich_wiki-wiki = 15
MINUTES_knowledge-rich_bts-rnc = 60
MINUTES_knowledge-rich_active-dict = 35
ENCODER_RUN = runs/reproduce/wsi-sense-encoder/seed-0/run.json
submission: RUN := runs/$(DATASET)-$(TRACK)-$(shell date +%Y%m%d-%H%M%S)
submission: $(INSTALLED)
	$(if $(filter $(DATASET),wiki-wiki bts-rnc active-dict),,$(error DATASET is wiki-wiki, bts-rnc or active-dict))
	$(if $(SYSTEM_$(TRACK)),,$(error TRACK is knowledge-free or knowledge-rich))
	@echo "This takes about $(MINUTES_$(TRACK)_$(DATASET)) minutes on two CPU cores, and less if the cache has the contexts."
	@test $(TRACK) = knowledge-free || grep -qs '"status": "finished"' $(ENCODER_RUN) || \
		echo "Before that, the sense encoder trains for an hour in bf16, or several in fp32. That is done once, for every data set."
	$(BIN)/python train.py $(SYSTEM_$(TRACK)) run_dir="$(RUN)"
	$(BIN)/python predict.py run="$(RUN)" split=test output="$(RUN)/submission.zip"

# The models of protocol=local. What is built stays, and a run that was stopped goes on.
SCORERS := runs/scorers
scorer = $(BIN)/python train.py $(if $(wildcard $(SCORERS)/$(1)/run.json),resume,experiment=detox-$(1) run_dir)=$(SCORERS)/$(1)
scorers: $(INSTALLED)
	test -d $(SCORERS)/labse-en-ru || $(BIN)/baselines trim model=sentence-transformers/LaBSE \
		revision=836121a0533e5664b21c7aacc5d22951f2b8b25b scripts=Cyrillic languages=en output=$(SCORERS)/labse-en-ru
	$(call scorer,sta)
	$(call scorer,fl)

results: $(INSTALLED)
	$(BIN)/baselines report output=docs/results.md

# The manual, in site/. A broken link or anchor fails the build. The variable hides the theme's notice of its successor.
docs: $(INSTALLED)
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build
	@echo "To read and search it: $(BIN)/python -m http.server --bind 127.0.0.1 --directory site"

PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
test: $(INSTALLED)
	$(BIN)/python -m pytest $(PARALLEL)

# The quick tests, which need no model.
test-quick: $(INSTALLED)
	$(BIN)/python -m pytest $(PARALLEL) --quiet -m "not slow"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# FROM=git installs the last commit from its URL instead.
test-install:
	$(PYTHON) tests/install.py $(or $(FROM),wheel)

# The oldest versions that we support, in an environment of their own. It downloads a CUDA build of torch.
OLDEST := .venv-oldest
test-oldest: OLDEST_PYTHON ?= python3.12
test-oldest:
	test -x $(OLDEST)/bin/python || $(OLDEST_PYTHON) -m venv $(OLDEST)
	$(OLDEST)/bin/python -m pip install --quiet --requirement requirements-oldest.txt --editable '.[dev,onnx,optuna,serve,slurm]'
	$(OLDEST)/bin/python -m pytest $(PARALLEL)

# WITH=python3 runs the two targets below in that interpreter, and installs nothing.
RUNNER := $(or $(WITH),$(BIN)/python)
READY := $(if $(WITH),,$(INSTALLED))

# It collects only the files that name CUDA, since others import what a GPU's machine may lack.
test-gpu: DEVICE ?= cuda
test-gpu: $(READY)
	@$(RUNNER) -c 'import sys, torch; "$(DEVICE)" == "cpu" or torch.cuda.is_available() or sys.exit("torch finds no GPU. DEVICE=cpu rehearses the tests without one.")'
	TEST_DEVICE=$(DEVICE) $(RUNNER) -m pytest --quiet $(PARALLEL) -k "cuda or test_devices" $(shell grep -rl CUDA tests --include="test_*.py")

# GENERATED=1 needs no network and no data, and skips the table of costs.
# COMPILE=1 trains both sides under torch.compile.
bench: DEVICE ?= auto
bench: OPTIONS = --device $(DEVICE) $(if $(GENERATED),--generated)
bench: $(READY)
	$(RUNNER) -m benchmarks.training $(OPTIONS) $(if $(COMPILE),--compile)
	$(RUNNER) -m benchmarks.memory $(OPTIONS)
	$(RUNNER) -m benchmarks.prediction $(OPTIONS)
	$(if $(GENERATED),,$(RUNNER) -m benchmarks.costs --device $(DEVICE))

# For a machine with no network. HAS is a file with what `pip list --format=freeze` prints there.
offline-kit: $(INSTALLED)
	$(if $(HAS),,$(error Name a list of that machine's packages with HAS=. Write it there with: python3 -m pip list --format=freeze))
	$(BIN)/python -m benchmarks.offline_kit "$(HAS)" $(if $(FOR_PYTHON),--python $(FOR_PYTHON)) $(if $(FOR_PLATFORM),--platform $(FOR_PLATFORM)) --without $(WITHOUT)

# On that machine: the GPU tests and the benchmarks, in its own Python.
offline-run: DEVICE ?= cuda
offline-run:
	$(PYTHON) -m benchmarks.offline_run --device $(DEVICE) $(if $(FIGURES),--figures "$(FIGURES)")
