"""The interfaces of a task, its metric and its baselines, and the records that pass between them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Generic, Protocol, Self, SupportsFloat, TypeVar

from baselines.core.digests import content_of, digest
from baselines.core.errors import UserError, some
from baselines.core.files.columns import Tables
from baselines.core.files.source import Source
from baselines.core.review import Breakdown, Figure, Mistake
from baselines.core.settings import File, Role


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
if TYPE_CHECKING:  # Python 3.11 has no default for a type variable
    import typing_extensions

    Gold = typing_extensions.TypeVar("Gold", default=Output)
else:
    Gold = TypeVar("Gold")
Rows = dict[str, dict[str, float]]  # unit -> its statistics
TABLE = "table"  # a format that every task has: the user's rows, with the answers in added columns


class _GoldLikeOutput:
    """Lets `Task[Input, Output]` stand for a task whose gold has the type of its predictions."""

    def __class_getitem__(cls, types: Any) -> Any:
        is_short = isinstance(types, tuple) and len(types) == 2 and len(cls.__parameters__) == 3  # type: ignore[attr-defined]
        return super().__class_getitem__((*types, types[1]) if is_short else types)  # type: ignore[misc]


@dataclass(frozen=True)
class Examples(Generic[Input, Output]):
    """Inputs, and apart from them the gold answers, by id, of those that have one."""

    inputs: Sequence[Input]
    gold: Mapping[str, Output] = field(default_factory=dict)
    variant: str = ""  # names a gold that differs from the task's official one
    rules: str = field(default="", compare=False)  # how they are scored, if the metric has several ways

    def select(self, inputs: Iterable[Input]) -> Self:
        kept = list(inputs)
        return replace(self, inputs=kept, gold={x.id: self.gold[x.id] for x in kept if x.id in self.gold})

    def digest(self) -> str:
        return digest([(x, self.gold.get(x.id)) for x in self.inputs])

    def unordered_digest(self) -> str:
        return self.select(sorted(self.inputs, key=lambda record: record.id)).digest()


class Metric(_GoldLikeOutput, ABC, Generic[Input, Output, Gold]):
    """Statistics first, scores second: any resampling of the rows can be summarized again."""

    main: str  # the score that chooses the best model, unless `trainer.select_by=` names another
    main_on_own_gold: str | None = None  # it takes that one's place if the gold is a user's file
    higher_is_better: bool | Mapping[str, bool] = True  # for every score, or by name; true for one left out
    signature: str  # the method, and the versions of whatever else decides the scores
    scores_gold = False  # true if the gold can stand in for predictions, to check it before training
    needs_gold = True  # false if models judge the predictions

    def sign_of(self, name: str) -> int:
        """Give 1 if a higher value of this score is better, and -1 if a lower one is."""
        higher = self.higher_is_better
        return 1 if (higher.get(name, True) if isinstance(higher, Mapping) else higher) else -1

    def score_names(self, examples: Examples[Input, Gold]) -> Collection[str]:
        """Name the scores that predictions for these examples can get. Give none if that is not known."""
        gold: Any = examples.gold
        return list(self.summarize(self.statistics(examples, gold).values())) if self.scores_gold else ()

    def signature_of(self, examples: Examples[Input, Gold]) -> str:
        """Give the signature of these examples' scores. It may depend on their `rules`."""
        return self.signature

    def signature_for(self, examples: Examples[Input, Gold], predictions: Mapping[str, Output]) -> str:
        """Give that of these predictions' scores, if it depends on them too, as when they are aligned."""
        return self.signature_of(examples)

    def in_full(self, examples: Examples[Input, Gold]) -> Examples[Input, Gold]:
        """If their `rules` drop what a system leaves unanswered, give them with rules that score it."""
        return examples

    def share_scored(self, signature: str, scores: Mapping[str, float]) -> float:
        """Give the share of the items that these scores count. Below 1, they rank against no others."""
        return 1

    def load(self) -> None:
        """Bring the models that judge, so that a missing one fails before anything is predicted."""

    def downloads(self) -> Iterable[Download]:
        """List what `load` would download."""
        return ()

    def copy_models(self, folder: Path) -> dict[str, Any]:
        """Copy those models into a scoring program's folder. Give the settings that find them from there."""
        return {}

    @abstractmethod
    def statistics(self, examples: Examples[Input, Gold], predictions: Mapping[str, Output]) -> Rows:
        """Give a row of numbers for each unit."""

    @abstractmethod
    def summarize(self, rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
        """Turn rows into named scores."""

    def summarize_resamples(
        self, rows: Sequence[Mapping[str, float]], counts: Iterable[Sequence[int]]
    ) -> list[dict[str, float]]:
        """Score each line of `counts`, which says how often to take each row. A metric may do so faster."""
        drawn = (
            (row for row, count in zip(rows, line, strict=True) for _ in range(count)) for line in counts
        )
        return list(map(self.summarize, drawn))

    def overview(self, names: Iterable[str]) -> list[str]:
        """Choose the scores that get intervals, and that a table of systems shows, if there are many."""
        return list(names)

    def breakdowns(self, rows: Iterable[Mapping[str, float]]) -> Sequence[Breakdown]:
        """Give the tables that a report shows for each system, such as a confusion table."""
        return ()

    def headline(self, names: Collection[str]) -> str:
        """Choose the score that ranks a leaderboard."""
        return self.main if self.main in names else next(iter(names))


class SummedMetric(Metric[Input, Output, Gold]):
    """Its scores follow from sums over the rows, so a thousand resamplings are one matrix product."""

    def terms(self, row: Mapping[str, float]) -> Mapping[str, float]:
        """Give what a row adds to the totals."""
        return row

    @abstractmethod
    def from_totals(self, totals: Counter[str]) -> dict[str, float]: ...

    def from_many_totals(self, name: str, totals: Mapping[str, Any]) -> Any:
        """Give one score for all resamples at once, or None to have `from_totals` called for each.

        Each total is a numpy array, and so is the score. It only makes `leaderboard` faster.
        """
        return None

    def summarize(self, rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
        totals: Counter[str] = Counter()
        for row in rows:
            totals.update(self.terms(row))
        return self.from_totals(totals)


class TablePart(Generic[Input, Output, Gold]):
    """What a task may add for plain texts, tables and `baselines.load`."""

    name: str
    formats: Sequence[str]
    tables = Tables()
    takes_sentences = False  # if true, a loaded model's text may be a `core.files.sentences.SentenceText`

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Input:
        """Make an input of a plain text, for `baselines.load` and for a table.

        `fields` has the cells of the text's row, by column and by role, and over them the spec's `text_keys`.
        """
        raise UserError(f"task={self.name} takes no plain texts. Give it inputs in its own format.")

    def answer(self, record: Input, prediction: Output) -> Any:
        """Give a prediction as a loaded model returns it."""
        return prediction

    def input_cells(self, record: Input) -> dict[str, Any]:
        """Give an input as a table's row, where it did not come from one."""
        return {"id": record.id, "text": getattr(record, "text", "")}

    def answer_cells(self, record: Input, prediction: Output) -> dict[str, Any]:
        """Give the columns that a prediction adds to its row. They are the same for every prediction."""
        return {"prediction": prediction}

    def format_for(self, output: Path) -> str:
        """Choose among `formats` for a user who named only the file. `TABLE` is a choice too."""
        return self.formats[0]

    def carries_gold(self, predictions: Path) -> bool:
        """Tell whether a file of predictions can be scored alone."""
        return self.tables.has_both_sides(predictions)

    def is_gold(self, prediction: Output, gold: Gold) -> bool:
        """Tell whether a prediction is a copy of its gold, as when the wrong column of a file was read."""
        return bool(prediction == gold)


class InspectionPart(Generic[Input, Output, Gold]):
    """What a task may add for `inspect`, and for finding the inputs that a run has seen."""

    has_near_duplicates = True  # false if inputs that differ in a few letters are unrelated, as words are
    labels_are_per_unit = False  # true if a label means nothing outside its unit, as a cluster's does
    agreement_scores: Sequence[str] = ()  # for annotators whose gold is no label; by default the headline

    def labels_in(self, gold: Gold) -> Iterable[object]:
        """Give the labels in one gold answer, if the task has a set of them."""
        return [gold] if isinstance(gold, str | int) else ()

    def compared_text(self, record: Input) -> str:
        """Give the text by which duplicates are found. By default it is the record's `text`, or all of it."""
        if isinstance(text := getattr(record, "text", None), str):
            return text
        return "\n".join(map(str, content_of(record).values()))

    def gold_class(self, gold: Gold) -> Hashable:
        """Give what a file may have been sorted by. `inspect` tests whether the order or the ids tell it."""
        return gold if isinstance(gold, float) else frozenset(map(str, self.labels_in(gold)))

    def judgements_in(self, record: Input, gold: Gold) -> Mapping[Hashable, Hashable]:
        """Give the label or grade that an annotator gave to each item of an input, for kappa and alpha."""
        return {"": gold} if isinstance(gold, str | int | float) and not self.labels_are_per_unit else {}

    def cut_into_pieces(self, examples: Examples[Input, Gold]) -> Examples[Input, Gold]:
        """If one input may be a whole corpus, cut it into what `inspect` should count, compare and split."""
        return examples

    def join_pieces(self, pieces: Examples[Input, Gold]) -> Examples[Input, Gold]:
        """Make a data set of some of those pieces."""
        return pieces


class CompetitionPart(Generic[Input, Output, Gold]):
    """What a task may add for `pack` and `bundle`."""

    takes_zip = True  # whether the organisers ask for a submission zipped
    submission_help = ""  # the first of `formats`, in words for a competition's page

    def renamed(self, record: Input, gold: Gold | None, id: str) -> tuple[Input, Gold | None]:
        """Give an input a new id, to be handed out. Drop its other ids and notes: they may tell the gold."""
        return with_id(record, id), gold

    def documents_in(self, inputs: Sequence[Input]) -> Iterable[Sequence[Input]]:
        """Group the inputs that keep their order when the rest are shuffled, as one text's sentences do."""
        return ([record] for record in inputs)

    def shuffled(self, examples: Examples[Input, Gold]) -> Examples[Input, Gold]:
        """Refuse examples whose inputs show their gold, or give them ids and an order of the task's own.

        New ids must differ from all the old ones, so that no answer is scored against another input's gold.
        Examples that are returned as they are get their ids and their order from their inputs' content.
        """
        return examples

    def require_fit_for_bundle(self) -> None:
        """Refuse any setting of this task that a competition cannot have."""


class DrawingPart(Generic[Input, Output, Gold]):
    """What a task may add for the page of `serve`."""

    text_prompt = "Text"  # above the box for the text
    # Likewise for the spec's `text_keys`. One that may name a run gets a box only if it is here.
    field_prompts: Mapping[str, str] = {}

    def draw(self, record: Input, prediction: Output) -> Sequence[Figure] | None:
        """Give the figures of a prediction, or None to have the page print `show`."""
        return None


class Task(
    _GoldLikeOutput,
    TablePart[Input, Output, Gold],
    InspectionPart[Input, Output, Gold],
    CompetitionPart[Input, Output, Gold],
    DrawingPart[Input, Output, Gold],
    ABC,
    Generic[Input, Output, Gold],
):
    """A task's records, file formats and metric. Every member of its parts has a default."""

    metric: Metric[Input, Output, Gold]
    formats: Sequence[str]  # what `write_predictions` can write; the first is the default and a file suffix
    folder_formats: Sequence[str] = ()  # those of them that are a folder, not a file
    examples_suffix = "jsonl"  # of what `write_examples` writes
    inputs_name = "inputs"  # what to call them in a message

    def __init__(self, name: Annotated[str, Role.FIXED]) -> None:
        self.name = name

    @abstractmethod
    def read_inputs(self, path: Path) -> Examples[Input, Gold]:
        """Read a user's inputs. They need no gold; it is kept only where a submission repeats it."""

    @abstractmethod
    def read_examples(self, path: Path) -> Examples[Input, Gold]:
        """Read a user's inputs with their gold."""

    @abstractmethod
    def write_examples(self, path: Path, examples: Examples[Input, Gold]) -> None:
        """Write a file for `read_inputs` and, if the examples have gold, for `read_examples`."""

    @abstractmethod
    def read_predictions(self, path: Path, inputs: Sequence[Input]) -> dict[str, Output]:
        """Read exactly one valid prediction for each input."""

    @abstractmethod
    def write_predictions(
        self, path: Path, examples: Examples[Input, Gold], predictions: Mapping[str, Output], format: str
    ) -> None: ...

    @abstractmethod
    def show(self, record: Input, prediction: Output) -> str:
        """Word a prediction for a person to read."""

    @abstractmethod
    def review(
        self, examples: Examples[Input, Gold], predictions: Mapping[str, Output], rows: Rows
    ) -> Iterable[Mistake]:
        """Show what went wrong in each unit where something did."""

    def unit(self, record: Input) -> str:
        """Inputs of one unit stay together: in a held-out part, in a call of `predict`, in a metric's row."""
        return record.id

    def in_parts(
        self, predict: Callable[[Sequence[Input]], dict[str, Output]], inputs: Sequence[Input]
    ) -> dict[str, Output]:
        """Answer inputs with a baseline's `predict`. A task may cut them up, and join the parts' answers."""
        return predict(inputs)

    def mismatches(self, examples: Examples[Input, Gold], predictions: Mapping[str, Output]) -> Sequence[str]:
        """Say why well-formed predictions cannot match the gold, as when their labels are another set's.

        `validate` refuses such a file, and `evaluate` warns. The examples may have no gold.
        """
        return ()

    def from_dataset(self, examples: Examples[Any, Any]) -> Examples[Input, Gold]:
        """Make this task's examples from a named data set's, if it borrows those of another task."""
        return examples

    def joined(self, parts: Sequence[Examples[Input, Gold]]) -> Examples[Input, Gold]:
        """Make one training set of several. Each id gets its part's number before it, as in 2:17."""
        inputs, gold = list[Any](), dict[str, Gold]()
        for number, part in enumerate(parts, start=1):
            inputs += [with_id(record, f"{number}:{record.id}") for record in part.inputs]
            gold |= {f"{number}:{id}": answer for id, answer in part.gold.items()}
        rules = {part.rules for part in parts}
        return Examples(inputs, gold, rules=rules.pop() if len(rules) == 1 else "")

    def baseline_for(self, train: Examples[Input, Gold]) -> tuple[str, str] | None:
        """If the default baseline cannot learn this data, name the one to train, and say why."""
        return None

    def describe_data(self, examples: Examples[Input, Gold]) -> str:
        """Say how much data this is, and which labels it has. Training starts by logging it."""
        labels = Counter(str(label) for gold in examples.gold.values() for label in self.labels_in(gold))
        listed = some([f"{name} ({count:,})" for name, count in labels.most_common()], 10, str)
        size = f"{len(examples.inputs):,} {self.inputs_name}, {len(examples.gold):,} with gold"
        return f"{size}; labels {listed}" if labels else size

    def as_first_read(self, examples: Examples[Input, Gold]) -> Examples[Input, Gold]:
        """Migrate: give the examples as they were read for a stopped run that has no `seen.json`."""
        return examples


def with_id(record: Any, id: str) -> Any:
    return record._replace(id=id) if isinstance(record, tuple) else replace(record, id=id)  # type: ignore[attr-defined]


class StreamedTask(Task[Input, Output, Gold]):
    """An input is answered and written without the others, so a file of any size is taken in pieces."""

    @abstractmethod
    def stream_inputs(self, path: Path) -> Iterable[Input]: ...

    @abstractmethod
    def write_stream(self, path: Path, answers: Iterable[tuple[Input, Output]], format: str) -> None: ...

    def read_inputs(self, path: Path) -> Examples[Input, Gold]:
        return Examples(list(self.stream_inputs(path)))

    def write_predictions(
        self, path: Path, examples: Examples[Input, Gold], predictions: Mapping[str, Output], format: str
    ) -> None:
        self.write_stream(path, ((record, predictions[record.id]) for record in examples.inputs), format)


class Dataset(ABC, Generic[Input, Output]):
    """A named data set. `path` is the user's own copy of it."""

    splits: Sequence[str]
    train_split = "train"
    dev_split: str | None = None  # without one, a seeded part of the training split stands in
    default_split: str  # what `predict` and `evaluate` read when no split is named
    all_includes_training = True  # whether a split named `all` holds the training split too
    licence = "none stated"
    submission_format: str | None = None  # what its organisers ask for, if not the task's first format

    def __init__(self, name: str, path: Annotated[File, Role.FREE] = None) -> None:
        self.name = name
        self.path = Source.of(path) if path else None

    @abstractmethod
    def read(self, split: str) -> Examples[Input, Output]: ...


class Resource(ABC):
    """What a task's baselines need besides its data. A user names a file of it, or a data set brings it."""

    title: str  # what to call it in a message
    is_needed = True  # whether a competition's participants must be given one

    def __init__(self, task: Task[Any, Any]) -> None:
        self.task = task

    @abstractmethod
    def read(self, path: Path) -> Any: ...

    @abstractmethod
    def of_dataset(self, dataset: Dataset[Any, Any]) -> Any: ...

    @abstractmethod
    def give(self, baseline: "Baseline[Any, Any]", value: Any) -> Any:
        """Hand over a value, unless it is None, before `prepare`. Give what the baseline then has."""

    def interpret(self, value: Any, examples: Examples[Any, Any]) -> Examples[Any, Any]:
        """Give the gold, or predictions in its place, as they read with this value, which may be None."""
        return examples

    def check_gold(self, value: Any, examples: Examples[Any, Any], *, is_users: bool) -> None:  # noqa: B027
        """Refuse, or warn of, gold that does not fit the resource."""

    def mismatches(self, value: Any, predicted: Examples[Any, Any]) -> Sequence[str]:
        """Say which predictions do not fit it, as `Task.mismatches` does. They stand in the gold's place."""
        return ()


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

    def ready_to_score(self) -> AbstractContextManager[None]:
        """Put the baseline's model in the form that is scored and saved, if training needs another."""
        return nullcontext()


class Baseline(_GoldLikeOutput, ABC, Generic[Input, Output, Gold]):
    """A system for one task. Its constructor only keeps settings: `prepare` or `load` brings the model.

    `runtime` is an `engine.runtime.Runtime` and `settings` an `engine.settings.TrainerSettings`.
    """

    needs_training = True
    learns_from_gold = True  # then its scores on its training data are optimistic
    uses_runtime = True  # if false, `predict` may be given None for it, which spares loading torch
    trains_alone = False  # if true, it refuses to train under torchrun
    needs_gold = True  # if false, one that learns from gold also trains on inputs that have none
    takes_examples = False  # if true, and there is no run, `prepare` gets a named data set's training split
    caches_outputs = False  # the command's `cache_outputs`, for a baseline that is given no runtime
    unanswered: set[str] | None = None  # put a set here, and inputs with no answer are noted and not refused
    track: str | None = None  # which of a shared task's tracks it may enter

    def __init__(self) -> None:
        self.revisions: dict[str, str | None] = {}  # the commit of each pretrained model that it loaded
        self.usage = Counter[str]()  # what `predict` has cost, such as tokens. Scores are kept with it.

    def unused_settings(self) -> Mapping[str, str]:
        """Give each setting that has no effect beside the others, with the reason. Naming one is refused.

        A key is dotted, as the user types it, and its reason completes "… has no effect, since". The key
        "trainer" stands for all the settings of steps, and is implied if the class has no `learner`.
        """
        return {}

    def forget(self, dev: Sequence[Input]) -> None:
        """Before `prepare`, drop any answers to the dev inputs that were loaded with an earlier run."""

    @abstractmethod
    def prepare(self, train: Examples[Input, Gold]) -> None:
        """Build labels, a vocabulary or an index. After `load`, adapt what was loaded to the new data."""

    def load_finished(self) -> bool:
        """In place of `prepare`, load a model that was trained elsewhere. Tell whether it has its head."""
        return False

    def downloads(self) -> Iterable[Download]:
        """List what `prepare` would download, apart from the models that its settings name."""
        return ()

    def learner(self, train: Examples[Input, Gold], runtime: Any, settings: Any) -> Learner | None:
        """Give the learner that the loop drives, or None if there are no steps to take."""
        return None

    def tune(self, train: Examples[Input, Gold], runtime: Any) -> dict[str, Output] | None:
        """Choose settings, in place of steps. Answer each unit under the settings that the others chose."""
        return None

    def choose(
        self, dev: Examples[Input, Gold], predict: Callable[[], dict[str, Output]]
    ) -> dict[str, Output]:
        """At each evaluation, keep the stages that do best on the dev set, and give their answers.

        `predict` answers the dev inputs with the baseline as it then is.
        """
        return predict()

    @abstractmethod
    def predict(self, inputs: Sequence[Input], runtime: Any) -> dict[str, Output]:
        """Give an answer for each input, by id."""

    def requests(self, inputs: Sequence[Input]) -> Iterable[dict[str, Any]]:
        """Give what `predict` would first send to a language model, and send nothing."""
        raise UserError(f"{type(self).__name__} makes no requests to print. Leave dry_run= out.")

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def load(self, folder: Path) -> None: ...


class HasOnnxForm(ABC):
    """A second base class, for a baseline that `export format=onnx` can convert.

    Its module must import torch only where it is used. Its `load` opens a converted folder too, and
    `predict` is then given an `engine.onnx.runtime.OnnxRuntime`.
    """

    @abstractmethod
    def convert_to_onnx(self, folder: Path) -> None:
        """In a copy of what `save` wrote, replace the weights with fp32 graphs in *.onnx files.

        `export` quantises those, if the user asks for int8.
        """


class Stateless(Baseline[Input, Output, Gold]):
    """A baseline with nothing to learn, and so nothing to keep. It needs only `predict`."""

    needs_training = learns_from_gold = uses_runtime = False

    def prepare(self, train: Examples[Input, Gold]) -> None:
        pass

    def save(self, folder: Path) -> None:
        pass

    def load(self, folder: Path) -> None:
        pass
