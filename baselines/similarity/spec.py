"""What the shared commands need to know of word similarity."""

from pathlib import Path

from baselines.core.spec import Ready, TaskSpec

SPECS = [
    TaskSpec(
        "similarity",
        examples=[
            "train experiment=similarity-best run_dir=runs/similarity",
            "predict task=similarity input=pairs.csv output=scored.csv",
            "predict task=similarity input=words.txt word2=кошка",
            "evaluate task=similarity baseline=word_vectors baseline.vectors=model.vec dataset=hj split=all",
            "validate task=similarity dataset=rt predictions=test.csv",
            "bundle task=similarity gold=pairs.csv private_fraction=0.5",
        ],
        recorded=Path(__file__).with_name("recorded.yaml"),
        short_keys={"corpus": "baseline.corpus", "columns.word1": "columns.text"},
        column_roles=("id", "text", "word2", "gold", "prediction"),
        text_keys=["word2"],
        ready=Ready(
            "experiment=similarity-enriched",
            "navec's Russian vectors, enriched with word forms and Wiktionary",
            better="experiment=similarity-best",
            if_not_russian=Ready(
                "experiment=similarity-minilm",
                "the cosine of a multilingual MiniLM's vectors",
                better="task=similarity baseline=supervised baseline.navec=null train_file=FILE",
            ),
        ),
        reference_experiment="similarity-best",
        trained_by_default="baseline=supervised",
        trained_if_not_russian=["baseline=supervised", "baseline.navec=null", "baseline.language=null"],
        trivial_baseline="spelling",
    )
]
