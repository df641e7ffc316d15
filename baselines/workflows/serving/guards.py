"""What a request is refused for before its body is understood: who sent it, and how large it is."""

import asyncio
import re
from collections.abc import Sequence
from typing import NamedTuple

from fastapi import Request

BODY_SECONDS = 60
LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]")


class Refusal(Exception):
    """It becomes a reply with this status, and {"error": message}."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Limits(NamedTuple):
    max_bytes: int
    max_texts: int
    queue_size: int


class Hosts:
    """Any page in the user's browser can post to loopback, or make a name of its own lead there."""

    def __init__(self, is_local: bool, own: str, allowed: Sequence[str]) -> None:
        self._is_local, self._own, self._allowed = is_local, own.lower(), set(map(_name, allowed))

    def check(self, request: Request) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if self._is_local and not (
            LOOPBACK.fullmatch(name := _name(host)) or name in {self._own, *self._allowed}
        ):
            raise Refusal(403, f"This server is not called {name!r}. If it is, add that to allowed_hosts=.")
        if origin is not None and origin.partition("://")[2] != host and _name(origin) not in self._allowed:
            raise Refusal(403, f"A page of {origin!r} may not use this server. A proxy needs allowed_hosts=.")


def _name(address: str) -> str:
    return re.sub(r"^\w+://|(:\d+)?/?$", "", address.lower())


async def read_body(request: Request, max_bytes: int) -> bytes:
    """Stop at the limit, whether the length was declared or the body comes in chunks."""
    too_large = Refusal(
        413, f"The body is over max_bytes={max_bytes}. Send the text in parts, or raise that."
    )
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while (message := await request.receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > max_bytes:
                    raise too_large
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        pass
    raise Refusal(408, f"The body did not all come within {BODY_SECONDS} seconds. Send it again.")
