"""The addresses that the page uses."""

import asyncio
import json
import re
from collections.abc import Callable, Collection
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from analysis.board.server.broadcast import to_json
from analysis.board.server.desk import Desk
from analysis.board.server.guards import Guard, limited_body
from analysis.board.server.visit import Visit
from analysis.board.widgets import Command
from analysis.output.pages import render_page
from sim.errors import InputError, printable
from sim.files.documents import MAX_FILE_BYTES

MAX_COMMAND_BYTES = 20_000
_POLL_SECONDS = 10  # static/server.js gives a request up soon after this
_STATIC = Path(__file__).parents[1] / "static"
# Not from `mimetypes`, which on Windows may call a script plain text.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


def make_app(desk: Desk, token: str, hosts: Collection[str]) -> ASGIApp:
    files = {path.name: path for path in _STATIC.iterdir() if path.suffix in _MEDIA_TYPES}

    async def answer(visit: Visit, task: Callable[[], object]) -> Response:
        """With what the task returns or, if that is nothing, with the page's new screen."""
        result = await asyncio.wrap_future(desk.submit(task))
        return _json(visit.broadcast.screen() if result is None else to_json(result))

    async def page(_: Request) -> Response:
        return HTMLResponse(render_page("board/board.html"))

    async def static(request: Request) -> Response:
        if not (path := files.get(request.path_params["name"])):
            return PlainTextResponse("Not Found", 404)
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])

    async def screen(request: Request) -> Response:
        after = request.query_params.get("after", "")
        version = int(after) if after.isdecimal() and len(after) < 18 else -1
        broadcast = desk.visit(_word(request, "page")).broadcast
        if not await broadcast.changed(version, _POLL_SECONDS):
            return Response(status_code=204)
        if broadcast.is_closed:
            return PlainTextResponse("The server is stopping.", 503)
        return _json(broadcast.screen())

    async def command(request: Request) -> Response:
        given, tap = await _object(request), _word(request, "tap")
        visit = desk.visit(_word(request, "page"))
        return await answer(visit, lambda: desk.command(visit, tap, given))

    async def menu(request: Request) -> Response:
        given, visit = await _object(request), desk.visit(_word(request, "page"))
        return await answer(visit, lambda: desk.menu(visit, given))

    async def log(request: Request) -> Response:
        visit = desk.visit(_word(request, "page"))
        return await answer(visit, lambda: desk.log(visit))

    async def upload(request: Request) -> Response:
        data, tap = await limited_body(request, MAX_FILE_BYTES), _word(request, "tap")
        visit, name = desk.visit(_word(request, "page")), request.query_params.get("name", "")
        return await answer(visit, lambda: desk.upload(visit, tap, name, data))

    routes = [
        Route("/", page),
        Route("/static/{name}", static),
        Route("/screen", screen),
        Route("/command", command, methods=["POST"]),
        Route("/menu", menu, methods=["POST"]),
        Route("/log", log, methods=["POST"]),
        Route("/upload", upload, methods=["POST"]),
    ]
    refused = dict.fromkeys((InputError, OSError, ClientDisconnect), _refuse)
    app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=refused)
    return Guard(GZipMiddleware(app, compresslevel=1), token, hosts)


def _word(request: Request, key: str) -> str:
    """The name that a page has given to itself, or to one of its taps."""
    if not re.fullmatch("[0-9A-Za-z]{0,40}", word := request.query_params.get(key, "")):
        raise InputError(f"{key}: expected up to 40 letters and digits")
    return word


def _json(text: str) -> Response:
    return Response(text, media_type="application/json")


async def _object(request: Request) -> Command:
    body = await limited_body(request, MAX_COMMAND_BYTES)
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError("expected a JSON object")
    return given


async def _refuse(_: Request, error: Exception) -> Response:
    return PlainTextResponse(printable(error), 400 if isinstance(error, InputError) else 500)
