"""How a task describes itself. Classes are named by their paths, so that `--help` imports none of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Verb(NamedTuple):
    """A command of a task's own. Its keys are in `<verb>.yaml` among the task's configs."""

    function: str  # takes the loaded baseline, and those keys as keywords
    printer: str  # takes what the function gave
    takes_baseline: bool = True  # if false, the function takes the keys alone, and the file has no defaults
    column_roles: Sequence[str] = ()  # for `columns.<role>=`, if its files are not the task's


class Ready(NamedTuple):
    """The best system that needs no training. It answers if a command names no run and no baseline."""

    choice: str  # baseline=NAME or experiment=NAME
    about: str  # what it is, in a few words
    better: str  # the settings of `train` that make a better one
    # If it knows only Russian: the system that takes other text, or the advice that goes with a refusal.
    if_not_russian: "Ready | str" = ""


class TaskSpec(NamedTuple):
    """A task's `spec.py` lists one of these in `SPECS`. Only the name is required."""

    name: str
    configs: Path | None = None  # the folder with its task/, baseline/, dataset/ and experiment/, if not ours
    baseline_folder: str = ""  # under baseline/, if tasks share one; by default it has the task's name
    dataset_folder: str = ""  # likewise under dataset/
    examples: Sequence[str] = ()  # for --help: each is a verb with its settings
    recorded: Path | None = None  # the file of its recorded results
    verbs: Mapping[str, Verb] = {}
    resources: Mapping[str, str] = {}  # a key of its config file -> the `Resource` that it names a file of
    column_roles: Sequence[str] = ("id", "text")  # what `columns.<role>=` takes, in any file that it reads
    text_keys: Sequence[str] = ()  # settings of `predict`, and keywords of a loaded model, for `from_text`
    upstream: Mapping[
        str, str
    ] = {}  # one of those keys that may name a run, whose answer it takes -> its task
    short_keys: Mapping[str, str] = {}  # a key that users may type -> the setting that it stands for
    metric_group: str = ""  # a config group that builds its metric, if there is a choice of them
    dataset_metrics: Mapping[str, str] = {}  # the choice that a data set implies
    metric_keys: Sequence[str] = ()  # the command's settings that this metric also takes
    verb_defaults: Mapping[str, Mapping[str, object]] = {}  # by verb, for keys that its config leaves null
    trivial_baseline: str = ""  # answers for a starting kit; by default the task's own baseline does
    can_bundle: bool = True  # false if `write_examples` cannot keep the gold
    scoring_packages: Sequence[str] = ()  # pure Python distributions that its scoring program carries
    networked_baselines: Sequence[str] = ()  # they send the inputs somewhere, so a Hub run may not name them
    card_note: str = ""  # a caution for the model card of an export
    ready: Ready | None = None
    reference_experiment: str = ""  # what `train` runs if no baseline and no data are named
    trained_by_default: str = ""  # baseline=NAME or experiment=NAME for named data, if not the task file's
    trained_if_not_russian: Sequence[str] = ()  # the settings that take its place, if it knows only Russian
