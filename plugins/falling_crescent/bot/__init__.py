"""The heuristic bot, for any of the three sides. It sees only its view."""

from typing import Any

from hexwar_core.api import (
    DONE,
    END,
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
    best_action,
    narrow,
)

from .. import battle, setup
from ..air import LAND, MISSION, base_of, in_range, squadrons
from ..breakouts import BREAK
from ..cards import EXCHANGE, LEFT, LOWER, PLAY, RAISE, RIGHT, hand
from ..components import Charts, Game
from ..counters import (
    BRITISH,
    GUARD,
    PANICKED,
    TURKISH,
    Counter,
    is_arab,
    is_british_mounted,
    is_leader,
    is_regular,
    is_swift,
    stacks_free,
)
from ..ground import STACKING, with_room
from ..land import northing
from ..march import DETRAIN, ENTRAIN, RECON, VIA
from ..movement import obliged
from ..network import obstacles
from ..options import CrescentOptions
from ..panics import EXIT
from ..places import CLAIM, REGULARS_IN_DAMASCUS
from ..railways import CUT
from ..units import face_value, ground_hexes, troops
from . import judgement
from .marches import Staff

_OUTCOMES = {
    "strike": {"-": 0, "D": 1, "P": 3, "E": 1},
    "panic": {"-": 2, "P": 0},
    "railcut": {"-": 0, "L": 1, "H": 2},
}
_WORTH_A_CARD = 2
_WORTH_AN_ATTACK = 0.6


def _first(actions: Actions, verb: Any) -> Action | None:
    arguments = actions.arguments(verb)
    return actions.find(verb, arguments[0]) if arguments else None


