"""The crude plans that `hexwar exploit` tries against the default player."""

from typing import NamedTuple

from hexwar_core.bots.player.facts import facts_of
from hexwar_core.bots.player.player import player_of
from hexwar_core.bots.player.supply import sources_of
from hexwar_core.bots.player.weights import Plan
from hexwar_core.engine.formatting import say
from hexwar_core.grid.board import Hex
from hexwar_core.plugin.game import Game

_MOST_OBJECTIVES = 6


class CrudePlan(NamedTuple):
    """A plan, and what it is in words."""

    words: str
    plan: Plan


def crude_plans(game: Game, scenario: str | None, side: str) -> list[CrudePlan]:
    """Raid the supply, rush one objective, abandon a flank, sit still, and mixtures of these."""
    chosen, hints = game.scenario(scenario), player_of(game)
    table = game._blank(chosen, chosen.first_turn)
    facts = facts_of(table, hints, side)
    stakes, held = facts.stakes, hints.held(table, side)
    worths = {**stakes.income, **stakes.points, **dict.fromkeys(hints.goals(table, side), 0.0)}
    worths |= {hex: 1000 + share for hex, share in stakes.decisive.items()}
    wanted = sorted(worths, key=lambda hex: (hex in held, -worths[hex]))[:_MOST_OBJECTIVES]
    sources = [each[0] for each in sources_of(facts.sandbox, table.opponent(side))]
    found = [
        CrudePlan("sit still", Plan(still=True)),
        CrudePlan("attack at any risk", Plan(daring=2.5)),
        CrudePlan("take no risks", Plan(daring=0.4)),
    ]
    aims = [(f"raid the supply at {say(hex)}", hex) for hex in sources]
    aims += [(f"rush {say(hex)}", hex) for hex in wanted if hex not in sources]
    for words, hex in aims:
        found.append(CrudePlan(f"{words} with a quarter of the army", Plan(hex.label, 0.25)))
    flanks = _flanks(list(worths))
    for name, hexes in flanks.items():
        found.append(CrudePlan(f"abandon the {name}", Plan(abandon=tuple(h.label for h in hexes))))
    for words, hex in aims[:1] + aims[len(sources) :][: 2 if sources else 0]:
        found.append(CrudePlan(f"{words} with most of the army", Plan(hex.label, 0.7, daring=1.5)))
        for name, hexes in [each for each in flanks.items() if hex not in each[1]][:1]:
            plan = Plan(hex.label, 0.4, abandon=tuple(each.label for each in hexes))
            found.append(CrudePlan(f"abandon the {name}, and {words}", plan))
    return found


def _flanks(hexes: list[Hex]) -> dict[str, list[Hex]]:
    """The objectives in two halves, cut across their longer extent."""
    if len(hexes) < 2:
        return {}
    columns, rows = [hex.column for hex in hexes], [hex.row for hex in hexes]
    is_wide = max(columns) - min(columns) >= max(rows) - min(rows)
    ordered = sorted(hexes, key=lambda hex: hex.column if is_wide else hex.row)
    half = len(ordered) // 2
    return {
        f"flank of {say(ordered[0])}": ordered[:half],
        f"flank of {say(ordered[-1])}": ordered[-half:],
    }
