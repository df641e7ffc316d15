"""A user's file of word vectors, in any of their formats, zipped or not."""

import struct
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError, some
from baselines.core.files.formats import format_of
from baselines.core.files.source import Source
from baselines.core.reading import CLUTTER, UNREADABLE, require_unpacked_size
from baselines.core.writing import needing_room
from baselines.corpora.text import clean, normalize
from baselines.corpora.vectors.formats import FORMATS, Vectors
from baselines.corpora.vectors.spellings import Tagged, tag_pattern

SUFFIXES = (".vec", ".bin", ".txt")  # by preference; beside a .vec, a .bin is fastText's whole model
ADVICE = (
    "A format of vectors is named with its file's key, as in read_as.baseline.vectors=word2vec-binary. "
    "Unpack a compressed fastText model, and convert one in gensim's own format with `save_word2vec_format`."
)


def read_vectors(path: str | Path) -> tuple[list[str], NDArray[np.float32]]:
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


def read_cased(path: str | Path) -> tuple[list[str], NDArray[np.float32]]:
    """Keep case and tags. Running text has е for ё at will, so the commoner spelling stands for both."""
    keys, vectors, _ = read_as_spelled(path)
    rows = _first_rows(clean(key).replace("ё", "е").replace("Ё", "Е") for key in keys)
    return list(rows), vectors[list(rows.values())]


def read_as_spelled(path: str | Path) -> Vectors:
    source = Source.of(path)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            file = _unzip(source, scratch) if source.suffix.lower() == ".zip" else source
            keys, vectors, ngrams = format_of(file, FORMATS).read(file)
    except FileNotFoundError:
        raise UserError(f"{path}: no such file. Check the path.") from None
    except UserError as error:
        raise UserError(f"{error}\n{ADVICE}") from None
    except (*UNREADABLE, ValueError, MemoryError, AssertionError, struct.error) as error:
        raise UserError(f"Could not read the vectors in {path}: {error}.\n{ADVICE}") from None
    # A word that word2vec cut has one broken character. More of them mean another encoding.
    if sum(key.count("\ufffd") > 1 for key in keys if key) > len(keys) / 100:
        raise UserError(
            f"{path} is not {source.encoding.upper()} text. Name its encoding, as in encoding=cp1251. "
            "If your other files have another, write encoding.<the setting that names this file>=cp1251."
        )
    if not (rows := _first_rows(keys)):  # gensim leaves None for a repeated word
        raise UserError(f"{path} has no vectors. Check that it is the right file.")
    keys, vectors = list(rows), vectors[list(rows.values())]
    if broken := [keys[row] for row in np.flatnonzero(~np.isfinite(vectors).all(1))]:
        raise UserError(f"{path}: the vectors of {some(broken)} have NaN or infinity. Remove those words.")
    return keys, vectors, ngrams


def _first_rows(keys: Iterable[str | None]) -> dict[str, int]:
    rows: dict[str, int] = {}
    for row, key in enumerate(keys):
        if key:
            rows.setdefault(key, row)  # the first is the commonest
    return rows


def _unzip(path: Source, folder: str) -> Source:
    """RusVectōrēs and NLPL zip the same vectors as model.bin and model.txt, with meta.json and a README."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not CLUTTER.search(name)]
        files = {Path(n): n for n in names if not Path(n).name.lower().startswith(("readme", "licen"))}
        found = [file for suffix in SUFFIXES for file in files if file.suffix.lower() == suffix]
        found = [file for file in found if file.stem == "model"] or found
        if len({file.with_suffix("") for file in found}) != 1:
            raise UserError(
                f"{path} holds {some(names) or 'nothing'}, but not one set of vectors in a .bin, .txt or "
                ".vec file. Unpack it, and name the file to read."
            )
        entry = archive.getinfo(files[found[0]])
        require_unpacked_size(entry.file_size, path)
        with needing_room(Path(folder)):
            return type(path)(archive.extract(entry, folder))  # with the zip's encoding and format
