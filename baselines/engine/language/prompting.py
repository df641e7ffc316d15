"""What a task writes to get both language-model baselines, and what those two share."""

import json
import logging
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError, some, unknown
from baselines.core.interfaces import Baseline, Examples, Gold, Input, Output
from baselines.core.reading import read_text
from baselines.core.settings import Count, CountOrZero, File, Range, Role
from baselines.core.stored import reading_versioned, write_versioned
from baselines.engine.language import cache
from baselines.engine.language.asking import NO_ROOM, Asking
from baselines.engine.language.asking import Answered as Answered
from baselines.engine.language.chat import Generator, Message, Reply, Request, as_one_text
from baselines.engine.language.chat import Question as Question
from baselines.engine.language.examples import PICKS, Example, Pool, drawn, varied
from baselines.engine.language.templates import Template

STORED, FORMAT_VERSION = "prompting.json", 1
COUNTED = ("requests", "prompt_tokens", "reply_tokens", "retries", "failures")
SHOTS = 5
HOPELESS = 8  # if this many inputs all fail, going on would only score the fallback
DRAWN_PER_SHOT = 10  # inputs, since some may give no example

log = logging.getLogger(__name__)


def json_object(**properties: Any) -> dict[str, Any]:
    """Give the JSON schema of an object that has just these properties, as OpenAI's strict mode wants it."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


class Prompting(Baseline[Input, Output, Gold]):
    """A task's prompt, and how its reply is read. Join a subclass with `Prompted` or with `FineTuned`."""

    template: str  # Jinja, for one turn: it gets `text`, the fields, and whether the turn is the `first`
    _generator: Generator

    def __init__(
        self,
        template: Annotated[File, Role.FIXED] = None,
        shots: Annotated[CountOrZero | None, Role.FIXED] = 0,
        examples: Annotated[str, Role.FIXED] = "random",
        examples_seed: Annotated[CountOrZero, Role.FIXED] = 1234,
        max_tokens: Count | None = None,
        retries: Annotated[int, Range(0, 10)] = 2,
        allow_failures: Annotated[bool, Role.FREE] = False,
    ) -> None:
        super().__init__()
        if examples not in PICKS:
            raise unknown("baseline.examples", examples, PICKS)
        self._file, self._template = template, Template(self.template, "Our template")
        self._shots, self._by_nearness, self._seed = shots, examples == "nearest", examples_seed
        self._max_tokens, self._retries, self._allows_failures = max_tokens, retries, allow_failures
        self._pool, self._is_loaded = Pool(), False
        self._unused: dict[Request, Reply] = {}  # the replies of a call that failed, if there is no cache
        self.takes_examples = shots != 0

    @abstractmethod
    def questions(self, inputs: Sequence[Input]) -> Iterable[Question]:
        """Give what to ask: for each input none, one or several questions."""

    @abstractmethod
    def right_replies(self, question: Question, gold: Gold) -> Iterable[Any]:
        """Give the replies that are right, as JSON values or lines. The first serves in an example."""

    @abstractmethod
    def parse(self, question: Question, reply: Any) -> Any:
        """Check a reply's JSON value or its line. After a `ValueError`, the model is asked again."""

    def answer(self, record: Input, parts: Sequence[Answered]) -> Output:
        """Make a prediction of what `parse` gave for the input's questions. A failure's value is None."""
        raise NotImplementedError

    def answers(self, inputs: Sequence[Input], parts: Mapping[str, Sequence[Answered]]) -> dict[str, Output]:
        """Replace this in place of `answer` if the inputs' predictions depend on each other."""
        return {record.id: self.answer(record, parts[record.id]) for record in inputs}

    def split(self, question: Question) -> Sequence[Question]:
        """Give smaller questions for one whose prompt or reply is too long."""
        return ()

    def shared_fields(self, question: Question) -> Mapping[str, Any]:
        """Give the template's values that the question and its examples share."""
        return {}

    def usual_shots(self, question: Question) -> int:
        return SHOTS

    def is_one_message(self, question: Question) -> bool:
        """Tell whether the examples stand in the question's own turn, as in lm-evaluation-harness."""
        return False

    def solved(self, train: Examples[Input, Gold]) -> Iterator[tuple[Question, str]]:
        """Yield the questions that teach, each with a right reply."""
        for question in self.questions([record for record in train.inputs if record.id in train.gold]):
            for reply in self.right_replies(question, train.gold[question.id]):
                # Escaped letters would cost several tokens each, and the model would copy the habit.
                yield question, json.dumps(reply, ensure_ascii=False) if question.schema else reply

    def unused_settings(self) -> dict[str, str]:
        if self._shots == 0:
            return dict.fromkeys(["baseline.examples", "baseline.examples_seed"], "baseline.shots is 0")
        return {"baseline.examples_seed": "the nearest examples are taken"} if self._by_nearness else {}

    def prepare(self, train: Examples[Input, Gold]) -> None:
        if self._file and not self._is_loaded:
            lines = map(str.rstrip, read_text(self._file).rstrip().splitlines())  # few editors show spaces
            self._template = Template("\n".join(lines), str(self._file))
        if self._shots != 0 and train.gold:
            self._pool = self._pool_of(train)
        if (self._shots or self._by_nearness) and not self._pool.examples:
            key = "baseline.shots" if self._shots else "baseline.examples"
            raise UserError(f"{key} needs examples. First train a run on labelled data, with train_file=.")

    def _pool_of(self, train: Examples[Input, Gold]) -> Pool:
        """A run stores its pool, so that holds no more of the training data than it needs."""
        count = (self._shots or SHOTS) + 1  # one may be the question itself
        if not self._by_nearness:
            labelled = [record for record in train.inputs if record.id in train.gold]
            train = train.select(drawn(labelled, DRAWN_PER_SHOT * count, self._seed))
        pool = Pool(Example(q.text, q.fields, reply) for q, reply in self.solved(train))
        return pool if self._by_nearness else Pool(varied(pool.examples, count, self._seed))

    def requests(self, inputs: Sequence[Input]) -> Iterable[dict[str, Any]]:
        return map(self._generator.as_sent, self._requests(list(self.questions(inputs))))

    def _requests(self, questions: Sequence[Question]) -> list[Request]:
        usual = [self.usual_shots(q) if q.max_shots is None else q.max_shots for q in questions]
        counts = usual if self._shots is None else [self._shots] * len(questions)
        pick = self._pool.nearest if self._by_nearness and self._pool.examples else self._pool.first
        picked = pick(questions, max(counts, default=0))  # the best of them will stand last
        return [self._request(q, own[:n][::-1]) for q, n, own in zip(questions, counts, picked, strict=True)]

    def _request(self, question: Question, solved: Sequence[Example]) -> Request:
        messages, shared = list[Message](), {**self.shared_fields(question), **question.fields}
        for text, fields, reply in solved:
            turn = self._template.render(text, {**shared, **fields}, first=not messages)
            messages += Message("user", turn), Message("assistant", reply)
        messages.append(Message("user", self._template.render(question.text, shared, not messages)))
        if self.is_one_message(question):
            messages = [Message("user", as_one_text(messages))]
        schema = json.dumps(question.schema) if question.schema else ""
        return Request(
            tuple(messages), self._max_tokens or question.max_tokens, "" if schema else "\n", schema
        )

    def predict(self, inputs: Sequence[Input], runtime: Any) -> dict[str, Output]:
        self.usage.update(dict.fromkeys(COUNTED, 0))
        asking = Asking(
            requests=self._requests,
            replies=lambda requests: self._replies(requests, runtime),
            parse=self.parse,
            split=self.split,
            retries=self._retries,
            may_drop_examples=self._shots is None,
            usage=self.usage,
        )
        answered, parts = asking.ask(list(self.questions(inputs))), defaultdict(list)
        for part in answered:
            parts[part.question.id].append(part)
        self._unused.clear()
        if failed := [part for part in answered if part.fault]:
            self._report(failed, of_all=len(failed) == len(answered))
        return self.answers(inputs, parts)

    def _replies(self, requests: Sequence[Request], runtime: Any) -> dict[Request, Reply]:
        if self.caches_outputs:
            return cache.replies_to(requests, self._generator, runtime)
        replies = {r: self._unused[r] for r in requests if r in self._unused}

        def keep(request: Request, reply: Reply) -> None:
            replies[request] = reply
            self._unused.update({request: reply} if reply.is_lasting else {})

        self._generator.generate([request for request in requests if request not in replies], runtime, keep)
        return replies

    def _report(self, failed: Sequence[Answered], *, of_all: bool) -> None:
        self.usage["failures"] += len(failed)
        ids, fault = dict.fromkeys(part.question.id for part in failed), failed[0].fault
        found = f"No usable reply came for {some(ids)}: {fault}."
        if self.unanswered is not None:
            self.unanswered.update(ids)
        elif of_all and (len(ids) >= HOPELESS or fault == NO_ROOM):
            raise UserError(f"{found} No question was answered. Check the requests, with dry_run=true.")
        elif not self._allows_failures:
            raise UserError(
                f"{found} To count those as unanswered and go on, add baseline.allow_failures=true."
                + " The other replies are kept." * self.caches_outputs
            )
        log.warning("%s Unanswered questions: %d.", found, len(failed))

    def stored(self) -> dict[str, Any]:
        """Give what a run keeps, as JSON. A subclass adds its own keys, and `restore` gets them all back."""
        return {"template": self._template.source, "examples": self._pool.examples}

    def restore(self, stored: Mapping[str, Any], folder: Path) -> None:
        self._template = Template(stored["template"], f"The template in {folder / STORED}")
        self._pool = Pool(Example(*example) for example in stored["examples"])

    def save(self, folder: Path) -> None:
        write_versioned(folder / STORED, FORMAT_VERSION, self.stored())

    def load(self, folder: Path) -> None:
        self._is_loaded = True
        with reading_versioned(folder / STORED, FORMAT_VERSION) as stored:
            self.restore(stored, folder)
