"""The mentions that wait for a prediction, by each thing that a record may name them with."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from baselines.core.errors import UserError, some
from baselines.linking.formats.documents import WEIBO_PREFIX
from baselines.linking.formats.mentions import Given
from baselines.linking.formats.spelling import occurrences
from baselines.linking.records import Document, Mention, query_id

Slot = tuple[Document, Mention]


class Key(NamedTuple):
    """What is known of a document. Several may fit, since a table's rows may share a text or an id."""

    id: str = ""
    other_id: str = ""
    text: str = ""


class Slots:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents, self._answered = documents, set[tuple[str, str]]()
        self.are_numbered = all(d.id == str(number) for number, d in enumerate(documents, start=1))
        self.have_other_ids = any(d.other_id for d in documents)
        self.texts = {spaced(d.text) for d in documents if d.mentions}
        self._by_key: defaultdict[Key, list[Document]] = defaultdict(list)
        for d in documents:
            for key in (Key(id=d.id), Key(other_id=d.other_id or d.id)):
                self._by_key[key].append(d)
            if text := spaced(d.text):
                for key in (Key(d.id, "", text), Key("", d.other_id or d.id, text), Key(text=text)):
                    self._by_key[key].append(d)
        self._queues: dict[Key, dict[object, list[Slot]]] = {}

    def __contains__(self, key: Key) -> bool:
        return key in self._by_key

    def known_id(self, written: str) -> str:
        bare = written[len(WEIBO_PREFIX) :] if written.lower().startswith(WEIBO_PREFIX) else written
        return next((form for form in (written, bare, WEIBO_PREFIX + bare) if Key(id=form) in self), written)

    def of(self, ids: Sequence[Key], text: str, where: str) -> Key:
        """Choose among the readings of a record's id. Its text overrules an id that is a row's number."""
        known = next((key for key in ids if key in self), ids[0])
        if Key(text=text) not in self:
            return known
        if agreeing := [both for key in ids if (both := key._replace(text=text)) in self]:
            return agreeing[0]
        if self.are_numbered or (known not in self and not any(key.id for key in ids)):
            return Key(text=text)
        if known in self:
            raise UserError(
                f"{where}: the id is {known.id or known.other_id!r}, but the text is that of the input "
                f"{self._by_key[Key(text=text)][0].id!r}. Keep each id with its text."
            )
        return known

    def take(self, key: Key, given: Given) -> Slot | None:
        """Give the first waiting mention that fits, or else the one that the record probably meant."""
        if key not in self._queues:
            self._queues[key] = _queues(self._by_key.get(key, []))
        details = [("id", given.id)] if given.id is not None else [given.span, ("name", given.name), "any"]
        if not (queue := next(filter(None, map(self._queues[key].get, details)), None)):
            return None
        while len(queue) > 1 and not self._waits(queue[-1]):  # one stays, to be reported as repeated
            queue.pop()
        fitting = (slot for slot in reversed(queue) if self._waits(slot) and fits(given, *slot))
        document, mention = next(fitting, queue[-1])
        self._answered.add((document.id, mention.id))
        return document, mention

    def unknown(self, query: str, where: str) -> UserError:
        queries = [query_id(d.other_id or d.id, m.id) for d in self._documents[:3] for m in d.mentions][:3]
        return UserError(
            f"{where}: unknown id {query!r}. The inputs have ids such as {some(queries)}. "
            "Check that the predictions were made for this data set and split."
        )

    def _waits(self, slot: Slot) -> bool:
        return (slot[0].id, slot[1].id) not in self._answered


def spaced(text: str) -> str:
    return " ".join(text.split())


def fits(given: Given, document: Document, mention: Mention) -> bool:
    if given.span:
        return given.span == mention[1:]
    return given.name in ("", document.name(mention)) or mention[1:] in occurrences(given.name, document.text)


def _queues(documents: Sequence[Document]) -> dict[object, list[Slot]]:
    """Each list is in reverse order, so that the next mention is at its end."""
    queues: defaultdict[object, list[Slot]] = defaultdict(list)
    for document in reversed(documents):
        for mention in reversed(document.mentions):
            for detail in (("id", mention.id), mention[1:], ("name", document.name(mention)), "any"):
                queues[detail].append((document, mention))
    return queues
