"""Index a generated base of Chinese names, and search it beside scikit-learn's brute force.

python -m benchmarks.linking_index [--entries 400000]
"""

import argparse
import json
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import wordfreq
from sklearn.neighbors import NearestNeighbors

from baselines.engine.runtime import Runtime
from baselines.linking.formats.bases import read_base
from baselines.linking.keys import HAS_HAN, key
from baselines.linking.models.index.names import Names
from baselines.linking.records import Base
from benchmarks.timing import spread

T = TypeVar("T")

ROUNDS, QUERIES, NEIGHBOURS, ASSERTIONS = 3, 2000, 20, 8
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
)
TRANSCRIPTION = "阿埃奥巴贝比布达德迪多恩尔菲夫格哈基加卡科克拉莱兰雷里利伦罗洛马曼米尼诺普斯特托维西亚"
PLACES = ("县", "镇", "乡", "区", "市", "村", "街道", "站", "山", "河")
BODIES = ("大学", "中学", "有限公司", "集团", "足球俱乐部", "医院", "博物馆", "委员会", "银行", "电视台")
PREDICATES = ("国家", "所在地", "类型", "成立", "创办人", "语言", "上级", "相关")


def write_base(path: Path, size: int) -> None:
    """Mix people, places, bodies and titles. Words come at their real rates, so common n-grams are common."""
    rng = random.Random(0)
    rates = {w: f for w, f in wordfreq.get_frequency_dict("zh").items() if all(map(HAS_HAN.match, w))}
    stream = iter(rng.choices(list(rates), [rate**0.7 for rate in rates.values()], k=size * 4))

    def name() -> str:
        kind = rng.random()
        if kind < 0.25:
            return rng.choice(SURNAMES) + next(stream)[0] + next(stream)[0]
        if kind < 0.4:
            return "·".join("".join(rng.choices(TRANSCRIPTION, k=rng.randint(2, 4))) for _ in range(2))
        if kind < 0.6:
            return next(stream)[0] + next(stream)[-1] + rng.choice(PLACES)
        words = "".join(next(stream) for _ in range(rng.randint(2, 3)))
        return words + rng.choice(BODIES) if kind < 0.8 else words

    names = [name() for _ in range(size)]
    with path.open("w", encoding="utf-8") as file:
        for number, own in enumerate(names):
            print(f'<entity enity_id="KB{number}" name="{own}">', file=file)
            if len(own) > 5:
                print(f"<简称>{own[:4:2]}{own[-1]}</简称>", file=file)
            for predicate, other in zip(PREDICATES, rng.choices(names, k=ASSERTIONS), strict=True):
                print(f"<{predicate}>{other}</{predicate}>", file=file)
            print("</entity>", file=file)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def damaged(name: str, rng: random.Random) -> str:
    """Drop or change a character."""
    at = rng.randrange(len(name))
    return name[:at] + rng.choice(["", rng.choice(TRANSCRIPTION)]) + name[at + 1 :]


def index_times(entries: Base) -> dict[str, str]:
    """Time the whole base and each tenth of it in turn, since a machine's speed drifts."""
    whole, tenth = [], []
    for _ in range(ROUNDS):
        whole.append(timed(partial(Names.build, entries))[0])
        tenth.append(statistics.mean(timed(partial(Names.build, entries[n::10]))[0] for n in range(10)))
    growth = [a / b for a, b in zip(whole, tenth, strict=True)]
    return {"index_seconds": spread(whole), "tenth_seconds": spread(tenth), "growth": spread(growth)}


def measure(path: Path) -> dict[str, Any]:
    """Read, index, save and search a base. It runs in a fresh process, whose peak memory is the figure."""
    reading, entries = timed(lambda: read_base(path))
    indexing = index_times(entries)
    names = Names.build(entries)
    names.save(path.parent)
    rng = random.Random(1)
    wanted = rng.sample(range(len(names.keys)), QUERIES)
    queries = [key(damaged(names.keys[row], rng)) for row in wanted]
    names.ngrams.search(queries, NEIGHBOURS)
    figures = {
        "entries": len(entries),
        "read_seconds": round(reading, 1),
        **indexing,
        "peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6,
    }
    return figures | side_by_side(names, queries, wanted)


def side_by_side(names: Names, queries: list[str], wanted: list[int]) -> dict[str, Any]:
    """Both get the same vectors and threads, in turn, and both times include encoding the queries."""
    peer = NearestNeighbors(
        n_neighbors=NEIGHBOURS, algorithm="brute", metric="cosine", n_jobs=torch.get_num_threads()
    )
    peer.fit(names.ngrams.vectors(names.keys))
    ours, theirs = [], []
    for _ in range(ROUNDS):
        seconds, hits = timed(lambda: names.ngrams.search(queries, NEIGHBOURS))
        ours.append(QUERIES / seconds)
        seconds, (distances, rows) = timed(lambda: peer.kneighbors(names.ngrams.vectors(queries)))
        theirs.append(QUERIES / seconds)
    cosines = np.array([[cosine for _, cosine in own] + [0] * (NEIGHBOURS - len(own)) for own in hits])
    return {
        "queries_per_second": spread(ours),
        "brute_force_queries_per_second": spread(theirs),
        "ratio": spread([a / b for a, b in zip(ours, theirs, strict=True)]),
        "recall": statistics.mean(row in dict(own) for row, own in zip(wanted, hits, strict=True)),
        "brute_force_recall": statistics.mean(row in own for row, own in zip(wanted, rows, strict=True)),
        "largest_cosine_difference": float(abs(cosines - (1 - distances)).max()),  # ties may swap places
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=400_000)
    size = parser.parse_args().entries
    with tempfile.TemporaryDirectory() as scratch:
        write_base(path := Path(scratch, "kb.xml"), size)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            figures = fresh.submit(measure, path).result()
    print(json.dumps({"device": Runtime("cpu").describe(), **figures}, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
