"""Measure the processor time and the peak memory of `compare` or `report` on many tiny documents.

Run it as `python -m benchmarks.compare_memory compare 62500 250000`. Each size gets a fresh process.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

TYPES = ("PER", "LOC", "ORG")


def write_documents(path: Path, documents: int, accuracy: float) -> None:
    draw = random.Random(accuracy).random
    with path.open("w", encoding="utf-8") as file:
        for number in range(documents):
            span = {"start": 0, "stop": 4, "type": TYPES[(number + (draw() > accuracy)) % len(TYPES)]}
            print(
                json.dumps({"id": str(number), "text": f"Name was here {number}", "spans": [span]}), file=file
            )


def measure(verb: str, documents: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        gold, first, second = (Path(scratch, f"{name}.jsonl") for name in ("gold", "first", "second"))
        for path, accuracy in ((gold, 1), (first, 0.8), (second, 0.81)):
            write_documents(path, documents, accuracy)
        output = Path(scratch, "out.html" if verb == "report" else "out.json")
        systems = [first] if verb == "report" else [first, second]
        arguments = [verb, *map(str, systems), "task=ner", f"gold={gold}", f"output={output}"]
        process = subprocess.Popen([sys.executable, "-m", "baselines", *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{verb} failed.")
    return (
        f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss * 1024 / 1e6:,.0f} MB"  # Linux counts KiB
    )


if __name__ == "__main__":
    for size in map(int, sys.argv[2:]):
        print(f"{sys.argv[1]} on {size:,} documents: {measure(sys.argv[1], size)}", flush=True)
