"""A masked language model that writes the words of a comment's gaps, a subword at a time.

It reads a gap as a fixed number of slots, followed by the removed words in brackets. A slot is masked until
its subword is written, and the separator token ends the words. So an empty filling starts with that token.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple, Self

import torch
from transformers import AutoModelForMaskedLM

from baselines.core.errors import UserError
from baselines.core.stored import reading_versioned, write_versioned
from baselines.detox.models.edits import is_word
from baselines.detox.models.gaps import Gapped
from baselines.engine import feeding
from baselines.engine.batching import by_length
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger.tagging import freeze
from baselines.engine.tagger.windows import plan_windows
from baselines.engine.tagger.words import MAX_WORD_SUBWORDS

CHOICES, FORMAT_VERSION = "choices.json", 1
SLOTS = 5  # with the end, they hold 95% of the fillings in RUSSE's training references
WINDOW, CONTEXT = 128, 16  # subwords; nearly every comment fits in one window


class Filling(NamedTuple):
    words: str
    probability: float


@dataclass(frozen=True)
class Item:
    """One window, with every slot masked."""

    ids: list[int]
    starts: dict[tuple[int, int], int]  # by the numbers of a text and its gap, where the gap's slots start

    def showing(self, written: dict[tuple[int, int], list[int]]) -> list[int]:
        ids = list(self.ids)
        for gap, start in self.starts.items():
            ids[start : start + len(written[gap])] = written[gap]
        return ids


class Filler:
    def __init__(self, name: str | Path, revision: str | None) -> None:
        self._tokenizer = pretrained.load_tokenizer(name, revision)
        self.model = pretrained.load_whole_model(AutoModelForMaskedLM, name, revision)
        self.module = self.model  # what runs, which a subclass of the baseline may change
        outputs = getattr(self.model.get_output_embeddings(), "out_features", 0)
        special = (self._tokenizer.mask_token_id, self._tokenizer.sep_token_id)
        if None in special or outputs < self._tokenizer.vocab_size:
            raise UserError(
                f"{name} lacks a mask token, a separator token or a plain output layer. "
                "Name a masked language model such as FacebookAI/xlm-roberta-base."
            )
        self._end: int = self._tokenizer.sep_token_id
        self._framing = feeding.framing(self.model, self._tokenizer)
        # The subwords that it may write, the end first. Scoring all of XLM-R's would triple the work.
        self._choices = [self._end]

    @classmethod
    def load(cls, folder: Path) -> Self:
        filler = cls(folder, None)
        with reading_versioned(folder / CHOICES, FORMAT_VERSION) as stored:
            filler._choices += map(int, stored["subwords"])
        return filler

    def prepare(self, texts: Sequence[Gapped], fillings: Sequence[Sequence[str]]) -> None:
        """Add the subwords of the fillings to those that it may write."""
        feeding.require_known_words(self._tokenizer, [token for text in texts[:100] for token in text.tokens])
        new = chain(*self._subwords(list(chain(*fillings))).values())
        self._choices[1:] = sorted({*self._choices, *new} - {self._end})
        if not self._choices[1:]:
            raise UserError(
                "The references only delete words, so there are no fillings to learn. "
                "The edit tagger alone can do that."
            )

    def learner(
        self,
        texts: Sequence[Gapped],
        fillings: Sequence[Sequence[str]],
        loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor],
        runtime: Runtime,
        settings: TrainerSettings,
        *,
        freeze_embeddings: bool,
    ) -> GradientLearner:
        freeze(self.model, embeddings=freeze_embeddings, layers=0)
        items, subwords = self._encode(texts), self._subwords(list(chain(*fillings)))
        numbers = {subword: number for number, subword in enumerate(self._choices)}
        answers = {
            (text, gap): [*subwords[fillings[text][gap]], self._end][:SLOTS]
            for item in items
            for text, gap in item.starts
        }

        def summed_loss(module: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            """Show a random start of each answer, and ask for the rest."""
            chosen = [items[index] for index in batch]
            shown = {gap: _random_start(answers[gap]) for item in chosen for gap in item.starts}
            places, targets = [], []
            for row, item in enumerate(chosen):
                for gap, start in item.starts.items():
                    asked = range(len(shown[gap]), len(answers[gap]))
                    places += [(row, start + slot) for slot in asked]
                    targets += [numbers[answers[gap][slot]] for slot in asked]
            logits = self._logits(module, [item.showing(shown) for item in chosen], places, runtime.device)
            return loss(logits, send(torch.tensor(targets), runtime.device))

        lengths, counts = [len(item.ids) for item in items], [len(item.starts) for item in items]
        used_ids = chain(self._choices, *(item.ids for item in items)) if self.module is self.model else None
        return GradientLearner(self.module, summed_loss, lengths, counts, runtime, settings, used_ids)

    def fill(self, texts: Sequence[Gapped], runtime: Runtime, batch_size: int) -> list[list[Filling]]:
        """Give each gap the likeliest words other than none. Words that outgrow the slots are given up."""
        runtime.place(self.module).eval()
        items, choices = self._encode(texts), self._choices
        written: dict[tuple[int, int], list[int]] = {gap: [] for item in items for gap in item.starts}
        log_probabilities, ended = dict.fromkeys(written, 0.0), set[tuple[int, int]]()
        cannot_open = torch.tensor([True, *(not self._opens_word(choice) for choice in choices[1:])])
        for slot in range(SLOTS):
            items = [item for item in items if item.starts.keys() - ended]
            for indices in by_length([len(item.ids) for item in items], batch_size):
                batch = [items[index] for index in indices]
                asked = {
                    gap: (row, start + slot)
                    for row, item in enumerate(batch)
                    for gap, start in item.starts.items()
                    if gap not in ended
                }
                sequences = [item.showing(written) for item in batch]
                with torch.no_grad(), runtime.autocast():
                    logits = self._logits(self.module, sequences, list(asked.values()), runtime.device)
                scores = logits.log_softmax(-1).cpu()
                if slot == 0:
                    scores[:, cannot_open] = -math.inf
                for gap, score, choice in zip(asked, *(x.tolist() for x in scores.max(-1)), strict=True):
                    log_probabilities[gap] += score
                    if choice:
                        written[gap].append(choices[choice])
                    else:
                        ended.add(gap)
        found = {gap: Filling(self._spell(written[gap]), math.exp(log_probabilities[gap])) for gap in ended}
        return [
            [found.get((number, gap), Filling("", 0)) for gap in range(len(text.gaps))]
            for number, text in enumerate(texts)
        ]

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self.model, self._tokenizer)
        write_versioned(folder / CHOICES, FORMAT_VERSION, {"subwords": self._choices[1:]})

    def _logits(
        self,
        module: torch.nn.Module,
        sequences: Sequence[list[int]],
        places: Sequence[tuple[int, int]],
        device: torch.device,
    ) -> torch.Tensor:
        """Run the output layer only at some (row, position) places, and only for the choices."""
        layer = self.module.get_output_embeddings()
        inputs = feeding.inputs_for(self.model, sequences, self._tokenizer, device)
        states = feeding.states_before(layer, module, inputs)
        rows, positions = send(torch.tensor(places), device).T
        choices = send(torch.tensor(self._choices), device)
        bias = None if layer.bias is None else layer.bias[choices]
        return torch.nn.functional.linear(states[rows, positions], layer.weight[choices], bias).float()

    def _encode(self, texts: Sequence[Gapped]) -> list[Item]:
        """Windows that have no gap to fill are left out."""
        subwords = self._subwords(["(", ")", *(token for text in texts for token in text.tokens)])
        opening, closing, _, max_length = self._framing
        window = min(WINDOW, max_length - len(opening + closing) - 2 * CONTEXT)
        items = []
        for number, text in enumerate(texts):
            gaps, parts = zip(*self._parts(text, subwords), strict=True) if text.gaps else ((), ())
            sizes = list(map(len, parts))
            for core, seen in plan_windows(sizes, [], window, CONTEXT):
                offsets = list(accumulate(sizes[seen.start : seen.stop], initial=len(opening)))
                starts = {(number, gaps[n]): offsets[n - seen.start] for n in core if gaps[n] is not None}
                if starts:
                    items.append(Item([*opening, *chain(*parts[seen.start : seen.stop]), *closing], starts))
        return items

    def _parts(self, text: Gapped, subwords: dict[str, list[int]]) -> Iterator[tuple[int | None, list[int]]]:
        """Yield the ids of each kept token, and of each gap with its number."""
        pieces, done = [subwords[token] for token in text.tokens], 0
        for number, gap in enumerate(text.gaps):
            yield from ((None, ids) for ids in pieces[done : gap.start])
            removed = list(chain(*pieces[gap.start : gap.stop]))[:MAX_WORD_SUBWORDS]
            yield number, [self._tokenizer.mask_token_id] * SLOTS + subwords["("] + removed + subwords[")"]
            done = gap.stop
        yield from ((None, ids) for ids in pieces[done:])

    def _subwords(self, texts: Sequence[str]) -> dict[str, list[int]]:
        """The space marks a word's start for a byte-level tokenizer. Unknown characters are left out."""
        distinct = sorted(set(texts) - {""})
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        encoded = self._tokenizer([f" {text}" for text in distinct], **options).input_ids if distinct else []
        subwords: dict[str, list[int]] = {"": []}
        for text, ids in zip(distinct, encoded, strict=True):
            # XLM-R would spend a subword on the space before a comma, which running text does not have.
            kept = ids if is_word(text) else filter(lambda id: self._spell([id]), ids)
            subwords[text] = [id for id in kept if id != self._tokenizer.unk_token_id][:MAX_WORD_SUBWORDS]
        return subwords

    def _opens_word(self, subword: int) -> bool:
        """Any other would carry on the word before the gap, and be written as a fragment."""
        return " " in self._tokenizer.decode([subword, subword])

    def _spell(self, subwords: list[int]) -> str:
        return str(self._tokenizer.decode(subwords)).strip()


def _random_start(answer: list[int]) -> list[int]:
    """Half of the time it is empty, since the first subword is the hardest and decides most."""
    return answer[: max(0, int(torch.randint(-len(answer) + 1, len(answer), ())))]
