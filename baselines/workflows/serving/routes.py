"""The server's addresses."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse

from baselines.core.errors import UserError
from baselines.workflows.serving.guards import Hosts, Limits, Refusal, read_body
from baselines.workflows.serving.messages import as_json, read_query
from baselines.workflows.serving.model import ServedModel
from baselines.workflows.serving.waiting import Job, WaitingRequests

PAGE = Path(__file__).with_name("page")
FILES = {"": "text/html", "page.css": "text/css", "page.js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # the next server on this port may have another task
}


def application(model: ServedModel, waiting: WaitingRequests, limits: Limits, hosts: Hosts) -> FastAPI:
    async def check_sender(request: Request) -> None:
        hosts.check(request)

    async def reply(request: Request, present: Callable[[Any, Any], Any]) -> Response:
        body = await read_body(request, limits.max_bytes)
        query = read_query(body, request.headers.get("content-type", ""), request.scope["query_string"])
        if len(query.texts) > limits.max_texts:
            raise Refusal(
                413, f"There are over max_texts={limits.max_texts} texts. Send fewer, or raise that."
            )
        waiting.add(job := Job(query, lambda *answered: as_json(present(*answered)), Future()))
        answers = await _unless_client_leaves(request, job)
        return JSONResponse(answers[0] if query.is_one else answers, headers=HEADERS)

    # FastAPI's own pages of documentation load their scripts from the network.
    app = FastAPI(openapi_url=None, dependencies=[Depends(check_sender)], redirect_slashes=False)
    for kind in (Refusal, UserError, 404, 405):
        app.add_exception_handler(kind, _refuse)

    @app.post("/")
    async def answer(request: Request) -> Response:
        return await reply(request, model.task.answer)

    @app.post("/figures")
    async def figures(request: Request) -> Response:
        return await reply(request, model.figures)

    @app.get("/about")
    async def about() -> Response:
        return JSONResponse(model.describe() | limits._asdict() | {"waiting": len(waiting)}, headers=HEADERS)

    async def page(request: Request) -> Response:
        name = request.scope["path"].removeprefix("/")
        return Response((PAGE / (name or "page.html")).read_bytes(), media_type=FILES[name], headers=HEADERS)

    for name in FILES:
        app.add_api_route(f"/{name}", page)
    return app


async def _unless_client_leaves(request: Request, job: Job) -> list[Any]:
    """A client that gave up must not keep its place in the queue, or the model's time."""
    answers, leaving = asyncio.wrap_future(job.reply), asyncio.ensure_future(request.receive())
    either: list[asyncio.Future[Any]] = [answers, leaving]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    leaving.cancel()
    if answers.cancel():
        raise Refusal(408, "The client has left.")
    return answers.result()


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal | UserError):
        status, message = error.status if isinstance(error, Refusal) else 400, str(error)
    else:
        status, message = getattr(error, "status_code", 404), "There is nothing of that kind here. Post to /."
    return JSONResponse({"error": message}, status, HEADERS | ({"Retry-After": "1"} if status == 503 else {}))
