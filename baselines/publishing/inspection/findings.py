"""All that `inspect` found, as data and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

from baselines.core.errors import some
from baselines.corpora.alpha import describe_alpha
from baselines.publishing.inspection.agreement import Agreement
from baselines.publishing.inspection.profiles import IdPairs, Lengths, Overlap, Profile
from baselines.publishing.inspection.splits import Written

FORMAT_VERSION = 1
LABELS_SHOWN, IDS_SHOWN = 20, 3


@dataclass(frozen=True, kw_only=True)
class Inspection:
    task: str
    parts: list[Profile]
    overlaps: list[Overlap]
    agreement: Agreement | None
    resource_faults: list[str]
    written: list[Written]

    @property
    def warnings(self) -> list[str]:
        """What an organiser should look at before releasing the data."""
        found = [f"{part.name}: {line}" for part in self.parts for line in _part_warnings(part)]
        found += [f"{own.part}: {line}" for own in self.overlaps for line in _overlap_warnings(own)]
        return found + self.resource_faults

    def as_dict(self) -> dict[str, Any]:
        fields = {name: _plain(value) for name, value in vars(self).items()}
        return {"format_version": FORMAT_VERSION, **fields, "warnings": self.warnings}

    def __str__(self) -> str:
        sections = ["\n".join(_part_lines(part)) for part in self.parts]
        sections += [_overlap_table(self.overlaps)] if self.overlaps else []
        sections += ["\n".join(_agreement_lines(self.agreement))] if self.agreement else []
        if self.parts:
            lines = [f"- {line}" for line in self.warnings]
            sections.append("\n".join(["Warnings:", *lines]) if lines else "There are no warnings.")
        if self.written:
            rows = [
                (_shortened(Path(own.file)), own.inputs, "yes" if own.has_gold else "no")
                for own in self.written
            ]
            sections.append(tabulate(rows, ["Wrote", "inputs", "gold"], intfmt=","))
        return "\n\n".join(sections)


def _shortened(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _part_lines(part: Profile) -> Iterator[str]:
    yield f"{part.name}: {part.description or f'{part.inputs:,} inputs, with no gold'}"
    yield f"  characters  {_spread(part.characters)}"
    yield f"  words       {_spread(part.words)}"
    if part.label_counts:
        counts = [f"{label} ({count:,})" for label, count in part.label_counts.items()]
        yield f"  labels      {some(counts, LABELS_SHOWN, str)}"
    yield f"  duplicates  {len(part.duplicates):,} exact, {len(part.near_duplicates):,} near"


def _spread(lengths: Lengths) -> str:
    least, median, percentile, most = lengths
    return f"{least:,} to {most:,}, median {median:,.0f}, 95th percentile {percentile:,}"


def _part_warnings(part: Profile) -> Iterator[str]:
    if 0 < part.with_gold < part.inputs:
        yield f"Inputs with no gold: {part.inputs - part.with_gold:,} of {part.inputs:,}."
    if part.blank:
        yield f"Blank inputs: {len(part.blank):,} (ids {some(part.blank, IDS_SHOWN)})."
    if part.duplicates:
        yield f"Inputs that repeat an earlier text: {_listed(part.duplicates, '=')}."
    if part.conflicts:
        yield f"Repeated inputs with other gold: {_listed(part.conflicts, 'and')}."
    if part.near_duplicates:
        yield f"Inputs that nearly repeat another: {_listed(part.near_duplicates, '~')}."
    yield from map(str, part.leaks)


def _overlap_warnings(overlap: Overlap) -> Iterator[str]:
    if overlap.exact:
        yield f"Texts that are also in {overlap.earlier}: {_listed(overlap.exact, '=')}."
    if overlap.near:
        yield f"Texts with a near duplicate in {overlap.earlier}: {_listed(overlap.near, '~')}."
    if units := overlap.shared_units:
        yield f"Units that are also in {overlap.earlier}: {len(units):,} ({some(units, IDS_SHOWN)})."
    if overlap.new_label_names:
        yield f"Labels that {overlap.earlier} lacks: {some(overlap.new_label_names)}."


def _listed(pairs: IdPairs, sign: str) -> str:
    shown = ", ".join(f"{first} {sign} {second}" for first, second in pairs[:IDS_SHOWN])
    return f"{len(pairs):,} (ids {shown}{', …' * (len(pairs) > IDS_SHOWN)})"


def _overlap_table(overlaps: list[Overlap]) -> str:
    rows = [
        (o.part, o.earlier, *(f"{len(own):,} ({len(own) / o.inputs:.1%})" for own in (o.exact, o.near)))
        for o in overlaps
    ]
    return str(tabulate(rows, ["Inputs of", "also in", "exact", "near"], disable_numparse=True))


def _agreement_lines(agreement: Agreement) -> Iterator[str]:
    rows: list[list[Any]] = [
        [f"{pair.first}, {pair.second}", pair.items, *map(pair.scores.get, agreement.means)]
        for pair in agreement.pairs
    ]
    rows += [["mean", None, *agreement.means.values()]] * (len(rows) > 1)
    yield tabulate(rows, ["Agreement of", "items", *agreement.means], floatfmt=".4f", intfmt=",")
    if (value := agreement.alpha) is not None:
        kind = "ordinal" if agreement.is_graded else "nominal"
        yield f"Krippendorff's alpha ({kind}) is {value:.4f}, which is {describe_alpha(value)}."
    for pair in (pair for pair in agreement.pairs if pair.differing and not agreement.is_graded):
        yield f"{pair.first} and {pair.second} differ on the ids {some(pair.differing)}."
