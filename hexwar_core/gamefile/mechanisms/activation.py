"""Mechanisms for `[activation]`: who plays a stage of the turn, if not each side in order."""

from collections import Counter as Tally
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from hexwar_core.engine.chance import D6
from hexwar_core.engine.events import EventType
from hexwar_core.engine.formatting import title_case
from hexwar_core.engine.pieces import Marker, UnitSet, Var
from hexwar_core.engine.sequence import InOrder, Node, Phase, PlayerTurns, While, step_id
from hexwar_core.engine.verbs import END, SELECT
from hexwar_core.gamefile import ground
from hexwar_core.gamefile.components import Counter, Game
from hexwar_core.gamefile.mechanisms.base import Inner, Mechanism
from hexwar_core.gamefile.settings import Count, Folded, Positive, Word
from hexwar_core.rules.dice.cups import draw_without_replacement
from hexwar_core.rules.parts import local_rule

ACTIVE = Marker("active", until="turn")
"""Is on the units of the activation that is under way."""
_SIDE = Var("active_side", "", until="turn")
_LAST = Var("last_to_choose", "", until="turn")
_PASSES = Var("passes", 0, until="turn")
_OVER = Var("stage_over", False, until="turn")
_DRAWN: Var[tuple[str, ...]] = Var("chits_drawn", (), until="turn")
_ACTIVATED = Marker("activated", until="turn")
_FIRST = Var("initiative", "", until="turn")
_END = "end of turn"
_CHIT = EventType("chit", "The chit is {chit}")
_CHOSEN = EventType("activated", "{side:title} activates {units}")
_PASSED = EventType("passed", "{side:title} passes")
_INITIATIVE = EventType("initiative", "{side:title} has the initiative: {rolls}")


class Stage(Mechanism):
    """A way to play the phases that have one `stage`, or else all that have none."""

    stage: Annotated[str, Folded] = ""

    def node(self, phases: Sequence[Node]) -> Node:
        raise NotImplementedError


class Initiative(Stage):
    """Each turn the sides roll a die, and the highest plays first."""

    plus: dict[Word, int] = {}

    def node(self, phases: Sequence[Node]) -> Node:
        async def roll_for_initiative(game: Game) -> None:
            if self.applies(game):
                rolls = {s: await game.roll(D6, "initiative", s) for s in game.sides}
                side = max(game.sides, key=lambda side: rolls[side] + self.plus.get(side, 0))
                words = ", ".join(f"{title_case(each)} rolls {n}" for each, n in rolls.items())
                game[_FIRST] = side
                game.emit(_INITIATIVE, self.cited(game), side=side, rolls=words)

        def order(game: Game) -> list[str]:
            return sorted(game.sides, key=lambda side: side != game[_FIRST])

        name = f"{self.stage} initiative".strip().capitalize()
        return InOrder(Phase(name, roll_for_initiative), PlayerTurns(*phases, order=order))


class _Activations(Stage):
    """Plays its phases again and again, each time for one group of units."""

    by: Literal["formation", "side", "unit"] = "formation"

    def _group_name(self, unit: Counter) -> str:
        names = {"formation": unit.formation, "side": "", "unit": unit.id}
        return f"{unit.side} {names[self.by]}".strip()

    def _activate(self, game: Game, name: str) -> UnitSet[Counter]:
        units = game.group(unit for unit in game.counters if self._group_name(unit) == name)
        game.mark(units, ACTIVE)
        game[_SIDE] = units[0].side
        return units

    async def next_group(self, game: Game) -> bool:
        """Activate a group or none, and say whether the stage goes on."""
        raise NotImplementedError

    def node(self, phases: Sequence[Node]) -> Node:
        over = _OVER.of(self.stage)

        @step_id("activate")
        async def activate(game: Game) -> None:
            game.mark(game.marked(ACTIVE), ACTIVE, on=False)
            game[_SIDE] = ""
            game[over] = not await self.next_group(game)

        def the_stage_goes_on(game: Game) -> bool:
            return not game[over]

        def order(game: Game) -> Sequence[str]:
            return [game[_SIDE]] if game[_SIDE] else ()

        name = f"{self.stage} activation".strip().capitalize()
        return While(the_stage_goes_on, Phase(name, activate), PlayerTurns(*phases, order=order))

    @local_rule(ground.of_the_phase)
    def of_the_phase(self, inner: Inner, game: Game, units: UnitSet[Counter], cited: str) -> Any:
        units = inner(game, units, cited)
        if not game[_SIDE]:
            return units
        return units.only(game.marked(ACTIVE), self.cited(game), "is not activated")


class Chits(_Activations):
    """Chits are drawn from a cup, and each activates a formation."""

    copies: dict[str, Positive] = {}
    each: Positive = 1
    end: Count = 0

    async def next_group(self, game: Game) -> bool:
        copies = {name.casefold(): count for name, count in self.copies.items()}
        cup = Tally({_END: self.end})
        for unit in game.units():
            own = copies.get(unit.formation.casefold(), copies.get(unit.side, self.each))
            cup[self._group_name(unit)] = own
        drawn = _DRAWN.of(self.stage)
        if set(cup - Tally(game[drawn])) <= {_END} or not self.applies(game):
            return False
        chit = await draw_without_replacement(game, cup, drawn, "chit")
        game.emit(_CHIT, self.cited(game), chit=chit[0].upper() + chit[1:])
        if chit != _END:
            self._activate(game, chit)
        return chit != _END or game[drawn].count(_END) < self.end


class Alternation(_Activations):
    """The sides take turns to activate a formation, until all pass in a row."""

    async def next_group(self, game: Game) -> bool:
        last, passes = _LAST.of(self.stage), _PASSES.of(self.stage)
        place = game.sides.index(game[last]) + 1 if game[last] else 0
        side = game[last] = game.sides[place % len(game.sides)]
        used, cited = _ACTIVATED.of(self.stage), self.cited(game)
        fresh = game.units(side).unless(game.marked(used), cited, "has been activated")
        if not self.applies(game):
            return False
        choice = await game.choose(
            side, "activation", lambda: [SELECT.among(fresh), END], rule=cited
        )
        if choice.verb is END:
            game[passes] += 1
            game.emit(_PASSED, cited, side=side)
        else:
            game[passes] = 0
            game.mark(units := self._activate(game, self._group_name(choice.argument)), used)
            game.emit(_CHOSEN, cited, side=side, units=tuple(units & game.units()))
        return game[passes] < len(game.sides)
