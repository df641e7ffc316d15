"""A system behind HTTP, as Naeval runs them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import requests
from tqdm.auto import tqdm
from urllib3.util import Retry

from baselines.core.errors import UserError
from baselines.core.files.columns import PREDICTION, rows_of
from baselines.core.interfaces import Stateless
from baselines.core.records import parse_json
from baselines.core.settings import Range, Role
from baselines.ner.formats.matching import spans_in
from baselines.ner.formats.offsets import SpanReader
from baselines.ner.formats.raw import Request
from baselines.ner.formats.records import RecordReader
from baselines.ner.spans import Document, Spans
from baselines.ner.systems.adapters import find_system
from baselines.ner.systems.replies import ReplyReader

BUSY = (429, 502, 503, 504)
TEXT, JSON = "text/plain; charset=utf-8", "application/json"
HOST_ALONE = re.compile(r"\w+://[^/?#]+/?")
MAX_ANSWER_BYTES, SHOWN_BYTES = 64_000_000, 200
OTHER_SYSTEMS = "If it is one of Naeval's systems, name it, as in baseline.system=pullenti."


class Http(Stateless[Document, Spans]):
    """`configs/baseline/ner/http.yaml` says what each setting does."""

    def __init__(
        self,
        url: Annotated[str | None, Role.FREE],
        timeout_seconds: Annotated[float, Range(0.001)] = 60,
        retries: Annotated[int, Range(0, 10)] = 3,
        system: str | None = None,
    ) -> None:
        super().__init__()
        if not str(url).lower().startswith(("http://", "https://")):
            raise UserError(f"baseline.url is {url!r}. Name your system's, such as http://localhost:8080/.")
        self._url, self._timeout_seconds = str(url), timeout_seconds
        self._system = find_system("baseline.system", system) if system else None
        if self._system and HOST_ALONE.fullmatch(self._url):
            self._url = self._url.removesuffix("/") + self._system.path
        self._retry = Retry(
            retries,
            allowed_methods=["POST"],
            status_forcelist=BUSY,
            backoff_factor=0.5,
            backoff_max=10,
            raise_on_status=False,
            respect_retry_after_header=False,  # it could ask for a day
        )

    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Spans]:
        answers: dict[str, Spans] = {document.id: () for document in inputs}
        documents = tqdm([d for d in inputs if d.text.strip()], "predict", leave=False, delay=5)
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=self._retry))
            if self._system:
                reader = ReplyReader(self._system)
                answers |= {d.id: self._ask_system(session, d, reader) for d in documents}
                reader.warn()
            else:
                spans = SpanReader()
                answers |= {d.id: self._ask(session, d, spans) for d in documents}
                spans.warn(self._url)
        return answers

    def _ask(self, session: requests.Session, document: Document, reader: SpanReader) -> Spans:
        where = f"The answer of {self._url} for the document {document.id!r}"
        body = self._post(session, document.text, TEXT, where)
        try:
            answer = parse_json(body.decode("utf-8-sig"), where)
            record, request = answer if isinstance(answer, dict) else {"spans": answer}, Request(PREDICTION)
            [raw] = RecordReader(Path(), request, lambda _: rows_of(Path(), [(where, record)], request.roles))
            return tuple(spans_in(raw, document.text, reader.prove([(raw, raw.text or document.text)])))
        except ValueError:
            raise UserError(f'{where} is not JSON. Answer like {{"spans": [...]}}. {OTHER_SYSTEMS}') from None
        except UserError as error:
            raise UserError(f"{error} {OTHER_SYSTEMS}") from None

    def _ask_system(self, session: requests.Session, document: Document, reader: ReplyReader) -> Spans:
        system, text = reader.system, document.text
        where = f"The reply of {system.name} at {self._url} for the document {document.id!r}"
        if system.requests:
            replies = [self._post(session, json.dumps(body), JSON, where) for body in system.requests(text)]
        else:
            replies = [self._post(session, text, TEXT, where)]
        try:
            bodies = [reply.decode("utf-8-sig") for reply in replies]
        except UnicodeError:
            raise UserError(f"{where} is not UTF-8 text. Check the address, and the system's log.") from None
        return reader.read(bodies, text, where)

    def _post(self, session: requests.Session, body: str, content_type: str, where: str) -> bytes:
        """A redirect is not followed: the text goes only where the user said."""
        try:
            with session.post(
                self._url,
                body.encode(),
                headers={"Content-Type": content_type},
                timeout=self._timeout_seconds,
                allow_redirects=False,
                stream=True,
            ) as response:
                return _content(response, where)
        except requests.RequestException as error:
            raise UserError(
                f"{where} did not come: {error}\nCheck that the system is running, or raise "
                "baseline.timeout_seconds or baseline.retries."
            ) from None


def _content(response: requests.Response, where: str) -> bytes:
    if response.status_code != 200:
        start = next(response.iter_content(SHOWN_BYTES), b"").decode(errors="ignore").strip()
        said = f" It starts with {start!r}." if start else ""  # a server often gives its reason there
        raise UserError(f"{where} has status {response.status_code}.{said} Check the address, and its log.")
    body = bytearray()
    for piece in response.iter_content(1 << 16):
        body += piece
        if len(body) > MAX_ANSWER_BYTES:
            raise UserError(f"{where} is over {MAX_ANSWER_BYTES:,} bytes. Answer with the spans alone.")
    return bytes(body)
