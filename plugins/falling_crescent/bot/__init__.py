"""The heuristic bot, for any of the three sides. It sees only its view."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hexwar_core.api import (
    DONE,
    JOIN,
    LOSE,
    MOVE,
    PLACE,
    RESOLVE,
    RETREAT,
    SELECT,
    TARGET,
    Action,
    Actions,
    HeuristicBot,
    Hex,
    HexSet,
    Points,
    Verb,
    View,
    best_action,
    narrow,
)

from .. import battle, scenarios, setup
from ..air import LAND, TRANSFER, base_of, in_range
from ..breakouts import BREAK
from ..cards import EXCHANGE, PLAY, REPLACE
from ..components import Charts, Game
from ..counters import BRITISH, GUARD, TURKISH, Counter
from ..land import EAST, northing
from ..march import BANK
from ..morale import EXIT
from ..movement import obliged
from ..options import CrescentOptions
from ..places import CLAIM, REGULARS_IN_DAMASCUS
from ..railways import CUT
from ..tables import TABLE
from ..units import face_value, ground_hexes, troops
from . import judgement, moves, pursuit, raids, withdrawal
from .moves import offered
from .routes import defence, only, towards

_WORTH_AN_ATTACK = 0.6


class _Notes(NamedTuple):
    """What the bot has worked out in one phase, as plain numbers, so that it is cheap to copy.

    Any note may be stale, and only ever chooses among the actions that are on offer.
    """

    phase: tuple[int, str, str] = (0, "", "")
    order: tuple[int, ...] = ()
    """The indices of the units that have yet to be considered for a move."""
    ordered: int = 0
    """The bits of the units that have been put in `order`."""
    dismissed: int = 0
    """The bits of the hexes that have been considered for an attack."""
    target: int = 0
    force: int = 0
    """The bits of the units that are to attack the hex `target`."""
    strikes: tuple[tuple[int, int], ...] = ()


def _first(actions: Actions, verb: Verb) -> Action | None:
    arguments = actions.arguments(verb)
    return actions.find(verb, arguments[0]) if arguments else None


class CrescentBot(HeuristicBot[Counter, CrescentOptions, Charts]):
    """A decision with no method here takes its first action, which is to pass if it may."""

    _notes = _Notes()

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        """Look at the position only when there is a choice to make."""
        if len(actions) == 1 or view.decision == "before roll":
            return actions[0]
        return super().choose(view, actions)

    def _recall(self, game: Game) -> _Notes:
        if self._notes.phase != (phase := (game.turn, game.phase, game.side)):
            self._notes = _Notes(phase)
        return self._notes

    def _any(self, game: Game, hexes: HexSet, *key: object) -> Hex:
        return hexes[int(self.whim(game.turn, *key) * len(hexes)) if len(hexes) > 1 else 0]

    # Set-up and reinforcements

    def on_set_up(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        start = setup.starts(game).get(unit)
        usual = start.where if start else game.board["Deraa"]
        assert isinstance(usual, Hex)
        mans = scenarios.set_up_kind(game) == "free" and unit.type == "infantry"
        front = game.board.regions["front_line"] if mans else game.board.none
        return best_action(actions, PLACE, lambda hex: 100 * (hex in front) - usual.distance(hex))

    def on_arrivals(self, game: Game, actions: Actions) -> Action | None:
        return best_action(actions, SELECT, lambda unit: self.whim(game.turn, unit))

    def on_arrival(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        return best_action(actions, PLACE, lambda hex: -hex.distance(game.board["Deraa"]))

    def on_reinforcement(self, game: Game, actions: Actions) -> Action | None:
        return _first(actions, SELECT)

    on_uprising = on_reinforcement

    # Cards

    def on_exchange(self, game: Game, actions: Actions) -> Action | None:
        return actions.find(EXCHANGE) if judgement.wants_new_hand(game, self.side) else None

    def on_cards(self, game: Game, actions: Actions) -> Action | None:
        title = judgement.title_to_play(game, self.side, list(actions.arguments(PLAY)))
        return actions.find(PLAY, title) if title else None

    def on_card(
        self, game: Game, actions: Actions, units: Sequence[Counter] = (), **_: Any
    ) -> Action | None:
        """Once Damascus is besieged, only its garrison is told to stand fast."""
        city = game.board.regions["damascus"]
        if units and game.hex(units[0]) not in city and judgement.is_besieged(game):
            return None
        return _first(actions, PLAY)

    def on_reaction(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        return _first(actions, PLAY)

    def on_battle_card(self, game: Game, actions: Actions) -> Action | None:
        near = game.board.within(game.board.regions["damascus"], 1)
        if battle.current(game).targets[0] not in near and judgement.is_besieged(game):
            return None
        return _first(actions, PLAY)

    def on_replace(self, game: Game, actions: Actions, card: str) -> Action | None:
        return actions.find(REPLACE, judgement.least_useful(list(actions.arguments(REPLACE))))

    def on_card_unit(self, game: Game, actions: Actions, card: str) -> Action | None:
        """Hurry the strong units that are on their way to Damascus."""
        city = game.board.regions["damascus"][0]

        def haste(unit: Counter) -> tuple[bool, int]:
            way = game.hex(unit).distance(city)
            return way > unit.move and not unit.is_gun(), 5 * face_value(game, unit) - way

        return best_action(actions, SELECT, haste)

    def on_card_hex(self, game: Game, actions: Actions, card: str) -> Action | None:
        city = game.board.regions["damascus"][0]
        return best_action(actions, TARGET, lambda h: 3 * defence(game, h) - h.distance(city))

    def on_after_roll(
        self, game: Game, actions: Actions, table: str, roll: int, **odds: int
    ) -> Action | None:
        total = roll + odds.get("modifier", 0)
        return judgement.best_on_roll(game, actions, table, odds.get("column", 0), total)

    # Aircraft

    def _airfield_merit(self, game: Game, name: str) -> tuple[bool, int]:
        """Both air forces want to be far north: one to follow the advance, and one to escape it."""
        hex = game.charts.airfields[name].hex
        return not game.board.within(hex, 2) & game.enemy_hexes(self.side), -hex.row

    def on_air_mission(self, game: Game, actions: Actions) -> Action | None:
        foes = game.enemy_hexes(self.side)
        for plane in actions.arguments(SELECT):
            if foes & in_range(game, base_of(game, plane).hex):
                return actions.find(SELECT, plane)
        return _first(actions, SELECT) if self.side != TURKISH else None

    def on_air_target(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        hexes = offered(game, actions, TARGET) & game.enemy_hexes(self.side)
        if not hexes:
            return best_action(actions, TRANSFER, lambda name: self._airfield_merit(game, name))
        if not self._recall(game).strikes:
            self._notes = self._notes._replace(strikes=judgement.strike_targets(game, unit.army))
        return actions.find(TARGET, judgement.best_target(game, unit, hexes, self._notes.strikes))

    on_interception = on_reinforcement

    def on_intercept(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        raided = actions.arguments(TARGET)
        return actions.find(TARGET, judgement.best_interception(game, unit, raided))

    def on_landing(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        return best_action(actions, LAND, lambda name: self._airfield_merit(game, name))

    # Movement

    def on_mover(self, game: Game, actions: Actions) -> Action | None:
        if actions.arguments(PLAY) and (card := self.on_cards(game, actions)):
            return card
        if not (units := actions.arguments(SELECT)):
            return None
        if must := units & obliged(game):
            return actions.find(SELECT, min(must, key=lambda unit: northing(game.hex(unit))))
        notes = self._recall(game)
        order, able = list(notes.order), {unit.index: unit for unit in units}
        if new := [u for u in units - moves.waiting(game) if not notes.ordered >> u.index & 1]:
            order += [unit.index for unit in sorted(new, key=lambda u: moves.precedence(game, u))]
        chosen = None
        while order and chosen is None:
            unit = able.get(order.pop(0))
            chosen = unit if unit and not moves.stays(game, unit) else None
        self._notes = notes._replace(order=tuple(order), ordered=notes.ordered | units.bits)
        chosen = chosen or moves.crowded_out(game, units)
        return actions.find(SELECT, chosen) if chosen else None

    def on_destination(
        self, game: Game, actions: Actions, unit: Counter, points: Points = 0, **_: Any
    ) -> Action | None:
        here, hexes = game.hex(unit), offered(game, actions, MOVE)
        if actions.arguments(EXIT) and (unit.army == BRITISH or withdrawal.gives_up(game)):
            return _first(actions, EXIT)
        if actions.find(DONE):
            hexes |= only(game, here)
        if not hexes:
            return None
        if unit.army == TURKISH:
            errand = moves.by_rail(game, actions, unit, hexes, points)
        else:
            errand = moves.on_the_way(game, actions, unit, hexes) if unit.is_regular() else None
        if errand:
            return errand
        hex = self._any(game, moves.destinations(game, unit, hexes), unit)
        return actions.find(MOVE, hex) or actions.find(DONE)

    def on_water(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        """A unit that stays out of the roll could not move."""
        return _first(actions, JOIN)

    def on_bank(self, game: Game, actions: Actions, hex: Hex) -> Action | None:
        """Everybody is bound east, and Turks there have the river between them and the pursuit."""
        return actions.find(BANK, EAST) if hex in game.charts.land.crossings else None

    def on_flight(self, game: Game, actions: Actions, unit: Counter, hex: Hex) -> Action | None:
        """To flee off the map is to surrender, except by the exits of the race for Damascus."""
        if safe := offered(game, actions, EXIT) & game.board.regions["north_exits"]:
            return actions.find(EXIT, safe[0])
        if not (hexes := actions.arguments(MOVE)):
            return None
        return actions.find(MOVE, withdrawal.refuge(game, unit, hexes))

    def on_claim(self, game: Game, actions: Actions, hex: Hex) -> Action | None:
        return actions.find(CLAIM)

    def on_rail_cut(self, game: Game, actions: Actions) -> Action | None:
        """Only a line that the Turks could still use is worth cutting."""
        wanted = game.board.within(ground_hexes(game, TURKISH), 3) & game.charts.land.west
        for line in raids.open_lines(game):
            wanted |= line
        hexes = offered(game, actions, CUT) & wanted
        return actions.find(CUT, hexes[0]) if hexes else None

    # Combat

    def on_breakout(self, game: Game, actions: Actions) -> Action | None:
        """Stacks that bar a town or a bridge stay to the end."""
        held = game.charts.key_hexes | game.charts.land.crossings
        held |= game.board.within(game.board.regions["damascus"], 1)
        hexes = offered(game, actions, BREAK) - held
        return actions.find(BREAK, hexes[0]) if hexes else None

    def _plan(self, game: Game, hex: Hex, force: Sequence[Counter]) -> None:
        self._notes = self._notes._replace(target=hex.index, force=game.group(force).bits)

    def on_target(self, game: Game, actions: Actions) -> Action | None:
        if actions.arguments(TARGET) and (card := actions.find(PLAY, "Ataturk Combat")):
            return card
        city, keys = game.board.regions["damascus"], game.charts.key_hexes
        hexes = offered(game, actions, TARGET) - game.board.from_bits(self._recall(game).dismissed)
        for hex in sorted(hexes, key=lambda h: (h not in city, h not in keys, defence(game, h))):
            value, force = judgement.plan_attack(game, self.side, hex)
            self._notes = self._notes._replace(dismissed=self._notes.dismissed | 1 << hex)
            if value > _WORTH_AN_ATTACK:
                self._plan(game, hex, force)
                return actions.find(TARGET, hex)
        return None

    def on_attackers(
        self, game: Game, actions: Actions, targets: Sequence[Hex], attackers: Sequence[Counter]
    ) -> Action | None:
        if self._recall(game).target != targets[0]:
            force = judgement.plan_attack(game, self.side, targets[0], attackers)[1]
            self._plan(game, targets[0], force)
        planned = [u for u in actions.arguments(JOIN) if self._notes.force >> u.index & 1]
        return actions.find(JOIN, planned[0]) if planned else actions.find(RESOLVE)

    def on_support(self, game: Game, actions: Actions) -> Action | None:
        return _first(actions, JOIN) or _first(actions, PLAY)

    def on_table(self, game: Game, actions: Actions) -> Action | None:
        return actions.find(TABLE, judgement.best_table(game, battle.current(game))[1])

    def on_loss(self, game: Game, actions: Actions) -> Action | None:
        def cheapness(unit: Counter) -> tuple[bool, bool, int, int]:
            value = face_value(game, unit)
            return not unit.is_leader(), not unit.is_swift(), game.steps(unit), -value

        return best_action(actions, LOSE, cheapness)

    on_overstack = on_loss

    def on_victim(self, game: Game, actions: Actions) -> Action | None:
        def harm(unit: Counter) -> int:
            return face_value(game, unit) * (-1 if unit in game.friends(self.side) else 1)

        return best_action(actions, SELECT, harm)

    def on_guard(self, game: Game, actions: Actions) -> Action | None:
        return best_action(
            actions, SELECT, lambda u: (game.has(u, GUARD), not u.is_swift(), -face_value(game, u))
        )

    def on_retreat(self, game: Game, actions: Actions, units: Sequence[Counter]) -> Action | None:
        unit = units[0]
        if actions.find(DONE) or not actions.arguments(RETREAT):
            return None
        hexes, city = actions.arguments(RETREAT), game.board.regions["damascus"]
        if unit.army == TURKISH:
            return actions.find(RETREAT, withdrawal.refuge(game, unit, hexes))
        hexes = narrow(hexes, hexes - city) if unit.is_arab() else hexes
        return actions.find(RETREAT, towards(game, unit, pursuit.goal(game, unit), hexes)[0])

    def on_escape(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        return best_action(actions, MOVE, lambda hex: -northing(hex))

    def on_advance(self, game: Game, actions: Actions, target: Hex) -> Action | None:
        city, taken = game.board.regions["damascus"], game.board.set([target])
        if self.side == TURKISH and not taken & game.charts.key_hexes:
            return actions.find(DONE)
        empty = taken - game.occupied()

        def advances(unit: Counter) -> bool:
            others = [other for other in troops(game, game.hex(unit)) if other is not unit]
            if game.hex(unit) in city and unit.is_leader():
                return bool(taken & city) and any(map(Counter.is_leader, others))
            if game.hex(unit) in city:
                return bool(empty & city and others)
            early = unit.is_arab() and not game[REGULARS_IN_DAMASCUS] and city & taken
            return not (early or pursuit.escorts(game, unit))

        def eagerness(unit: Counter) -> tuple[bool, bool, int]:
            return not unit.is_leader(), game.hex(unit) not in city, face_value(game, unit)

        able = list(filter(advances, actions.arguments(SELECT)))
        return actions.find(SELECT, max(able, key=eagerness)) if able else actions.find(DONE)

    def on_advance_further(
        self, game: Game, actions: Actions, unit: Counter, hex: Hex
    ) -> Action | None:
        hexes, taken = offered(game, actions, MOVE), game.board.set([hex])
        if actions.find(DONE) and (taken & game.charts.key_hexes or not unit.is_regular()):
            return actions.find(DONE)
        if unit.is_arab():
            hexes = narrow(hexes, hexes - game.board.regions["damascus"])
        aim = game.charts.key_hexes if unit.army == TURKISH else pursuit.goal(game, unit)
        if actions.find(DONE):
            hexes |= taken
        return actions.find(MOVE, towards(game, unit, aim, hexes)[0]) or actions.find(DONE)
