"""A user's word vectors in word2vec's format, text or binary, in GloVe's and fastText's, or navec's."""

import io
import logging
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors
from numpy.typing import NDArray

from baselines.core.errors import UserError, place, some
from baselines.core.files.source import Source
from baselines.core.reading import (
    CLUTTER,
    COMPRESSORS,
    MAX_LINE_CHARACTERS,
    UNREADABLE,
    require_unpacked_size,
)
from baselines.core.writing import needing_room
from baselines.corpora.spellings import Tagged, tag_pattern
from baselines.corpora.text import clean, normalize
from baselines.corpora.vectors.navec import read_navec

HEADER = re.compile(r"\s*(\d+)[ \t]+(\d+)\s*")  # the numbers of words and of dimensions
NUMBER = re.compile(r"[-+]?\.?\d[\d.]*(?:e[-+]?\d+)?", re.IGNORECASE)
INNER_SPACE = "\x01"  # stands for the spaces of a phrase while gensim reads its line
CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
SUFFIXES = (".vec", ".bin", ".txt")  # by preference; beside a .vec, a .bin is fastText's whole model
SAMPLE_BYTES = 1 << 16
LINES_AT_ONCE = 10_000
FORMATS = (
    "Vectors must be in word2vec's text or binary format, or GloVe's, fastText's or navec's. "
    "Convert a model that gensim saved in its own format with `save_word2vec_format`."
)

log = logging.getLogger(__name__)


class Ngrams(NamedTuple):
    """fastText's vectors of character n-grams, which give any word a vector."""

    vectors: NDArray[np.float32]
    shortest: int
    longest: int

    def vector(self, word: str) -> NDArray[np.float32]:
        rows = ft_ngram_hashes(word, self.shortest, self.longest, len(self.vectors))
        total: NDArray[np.float32] = self.vectors[rows].sum(0)
        return total


