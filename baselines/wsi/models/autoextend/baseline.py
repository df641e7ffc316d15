"""AutoExtend as a baseline: each context gets the sense whose vector is nearest to its mean word vector."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from sklearn.preprocessing import normalize as unit_rows

from baselines.core.digests import digest
from baselines.core.errors import UserError, some
from baselines.core.files.source import Source
from baselines.core.interfaces import Baseline, Examples, Learner
from baselines.core.reading import read_text
from baselines.core.settings import Count, File, Range, Role
from baselines.core.writing import write_json
from baselines.corpora.text import normalize
from baselines.corpora.vectors import navec
from baselines.corpora.vectors.vector_table import VectorTable
from baselines.corpora.vectors.word2vec import read_cased
from baselines.engine.gradient import GradientLearner
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.wsi.contexts import Context, Sense, by_word, passage
from baselines.wsi.models.autoextend.model import Autoencoder
from baselines.wsi.models.dictionaries.thesaurus import Thesaurus, of_wiktionary, read_ruwordnet

HALF_WEIGHT_RANK = 1000
OF_LAYERS = ("compile", "quick_dropout", "gradient_checkpointing", "lora_rank", "lora_alpha", "layer_decay")
Weight = Annotated[float, Range(0)]

log = logging.getLogger(__name__)


class AutoExtend(Baseline[Context, Sense]):
    """`configs/baseline/wsi/autoextend.yaml` says what each setting does."""

    learns_from_gold = False
    trains_alone = True
    track = "knowledge-rich"

    def __init__(
        self,
        *,
        vectors: Annotated[File, Role.FIXED],
        thesaurus: Annotated[File, Role.FIXED],
        lemmas: Annotated[bool, Role.FIXED],
        word_weight: Annotated[Weight, Role.TRAINING],
        lexeme_weight: Annotated[Weight, Role.TRAINING],
        link_weight: Annotated[Weight, Role.TRAINING],
        definition_weight: Weight,
        context_words: Count,
    ) -> None:
        super().__init__()
        self._vectors_file, self._thesaurus_folder, self._lemmas = vectors, thesaurus, lemmas
        self._weights = word_weight, lexeme_weight, link_weight
        self._definition_weight, self._context_words = definition_weight, context_words
        self._table: VectorTable
        self._model: Autoencoder
        self._lexemes: dict[str, dict[str, int]]  # word -> synset's id -> the lexeme's number
        self._definitions: dict[str, str]

    def unused_settings(self) -> dict[str, str]:
        return {f"trainer.{name}": "AutoExtend has no layers and no dropout" for name in OF_LAYERS}

    def prepare(self, train: Examples[Context, Sense]) -> None:
        if not hasattr(self, "_model"):
            folder, file = self._thesaurus_folder, self._vectors_file
            thesaurus = read_ruwordnet(Source.of(folder)) if folder else of_wiktionary()
            self._table = VectorTable.of(*read_cased(file or navec.news_vectors()))
            self._build(thesaurus)
            self.revisions["thesaurus"] = digest(thesaurus)
        self._table.require_coverage([context.text for context in train.inputs], lemmas=self._lemmas)

    def learner(
        self, train: Examples[Context, Sense], runtime: Runtime, settings: TrainerSettings
    ) -> Learner:
        """An item is a block of dimensions, so an epoch is one step on the full gradient."""

        def summed_loss(module: Any, blocks: Sequence[int]) -> torch.Tensor:
            return torch.stack([module.loss(block, self._weights) for block in blocks]).sum()

        widths = self._model.widths
        return GradientLearner(self._model, summed_loss, widths, widths, runtime, settings)

    def predict(self, inputs: Sequence[Context], runtime: Runtime) -> dict[str, Sense]:
        senses, lacking = dict[str, Sense](), []
        for name, contexts in by_word(inputs).items():
            word = normalize(contexts[0].word)
            if len(labels := list(self._lexemes.get(word, ["1"]))) < 2:
                lacking.append(name)
                senses |= {context.id: labels[0] for context in contexts}
                continue
            vectors = self._vectors([(word, label) for label in labels])
            senses |= {c.id: labels[int((vectors @ self._context_vector(c)).argmax())] for c in contexts}
        if lacking:
            message = (
                "The thesaurus has under two senses of %s, or there is no vector, so each gets one cluster."
            )
            log.warning(message, some(lacking))
        return senses

    def definition(self, word: str, label: Sense) -> str:
        return self._definitions.get(label, "") if label in self._lexemes.get(normalize(word), ()) else ""

    def sense_vectors(self) -> tuple[list[tuple[str, Sense]], NDArray[Any]]:
        senses = [(word, label) for word, own in self._lexemes.items() for label in own]
        return senses, self._vectors(senses)

    def save(self, folder: Path) -> None:
        self._table.save(folder)
        write_json(folder / "thesaurus.json", {"lexemes": self._lexemes, "definitions": self._definitions})
        save_file(self._model.state_dict(), folder / "model.safetensors")

    def load(self, folder: Path) -> None:
        self._table, stored = VectorTable.load(folder), json.loads(read_text(folder / "thesaurus.json"))
        self._lexemes, self._definitions = stored["lexemes"], stored["definitions"]
        tensors = load_file(folder / "model.safetensors")
        self._model = Autoencoder(*(tensors[name] for name in ("vectors", "words", "synsets", "links")))
        self._model.load_state_dict(tensors)

    def _build(self, thesaurus: Thesaurus) -> None:
        """Words with no vector are left out, and so are the synsets and links that they leave empty."""
        found = {(self._table.find(word), word, id) for id, own in thesaurus.words.items() for word in own}
        pairs = sorted((rank, word, id) for rank, word, id in found if rank is not None)
        if max(Counter(word for _, word, _ in pairs).values(), default=0) < 2:
            raise UserError(
                "No word has both a vector and two synsets. Check that baseline.vectors and "
                "baseline.thesaurus are of one language."
            )
        self._lexemes, synsets = {}, dict[str, int]()
        for number, (_, word, id) in enumerate(pairs):
            self._lexemes.setdefault(word, {})[id] = number
            synsets.setdefault(id, len(synsets))
        self._definitions = {id: text for id, text in thesaurus.definitions.items() if id in synsets}
        links = [
            [synsets[id] for id in link] for link in thesaurus.links if all(id in synsets for id in link)
        ]
        rows, words = torch.tensor([rank for rank, _, _ in pairs]).unique(return_inverse=True)
        vectors = torch.from_numpy(self._table.vectors)[rows]
        self._model = Autoencoder(
            vectors
            * vectors.shape[1] ** 0.5,  # at unit length, gradients would be as small as Adam's epsilon
            words,
            torch.tensor([synsets[id] for _, _, id in pairs]),
            torch.tensor(links, dtype=torch.long).view(-1, 2),
        )
        log.info("%d words have a vector, in %d synsets with %d links.", len(rows), len(synsets), len(links))

    def _vectors(self, senses: Sequence[tuple[str, Sense]]) -> NDArray[Any]:
        """Add each sense's definition, since senses with no synonym and no link get equal vectors."""
        lexemes = send(
            torch.tensor([self._lexemes[word][id] for word, id in senses]), self._model.words.device
        )
        defined = [self._text_vector(self._definitions.get(id, ""), word) for word, id in senses]
        learned = self._model.lexeme_vectors(lexemes).cpu().numpy()
        return np.asarray(unit_rows(unit_rows(learned) + self._definition_weight * unit_rows(defined)))

    def _context_vector(self, context: Context) -> NDArray[Any]:
        around = passage(context)._replace(target="").around(self._context_words)
        return self._text_vector(around, normalize(context.word))

    def _text_vector(self, text: str, without: str) -> NDArray[Any]:
        own = self._table.find(without)
        known = [rank for rank in self._table.known(text, lemmas=self._lemmas) if rank != own]
        return self._table.weighted_sum(known, HALF_WEIGHT_RANK)
