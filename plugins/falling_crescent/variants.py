"""Named variants: one of options, one of data and one of code."""

from hexwar_core.api import Edit, Variant, replace_rule, stock

from .components import Game, Units
from .counters import Counter


@replace_rule(stock.hindering)
def hold_everything(game: Game, unit: Counter) -> Units:
    return stock.exerting_against(game, unit.side)


VARIANTS = [
    Variant("three_players", "The Arabs are a third side, allied to the British", {"players": 3}),
    Variant(
        "steady_turks",
        "A panic test fails on 5 or 6, not on 4 to 6",
        edits=[Edit(file="tables.csv", row="panic", set={"4": "-"})],
    ),
    Variant("no_infiltration", "Every Turkish zone stops cavalry", patches=[hold_everything]),
]
