"""What the shared commands need to know of entity linking."""

from pathlib import Path

from baselines.core.spec import Ready, TaskSpec

ROLES = "id text left right mention mention_id start stop mentions links gold prediction name aliases"
SPECS = [
    TaskSpec(
        "linking",
        examples=[
            "train task=linking train_file=posts.jsonl kb=kb.jsonl run_dir=runs/link",
            "predict task=linking kb=base.csv input=mentions.csv output=linked.csv",
            "predict run=runs/link input=article.txt mentions=runs/ner",
            "predict run=runs/link input=queries.xml kb=other.xml output=submission.tsv",
            "reproduce task=linking",
        ],
        recorded=Path(__file__).with_name("recorded.yaml"),
        resources={"kb": "baselines.linking.knowledge_base.KnowledgeBase"},
        column_roles=ROLES.split(),
        text_keys=["mentions"],
        upstream={"mentions": "ner"},
        ready=Ready(
            "baseline=tfidf_ranker",
            "the untrained ranker, which aligns the words of names",
            better="task=linking train_file=FILE kb=FILE",
        ),
        reference_experiment="linking-chip2019",
        trivial_baseline="always_nil",
        card_note="A linker's files hold its knowledge base and its training mentions.",
    )
]
