import json as json_text
import re
import secrets
import sys
import webbrowser
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from threading import Thread
from typing import Annotated
from urllib.parse import urlsplit

import typer

from hexwar_core.bots.lookup import by_side, parse_bots
from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import remark
from hexwar_core.cli.playing import MatchFlags, how_to_go_on, with_page
from hexwar_core.cli.viewing import Referee
from hexwar_core.errors import HexwarError, missing_extra
from hexwar_core.match.play import open_match
from hexwar_core.match.setup import Setup
from hexwar_core.plugin.game import Game
from hexwar_core.render.scenes import REFEREE
from hexwar_core.table.sidecar import EVERY_SEAT, Sidecar
from hexwar_core.table.table import Table

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class WebFlags:
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="0 for any; by default the game's last."),
    ] = None
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = _LOOPBACK[0]
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address by which others reach it.")
    ] = None
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the links.")] = False

    def check(self) -> None:
        if not all(map(find_spec, ("starlette", "uvicorn", "websockets"))):
            raise missing_extra("`hexwar serve`", "serve")
        if self.public_url is None and self.host not in _LOOPBACK:
            raise HexwarError("--host needs --public-url, the address to put in the links.")
        if self.public_url and not re.fullmatch(
            r"https?://[\w.\[\]:-]+(/[\w./-]*)?", self.public_url
        ):
            raise HexwarError("--public-url must be like https://games.example.org.")

    def address(self, port: int) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return (self.public_url or f"http://{host}:{port}").rstrip("/") + "/"


def command(
    flags: MatchFlags,
    web: WebFlags,
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="Your side; by default the first.")
    ] = None,
    own_dice: Annotated[bool, typer.Option("--own-dice", help="Type in real dice.")] = False,
    referee: Referee = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the links.")] = False,
    json: Json = False,
) -> None:
    """Play one game in a browser: against a bot, hot-seat, or with a link for each seat."""
    (setup, records), seed, loaded = flags.checked(), flags.seed, None
    web.check()
    if flags.resume is None:
        loaded, seed = setup.load(), secrets.randbits(128) if seed is None else seed
    elif not quiet and sys.stderr.isatty():
        remark("Playing the record through. A long game takes some seconds.")
    setup = _with_a_person(setup, loaded, parse_bots(flags.bot or ()), side)
    with open_match(setup, seed, records, loaded, REFEREE if referee else None) as (match, path):
        if not match.people or path is None:
            raise HexwarError("Bots play every side. Take one with --side SIDE.")
        sidecar = Sidecar.beside(path, match.people, match.is_resumed)
        # Typed dice do not follow from the seed, so such a game always goes on from its position.
        notes = match.notes[:-2] if sidecar.own_dice and match._restored else match.notes
        for note in () if quiet else notes:
            remark(note)
        sidecar.own_dice |= own_dice
        try:
            _serve(Table(match, path, sidecar), web, side, flags.html, json)
        except (HexwarError, KeyboardInterrupt) as error:
            if go_on := how_to_go_on(match, setup, path):
                error.add_note(go_on.replace("hexwar play", "hexwar serve", 1))
            raise


def _with_a_person(
    setup: Setup, game: Game | None, bots: dict[str, str], side: str | None
) -> Setup:
    """If no side is given to a person, the first that has no bot of its own is."""
    if side is None and game is not None and "human" not in by_side(game, bots).values():
        side = next((each for each in game.players if each not in bots), None)
    if side is not None and bots.setdefault(side, "human") != "human":
        raise HexwarError(f"--side {side} is yours, so it cannot have the bot {bots[side]}.")
    return replace(setup, bots=bots or None)


def _serve(table: Table, web: WebFlags, side: str | None, html: Path | None, json: bool) -> None:
    from hexwar_core.table.server import bind, serving

    sidecar, match = table.sidecar, table.match
    with bind(web.host, sidecar.port if web.port is None else web.port) as listener:
        sidecar.port = listener.getsockname()[1]
        sidecar.save()
        address = web.address(sidecar.port)
        links = {seat: f"{address}#{token}" for seat, token in sidecar.tokens.items()}
        shared = links.pop(EVERY_SEAT, None)
        url = links[side] if side else shared or links[match.people[0]]
        with serving(table, listener, address):
            _announce(url, links, json)
            if not web.no_browser:
                Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            with with_page(match, table.path, html, None):
                table.play()
            table.linger()


def _announce(url: str, links: dict[str, str], json: bool) -> None:
    lines = [f"Play at {url}"]
    if len(links) > 1:
        lines += ["Or send each player a link of their own:"]
        lines += [f"  {seat}: {link}" for seat, link in links.items()]
    print(json_text.dumps({"url": url, "seats": links}) if json else "\n".join(lines), flush=True)
    if url.startswith("http:") and urlsplit(url).hostname not in _LOOPBACK:
        remark("These links are not encrypted. Outside a network that you trust, use HTTPS.")
