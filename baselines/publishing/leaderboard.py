"""`leaderboard`: the final ranking of a folder of teams' submissions."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from baselines.config import catalog
from baselines.config.config import absolute
from baselines.config.overrides import Argument, Override, named_values, parse, split_plain
from baselines.core.errors import UserError, require_number, unknown
from baselines.core.evaluation import signature_of
from baselines.core.settings import File, Files, Role, paths_in, setting_of
from baselines.publishing.competition import standings
from baselines.publishing.competition.contest import bundle_settings, read_contest
from baselines.publishing.competition.judging import PICKS, Referee, Verdict
from baselines.publishing.competition.standings import Leaderboard, Ranking, Standing
from baselines.publishing.competition.teams import PARTS, Finder, read_names
from baselines.publishing.reports import pages
from baselines.publishing.statistics import resampling
from baselines.publishing.statistics.groups import rank_groups
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import AnyExamples

SPLITTING_KEYS = {"dataset", "split", "private_split", "private_fraction"}

log = logging.getLogger(__name__)


def leaderboard(*arguments: Argument, **keywords: object) -> Leaderboard:
    """Rank the teams whose submissions are in these folders or zips, and write the board."""
    sources, settings = split_plain(arguments)
    command = _command(sources, parse(settings, keywords))
    config = command.config
    outputs = pages.checked_paths(config["output"], standings.BESIDE, standings.MARKS, "leaderboard")
    names = read_names(config.source("teams")) if config["teams"] else {}
    own_files = [*outputs, *(Path(p) for value in config.having(Role.READ).values() for p in paths_in(value))]

    with tempfile.TemporaryDirectory() as scratch, _warning_once():
        contest = read_contest(command, Path(scratch))
        referee = Referee(command, contest, Path(scratch))
        finder = Finder(referee.is_one_submission, own_files, Path(scratch))
        teams = finder.teams(list(map(Path, config["submissions"])), names)
        log.info("Found %d submissions of %d teams.", sum(map(len, teams.values())), len(teams))
        placed = {one.part for own in teams.values() for one in own}
        if len(contest.parts) == 1 and placed >= set(PARTS):
            raise UserError(
                "There are public and private submissions, and only one gold to score them against. "
                "Name both parts, with private_gold= or bundle=, or move one part's submissions out."
            )
        command.task.metric.load()
        progress = tqdm(teams.items(), unit="team", leave=False, disable=None)
        verdicts = {team: referee.judge(submissions) for team, submissions in progress}

    if not any(verdict.results for verdict in verdicts.values()):
        first = [message for verdict in verdicts.values() for message in verdict.messages][:3]
        advice = "Check the gold and, if the submissions were made for a bundle, name it with bundle=."
        raise UserError("\n".join([f"No submission could be scored. {advice}", *first]))
    parts = reversed(contest.parts.items())  # the private part decides, so it comes first
    rankings = {name: _ranking(command, referee, name, examples, verdicts) for name, examples in parts}
    messages = {team: verdict.messages for team, verdict in verdicts.items() if verdict.messages}
    board = Leaderboard(str(config["title"]), config["pick"], list(teams), rankings, messages)
    standings.write(outputs, board)
    log.info("Wrote %s", ", ".join(map(str, outputs)))
    return board


def _command(sources: Sequence[str], overrides: Sequence[Override]) -> Command:
    if not sources:
        raise UserError("Name the folder of submissions, as in `baselines leaderboard submissions/ task=…`.")
    named = named_values(overrides)
    command = Command("leaderboard", overrides, _implied_by_bundle(named) if "bundle" in named else {})
    config = command.config
    config["submissions"] = list(sources)
    config.settle({"submissions": setting_of(Files), "bundle": setting_of(File)})
    require_number("max_megabytes", config["max_megabytes"], 0)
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


def _ranking(
    command: Command, referee: Referee, part: str, examples: AnyExamples, verdicts: Mapping[str, Verdict]
) -> Ranking:
    metric = command.task.metric
    results = {team: verdict.results[part] for team, verdict in verdicts.items() if part in verdict.results}
    signature = signature_of(command.task, examples)
    if not (names := list({name: None for result in results.values() for name in result.scores})):
        return Ranking(part, signature, [], False, 0, [])
    if (name := referee.ranking_score(names)) not in names:
        raise unknown("score", name, names)
    for team in [team for team, result in results.items() if name not in result.scores]:
        verdicts[team].messages.append(f"{results.pop(team).submission} gives no {name}, so it has no rank.")

    merits = {team: metric.sign_of(name) * result.scores[name] for team, result in results.items()}
    teams = sorted(merits, key=lambda team: -merits[team])
    rows = [results[team].rows for team in teams]
    intervals, groups = resampling.intervals_of(metric, rows, name), rank_groups(metric, rows, name)
    ranks = [1 + sum(other > merits[team] + 1e-12 for other in merits.values()) for team in teams]
    lines = [
        Standing(rank, group, team, results[team].submission, results[team].scores, interval)
        for rank, group, team, interval in zip(ranks, groups, teams, intervals, strict=True)
    ]
    shown = list(dict.fromkeys([name, *metric.overview(names)]))
    return Ranking(part, signature, shown, metric.sign_of(name) < 0, len(rows[0]), lines)


@contextmanager
def _warning_once() -> Iterator[None]:
    """A warning about the gold would otherwise come again for each team."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        before = len(seen)
        seen.add(record.getMessage())
        return len(seen) > before

    handlers = logging.getLogger("baselines").handlers[:1]
    for handler in handlers:
        handler.addFilter(is_new)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_new)
