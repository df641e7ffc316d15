"""Keeping the capitals and the accented letters that a vocabulary has.

With no tokenizer config, as in ruBert-base, transformers lower-cases. That also turns й into и.
"""

import re
import unicodedata
from collections.abc import Collection
from typing import Any

from tokenizers import Regex, normalizers

KEY = "keeps_spelling"  # in tokenizer_config.json, since a tokenizer's class rebuilds its rules on loading
MIN_CASED_SHARE = 0.01  # an uncased vocabulary has a few tokens with capitals too
PLACEHOLDER = re.compile(r"\[.+\]|<.+>")


def keep_spelling(tokenizer: Any) -> None:
    """Fold only what the vocabulary lacks. A tokenizer that folds nothing that it knows is left as it is."""
    backend = tokenizer.backend_tokenizer
    if not isinstance(old := backend.normalizer, normalizers.BertNormalizer):
        return
    strips = old.lowercase if old.strip_accents is None else old.strip_accents
    if not (old.lowercase or strips or tokenizer.init_kwargs.get(KEY)):
        return
    tokens = [token for token in backend.get_vocab(False) if not PLACEHOLDER.fullmatch(token)]
    is_cased = sum(token != token.lower() for token in tokens) >= MIN_CASED_SHARE * len(tokens)
    accented = _accented(set("".join(tokens)))
    if not (is_cased or accented):
        return
    lowers = old.lowercase and not is_cased
    backend.normalizer = normalizers.Sequence(
        [
            normalizers.BertNormalizer(old.clean_text, old.handle_chinese_chars, False, lowers),
            normalizers.NFD(),
            normalizers.Replace(Regex(r"\p{Mn}" + "".join(f"(?<!{re.escape(a)})" for a in accented)), ""),
            normalizers.NFC(),
        ]
    )
    tokenizer.do_lower_case, tokenizer.strip_accents = lowers, False
    tokenizer.init_kwargs |= {"do_lower_case": lowers, "strip_accents": False, KEY: True}


def _accented(characters: Collection[str]) -> list[str]:
    """Give the letters with marks, decomposed. One with two marks is listed with the first alone too."""
    forms = (unicodedata.normalize("NFD", character) for character in characters)
    return sorted(
        {form[: n + 1] for form in forms for n, mark in enumerate(form) if unicodedata.category(mark) == "Mn"}
    )
