"""The command itself."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError
from baselines.core.files.cells import no_formula
from baselines.core.files.formats import names_table
from baselines.core.files.source import Source
from baselines.core.files.tables import is_binary_table, write_named_table
from baselines.core.reading import plain_name
from baselines.core.settings import Count, Files, Range, Role, Share
from baselines.core.writing import write_json
from baselines.detox.scorers.curves import document
from baselines.detox.verbs.votes import agreement
from baselines.detox.verbs.votes.automatic import Automatic, read_automatic
from baselines.detox.verbs.votes.pools import read_pool
from baselines.detox.verbs.votes.questions import QUESTIONS
from baselines.detox.verbs.votes.study import Study
from baselines.detox.verbs.votes.verdicts import Rule

VoteFiles = Annotated[Files, Role.DATA]


def votes(
    toxicity: VoteFiles,
    meaning: VoteFiles,
    fluency: VoteFiles,
    answers: Mapping[str, object] | None,
    min_accuracy: Share,
    keep_untested: bool,
    method: str,
    min_votes: Count | None,
    scores: Files,
    folds: Annotated[int, Range(2)],
    output: str | None,
) -> dict[str, Any]:
    """Give the human scores, and all that lies behind them, as `output=` holds them in JSON."""
    rule = Rule(str(method).lower().replace("-", "_"), min_accuracy, keep_untested, min_votes)
    pools = [
        read_pool(question.with_answers((answers or {}).get(question.name)), _paths(files))
        for question, files in zip(QUESTIONS, (toxicity, meaning, fluency), strict=True)
        if files
    ]
    if not pools:
        raise UserError(
            "Name the votes on one question or more: votes toxicity=a.tsv meaning=b.tsv fluency=c.tsv"
        )
    for pool in pools:
        if not (pool.controls or keep_untested):
            raise UserError(
                f"The votes on {pool.question.name} have no control tasks, so keep_untested=false would drop "
                "every worker. Leave it out, or give the right answers in a column golden."
            )
    study = Study(pools, rule)
    automatic = read_automatic(_paths(scores), study) if scores else Automatic()
    curves, checks = agreement.calibrate(study, automatic, folds) if scores else ({}, {})
    systems = study.systems if any(study.systems) else {}
    report = {
        "task": "detox",
        "signature": study.signature,
        **study.scores(study.items),
        "questions": {tally.pool.question.name: tally.summary() for tally in study.tallies},
        "systems": [{"system": study.spellings[name], **study.scores(own)} for name, own in systems.items()],
        "agreement": list(agreement.by_item(study, automatic)),
        "system_agreement": list(agreement.by_system(study, automatic)),
        "calibration": checks,
        **document(curves),
        "verdicts": study.verdict_records(),
        "workers": [record for tally in study.tallies for record in tally.worker_records()],
    }
    if output and names_table(Path(output)):
        _write_verdicts(Path(output), report["verdicts"])
    elif output:
        write_json(Path(output), report)
    return report


def _paths(files: Files) -> list[Source]:
    named = files if isinstance(files, list) else [files]
    return list(dict.fromkeys(map(Source.of, filter(None, named))))


def _write_verdicts(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    rows = [list(records[0]), *(list(record.values()) for record in records)]
    guarded = rows if is_binary_table(path) else [list(map(no_formula, row)) for row in rows]
    write_named_table(path, guarded, plain_name(path).suffix.lower())
