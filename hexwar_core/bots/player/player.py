"""The player's answer to each decision."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Self, TypeVar

from hexwar_core.bots.player import tactics
from hexwar_core.bots.player.allotment import allot
from hexwar_core.bots.player.hints import Hints
from hexwar_core.bots.player.memory import Memory
from hexwar_core.bots.player.planner import Planner
from hexwar_core.bots.player.sandbox import copy_of, has_slot
from hexwar_core.bots.player.supply import probe
from hexwar_core.bots.player.threats import Threats
from hexwar_core.bots.player.timing import attacks_follow
from hexwar_core.bots.player.trials import CHECK, Habit, Trial, kind_of
from hexwar_core.bots.player.values import Values
from hexwar_core.bots.player.weights import Plan
from hexwar_core.bots.toolkit import Choice, HeuristicBot, best_action, method_name
from hexwar_core.engine.actions import Action, Actions
from hexwar_core.engine.odds import answering, sampled_outcomes
from hexwar_core.engine.pieces import U
from hexwar_core.engine.requests import Decision, GameOver
from hexwar_core.engine.situation import Charts, Opts
from hexwar_core.engine.state import View
from hexwar_core.engine.verbs import (
    DONE,
    END,
    LOSE,
    MOVE,
    PLACE,
    RESOLVE,
    SELECT,
    STANDARD_VERBS,
    TARGET,
)
from hexwar_core.grid.board import Hex, HexSet
from hexwar_core.plugin.game import Game as LoadedGame
from hexwar_core.rules.parts import Game
from hexwar_core.rules.stacking import has_room

Fact = TypeVar("Fact")

_PROBE_EVERY = 3
"""Supply is probed again after this many turns."""

_MOST_ANSWERS = 10


class Player(Hints, HeuristicBot[U, Opts, Charts]):
    """The default player. It plans by asking the loaded rules, and tries out what it does not know.

    Subclass it to give a game's hints, or to answer a decision with a method `on_KIND`.

    Attributes:
        plan: How it departs from its own judgement, on the side that it was seated for.
    """

    plan = Plan()
    _memories: dict[str, Memory] | None = None
    _is_imagined = False
    _seat = ""

    def begin(self, side: str, seed: int) -> None:
        """Start a game as this side."""
        super().begin(side, seed)
        self._memories, self._seat = None, side

    @property
    def memory(self) -> Memory:
        """What it keeps for the side that is deciding."""
        if self._memories is None:
            self._memories = defaultdict(Memory)
        return self._memories[self.side]

    def fork(self) -> Self:
        """A copy with a memory of its own."""
        twin = copy(self)
        kept = (self._memories or {}).items()
        twin._memories = defaultdict(Memory, {side: each.copy() for side, each in kept})
        return twin

    def imagined(self, question: str = "", answer: str = "") -> Callable[[View], Action]:
        """A copy that plays every side, makes no trials, and always gives one answer."""
        twin = self.fork()
        twin._is_imagined = True
        if question:
            twin.memory.habits[question] = Habit(in_the_long_run=answer)
        return lambda view: twin.choose(view, view.legal_actions())

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        """Answer a decision."""
        self.look_at(view)
        if len(actions) == 1:
            return actions[0]
        legal, name = view.legal_actions(), method_name(view.decision)
        is_own = getattr(type(self), name, None) is not getattr(Player, name, None)
        if not (is_own or (hasattr(self, name) and has_slot(view.game, "movement"))):
            return self.try_out(self.likely(legal))
        choice = super().choose(view, actions)
        for verb in legal.verbs:
            if verb not in STANDARD_VERBS and verb not in self.known_verbs:
                choice = self._or_new(choice, [each for each in legal if each.verb is verb])
        if choice.verb is END:
            self.memory.phase = None  # the same phase may come again in this turn
        return choice

    def adopt(self, plan: Plan) -> None:
        """Follow a plan until this player turn is over."""
        memory = self.memory
        if plan != memory.plan:
            memory.plan, memory.values, memory.threats, memory.goals = plan, None, None, None
            memory.notes = {}

    def look_at(self, view: View) -> None:
        """Take in a view, and forget what belongs to an earlier phase or turn."""
        self.side, self._view = view.side, view
        memory, at = self.memory, view._position
        if memory.turn != (turn := (view._ruleset, at.turn, at.side, at.phase == "Set-up")):
            memory.plan = self.plan if self._seat in ("", self.side) else Plan()
            memory.turn, memory.values, memory.threats, memory.goals = turn, None, None, None
            memory.reaches, memory.aims, memory.notes = {}, {}, {}
        if memory.phase != (phase := (*turn, at.phase)):
            memory.phase, memory.orders, memory.force, memory.targets = phase, {}, (), ()
            memory.planned = memory.passed = frozenset()
            if memory.values:
                memory.values.forget_strengths()

    @property
    def values(self) -> Values:
        """What things are worth in this player turn."""
        memory = self.memory
        if memory.values is None:
            game = copy_of(self._view.game)
            memory.values = Values(game, self, self.side, memory.plan, memory.supply, self._seed)
        return memory.values

    def note(self, key: Hashable, find: Callable[[], Fact]) -> Fact:
        """What `find` finds, kept under a key for this player turn. It must not be changed."""
        notes = self.memory.notes
        if key not in notes:
            notes[key] = find()
        found: Fact = notes[key]
        return found

    def seen(self, game: Game) -> Game:
        """A view with a typical unit for each enemy counter that lies face down."""
        return self.values.facts.sandbox.with_guesses(game, self.side)

    def threats(self) -> Threats:
        """The enemy's reach, as it was when moves were last planned."""
        memory = self.memory
        if memory.threats is None:
            memory.threats = Threats(self.values, self.seen(self._view.game), memory.reaches)
        return memory.threats

    # Choices that it does not know

    def try_out(self, answers: Sequence[Action], idle: Action | None = None) -> Action:
        """The best of some answers to this decision, by trials or by what earlier ones showed."""
        kinds = sorted({kind_of(each) for each in answers})
        question = " ".join([str(self._view.decision), *kinds])
        habit = self.memory.habits.setdefault(question, Habit())
        habit.asked += 1
        # Which hex or unit is best cannot be remembered, unless it never matters.
        is_known = habit.is_sure() and (len(kinds) == len(answers) or habit.wins.keys() == {""})
        if len(answers) > 1 and not self._is_imagined and not (is_known and habit.asked % CHECK):
            trial = Trial(self, self._view, self.values, answers, self._seed, idle)
            answers = trial.best(question, habit, self.threats)
        return max(answers, key=lambda each: (*habit.liking(kind_of(each)), self._hunch(each)))

    def rehearse(
        self, game: Game, step: Callable[[Game], Awaitable[object]], first: Action | None = None
    ) -> list[Game]:
        """Where one of the game's steps leads, with its own answers after the `first`.

        It costs far less than a trial. A step that rolls is run a few times, on copies alike.
        """
        ends: list[Game] = []
        script: list[Action | None] = []

        async def run(table: Game) -> None:
            ends.append(table)
            script[:] = [first]
            with suppress(GameOver):
                await step(table)

        def answer(asked: Decision, legal: Actions) -> Action:
            choice = script.pop() if script else None
            if not choice and len(legal) > 1 and asked.side == self.side:
                choice = self._ask(asked.kind, ends[-1], legal, asked.context)
            return choice or legal[0]

        with answering(answer):
            sampled_outcomes(game, run, 1)
            if ends[0]._position.rolled != game._position.rolled:
                sampled_outcomes(game, run, 2)
        return ends

    def _hunch(self, action: Action) -> float:
        """With nothing to go by, it leaves a novelty alone. In a game that is all new, it acts."""
        passes = action.verb in (DONE, END)
        if has_slot(self._view.game, "movement"):
            return passes
        return self.whim(self._view.decisions, kind_of(action)) * (0.2 if passes else 1)

    def likely(self, legal: Actions) -> list[Action]:
        """A few answers of each verb: hexes near a goal first, and otherwise by chance."""
        found: list[Action] = []
        for verb in legal.verbs:
            arguments = list(legal.arguments(verb))
            if len(arguments) > 1:
                arguments.sort(key=self._unlikeliness(isinstance(arguments[0], Hex)))
            count = max(2, _MOST_ANSWERS // len(legal.verbs))
            found += filter(None, (legal.find(verb, each) for each in arguments[:count]))
        return found

    def _unlikeliness(self, are_hexes: bool) -> Callable[[Any], float]:
        goals = [hex for prize in self.values.prizes for hex in prize.hexes] if are_hexes else []
        goals = goals or list(self._view.game.enemy_hexes(self.side) if are_hexes else ())
        key = self._view.decisions
        return lambda each: self.whim(key, each) + min((each.distance(g) for g in goals), default=0)

    def _or_new(self, usual: Action, offered: Sequence[Action]) -> Action:
        """Try a verb that it does not know. Between moves or attacks, that waits until the last."""
        memory = self.memory
        if not self._view.legal_actions().find(END):
            return self.try_out([usual, *offered[:_MOST_ANSWERS]])
        for action in offered if usual.verb is END else ():
            if action not in memory.passed:
                memory.passed |= {action}
                if self.try_out([usual, action], idle=usual) is action:
                    return action
        return usual

    # Ready answers, as in `on_rally = Player.accept`

    def accept(self, game: Game, actions: Actions) -> Choice:
        """Take the first thing that is offered."""
        verbs = [verb for verb in actions.verbs if verb not in (DONE, END, RESOLVE)]
        return actions.first(verbs[0]) if verbs else None

    def decline(self, game: Game, actions: Actions) -> Choice:
        """Take nothing that is offered."""
        return actions.find(DONE)

    def take_first(self, game: Game, actions: Actions) -> Choice:
        """Take the first legal action, where the answer does not matter."""
        return actions[0]

    # Moving

    def planner(self, game: Game, reaches: Mapping[Any, HexSet]) -> Planner:
        """A planner for some units, each with the hexes that are open to it."""
        memory, game = self.memory, self.seen(game)
        if memory.goals is None:
            if game.turn - memory.supply.turn >= _PROBE_EVERY and game.phase != "Set-up":
                sandbox = self.values.facts.sandbox
                roles = sandbox.roles
                memory.supply = probe(game, sandbox, memory.supply, lambda u: roles[u] == "leader")
                memory.values = None
            values = self.values
            ours = game.units() & game.friends(self.side)
            troops = [u for u in ours if values.role(u) == "troops" and not self.errand(game, u)]
            memory.goals = allot(values, game, troops)
        return Planner(self.values, self.threats(), game, reaches, memory.goals)

    def plan_moves(self, game: Game, units: Sequence[Any]) -> None:
        """Decide where some units go, and keep that in `memory.orders`."""
        memory, board = self.memory, game.board
        memory.planned |= set(units)
        able = [u for u in units if game.on_map(u) and self.values.role(u) != "aside"]
        if not able or memory.plan.still:
            return
        memory.threats = None
        reaches = {
            unit: (self.moves(game, unit) & self.bounds(game, unit)) | board.set([game.hex(unit)])
            for unit in able
        }
        planner = self.planner(game, reaches)
        planner.note_shelter()
        planner.plan(attacks=attacks_follow(game))
        memory.aims = {**memory.aims, **planner.aims}
        moves = planner.layout.orders.items()
        memory.orders |= {unit: hex for unit, hex in moves if hex != game.hex(unit)}

    def best_hex(self, game: Game, unit: Any, hexes: HexSet) -> Hex:
        """Where one unit does best, with all others as they stand."""
        game, hexes = copy_of(game), hexes & self.bounds(game, unit) or hexes
        game.put(unit, game.where(unit), game.steps(unit) or unit.steps)
        planner = self.planner(game, {unit: hexes})
        planner.plan(attacks=False)
        return planner.layout.orders[unit]

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        """Plan the phase, and then select each unit that is to move."""
        memory, ready = self.memory, actions.arguments(SELECT)
        if not any(unit in ready for unit in memory.orders):
            self.plan_moves(game, [unit for unit in ready if unit not in memory.planned])
        due = (unit for unit in memory.orders if unit in ready)
        first = next(due, None)
        if first is None:
            return actions.find(END) or best_action(actions, SELECT, lambda unit: 0)
        for unit in (first, *due) if not has_room(game, [first], memory.orders[first]) else ():
            if has_room(game, [unit], memory.orders[unit]):
                return actions.find(SELECT, unit)
        return actions.find(SELECT, first)

    def on_destination(self, game: Game, actions: Actions, unit: Any) -> Choice:
        """Go to the hex that was planned, or else to the best that is on offer."""
        if action := actions.find(MOVE, self.memory.orders.pop(unit, None) or game.hex(unit)):
            return action
        hexes = game.board.set(
            [*actions.arguments(MOVE), *[game.hex(unit)] * (DONE in actions.verbs)]
        )
        best = self.best_hex(game, unit, hexes) if hexes else None
        return (best and actions.find(MOVE, best)) or actions.find(DONE)

    def on_arrival(self, game: Game, actions: Actions, unit: Any) -> Choice:
        """Come on where the unit is most use."""
        hexes = game.board.set(actions.arguments(PLACE))
        return (
            actions.find(PLACE, tactics.entry_hex(self.values, game, unit, hexes))
            if hexes
            else None
        )

    def on_set_up(self, game: Game, actions: Actions, unit: Any) -> Choice:
        """Set up in or near a prize, under cover and in company."""
        return self.on_arrival(game, actions, unit)

    # Fighting

    def on_target(self, game: Game, actions: Actions) -> Choice:
        """Make the attack that gains most, if its forecast confirms that it gains."""
        memory, game = self.memory, self.seen(game)
        offered, end = game.board.set(actions.arguments(TARGET)), actions.find(END)
        if not self.values.facts.has_odds:
            return self.try_out(self.likely(actions))
        queue = [hex for hex in memory.targets if hex in offered]
        if not queue:  # they are ranked once, and not again after each combat
            hexes = game.board.set(hex for hex in offered if not end or hex not in memory.passed)
            memory.passed |= set(hexes)
            queue = tactics.ranked(self.values, game, hexes, memory.aims, is_forced=not end)
        for place, hex in enumerate(queue):
            rivals = game.board.set(queue[place:])
            combat = tactics.attack_on_hex(self.values, game, hex, memory.aims, rivals, not end)
            if combat and (not end or self.values.gain(game, combat, exactly=True) > 0):
                memory.force, memory.targets = combat.attackers, tuple(queue[place + 1 :])
                return actions.find(TARGET, hex)
        return end

    def on_attackers(
        self,
        game: Game,
        actions: Actions,
        targets: Sequence[Hex],
        attackers: Sequence[Any],
        supporters: Sequence[Any] = (),
    ) -> Choice:
        """Bring in the units that the attack was judged with, and then any other that helps."""
        memory = self.memory
        gathered = tactics.Gathering(targets, attackers, supporters)
        return tactics.next_attacker(
            self.values, self.seen(game), actions, gathered, memory.force, memory.aims
        )

    def on_loss(self, game: Game, actions: Actions, **_: Any) -> Choice:
        """Lose the cheapest step of its own, or take the dearest of the enemy's."""
        return best_action(actions, LOSE, lambda unit: -tactics.pain(self.values, game, unit))

    on_overstack = on_loss

    def on_retreat_length(
        self, game: Game, actions: Actions, units: Sequence[Any], hexes: int
    ) -> Choice:
        """Pay in steps only to keep a prize."""
        return tactics.trade(self.values, game, actions, units, hexes)

    def on_retreat(self, game: Game, actions: Actions, units: Sequence[Any], **_: Any) -> Choice:
        """Fall back to safety, or drive the enemy into danger."""
        return tactics.retreat(self.values, game, actions, units)

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Choice:
        """Advance if the hex is worth more than the one that is left, dangers included."""
        return tactics.advance(self.values, self.threats(), game, actions, target)

    def on_advance_further(self, game: Game, actions: Actions, hex: Hex, **facts: Any) -> Choice:
        """Go on only into a better prize, and within the `bounds` of any `unit` that is given."""
        worth, unit = self.values.prize_at, facts.get("unit")
        wanted = (self.bounds(game, unit) if unit else game.board.all) - self.held(game, self.side)
        best = best_action(actions, MOVE, lambda each: worth[each] * (each in wanted))
        is_better = best and best.hex in wanted and worth[best.hex] > worth[hex]
        return best if is_better else actions.find(DONE) or best


def player_of(game: LoadedGame) -> Player[Any]:
    """A new default player, with the game's hints unless its `heuristic` is another kind of bot."""
    own = game._bots["heuristic"]()
    return own if isinstance(own, Player) else Player()
