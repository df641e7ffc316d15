"""Merge pairs of unrelated words in a corpus, train AdaGram on it, and score how well it parts them again.

python -m benchmarks.adagram_merged_words corpora:ruslit [--pairs tuning] [overrides, as for train.py]
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from baselines import workflows
from baselines.core.records import read_jsonl
from baselines.corpora.corpus import load_corpus

PAIRS = {
    "test": "лошадь письмо, рубль окно, солдат чай, дверь деньги, небо доктор, "
    "ночь платье, стол кровь, солнце книга, дорога вино, море закон",
    # Settings are chosen on these, so that the figure on the others is a test.
    "tuning": "город слеза, лес бумага, комната война, вода генерал, шляпа мысль, "
    "река офицер, хлеб песня, сад болезнь, церковь карман, ветер служба, "
    "голова время, мать улица, сердце изба, поле бог, жена огонь, "
    "утро нога, старик любовь, земля разговор, стена счастие, кабинет снег",
}
CONTEXT_WORDS = 25


def merge(corpus: str, pairs: list[list[str]], folder: Path) -> None:
    """Write the merged corpus, and every occurrence of a merged word with its first lemma as the gold."""
    merged = {lemma: "".join(pair) for pair in pairs for lemma in pair}
    rows = ["word\tgold_sense_id\tpositions\tcontext"]
    with (folder / "corpus.txt").open("w", encoding="utf-8") as file:
        for lemmas in load_corpus(corpus, lemmas=True, min_count=1, max_words=None):
            line = [merged.get(lemma, lemma) for lemma in lemmas]
            print(*line, file=file)
            for at in (at for at, lemma in enumerate(lemmas) if lemma in merged):
                left = " ".join([*line[max(at - CONTEXT_WORDS, 0) : at], ""])
                rest = " ".join(line[at : at + CONTEXT_WORDS + 1])
                rows.append(f"{line[at]}\t{lemmas[at]}\t{len(left)}-{len(left + line[at])}\t{left}{rest}")
    (folder / "contexts.csv").write_text("\n".join(rows), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--pairs", choices=PAIRS, default="test")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        merge(options.corpus, [pair.split() for pair in PAIRS[options.pairs].split(",")], folder)
        run = workflows.train(
            *("experiment=wsi-adagram-ruslit", "baseline.lemmas=false", *options.overrides),
            corpus=folder / "corpus.txt",
            train_file=folder / "contexts.csv",
            run_dir=folder / "run",
        )
        workflows.evaluate(run=run, gold=folder / "contexts.csv")
        scores = {row["unit"]: row["ari"] for _, row in read_jsonl(next(run.glob("eval/*/rows.jsonl")))}
    print(
        json.dumps(
            {"mean_ari": statistics.mean(scores.values()), "pairs": scores}, ensure_ascii=False, indent=2
        )
    )


if __name__ == "__main__":
    main()
