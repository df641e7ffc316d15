"""The verb `senses`: what an AdaGram run has learned of a word."""

from typing import Any

from baselines.core.errors import UserError
from baselines.core.settings import CountOrZero


def senses(baseline: Any, word: str | None, neighbours: CountOrZero) -> list[dict[str, Any]]:
    """Give the `sense`, `probability` and `neighbours` of each of a word's senses."""
    if not word:
        raise UserError("Name a run and a word, as in: senses run=runs/adagram word=замок")
    if not hasattr(baseline, "senses"):
        raise UserError("That run keeps no senses. Name a run of baseline=adagram.")
    return list(baseline.senses(word, neighbours))


def print_senses(found: list[dict[str, Any]]) -> None:
    for sense in found:
        print(f"#{sense['sense']}  {sense['probability']:.3f}  {', '.join(sense['neighbours'])}")
