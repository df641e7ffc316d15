"""The formats of word vectors. A reader gives the keys, their vectors and, for fastText, its n-grams."""

import io
import logging
import re
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.core.files.formats import Format, Head
from baselines.core.files.source import Source
from baselines.core.reading import COMPRESSORS, MAX_LINE_CHARACTERS
from baselines.corpora.vectors.navec import read_navec

HEAD_BYTES = 1 << 16
HEADER = re.compile(r"\s*(\d+)[ \t]+(\d+)\s*")  # the numbers of words and of dimensions
NUMBER = re.compile(r"[-+]?(\.?\d[\d.,]*(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
IN_KEY = re.compile(r"\d+([.,]\d\d?)?")  # as in "route 66" and "web 2.0". A vector's numbers are longer.
CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
# A model older than the magic number opens with its settings, of which the loss and the kind are 1 to 4.
FASTTEXT = re.compile(rb"\xba\x16\x4f\x2f|.{24}([\x01-\x04]\0\0\0){2}", re.DOTALL)

log = logging.getLogger(__name__)


class Ngrams(NamedTuple):
    """fastText's vectors of character n-grams, which give any word a vector."""

    vectors: NDArray[np.float32]
    shortest: int
    longest: int

    def vector(self, word: str) -> NDArray[np.float32]:
        from gensim.models.fasttext import ft_ngram_hashes  # slow to import

        rows = ft_ngram_hashes(word, self.shortest, self.longest, len(self.vectors))
        total: NDArray[np.float32] = self.vectors[rows].sum(0)
        return total


Vectors = tuple[list[str], NDArray[np.float32], Ngrams | None]


def _open(file: Source) -> IO[bytes]:
    opened: IO[bytes] = COMPRESSORS.get(file.suffix.lower(), open)(file, "rb")
    return opened


def _as_text(file: Source) -> IO[str]:
    """word2vec cuts a long word at a byte, even inside a character."""
    return io.TextIOWrapper(_open(file), file.encoding, errors="replace")


def _fields(line: str) -> list[str]:
    """Split at spaces and tabs alone: fastText's words may have a no-break space."""
    return list(filter(None, line.removeprefix("\ufeff").rstrip("\n").replace("\t", " ").split(" ")))


def _is_text(head: Head) -> bool:
    """word2vec writes either of its formats under any name, so the first row tells them apart."""
    with _as_text(head.path) as text:
        rows = (_fields(line) for line in text.read(HEAD_BYTES).split("\n"))
    first = next((row for row in rows if row and not HEADER.fullmatch(" ".join(row))), [])
    return len(first) > 1 and bool(NUMBER.fullmatch(first[-1]))


def _is_binary(head: Head) -> bool:
    with _open(head.path) as file:
        header, _, rest = file.read(HEAD_BYTES).decode("latin-1").partition("\n")
    return bool(HEADER.fullmatch(header) and CONTROL.search(rest)) and not _is_text(head)


def _is_fasttext(head: Head) -> bool:
    with _open(head.path) as file:
        return bool(FASTTEXT.match(file.read(HEAD_BYTES)))


def _read_text(file: Source) -> Vectors:
    """gensim's reader takes no key with a space, and pads a row of one number. GloVe has no header."""
    keys, numbers, header, size, long_rows = list[str](), array("f"), None, 0, 0
    with _as_text(file) as text:
        for place, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS), ""), start=1):
            if not (fields := _fields(line)):
                continue
            if not size and (header := HEADER.fullmatch(" ".join(fields))):
                size = int(header[2])
                continue
            if not size and CONTROL.search(line):
                raise ValueError("it has no header, and is not text. If it is UTF-16, add encoding=utf-16")
            size = size or len(list(takewhile(NUMBER.fullmatch, reversed(fields[1:]))))
            try:
                ends_in_number = len(key := fields[:-size]) > 1 and bool(NUMBER.fullmatch(key[-1]))
                if not key or (ends_in_number and not (header and IN_KEY.fullmatch(key[-1]))):
                    raise ValueError(f"expected a word and {size or 'its'} numbers, separated by spaces")
                numbers.extend(map(float, fields[-size:]))
            except ValueError as error:
                raise ValueError(f"line {place}: {error}. Mend or remove it") from None
            keys.append(" ".join(key))
            long_rows += ends_in_number
    if long_rows and long_rows == len(keys):
        raise ValueError(f"its header gives the size {size}, but every row has more numbers. Mend the header")
    # `head` keeps whole lines. A broken download ends within one, whose last number may be cut too.
    if header and int(header[1]) > len(keys) and not line.endswith(("\n", "\r")):
        raise ValueError(f"it ends within a line, after {len(keys)} of {header[1]} words. Download it again")
    if header and int(header[1]) != len(keys):
        log.warning("The header of %s says %s words, but it has %d.", file.name, header[1], len(keys))
    return keys, np.frombuffer(numbers, np.float32).reshape(len(keys), size), None


def _read_binary(file: Source) -> Vectors:
    from gensim.models import KeyedVectors  # slow to import

    keyed = KeyedVectors.load_word2vec_format(
        str(file), binary=True, encoding=file.encoding, unicode_errors="replace"
    )
    return keyed.index_to_key, keyed.vectors, None


def _read_fasttext(file: Source) -> Vectors:
    from gensim.models.fasttext import load_facebook_vectors  # slow to import

    keyed = load_facebook_vectors(str(file))
    ngrams = Ngrams(keyed.vectors_ngrams, keyed.min_n, keyed.max_n) if keyed.bucket else None
    return keyed.index_to_key, keyed.vectors, ngrams


FORMATS: Sequence[Format[Callable[[Source], Vectors]]] = (
    Format("word2vec", (".vec", ".txt"), _is_text, _read_text),
    Format("word2vec-binary", (".bin",), _is_binary, _read_binary),
    Format("fasttext", (), _is_fasttext, _read_fasttext),
    Format("navec-tar", (".tar",), None, lambda file: (*read_navec(file), None)),
)
