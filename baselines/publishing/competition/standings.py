"""A shared task's final result: a board for each part, and the messages for the teams."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from baselines.core.digests import digest
from baselines.core.errors import UserError, some
from baselines.core.files.cells import no_formula
from baselines.core.files.tables import write_table
from baselines.core.writing import require_writable, staged, write_text
from baselines.publishing.competition.submissions import NOT_SCORED, PARTS, SKIPPED, Fate
from baselines.publishing.reports import tables
from baselines.publishing.reports.boards import Board, Standing

PRINTED_COLUMNS = 5  # up to the interval
PRINTED_MESSAGES = 10  # for each team
FATES = "files.csv"


@dataclass(frozen=True)
class Leaderboard:
    title: str
    pick: str
    teams: Sequence[str]
    rankings: Mapping[str, Board]  # by part: private and public, or all
    messages: Mapping[str, Sequence[str]]  # by team
    files: Sequence[Fate]

    def heading(self, board: Board) -> str:
        return f"{board.data.capitalize()} part" if board.data in PARTS else "Ranking"

    def unranked(self, board: Board) -> list[str]:
        ranked = {standing.team for standing in board.standings}
        return [team for team in self.teams if team not in ranked]

    def csv_rows(self) -> Iterator[dict[str, object]]:
        """Every team has a row for each part. Its messages may quote the gold, so no page has them."""
        for part, board in self.rankings.items():
            order = dict.fromkeys(["ranked_by", "score", "low", "high", *board.names])
            for own in (*board.standings, *(Standing(team, {}) for team in self.unranked(board))):
                place = {"part": part, "rank": own.rank, "group": own.group, "team": own.team}
                yield place | {"submission": own.submission} | order | tables.figures(board, own)

    def write_messages(self, folder: Path) -> None:
        """Write a file for each team that has messages, and a table of what became of each file."""
        stems: set[str] = set()
        with staged(folder) as draft:
            write_table(
                draft / FATES, [Fate._fields, *(list(map(no_formula, f)) for f in self.files)], ".csv", ","
            )
            for team, messages in self.messages.items():
                stem = re.sub(r"[^\w -]", "_", team)[:50]
                if stem != team or stem.casefold() in stems:  # some disks ignore letter case
                    stem += f".{digest(team)[:8]}"
                stems.add(stem.casefold())
                write_text(draft / f"{stem}.txt", "\n\n".join([f"For {team}:", *messages]) + "\n")
            for earlier in folder.glob("*.txt"):
                earlier.unlink()

    def __str__(self) -> str:
        blocks = []
        for board in self.rankings.values():
            table = [tables.score_table(board).as_text(PRINTED_COLUMNS)] if board.standings else []
            blocks.append([self.heading(board), *table, *board.remarks, f"signature: {board.signature}"])
        for team, messages in self.messages.items():
            more = [f"Its file of messages has {len(messages)} in all."] * (len(messages) > PRINTED_MESSAGES)
            blocks.append(
                [f"For {team}:", *(indent(m, "  ") for m in (*messages[-PRINTED_MESSAGES:], *more))]
            )
        skipped: dict[str, list[str]] = {}
        for fate in (fate for fate in self.files if fate.status == SKIPPED and fate.reason != NOT_SCORED):
            skipped.setdefault(fate.reason, []).append(fate.file)
        if skipped:
            blocks.append(["Skipped:", *(f"  {some(own, 10, str)}: {why}" for why, own in skipped.items())])
        return "\n\n".join(map("\n".join, blocks))


def messages_folder(output: Path) -> Path:
    """Refuse to replace anything but an earlier leaderboard's messages."""
    require_writable((folder := output.with_name(f"{output.stem}-messages")) / FATES)
    if any(folder.glob("*")) and not (folder / FATES).exists():
        raise UserError(f"The teams' messages go in {folder}, which has other files. Choose another output=.")
    return folder
