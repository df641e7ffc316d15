"""Time NER prediction against a transformers pipeline, and T5's generation against batches in file order."""

from collections.abc import Sequence
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
import transformers

from baselines.detox.models.generation import EndAt
from baselines.detox.models.t5 import output_limit
from baselines.engine.runtime import Runtime
from benchmarks.materials import EXPERIMENTS, Materials, arguments, prepared, share_imports
from benchmarks.timing import OURS, Work, race

EXAMPLES = {"ner": 16, "t5": 256}
WARM_UP_INPUTS = 8
FAST, PIPELINE, FILE_ORDER = "ours, precision=fast", "pipeline", "file order"


def ours(materials: Materials, precision: str) -> Work:
    runtime, baseline = Runtime(materials.device, precision), materials.baseline()

    def answer(inputs: Sequence[Any]) -> tuple[str, list[Any]]:
        # The other side keeps outputs that reach the limit, as an untrained model's do. We would retry.
        with patch("baselines.detox.models.t5.is_cut", lambda *_: False):
            return runtime.precision, list(baseline.predict(inputs, runtime).values())

    answer(materials.examples.inputs[:WARM_UP_INPUTS])
    return partial(answer, materials.examples.inputs)


def pipeline(materials: Materials) -> Work:
    """It reads windows of our length, which overlap as ours do."""
    settings = materials.config["baseline"]
    overlap = 2 * settings["context"]
    tagger = transformers.pipeline(
        "token-classification",
        str(materials.model),
        tokenizer=transformers.AutoTokenizer.from_pretrained(
            materials.model, model_max_length=settings["window"] + overlap + 2
        ),
        device=materials.device,
        dtype=materials.dtype,
        aggregation_strategy="first",
        stride=overlap,
    )
    texts = [document.text for document in materials.examples.inputs]
    tagger(texts[:WARM_UP_INPUTS], batch_size=settings["predict_batch_size"])
    return lambda: (materials.precision, tagger(texts, batch_size=settings["predict_batch_size"]))


def file_order(materials: Materials) -> Work:
    """Each comment has our limit on its rewrite, or the outputs could not be compared."""
    settings, device = materials.config["baseline"], torch.device(materials.device)
    tokenizer = transformers.AutoTokenizer.from_pretrained(materials.model)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(materials.model).to(str(device))
    texts, size = [comment.text for comment in materials.examples.inputs], settings["predict_batch_size"]

    def rewrite(texts: list[str]) -> tuple[str, list[str]]:
        rewrites = []
        for start in range(0, len(texts), size):
            batch = tokenizer(texts[start : start + size], padding=True, return_tensors="pt").to(device)
            limits = list(map(output_limit, batch.attention_mask.sum(1).tolist()))
            ids = model.generate(
                **batch,
                num_beams=settings["beams"],
                repetition_penalty=settings["repetition_penalty"],
                max_new_tokens=max(limits),
                logits_processor=[EndAt(torch.tensor(limits, device=device), tokenizer.eos_token_id)],
            )
            rewrites += tokenizer.batch_decode(
                ids, skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
        return "fp32", [text.strip() for text in rewrites]

    rewrite(texts[:WARM_UP_INPUTS])
    return partial(rewrite, texts)


def time_tagging(materials: Materials, rounds: int) -> None:
    ways = {OURS: partial(ours, materials, materials.precision), PIPELINE: partial(pipeline, materials)}
    full = OURS if materials.precision == "fp32" else "ours, in fp32"
    ways |= {full: partial(ours, materials, "fp32"), FAST: partial(ours, materials, "fast")}
    outcome = race(ways, rounds, warm_up=False)
    for name, (precision, answers) in outcome.results.items():
        print(f"  {name} ({precision}): {outcome.rate(name, len(answers))} documents a second")
    print(f"  Ours is {outcome.ratio(OURS, PIPELINE)} times as fast as the pipeline.")
    print(f"  Fast mode is {outcome.ratio(FAST, full)} times as fast as fp32.")


def time_generation(materials: Materials, rounds: int) -> None:
    outcome = race(
        {OURS: partial(ours, materials, "fp32"), FILE_ORDER: partial(file_order, materials)},
        rounds,
        warm_up=False,
    )
    for name, (precision, answers) in outcome.results.items():
        print(f"  {name} ({precision}): {outcome.rate(name, len(answers))} comments a second")
    pairs = list(zip(outcome.results[OURS][1], outcome.results[FILE_ORDER][1], strict=True))
    print(f"  Ours is {outcome.ratio(OURS, FILE_ORDER)} times as fast.")
    print(f"  {sum(a == b for a, b in pairs)} of {len(pairs)} outputs are the same.")
    for first, second in [(a, b) for a, b in pairs if a != b][:3]:
        print(f"    {first!r} against {second!r}")


def main() -> None:
    options = arguments(__doc__).parse_args()
    share_imports()
    for kind in [options.only] if options.only else EXPERIMENTS:
        with prepared(kind, "dev", EXAMPLES[kind], options) as materials:
            (time_tagging if kind == "ner" else time_generation)(materials, options.rounds)


if __name__ == "__main__":
    main()
