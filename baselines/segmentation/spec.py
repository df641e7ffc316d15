"""What the shared commands need to know of segmentation."""

from pathlib import Path

from baselines.core.spec import Ready, TaskSpec

SPECS = [
    TaskSpec(
        "segmentation",
        examples=[
            "train experiment=segmentation-taiga run_dir=runs/segmenter",
            "train task=segmentation train_file=mine.conllu init_from=runs/segmenter",
            "predict task=segmentation baseline=razdel input=article.txt",
            "predict run=runs/segmenter input=article.txt output=article.conllu",
            "evaluate run=runs/segmenter dataset=taiga split=all",
            "evaluate task=segmentation gold=gold.conllu predictions=mine.conllu",
            "validate task=segmentation input=article.txt predictions=mine.conllu",
            "report runs/segmenter theirs.conllu dataset=taiga split=test",
            "bundle task=segmentation gold=public.conllu private_gold=private.conllu",
        ],
        recorded=Path(__file__).with_name("recorded.yaml"),
        column_roles=("id", "text", "gold", "prediction"),
        ready=Ready(
            "baseline=razdel",
            "razdel's rules for Russian",
            better="experiment=segmentation-taiga",
            if_not_russian="Name baseline=regex, which splits at spaces and punctuation, or train a "
            "segmenter with train_file=.",
        ),
        reference_experiment="segmentation-taiga",
        trivial_baseline="regex",
    )
]
