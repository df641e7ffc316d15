"""factRuEval's submission: `book_N.task1` for each document, with lines of `per|loc|org start length`."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from baselines.core.errors import UserError, some
from baselines.core.ids import Ids
from baselines.core.writing import staged
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.spans import Document, Spans

TYPES = {"per", "loc", "org"}


def read(folder: Path, request: Request) -> Iterable[RawDocument]:
    raise UserError(f"{folder}: factru is only written. For the corpus, use dataset=factru dataset.path=.")


def write(folder: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    names, earlier = Ids(), {file.name for file in folder.glob("*.task1")}
    with staged(folder) as draft:
        draft.mkdir()
        for document, spans in answers:
            if others := sorted({span.type.lower() for span in spans} - TYPES):
                raise UserError(
                    f"factRuEval takes only PER, LOC and ORG, not {some(others)}. Use format=jsonl."
                )
            name = f"{PurePosixPath(document.id).name}.task1"
            names.add(name, f"document {document.id!r}")
            earlier.discard(name)
            lines = [f"{type.lower()} {a} {b - a}\n" for a, b, type in spans]
            (draft / name).write_text("".join(lines), encoding="utf-8", newline="")
        if earlier:
            raise UserError(
                f"{folder} holds {some(sorted(earlier))} of an earlier submission, which would be scored "
                "with this one. Empty it, or name another folder."
            )
