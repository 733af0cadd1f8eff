"""A small wargame in a folder: data files, movement, zones of control and a combat table."""

from dataclasses import dataclass
from pathlib import Path

from hexwar_core import api
from hexwar_core.api import D6, END, JOIN, LOSE, MOVE, RESOLVE, SELECT, TARGET, rule, stock

SIDES = ("red", "blue")
ACTED = api.Marker("acted", until="phase")
SHAKEN = api.Marker("shaken")
WEATHER = api.Var("weather", 0, until="turn")
ATTACKED = api.EventType("attacked", "{units} at {column}: roll {roll}, {result}")
WHISPERED = api.EventType("whispered", "{side} whispers a password")


class Options(api.Options):
    mud: bool = False
    combat: api.CombatOptions = api.CombatOptions()
    odds: api.OddsOptions = api.OddsOptions()
    zoc: api.ZocOptions = api.ZocOptions()


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Counter(api.Unit):
    power: int
    move: int
    start: api.Hex


@dataclass(frozen=True)
class Charts:
    mobility: api.Mobility
    combat: api.ResultsTable


@api.override(stock.mobility)
def mobility(game, unit):
    return game.charts.mobility


@rule("1", "Units start in their printed hexes")
def set_up(game):
    for unit in game.counters:
        game.enter(unit, unit.start, "1")


@rule("2", "A die gives the weather")
async def roll_weather(game):
    game[WEATHER] = await game.roll(D6, "weather")
    for side in game.sides:
        game.emit(WHISPERED, "2", seen_by=[side], side=side)


@rule("3.2", "A unit has its printed allowance, or 1 in mud", ruling="Mud lasts all game.")
def allowance(game, unit):
    return 1 if game.options.mud else unit.move


@rule("3.1", "Each unit may move once")
async def move(game):
    def movers():
        own = game.counters.only(game.units(game.side), "3.1", "is not yours")
        return [SELECT.among(own.unless(game.marked(ACTED), "3.1", "has moved")), END]

    choice = await game.choose(game.side, "mover", movers, rule="3.1", always_ask=True)
    if choice.verb is END:
        return False
    unit = choice.argument
    game.mark(unit, ACTED)

    def places():
        reach = stock.reach(game, unit, allowance(game, unit)).hexes
        hexes = game.board.all.only(mobility(game, unit).passable, "3.1", "is prohibited terrain")
        hexes = hexes.unless(game.enemy_hexes(unit.side), "3.1", "holds an enemy unit")
        full = game.board.set(hex for hex in game.occupied() if len(game.stack(hex)) > 1)
        hexes = hexes.unless(full - game.board.set([game.hex(unit)]), "3.1", "would be overstacked")
        return [MOVE.among(hexes.only(reach, "3.2", "is too far"))]

    choice = await game.choose(game.side, "destination", places, rule="3.1", unit=unit)
    game.move([unit], choice.hex, "3.1")
    return True


@rule("4.10", "The odds choose a column", provenance="reconstructed")
async def fight(game, attack, defence, shift, *ids):
    table = game.charts.combat
    column = table.column_for_odds(attack, defence, game.options.odds.rounding)
    shifts = [api.Modifier(shift + game.options.combat.shift, "shift", "4.10")]
    return await table.resolve(game, column, "combat", *ids, shifts=shifts)


@rule("4.2", "Adjacent units may attack together")
async def attack(game):
    def fresh():
        return game.units(game.side) - game.marked(ACTED)

    def targets():
        near = game.board.within(game.hexes_of(fresh()), 1)
        return [TARGET.among(near & game.enemy_hexes(game.side)), END]

    choice = await game.choose(game.side, "target", targets, rule="4.2", always_ask=True)
    if choice.verb is END:
        return False
    hex, units = choice.hex, []

    def helpers():
        near = game.units_in(game.board.ring(hex, 1))
        return [JOIN.among(fresh() & near), RESOLVE if units else None]

    while (choice := await game.choose(game.side, "attackers", helpers, target=hex)).verb is JOIN:
        units.append(choice.argument)
        game.mark(choice.argument, ACTED)
    strengths = [sum(unit.power for unit in party) for party in (units, game.stack(hex))]
    how = await fight(game, *strengths, 0, hex)
    facts = {"column": how.column, "roll": how.roll, "result": how.result}
    game.emit(ATTACKED, "4.10", units=tuple(units), **facts)
    if losers := {"A": units, "D": game.stack(hex)}.get(how.result):
        choice = await game.choose(losers[0].side, "loss", lambda: [LOSE.among(losers)])
        game.lose_step(choice.argument, "4.2")
    return True


@rule("5", "The side with more steps wins")
def judge(game):
    scores = {side: sum(map(game.steps, game.units(side))) for side in game.sides}
    winner = None if scores["red"] == scores["blue"] else max(scores, key=scores.get)
    game.finish(api.Result(winner, f"{winner} victory" if winner else "Draw", scores), "5")


async def bare_odds(game, attack, defence, shift):
    how = await fight(game, attack, defence, shift)
    return how.column, how.result


def _cell(text):
    if text.upper() not in ("A", "D", "-"):
        raise api.HexwarError(f'"{text}" is not A, D or "-".')
    return text.upper()


def load(data, options):
    costs = {"clear": 1, "woods": 2, "lake": None}
    board = api.read_board(data, {"hex": list(costs), "hexside": ["river"], "route": ["road"]})
    sheet = data.sheet("counters.csv", "id", "side", "strength", "move", "hex")
    units = [
        Counter(
            id=id,
            name=row.text("name"),
            side=row.word("side", SIDES),
            steps=row.integer("steps", 1, least=1),
            power=row.integer("strength", least=1),
            move=row.integer("move", least=0),
            start=api.hex_in(row, "hex", board),
        )
        for id, row in sheet.keyed("id").items()
    ]
    table = api.read_table(data, "combat.csv", D6, "odds", _cell)
    return api.Components(
        board=board,
        units=units,
        scenarios=api.read_scenarios(data),
        charts=Charts(api.Mobility(board, api.Costs(costs)), table),
    )


@api.hookimpl
def hexwar_game():
    turn = api.PlayerTurns(
        api.Phase("Movement", api.Repeat(move)), api.Phase("Combat", api.Repeat(attack))
    )
    return api.GameDefinition(
        name="skirmish",
        title="Skirmish at the mill",
        sides=SIDES,
        scenarios=("meeting", "raid"),
        sequence=api.InOrder(
            api.Phase("Set-up", set_up),
            api.Turns(api.Phase("Weather", roll_weather), turn),
            api.Phase("Victory", judge),
        ),
        load=load,
        data=Path(__file__).with_name("data"),
        options=Options,
        no_rule={"0": "the introduction"},
        not_applicable={"supply.enabled": "nobody eats"},
        odds=bare_odds,
    )


@api.hookimpl
def hexwar_variants(game):
    return [api.Variant("muddy", "Mud", options={"mud": True})] if game == "skirmish" else None
