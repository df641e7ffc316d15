"""One command's config, with the things that it names. Each is built once, when it is first needed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from baselines.config.catalog import resolve
from baselines.config.composition import configure, dataset_node
from baselines.config.nodes import build
from baselines.config.overrides import Argument
from baselines.config.sources import require_effect
from baselines.core.errors import NoModel, UserError
from baselines.core.interfaces import Baseline, Dataset, Resource, Task
from baselines.core.launch import is_launched
from baselines.core.run import Run
from baselines.core.settings import Role, as_list
from baselines.engine.onnx.runtime import OnnxRuntime
from baselines.workflows.support import unused_settings
from baselines.workflows.support.pipes import spool_inputs

if TYPE_CHECKING:
    from baselines.engine.runtime import Runtime

LOADING_VERBS = ("load", "serve")  # they keep a model, and call it many times


class Command:
    def __init__(
        self, verb: str, arguments: Iterable[Argument], keywords: Mapping[str, object] | None = None
    ):
        self.config = configure(verb, arguments, keywords)
        self._spooled = spool_inputs(self.config)
        for key, purpose in (("resume", "be resumed"), ("init_from", "be fine-tuned")):
            if self.config.get(key):
                Run.open(self.config[key]).require_weights(purpose)
                break  # a resumed run no longer needs the one that it began from

    @cached_property
    def metric_node(self) -> dict[str, Any] | None:
        """The config of the metric, if the task has a choice of them."""
        spec, node = self.config.spec, self.config.get(self.config.spec.metric_group)
        return node and node | {key: self.config[key] for key in spec.metric_keys if self.config.get(key)}

    @cached_property
    def task(self) -> Task[Any, Any]:
        require_effect(self.config, self.config.named, self.config.spec.resources)
        task: Task[Any, Any] = self._build("task")
        if self.metric_node:
            task.metric = build(
                self.metric_node, **self.config.sources_for(f"{self.config.spec.metric_group}.")
            )
        return task

    @cached_property
    def dataset(self) -> Dataset[Any, Any] | None:
        return self._build("dataset") if self.config["dataset"] else None

    @cached_property
    def datasets(self) -> list[Dataset[Any, Any]]:
        """That data set, and any others to train on."""
        more = [build(dataset_node(self.config, name)) for name in as_list(self.config.get("more_datasets"))]
        return [*filter(None, [self.dataset]), *more]

    @cached_property
    def baseline(self) -> Baseline[Any, Any]:
        baseline = self.new_baseline()
        if self.config.verb != "train":  # that may pass settings on to its first stage
            reasons = unused_settings.of_baseline(self.config, baseline)
            if self.run and self.run.onnx_precision:
                reasons |= dict.fromkeys(self.config.having(Role.BATCH), "an ONNX export reads no batches")
            unused_settings.refuse(self.config.named, reasons)
        return baseline

    def new_baseline(self) -> Baseline[Any, Any]:
        self.config.settle_component("baseline")
        baseline: Baseline[Any, Any] = self._build("baseline")
        baseline.caches_outputs = self.config.get("cache_outputs", False)
        return baseline

    def _build(self, group: str) -> Any:
        return build(self.config[group], **self.config.sources_for(f"{group}."))

    def use_system(self, choice: str) -> None:
        """Put another baseline in the place of the default one, which has not been built."""
        config, other = self.config, configure(self.config.verb, [*self.config.overrides, choice])
        for group in {"baseline", "trainer"} & other.keys():
            config[group], config.defaults[group] = other[group], other.defaults[group]
        config.declared = {k: s for k, s in config.declared.items() if not k.startswith("baseline.")}

    @cached_property
    def runtime(self) -> "Runtime":
        from baselines.engine.runtime import Runtime  # only now, since it loads torch

        config = self.config
        return Runtime(
            config["device"],
            config["precision"],
            alone=config.verb in LOADING_VERBS,
            caches_outputs=config["cache_outputs"],
            skips_padding=config.verb == "serve",
        )

    @cached_property
    def prediction_runtime(self) -> "Runtime | OnnxRuntime":
        """That runtime or, for an ONNX export, one that loads no torch."""
        if not (self.run and self.run.onnx_precision):
            return self.runtime
        config = self.config
        precision = config["precision"] if "precision" in config.named else "auto"  # the export has its own
        return OnnxRuntime(self.run, config["device"], precision, alone=config.verb in LOADING_VERBS)

    @cached_property
    def run(self) -> Run | None:
        """The run that the command predicts with, or fine-tunes."""
        folder = self.config.get("run") or (not self.config.get("resume") and self.config.get("init_from"))
        return Run.open(folder) if folder else None

    @cached_property
    def resources(self) -> dict[str, Resource]:
        """What the task's baselines need besides its data, by the key that names a file of it."""
        return {key: resolve(kind)(self.task) for key, kind in self.config.spec.resources.items()}

    def read_resources(self, *, named_only: bool = False) -> list[tuple[Resource, Any]]:
        """Read each from the user's file, or else from the data set. A run has its own data set's already."""
        is_runs_own = self.config.stored and self.config.stored["dataset"] == self.config["dataset"]
        found = []
        for key, resource in self.resources.items():
            if self.config.get(key):
                found.append((resource, resource.read(self.config.source(key))))
            elif named_only or (is_runs_own and len(self.datasets) < 2):
                found.append((resource, None))
            else:
                first, *others = [resource.of_dataset(dataset) for dataset in self.datasets] or [None]
                if any(other != first for other in others):
                    raise UserError(
                        f"Each data set has its own {resource.title}. Name one for all with {key}=."
                    )
                found.append((resource, first))
        return found

    def give_resources(self, resources: Iterable[tuple[Resource, Any]] = ()) -> list[tuple[Resource, Any]]:
        """Hand these to the baseline. Give all that it then has, which may have come with its run."""
        values = dict(resources)
        return [(own, own.give(self.baseline, values.get(own))) for own in self.resources.values()]

    def usage(self) -> dict[str, int]:
        """Give what predicting has cost so far. Processes that share the work add theirs up."""
        is_shared = self.baseline.uses_runtime and is_launched()
        return self.runtime.take_usage(self.baseline) if is_shared else dict(self.baseline.usage)

    @contextmanager
    def naming_model_keys(self) -> Iterator[None]:
        """If one of the baseline's models cannot be loaded, say which setting names another."""
        try:
            yield
        except NoModel as error:
            keys = [key for key, (name, _) in self.config.models("baseline.").items() if name in error.reason]
            raise UserError(f"{error} The setting is {keys[0]}=." if keys else str(error)) from error
