"""The training loop that every baseline shares."""

import logging
import math
import shutil
import time
from collections.abc import Mapping
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, SupportsFloat

import torch

from baselines.core.errors import Interrupted, UserError
from baselines.core.evaluation import CROSS_VALIDATED, Evaluation
from baselines.core.interfaces import Baseline, Examples, Learner, Task
from baselines.core.run import Run
from baselines.engine.batching import batches_after
from baselines.engine.checkpoints import Progress, restore_checkpoint, save_checkpoint
from baselines.engine.runtime import SECONDS_BETWEEN_LINES, Runtime
from baselines.engine.settings import TrainerSettings
from baselines.engine.signals import StopRequest
from baselines.engine.tracking import Tracker

log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Loop:
    """Trains a prepared baseline, from the run's last checkpoint if it has one.

    Every process runs the same steps; only the main one writes.
    """

    task: Task[Any, Any]
    baseline: Baseline[Any, Any]
    train: Examples[Any, Any]
    dev: Examples[Any, Any] | None
    train_name: str
    dev_name: str
    dev_use: str  # how training uses the dev data, which makes its scores optimistic
    is_published: bool  # whether anyone can download the training and the dev data
    select_by: str | None  # the score that chooses the model, if not the metric's main one
    run: Run
    runtime: Runtime
    settings: TrainerSettings
    seed: int
    wandb_config: dict[str, Any] | None
    _last_logged: float = field(default_factory=time.monotonic, init=False)

    def fit(self, stop: StopRequest) -> None:
        learner = self.baseline.learner(self.train, self.runtime, self.settings)
        progress = restore_checkpoint(self.run.checkpoints, learner) if learner else Progress()
        if len(set(self.runtime.gather(progress.step))) > 1:
            raise UserError(
                f"The processes find different checkpoints in {self.run.folder}. Share one folder."
            )
        tracker = Tracker(self.run, progress.step, self.wandb_config, writes=self.runtime.is_main)
        with closing(tracker):
            if learner:
                self._take_steps(learner, progress, tracker, stop)
                if self.dev is None:
                    with learner.ready_to_score():
                        self._keep_model(progress)
            else:
                self._tune(progress, tracker, stop)
            if self.runtime.is_main:
                self.run.update(status="finished", step=progress.step)
                shutil.rmtree(self.run.checkpoints, ignore_errors=True)

    def _take_steps(self, learner: Learner, progress: Progress, tracker: Tracker, stop: StopRequest) -> None:
        settings = self.settings
        epoch_steps = math.ceil(len(learner.lengths) / settings.batch_size)
        total_steps = settings.max_steps or settings.epochs * epoch_steps
        batches = batches_after(progress.step, learner.lengths, settings.batch_size, self.seed)
        if progress.step == 0:  # the first evaluation overwrites the weights that a resumed run starts from
            self._save(learner, progress)
        unread: dict[int, Mapping[str, SupportsFloat]] = {}
        with self.runtime.steps_bar(progress.step, total_steps) as bar:
            for step in range(progress.step + 1, total_steps + 1):
                self.runtime.reseed(self.seed, step)
                learning_rate = settings.rate_at(step, total_steps)
                values = learner.step(next(batches), learning_rate)
                unread[step] = {**values, "learning_rate": learning_rate, "epoch": step / epoch_steps}
                progress.step = step

                evaluates = step % (settings.eval_every_steps or epoch_steps) == 0 or step == total_steps
                saves = step % (settings.checkpoint_every_steps or total_steps) == 0
                stops = stop.signal_number and self.runtime.processes == 1  # several must agree on the step
                if not (evaluates or saves or stops or step % self.runtime.steps_between_reads == 0):
                    continue
                for number in list(unread):
                    line = _read_finite(unread.pop(number), number)
                    if evaluates and number == step and self.dev is not None:
                        with learner.ready_to_score():
                            line |= self._evaluate(progress)
                        bar.set_description(f"train, best dev {progress.best_score:.4f}", refresh=False)
                    tracker.log(number, line)
                    bar.set_postfix(loss=f"{line['loss']:.4f}", refresh=False)
                    bar.update()

                if step == total_steps:
                    return
                if progress.evaluations_since_best == settings.patience:
                    log.info("Stopping early: no better score since step %s.", progress.best_step)
                    return

                signal_number = max(self.runtime.gather(stop.signal_number))
                if signal_number or saves:
                    self._save(learner, progress)
                if signal_number:
                    self.runtime.wait_for_everyone()
                    message = f"Stopped and saved at step {step}. Continue with resume={self.run.folder}"
                    raise Interrupted(message, signal_number)

    def _save(self, learner: Learner, progress: Progress) -> None:
        if self.runtime.is_main:
            save_checkpoint(self.run.checkpoints, learner, progress)
            self.run.update(step=progress.step)

    def _tune(self, progress: Progress, tracker: Tracker, stop: StopRequest) -> None:
        """Stand in for the steps of a baseline that takes none."""
        with stop.at_once():
            held_out = self.baseline.tune(self.train, self.runtime)
        values = self._evaluate(progress)
        if self.dev is None:
            self._keep_model(progress)
        if held_out is not None:
            examples = self.train.select(record for record in self.train.inputs if record.id in held_out)
            evaluation = Evaluation(self.task, examples, held_out)
            values |= {f"cross_validated/{name}": value for name, value in evaluation.scores.items()}
            if self.runtime.is_main:
                folder = self.run.evaluations / f"{self.train_name}-{CROSS_VALIDATED}"
                evaluation.save(folder, self.train_name, CROSS_VALIDATED, is_published=self.is_published)
                self.run.update(cross_validated=evaluation.report())
                if self.dev is None:
                    self.run.update(objective=evaluation.objective(self.select_by)._asdict())
        tracker.log(1, values)

    def _evaluate(self, progress: Progress) -> dict[str, float]:
        """Score the dev set, and keep the model if none was better."""
        if self.dev is None:
            return {}
        # Prediction has shapes and hooks of its own, and would compile again.
        with torch.compiler.set_stance("force_eager") if self.settings.compile else nullcontext():
            predict = partial(self.runtime.predict, self.task, self.baseline, self.dev.inputs)
            predictions = self.baseline.choose(self.dev, predict)
        evaluation = Evaluation(self.task, self.dev, predictions, self.runtime.take_usage(self.baseline))
        (name, score, sign, _), best = evaluation.objective(self.select_by), progress.best_score
        if time.monotonic() - self._last_logged >= SECONDS_BETWEEN_LINES:
            log.info("Step %d: dev %s %.4f", progress.step, name, score)
            self._last_logged = time.monotonic()
        # Any number beats NaN, and NaN beats none.
        improved = best is None or math.isnan(best) or sign * (score - best) > 0
        progress.evaluations_since_best = 0 if improved else progress.evaluations_since_best + 1
        if improved or score == best:  # a small dev set ties often: prefer more training
            progress.best_score = score
            self._keep_model(progress, evaluation)
        usage = {f"usage/{name}": count for name, count in evaluation.usage.items()}
        return {f"dev/{name}": value for name, value in evaluation.scores.items()} | usage

    def _keep_model(self, progress: Progress, evaluation: Evaluation | None = None) -> None:
        progress.best_step = progress.step
        if not self.runtime.is_main:
            return
        self.run.save_model(self.baseline)
        # A server says which model it has only once it is asked.
        self.run.record["model_revisions"] = self.baseline.revisions | self.run.record.get(
            "model_revisions", {}
        )
        shutil.rmtree(self.run.evaluations, ignore_errors=True)  # they scored the model just replaced
        if evaluation:
            evaluation.save(
                self.run.evaluations / self.dev_name,
                self.dev_name,
                self.dev_use,
                is_published=self.is_published,
            )
        overview = self.task.metric.overview(evaluation.scores if evaluation else ())
        report = evaluation and evaluation.report()
        objective = evaluation and evaluation.objective(self.select_by)._asdict()
        self.run.update(
            best_step=progress.step, dev=report, dev_use=self.dev_use, overview=overview, objective=objective
        )


def _read_finite(values: Mapping[str, SupportsFloat], step: int) -> dict[str, float]:
    numbers = {name: float(value) for name, value in values.items()}
    for name, value in numbers.items():
        if not math.isfinite(value):
            raise UserError(
                f"Training diverged: {name} is {value} at step {step}. "
                "Try a lower trainer.learning_rate, or precision=fp32."
            )
    return numbers
