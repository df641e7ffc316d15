"""`leaderboard`: the final ranking of a folder of teams' submissions."""

import logging
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from baselines.config import catalog
from baselines.config.config import absolute
from baselines.config.overrides import Argument, Override, named_values, parse, split_plain
from baselines.core.errors import UserError, require_number, unknown
from baselines.core.evaluation import signature_of
from baselines.core.settings import Role
from baselines.publishing.competition.contest import bundle_settings, read_contest
from baselines.publishing.competition.judging import PICKS, Referee, Verdict
from baselines.publishing.competition.standings import Leaderboard, messages_folder
from baselines.publishing.competition.teams import Finder, read_names
from baselines.publishing.reports.boards import Board, Standing
from baselines.publishing.reports.pages import Pages
from baselines.workflows.statistics import resampling
from baselines.workflows.statistics.groups import rank_groups
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import AnyExamples

SPLITTING_KEYS = {"dataset", "split", "private_split", "private_fraction"}
CSV_START = "part,rank,group,team,submission"

log = logging.getLogger(__name__)


def leaderboard(*arguments: Argument, **keywords: object) -> Leaderboard:
    """Rank the teams whose submissions are in these folders or zips, and write the board."""
    sources, settings = split_plain(arguments)
    command = _command(parse(settings, keywords | ({"submissions": sources} if sources else {})))
    config = command.config
    pages = Pages(config, beside=[".md", ".csv", ".tex"], first=CSV_START, last=["signature"])
    folder = messages_folder(pages.paths[0])
    names = read_names(config.source("teams")) if config["teams"] else {}
    read = (path for key in config.having(Role.READ) for path in config.sources(key))

    with tempfile.TemporaryDirectory() as scratch, _warning_once(), ExitStack() as opened:
        contest = read_contest(command, Path(scratch))
        referee = opened.enter_context(closing(Referee(command, contest)))
        finder = Finder(referee.is_one_submission, names, own_files=[*pages.paths, folder, *read])
        teams = finder.teams(config.sources("submissions"), len(contest.parts), opened)
        log.info("Found %d submissions of %d teams.", sum(map(len, teams.values())), len(teams))
        command.task.metric.load()
        progress = tqdm(teams.items(), unit="team", leave=False, disable=None)
        verdicts = {team: referee.judge(team, submissions) for team, submissions in progress}

    if not any(verdict.results for verdict in verdicts.values()):
        first = [message for verdict in verdicts.values() for message in verdict.messages][:3]
        advice = "Check the gold and, if the submissions were made for a bundle, name it with bundle=."
        raise UserError("\n".join([f"No submission could be scored. {advice}", *first]))
    parts = reversed(contest.parts.items())  # the private part decides, so it comes first
    rankings = {name: _board(command, referee, name, examples, verdicts) for name, examples in parts}
    messages = {team: verdict.messages for team, verdict in verdicts.items() if verdict.messages}
    fates = [*(verdicts[team].fate(team, one.name) for team in teams for one in teams[team]), *finder.skipped]
    result = Leaderboard(str(config["title"]), config["pick"], list(teams), rankings, messages, fates)
    pages.write(list(result.csv_rows()), title=result.title, leaderboard=result)
    result.write_messages(folder)
    log.info("The teams' messages, and what became of each file, are in %s. Do not publish it.", folder)
    return result


def _command(overrides: Sequence[Override]) -> Command:
    if "submissions" not in (named := named_values(overrides)):
        raise UserError("Name the folder of submissions, as in `baselines leaderboard submissions/ task=…`.")
    command = Command("leaderboard", overrides, _implied_by_bundle(named) if "bundle" in named else {})
    config = command.config
    require_number("max_megabytes", config["max_megabytes"], 0)
    for key in ("max_seconds", "max_memory_megabytes"):
        if config[key] is not None:
            require_number(key, config[key], 0.1)
    if config["pick"] not in PICKS:
        raise unknown("pick", config["pick"], PICKS)
    return command


def _implied_by_bundle(named: Mapping[str, object]) -> dict[str, object]:
    """A bundle names its task. One that no models judge is scored by the metric that `bundle` gave it."""
    if keys := named.keys() & SPLITTING_KEYS:
        raise UserError(f"The bundle says which inputs are public and private. Leave {min(keys)}= out.")
    if "private_gold" in named and "gold" not in named:
        raise UserError("With bundle=, name both gold= and private_gold=, or neither.")
    settings = bundle_settings(Path(absolute(named["bundle"])))
    if named.get("task", task := settings["task"]) != task:
        raise UserError(f"The bundle is of task={task}, not {named['task']}. Leave task= out.")
    spec = catalog.specs().get(task)
    defaults = spec.verb_defaults.get("bundle", {}) if spec and not settings["metric"] else {}
    return {key: value for key, value in {"task": task, **defaults}.items() if key not in named}


def _board(
    command: Command, referee: Referee, part: str, examples: AnyExamples, verdicts: Mapping[str, Verdict]
) -> Board:
    metric, about = command.task.metric, (command.task.name, part, signature_of(command.task, examples))
    results = {team: verdict.results[part] for team, verdict in verdicts.items() if part in verdict.results}
    if not (names := [name for result in results.values() for name in result.scores]):
        return Board(*about, units=0, standings=[])
    if (name := referee.ranking_score(names)) not in names:
        raise unknown("score", name, dict.fromkeys(names))
    for team in [team for team, result in results.items() if name not in result.scores]:
        verdict, file = verdicts[team], results.pop(team).submission.name
        del verdict.results[part]
        verdict.messages.append(f"{file} gives no {name}, so it has no rank.")
        verdict.skipped[file] = f"It gives no {name}."

    intervals = resampling.intervals_of(metric, rows := [result.rows for result in results.values()], name)
    standings = [
        Standing(team, result.scores, {name: interval}, submission=result.submission.name)
        for (team, result), interval in zip(results.items(), intervals, strict=True)
    ]
    board = Board(*about, len(rows[0]), standings).ranked(metric, name)
    groups = rank_groups(metric, [results[own.team].rows for own in board.standings], name)
    grouped = [replace(own, group=group) for own, group in zip(board.standings, groups, strict=True)]
    return replace(board, standings=grouped)


@contextmanager
def _warning_once() -> Iterator[None]:
    """A warning about the gold would otherwise come again for each team."""
    seen = Counter[str]()

    def is_new(record: logging.LogRecord) -> bool:
        seen[message := record.getMessage()] += 1
        return seen[message] == 1

    with ExitStack() as stack:
        for handler in logging.getLogger("baselines").handlers[:1]:
            handler.addFilter(is_new)
            stack.callback(handler.removeFilter, is_new)
        yield
