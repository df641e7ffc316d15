"""What the shared commands need to know of NER."""

from pathlib import Path

from baselines.core.spec import Ready, TaskSpec

SPECS = [
    TaskSpec(
        "ner",
        examples=[
            "train task=ner dataset=collection5 run_dir=runs/ner",
            "train task=ner train_file=mine.jsonl dev_file=dev.jsonl init_from=runs/ner",
            "train task=ner dataset=runne baseline=span_tagger",
            "train -m experiment=ner-sample seed=1,2,3 run_dir=runs/seeds",
            "predict run=runs/ner input=article.txt",
            "predict run=runs/ner input=reviews.csv text_column=body output=tagged.csv",
            "predict run=runs/ner input=articles format=label_studio output=tasks.json",
            "predict run=runs/ner dataset=factru split=test format=factru output=submission",
            "evaluate run=runs/ner dataset=factru split=test",
            "evaluate task=ner gold=gold.jsonl predictions=mine.jsonl output=scores.json",
            "evaluate task=ner dataset=factru predictions=replies replies_of=pullenti",
            "fetch reproduce ner-collection5",
            "validate task=ner input=inputs.jsonl predictions=mine.jsonl",
            "pack run=runs/ner dataset=factru split=test",
            "report runs/ner theirs.jsonl dataset=factru split=all",
            "bundle task=ner dataset=factru private_split=test",
        ],
        recorded=Path(__file__).with_name("recorded.yaml"),
        ready=Ready(
            "baseline=slovnet",
            "slovnet, which learned PER, LOC and ORG from Collection5's Russian news",
            better="experiment=ner-collection5",
            if_not_russian="Name a tagger of that language, as baseline.model=dslim/bert-base-NER is for "
            "English, or train one with train_file=.",
        ),
        column_roles=("id", "text", "token", "gold", "prediction"),
        reference_experiment="ner-collection5",
        trivial_baseline="no_entities",
        scoring_packages=["razdel"],
        networked_baselines=["http", "spacy"],  # a spaCy pipeline names code to run
    )
]
