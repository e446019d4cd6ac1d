"""Serves the page, its files and `POST /api/NAME` on this computer's loopback address, until Ctrl-C."""

import errno
import json
import mimetypes
import os
import secrets
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread

import anyio
import uvicorn
from anyio import to_process, to_thread
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from rulesdsl.errors import RulesError
from rulesdsl.messages import Message
from rulesdsl.service.calls import FILE_CALLS, RULE_CALLS, Reply, answer, fault_data
from rulesdsl.service.workspace import Workspace
from rulesdsl.studio.guard import Guard, refusal
from rulesdsl.studio.wording import STATIC, with_translations

USUAL_PORT = 7266
_LOOPBACK = "127.0.0.1"
WORKERS = 14
"""A page waits for seven answers at most, and as many dropped ones may be in their last moments."""
_GRACE = 0.4
"""Seconds that a dropped question may still take, since letting it end is cheaper than starting a new worker."""


def listen(port: int | None) -> socket.socket:
    """On that port; for None, on the usual one or else any that is free."""
    try:
        return socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = Message("The studio can't use port {port}: the system doesn't allow it.")
        if error.errno == errno.EADDRINUSE:
            cause = Message("The studio can't use port {port}: another program is using it.")
        hint = Message("Give another with `--port`, or leave `--port` out to take a free one.")
        raise RulesError.of("usage", cause.given(port=port), hint) from None


class _Server(uvicorn.Server):
    on_ready: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Hanging up drops each question that is still being worked on, so Ctrl-C doesn't wait for an answer.
        for connection in list(self.server_state.connections):
            connection.transport.close()
        await super().shutdown(sockets)


def serve(
    workspace: Workspace, port: int | None, browse: bool, announce: Callable[[str], None], language: str | None = None
) -> None:
    """`announce` is given the page's address once it can be opened. `language` is spoken in place of the browser's."""
    # Workers start as `python -m …`, which would import from the current folder: it may hold a stranger's files.
    os.environ["PYTHONSAFEPATH"] = "1"
    with listen(port) as listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(16)
        address = f"http://{_LOOPBACK}:{port}/#{token}"

        def on_ready() -> None:
            announce(address)
            if browse:
                Thread(target=webbrowser.open, args=(address,), daemon=True).start()

        app = _application(workspace, port, token, language)
        config = uvicorn.Config(
            app, http="h11", ws="none", lifespan="off", log_level="error", proxy_headers=False, server_header=False
        )
        server = _Server(config)
        server.on_ready = on_ready
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _application(workspace: Workspace, port: int, token: str, language: str | None) -> ASGIApp:
    # Windows takes media types from its registry, where scripts are often plain text.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    page = with_translations((STATIC / "index.html").read_text(encoding="utf-8"), language)
    workers, saving = anyio.CapacityLimiter(WORKERS), anyio.CapacityLimiter(1)

    async def index(request: Request) -> Response:
        return HTMLResponse(page.replace("{nonce}", request.scope["nonce"]))

    async def api(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in RULE_CALLS and name not in FILE_CALLS:
            return refusal(404, Message("The studio doesn't know this request."), Message("Reload the page."))
        try:
            call = partial(answer, workspace, name, _parsed(await request.body()))
            if name in FILE_CALLS:
                return _response(await to_thread.run_sync(call, limiter=saving if name == "save" else None))
            return await _in_worker(request, workers, call)
        except ClientDisconnect:
            return Response(status_code=499)
        except Exception as error:
            return _fault(error)

    routes = [
        Route("/", index),
        Route("/api/{name}", api, methods=["POST"]),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    return Guard(Starlette(routes=routes), port, token)


def _parsed(body: bytes) -> object:
    """None for what is not JSON, which the service refuses."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _response(reply: Reply) -> Response:
    return JSONResponse(reply.data, 200 if reply.ok else 400)


async def _in_worker(request: Request, workers: anyio.CapacityLimiter, call: Callable[[], Reply]) -> Response:
    """Makes the call in a worker process, and ends that process if the page hangs up."""
    response: Response = refusal(503, Message("The question was dropped."))
    async with anyio.create_task_group() as group:

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            await anyio.sleep(_GRACE)
            group.cancel_scope.cancel()

        group.start_soon(watch)
        try:
            response = _response(await to_process.run_sync(call, cancellable=True, limiter=workers))
        except KeyboardInterrupt:
            pass  # Ctrl-C reaches the worker too, which hands it on. The server is stopping by itself.
        except Exception as error:
            response = _fault(error)
        group.cancel_scope.cancel()
    return response


def _fault(error: Exception) -> Response:
    return JSONResponse(fault_data(error), 500)
