"""What the shared commands need to know of word sense induction."""

from pathlib import Path

from baselines.core.spec import Ready, TaskSpec, Verb

SPECS = [
    TaskSpec(
        "wsi",
        examples=[
            "train task=wsi baseline=substitutes dataset=bts-rnc run_dir=runs/wsi",
            "predict task=wsi input=contexts.csv output=senses.csv",
            "predict task=wsi input=sentences.txt word=лук",
            "validate task=wsi dataset=wiki-wiki split=test predictions=mine.csv",
            "reproduce wsi-random wsi-one-cluster seeds=0,1,2",
            "bundle task=wsi gold=test.csv private_fraction=0.5",
            "senses run=runs/adagram word=замок",
            "senses task=wsi input=sentences.txt word=лук",
            "sense_vectors run=runs/adagram output=senses.vec",
        ],
        recorded=Path(__file__).with_name("recorded.yaml"),
        verbs={
            "senses": Verb("baselines.wsi.verbs.senses.senses", "baselines.wsi.verbs.senses.print_senses"),
            "sense_vectors": Verb(
                "baselines.wsi.verbs.sense_vectors.sense_vectors",
                "baselines.wsi.verbs.sense_vectors.print_path",
            ),
        },
        short_keys={"corpus": "baseline.corpus"},
        column_roles=(
            *("id", "word", "text", "positions", "gold", "prediction"),
            *("sense_id", "definition", "example"),  # of a dictionary
        ),
        text_keys=["word"],
        ready=Ready(
            "experiment=wsi-blend",
            "clusters of XLM-R's Russian substitutes and LaBSE's vectors",
            better="experiment=wsi-sense-encoder",
            if_not_russian=Ready(
                "experiment=wsi-bert-clustering",
                "clusters of LaBSE's vectors",
                better="task=wsi baseline=bert_clustering train_file=FILE",
            ),
        ),
        trained_by_default="experiment=wsi-blend",
        trained_if_not_russian=["baseline=bert_clustering"],
        trivial_baseline="one_cluster",
    )
]
