"""The verbs' arguments, and their `--help`, which is made from the comments in the config files."""

import argparse
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from baselines.config import catalog
from baselines.core.spec import TaskSpec

# Each verb, with examples that suit any task. The tasks have more.
EXAMPLES = {
    "train": ["resume=runs/mine"],
    "predict": [],
    "evaluate": [],
    "serve": ["run=runs/mine port=8080", "task=TASK"],
    "fetch": [],
    "validate": [],
    "pack": [],
    "compare": ["runs/before runs/after", "runs/seeds-before runs/seeds-after"],
    "report": ["output=leaderboards.html", "runs/mine runs/seeds"],
    "reproduce": [],
    "inspect": ["task=TASK gold=train.jsonl against=test.jsonl"],
    "bundle": [],
    "leaderboard": [
        "submissions/ task=TASK gold=gold.jsonl private_fraction=0.5 output=board.csv",
        "bulk_submissions.zip bundle=competition.zip",
    ],
    "export": ["run=runs/mine output=my-model license=cc-by-nc-sa-4.0 upload=my-team/my-model"],
    "trim": ["model=sentence-transformers/LaBSE scripts=Cyrillic languages=en output=labse-en-ru"],
}
PLAIN_ARGUMENTS = {
    "fetch": "the verb of the command that they are for",
    "report": "runs, folders of runs or files of predictions",
    "compare": "two runs, folders of seeds or files of predictions",
    "leaderboard": "the folder or zip of the teams' submissions",
    "reproduce": "names of experiments",
}


def parse_arguments(verb: str | None, arguments: Sequence[str]) -> tuple[str, argparse.Namespace]:
    """With no verb, the first argument is the verb."""
    named = next((text.removeprefix("task=") for text in arguments if text.startswith("task=")), None)
    tasks = catalog.specs(installed=False)
    if named not in (None, *tasks) or (verb or [*arguments, ""][0]) not in (*EXAMPLES, "-h", "--help"):
        tasks = catalog.specs()
    if verb is None:
        is_known = bool(arguments) and arguments[0] in EXAMPLES  # then the parser of the verbs is not needed
        verb = arguments[0] if is_known else str(_parser(None, tasks, None).parse_args(arguments[:1]).verb)
        arguments = arguments[1:]
    return verb, _parser(verb, tasks, tasks.get(named or "")).parse_intermixed_args(arguments)


def has_task(verb: str) -> bool:
    """Tell whether a verb's config is composed from the groups."""
    if verb not in EXAMPLES:
        return not catalog.standalone_owner(verb)
    return "  - task:" in _text(catalog.CONFIG_DIR / f"{verb}.yaml")


def _parser(verb: str | None, tasks: dict[str, TaskSpec], task: TaskSpec | None) -> argparse.ArgumentParser:
    shown, owners = [task] if task else list(tasks.values()), catalog.verb_owners(tasks)
    verbs = [verb] if verb else [*EXAMPLES, *owners]
    examples = [*(line for spec in shown for line in spec.examples)]
    examples += [f"{name} {line}" for name, lines in EXAMPLES.items() for line in lines]
    sections = {"examples": [f"baselines {e}" for name in verbs for e in examples if e.split()[0] == name]}
    if verb is None or has_task(verb):
        sections |= _groups(shown)
    if verb:
        own = owners[verb].configs if verb in owners else None
        files = [Path(own or catalog.CONFIG_DIR, f"{verb}.yaml")]
        files += [catalog.CONFIG_DIR / "common.yaml"] * ("  - common" in _text(files[0]))
        files += [catalog.files("task", shown)[spec.name] for spec in shown if has_task(verb)]
        more = " (a baseline adds more, and changes defaults: see --cfg job)" * has_task(verb)
        sections[f"keys{more}"] = list(_keys(files))
    parser = argparse.ArgumentParser(
        prog=f"baselines {verb or ''}".strip(),
        description="Reference baselines for shared tasks.\n"
        "With task=NAME, this help is for that task alone, which may come from another package.",
        epilog="\n\n".join("\n  ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if verb is None:
        parser.add_argument("verb", choices=verbs, help="comes first; each has a --help of its own")
    about = f"settings, and {PLAIN_ARGUMENTS[verb]}" if verb in PLAIN_ARGUMENTS else "settings"
    parser.add_argument("overrides", nargs="*", default=[], metavar="key=value", help=about)
    parser.add_argument("-m", "--multirun", action="store_true", help="run each combination of key=a,b")
    parser.add_argument("--cfg", choices=["job"], help="print the config and exit")
    return parser


def _groups(tasks: Sequence[TaskSpec]) -> dict[str, list[str]]:
    """List each group's options, each with the comment that opens its file."""
    names = [spec.name for spec in tasks]
    groups = {"task=": {name: file for name, file in catalog.files("task", tasks).items() if name in names}}
    for spec in tasks:
        for group in filter(None, (*catalog.TASK_GROUPS, spec.metric_group)):
            groups[f"{group}= for task={spec.name}"] = catalog.files(group, [spec])
    chosen = [f"/task: {name}\n" for name in names]
    experiments = catalog.files("experiment", tasks).items()
    groups["experiment="] = {name: f for name, f in experiments if any(line in _text(f) for line in chosen)}
    return {
        title: [f"{name:<22} {_about(f)}" for name, f in files.items()] for title, files in groups.items()
    }


def _about(file: Path) -> str:
    comments = (line[2:] for line in _text(file).splitlines() if line.startswith("# "))
    return next((comment for comment in comments if not comment.startswith("@")), "")


def _keys(files: Sequence[Path]) -> Iterator[str]:
    """Yield the lines that give a key with its default and a comment. Those of a task name it."""
    for file in files:
        for line in _text(file).splitlines():
            if file.name == "common.yaml" and f"\n{line.partition(':')[0]}:" in _text(files[0]):
                continue  # the verb has a default of its own
            if " # " in line and not line.startswith("  - "):
                is_tasks = file.parent.name == "task"
                if not (is_tasks and line.startswith(" ")):
                    yield f"{line} (task={file.stem})" if is_tasks else line


@cache
def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")
