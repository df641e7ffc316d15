"""The systems that users get by default, each with its inputs, its floor and its four cells."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from baselines.core.writing import write_jsonl
from benchmarks.costs import inputs
from benchmarks.costs.bench import Bench
from benchmarks.costs.calls import read

Pair = tuple[float, float]  # our seconds, and the floor's
CALLS = 6  # on one input, each a new one. The first is not timed.
BRIEFLY = ("dataset=sample", "trainer.max_steps=2")  # the weights hardly change an encoder's speed


class Source(NamedTuple):
    records: Callable[[], Iterable[inputs.Record]]
    unit: str
    suffix: str  # of the answers, in the task's own format
    at_once: int = 1  # the records that count as one input
    entries: Callable[[], Iterable[inputs.Record]] | None = None  # of a knowledge base


class System(NamedTuple):
    task: str
    source: Source
    usual_size: int  # the large file's records, which take it a few seconds
    floor: str  # a function of `floors.py`
    models: Sequence[str] = ()  # that the floor loads. {} stands for the run's folder model/.
    training: Sequence[str] = ()  # none for a ready system
    run: str = ""  # the name of its folder, if not the task's
    caveat: str = ""

    @property
    def kind(self) -> str:
        return "trained" if self.training else "ready"

    @property
    def title(self) -> str:
        return f"{self.task}, {self.kind}{self.caveat}"


def linked(name: str, unit: str) -> Source:
    return Source(partial(inputs.documents, name), unit, "tsv", entries=partial(inputs.entries, name))


PROSE, TREES = (Source(inputs.paragraphs, "paragraphs", suffix) for suffix in ("jsonl", "conllu"))
CONTEXTS = Source(inputs.contexts, "contexts", "csv", at_once=3)  # fewer would not be clustered
PAIRS, TERMS = Source(inputs.pairs, "pairs", "csv"), linked("chip2019", "terms")
COMMENTS = Source(inputs.comments, "comments", "txt")
BLEND = ("FacebookAI/xlm-roberta-base", "sentence-transformers/LaBSE")
TAGGER = ("experiment=ner-collection5", *BRIEFLY)

# fmt: off
SYSTEMS = [
    System("ner", PROSE, 2000, "slovnet_spans"),
    System("ner", PROSE, 200, "tagger_passes", ["{}"], [*TAGGER, "seed=0"], "ner-0"),
    System("segmentation", TREES, 15_000, "razdel_tokens"),
    System("segmentation", TREES, 6000, "razdel_tokens", (), ["experiment=segmentation-taiga"]),
    System("parsing", TREES, 1000, "slovnet_parses"),
    System("parsing", TREES, 200, "parser_passes", ["{}"], ["experiment=parsing-wide", *BRIEFLY]),
    System("wsi", CONTEXTS, 36, "blend_passes", BLEND),
    System("wsi", CONTEXTS, 36, "blend_passes", ["{}/masked", "{}/encoder"],
           ["experiment=wsi-blend", "dataset=sample"]),
    System("similarity", PAIRS, 5000, "form_vectors"),
    System("similarity", PAIRS, 2000, "form_and_encoder_vectors", ["{}/model/encoder"],
           ["experiment=similarity-best", "dataset=sample", "more_datasets=null"]),
    # A ranker's speed depends on its training mentions, so it has them all.
    System("linking", TERMS, 1000, "nearest_names"),
    System("linking", TERMS, 300, "nearest_names", (), ["experiment=linking-chip2019"]),
    System("detox", COMMENTS, 32, "rewrites", ["s-nlp/ruT5-base-detox"]),
    System("detox", COMMENTS, 32, "rewrites", ["{}"], ["experiment=detox-t5", *BRIEFLY],
           caveat=" for two steps, so its rewrites are not of the usual length"),
]
# fmt: on


class Files(NamedTuple):
    one: Path
    small: Path  # the records of a call on each line
    large: Path
    base: Path


def files_for(bench: Bench, system: System) -> Files:
    """No record is in both the calls and the large file."""
    source, files = system.source, Files(*(bench.scratch / f"{name}.jsonl" for name in Files._fields))
    records = iter(source.records())
    calls = [list(islice(records, source.at_once)) for _ in range(CALLS)]
    write_jsonl(files.one, calls[0])
    write_jsonl(files.small, calls)
    write_jsonl(files.large, islice(records, math.ceil(system.usual_size * bench.size)))
    write_jsonl(files.base, source.entries() if source.entries else ())
    return files


def describe(bench: Bench, system: System) -> str:
    """Give the size of the large file that was last written."""
    return f"{len(read(bench.scratch / 'large.jsonl')):,} {system.source.unit}"


def settings_of(bench: Bench, system: System, files: Files) -> list[str]:
    device = [f"device={bench.device}"] if system.models else []
    if system.training:
        return [f"run={bench.trained(system.run or system.task, system.training)}", *device]
    return [f"task={system.task}", *[f"kb={files.base}"] * bool(system.source.entries), *device]


def loaded(bench: Bench, system: System, files: Files) -> tuple[dict[str, float], dict[str, float]]:
    """Time the calls of ours and of the floor."""
    ours = bench.calls("ours", settings_of(bench, system, files), [files.small, files.large])
    models = [name.format(bench.runs / (system.run or system.task) / "model") for name in system.models]
    arguments = [*bench.machine, *models] if models else [str(files.base)] * bool(system.source.entries)
    return ours, bench.calls(system.floor, arguments, [files.small, files.large])


def cells(bench: Bench, system: System) -> list[Pair]:
    """A command's floor is the floor's whole process, less the calls that the command does not make.

    The commands come last, when the models are in the caches, as they are after a user's first command.
    """
    files = files_for(bench, system)
    ours, floor = loaded(bench, system, files)
    settings, output = settings_of(bench, system, files), f"answers.{system.source.suffix}"
    one, large = (bench.predict(*settings, f"input={f}", output=output) for f in (files.one, files.large))
    whole = floor["process"] - floor["calls"]
    return [
        (one.seconds, whole - floor["file"]),
        (large.seconds, whole),
        (ours["one"], floor["one"]),
        (ours["large"], floor["large"]),
    ]
