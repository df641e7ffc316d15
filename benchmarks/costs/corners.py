"""Work that a default system's row does not show, and that can be far slower than it need be."""

import math
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from baselines.core.files.tables import write_named_table
from baselines.core.writing import write_jsonl
from benchmarks.costs import inputs
from benchmarks.costs.bench import ROOT, Bench, Cost
from benchmarks.costs.calls import read
from benchmarks.costs.systems import SYSTEMS, TAGGER, Pair, System, files_for, linked, loaded, settings_of

NEREL = System(
    "linking", linked("nerel", "documents"), 60, "nearest_names", (), ["experiment=linking-nerel"], "nerel"
)
SAMPLE_BASE = ROOT / "baselines" / "linking" / "sample" / "kb.jsonl"
SEEDS = 5


class Found(NamedTuple):
    pair: Pair = (0, 0)  # if nothing is timed
    note: str = ""


class Corner(NamedTuple):
    title: str
    measure: Callable[[Bench], Found]


def workbook(bench: Bench) -> Found:
    """The baseline does next to nothing, so that reading counts most."""
    pairs = islice(inputs.pairs(), math.ceil(10_000 * bench.size))
    rows = [["word1", "word2"], *([*pair.values()] for pair in pairs)]

    def seconds(suffix: str) -> float:
        write_named_table(file := bench.scratch / f"pairs{suffix}", rows, suffix)
        return bench.predict(
            "task=similarity", "baseline=spelling", f"input={file}", output="sim.csv"
        ).seconds

    return Found((seconds(".xlsx"), seconds(".csv")), f"{len(rows) - 1:,} pairs")


def one_pair(bench: Bench, baseline: str) -> Cost:
    file = _written(bench, [{"word1": "кошка", "word2": "собака"}])
    return bench.predict("task=similarity", f"baseline={baseline}", f"input={file}")


def navec(bench: Bench) -> Found:
    cost = one_pair(bench, "navec")
    return Found((cost.seconds, one_pair(bench, "spelling").seconds), f"in {cost.megabytes:,.0f} MB")


def untrained_linker(bench: Bench) -> Found:
    file = _written(bench, [{"text": "他在北大读书", "mentions": ["北大"]}])
    cost = bench.predict("task=linking", f"kb={SAMPLE_BASE}", f"input={file}")
    return Found((cost.seconds, one_pair(bench, "spelling").seconds))


def later_use(kind: str, bench: Bench) -> Found:
    [system] = [system for system in SYSTEMS if (system.task, system.kind) == ("similarity", kind)]
    files, cache = files_for(bench, system), bench.scratch / "cache"
    settings = [*settings_of(bench, system, files), f"input={files.one}"]
    shutil.rmtree(cache, ignore_errors=True)
    first, later = (bench.predict(*settings, cache=cache).seconds for _ in range(2))
    return Found((later, first))


def nerel(bench: Bench) -> Found:
    files = files_for(bench, NEREL)
    ours, floor = (side["large"] for side in loaded(bench, NEREL, files))
    count = len(read(files.large))
    return Found((ours, floor), f"{count / ours:.1f} documents a second")


def seeds(bench: Bench) -> Found:
    runs = [bench.trained(f"ner-{seed}", [*TAGGER, f"seed={seed}"]) for seed in range(SEEDS)]
    together, one = _megabytes(runs), _megabytes(runs[:1])
    return Found(note=f"{together:,.0f}/{one:,.0f} MB ({together / one:.2f})")


def growth(make: Callable[[int], Sequence[inputs.Record]], count: int, bench: Bench) -> Found:
    """Time razdel's command on ten times the input. A tiny input tells the start-up, which is left out."""

    def cost(count: int) -> Cost:
        file = _written(bench, make(count))
        return bench.predict("task=segmentation", "baseline=razdel", f"input={file}", output="tokens.conllu")

    count = math.ceil(count * bench.size)
    start, small, large = map(cost, (1, count, 10 * count))
    note = f"for {10 * count:,}, memory ×{large.megabytes / small.megabytes:.2f}"
    return Found((large.seconds - start.seconds, small.seconds - start.seconds), note)


def usage(bench: Bench) -> Found:
    ours = bench.python("-m", "baselines", "train", "--help")
    return Found((ours.seconds, bench.python("-c", "import torch").seconds))


def _written(bench: Bench, records: Sequence[inputs.Record]) -> Path:
    write_jsonl(file := bench.scratch / "inputs.jsonl", records)
    return file


def _megabytes(folders: Sequence[Path]) -> float:
    """Hard links count once."""
    found = (file.stat() for folder in folders for file in folder.rglob("*") if file.is_file())
    return sum({file.st_ino: file.st_size for file in found}.values()) / 1e6


def _repeated(count: int) -> list[inputs.Record]:
    return [{"text": "слово г. " * count}]


def _paragraphs(count: int) -> list[inputs.Record]:
    return list(islice(inputs.paragraphs(), count))


CORNERS = {
    "xlsx": Corner("XLSX against CSV", workbook),
    "navec": Corner("`navec` against `spelling`", navec),
    "untrained": Corner("Untrained linker against `spelling`", untrained_linker),
    "enriched": Corner("`similarity-enriched`, later against first", partial(later_use, "ready")),
    "best": Corner("`similarity-best`, later against first", partial(later_use, "trained")),
    "nerel": Corner("`linking-nerel` against TF-IDF", nerel),
    "seeds": Corner("Five seeds against one", seeds),
    "repeats": Corner('razdel, tenfold "слово г."', partial(growth, _repeated, 20_000)),
    "growth": Corner("razdel, tenfold paragraphs", partial(growth, _paragraphs, 2000)),
    "help": Corner("`--help` against `import torch`", usage),
}
