"""What `analyse` notes of a game besides: each turn's standing, and all that came into play."""

from functools import partial
from inspect import iscoroutinefunction
from typing import Any

from hexwar_core.engine import events
from hexwar_core.engine.events import EventType
from hexwar_core.engine.pieces import Unit
from hexwar_core.engine.requests import Decision, Roll
from hexwar_core.engine.rules import RuleInfo
from hexwar_core.engine.runner import Runner
from hexwar_core.grid.bitset import BitSet
from hexwar_core.lab.metrics import lead
from hexwar_core.lab.runner.game_log import GameLog
from hexwar_core.lab.runner.rule_usage import table_state
from hexwar_core.plugin.game import Game
from hexwar_core.rules.deployment import ARRIVING
from hexwar_core.rules.dice.tables import ON_READ, ResultsTable
from hexwar_core.rules.parts import Function
from hexwar_core.rules.victory import verdict


class Survey(GameLog):
    """The keys of its `tally` are those that `docs/analyse.md` lists for `tallies.csv`."""

    def __init__(self, runner: Runner, rules: Game) -> None:
        super().__init__(runner, rules._rulebook.table)
        self._in_turn = {phase.name for phase in rules._machine.phases if phase.in_turn}
        self._game, self._turn = rules, self.turn
        for info in rules._rulebook.in_force:
            self._wrap(info.function, partial(self._noting_rule, info))
        for table in rules._data.tables.values():
            self._note_table(table)
        self.tally["first turn", ""] = self.turn
        ON_READ.set(self._note_column)

    def _noting_rule(self, info: RuleInfo, rule: Function, /, *args: Any, **kwargs: Any) -> Any:
        """A rule fires when it changes the table, or gives anything but its idle value."""
        if (key := ("rule", info.id)) in self.tally:
            return rule(*args, **kwargs)

        def noted(before: object, value: Any) -> Any:
            is_idle = not value if info.idle is None else value == info.idle
            if not is_idle or table_state(self) != before:
                self.tally[key] = 1
            return value

        async def awaited() -> Any:
            return noted(table_state(self), await rule(*args, **kwargs))

        if iscoroutinefunction(info.function):
            return awaited()
        return noted(table_state(self), rule(*args, **kwargs))

    def _note_table(self, table: ResultsTable[Any]) -> None:
        for heading in table.headings:
            self.tally.setdefault(("column", f"{table.name}: {heading}"), 0)

    def _note_column(self, table: ResultsTable[Any], column: int) -> None:
        if getattr(self.runner.coroutine, "cr_running", False):  # else a bot is looking ahead
            self._note_table(table)
            self.tally["column", f"{table.name}: {table.headings[column]}"] += 1

    def answering(self, runner: Runner, request: Decision | Roll, answer: Any, asked: bool) -> None:
        turn = str(self.turn if self.phase in self._in_turn else "outside")
        if isinstance(request, Roll):
            self.tally["rolls", turn] += 1
        elif asked:
            self.tally["decisions", turn] += 1

    def _tally(self, account: str, unit: Unit, strength: float) -> None:
        super()._tally(account, unit, strength)
        if account == "lost" and self.on_map(unit):
            self.tally["losses", str(self.hex(unit))] += strength
            self.tally["unit", unit.id] = 1

    def note(self, type: EventType, rule: str | None, facts: dict[str, Any]) -> None:
        super().note(type, rule, facts)
        if type is events.PHASE:
            return self._note_phase()
        for cited in filter(None, (rule, *facts.get("rules", ()))):
            self.tally["rule", cited] = 1
        if type is not events.ENTERED and self.phase in self._in_turn:
            groups = (f if isinstance(f, tuple | list | BitSet) else [f] for f in facts.values())
            for unit in (each for group in groups for each in group if isinstance(each, Unit)):
                self.tally["unit", unit.id] = 1
        return None

    def _note_phase(self) -> None:
        for unit in self.units() | self.in_box(ARRIVING):
            self.tally.setdefault(("unit", unit.id), 0)
        if self.phase in self._in_turn and self.turn != self._turn:
            self._note_standing(str(self._turn))
            self._turn = self.turn

    def _note_standing(self, turn: str) -> None:
        """How the first side stands. The rules are asked on a copy, so that none of them fires."""
        game = self._copy()
        team, score = game.team(game.sides[0]), self._game._definition.score
        strengths = [(u.side in team, u.strength(game.steps(u))) for u in game.units()]
        standing = {"strength": float(sum(n if ours else -n for ours, n in strengths))}
        if score is not None:
            standing["lead"] = points = float(lead(game, score(game), game.sides[0]))
            standing["leader"] = (points > 0) - (points < 0)
        if "victory" in self._game._assembly.parts:
            winner = verdict(game).winner
            standing["leader"] = 0 if winner is None else 1 if winner in team else -1
        self.tally.update({(kind, turn): value for kind, value in standing.items()})
