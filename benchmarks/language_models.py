"""Time `prompted_lm`: here against batched `generate`, and behind a slow server with requests side by side.

python -m benchmarks.language_models [--model NAME] [--comments 64] [--precision fp32]
"""

import argparse
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import torch
import transformers

from baselines.detox.datasets import ParaDetox
from baselines.detox.models.prompted_lm import PromptedLm
from baselines.engine.runtime import Runtime
from benchmarks.timing import OURS, Work, race

BATCH_SIZE = 16
REPLY_SECONDS = 0.2
GENERATE = "generate"


def prepared(options: argparse.Namespace, **settings: Any) -> tuple[PromptedLm, list[Any]]:
    """With no retries, both sides answer the same requests."""
    data = ParaDetox("paradetox")
    baseline = PromptedLm(model=options.model, shots=5, retries=0, predict_batch_size=BATCH_SIZE, **settings)
    baseline.prepare(data.read("train"))
    return baseline, list(data.read("dev").inputs)


def ours(options: argparse.Namespace) -> Work:
    (baseline, comments), runtime = prepared(options), Runtime(options.device, options.precision)
    return lambda: list(baseline.predict(comments[: options.comments], runtime).values())


def generate(options: argparse.Namespace) -> Work:
    """As a careful user would: in batches of like length, and stopping at the end of the line."""
    (baseline, comments), runtime = prepared(options), Runtime(options.device, options.precision)
    requests = list(baseline.requests(comments := comments[: options.comments]))
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(options.model, padding_side="left")
    dtype = torch.bfloat16 if runtime.precision == "bf16" else torch.float32
    model = runtime.place(transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=dtype))
    line_ends = [id for id in range(len(tokenizer)) if "\n" in tokenizer.decode([id])]
    ends = [tokenizer.eos_token_id, *line_ends]

    def work() -> list[str]:
        answers = [comment.text for comment in comments]  # a rewrite that never ends keeps its comment
        order = sorted(range(len(requests)), key=lambda number: len(requests[number]["prompt"]))
        for start in range(0, len(order), BATCH_SIZE):
            own = [requests[number] for number in order[start : start + BATCH_SIZE]]
            prompts, limit = [r["prompt"] for r in own], max(r["max_tokens"] for r in own)
            batch = tokenizer(prompts, padding=True, add_special_tokens=False, return_tensors="pt")
            batch = batch.to(runtime.device)
            rows = model.generate(**batch, max_new_tokens=limit, do_sample=False, eos_token_id=ends)
            for number, ids in zip(order[start:], rows[:, batch.input_ids.shape[1] :].tolist(), strict=False):
                if not set(ends).isdisjoint(ids[: requests[number]["max_tokens"]]):
                    answers[number] = tokenizer.decode(ids, skip_special_tokens=True).split("\n")[0].strip()
        return answers

    return work


class SlowChat(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(REPLY_SECONDS)
        body = json.dumps({"choices": [{"message": {"content": "Hello."}, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def slow_server() -> Iterator[str]:
    ThreadingHTTPServer.request_queue_size = 64
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowChat) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def served(options: argparse.Namespace, url: str, concurrency: int) -> Work:
    baseline, comments = prepared(options, url=url, concurrency=concurrency)
    baseline.predict(comments[-1:], None)
    return lambda: baseline.predict(comments[: options.comments], None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--comments", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--precision", default="fp32")
    options = parser.parse_args()

    ways = {OURS: partial(ours, options), GENERATE: partial(generate, options)}
    local = race(ways, options.rounds, warm_up=False)
    differing = sum(a != b for a, b in zip(local.results[OURS], local.results[GENERATE], strict=True))
    for name in ways:
        print(f"{name}: {local.rate(name, options.comments)} comments a second")
    print(f"ours / generate: {local.ratio(OURS, GENERATE)}; {differing} of {options.comments} answers differ")
    with slow_server() as url:
        remote = race(
            {str(n): partial(served, options, url, n) for n in (1, 16)}, options.rounds, warm_up=False
        )
    print(f"16 requests at once / one, at {REPLY_SECONDS} s a reply: {remote.ratio('16', '1')}")


if __name__ == "__main__":
    main()
