"""What the shared commands need to know of detoxification, and of the two tasks that train its scorers."""

from pathlib import Path

from baselines.core.spec import Ready, TaskSpec, Verb

CAUTION = "Detoxification data is offensive by nature, and the model may repeat it."
NO_MODELS = {"metrics": ["chrf"]}  # the other scores would load three models
ROLES = ("id", "text", "instruction", "gold", "prediction")
VOTE_ROLES = ("item", "worker", "vote", "gold", "status", "rewrite", "source", "system", "question")

SPECS = [
    TaskSpec(
        "detox",
        examples=[
            "train task=detox baseline=edit_tagger run_dir=runs/detox",
            "predict task=detox baseline=delete input=comments.tsv output=clean.txt",
            "evaluate task=detox predictions=clean.txt 'metrics=[sim,chrf]'",
            "fetch experiment=detox-t5",
            "pack task=detox split=test predictions=clean.txt",
            "compare theirs.txt mine.txt task=detox metrics=chrf",
            "votes toxicity=a.tsv meaning=b.tsv fluency=c.tsv output=human.json",
            "votes toxicity=a.tsv method=dawid_skene scores=scores.csv",
        ],
        recorded=Path(__file__).with_name("recorded.yaml"),
        verbs={
            "votes": Verb(
                "baselines.detox.verbs.votes.verb.votes",
                "baselines.detox.verbs.votes.printing.print_votes",
                takes_baseline=False,
                column_roles=VOTE_ROLES,
            )
        },
        column_roles=ROLES,
        metric_group="protocol",
        dataset_metrics={"rudetox": "mera"},
        metric_keys=["metrics", "device"],
        verb_defaults={"train": NO_MODELS, "bundle": NO_MODELS},
        ready=Ready(
            "experiment=detox-rut5-finished",
            "the ruT5 that RUSSE 2022's organisers fine-tuned",
            better="experiment=detox-best",
            if_not_russian="Name a fine-tuned seq2seq model of that language with baseline.model=, or train "
            "one, as experiment=detox-t5-paradetox does for English.",
        ),
        reference_experiment="detox-t5",
        trivial_baseline="copy",
        card_note=CAUTION,
    ),
    *(
        TaskSpec(
            f"detox_{score}",
            baseline_folder="detox_scorers",
            dataset_folder="detox",
            recorded=Path(__file__).with_name("scorers") / f"recorded_{score}.yaml",
            column_roles=ROLES,
            can_bundle=False,
            card_note=CAUTION,
        )
        for score in ("sta", "fl")
    ),
]
