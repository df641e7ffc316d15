"""Telling whether a kept run is still what its recipe would train today."""

from collections.abc import Iterator
from inspect import signature

from baselines.config.composition import configure
from baselines.config.config import Config
from baselines.config.nodes import leaves, stored_config
from baselines.core.errors import UserError
from baselines.core.run import Run
from baselines.core.settings import Role, constructors, resolve
from baselines.workflows.training.earlier_runs import Kept, comparable, kept_under
from baselines.workflows.training.fingerprints import fingerprints


def require_fresh(kept: Kept) -> None:
    if reason := next(_changes(kept), None):
        raise UserError(f"{kept.folder} {reason}. Move that run away, and it is trained again.")


def _changes(kept: Kept) -> Iterator[str]:
    run, wanted = Run.open(kept.folder), configure("train", kept.recipe, kept.free)
    wanted.settle_component("baseline")
    yield from _changed_settings(run, wanted)
    for key, content in fingerprints(wanted).items():
        if "files" not in run.record:
            yield f"has no record of what {key}= held when it was trained"
        elif content != run.record["files"].get(key):
            yield f"was trained before the contents of {key}= changed"
    for earlier in kept_under(wanted):
        if not (earlier.folder / "run.json").exists():
            yield f"builds on {earlier.folder}, which is not there to be checked"
        elif reason := next(_changes(earlier), None):
            yield f"builds on {earlier.folder}, which {reason}"
        elif (id := Run.open(earlier.folder).record["id"]) not in run.record.get("built_on", [id]):
            yield f"builds on an earlier run than the one in {earlier.folder}"


def _changed_settings(run: Run, wanted: Config) -> Iterator[str]:
    stored = _class_defaults(wanted) | dict(leaves(stored_config(run)))
    free, of_runs = wanted.having(Role.FREE), wanted.having(Role.RUN)
    for key, value in leaves(wanted):
        old, new = value if key in free else stored.get(key, value), value
        if key in of_runs:
            old, new = comparable(stored.get(key), value)
        if old != new:
            yield f"has {key}={old}, and the experiment {new}"


def _class_defaults(config: Config) -> dict[str, object]:
    """A run that lacks a setting of its baseline was trained with the class's default."""
    sources = constructors(resolve(config["baseline"]["_target_"]))
    arguments = [own for source in sources for own in signature(source).parameters.values()]
    return {f"baseline.{own.name}": own.default for own in arguments if own.default is not own.empty}
