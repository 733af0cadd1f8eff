"""What a study notes as a game is played. Bots look ahead on copies, which note nothing."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from hexwar_core.engine import events
from hexwar_core.engine.events import Event, EventType
from hexwar_core.engine.formatting import plain, say
from hexwar_core.engine.pieces import OUT
from hexwar_core.engine.play import Play
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.runner import Runner
from hexwar_core.grid.board import Hex
from hexwar_core.lab.stats.samples import Tally
from hexwar_core.rules.battle import Combat
from hexwar_core.rules.combat import roll_result
from hexwar_core.rules.parts import Function

_FACTS = ("attack", "defence", "column", "roll", "result")
_DETAILS = (*_FACTS, "attacker_steps_lost", "defender_steps_lost", "attackers", "defenders")
COMBAT_COLUMNS = ("turn", "phase", "side", "hex", "place", "success", *_DETAILS)
EVENT_COLUMNS = ("turn", "phase", "side", "kind", "rule", "text", "facts")


@dataclass
class _Attack:
    """An attack whose dice have been picked up, with each force's steps at that moment."""

    combat: Combat[Any]
    steps: list[int]
    facts: dict[str, str] = field(default_factory=dict)
    rolls: list[str] = field(default_factory=list)


class GameLog(Play[Any]):
    """Takes the place of a runner's game, and observes that runner.

    Attributes:
        combats: A row of `COMBAT_COLUMNS` for each attack.
        tally: Other counts, which a subclass keeps.
    """

    def __init__(self, runner: Runner, rules: Mapping[Function, Function] | None = None) -> None:
        """`rules` is the table of implementations to play by, if not the loaded game's."""
        super().__init__(runner.game._ruleset, runner.game.scenario, runner.game._position)
        runner.game, self.runner = self, runner
        self._rules = self._rules if rules is None else rules
        self._wrap(roll_result, self._noting_attack)
        self.combats: list[tuple[Any, ...]] = []
        self.tally: Tally = defaultdict(int)
        self._rolling: _Attack | None = None
        self._attacks: dict[tuple[str, Hex], list[_Attack]] = {}
        self._places: list[tuple[Hex | str, int]] = [(OUT, unit.steps) for unit in self._units]
        self._history = blake2b(digest_size=8)

    def answering(self, runner: Runner, request: Decision | Roll, answer: Any, asked: bool) -> None:
        """Is called with each decision and roll."""

    def listening(self, type: EventType) -> bool:
        return self._rolling is not None or super().listening(type)

    def emit(
        self,
        type: EventType,
        rule: str | None,
        /,
        *,
        seen_by: Iterable[str] | None = None,
        **facts: Any,
    ) -> None:
        super().emit(type, rule, seen_by=seen_by, **facts)
        self.note(type, rule, facts)

    def note(self, type: EventType, rule: str | None, facts: dict[str, Any]) -> None:
        if type is events.PHASE:
            self._attacks.clear()
            self._note_places()
        elif type is events.FOUGHT:
            self._note_combat(facts["side"], facts["hex"], bool(facts["success"]))
        elif self._rolling and type is events.ROLLED:
            self._rolling.rolls.append(str(facts["outcome"]))
        elif self._rolling:
            self._rolling.facts |= {name: say(facts[name]) for name in _FACTS if name in facts}

    def _steps_of(self, combat: Combat[Any]) -> list[int]:
        forces = combat.attackers, combat.defenders
        return [sum(map(self.steps, filter(self.on_map, force))) for force in forces]

    async def _noting_attack(self, roll: Function, game: Play[Any], combat: Combat[Any]) -> Any:
        outer, attack = self._rolling, _Attack(combat, self._steps_of(combat))
        if combat.attackers:
            self._attacks.setdefault((combat.side, combat.targets[0]), []).append(attack)
        self._rolling = attack
        outcome = await roll(game, combat)
        attack.facts |= {"result": str(outcome), "roll": "; ".join(attack.rolls)}
        self._rolling = outer
        return outcome

    def _note_combat(self, side: str, hex: Hex, success: bool) -> None:
        """A game that does not use the shared rule `combat.roll` gives no details."""
        details: list[object] = [None] * len(_DETAILS)
        if waiting := self._attacks.get((side, hex)):
            attack = waiting.pop(0)
            combat, now = attack.combat, self._steps_of(attack.combat)
            details = [
                *map(attack.facts.get, _FACTS),
                *(before - after for before, after in zip(attack.steps, now, strict=True)),
                *(" ".join(map(str, force)) for force in (combat.attackers, combat.defenders)),
            ]
        where = self.turn, self.phase, side, str(hex), getattr(hex, "name", "")
        self.combats.append((*where, int(success), *details))
        self._history.update(f"{self.turn} {side} {hex} {success}".encode())

    def _note_places(self) -> None:
        now = list(zip(self._position.where, self._position.steps, strict=True))
        if now != self._places:
            pairs = zip(self._units, self._places, now, strict=True)
            moved = [f"{unit} {at[0]} {at[1]}" for unit, was, at in pairs if was != at]
            self._history.update(ascii(moved).encode())
            self._places = now

    def finish_log(self) -> str:
        """A digest of the play: where units stood after each phase, each attack, and the result.

        A variant's own markers and variables are no part of it.
        """
        self._note_places()
        self._history.update(ascii([self.turn, self._position.result]).encode())
        return self._history.hexdigest()


def event_rows(log: Iterable[Event], turn: int) -> Iterator[tuple[Any, ...]]:
    """A row of `EVENT_COLUMNS` for each event, as the referee saw it."""
    phase, side = "", None
    for event in log:
        if event.type is events.PHASE:
            turn, phase, side = (event.facts[name] for name in ("turn", "phase", "side"))
        facts = json.dumps(plain(event.facts), default=str)
        yield turn, phase, side, event.kind, event.rule, event.text, facts
