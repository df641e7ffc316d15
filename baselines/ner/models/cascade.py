"""Quick taggers answer where they agree, and a slow one answers the other sentences."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError
from baselines.core.files.sentenizer import sentenize
from baselines.core.interfaces import Baseline, Examples
from baselines.core.settings import BatchSize, Role, Runs, paths_in
from baselines.ner.models import members
from baselines.ner.models.members import Member, Tagger
from baselines.ner.models.slovnet import Slovnet
from baselines.ner.spans import Bounds, Document, Span, Spans, in_order, moved

KINDS = "A cascade takes runs of bert_tagger, cnn_tagger, span_tagger and slovnet."


class Cascade(Baseline[Document, Spans]):
    needs_training = learns_from_gold = False

    def __init__(self, runs: Annotated[Runs, Role.FIXED] = None, predict_batch_size: BatchSize = 16) -> None:
        super().__init__()
        self._runs, self._predict_batch_size = paths_in(runs), predict_batch_size
        self._members: list[Member] = []
        self._taggers: list[Tagger] = []

    def prepare(self, train: Examples[Document, Spans]) -> None:
        if self._taggers:
            return
        if len(runs := members.runs_in(self._runs)) < 3:
            raise UserError(
                "A cascade needs two quick runs or more, and then a slow one, as in "
                "'baseline.runs=[runs/a,runs/b,runs/large]'."
            )
        if len(last := members.runs_in(self._runs[-1:])) > 1:
            raise UserError(
                f"{self._runs[-1]} holds {len(last)} runs, and a cascade has one slow run. "
                f"Name that one last, as in {last[0].folder}"
            )
        chosen = [Member.of(run, (*members.OURS, Slovnet), members.OF_ANSWERS, KINDS) for run in runs]
        self._open(chosen, [run.model for run in runs])
        members.require_same_types(runs, self._taggers)

    def _open(self, chosen: list[Member], folders: Sequence[Path]) -> None:
        self._members, size = chosen, self._predict_batch_size
        self._taggers = [
            m.loaded(own, predict_batch_size=size) for m, own in zip(chosen, folders, strict=True)
        ]

    def predict(self, inputs: Sequence[Document], runtime: Any) -> dict[str, Spans]:
        *quick, slow = self._taggers
        answers = [tagger.predict(inputs, runtime) for tagger in quick]
        found: dict[str, list[Span]] = {document.id: [] for document in inputs}
        asked: list[tuple[str, int, Document]] = []
        for document in inputs:
            for (start, stop), agreed in _by_sentence(document.text, [own[document.id] for own in answers]):
                if agreed is None:
                    asked.append((document.id, start, Document(str(len(asked)), document.text[start:stop])))
                else:
                    found[document.id] += agreed
        settled = slow.predict([sentence for _, _, sentence in asked], runtime) if asked else {}
        for id, start, sentence in asked:
            found[id] += (moved(span, start) for span in settled[sentence.id])
        return {id: tuple(in_order(spans)) for id, spans in found.items()}

    def save(self, folder: Path) -> None:
        members.save(folder, self._members, self._taggers)

    def load(self, folder: Path) -> None:
        stored = members.stored_in(folder)
        self._open(stored, members.folders_of(folder, stored))


def _by_sentence(text: str, answers: Sequence[Spans]) -> Iterator[tuple[Bounds, list[Span] | None]]:
    """Give each sentence with the spans that all the answers have there, or with None if they differ.

    Sentences that a span joins count as one.
    """
    inside = {offset for spans in answers for span in spans for offset in range(span.start + 1, span.stop)}
    starts = sorted({0, *(sentence.start for sentence in sentenize(text))} - inside)
    grouped: list[list[list[Span]]] = [[[] for _ in answers] for _ in starts]
    for number, spans in enumerate(answers):
        for span in spans:
            grouped[bisect_right(starts, span.start) - 1][number].append(span)
    for start, stop, (first, *others) in zip(starts, [*starts[1:], len(text)], grouped, strict=True):
        yield (start, stop), first if all(set(own) == set(first) for own in others) else None
