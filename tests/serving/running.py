"""A server of ours in this process, on a free port of loopback."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import requests

from baselines.workflows.serving.server import Server
from baselines.workflows.support.command import Command

NO_ENTITIES = ("task=ner", "baseline=no_entities")


@contextmanager
def running(*settings):
    """Yield the address."""
    server = Server(Command("serve", [*settings, "port=0"]))
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.address
    finally:
        server.stop()
        thread.join()


def post(address, **body):
    return requests.post(address, json=body, timeout=30)


def until_waiting(address, count):
    deadline = time.monotonic() + 20
    while requests.get(f"{address}about", timeout=30).json()["waiting"] != count:
        assert time.monotonic() < deadline


class Gate:
    """Notes the texts of each call of a baseline's `predict`, and holds the model while requests gather."""

    def __init__(self, monkeypatch, kind):
        self.calls, self._entered, self._open, usual = [], threading.Event(), threading.Event(), kind.predict
        self._open.set()

        def predict(baseline, inputs, runtime):
            self.calls.append([record.text for record in inputs])
            self._entered.set()
            assert self._open.wait(30)
            return usual(baseline, inputs, runtime)

        monkeypatch.setattr(kind, "predict", predict)

    @contextmanager
    def holding(self, address, body):
        """Keep the model on this request. Yield a function that posts another and does not wait."""
        self._entered.clear()
        self._open.clear()
        with ThreadPoolExecutor(20) as pool:
            pool.submit(post, address, **body)
            assert self._entered.wait(30)
            self.calls.clear()
            try:
                yield lambda own: pool.submit(post, address, **own)
            finally:
                self._open.set()

    def together(self, address, bodies):
        """Give the replies to requests that all waited at once, in this order."""
        futures = []
        with self.holding(address, bodies[0]) as send:
            for body in bodies:
                futures.append(send(body))
                until_waiting(address, len(futures))
        return [future.result() for future in futures]
