"""Building the news corpus from a clone of its source: python -m baselines.wsi.news CLONE news.txt.xz"""

import argparse
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.reading import read_lines
from baselines.core.writing import write_text

SOURCES = ("ng", "russia_today")
SHA256 = "e4574b4105d56eab0d03896bc513fee6accb147654465cf36bbe7b5fee0a5653"  # of our copy's text


def build(clone: Path, output: Path) -> str:
    """Write each distinct article on a line, and say how the result compares with our copy."""
    lines = [f"{text}\n" for text in dict.fromkeys(_articles(clone)) if text]
    if not lines:
        raise UserError(f"{clone} has no articles. Clone it again.")
    write_text(output, lines)
    is_ours = hashlib.sha256("".join(lines).encode()).hexdigest() == SHA256
    verdict = "It equals our copy." if is_ours else "It differs from our copy, which has 8,763."
    return f"Wrote {len(lines):,} articles to {output}. {verdict}"


def _articles(clone: Path) -> Iterator[str]:
    for source in SOURCES:
        if not (files := sorted(clone.glob(f"data/{source}*.jsonlines.zip"))):
            raise UserError(
                f"{clone} has no data/{source}*.jsonlines.zip. Name a clone of ru_kw_eval_datasets."
            )
        for where, line in (found for file in files for found in read_lines(file)):
            try:
                yield " ".join((json.loads(line)["content"] or "").split())
            except (ValueError, LookupError, TypeError, AttributeError):
                raise UserError(
                    f"{where}: expected JSON with the text in `content`. Clone it again."
                ) from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("output", type=Path)
    try:
        print(build(**vars(parser.parse_args())))
    except UserError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
