PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo submission test lint bench

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

demo: RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)
demo: $(INSTALLED)
	$(BIN)/python train.py experiment=ner-sample run_dir=$(RUN)/ner
	@printf '\nThe test sentences, tagged:\n'
	@$(BIN)/python predict.py run=$(RUN)/ner split=test
	@printf '\nTheir scores:\n'
	@$(BIN)/python evaluate.py run=$(RUN)/ner split=test
	@echo
	$(BIN)/python train.py experiment=wsi-sample run_dir=$(RUN)/wsi
	@printf '\nThe senses of new words:\n'
	@$(BIN)/python predict.py run=$(RUN)/wsi split=test
	@printf '\nTheir score:\n'
	@$(BIN)/python evaluate.py run=$(RUN)/wsi split=test
	@echo
	$(BIN)/python train.py experiment=linking-sample run_dir=$(RUN)/linking
	@printf '\nThe test mentions, linked:\n'
	@$(BIN)/python predict.py run=$(RUN)/linking split=test
	@printf '\nTheir scores:\n'
	@$(BIN)/python evaluate.py run=$(RUN)/linking split=test
	@printf '%s\n' '' 'Try next:' \
		'  source $(BIN)/activate' \
		'  python predict.py run=$(RUN)/ner input=article.txt    # tag a text file of yours' \
		'  python train.py experiment=ner-collection5 run_dir=runs/ner    # the reference baseline' \
		'  make submission DATASET=wiki-wiki    # a RUSSE 2018 submission' \
		'  python train.py --help'

# A RUSSE 2018 submission, with its score on the training words.
DATASET ?= wiki-wiki
TRACK ?= knowledge-free
SYSTEM_knowledge-free = experiment=wsi-$(DATASET)
SYSTEM_knowledge-rich = experiment=wsi-sense-inventory dataset=$(DATASET)
submission: RUN := runs/$(DATASET)-$(TRACK)-$(shell date +%Y%m%d-%H%M%S)
submission: $(INSTALLED)
	$(if $(filter $(DATASET),wiki-wiki bts-rnc active-dict),,$(error DATASET is wiki-wiki, bts-rnc or active-dict))
	$(if $(SYSTEM_$(TRACK)),,$(error TRACK is knowledge-free or knowledge-rich))
	$(BIN)/python train.py $(SYSTEM_$(TRACK)) run_dir="$(RUN)"
	$(BIN)/python predict.py run="$(RUN)" split=test output="$(RUN)/submission.zip"

test: $(INSTALLED)
	$(BIN)/python -m pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python benchmarks/ner_speed.py
	$(BIN)/python benchmarks/linking_index.py
	$(if $(CORPUS),$(BIN)/python benchmarks/adagram_cost.py "$(CORPUS)",@echo 'Add CORPUS=<text file> to time AdaGram too.')