def read_vectors(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """Give one vector for each word of a vocabulary in lower case, with е for ё and no tags.

    A word takes the vector of a capitalised key only if it has no other.
    """
    keys, vectors, _ = read_as_spelled(path)
    pattern, rows = tag_pattern(keys), dict[str, int]()
    words = [Tagged.of(key, pattern).word for key in keys]
    for row in sorted(range(len(words)), key=lambda row: words[row] != words[row].lower()):
        rows.setdefault(normalize(words[row]), row)
    chosen = sorted(rows, key=rows.__getitem__)
    return chosen, vectors[[rows[word] for word in chosen]]


def read_cased(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """Keep case and tags. Running text has е for ё at will, so the commoner spelling stands for both."""
    keys, vectors, _ = read_as_spelled(path)
    rows = _first_rows(clean(key).replace("ё", "е").replace("Ё", "Е") for key in keys)
    return list(rows), vectors[list(rows.values())]


def read_as_spelled(path: Path) -> tuple[list[str], NDArray[np.float32], Ngrams | None]:
    """Give the keys, their vectors and, if the file is a whole fastText model, its n-grams."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            parts = list(_load(path, Path(scratch)))
    except FileNotFoundError:
        raise UserError(f"{path}: no such file. Check the path.") from None
    except UnicodeError:
        raise _wrong_encoding(path) from None
    except (*UNREADABLE, ValueError, MemoryError) as error:
        raise UserError(f"Could not read the vectors in {path}: {error}.\n{FORMATS}") from None
    keys = [key for part in parts for key in part.index_to_key]
    # word2vec cuts a long word at a byte, even inside a character. Other damage means another encoding.
    if sum(key.count("\ufffd") > 1 for key in keys if key) > len(keys) / 100:
        raise _wrong_encoding(path)
    # gensim leaves None for a repeated word
    if not (rows := _first_rows(key and key.replace(INNER_SPACE, " ") for key in keys)):
        raise UserError(f"{path} has no vectors. {FORMATS}")
    ngrams = _ngrams(parts[0])
    vectors = np.concatenate([parts.pop(0).vectors for _ in range(len(parts))])[list(rows.values())]
    if broken := [word for word, fine in zip(rows, np.isfinite(vectors).all(1), strict=True) if not fine]:
        raise UserError(f"{path}: the vectors of {some(broken)} have NaN or infinity. Remove those words.")
    return list(rows), vectors, ngrams


def _first_rows(keys: Iterable[str | None]) -> dict[str, int]:
    rows: dict[str, int] = {}
    for row, key in enumerate(keys):
        if key:
            rows.setdefault(key, row)  # the first is the commonest
    return rows


def _ngrams(keyed: Any) -> Ngrams | None:
    return Ngrams(keyed.vectors_ngrams, keyed.min_n, keyed.max_n) if getattr(keyed, "bucket", 0) else None


def _load(path: Path, scratch: Path) -> Iterator[Any]:
    """Yield gensim's `KeyedVectors`, in one part or several. It reads only from files with a path."""
    if path.suffix.lower() == ".tar":
        words, vectors = read_navec(path)
        yield SimpleNamespace(index_to_key=words, vectors=vectors)
        return
    encoding = "utf-8-sig" if Source.of(path).encoding == "utf-8" else Source.of(path).encoding
    source = _unzip(path, scratch) if path.suffix.lower() == ".zip" else path
    opened = partial(COMPRESSORS.get(source.suffix.lower(), open), source)
    with opened("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    if sample.startswith(FASTTEXT_MAGIC):
        yield load_facebook_vectors(str(source))
    elif _is_binary(sample.decode(encoding, "replace"), source):
        yield KeyedVectors.load_word2vec_format(
            source, binary=True, encoding=encoding, unicode_errors="replace"
        )
    else:
        with io.TextIOWrapper(opened("rb"), encoding, errors="replace") as file:
            rows, tidy = _rows(file, path), scratch / "part"
            while part := list(islice(rows, LINES_AT_ONCE)):
                tidy.write_text("\n".join(part), encoding="utf-8")
                yield KeyedVectors.load_word2vec_format(tidy, no_header=True)


def _unzip(path: Path, folder: Path) -> Path:
    """RusVectōrēs and NLPL zip the same vectors as model.bin and model.txt, with meta.json and a README."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not CLUTTER.search(name)]
        files = {Path(n): n for n in names if not Path(n).name.lower().startswith(("readme", "licen"))}
        found = [file for suffix in SUFFIXES for file in files if file.suffix.lower() == suffix]
        found = [file for file in found if file.stem == "model"] or found
        if len({file.with_suffix("") for file in found}) != 1:
            raise UserError(
                f"{path} holds {some(names) or 'nothing'}, but not one set of vectors in a .bin, .txt or "
                f".vec file. Unpack it, and name the file to read.\n{FORMATS}"
            )
        entry = archive.getinfo(files[found[0]])
        require_unpacked_size(entry.file_size, path)
        with needing_room(folder):
            return Path(archive.extract(entry, folder))


def _is_binary(sample: str, path: Path) -> bool:
    """Go by the content, since word2vec writes either format under any name."""
    first, _, rest = sample.partition("\n")
    if not (header := HEADER.fullmatch(first)):
        return False
    _, *fields = rest.partition("\n")[0].split() or [""]
    is_text = len(fields) >= (size := int(header[2])) and all(map(NUMBER.fullmatch, fields[-size:]))
    return not is_text and bool(CONTROL.search(rest) or ".bin" in path.name.lower())


def _rows(file: IO[str], path: Path) -> Iterator[str]:
    """Yield lines as gensim needs them. It takes no tab or blank line, and pads a row of one number."""
    lines = enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), start=1)
    filled = ((number, line) for number, line in lines if line.strip())
    if not (first := next(filled, None)):
        return
    if CONTROL.search(first[1]):
        raise ValueError("the file has no header, and is not text. If it is UTF-16, add encoding=utf-16")
    header = HEADER.fullmatch(first[1])
    size, count = int(header[2]) if header else _dimensions(_fields(first[1])), 0
    for number, line in filled if header else chain([first], filled):
        fields, count = _fields(line), count + 1
        if size and len(fields) > size + 1 and not NUMBER.fullmatch(fields[-size - 1]):
            fields[:-size] = [INNER_SPACE.join(fields[:-size])]
        if len(fields) != size + 1 or not size:
            raise UserError(
                f"{place(path, number)}: expected a word and {size or 'its'} numbers, separated by spaces, "
                f"but the line has {len(fields)} fields. Mend or remove it.\n{FORMATS}"
            )
        yield " ".join(fields)
    if header and int(header[1]) != count:
        log.warning("The header of %s says %s words, but it has %d. Reading those.", path, header[1], count)


def _dimensions(fields: list[str]) -> int:
    """Count the numbers of a line whose key may be a phrase."""
    words = takewhile(lambda field: not re.search(r"\d|^nan$|inf$", field), fields[1:])
    return len(fields) - 1 - len(list(words))


def _fields(line: str) -> list[str]:
    """Split at spaces and tabs alone: fastText's words may have a no-break space."""
    return list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))


def _wrong_encoding(path: Path) -> UserError:
    return UserError(
        f"{path} is not {Source.of(path).encoding.upper()} text. Name its encoding, as in encoding=cp1251. "
        "If your other files have another, write encoding.<the setting that names this file>=cp1251."
    )
