"""What the shared commands need to know of parsing."""

from pathlib import Path

from baselines.core.spec import Ready, TaskSpec

SPECS = [
    TaskSpec(
        "parsing",
        examples=[
            "train task=parsing train_file=train.conllu dev_file=dev.conllu run_dir=runs/parser",
            "predict run=runs/parser input=words.conllu output=parsed.conllu",
            "predict run=runs/parser input=article.txt segmenter=runs/segmenter output=parsed.conllu",
            "evaluate run=runs/parser dataset=news",
            "evaluate task=parsing gold=gold.conllu predictions=mine.conllu",
            "reproduce parsing-wide",
        ],
        recorded=Path(__file__).with_name("recorded.yaml"),
        column_roles=("id", "text", "prediction"),
        text_keys=["segmenter"],
        upstream={"segmenter": "segmentation"},
        ready=Ready(
            "baseline=slovnet",
            "slovnet's parser of Russian news, with its output made into trees",
            better="experiment=parsing-wide",
            if_not_russian="Train a parser on a treebank of that language, with train_file=.",
        ),
        reference_experiment="parsing-wide",
        trivial_baseline="chain",
    )
]
