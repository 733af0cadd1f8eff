"""A game in words, for a player who has nothing else to go on, such as a language model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from itertools import groupby
from math import atan2, pi
from typing import Any

from hexwar_core.engine.actions import Verb
from hexwar_core.engine.events import Storyteller
from hexwar_core.engine.formatting import say, title_case
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.requests import Decision
from hexwar_core.engine.state import View
from hexwar_core.grid.board import DIRECTIONS, Board, Hex
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.ledger import printed_order
from hexwar_core.prompts.questions import unit_text

_LONGEST_CHART = 50
"""A data sheet with more rows than this is left out of the briefing."""

_NOT_CHARTS = ("map", "hexsides", "routes", "places", "regions", "scenarios", "setup")
_NOT_FACTS = ("provenance", "source", "note", "notes")

_COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")

_FEW = 12
"""Up to this many choices get a line each. More are grouped by what they share."""


def briefing(game: Game, view: View) -> str:
    """What does not change: the game, its rules in brief, its charts and its map."""
    scenario, team = view.game.scenario, game.team(view.side)
    allies = [side for side in team if side != view.side]
    enemies = [side for side in game.sides if side not in team]
    parts = [
        [
            f"You play {view.side} in the hex wargame {game.title}"
            + (f", allied with {say(allies)}" if allies else "")
            + (f", against {say(enemies)}." if enemies else "."),
            f"Scenario: {scenario.name}{f' ({scenario.title})' if scenario.title else ''}, "
            f"turns {scenario.first_turn} to {scenario.last_turn}.",
            "You will be asked one small decision at a time. Answer each with one legal action: a "
            "verb, and its argument if it takes one.",
        ],
        ["Sequence of play:", *(f"  {line}" for line in game._machine.sequence.outline())],
        ["Rules:", *(f"  {id}: {title}" for id, title in _rules(game).items())],
        ["Options: " + ", ".join(f"{k}={v}" for k, v in game.settings.items())],
        list(_charts(game, scenario.name)),
        list(_legend(game, view.side)),
        list(_map(game.board)),
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def _rules(game: Game) -> dict[str, str]:
    titles: dict[str, dict[str, None]] = {}
    for info in game._rulebook.in_force:
        titles.setdefault(info.id, {})[info.title] = None
    return {id: ". ".join(titles[id]) for id in sorted(titles, key=printed_order)}


def _charts(game: Game, scenario: str) -> Iterator[str]:
    """The short data sheets, as they are in force, but for the map and the set-ups."""
    for name, rows in game._data._contents.items():
        if name == f"{scenario}.toml":
            yield f"This scenario's own figures: {rows}"
        is_chart = not name.startswith(_NOT_CHARTS)
        if is_chart and isinstance(rows, list) and 0 < len(rows) <= _LONGEST_CHART:
            columns = list(dict.fromkeys(k for row in rows for k in row if k not in _NOT_FACTS))
            yield f"Chart {name} (shared by all scenarios): {' | '.join(columns)}"
            yield from (f"  {' | '.join(row.get(k, '-') for k in columns)}" for row in rows)


def _legend(game: Game, side: str) -> Iterator[str]:
    """What the figures on a counter stand for, by one example of each type."""
    examples = {unit.type: unit for unit in reversed(game.units) if unit.side == side}
    yield "A unit is listed as its id, any other name, its counter's values and any markers, as in:"
    for unit in examples.values():
        facts = [unit.type, f"steps {unit.steps}"]
        for name in (each.name for each in fields(unit)[len(fields(Unit)) :]):
            value = getattr(unit, name)
            if isinstance(value, tuple) and len(value) == unit.steps + 1:
                value = value[-1]  # one for each number of steps
            if value and type(value) in (int, float, Fraction):
                facts.append(f"{name.replace('_', ' ')} {say(value)}")
        yield f"  {unit.id} {unit.face(unit.steps, ())}: {', '.join(filter(None, facts))}"


def _runs(hexes: Iterable[Hex]) -> str:
    """Hexes in few words: `0101-0104` stands for a straight run."""
    ordered = sorted(hexes, key=lambda hex: hex.axial)
    parts: list[str] = []
    for _, group in groupby(enumerate(ordered), lambda e: (e[1].axial[0], e[1].axial[1] - e[0])):
        run = [hex for _, hex in group]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else map(str, run)
    return " ".join(parts)


def _bearing(board: Board, start: Hex, end: Hex) -> str:
    (x, y), (to_x, to_y) = (board.layout.point(*hex.axial) for hex in (start, end))
    east, north = to_x - x, y - to_y
    return _COMPASS[round(atan2(north, east) / (pi / 4)) % 8]


def _map(board: Board) -> Iterator[str]:
    inner = [hex for hex in board.all if len(hex.neighbours) == len(DIRECTIONS)]
    line = "column" if board.layout.orientation == "flat" else "row"
    yield f"Map: {len(board.all):,} hexes. X-Y stands for the hexes from X to Y in one {line}."
    for hex in {hex.axial[0] % 2: hex for hex in inner[: len(inner) // 2 + 1]}.values():
        around = ", ".join(f"{other} ({_bearing(board, hex, other)})" for other in hex.neighbours)
        yield f"  {hex} touches {around}."
    for title, hexes in board.maps.items():
        yield f"  The separate map {title}: {_runs(hexes)}"
    usual, *others = sorted(board.terrains, key=lambda name: -len(board.terrain(name)))
    yield from (f"  {name}: {_runs(board.terrain(name))}" for name in others)
    yield f"  {usual}: every {'other ' * bool(others)}hex"
    if places := [say(hex) for hex in board.all if hex.name]:
        yield f"  Places: {', '.join(places)}"
    for kind in dict.fromkeys(board.hexsides.values()):
        sides = (f"{a}/{b}" for (a, b), feature in board.hexsides.items() if feature == kind)
        yield f"  {kind} hexsides: {' '.join(sides)}"
    for route in board.routes:
        yield f"  {route.kind} through: {' '.join(map(str, route.hexes))}"
    yield from (f"  Region {name}: {_runs(hexes)}" for name, hexes in board.regions.items())


def news(events: Iterable[Mapping[str, Any]]) -> list[str]:
    lines = [f"  {line}" for line in Storyteller().lines(events)]
    return ["Since you were last asked:", *lines, ""] if lines else []


def question(
    game: Game, view: View, data: Mapping[str, Any], events: Iterable[Mapping[str, Any]]
) -> str:
    """What has happened, how things stand, and what may be done. `data` is the view's dict."""
    return "\n".join([*news(events), *_position(view, data), "", *_choices(game, view)])


