"""Time a loaded tagger's call on one sentence against the bare tokenizer and forward pass."""

import time
from collections.abc import Callable, Sequence
from itertools import islice

import razdel
import torch
import transformers

import baselines
from benchmarks.materials import Materials, arguments, prepared
from benchmarks.timing import spread

DOCUMENTS, SENTENCES = 8, 40
SHORT = "Чехов жил в Ялте."  # the shorter the sentence, the more our own work shows

Call = Callable[[str], object]


def bare(materials: Materials) -> Call:
    tokenizer = transformers.AutoTokenizer.from_pretrained(materials.model)
    model = transformers.AutoModelForTokenClassification.from_pretrained(materials.model)
    device = torch.device(materials.device)
    model.to(device)

    def logits(text: str) -> object:
        halved = torch.autocast(device.type, materials.dtype, enabled=materials.precision != "fp32")
        with torch.inference_mode(), halved:
            return model(**tokenizer(text, return_tensors="pt").to(device)).logits.cpu()

    return logits


def milliseconds(calls: Sequence[Call], sentences: Sequence[str]) -> list[float]:
    """Give each call's mean. They take turns on every sentence, since a shared machine's speed drifts."""
    seconds = dict.fromkeys(calls, 0.0)
    for number, sentence in enumerate(sentences):
        for call in calls[:: -1 if number % 2 else 1]:
            started = time.perf_counter()
            call(sentence)
            seconds[call] += time.perf_counter() - started
    return [1000 * total / len(sentences) for total in seconds.values()]


def main() -> None:
    options = arguments(__doc__).parse_args()
    with prepared("ner", "dev", DOCUMENTS, options) as materials:
        machine = {"device": materials.device, "precision": materials.precision}
        calls = baselines.load(task="ner", baseline={"model": materials.model}, **machine), bare(materials)
        found = (s.text for document in materials.examples.inputs for s in razdel.sentenize(document.text))
        sets = {"Sentences of the documents": list(islice(found, SENTENCES)), SHORT: [SHORT] * SENTENCES}
        for name, sentences in sets.items():
            milliseconds(calls, sentences[:4])  # to warm up
            ours, theirs = zip(*(milliseconds(calls, sentences) for _ in range(options.rounds)), strict=True)
            ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
            print(
                f"  {name}\n    ours: {spread(ours)} ms; bare: {spread(theirs)} ms; ratio: {spread(ratios)}"
            )


if __name__ == "__main__":
    main()
