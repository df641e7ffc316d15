"""The verbs' arguments, and their `--help`."""

import argparse

from baselines.core.catalog import describe_groups, describe_keys, has_task

EXAMPLES = {
    "train": [
        "task=ner dataset=collection5 run_dir=runs/ner",
        "task=ner train_file=mine.jsonl dev_file=dev.jsonl init_from=runs/ner",
        "task=wsi baseline=substitutes dataset=bts-rnc run_dir=runs/wsi",
        "task=linking train_file=posts.jsonl kb=kb.jsonl run_dir=runs/link",
        "task=detox baseline=edit_tagger run_dir=runs/detox",
        "resume=runs/ner",
        "-m experiment=ner-sample seed=1,2,3 run_dir=runs/seeds",
    ],
    "predict": [
        "run=runs/ner input=article.txt",
        "run=runs/ner dataset=factru split=test output=factru.jsonl",
        "task=wsi input=contexts.csv output=senses.csv",
        "run=runs/link input=queries.xml kb=other.xml output=submission.tsv",
        "task=detox baseline=delete input=comments.tsv output=clean.txt",
    ],
    "evaluate": [
        "run=runs/ner dataset=factru split=test",
        "task=ner gold=gold.jsonl predictions=mine.jsonl output=scores.json",
        "task=detox predictions=clean.txt 'metrics=[sim,chrf]'",
    ],
    "fetch": [
        "experiment=detox-t5",
        "evaluate task=detox predictions=clean.txt",
        "reproduce ner-collection5",
    ],
    "validate": [
        "task=wsi dataset=wiki-wiki split=test predictions=mine.csv",
        "task=ner input=inputs.jsonl predictions=mine.jsonl",
    ],
    "pack": ["run=runs/ner dataset=factru split=test", "task=detox split=test predictions=clean.txt"],
    "compare": ["runs/before runs/after", "theirs.txt mine.txt task=detox metrics=chrf"],
    "report": [
        "output=leaderboards.html",
        "runs/ner runs/seeds",
        "runs/ner theirs.jsonl dataset=factru split=all",
    ],
    "reproduce": ["wsi-random wsi-one-cluster seeds=0,1,2", "task=linking"],
    "bundle": ["task=wsi gold=test.csv private_fraction=0.5", "task=ner dataset=factru private_split=test"],
    "export": ["run=runs/ner output=tagger license=cc-by-nc-sa-4.0 upload=my-team/tagger"],
    "senses": ["run=runs/adagram word=замок"],
    "trim": ["model=sentence-transformers/LaBSE scripts=Cyrillic languages=en output=labse-en-ru"],
}

PLAIN_ARGUMENTS = {
    "fetch": "the verb of the command that they are for",
    "report": "runs, folders of runs or files of predictions",
    "compare": "two runs or files of predictions",
    "reproduce": "names of experiments",
}


def parser_for(verb: str | None) -> argparse.ArgumentParser:
    verbs = [verb] if verb else list(EXAMPLES)
    examples = "\n".join(f"  baselines {name} {line}" for name in verbs for line in EXAMPLES[name])
    sections = [f"examples:\n{examples}"]
    if verb is None or has_task(verb):
        sections.append(describe_groups())
    if verb:
        more = " (a baseline adds more, and changes defaults: see --cfg job)" * has_task(verb)
        sections.append(f"keys{more}:\n{describe_keys(verb)}")
    parser = argparse.ArgumentParser(
        prog=f"baselines {verb or ''}".strip(),
        description="Reference baselines for shared tasks.",
        epilog="\n\n".join(sections),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if verb is None:
        parser.add_argument("verb", choices=verbs, help="comes first; each has a --help of its own")
    about = f"settings, and {PLAIN_ARGUMENTS[verb]}" if verb in PLAIN_ARGUMENTS else "settings"
    parser.add_argument("overrides", nargs="*", default=[], metavar="key=value", help=about)
    parser.add_argument("-m", "--multirun", action="store_true", help="run each combination of key=a,b")
    parser.add_argument("--cfg", choices=["job"], help="print the config and exit")
    return parser