def _position(view: View, data: Mapping[str, Any]) -> Iterator[str]:
    table = view.game
    phasing = f"{title_case(data['phasing'])} " if data["phasing"] else ""
    yield f"Turn {table.turn} of {table.scenario.last_turn}, {phasing}{table.phase}"
    yield from (f"{name}: {text}" for name, text in data["status"].items())
    for side in table.sides:
        whose = " (yours)" if side == view.side else " (allied)" * (side in table.team(view.side))
        yield f"{title_case(side)} units{whose}:"
        foes = table.enemy_hexes(side)
        for hex in table.occupied(side):
            facts = [hex.terrain, *_contact(table.board, hex, foes)]
            yield f"  {say(hex)} [{'; '.join(facts)}]: {_stack(view, hex)}"
        boxes: dict[str, list[str]] = {}
        for unit in data["units"]:
            if unit["side"] == side and unit["box"]:
                boxes.setdefault(unit["box"], []).append(unit["id"])
        yield from (f"  Off the map, {box}: {', '.join(ids)}" for box, ids in boxes.items())
    for key, labels in data["hex_markers"].items():
        if labels:
            name = key.rpartition(":")[2].partition("@")[0]
            yield f"Hexes marked {name}: {_runs(table.board[label] for label in labels)}"


def _stack(view: View, hex: Hex) -> str:
    """As `stack_text`, with the names by which the log knows the units."""
    table = view.game
    parts = [unit_text(table, unit, placed=False) for unit in table.stack(hex)]
    hidden = table.face_down(hex)
    return ", ".join([*parts, *([f"{hidden} hidden"] if hidden else [])])


def _contact(board: Board, hex: Hex, foes: Iterable[Hex]) -> list[str]:
    """The enemy stacks that touch a hex, with what lies between."""
    touching = [
        f"{other} across {feature}" if (feature := board.hexside(hex, other)) else str(other)
        for other in hex.neighbours
        if other in foes
    ]
    return [f"next to the enemy in {', '.join(touching)}"] if touching else []


def _choices(game: Game, view: View) -> Iterator[str]:
    request, legal = view._request, view.legal_actions()
    yield f"You, {view.side}, must decide: {view.decision}"
    if isinstance(request, Decision) and (title := _rules(game).get(request.rule or "")):
        yield f"  Rule {request.rule}: {title}"
    yield from (f"  {name}: {_fact(view, fact)}" for name, fact in view.context.items())
    yield "Legal actions:"
    for verb in legal.verbs:
        yield from _offers(view, verb, list(legal.arguments(verb)))


def _fact(view: View, fact: object) -> str:
    """A unit goes by the id that an action would use, as well as by its name."""
    if isinstance(fact, Unit) and fact.index >= 0:
        return unit_text(view.game, fact)
    if isinstance(fact, Hex):
        return f"{fact} ({_about_hex(view, fact)})"
    if isinstance(fact, Iterable) and not isinstance(fact, str | Mapping):
        return ", ".join(_fact(view, item) for item in fact) or "none"
    return say(fact)


def _offers(view: View, verb: Verb, arguments: Sequence[Any]) -> Iterator[str]:
    if verb.takes == "hex" and len(arguments) > _FEW:
        alike: dict[str, list[str]] = {}
        for hex in arguments:
            alike.setdefault(_about_hex(view, hex), []).append(hex.label)
        for about, labels in alike.items():
            yield f"> {verb} {' | '.join(labels)}  [{about}]"
    elif verb.takes == "hex":
        yield from (f"> {verb} {hex}  [{_about_hex(view, hex)}]" for hex in arguments)
    elif verb.takes == "unit" and len(arguments) <= _FEW:
        yield from (f"> {verb} {unit}  [{unit_text(view.game, unit)}]" for unit in arguments)
    else:
        yield f"> {verb} {' | '.join(str(a) for a in arguments if a is not None)}".rstrip()


def _about_hex(view: View, hex: Hex) -> str:
    table, board = view.game, view.game.board
    foes = table.enemy_hexes(view.side) & board.map_of(hex)
    facts = [hex.name, hex.terrain]
    if stack := view.stack_text(hex):
        facts.append(f"holds {stack}")
    if foes and hex not in foes:
        far = f"nearest enemy {min(map(hex.distance, foes))} away"
        facts += _contact(board, hex, foes) or [far]
    return "; ".join(filter(None, facts))
