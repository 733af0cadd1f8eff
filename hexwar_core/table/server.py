"""The web server: one page that holds no secret, and a socket for each seat."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Full
from threading import Thread
from urllib.parse import urlsplit

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import HTMLResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from hexwar_core.errors import HexwarError
from hexwar_core.prompts.questions import defaults
from hexwar_core.render.painter import Painter, objectives
from hexwar_core.replay.shell import RECONSTRUCTED, build_page
from hexwar_core.rules.parts import info_of
from hexwar_core.table.feeds import Client
from hexwar_core.table.sidecar import ONE_ANSWER
from hexwar_core.table.table import Request, Table

MAX_MESSAGE = 16_384
_QUIET_SECONDS = 10
_NOT_A_REQUEST, _NO_SUCH_SEAT = 1008, 4001
_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'", "Cache-Control": "no-store"}


class _Hello(BaseModel):
    token: str


def _page(table: Table) -> str:
    game, scenario = table.match.game, table.match.game.scenario(table.match.scenario)
    painter = Painter(game.board, table.style, game.sides, objectives(game, scenario.name))
    kinds = [ONE_ANSWER, *dict.fromkeys([*defaults()["often_left"], *table.style.prompts])]
    data = {"turns": [scenario.first_turn, scenario.last_turn], "kinds": kinds}
    # Another scenario may have its own terms, which the rule's title does not give.
    parts = game._definition.parts if scenario.name == game.scenarios[0] else ()
    notes = [f"Victory: {info_of(part.rule).title}." for part in parts if part.slot == "victory"]
    notes += [game._definition.about, RECONSTRUCTED * game._data.is_reconstructed]
    return build_page("table", painter, data, game.title, [scenario.title or scenario.name], notes)


async def _speak(link: WebSocket, outbox: asyncio.Queue[str]) -> None:
    """Pass on the table's messages. An empty one tells a quiet page that its line is alive."""
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            try:
                await link.send_text(await asyncio.wait_for(outbox.get(), _QUIET_SECONDS))
            except TimeoutError:
                await link.send_text("{}")


async def _listen(link: WebSocket, table: Table, seats: tuple[str, ...]) -> None:
    outbox: asyncio.Queue[str] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    client = Client(seats, lambda text: loop.call_soon_threadsafe(outbox.put_nowait, text))
    speaking = asyncio.create_task(_speak(link, outbox))
    try:
        async for text in link.iter_text():
            table.inbox.put_nowait((client, Request.model_validate_json(text)))
    finally:
        speaking.cancel()
        client.is_gone = True


def _app(table: Table, address: str) -> Starlette:
    """`address` is the one in the links. The page is served under no other host's name."""
    page, public = _page(table), urlsplit(address)

    async def connect(link: WebSocket) -> None:
        own = (f"http://{link.headers.get('host')}", f"{public.scheme}://{public.netloc}")
        if link.headers.get("origin", own[0]) not in own:
            return await link.close(_NOT_A_REQUEST)
        await link.accept()
        with suppress(WebSocketDisconnect):
            try:
                hello = await asyncio.wait_for(link.receive_text(), _QUIET_SECONDS)
                if not (seats := table.sidecar.seats_of(_Hello.model_validate_json(hello).token)):
                    return await link.close(_NO_SUCH_SEAT)
                await _listen(link, table, seats)
            except (ValidationError, KeyError, Full, TimeoutError):
                await link.close(_NOT_A_REQUEST)

    hosts = ["127.0.0.1", "localhost", public.netloc.removesuffix(f":{public.port}")]
    return Starlette(
        routes=[Route("/", HTMLResponse(page, headers=_HEADERS)), WebSocketRoute("/seat", connect)],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)],
    )


def bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"Cannot listen on {host}, port {port}: {error.strerror}"
        raise HexwarError(f"{cause}. Choose another with --host or --port.") from None


@contextmanager
def serving(table: Table, listener: socket.socket, address: str) -> Iterator[None]:
    """Serve a table from another thread, meanwhile."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        _app(table, address), ws="websockets-sansio", ws_max_size=MAX_MESSAGE, lifespan="off",
        log_config=None, log_level="critical", timeout_graceful_shutdown=1,
    )  # fmt: skip
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=([listener],), name="hexwar server", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(3)
