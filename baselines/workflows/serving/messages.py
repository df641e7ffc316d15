"""From a request's body to a model's arguments, and from its answers to JSON."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote_to_bytes

from baselines.core.errors import UserError
from baselines.core.records import HALF_CHARACTER, parse_json
from baselines.workflows.serving.guards import Refusal

TEXT, JSON = "text/plain", "application/json"
OTHER_CHARSET = re.compile(r'charset=(?!"?(utf-?8|us-ascii))', re.IGNORECASE)
FORMS = 'Send {"text": "…"} or {"texts": ["…", "…"]}.'


class Query(NamedTuple):
    texts: list[Any]
    fields: dict[str, Any]  # as in a loaded model's call on several texts
    is_one: bool  # then the reply is one answer, and not a list


def read_query(body: bytes, content_type: str, query_string: bytes) -> Query:
    """The fields of a plain text are in the address, as in /?key=value."""
    kind = content_type.partition(";")[0].strip().lower() or TEXT
    if kind not in (TEXT, JSON) or OTHER_CHARSET.search(content_type):
        raise Refusal(415, f"The Content-Type is {content_type!r}. Send UTF-8, as {TEXT} or {JSON}.")
    try:
        unquote_to_bytes(query_string).decode()  # `parse_qsl` would replace what it cannot read
        text, pairs = body.decode(), parse_qsl(query_string.decode())
    except UnicodeError:
        raise UserError("The request is not UTF-8. Encode its body and its address so.") from None
    given = _record(text) if kind == JSON else {"text": text}
    for key, value in pairs:
        if given.setdefault(key, value) != value:
            raise UserError(f"The request gives {key!r} twice. Leave one out.")
    if ("text" in given) == ("texts" in given):
        raise UserError(f'The request needs one of "text" and "texts". {FORMS}')
    given = {key: value for key, value in given.items() if value is not None or key in ("text", "texts")}
    if "text" in given:
        return Query([given.pop("text")], {key: [value] for key, value in given.items()}, is_one=True)
    if not isinstance(texts := given.pop("texts"), list):
        raise UserError(f'"texts" is not a list. {FORMS}')
    return Query(texts, given, is_one=False)


def _record(text: str) -> dict[str, Any]:
    try:
        record = parse_json(text.removeprefix("\ufeff"), "The body")
    except json.JSONDecodeError as error:
        raise UserError(f"The body is not valid JSON: {error}. {FORMS}") from None
    if not isinstance(record, dict):
        raise UserError(f"The body is not a JSON object. {FORMS}")
    if HALF_CHARACTER.search(json.dumps(record, ensure_ascii=False)):
        raise UserError("A \\u escape is half of a character, as in a cut emoji. Remove it.")
    return record


def from_json(item: Any) -> Any:
    """Give a served segmenter's sentence as a loaded one would. Anything else stays as it is."""
    match item:
        case {"start": int(start), "text": str(text), "tokens": list(tokens)} if all(
            isinstance(token, dict) and isinstance(token.get("text"), str) for token in tokens
        ):
            return SimpleNamespace(start=start, text=text, tokens=[SimpleNamespace(**own) for own in tokens])
    return item


def as_json(value: Any) -> Any:
    """Give a record's fields by name. `json` would write a named tuple as a list."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, Sequence | set | frozenset) and not isinstance(value, str):
        return list(map(as_json, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None  # JSON has no such number
    return value if isinstance(value, str | int | float | None) else str(value)
