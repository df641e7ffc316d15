"""The names by which a column, or a record's key, gets its role."""

import re
from collections.abc import Iterable

from baselines.core.files.columns import PREDICTION, Roles, prediction_names

GOLD = ("spans", "ner_tags ner_tag ner ne", "entities ents", "tags tag labels label annotations", "entity")
GOLD_NAMES = [*" ".join(GOLD).split(), "gold"]
ROLES: Roles = {
    "id": ["id"],
    "text": ["text", "texts sentence content body review comment message текст 文本"],
    "token": ["tokens token", "words word", "form"],
    "gold": GOLD,
    # Our own table has `predicted_entities`, for people to read, beside `predicted_spans`.
    PREDICTION: (*prediction_names("spans")[:-1], *prediction_names(*GOLD)),
}
LAYER = re.compile(r"(?!pred)(.*_)?(nested|inner|outer|layer)\d*(_.*)?")  # such as nested_ner_tags


def with_layers(chosen: str | None, names: Iterable[str]) -> list[str]:
    """Add the columns of nested spans. Beside a system's own column, they are the gold's."""
    if chosen and chosen not in GOLD_NAMES:
        return [chosen]
    return [*filter(None, [chosen]), *sorted(filter(LAYER.fullmatch, names))]
