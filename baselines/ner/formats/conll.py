"""CoNLL's columns: a token and its tag on each line, and an empty line after each sentence."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.tables import column_names
from baselines.ner import bio
from baselines.ner.formats.layouts import DOCUMENT_START, Cells, Top, cell, find_layout
from baselines.ner.formats.raw import RawDocument, RawSpan, Request
from baselines.ner.formats.tools import wikiann

NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # CoNLL-U's ids of multiword tokens and empty nodes
SENTENCE_ID = re.compile(r"#\s*(?:sent_)?id\b[\s=:]*(\S+)")
WORDS = re.compile(r"([^\W\d_]|[ &'(),/-])+")

log = logging.getLogger(__name__)


class Token(NamedTuple):
    where: str
    word: str
    tags: Sequence[str]  # one for each layer
    sentence_id: str = ""


def read(path: Path, request: Request) -> Iterator[RawDocument]:
    """A document runs from one -DOCSTART- to the next. With none below the top, it is a sentence."""
    if not (top := Top(path)).rows:
        return
    file = _File(top, request)
    has_documents = file.layout.token is not None and not all(islice(file.sentences(), 1, None))
    document: list[list[Token]] = []
    sentences, longest, is_marked, before, torn = 0, 0, False, bio.OUTSIDE, ""
    for sentence in file.sentences():
        if document and not (sentence and has_documents):
            yield file.document(document, is_marked)
            document, is_marked = [], False
        if sentence:
            document.append(sentence)
            if len(sentence) == 1 and request.role:
                [tag, *_] = sentence[0].tags
                is_torn = before[:1] == "B" and tag[:1] in "IMEL" and before[1:] == tag[1:]
                torn, before = torn or sentence[0].where * is_torn, tag
        sentences, longest, is_marked = sentences + 1, max(longest, len(sentence)), is_marked or not sentence
    if document:
        yield file.document(document, is_marked)
    if longest == 1 and torn:
        raise UserError(
            f"{torn}: a span goes on after an empty line, and every sentence has one token. "
            "Remove the empty lines within sentences."
        )
    if longest == 1 and sentences > 2:
        log.warning("%s: every sentence has one token. Remove any empty lines within sentences.", path)


class _File:
    def __init__(self, top: Top, request: Request) -> None:
        self._top, self._role = top, request.role
        self.layout = find_layout(self._top, request.role)
        self._is_conllu = self.layout.token == 1 and (
            len(self._top.columns) == 10 or self._top.header[:2] == ["id", "form"]
        )
        self._has_prefixes = wikiann.has_prefixes([t.word for t in tokens] for tokens in self.sentences())
        written = (tag for tokens in self.sentences() for token in tokens for tag in token.tags)
        self._spell = bio.tag_reader(written, request.labels)

    def sentences(self) -> Iterator[list[Token]]:
        """Yield each sentence, and an empty one where a document starts."""
        top, groups, tokens = self._top, self.layout.groups, list[Token]()
        in_title, group, id = top.has_title, [""] * len(groups), ""
        ignores_gaps = any(cell(top.header, column).startswith("sent") for column in groups)
        for where, cells in top.lines():
            is_header = top.has_title and column_names(cells) == top.header
            if in_title or (ignores_gaps and not any(cells)) or (not tokens and top.is_comment(cells)):
                in_title = in_title and not is_header
                id = named[1] if (named := SENTENCE_ID.match(" ".join(cells))) else id
                continue
            is_marker = DOCUMENT_START in "".join(cells)
            has_token = any(cells) and not (is_header or is_marker)
            before, group = group, [cell(cells, n) or name for n, name in zip(groups, group, strict=True)]
            if tokens and (not has_token or group != before):
                yield tokens
                tokens, id = [], ""
            if is_marker:
                yield []
            elif has_token and not (self._is_conllu and NOT_A_WORD.fullmatch(cells[0])):
                tokens.append(self._token(cells, where, id or " ".join(group)))
        if tokens:
            yield tokens

    def document(self, sentences: Sequence[Sequence[Token]], has_marker: bool) -> RawDocument:
        where, lines, spans, start = sentences[0][0].where, [], [], 0
        ids = [tokens[0].sentence_id for tokens in sentences]
        for tokens in sentences:
            layers = [[self._tag(t, t.tags[n]) for t in tokens] for n in range(len(self.layout.tags))]
            if self.layout.token is None:
                return RawDocument(where, tags=layers, kind="tokens", sentence_ids=ids)
            words = [wikiann.without_prefix(t.word) if self._has_prefixes else t.word for t in tokens]
            spans += [RawSpan(*span) for tags in layers for span in bio.join(words, tags, start)[1]]
            lines.append(" ".join(words))
            start += len(lines[-1]) + 1
        text = "\n".join(lines)
        return RawDocument(where, text, spans, kind="tokens", has_marker=has_marker, sentence_ids=ids)

    def _token(self, cells: Cells, where: str, sentence_id: str) -> Token:
        word = "" if self.layout.token is None else cell(cells, self.layout.token)
        tags = [cell(cells, column) for column in self.layout.tags]
        if self._is_conllu:
            tags = [bio.OUTSIDE if tag in ("_", "*") else tag for tag in tags]
        if self.layout.tag_ends_line and len(cells) > self.layout.tags[0] + 1:
            tags = [self._with_spaces(cells, self.layout.tags[0], where)]
        if not word and self.layout.token is not None:
            raise self._unexpected(Token(where, word, tags), "".join(tags[:1]))
        return Token(where, word, tags, sentence_id)

    def _with_spaces(self, cells: Cells, tag: int, where: str) -> str:
        """`B-City name` and `B-FIRST NAME` are tags. `Rome B-LOC Rome` and `B-LOC city` may not be."""
        rest, whole = " ".join(cells[tag + 1 :]), " ".join(cells[tag:])
        are_words = WORDS.fullmatch(rest) and cells[tag - 1] not in cells[tag + 1 :]
        is_label_studio = cells[1:tag] == ["-X-", "_"]
        if not bio.is_prefixed(cells[tag]):
            raise self._unexpected(Token(where, cells[0], [whole]), whole)
        if not (is_label_studio or (are_words and (rest.isupper() or not cells[tag].isupper()))):
            raise UserError(
                f"{where}: {whole!r} may be one tag, or a tag and another field. If it is one tag, put tabs "
                f"between the columns. If not, add columns.{self._role}={tag + 1}."
            )
        return whole

    def _tag(self, token: Token, written: str) -> str:
        tag = self._spell(written)
        if tag is None or (tag != written and tag == f"I-{written}" and self._is_no_type(written)):
            raise self._unexpected(token, written)
        return tag

    def _is_no_type(self, written: str) -> bool:
        """Where a tag is a bare type, a part of speech or a word of a title would pass for one."""
        tags = self._top.columns[self.layout.tags[0]]
        is_title = written == tags[0] and not written.isupper() and all(map(str.isupper, tags[1:]))
        return (is_title and written.upper() not in tags) or bio.outside_in(tags) not in tags

    def _unexpected(self, token: Token, tag: str) -> UserError:
        return UserError(
            f"{token.where}: expected a token and one tag, such as B-PER or O, not {token.word[:40]!r} and "
            f"{tag[:40]!r}. If a token holds the separator, put tabs between columns. If the columns lie "
            "elsewhere, or under a title, name them token and tag in a header, or give their numbers with "
            f"columns.token= and columns.{self._role or 'gold'}=.{f' {bio.NUMBERS_ADVICE}' * tag.isdigit()}"
        )
