"""A text corpus, encoded once into a memory-mapped file of word ids."""

import hashlib
import json
import logging
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from baselines.core.digests import digest, file_digest
from baselines.core.downloads.sources import cache_folder
from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.interfaces import Download
from baselines.core.reading import CORPORA_PREFIX, DATASETS_PREFIX, read_text, stream_lines
from baselines.core.writing import staged, write_json
from baselines.corpora.named import CORPORA, named_in
from baselines.corpora.text import words

FORMAT_VERSION = 1
LINE_END = -1
BLOCK_TOKENS = 1 << 18
GENSIM_SENTENCE = 10_000  # gensim truncates longer sentences

log = logging.getLogger(__name__)


class Corpus:
    """`tokens` are indices into `words` (most frequent first), with LINE_END after each line."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        counts: dict[str, int] = json.loads(read_text(folder / "counts.json"))
        self.words, self.counts = list(counts), np.array(list(counts.values()), np.int64)
        self.tokens = np.memmap(folder / "tokens.int32", np.int32, mode="r")

    def digest(self) -> str:
        return digest([self.words, hashlib.sha256(self.tokens.data).hexdigest()])

    def is_whole(self) -> bool:
        """Tell whether the two files agree, which they do not if either was cut or overwritten."""
        if (
            self.tokens[-1] != LINE_END
            or self.tokens.min() < LINE_END
            or self.tokens.max() >= len(self.words)
        ):
            return False
        return np.array_equal(_counts(self.tokens, len(self.words)), self.counts)

    def __iter__(self) -> Iterator[list[str]]:
        """Yield the lines, as gensim takes them."""
        line: list[str] = []
        for block in _blocks(self.tokens):
            for token in block.tolist():
                if token != LINE_END:
                    line.append(self.words[token])
                if token == LINE_END or len(line) == GENSIM_SENTENCE:
                    yield line
                    line = []


@dataclass(frozen=True)
class CorpusSource:
    """A corpus that is named, and not yet read."""

    source: str | Path
    lemmas: bool
    min_count: int
    max_words: int | None

    def __str__(self) -> str:
        return f"the corpus {self.source}"

    def load(self) -> Corpus:
        return load_corpus(
            self.source, lemmas=self.lemmas, min_count=self.min_count, max_words=self.max_words
        )

    def downloads(self) -> list[Download]:
        return [self] if str(self.source).startswith(DATASETS_PREFIX) else [*named_in(self.source)]

    def fetch(self) -> Path:
        """A corpus from the Hub is streamed, so what stays on the machine is its encoded form."""
        return self.load().folder


def load_corpus(source: str | Path, *, lemmas: bool, min_count: int, max_words: int | None) -> Corpus:
    """Encode the source, unless the cache has it already. Words rarer than `min_count` are left out."""
    key = [FORMAT_VERSION, _identity(source), lemmas and version("pymorphy3-dicts-ru"), min_count, max_words]
    folder = cache_folder("corpora") / digest(key)[:16]
    if folder.exists():
        with suppress(OSError, ValueError, TypeError, AttributeError, UserError):
            if (corpus := Corpus(folder)).is_whole():
                return corpus
        log.info("The cache %s was damaged.", folder)
    log.info("Encoding %s into %s", source, folder)
    with staged(folder) as draft:
        draft.mkdir()
        lines = (words(line, lemmas=lemmas) for line in corpus_lines(source))
        met = _write_as_met(lines, draft / "draft.int32", max_words)
        if sum(count >= min_count for _, count in met) < 2:
            raise UserError(
                f"{source} has too few words that occur {min_count} times. "
                "Name a larger corpus=, or lower the baseline's min_count."
            )
        write_json(draft / "counts.json", _renumber(met, min_count, draft))
        (draft / "draft.int32").unlink()
    return Corpus(folder)


def _identity(source: str | Path) -> str:
    if str(source).startswith(DATASETS_PREFIX):
        return str(source)
    if named := named_in(source):
        return " ".join(corpus.sha256 for corpus in named)
    if not Path(source).is_file():
        ours = ", ".join(CORPORA_PREFIX + name for name in CORPORA)
        raise UserError(
            f"corpus={source}: no such file. Name a text file, {ours}, or datasets:<name>[:<config>]."
        )
    return f"{file_digest(Path(source))} {Source.of(source).encoding}"


def corpus_lines(source: str | Path) -> Iterator[str]:
    if not str(source).startswith(DATASETS_PREFIX):
        for file in [corpus.fetch() for corpus in named_in(source)] or [Source.of(source)]:
            yield from stream_lines(file, translate_newlines=True, any_size=True)
        return
    import datasets  # slow to import

    name, _, config = str(source).removeprefix(DATASETS_PREFIX).partition(":")
    try:
        stream = datasets.load_dataset(name, config or None, split="train", streaming=True)
        for record in stream.select_columns("text"):
            yield from (record["text"] or "").splitlines()
    except Exception as error:  # the Hub client, fsspec and Arrow each have types of their own
        raise UserError(
            f"Could not stream {source}: {error}\nIt needs the network, and a train split with a text "
            "column. A corpus may also be a text file."
        ) from error


def _write_as_met(lines: Iterable[list[str]], path: Path, max_words: int | None) -> list[tuple[str, int]]:
    """Number the words in the order that they are met, and give each with its count."""
    numbers: dict[str, int] = {}
    with path.open("wb") as file, tqdm(desc="corpus", unit=" words", unit_scale=True, delay=5) as bar:
        total = 0
        for whole in filter(None, lines):
            line = whole[: max_words - total] if max_words else whole
            file.write(array("i", [*(numbers.setdefault(word, len(numbers)) for word in line), LINE_END]))
            bar.update(len(line))
            total += len(line)
            if max_words and total >= max_words:
                break
    if not numbers:
        return []
    counts = _counts(np.memmap(path, np.int32, mode="r"), len(numbers))
    return list(zip(numbers, counts.tolist(), strict=True))


def _counts(tokens: NDArray[np.int32], size: int) -> NDArray[np.int64]:
    counts = np.zeros(size, np.int64)
    for block in _blocks(tokens):
        np.add.at(counts, block[block != LINE_END], 1)
    return counts


def _renumber(met: list[tuple[str, int]], min_count: int, folder: Path) -> dict[str, int]:
    kept = sorted((n for n, (_, count) in enumerate(met) if count >= min_count), key=lambda n: -met[n][1])
    rare = -2
    numbers = np.full(len(met) + 1, rare, np.int32)
    numbers[kept], numbers[LINE_END] = np.arange(len(kept)), LINE_END
    with (folder / "tokens.int32").open("wb") as file:
        for block in _blocks(np.memmap(folder / "draft.int32", np.int32, mode="r")):
            tokens = numbers[block]
            file.write(tokens[tokens != rare].tobytes())
    return dict(met[n] for n in kept)


def _blocks(tokens: NDArray[np.int32]) -> Iterator[NDArray[np.int32]]:
    return (tokens[start : start + BLOCK_TOKENS] for start in range(0, len(tokens), BLOCK_TOKENS))
