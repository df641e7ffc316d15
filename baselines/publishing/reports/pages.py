"""Writing boards as one self-contained HTML page, as Markdown, as CSV and as LaTeX."""

import csv
import io
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from baselines.config.config import Config
from baselines.core.errors import UserError
from baselines.core.files.cells import no_formula
from baselines.core.writing import require_writable, write_text
from baselines.publishing.rendering import render
from baselines.publishing.reports import tables
from baselines.workflows.statistics.resampling import RESAMPLES

SUFFIXES = (".html", ".md", ".csv", ".tex")

log = logging.getLogger(__name__)


class Pages:
    """The files that a verb writes: a page with these suffixes `beside` it, or one table alone.

    Each fills the template that is named after the verb. The CSV has its `first` and `last` columns.
    """

    def __init__(self, config: Config, *, beside: Sequence[str], first: str, last: Sequence[str]) -> None:
        self._verb, self._first, self._last = config.verb, first, last
        if (output := Path(config["output"] or "")).suffix.lower() not in SUFFIXES:
            raise UserError(f"output={output} must end in {', '.join(SUFFIXES)}.")
        self.paths = [output, *map(output.with_suffix, beside if output.suffix.lower() == ".html" else ())]
        for path in self.paths:
            require_writable(path)
            if path.exists() and not self._is_earlier_output(path):
                raise UserError(
                    f"{path} exists, and is not a {config.verb} to replace. Choose another output=."
                )

    def write(self, csv_rows: Sequence[Mapping[str, object]], **values: object) -> None:
        for path in self.paths:
            if (suffix := path.suffix.lower()) == ".csv":
                write_text(path, self._csv(csv_rows))
            else:
                write_text(path, render(self._verb + suffix, tables=tables, resamples=RESAMPLES, **values))
        log.info("Wrote %s", ", ".join(map(str, self.paths)))

    def _is_earlier_output(self, path: Path) -> bool:
        """A user's file, such as their predictions, may have the same name."""
        with path.open("rb") as file:
            start = file.read(200).decode(errors="replace")
        return not start or f"Written by `baselines {self._verb}`" in start or self._first in start

    def _csv(self, rows: Sequence[Mapping[str, object]]) -> str:
        names = (name for row in rows for name in row if name not in self._last)
        columns, text = [*dict.fromkeys([*self._first.split(","), *names]), *self._last], io.StringIO()
        writer = csv.writer(text)
        writer.writerow(map(no_formula, columns))
        writer.writerows([no_formula(row.get(name)) for name in columns] for row in rows)
        return "\ufeff" + text.getvalue()  # or Excel garbles Cyrillic
