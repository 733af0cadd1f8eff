"""A toy game whose every figure can be worked out by hand.

Red attacks blue once a turn, and hits on a d6 + `combat.shift` + strength of 7 or more. With the
printed strength of 3 that is 1/2. Then each side rolls a d6 for points, red adding `bonus`.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from hexwar_core.api import (
    D6,
    END,
    FOUGHT,
    TARGET,
    Board,
    CombatOptions,
    Components,
    Engagement,
    GameDefinition,
    InOrder,
    Layout,
    Options,
    Phase,
    PlayerTurns,
    Result,
    Scenario,
    Turns,
    Unit,
    Variant,
    dice,
    hookimpl,
    rule,
    wrap_rule,
)

SIDES = ("red", "blue")
D100 = dice(1, 100)


class DuelOptions(Options):
    combat: CombatOptions = CombatOptions()
    bonus: int = Field(0, description="Points for red")
    boost: int = Field(0, description="Multiplies the bonus by one more than this")
    head_start: int = Field(0, description="Points for blue")
    unused: bool = Field(False, description="No rule reads it")
    crash_on: int = Field(0, description="A roll for points that crashes the rules")
    exit_on: int = Field(0, description="A total of both rolls that kills the process")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Piece(Unit):
    attack: int


def load(data, options):
    board = Board(Layout(), {(c, r): "clear" for c in range(1, 6) for r in range(1, 4)})
    units = [
        Piece(id=r["id"], name=r["name"], side=r["side"], steps=2, attack=r.integer("attack"))
        for r in data.sheet("counters.csv", "id", "attack")
    ]
    return Components(board=board, units=units, scenarios=[Scenario(name="duel", last_turn=2)])


def set_up(game):
    game.enter(game.unit("R"), game.board["0202"], None)
    game.enter(game.unit("B"), game.board["0302"], None)


@rule("1", "A die and the strength hit on 7")
async def hits(game, strength, shift=0):
    return await game.roll(D6, "attack") + strength + shift + game.options.combat.shift >= 7


async def attack(game):
    red, blue = game.unit("R"), game.unit("B")
    targets = game.board.set([game.hex(blue)] if game.on_map(blue) else [])
    choice = await game.choose(
        "red", "attack", lambda: [TARGET.among(targets), END], always_ask=True
    )
    if choice.verb is TARGET:
        if success := await hits(game, red.attack):
            game.lose_step(blue, "1")
        game.emit(FOUGHT, None, side="red", hex=choice.hex, success=success)


@rule("2", "Each side rolls a die for points")
async def points(game, side):
    roll = await game.roll(D6, "points", side)
    if roll == game.options.crash_on:
        raise KeyError(f"unit {side}{game.steps(game.unit('B'))}")
    return roll


async def score(game):
    red, blue, options = await points(game, "red"), await points(game, "blue"), game.options
    if red + blue == options.exit_on:
        os._exit(3)
    red, blue = red + options.bonus * (1 + options.boost), blue + options.head_start
    winner = None if red == blue else "red" if red > blue else "blue"
    level = f"{winner} {'major' if abs(red - blue) > 2 else 'minor'} victory" if winner else "draw"
    game.finish(Result(winner, level, {"red": red, "blue": blue}))


async def bare_odds(game, attack, defence, shift):
    """A percentile shot, ten points to the notch."""
    chance = 10 * (attack - defence + shift) + 50
    return f"{min(max(chance, 0), 100)}%", "hit" if await game.roll(
        D100, "shot"
    ) <= chance else "miss"


def reference(game, ratio):
    set_up(game)

    async def strike(game):
        if game.on_map(blue := game.unit("B")) and await hits(game, 3):
            game.lose_step(blue, "1")

    steps = [strike] * int(2 * ratio)
    return Engagement(
        about="Two blows a notch.", attacker="red", hex=game.board["0302"], steps=steps
    )


class Eager:
    def choose(self, view, actions):
        return actions[0]


@wrap_rule(points)
async def same_points(inner, game, side):
    return await inner(game, side)


@hookimpl
def hexwar_game():
    return GameDefinition(
        name="duel",
        title="Duel",
        sides=SIDES,
        scenarios=("duel",),
        sequence=InOrder(
            Phase("Set-up", set_up),
            Turns(PlayerTurns(Phase("Combat", attack), order=lambda game: ["red"])),
            Phase("Victory", score),
        ),
        load=load,
        data=Path(__file__).parent / "duel_data",
        options=DuelOptions,
        odds=bare_odds,
        reference=reference,
        jitter={"counters.csv": ("attack",)},
    )


@hookimpl
def hexwar_variants(game):
    return [Variant("nothing", patches=[same_points])] if game == "duel" else None


@hookimpl
def hexwar_bots(game):
    return {"heuristic": Eager} if game == "duel" else None
