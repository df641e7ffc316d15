"""The candidate substitutes for a target word (frequent Russian nouns, in every form), and their ranking."""

import json
import re
from collections.abc import Mapping
from importlib.metadata import version

import numpy as np
import torch
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.core.files.caches import cached
from baselines.core.writing import write_json
from baselines.corpora.morphology import lemma
from baselines.corpora.text import is_noun
from baselines.wsi.models.encoding.masked import LENGTHS, SLOTS, MaskedModel

CYRILLIC_WORD = re.compile("[а-яё]{3,}")  # shorter ones are mostly abbreviations
PRIOR_WEIGHT = 0.5  # this share of a noun's mean score is subtracted, to demote nouns that fit anywhere
PASSAGES_AT_ONCE = 256
CACHE_VERSION, FILE = 1, "nouns.json"  # raise the version when the same packages would give other nouns


def common_nouns(among: int) -> dict[str, str]:
    """Give the lemma of each noun among that many of the commonest word forms."""
    return cached(
        "nouns",
        (CACHE_VERSION, among, *map(version, ("wordfreq", "pymorphy3", "pymorphy3-dicts-ru"))),
        lambda: _find_nouns(among),
        lambda lemmas, folder: write_json(folder / FILE, lemmas),
        lambda folder: dict(json.loads((folder / FILE).read_bytes())),
    )


def _find_nouns(among: int) -> dict[str, str]:
    import wordfreq  # a kit for an offline machine may leave it out

    forms = wordfreq.top_n_list("ru", among)
    return {form: lemma(form) for form in forms if CYRILLIC_WORD.fullmatch(form) and is_noun(form)}


class Nouns:
    """`lemmas` maps each form to its lemma. Forms whose number of subwords is not in `LENGTHS` are unused."""

    def __init__(self, masked: MaskedModel, lemmas: Mapping[str, str]) -> None:
        self.lemmas, self._masked = lemmas, masked
        spelled = dict(zip(lemmas, masked.spell(list(lemmas)), strict=True))
        self._groups = []
        for length in LENGTHS:
            if forms := [form for form, subwords in spelled.items() if len(subwords) == length]:
                names, owners = np.unique([lemmas[form] for form in forms], return_inverse=True)
                subwords = torch.tensor([spelled[form] for form in forms])  # (forms, length)
                self._groups.append((SLOTS[length], subwords, torch.from_numpy(owners), names))
        if not self._groups:
            raise UserError(
                f"The model spells no noun in {max(LENGTHS)} subwords or fewer. "
                "Choose a baseline.model that knows Russian, or raise baseline.vocabulary."
            )

    def likeliest(self, states: NDArray[np.float32], top: int) -> list[list[str]]:
        """Give the `top` lemmas of each length for each passage, from the states at its masks."""
        mean, bags = torch.from_numpy(states.mean(0, keepdims=True)), []
        for part in torch.from_numpy(states).split(PASSAGES_AT_ONCE):
            found = []
            for slots, subwords, owners, names in self._groups:
                logits = self._masked.logits(torch.cat([mean, part])[:, slots], subwords)
                by_form = logits[1:] - PRIOR_WEIGHT * logits[:1]
                by_lemma = torch.full((len(part), len(names)), -torch.inf)
                by_lemma.scatter_reduce_(1, owners.expand_as(by_form), by_form, "amax")
                found.append(names[by_lemma.topk(min(top, len(names))).indices.numpy()])
            bags += np.concatenate(found, axis=1).tolist()
        return bags
