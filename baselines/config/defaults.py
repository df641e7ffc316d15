"""The system that a command gets if the user names none."""

from collections.abc import Collection

from baselines.core.spec import Ready, TaskSpec

ANSWERING_VERBS = ("predict", "evaluate", "pack", "load", "serve")
SYSTEM_KEYS = {"baseline", "experiment", "run", "resume", "init_from", "first_stage", "predictions"}
GOLD_KEYS = {"dataset", "more_datasets", "train_file"}
DATA_KEYS = {*GOLD_KEYS, "unlabelled"}


def ready_system(verb: str, spec: TaskSpec, named: Collection[str]) -> Ready | None:
    answers = verb in ANSWERING_VERBS or verb in spec.verbs
    return spec.ready if answers and not names_any(named, SYSTEM_KEYS) else None


def bypassed_ready_system(verb: str, spec: TaskSpec, named: Collection[str]) -> Ready | None:
    """Give the system that would have answered, but for a named setting of a baseline."""
    others = [key for key in named if not key.startswith("baseline.")]
    is_bypassed = len(others) < len(named) and "baseline._target_" not in named
    return ready_system(verb, spec, others) if is_bypassed else None


def implied_choice(verb: str, spec: TaskSpec, named: Collection[str]) -> dict[str, str]:
    """Give the baseline or the experiment that the command stands for, if not that of the task's file."""
    choice = ready.choice if (ready := ready_system(verb, spec, named)) else ""
    if verb == "train" and not names_any(named, SYSTEM_KEYS):
        is_reference = spec.reference_experiment and not names_any(named, DATA_KEYS)
        choice = f"experiment={spec.reference_experiment}" if is_reference else spec.trained_by_default
    return as_choices(choice)


def learns_from_teacher_alone(named: Collection[str]) -> bool:
    """The task's default data set would have other labels, and another licence."""
    return "unlabelled" in named and not names_any(named, {*GOLD_KEYS, "experiment", "resume"})


def leaves_baseline_open(named: Collection[str]) -> bool:
    """Tell whether the data may choose the baseline to train. One of its settings does not name it."""
    return {*SYSTEM_KEYS, "baseline._target_"}.isdisjoint(named)


def as_choices(choice: str) -> dict[str, str]:
    """Read a spec's baseline=NAME or experiment=NAME, which may be empty."""
    group, _, option = choice.partition("=")
    return {group: option} if choice else {}


def names_any(named: Collection[str], groups: set[str]) -> bool:
    """A group's own settings count too, such as the baseline's model."""
    return any(key.partition(".")[0] in groups for key in named)
