"""Staging positions and playing them as text.

Most fights are between E6 and F6. The neighbours of F6 are E6 and E7 towards the Crusader baseline,
F5 and F7, and G6 and G7 towards the Seljuk one. Those of E6 are D5, D6, E5, E7, F5 and F6.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache

import hexwar_core as hexwar
from crusader_blocks.hands import DECK, TOKENS
from crusader_blocks.pieces import DICE, FACES, is_unit
from crusader_blocks.turn import ORDERED, RESTRICTED
from crusader_blocks.victory import BANNERS
from hexwar_core.api import Edit
from staging import play

_SPARES = [
    *((code, "crusader", code) for code in ("LB", "AX", "HC")),
    *((f"foe-{code}", "seljuk", code) for code in ("LB", "MI", "MXB")),
]
MISS = "helmet"
"""A face that does nothing, with no leader near."""


@cache
def shaizar(terrain="", rampart="", **options):
    """The game with spare units of other types, and terrain like "F6 camp"."""
    edits = [
        Edit(file="pieces.csv", add={"id": id, "side": side, "type": code})
        for id, side, code in _SPARES
    ]
    for label, kind in (entry.split() for entry in terrain.split(",") if entry):
        edits.append(Edit(file="map.csv", row=ord(label[0]) - ord("@"), set={label[1:]: kind}))
    if rampart:
        hex, neighbour = rampart.split()
        row = {"hex": hex, "neighbour": neighbour, "feature": "rampart"}
        edits.append(Edit(file="hexsides.csv", add=row))
    options = {name.replace("__", "."): value for name, value in options.items()}
    return hexwar.load("crusader_blocks", [hexwar.Variant("staged", edits=edits)], options)


def stage(
    pieces, *dice, phase="Combat", side="crusader", hand=(), theirs=(), tokens=(0, 0),
    banners=(0, 0), restricted=False, chance="seeded", prepare=None, game=None, **options,
):  # fmt: skip
    """`pieces` is like "HKC-1 E6, MBC-1 F6 2, LC-1 off-map": an id, a place and perhaps blocks.

    In Movement and Combat, all of the side's units are ordered. Pairs are Crusader, then Seljuk.
    """

    def lay_out(table):
        for id, place, *blocks in (entry.split() for entry in pieces.split(",")):
            piece = table.unit(id)
            table.put(piece, table.board.find(place) or place, *map(int, blocks))
            if phase in ("Movement", "Combat") and piece.side == side and is_unit(piece):
                table.mark(piece, ORDERED)
        for each, count, taken in zip(table.sides, tokens, banners, strict=True):
            table[TOKENS.of(each)], table[BANNERS.of(each)] = count, taken
            for title in hand if each == side else theirs:
                DECK.give(table, each, title)
        table[RESTRICTED] = restricted
        if prepare:
            prepare(table)

    rolls = [DICE.outcome(roll.split()) if roll.split()[0] in FACES else roll for roll in dice]
    return (game or shaizar(**options)).position(
        phase=phase, side=side, dice=rolls, prepare=lay_out, chance=chance
    )


def card(title, pieces, *dice, **more):
    """A turn in which this card has just been played."""
    return play(stage(pieces, *dice, phase="Command", hand=[title], **more), f"play {title}")


def legal(state):
    return set(map(str, state.legal_actions()))


def blocks(state, id):
    return state.game.steps(state.game.unit(id))


def ordered(state):
    return set(map(str, state.game.marked(ORDERED)))


def tokens(state):
    return tuple(state.game[TOKENS.of(side)] for side in state.game.sides)


def banners(state):
    return tuple(state.game[BANNERS.of(side)] for side in state.game.sides)


def hand(state, side):
    return DECK.hand(state.game, side)


def facts(state, kind, name):
    return [event.facts[name] for event in state.events if event.kind == kind]


def dice_rolled(state):
    return [len(faces) for faces in facts(state, "struck", "faces")]


def dice_due(state):
    """With manual chance, how many dice are about to be rolled."""
    assert state.to_act == hexwar.CHANCE, state
    return len(state.legal_actions()[0].argument.split())


def cited(state):
    return {event.rule for event in state.events}


def end_turn(state):
    """Do nothing more until the other side is to play a card, or a Scout must discard."""
    while state.decision not in ("card", "discard", None):
        state.apply(next(word for word in ("done", "pass", "end") if word in legal(state)))
    return state


def odds(state, measure, answer=lambda state: None):
    """The exact distribution of `measure`, walking every die and each decision that is answered."""
    found = defaultdict(Fraction)
    for leaf, chance in hexwar.branches(state):
        if leaf.to_act is None or (action := answer(leaf)) is None:
            found[measure(leaf)] += chance
            continue
        for value, share in odds(play(leaf.clone(), str(action)), measure, answer).items():
            found[value] += chance * share
    return dict(found)
