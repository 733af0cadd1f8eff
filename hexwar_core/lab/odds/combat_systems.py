"""`combat`: the same fight under each system, and each game's own, worked out exactly."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import groupby, product
from math import sqrt
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.engine.pieces import DESTROYED, OUT, Unit
from hexwar_core.engine.play import Play
from hexwar_core.errors import HexwarError, NotApplicable, RuleError
from hexwar_core.lab.odds.enumeration import Ending, Walk, key_of, merged
from hexwar_core.lab.odds.report import with_changes
from hexwar_core.lab.odds.same_fight import ABOUT, GROUNDS, arena_for, same_fight
from hexwar_core.lab.reports.wording import changes_in_force, listed
from hexwar_core.lab.results import (
    Reportable,
    as_json,
    command_words,
    dataframe,
    reconstruction_warning,
)
from hexwar_core.lab.runner.options import several
from hexwar_core.loader.registry import Registry
from hexwar_core.match.setup import GameSpec, Setup, hexwar_command
from hexwar_core.plugin.definition import Engagement
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.importing import blaming_plugin
from hexwar_core.render import charts
from hexwar_core.render.report import Block, Code, Document, Figure, Section, Table

RATIOS = (Fraction(1, 2), *map(Fraction, range(1, 6)))

Reference: TypeAlias = Callable[[Any, Fraction], Engagement]
_Forces: TypeAlias = tuple[list[Unit], list[Unit]]

_TITLES = {
    "attacker_loss": "Attacker's loss",
    "defender_loss": "Defender's loss",
    "takes_hex": "Takes the hex",
}


@dataclass(frozen=True)
class Fight:
    """One fight at one ratio.

    Attributes:
        game: The game's name, with its changes if the same game is given twice.
        ratio: The attacker's force to the defender's, such as `1:2`.
        attacker_loss: The expected share of its strength that the attacker loses.
        defender_loss: The same for the defender.
        takes_hex: The chance that no defender is left in the hex and some attacker survives.
        attacker_spread: The standard deviation of the attacker's loss.
        defender_spread: That of the defender's.
        exact: The first three as fractions.
        about: Who fights whom, in a sentence.
        ground: In the same fight: `in the open`, `in cover` or `surrounded`.
    """

    game: str
    ratio: str
    attacker_loss: float
    defender_loss: float
    takes_hex: float
    attacker_spread: float
    defender_spread: float
    exact: dict[str, Fraction]
    about: str
    ground: str = ""


@dataclass(frozen=True)
class Combat(Reportable):
    """The results of `combat`.

    Attributes:
        same_fight: A `Fight` for each ground and ratio, under each combat part that can be lent.
        rows: One for each ratio of each game's own reference engagement.
        changes: For each game, the variants, options and data that the standard one lacks.
        notes: Why a game is left out.
        warning: Says so if any of the data is reconstructed.
        command: Gives this result again.
    """

    same_fight: list[Fight]
    rows: list[Fight]
    changes: dict[str, list[str]]
    notes: list[str]
    warning: str
    command: str

    def to_dataframe(self) -> Any:
        """A pandas table of `same_fight`, then `rows`."""
        return dataframe(as_json([*self.same_fight, *self.rows])).drop(columns="exact")

    def _document(self) -> Document:
        games = _by_game(self.rows)
        own: list[Block] = [
            *_charts({"": self.rows}, list(_TITLES)),
            _table(self.rows),
            *(f"{game} at {rows[-1].ratio}: {rows[-1].about}" for game, rows in games.items()),
        ]
        grounds = {each: [row for row in self.same_fight if row.ground == each] for each in GROUNDS}
        figures = _charts(grounds, ["takes_hex", "defender_loss"])
        same: list[Block] = [*figures, _table(self.same_fight), ABOUT] if self.same_fight else []
        titles = [
            game if game.endswith(listed(changes)) else with_changes(game, changes)
            for game, changes in self.changes.items()
        ]
        evens = [_even_chance(*each) for each in _by_game(grounds[GROUNDS[0]] or self.rows).items()]
        where = "In the same fight in the open, the" if self.same_fight else "The"
        return Document(
            f"Combat in {'; '.join(titles)}",
            f"{where} attacker has an even chance of taking the hex {listed(evens)}.",
            [self.warning],
            [
                Section("The same fight under each system", [*same, *self.notes]),
                Section("Each game's own typical fight", own if self.rows else []),
                Section("How to reproduce this", [Code(self.command)] * bool(self.command), False),
            ],
        )


def _by_game(rows: Iterable[Fight]) -> dict[str, list[Fight]]:
    return {game: list(own) for game, own in groupby(rows, lambda row: row.game)}


def _charts(grounds: Mapping[str, list[Fight]], figures: list[str]) -> Iterator[Figure]:
    for (ground, rows), name in product(grounds.items(), figures):
        series = {
            game: [charts.Point(row.ratio, 100 * getattr(row, name)) for row in own]
            for game, own in _by_game(rows).items()
        }
        title = ", ".join(filter(None, (_TITLES[name], ground)))
        what = "exact chances" if name == "takes_hex" else "the expected share of strength"
        chart = partial(charts.curves, series, "Force ratio", f"{title}, %")
        yield Figure(chart, f"{title}: {what}.")


def _table(rows: list[Fight]) -> Table:
    """A line for each game, ground and figure, and a column for each ratio."""
    lines = []
    for key, group in groupby(rows, lambda row: ", ".join(filter(None, (row.game, row.ground)))):
        own = list(group)
        for n, (name, title) in enumerate(_TITLES.items()):
            lines.append(["" if n else key, title, *(f"{getattr(row, name):.0%}" for row in own)])
    return Table(["Game", "Figure", *(f">{row.ratio}" for row in rows[: len(RATIOS)])], lines)


def _even_chance(game: str, rows: list[Fight]) -> str:
    ratio = next((row.ratio for row in rows if row.takes_hex >= 0.5), None)
    return f"from {ratio} in {game}" if ratio else f"at none of these ratios in {game}"


def combat(
    games: GameSpec | Iterable[GameSpec],
    *,
    options: Mapping[str, Any] | None = None,
    data: str | Path | None = None,
) -> Combat:
    """Work out the same fight under each system, and each game's own, from 1:2 to 5:1.

    Args:
        games: A game or several: loaded, or by name or path.
        options: Settings for every game.
        data: A folder whose files stand in for the game's own.
    """
    given = several(games)
    if not given or (data is not None and len(given) > 1):
        raise HexwarError("Name one game with a data folder, or one or more without.")
    setups = [Setup.of(game, options, data) for game in given]
    loaded, notes, same, rows = [], [], list[Fight](), list[Fight]()
    for setup in setups:
        try:
            loaded.append(setup.load())
        except NotApplicable as error:
            notes.append(f"{Registry().find(setup.source).definition.name} is left out. {error}")
    labels = _labels(loaded)
    for label, game in labels.items():
        try:
            arena = arena_for(game)
            for ground, ratio in product(GROUNDS, RATIOS):
                row = fight(arena, ratio, partial(same_fight, ground))
                same.append(replace(row, game=label, ground=ground))
        except NotApplicable as error:
            notes.append(f"{label} is left out of the same fight, since {error}.")
        try:
            rows += [replace(fight(game, ratio), game=label) for ratio in RATIOS]
        except NotApplicable as error:
            notes.append(f"{label} has no fight of its own here. {error}")
    if not (same or rows):
        raise NotApplicable(" ".join(notes))
    changes = {label: changes_in_force(game) for label, game in labels.items()}
    command = hexwar_command(command_words("combat", setups))
    return Combat(same, rows, changes, notes, reconstruction_warning(loaded), command)


def _labels(games: list[Game]) -> dict[str, Game]:
    """The games by name. Two of one name are told apart by their changes."""
    names, labels = [game.name for game in games], {}
    for game in games:
        changes = changes_in_force(game) if names.count(game.name) > 1 else ()
        if (label := with_changes(game.name, changes)) in labels:
            raise HexwarError(f"{label} is given twice.")
        labels[label] = game
    return labels


def stage(
    game: Game, ratio: Fraction, reference: Reference | None = None
) -> tuple[Play[Any], Engagement]:
    reference, scenario = reference or game._definition.reference, game.scenario()
    if reference is None:
        raise NotApplicable("It has no reference engagement.")
    table = game._blank(scenario, scenario.first_turn)
    with blaming_plugin(f"The reference engagement of {game.name}"):
        engagement = reference(table, ratio)
    table._position.side = game.side(engagement.attacker)
    return table, engagement


def fight(game: Game, ratio: Fraction, reference: Reference | None = None) -> Fight:
    table, engagement = stage(game, ratio, reference)
    ours = table.units(engagement.attacker)
    forces = list(engagement.force or ours), list(table.units() - ours)
    before = _strengths(table, forces, table.on_map)
    if not all(before):
        raise RuleError(f"The reference engagement of {game.name} lacks one side's units.")
    sums, squares = [Fraction(0)] * 3, [Fraction(0)] * 3
    for withdrawn, position, chance in _endings(game, table, engagement, forces):
        table._position = position
        left = _strengths(table, forces, table.on_map)
        left = left[0] + withdrawn[0], left[1] + withdrawn[1]
        held = any(unit in forces[1] for unit in table.stack(engagement.hex))
        losses = [1 - now / was for was, now in zip(before, left, strict=True)]
        for n, value in enumerate([*losses, Fraction(not held and left[0] > 0)]):
            sums[n] += chance * value
            squares[n] += chance * value * value
    return Fight(
        game=game.name,
        ratio=f"{ratio.numerator}:{ratio.denominator}",
        attacker_loss=float(sums[0]),
        defender_loss=float(sums[1]),
        takes_hex=float(sums[2]),
        attacker_spread=sqrt(squares[0] - sums[0] ** 2),
        defender_spread=sqrt(squares[1] - sums[1] ** 2),
        exact=dict(zip(_TITLES, sums, strict=True)),
        about=engagement.about,
    )


def _strengths(
    table: Play[Any], forces: _Forces, counts: Callable[[Unit], bool]
) -> tuple[Fraction, Fraction]:
    attack, defence = (
        Fraction(sum(unit.strength(table.steps(unit)) for unit in force if counts(unit)))
        for force in forces
    )
    return attack, defence


def _endings(game: Game, table: Play[Any], engagement: Engagement, forces: _Forces) -> list[Ending]:
    """Each ending's value is the strength that each force has withdrawn from the map."""
    walk = Walk(game, table.scenario, engagement.answer)

    def with_withdrawn(ending: Ending) -> Ending:
        table._position = position = ending.position
        withdrawn = _strengths(table, forces, lambda unit: table.where(unit) == OUT)
        for unit in (*forces[0], *forces[1]):
            if table.where(unit) in (OUT, DESTROYED):
                table.destroy(unit, None)
        return Ending(withdrawn, position, ending.chance)

    endings = [Ending((0, 0), table._position, Fraction(1))]
    for step in engagement.steps:
        known: dict[Hashable, list[Ending]] = {}
        following = []
        for (attack, defence), position, chance in endings:
            if (key := key_of(position)) not in known:
                stays = [Ending((0, 0), position, Fraction(1))]
                ways = (
                    stays if position.result else map(with_withdrawn, walk.endings(position, step))
                )
                known[key] = merged(ways)
            following += [
                Ending((attack + more[0], defence + more[1]), after, chance * share)
                for more, after, share in known[key]
            ]
        endings = merged(following)
    return endings
