"""A question, a forecast and a piece of the map, as text."""

from collections.abc import Iterator

from hexwar_core.engine.actions import Verb
from hexwar_core.engine.formatting import phase_heading, say
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.state import View
from hexwar_core.grid.board import Hex
from hexwar_core.prompts import trials
from hexwar_core.prompts.forecasts import Forecast, forecast
from hexwar_core.prompts.questions import Question, named_in, unit_text

_LISTED, _IN_A_ROW, _MAP_RADIUS, _CELL = 36, 6, 4, 10


def prompt(question: Question) -> str:
    view, game, status = question.view, question.view.game, question.view._ruleset._status
    phase = phase_heading(game._position.side, game.phase)
    lines = [f"Turn {game.turn} of {game.scenario.last_turn}, {phase}"]
    lines += [f"{name}: {text}" for name, text in (status(game) if status else {}).items()]
    lines += [question.text, question.rule, odds(forecast(question))]
    units = (each for each in dict.fromkeys(named_in(view)) if isinstance(each, Unit))
    lines += [f"  {unit_text(game, unit)}" for unit in units]
    lines += [line for verb in question.legal.verbs for line in _offer(question, verb)]
    return "\n".join(filter(None, lines))


def _offer(question: Question, verb: Verb) -> Iterator[str]:
    arguments, label = list(question.legal.arguments(verb)), question.label(verb)
    if verb.takes == "hex":
        parts = _hexes(question, verb)
        rows = (" | ".join(parts[n : n + _IN_A_ROW]) for n in range(0, len(parts), _IN_A_ROW))
        yield f"> {verb} " + "\n    ".join(rows)
    elif verb.takes == "unit":
        yield from (f"> {verb} {unit_text(question.view.game, unit)}" for unit in arguments)
    else:
        for each in arguments:
            action = str(question.legal.find(verb, each))
            about = question.style.glossary.get(each) or question.label(verb, each)
            yield f"> {action}" + f": {about}" * (about.casefold() != action.casefold())
        return
    if label.casefold() != verb.name:
        yield f'  "{verb}": {label}'


def _hexes(question: Question, verb: Verb) -> list[str]:
    """The nearest hexes and any places, each with its cost or with who is in it."""
    view, hexes = question.view, list(question.legal.arguments(verb))
    trial = trials.guess(view) if view.context else None
    costs, centre = (trial and trials.costs(trial, verb)) or {}, _centre(question)
    hexes.sort(key=lambda hex: (costs.get(hex, 0), hex.distance(centre)))
    shown = [hex for number, hex in enumerate(hexes) if number < _LISTED or hex.name]
    foes, parts = view.game.enemy_hexes(view.side), []
    for hex in shown:
        about = view.stack_text(hex) if hex in foes else say(costs[hex]) if hex in costs else ""
        parts.append(say(hex) + f" [{about}]" * bool(about))
    more = len(hexes) - len(shown)
    return parts + [f'{more} farther off: see "map HEX" or "actions"'] * bool(more)


def odds(chances: Forecast | None) -> str:
    if chances is None:
        return ""
    rows = [
        f"  {share:4.0%} {code}  {meaning}".rstrip() for share, code, meaning in chances.chances
    ]
    return "\n".join(
        ["Forecast:", *(f"  {line}" for line in chances.lines), *rows, f"  {chances.assumes}"]
    )


def _centre(question: Question) -> Hex:
    """The hex that a decision is most about."""
    game = question.view.game
    things = [*named_in(question.view), *(action.argument for action in question.legal[:2])]
    places = (game.where(each) if isinstance(each, Unit) else each for each in things)
    hexes = (
        place for place in (*places, *game.occupied(question.view.side)) if isinstance(place, Hex)
    )
    return next(hexes, game.board.all[0])


def text_map(question: Question, centre: Hex | None) -> str:
    """Each hex as its label, over its top unit or else its terrain."""
    view, board = question.view, question.view.game.board
    centre = _centre(question) if centre is None else centre
    legal = {action.argument for action in question.legal if isinstance(action.argument, Hex)}
    across, down = (0.866, 0.25) if board.layout.orientation == "flat" else (1, 0.289)
    cells: dict[tuple[int, int], str] = {}
    for hex in board.within(centre, _MAP_RADIUS):
        x, y = board.layout.point(*hex.axial)
        column, row = round(x / across * _CELL), round(y / down)
        cells[row, column] = hex.label + "*" * (hex in legal)
        cells[row + 1, column] = _contents(view, hex)[: _CELL - 1]
    left, rows = min(column for _, column in cells), dict[int, str]()
    for (row, column), words in sorted(cells.items()):
        rows[row] = rows.get(row, "").ljust(column - left) + words
    lines = [rows.get(row, "") for row in range(min(rows), max(rows) + 1)]
    return "\n".join([*lines, "* may be chosen   ! enemy   + more units"])


def _contents(view: View, hex: Hex) -> str:
    names: list[str] = [unit.id for unit in view.game.stack(hex)] + ["?"] * view.game.face_down(hex)
    if not names:
        return (hex.name or hex.terrain).lower()
    return "!" * (hex in view.game.enemy_hexes(view.side)) + "+" * (len(names) > 1) + names[0]


def look(view: View, centre: Hex) -> str:
    board, lines = view.game.board, []
    for hex in (centre, *centre.neighbours):
        between = [board.hexside(centre, hex), *board.links(centre, hex)]
        facts = [hex.name, hex.terrain, *(f"by {kind}" for kind in between if kind)]
        indent, units = "" if hex is centre else "  ", view.stack_text(hex)
        lines.append(f"{indent}{hex} ({', '.join(filter(None, facts))}) {units}".rstrip())
    return "\n".join(lines)
