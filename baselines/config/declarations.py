"""Which type and roles each key of a config has. The commands declare their own keys here."""

from collections.abc import Mapping
from typing import Annotated, Any, TypedDict

from baselines.config.catalog import resolve
from baselines.core.errors import UserError
from baselines.core.settings import (
    Count,
    CountOrZero,
    File,
    Files,
    Model,
    Range,
    Role,
    Setting,
    Share,
    declared,
    setting_of,
)
from baselines.core.spec import TaskSpec
from baselines.engine.settings import TrainerSettings

Movable = Annotated[File, Role.FREE]  # a run knows its data by a hash, so the files may move
Data = Annotated[File, Role.DATA]
SeveralData = Annotated[Files, Role.DATA]
Free = Annotated[object, Role.FREE]


class CommandSettings(TypedDict):
    """The keys of the verbs' own files that have a role or a range. A key means the same to every verb."""

    run: File
    init_from: File
    first_stage_dir: Movable
    teacher: Annotated[Movable, Role.RUN]
    unlabelled: Movable
    unlabelled_texts: Count | None
    unlabelled_new_names: Share
    folds: Annotated[int, Range(2)] | None
    fold: Annotated[Count | None, Role.SEED]
    resume: Movable
    run_dir: Annotated[str | None, Role.WRITTEN, Role.FREE]
    output: Annotated[str | None, Role.WRITTEN]
    details: Annotated[str | None, Role.WRITTEN]
    train_file: Annotated[SeveralData, Role.FREE]
    dev_file: Annotated[Data, Role.FREE]
    input: Data
    gold: Data
    private_gold: Data
    against: SeveralData
    annotators: SeveralData
    split_dir: Annotated[str | None, Role.WRITTEN]
    inputs_output: Annotated[str | None, Role.WRITTEN]
    dev_share: Share
    test_share: Share
    split_seed: CountOrZero
    near: Annotated[float, Range(0.3, 1)] | None
    predictions: Data
    corpus: File
    terms: File
    submissions: Files  # not data: the gold's format must not be forced on the teams
    bundle: File
    teams: File
    results: File
    model: Model
    seed: Annotated[CountOrZero, Role.SEED]
    device: Free
    precision: Free
    tracker: Free
    trust_run: Free
    cache_outputs: Free
    piece_size: Count | None
    words: Count
    errors: CountOrZero | None
    submissions_per_day: Count
    submissions_per_phase: Count | None
    private_fraction: Share | None
    title: str
    docker_image: str
    upload: str
    host: str
    port: Annotated[int, Range(0, 65535)]
    allowed_hosts: list[str] | str
    max_bytes: Count
    max_texts: Count
    queue_size: Count
    batch_texts: Count
    license: str


def of_command(spec: TaskSpec | None, verb: str = "") -> dict[str, Setting]:
    """Give the settings at the top of a config, with the trainer's, and those that the task adds there."""
    found = {**declared(CommandSettings), **_under("trainer", declared(TrainerSettings))}
    found |= dict.fromkeys(spec.resources if spec else (), setting_of(File))
    found |= dict.fromkeys(spec.text_keys if spec else (), setting_of(str))
    return found | dict(declared(resolve(spec.verbs[verb].function)) if spec and verb in spec.verbs else {})


def of_component(group: str, node: Mapping[str, Any]) -> dict[str, Setting]:
    """Ask the class that a node names. That imports it, and a baseline's module may load torch."""
    try:
        own = declared(resolve(node["_target_"]))
    except UserError:  # a run can be reported on without its classes, and building one says what is wrong
        own = {}
    return _under(group, own)


def of_stored(config: Mapping[str, Any], spec: TaskSpec | None) -> dict[str, Setting]:
    found = of_command(spec)
    for group in components(config):
        found |= of_component(group, config[group])
    return found


def components(config: Mapping[str, Any]) -> list[str]:
    return [group for group, node in config.items() if isinstance(node, dict) and "_target_" in node]


def _under(group: str, settings: Mapping[str, Setting]) -> dict[str, Setting]:
    return {f"{group}.{key}": setting for key, setting in settings.items()}