class CrescentBot(HeuristicBot[Counter, CrescentOptions, Charts]):
    """A decision with no method here takes its first action, which is to pass if it may."""

    def __init__(self) -> None:
        self._staff = Staff()
        self._force: list[Counter] = []
        self._phase: tuple[int, str] | None = None
        self._dismissed: set[Hex] = set()

    def _any(self, game: Game, hexes: HexSet, *key: object) -> Hex:
        return hexes[int(self.whim(game.turn, *key) * len(hexes))]

    def on_set_up(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        hexes, usual = actions.arguments(PLACE), setup.starts(game)[unit].where
        assert isinstance(usual, Hex)
        return actions.find(PLACE, min(hexes, key=usual.distance))

    def on_arrivals(self, game: Game, actions: Actions) -> Action | None:
        return best_action(actions, SELECT, lambda unit: self.whim(game.turn, unit))

    def on_arrival(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        return best_action(actions, PLACE, lambda hex: -hex.distance(game.board["Deraa"]))

    def on_reinforcement(self, game: Game, actions: Actions) -> Action | None:
        return _first(actions, SELECT)

    def on_exchange(self, game: Game, actions: Actions) -> Action | None:
        return actions.find(EXCHANGE) if hand(game, self.side) and game.turn % 2 else None

    def on_cards(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        titles = [t for t in actions.arguments(PLAY) if t != "Hidden Stores" and game.turn > 2]
        return actions.find(PLAY, titles[0]) if titles else None

    on_card = on_reaction = on_battle_card = on_cards

    def on_after_roll(
        self, game: Game, actions: Actions, table: str, roll: int, **odds: int
    ) -> Action | None:
        if table not in (*_OUTCOMES, "infantry", "cavalry"):
            return None
        chart, column, total = game.charts.tables[table], odds["column"], roll + odds["modifier"]
        fight = battle.current(game)
        trapped = table not in _OUTCOMES and judgement.is_trapped(game, fight)

        def value(action: Action) -> float:
            card = game.charts.cards.get(action.argument)
            die = card.modifier * ((action.verb is RAISE) - (action.verb is LOWER)) if card else 0
            shift = card.shift * ((action.verb is RIGHT) - (action.verb is LEFT)) if card else 0
            result = chart.cell(column + shift, total + die)
            gain = (
                _OUTCOMES[table][result]
                if table in _OUTCOMES
                else judgement.worth(game, fight, result, trapped)
            )
            return gain - (_WORTH_A_CARD - 0.1) * bool(card)

        return max(actions, key=value)

    def _strike_worth(self, game: Game, hex: Hex, army: str) -> float:
        units = [unit for unit in troops(game, hex) if unit.army != army]
        near = game.board.within(hex, 6) & ground_hexes(game, army)
        raid = sum(p.values[-1] for p in squadrons(game, army) if game[MISSION.of(p)] == hex)
        fresh = sum(face_value(game, u) + 1 for u in units if not game.has(u, PANICKED))
        prize = 6 * (hex in game.charts.key_hexes) * bool(near)
        return (fresh + prize + 3 * bool(near) + 4 * (0 < raid < 4)) * (raid < 4) * bool(fresh)

    def on_air_mission(self, game: Game, actions: Actions) -> Action | None:
        foes = ground_hexes(game, TURKISH if self.side == BRITISH else BRITISH)
        if self.side == TURKISH and game.turn > 2:
            return None
        for plane in actions.arguments(SELECT):
            if foes & in_range(game, base_of(game, plane).hex):
                return actions.find(SELECT, plane)
        return None

    def on_air_target(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        if not (hexes := actions.arguments(TARGET)):
            return None
        hexes = narrow(hexes, game.enemy_hexes(self.side))
        return actions.find(
            TARGET, max(hexes, key=lambda h: self._strike_worth(game, h, unit.army))
        )

    def on_interception(self, game: Game, actions: Actions) -> Action | None:
        return _first(actions, SELECT)

    def on_intercept(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        return actions.find(TARGET, self._any(game, actions.arguments(TARGET), unit))

    def on_landing(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        """British aircraft follow the advance, and Turkish ones keep away from it."""
        enemy = game.enemy_hexes(self.side)

        def merit(name: str) -> tuple[bool, int]:
            hex = game.charts.airfields[name].hex
            return not game.board.within(hex, 2) & enemy, -hex.row

        return best_action(actions, LAND, merit)

    def on_activation(self, game: Game, actions: Actions) -> Action | None:
        if card := self.on_cards(game, actions):
            return card
        units = actions.arguments(SELECT)
        if self.side == TURKISH:
            must = obliged(game, self.side)
            crowded = STACKING[TURKISH].overstacked(game)
            for unit in sorted(units, key=lambda u: (stacks_free(u), northing(game.hex(u)))):
                if unit in must or game.hex(unit) in crowded or not self._staff.holds(game, unit):
                    return actions.find(SELECT, unit)
            return None
        if game.phase == "Infantry movement" and game.turn <= 3:
            # The cavalry waits for the gap that the infantry is about to make.
            units = units - game.such_that(is_british_mounted) | (units & obliged(game, self.side))
        if not units:
            return actions.find(END)
        units = (units - game.such_that(is_leader)) or units
        units = (units & game.such_that(is_swift)) or units
        return actions.find(SELECT, min(units, key=lambda unit: game.hex(unit).row))

    def on_uprising(self, game: Game, actions: Actions) -> Action | None:
        return _first(actions, SELECT)

    def _destination(self, game: Game, unit: Counter, hexes: HexSet) -> Hex:
        here = game.board.set([game.hex(unit)])
        crowded = not stacks_free(unit) and STACKING[unit.army].room(game, game.hex(unit)) < 0
        hexes = (with_room(game, unit, hexes) - (here if crowded else game.board.none)) or hexes
        staff = self._staff
        plan = (
            staff.turkish
            if unit.army == TURKISH
            else staff.arab
            if is_arab(unit)
            else staff.british
        )
        return self._any(game, plan(game, unit, hexes), unit)

    def on_move(self, game: Game, actions: Actions, unit: Counter, **_: Any) -> Action | None:
        here = game.hex(unit)
        if (leaving := _first(actions, EXIT)) and here not in game.board.regions["damascus"]:
            return leaving
        if actions.find(RECON) and not game.board.within(here, 5) & ground_hexes(game, TURKISH):
            far = min(map(here.distance, self._staff.british_goal(game, unit))) > 8
            if far:
                return actions.find(RECON)
        hexes = actions.arguments(MOVE) or game.board.none
        if actions.find(DONE):
            hexes |= game.board.set([here])
        if unit.army == TURKISH and (train := self._train(game, actions, unit)):
            return train
        if not hexes:
            return None
        if is_regular(unit) and not game.has(unit, GUARD):
            passing = (actions.arguments(VIA) or game.board.none) & game.charts.key_hexes
            if passing := passing & game.board.within(here, 3):
                return actions.find(VIA, passing[0])
        hex = self._destination(game, unit, hexes)
        return actions.find(DONE) if hex == here else actions.find(MOVE, hex)

    def _train(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        """Turks ride while the line to Damascus is open, and get off where it is not."""
        here, damascus = game.hex(unit), game.board.regions["damascus"]
        if not actions.find(ENTRAIN) and not actions.find(DETRAIN):
            return None
        clear = game.charts.land.rails - obstacles(game, TURKISH)
        open_ = bool(game.charts.land.railway.flood(here, clear) & damascus)
        if open_ and here.distance(damascus[0]) > 3 and not self._staff.holds(game, unit):
            return actions.find(ENTRAIN)
        return actions.find(DETRAIN)

    def on_flight(self, game: Game, actions: Actions, unit: Counter, hex: Hex) -> Action | None:
        if not (hexes := actions.arguments(MOVE)) or actions.arguments(EXIT):
            return _first(actions, EXIT)
        return actions.find(
            MOVE, self._staff.towards(game, unit, game.board.regions["damascus"], hexes)[0]
        )

    def on_claim(self, game: Game, actions: Actions, hex: Hex) -> Action | None:
        return actions.find(CLAIM)

    def on_rail_cut(self, game: Game, actions: Actions) -> Action | None:
        return _first(actions, CUT)

    def on_breakout(self, game: Game, actions: Actions) -> Action | None:
        hexes = actions.arguments(BREAK) - game.charts.key_hexes
        return actions.find(BREAK, hexes[0]) if hexes else None

    def on_attack(self, game: Game, actions: Actions) -> Action | None:
        if self._phase != (game.turn, game.phase):
            self._phase, self._dismissed = (game.turn, game.phase), set()
        if "Ataturk Combat" in actions.arguments(PLAY) and actions.arguments(TARGET):
            return actions.find(PLAY, "Ataturk Combat")
        hexes = sorted(actions.arguments(TARGET), key=lambda h: (h not in game.charts.key_hexes, h))
        for hex in hexes:
            if hex not in self._dismissed:
                value, force = judgement.plan_attack(game, self.side, hex)
                self._dismissed.add(hex)
                if value > _WORTH_AN_ATTACK:
                    self._force = list(force)
                    return actions.find(TARGET, hex)
        return None

    def on_attackers(self, game: Game, actions: Actions, **_: Any) -> Action | None:
        joining = filter(None, (actions.find(JOIN, unit) for unit in self._force))
        return next(joining, None) or actions.find(RESOLVE)

    def on_support(self, game: Game, actions: Actions) -> Action | None:
        return _first(actions, JOIN) or _first(actions, PLAY)

    def on_table(self, game: Game, actions: Actions) -> Action | None:
        fight = battle.current(game)
        table = judgement.best_table(game, fight, judgement.is_trapped(game, fight))[1]
        return actions.find(battle.TABLE, table)

    def on_loss(self, game: Game, actions: Actions) -> Action | None:
        def cheapness(unit: Counter) -> tuple[bool, bool, int, int]:
            return (
                not is_leader(unit),
                not is_swift(unit),
                game.steps(unit),
                -face_value(game, unit),
            )

        return best_action(actions, LOSE, cheapness)

    on_overstack = on_loss

    def on_victim(self, game: Game, actions: Actions) -> Action | None:
        def harm(unit: Counter) -> int:
            return face_value(game, unit) * (-1 if unit in game.friends(self.side) else 1)

        return best_action(actions, SELECT, harm)

    def on_guard(self, game: Game, actions: Actions) -> Action | None:
        return best_action(
            actions, SELECT, lambda u: (game.has(u, GUARD), not is_swift(u), -face_value(game, u))
        )

    def on_retreat(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        if actions.find(DONE):
            return None
        home = (
            game.board.regions["damascus"] if unit.army == TURKISH else game.charts.land.rear_edges
        )
        return actions.find(
            RETREAT, self._staff.towards(game, unit, home, actions.arguments(RETREAT))[0]
        )

    def on_escape(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        return best_action(actions, MOVE, lambda hex: -northing(hex))

    def on_advance(self, game: Game, actions: Actions, vacated: HexSet) -> Action | None:
        damascus = game.board.regions["damascus"]
        if self.side == TURKISH and not game.board.set(vacated) & damascus:
            return None
        for unit in actions.arguments(SELECT):
            barred = (
                is_arab(unit)
                and not game[REGULARS_IN_DAMASCUS]
                and damascus & game.board.set(vacated)
            )
            if not (barred or game.has(unit, GUARD) or game.hex(unit) in damascus):
                return actions.find(SELECT, unit)
        return None

    def on_advance_hex(self, game: Game, actions: Actions, unit: Counter) -> Action | None:
        hexes, fight = actions.arguments(MOVE), battle.current(game)
        holds = any(hex in game.charts.key_hexes for hex in fight.targets) or not is_regular(unit)
        if actions.find(DONE) and holds:
            return None
        goal = self._staff.british_goal(game, unit)
        return actions.find(MOVE, self._staff.towards(game, unit, goal, hexes)[0])
