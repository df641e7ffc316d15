"""The socket and two threads: one speaks HTTP, and the caller's runs the model, so that Ctrl-C stops it."""

import errno
import ipaddress
import logging
import socket
import threading
from contextlib import ExitStack

import uvicorn

from baselines.core.errors import UserError
from baselines.core.settings import as_list
from baselines.workflows.serving.guards import Hosts, Limits
from baselines.workflows.serving.model import ServedModel
from baselines.workflows.serving.routes import application
from baselines.workflows.serving.waiting import WaitingRequests
from baselines.workflows.support.command import Command

SECONDS_TO_CLOSE = 2  # for the last replies; a client may be halfway through its body

log = logging.getLogger(__name__)


class Server:
    def __init__(self, command: Command) -> None:
        config = command.config
        with ExitStack() as on_error:  # the port comes first, since a model may load for minutes
            self._socket = on_error.enter_context(_listen(config["host"], config["port"]))
            self._model = ServedModel(command)
            on_error.pop_all()
        ip, port = self._socket.getsockname()[:2]
        self.address = f"http://[{ip}]:{port}/" if ":" in ip else f"http://{ip}:{port}/"
        self._is_local = ipaddress.ip_address(ip).is_loopback
        self._limits = Limits(*(config[key] for key in Limits._fields))
        self._waiting = WaitingRequests(self._limits.queue_size, config["batch_texts"])
        hosts = Hosts(self._is_local, config["host"], as_list(config["allowed_hosts"]))
        app = application(self._model, self._waiting, self._limits, hosts)
        options = uvicorn.Config(app, lifespan="off", ws="none", log_config=None, access_log=False)
        self._http = uvicorn.Server(options)

    def run(self) -> None:
        """Answer until `stop` or Ctrl-C."""
        thread = threading.Thread(target=self._http.run, args=[[self._socket]], daemon=True)
        thread.start()
        try:
            self._announce()
            while batch := self._waiting.take():
                self._model.answer(batch)
        finally:
            self._waiting.close()
            self._waiting.refuse_unanswered()
            self._http.should_exit = True
            thread.join(SECONDS_TO_CLOSE)

    def stop(self) -> None:
        """Make `run` return after its present batch. It is for another thread."""
        self._waiting.close()

    def _announce(self) -> None:
        """As a warning, since a user's own program shows nothing less."""
        limits = ", ".join(f"{key}={value}" for key, value in self._limits._asdict().items())
        log.warning(
            "Serving task=%s at %s with %s. Ctrl-C stops it.", self._model.task.name, self.address, limits
        )
        if not self._is_local:
            log.warning("Anyone who can reach this machine can use it: there is no password, and no TLS.")


def _listen(host: str, port: int) -> socket.socket:
    if not host:  # to a socket, that means every address
        raise UserError("host= is empty. Name an address, such as 127.0.0.1, or leave it out.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except (OSError, TypeError) as error:  # the second is for a name that cannot be encoded
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Name another with port=, or port=0 for any.") from None
        raise UserError(
            f"Cannot listen on host={host} port={port}: {error}. Name an address of this machine, such as "
            "127.0.0.1, and a port from 1024 on."
        ) from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply's body waits 40 ms
    return listening
