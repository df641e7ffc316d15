"""A shared task's final board, and its forms as text, HTML, Markdown, CSV and LaTeX."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from tabulate import tabulate

from baselines.core.writing import write_text
from baselines.publishing.competition.teams import PARTS
from baselines.publishing.rendering import render
from baselines.publishing.reports.tables import TEXT_COLUMNS, Table, csv_text
from baselines.publishing.statistics.resampling import FEW_UNITS, RESAMPLES, Interval

BESIDE = (".md", ".csv", ".tex")
MARKS = (b"Written by `baselines leaderboard`", b"part,rank,group,team,submission")


class Standing(NamedTuple):
    rank: int
    group: int
    team: str
    submission: str
    scores: Mapping[str, float]
    interval: Interval  # of the score that ranks


@dataclass(frozen=True)
class Ranking:
    part: str
    signature: str
    names: Sequence[str]  # the scores to show; the first one ranks
    lower_is_better: bool
    units: int
    standings: Sequence[Standing]

    @property
    def heading(self) -> str:
        return f"{self.part.capitalize()} part" if self.part in PARTS else "Ranking"

    @property
    def remarks(self) -> list[str]:
        if not self.standings:
            return ["No submission answers this part."]
        lower = [f"A lower {self.names[0]} is better."] if self.lower_is_better else []
        few = f"With only {self.units} units, the intervals are too narrow."
        return lower + [few] * (self.units < FEW_UNITS)

    @property
    def table(self) -> Table:
        rows = []
        for rank, group, team, _, scores, interval in self.standings:
            first, *others = (f"{scores[name]:.4f}" if name in scores else "" for name in self.names)
            rows.append([str(rank), str(group), team, first, "{:.3f} to {:.3f}".format(*interval), *others])
        return Table(["Rank", "Group", "Team", *self.names[:1], "95% interval", *self.names[1:]], rows)


@dataclass(frozen=True)
class Leaderboard:
    title: str
    pick: str
    teams: Sequence[str]
    rankings: Mapping[str, Ranking]  # by part: private and public, or all
    messages: Mapping[str, Sequence[str]]  # by team

    def unranked(self, ranking: Ranking) -> list[str]:
        ranked = {standing.team for standing in ranking.standings}
        return [team for team in self.teams if team not in ranked]

    def __str__(self) -> str:
        blocks = []
        for ranking in self.rankings.values():
            columns, rows = ranking.table
            sides = ["left" if column in TEXT_COLUMNS else "right" for column in columns[:5]]
            table = (
                [tabulate([r[:5] for r in rows], columns[:5], disable_numparse=True, colalign=sides)]
                if rows
                else []
            )
            blocks.append([ranking.heading, *table, *ranking.remarks, f"signature: {ranking.signature}"])
        for team, messages in self.messages.items():
            blocks.append([f"For {team}:", *(indent(message, "  ") for message in messages)])
        return "\n\n".join(map("\n".join, blocks))


def write(paths: Sequence[Path], board: Leaderboard) -> None:
    """Only the CSV has the teams' messages. They may quote the inputs, and the pages are for publishing."""
    for path in paths:
        if (suffix := path.suffix.lower()) == ".csv":
            text = csv_text(list(_records(board)), last=["messages", "signature"])
        elif suffix == ".tex":
            ranked = (ranking for ranking in board.rankings.values() if ranking.standings)
            captioned = [(_caption(board, ranking), ranking.table) for ranking in ranked]
            text = render("tables.tex", verb="leaderboard", captioned=captioned, text_columns=TEXT_COLUMNS)
        else:
            text = render(f"leaderboard{suffix}", board=board, text_columns=TEXT_COLUMNS, resamples=RESAMPLES)
        write_text(path, text)


def _caption(board: Leaderboard, ranking: Ranking) -> str:
    part = f", {ranking.part} part" * (ranking.part in PARTS)
    groups = "A paired test cannot tell a team from the best of its group."
    return " ".join([f"{board.title}{part}.", groups, *ranking.remarks])


def _records(board: Leaderboard) -> Iterator[dict[str, object]]:
    """Every team has a row for each part, ranked or not."""
    columns = dict.fromkeys(
        ["part", "rank", "group", "team", "submission", "ranked_by", "score", "low", "high"]
    )
    for ranking in board.rankings.values():
        rows: dict[str, dict[str, object]] = {}
        for rank, group, team, submission, scores, (low, high) in ranking.standings:
            name = ranking.names[0]
            rows[team] = {"rank": rank, "group": group, "submission": submission, "ranked_by": name}
            rows[team] |= {"score": scores[name], "low": low, "high": high}
            rows[team] |= {name: scores.get(name) for name in ranking.names}
        for team in (*rows, *board.unranked(ranking)):
            about = {"messages": "\n".join(board.messages.get(team, ())), "signature": ranking.signature}
            yield {**columns, "part": ranking.part, "team": team, **rows.get(team, {}), **about}
