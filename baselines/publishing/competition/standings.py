"""A shared task's final result: a board for each part, and the messages for the teams."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent

from baselines.publishing.competition.teams import PARTS
from baselines.publishing.reports import tables
from baselines.publishing.reports.boards import Board, Standing

PRINTED_COLUMNS = 5  # up to the interval


@dataclass(frozen=True)
class Leaderboard:
    title: str
    pick: str
    teams: Sequence[str]
    rankings: Mapping[str, Board]  # by part: private and public, or all
    messages: Mapping[str, Sequence[str]]  # by team

    def heading(self, board: Board) -> str:
        return f"{board.data.capitalize()} part" if board.data in PARTS else "Ranking"

    def unranked(self, board: Board) -> list[str]:
        ranked = {standing.team for standing in board.standings}
        return [team for team in self.teams if team not in ranked]

    def csv_rows(self) -> Iterator[dict[str, object]]:
        """Every team has a row for each part. Its messages may quote the inputs, so no page has them."""
        for part, board in self.rankings.items():
            order = dict.fromkeys(["ranked_by", "score", "low", "high", *board.names])
            for own in (*board.standings, *(Standing(team, {}) for team in self.unranked(board))):
                place = {"part": part, "rank": own.rank, "group": own.group, "team": own.team}
                sent = {"submission": own.submission, "messages": "\n".join(self.messages.get(own.team, ()))}
                yield place | sent | order | tables.figures(board, own)

    def __str__(self) -> str:
        blocks = []
        for board in self.rankings.values():
            table = [tables.score_table(board).as_text(PRINTED_COLUMNS)] if board.standings else []
            blocks.append([self.heading(board), *table, *board.remarks, f"signature: {board.signature}"])
        for team, messages in self.messages.items():
            blocks.append([f"For {team}:", *(indent(message, "  ") for message in messages)])
        return "\n\n".join(map("\n".join, blocks))
