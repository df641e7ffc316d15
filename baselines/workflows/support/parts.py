"""A named part of the data, and how the task's resources bear on it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from baselines.core.interfaces import Examples, Resource, Task

AnyExamples = Examples[Any, Any]
Held = Sequence[tuple[Resource, Any]]  # each resource with its value, which may be None


class Part(NamedTuple):
    name: str  # of its folder under a run's eval/
    examples: AnyExamples
    split: str | None = None  # of a named data set
    file: str | None = None
    dataset: Any = None  # the named data set
    sources: tuple["Part", ...] = ()  # the whole parts that it was joined from, or held out of

    @property
    def wholes(self) -> tuple["Part", ...]:
        return self.sources or (self,)

    @property
    def is_published(self) -> bool:
        """Whether anyone can download it. A user's own copy of a data set may have other labels."""
        return all(whole.dataset and not whole.dataset.path for whole in self.wholes)


def joined(task: Task[Any, Any], parts: Sequence[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    examples = task.joined([part.examples for part in parts])
    sources = tuple(whole for part in parts for whole in part.wholes)
    return Part(f"joined-{len(sources)}-{examples.digest()[:8]}", examples, sources=sources)


def interpreted(examples: AnyExamples, resources: Held) -> AnyExamples:
    for resource, value in resources:
        examples = resource.interpret(value, examples)
    return examples


def checked_gold(part: Part, resources: Held) -> AnyExamples:
    """Give the part's examples as the resources say to read them, if their gold fits those."""
    examples = interpreted(part.examples, resources)
    for resource, value in resources:
        if value is not None:
            resource.check_gold(value, examples, is_users=any(p.split is None for p in part.wholes))
    return examples
