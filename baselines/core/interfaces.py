"""The four interfaces (Task, Metric, Baseline, Learner) and the records that pass between them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, Self, SupportsFloat, TypeVar

from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.review import Mistake


class Identified(Protocol):
    @property
    def id(self) -> str: ...


class Download(Protocol):
    """Something that `baselines fetch` can get ahead of time. Its `str` names it for the user."""

    def fetch(self) -> Path:
        """Give the local copy, downloading it if need be."""
        ...


Input = TypeVar("Input", bound=Identified)
Output = TypeVar("Output")
Rows = dict[str, dict[str, float]]  # unit -> its statistics


@dataclass(frozen=True)
class Examples(Generic[Input, Output]):
    """Inputs, and apart from them the gold answers, by id, of those that have one."""

    inputs: Sequence[Input]
    gold: Mapping[str, Output] = field(default_factory=dict)
    variant: str = ""  # names a gold that differs from the task's official one

    def select(self, inputs: Iterable[Input]) -> Self:
        kept = list(inputs)
        return type(self)(kept, {x.id: self.gold[x.id] for x in kept if x.id in self.gold}, self.variant)

    def digest(self) -> str:
        return digest([(x, self.gold.get(x.id)) for x in self.inputs])

    def unordered_digest(self) -> str:
        return self.select(sorted(self.inputs, key=lambda record: record.id)).digest()


class Metric(ABC, Generic[Input, Output]):
    """Statistics first, scores second: any resampling of the rows can be summarized again."""

    main: str  # the score that chooses the best model; higher is better
    signature: str  # the protocol, and the versions of whatever else decides the scores
    needs_gold = True  # false if models judge the predictions

    def load(self) -> None:
        """Bring the models that judge, so that a missing one fails before anything is predicted."""

    def downloads(self) -> Iterable[Download]:
        """List what `load` would download."""
        return ()

    def carry(self, folder: Path) -> dict[str, Any]:
        """Copy those models into a scoring program's folder. Give the settings that find them from there."""
        return {}

    @abstractmethod
    def statistics(self, examples: Examples[Input, Output], predictions: Mapping[str, Output]) -> Rows:
        """Give a row of numbers for each unit."""

    @abstractmethod
    def summarize(self, rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
        """Turn rows into named scores."""

    def headline(self, names: Collection[str]) -> str:
        """Choose the score that ranks a leaderboard."""
        return self.main if self.main in names else next(iter(names))


class SummedMetric(Metric[Input, Output]):
    """Its scores follow from sums over the rows, so a thousand resamplings are one matrix product."""

    def terms(self, row: Mapping[str, float]) -> Mapping[str, float]:
        """Give what a row adds to the totals."""
        return row

    @abstractmethod
    def from_totals(self, totals: Counter[str]) -> dict[str, float]: ...

    def summarize(self, rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
        totals: Counter[str] = Counter()
        for row in rows:
            totals.update(self.terms(row))
        return self.from_totals(totals)


class Task(ABC, Generic[Input, Output]):
    """A task's records, file formats and metric."""

    metric: Metric[Input, Output]
    formats: Sequence[str]  # what `write_predictions` can write; the first is the default and a file suffix
    folder_formats: Sequence[str] = ()  # those of them that are a folder, not a file
    examples_suffix = "jsonl"  # of what `write_examples` writes
    needs_base = False  # whether its answers are the entries of a knowledge base
    takes_zip = True  # whether the organisers ask for a submission zipped
    submission_help = ""  # the first of `formats`, in words for a competition's page

    def __init__(self, name: str) -> None:
        self.name = name

    def unit(self, record: Input) -> str:
        """Inputs of one unit stay together: in a held-out part, in a call of `predict`, in a metric's row."""
        return record.id

    @abstractmethod
    def read_inputs(self, path: Path) -> Examples[Input, Output]:
        """Read a user's inputs. They need no gold; it is kept only where a submission repeats it."""

    @abstractmethod
    def read_examples(self, path: Path) -> Examples[Input, Output]:
        """Read a user's inputs with their gold."""

    @abstractmethod
    def write_examples(self, path: Path, examples: Examples[Input, Output]) -> None:
        """Write a file for `read_inputs` and, if the examples have gold, for `read_examples`."""

    def disguise(self, examples: Examples[Input, Output]) -> Examples[Input, Output]:
        """If the order or the ids of the examples give their gold away, give them with others."""
        return examples

    def from_dataset(self, examples: Examples[Any, Any]) -> Examples[Input, Output]:
        """Make this task's examples from a named data set's, if it borrows those of another task."""
        return examples

    def read_base(self, path: Path) -> Any:
        """Read a knowledge base, if the task's answers are the entries of one."""
        raise UserError(f"task={self.name} has no knowledge base. Leave kb= out.")

    def gold_outside(self, base: Any, examples: Examples[Input, Output]) -> list[tuple[str, str]]:
        """Give the place and the id of each gold answer that the base lacks."""
        return []

    def format_for(self, output: Path) -> str:
        """Choose among `formats` for a user who named only the file."""
        return self.formats[0]

    def carries_gold(self, predictions: Path) -> bool:
        """Tell whether a file of predictions can be scored alone."""
        return False

    @abstractmethod
    def read_predictions(self, path: Path, inputs: Sequence[Input]) -> dict[str, Output]:
        """Read exactly one valid prediction for each input."""

    @abstractmethod
    def write_predictions(
        self, path: Path, examples: Examples[Input, Output], predictions: Mapping[str, Output], format: str
    ) -> None: ...

    @abstractmethod
    def show(self, record: Input, prediction: Output) -> str:
        """Word a prediction for a person to read."""

    @abstractmethod
    def review(
        self, examples: Examples[Input, Output], predictions: Mapping[str, Output], rows: Rows
    ) -> Iterable[Mistake]:
        """Show what went wrong in each unit where something did."""


class StreamedTask(Task[Input, Output]):
    """An input is answered and written without the others, so a file of any size is taken in pieces."""

    @abstractmethod
    def stream_inputs(self, path: Path) -> Iterable[Input]: ...

    @abstractmethod
    def write_stream(self, path: Path, answers: Iterable[tuple[Input, Output]], format: str) -> None: ...

    def read_inputs(self, path: Path) -> Examples[Input, Output]:
        return Examples(list(self.stream_inputs(path)))

    def write_predictions(
        self, path: Path, examples: Examples[Input, Output], predictions: Mapping[str, Output], format: str
    ) -> None:
        self.write_stream(path, ((record, predictions[record.id]) for record in examples.inputs), format)


class Dataset(ABC, Generic[Input, Output]):
    """A named data set. `path` is the user's own copy of it."""

    splits: Sequence[str]
    train_split = "train"
    dev_split: str | None = None  # without one, a seeded part of the training split stands in
    default_split: str  # what `predict` and `evaluate` read when no split is named
    licence = "none stated"
    submission_format: str | None = None  # what its organisers ask for, if not the task's first format

    def __init__(self, name: str, path: str | None = None) -> None:
        self.name = name
        self.path = Path(path) if path else None

    @abstractmethod
    def read(self, split: str) -> Examples[Input, Output]: ...

    def base(self) -> Any:
        """Give the knowledge base that the answers point into, if there is one."""
        return None


class Learner(ABC):
    """All that the loop knows of learning."""

    lengths: Sequence[int]  # the size of each training item; a batch is a list of indices into this

    @abstractmethod
    def step(self, batch: Sequence[int], learning_rate: float) -> Mapping[str, SupportsFloat]:
        """Learn from one global batch, and give the numbers to log, `loss` among them.

        They may be tensors: on a GPU, the loop reads them some steps later.
        """

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """Give everything that steps have changed."""

    @abstractmethod
    def load_state_dict(self, state: Mapping[str, Any]) -> None: ...

    def evaluating(self) -> AbstractContextManager[None]:
        """Put the baseline's model in the form that is scored and saved, if training needs another."""
        return nullcontext()


class Baseline(ABC, Generic[Input, Output]):
    """A system for one task. Its constructor only keeps settings: `prepare` or `load` brings the model.

    `runtime` is an `engine.runtime.Runtime` and `settings` an `engine.settings.TrainerSettings`.
    """

    needs_training = True
    learns_from_gold = True  # then its scores on its training data flatter it
    uses_runtime = True  # if false, `predict` may be given None for it, which spares loading torch
    trains_alone = False  # if true, it refuses to train under torchrun
    track: str | None = None  # which of a shared task's tracks it may enter
    base: Any = None  # the knowledge base that it answers from: see `use_base`

    def __init__(self) -> None:
        self.revisions: dict[str, str | None] = {}  # the commit of each pretrained model that it loaded

    def use_base(self, base: Any) -> None:
        """Answer from this knowledge base. It comes after `load` and before `prepare`, if one is named."""
        self.base = base

    def forget(self, dev: Sequence[Input]) -> None:
        """Before `prepare`, drop any answers to the dev inputs that were loaded with an earlier run."""

    @abstractmethod
    def prepare(self, train: Examples[Input, Output]) -> None:
        """Build labels, a vocabulary or an index. After `load`, adapt what was loaded to the new data."""

    def load_finished(self) -> bool:
        """In place of `prepare`, load a model that was trained elsewhere. Tell whether it has its head."""
        return False

    def downloads(self) -> Iterable[Download]:
        """List what `prepare` would download, apart from the models that its settings name."""
        return ()

    def learner(self, train: Examples[Input, Output], runtime: Any, settings: Any) -> Learner | None:
        """Give the learner that the loop drives, or None if there are no steps to take."""
        return None

    def tune(self, train: Examples[Input, Output], runtime: Any) -> dict[str, Output] | None:
        """Choose settings, in place of steps. Answer each unit under the settings that the others chose."""
        return None

    @abstractmethod
    def predict(self, inputs: Sequence[Input], runtime: Any) -> dict[str, Output]:
        """Give an answer for each input, by id."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def load(self, folder: Path) -> None: ...


class Stateless(Baseline[Input, Output]):
    """A baseline with nothing to learn, and so nothing to keep. It needs only `predict`."""

    needs_training = learns_from_gold = uses_runtime = False

    def prepare(self, train: Examples[Input, Output]) -> None:
        pass

    def save(self, folder: Path) -> None:
        pass

    def load(self, folder: Path) -> None:
        pass
