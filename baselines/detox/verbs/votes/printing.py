"""The report of `votes`, for the console."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tabulate import tabulate

from baselines.corpora.alpha import TENTATIVE, describe_alpha

Record = Mapping[str, Any]

FEW_BAD_VERDICTS = 100
QUESTION_LINES = {
    "items": "Items",
    "workers": "Workers",
    "workers_untested": "Workers with no control tasks",
    "workers_dropped": "Workers dropped",
    "votes": "Votes",
    "votes_kept": "Votes kept",
    "undecided": "Undecided items",
    "too_few_votes": "Of those, with too few votes",
    "good": "Good verdicts",
    "bad": "Bad verdicts",
    "alpha_all": "Nominal alpha, all votes",
    "alpha_kept": "Nominal alpha, kept votes",
    "ordinal_alpha_all": "Ordinal alpha, all votes",
    "ordinal_alpha_kept": "Ordinal alpha, kept votes",
}


def print_votes(report: Record) -> None:
    parts = [*_questions(report["questions"]), *_agreement(report), *_calibration(report["calibration"])]
    parts += [*_systems(report["systems"]), f"{_human_scores(report)}\nsignature: {report['signature']}"]
    print("\n\n".join(parts))


def _questions(questions: Mapping[str, Record]) -> Iterator[str]:
    own = list(questions.values())
    rows = [["Good answer", *(question["answers"][0] for question in own)]]
    rows += [
        [title, *(question.get(key, "") for question in own)]
        for key, title in QUESTION_LINES.items()
        if any(key in question for question in own)
    ]
    agrees = [f"{question['dawid_skene_agrees']}/{question['majority_verdicts']}" for question in own]
    yield _table(["", *questions], [*rows, ["Dawid-Skene agrees with the majority", *agrees]])
    alphas = {name: q.get("ordinal_alpha_kept", q["alpha_kept"]) for name, q in questions.items()}
    if low := [
        name for name, value in alphas.items() if value is not None and describe_alpha(value) == "low"
    ]:
        yield f"Agreement between workers is low (alpha under {TENTATIVE}) on {', '.join(low)}."


def _human_scores(report: Record) -> str:
    rows = [
        [name, report["scores"].get(name), _span(report["intervals"].get(name)), *counts.values()]
        for name, counts in report["counts"].items()
    ]
    table = _table(["Human score", "", "95% interval", "good", "decided", "undecided"], rows)
    return table if "j" in report["counts"] else f"{table}\nHuman J needs the votes on all three questions."


def _systems(systems: Sequence[Record]) -> Iterator[str]:
    if systems:
        *others, main = systems[0]["counts"]
        rows = [
            [
                system["system"],
                *(system["scores"].get(name) for name in (*others, main)),
                _span(system["intervals"].get(main)),
                *system["counts"][main].values(),
            ]
            for system in sorted(systems, key=lambda system: -system["scores"].get(main, -1))
        ]
        yield _table(["System", *others, main, "95% interval", "good", "decided", "undecided"], rows)


def _agreement(report: Record) -> Iterator[str]:
    if records := report["agreement"]:
        table = _matrix(records, lambda record: _with_interval(record["auc"], record["interval"]))
        yield f"ROC AUC of each automatic score against the verdicts (0.5 is chance):\n{table}"
    if records := report["system_agreement"]:
        table = _matrix(records, lambda record: record["spearman"])
        yield f"Spearman's correlation of the systems' automatic and human scores:\n{table}"


def _calibration(checks: Mapping[str, Record]) -> Iterator[str]:
    if not checks:
        return
    rows = [
        [name, c["items"], c["bad"], c["folds"], *c["squared_error"].values()] for name, c in checks.items()
    ]
    lines = ["Calibration curves, with mean squared errors on held-out sources:"]
    lines.append(_table(["", "items", "bad", "folds", "curve", "raw score", "constant"], rows))
    for name, check in checks.items():
        errors = check["squared_error"]
        if errors["curve"] >= (best := min(errors["raw"], errors["constant"])):
            rival = "the raw score" if best == errors["raw"] else "a constant"
            lines.append(f"The curve for {name} does no better than {rival}.")
    if few := [name for name, check in checks.items() if check["bad"] < FEW_BAD_VERDICTS]:
        lines.append(f"With under {FEW_BAD_VERDICTS} bad verdicts ({', '.join(few)}), a curve is coarse.")
    yield "\n".join(lines)
    rows = [
        [
            name,
            f"{own['from']:.1f} to {own['to']:.1f}",
            own["items"],
            own["mean_prediction"],
            own["mean_verdict"],
        ]
        for name, check in checks.items()
        for own in check["bins"]
    ]
    yield _table(["", "held-out prediction", "items", "mean prediction", "mean verdict"], rows)


def _matrix(records: Sequence[Record], cell: Callable[[Record], object]) -> str:
    cells = {(record["automatic"], record["human"]): cell(record) for record in records}
    automatic, human = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    rows = [[name, *(cells.get((name, other)) for other in human)] for name in automatic]
    return _table(["", *(f"human {name}" for name in human)], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    texts = [["-" if v is None else f"{v:.4f}" if isinstance(v, float) else v for v in row] for row in rows]
    return str(
        tabulate(texts, header, disable_numparse=True, colalign=["left", *["right"] * len(header[1:])])
    )


def _span(interval: Sequence[float] | None) -> str | None:
    return "{:.4f} to {:.4f}".format(*interval) if interval else None


def _with_interval(value: float | None, interval: Sequence[float] | None) -> str | None:
    if value is None:
        return None
    return f"{value:.3f}" + (" ({:.2f} to {:.2f})".format(*interval) if interval else "")
