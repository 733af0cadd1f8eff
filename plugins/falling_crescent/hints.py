"""Hints for the default player: errands, trains, two tables, aircraft and cards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from hexwar_core import api
from hexwar_core.api import DONE, END, MOVE, SELECT, TARGET, Actions, Choice, Hex, HexSet, stock

from . import air, battle, cards, combat, march, morale, places, railways, setup, tables
from .breakouts import BREAK
from .casualties import prisoners_of
from .components import Charts, Game
from .counters import BRITISH, ENTRAINED, GUARD, PANICKED, TURKISH, Counter
from .leaders import in_command
from .movement import in_turn, obliged
from .odds import Battle
from .options import CrescentOptions
from .reinforcements import RIDE
from .scenarios import is_dash, must_wait, special_rules
from .units import face_value, ground_hexes, regular_hexes, troops
from .victory import AGREE

_FRONT_DEPTH = 12
"""In the campaign, the Turks within so many hexes of the front line stand and fight."""
_SIEGE, _ENDURANCE = 13, 2
"""Damascus is thought to stand for so many turns against an equal force within so many hexes."""
_CARD, _LIKING = 0.4, {"strike": {"D": 0.3, "P": 0.7, "E": 0.8}, "panic": {"P": -1.0}}
"""What a card is worth, and what the results of two charts are worth to the side that rolls."""


class CrescentPlayer(api.Player[Counter, CrescentOptions, Charts]):
    weights = api.Weights(
        points=0.16, late=10.0, decisive=0.4, supply=0.1, raid=0.05, dry=0.15, risk=0.15, hold=0.8,
        losses=1.2, focus=0.4, guard=0.35, second=0.25, wary=0.5, hurry=2.0, pull=0.6, need=1.2,
        enough=4.0, decay=0.85, near=0.2, use=0.07, line=1.0, work=0.25, company=0.25, capture=4.0,
        feed=0.5, keen=0.0, keep=0.6, escort=0.0, together=0.12,
    )  # fmt: skip
    searched = ("cards",)
    known_verbs = (
        cards.PLAY, combat.THREATEN, march.DETRAIN, march.ENTRAIN, march.HAND, march.RECON,
        march.TAKE, march.VIA, morale.ABANDON, morale.EXIT, air.LAND, air.TRANSFER, cards.EXCHANGE,
        cards.LEFT, cards.LOWER, cards.RAISE, cards.REPLACE, cards.RIGHT, march.BANK, places.CLAIM,
        railways.CUT, RIDE, setup.HEAVY, setup.LIGHT, tables.TABLE, BREAK, AGREE,
    )  # fmt: skip

    def weights_for(self, game: Game, side: str) -> api.Weights:
        """In the campaign, a good attack is worth more to the Allies than a day's march."""
        if side == TURKISH or special_rules(game) != "campaign":
            return self.weights
        return self.weights.scaled(daring=2.5, losses=2.5, risk=0.4)

    def role(self, game: Game, unit: Counter) -> api.Role:
        if unit.is_air() or unit.is_token():
            return "aside"
        return "baggage" if unit.is_wagon() or unit.is_dummy() else super().role(game, unit)

    def work_range(self, game: Game, unit: Counter) -> int:
        return game.charts.numbers.artillery_range * unit.is_gun()

    def extra_strength(self, game: Game, unit: Counter) -> float:
        return unit.is_turkish() * (0.3 + 2 * unit.is_staff())

    def strengths(self, game: Game, unit: Counter) -> tuple[float, float]:
        fight = stock.combat_for(game, [], [unit])
        attacks = not (unit.is_bracketed() or game.has(unit, PANICKED))
        attacks = attacks and (unit.army == BRITISH or in_command(game, [unit]))
        attack = attacks and stock.attack_strength(game, unit, fight)
        return float(attack), float(stock.defence_strength(game, unit, fight))

    def seen(self, game: Game) -> Game:
        """An unseen Arab stands in for each token. Supply is traced once, as things stand."""
        is_fed = cache(lambda unit: not game.on_map(unit) or stock.in_supply(game, unit))
        guess = api.patched(super().seen(game), {stock.in_supply: lambda *at: is_fed(at[-1])})
        arabs = [u for u in game.in_box(api.HIDDEN) if u.is_arab() and not u.is_token()]
        arabs.sort(key=lambda unit: self.values.role(unit) != "troops")
        tokens = game.units() & game.such_that(Counter.is_token)
        for token, arab in zip(tokens, arabs, strict=False):
            guess.put(arab, game.hex(token), arab.steps)
            guess.put(token, api.OUT)
        return guess

    def held(self, game: Game, side: str) -> HexSet:
        """Only the campaign's towns count with nobody in them."""
        towns = places.controlled_by(game, TURKISH if side == TURKISH else BRITISH)
        return towns - _city(game) if special_rules(game) == "campaign" else game.board.none

    def goals(self, game: Game, side: str) -> Mapping[Hex, float]:
        """The places that count only together with others, and the men who are hunted."""
        rules, regions, city = special_rules(game), game.board.regions, _city(game)
        if rules == "lawrence_alone":
            prey = game.enemy_hexes(side) if side == TURKISH else game.board.none
            return dict.fromkeys(prey, 100) | dict.fromkeys([game.board["Deraa"], *city], 100)
        if is_dash(game):
            prey = game.hexes_of(game.such_that(Counter.is_von_sanders) - game.friends(side))
            return dict.fromkeys(regions["samakh_towns"], 60) | dict.fromkeys(prey, 150)
        if rules == "damascus":
            exits = list(regions["north_exits"])[1::2]
            return dict.fromkeys([*exits, *regions["race_towns"], *city], 80)
        towns = dict.fromkeys(regions["victory_towns"] if rules == "campaign" else (), 12)
        if side == TURKISH and not _defence(game)[0]:
            return towns | dict.fromkeys(city, 12)
        if side == TURKISH:
            return dict.fromkeys(game.board.within(city, 1), 20) | dict.fromkeys(city, 150)
        prey = game.enemy_hexes(side) if city <= regular_hexes(game) else game.board.none
        return {hex: 3 * len(game.stack(hex)) for hex in prey} | towns | dict.fromkeys(city, 150)

    def errand(self, game: Game, unit: Counter) -> api.Errand | None:
        if not game.on_map(unit) or unit not in game.friends(self.side):
            return None
        hexes = (_turkish_errand if unit.army == TURKISH else _allied_errand)(game, unit)
        return api.Errand(hexes, 0) if hexes else None

    def speed(self, game: Game, unit: Counter) -> float:
        """An Arab who has to keep out of Damascus is counted on only for what lies near him."""
        return 0 if self.side != TURKISH and _forbidden(game, unit) else super().speed(game, unit)

    def bounds(self, game: Game, unit: Counter) -> HexSet:
        return game.board.all - _forbidden(game, unit)

    def moves(self, game: Game, unit: Counter) -> HexSet:
        """Turks count on a train."""
        hexes = super().moves(game, unit)
        if unit.army == TURKISH and railways.may_entrain(game, unit):
            (aboard := api.copy_of(game)).mark(unit, ENTRAINED)
            hexes |= stock.reach(aboard, unit, max(0, stock.allowance(game, unit) - 1)).hexes
        return hexes

    def plan_moves(self, game: Game, units: Sequence[Counter]) -> None:
        """Cavalry waits for a breach, and staff for troops. The Turkish front would be run down."""
        waiting, front = game.group(()), game.board.regions["front_line"]
        if game.phase == "Infantry movement" and front <= ground_hexes(game, TURKISH):
            waiting = game.such_that(Counter.is_british_mounted)
        elif self.side == TURKISH and special_rules(game) == "campaign":
            waiting = game.units_in(game.board.within(front, _FRONT_DEPTH))
        elif self.side == TURKISH and must_wait(game, BRITISH):
            waiting = game.units_in(game.board.within(regular_hexes(game), 2))
        for are_last in (False, True):
            if not self.memory.orders.keys() & set(stock.movers(game)):
                batch = [u for u in units if u not in waiting and _follows(u) == are_last]
                super().plan_moves(game, batch)

    def on_mover(self, game: Game, actions: Actions) -> Choice:
        """First come cards, those who must move and those who leave; last, the stranded."""
        ready, land = game.group(actions.arguments(SELECT)), game.charts.land
        edge = ready & game.units_in(land.north_edge | land.rear_edges)
        first = [*ready & obliged(game)] or [u for u in edge if self._exits(game, u)]
        choice = actions.first(cards.PLAY) or actions.first(SELECT, first)
        if (choice := choice or super().on_mover(game, actions)) and choice.verb is END:
            crowd = game.units_in(game.board.set(stock.overstacked(game))) | game.marked(ENTRAINED)
            return actions.first(SELECT, crowd) or choice
        return choice

    def _exits(self, game: Game, unit: Counter) -> HexSet:
        hexes = errand.hexes if (errand := self.errand(game, unit)) else game.board.none
        return hexes and hexes & march.ways_off(game, march.march_of(game, unit))

    def on_destination(self, game: Game, actions: Actions, unit: Counter) -> Choice:
        """Leave the map, ride a train or reconnoitre, if that serves the unit's goal."""
        orders, here = self.memory.orders, game.hex(unit)
        goal = orders.pop(unit, here)
        if morale.EXIT in actions.verbs and (exits := self._exits(game, unit)):
            return actions.find(morale.EXIT, exits[0])
        if game.has(unit, ENTRAINED):
            ride = actions.find(march.VIA, goal) or actions.find(march.DETRAIN)
            return ride or super().on_destination(game, actions, unit)
        is_idle = unit not in self.memory.aims and not self.values.prize_at[goal]
        if is_idle and here.distance(goal) > 2 and (recon := actions.find(march.RECON)):
            return recon
        staying = [other for other in troops(game, goal) if other not in orders]
        if goal != here and stock.load(game, [unit, *staying]) <= stock.limit_for(game, unit):
            orders[unit] = goal
            if not actions.find(MOVE, goal) and (train := actions.find(march.ENTRAIN)):
                return train
        return super().on_destination(game, actions, unit)

    def on_set_up(self, game: Game, actions: Actions, unit: Counter) -> Choice:
        """As near as may be to the historical hex."""
        start = setup.starts(game).get(unit)
        usual = start.where if start and isinstance(start.where, Hex) else game.board["Deraa"]
        return api.best_action(actions, api.PLACE, lambda hex: -usual.distance(hex))

    def on_flight(self, game: Game, actions: Actions) -> Choice:
        exits = game.board.set(actions.arguments(morale.EXIT)) & game.board.regions["north_exits"]
        hqs = game.hexes_of(game.such_that(Counter.is_hq) - game.marked(PANICKED))
        near = api.best_action(actions, MOVE, lambda hex: -min(map(hex.distance, hqs), default=0))
        return actions.find(morale.EXIT, exits[0]) if exits else near

    def _best_table(self, game: Game, fight: Battle) -> tuple[float, str]:
        rides = not api.is_borrowed(game, "combat") and tables.may_use_cavalry_table(game, fight)
        game, options = api.copy_of(game), []
        for name in (tables.INFANTRY, tables.CAVALRY)[: 1 + rides]:
            game[stock.TABLE] = name if rides else ""
            options.append((self.values.gain(game, replace(fight, table=name), exactly=True), name))
        return max(options)

    def _force(self, game: Game, hex: Hex, others: HexSet) -> Sequence[Counter]:
        """Those with no other aim, if their attack gains. Nobody sallies from Damascus."""
        aims, city = self.memory.aims, _city(game)
        able = [
            u for u in combat.joiners(game, self.side, [hex], ()) if aims.get(u, hex) not in others
        ]
        able = [unit for unit in able if game.hex(unit) not in city or hex in city]
        if not able or not troops(game, hex):
            return ()
        able += filter(Counter.is_leader, combat.joiners(game, self.side, [hex], able))
        fight = stock.combat_for(game, [hex], able)
        guns = [gun for side in game.sides for gun in battle.guns_in_range(game, fight, side, ())]
        return able if self._best_table(game, replace(fight, supporters=tuple(guns)))[0] > 0 else ()

    def on_target(self, game: Game, actions: Actions) -> Choice:
        memory, aimed = self.memory, set(self.memory.aims.values())
        hexes = [hex for hex in actions.arguments(TARGET) if hex not in memory.passed]
        if not hexes or cards.PLAY in actions.verbs:
            return actions.first(cards.PLAY) or actions.find(END)
        game, worth = self.seen(game), self.values.hex_worth
        hexes.sort(key=lambda hex: (hex in aimed, worth(hex)))
        while hexes:
            memory.passed |= {hex := hexes.pop()}
            memory.force = tuple(self._force(game, hex, game.board.set(hexes)))
            if memory.force and hex.label not in memory.plan.spare:
                return actions.find(TARGET, hex)
        return actions.find(END)

    def on_attackers(self, game: Game, actions: Actions, *_: Any, **__: Any) -> Choice:
        force = self.memory.force if self.side == in_turn(game) else actions.arguments(api.JOIN)
        return actions.first(api.JOIN, force) or actions.find(api.RESOLVE)

    def on_table(self, game: Game, actions: Actions) -> Choice:
        _, name = self._best_table(self.seen(game), battle.current(game))
        return actions.find(tables.TABLE, name)

    def on_advance_further(self, game: Game, actions: Actions, hex: Hex, **facts: Any) -> Choice:
        """Regulars press on towards a prize."""
        best = api.best_action(actions, MOVE, worth := self.values.hex_worth)
        goes_on = best and facts["unit"].is_regular() and worth(best.hex) > worth(hex)
        return best if goes_on else actions.find(DONE)

    def on_guard(self, game: Game, actions: Actions) -> Choice:
        worth = self.values.worth
        return api.best_action(actions, SELECT, lambda u: (game.has(u, GUARD), -worth(game, u)))

    def on_victim(self, game: Game, actions: Actions) -> Choice:
        friends = game.friends(self.side)
        return api.best_action(
            actions, SELECT, lambda u: face_value(game, u) * (-1) ** (u in friends)
        )

    def on_after_roll(self, game: Game, actions: Actions, table: str, **roll: int) -> Choice:
        """Spend a card if the result is then better by more than the card is worth."""
        if table not in (*_LIKING, tables.INFANTRY, tables.CAVALRY) or len(actions) == 1:
            fails = table == morale.REAR_GUARD and roll["roll"] == max(api.D6.faces)
            return actions.first(cards.LOWER) if fails else None

        def worth(action: api.Action) -> float:
            card, verb = game.charts.cards.get(action.argument), action.verb
            die = card.modifier * ((verb is cards.RAISE) - (verb is cards.LOWER)) if card else 0
            shift = card.shift * ((verb is cards.RIGHT) - (verb is cards.LEFT)) if card else 0
            at = roll["column"] + shift, roll["roll"] + roll["modifier"] + die
            if table in _LIKING:
                return _LIKING[table].get(game.charts.tables[table].cell(*at), 0)
            result = stock.results_table(game).cell(*at)
            return self.values.gain(game, battle.current(game), result=result)

        return max(actions, key=lambda action: worth(action) - _CARD * (action.verb is not DONE))

    def on_air_target(self, game: Game, actions: Actions, unit: Counter) -> Choice:
        """Strike where one more aircraft does most, and by choice where the troops will attack."""
        hexes = game.board.set(actions.arguments(TARGET)) & game.enemy_hexes(self.side)
        near, chart = game.board.within(regular_hexes(game), 6), game.charts.tables["strike"]
        sent = [(game[air.MISSION.of(p)], p.values[-1]) for p in air.squadrons(game, unit.army)]

        def harm(hex: Hex, strength: int) -> float:
            covered = {"cover": hex in game.charts.land.shelter}
            cover = sum(each.amount for each in cards.chart_modifiers(game, "strike", covered))
            column = chart.column_for(strength)
            cells = [chart.cell(column, roll + cover) for roll in chart.dice.faces if strength]
            return sum(_LIKING["strike"].get(cell, 0) for cell in cells)

        def worth(hex: Hex) -> float:
            strength = sum(face_value(game, each) + 1 for each in troops(game, hex))
            return strength * (1 + (hex in near) * (1 + min(4, self.values.hex_worth(hex))))

        def gain(hex: Hex) -> float:
            raid = sum(strength for target, strength in sent if target == hex)
            return worth(hex) * (harm(hex, raid + unit.values[-1]) - harm(hex, raid))

        best = max(sorted(hexes, key=worth)[-6:], key=gain, default=None)
        return actions.find(TARGET, best) if best else self.on_landing(game, actions)

    def on_landing(self, game: Game, actions: Actions) -> Choice:
        """The northernmost field that is safe, to follow the advance or to escape it."""
        fields, unsafe = game.charts.airfields, game.board.within(game.enemy_hexes(self.side), 2)
        hexes = {each: fields[each.argument].hex for each in actions if each.verb is not TARGET}
        return min(hexes, key=lambda each: (hexes[each] in unsafe, hexes[each].row), default=None)

    def on_reinforcement(self, game: Game, actions: Actions) -> Choice:
        """Once Amman has fallen, the men from Ma'an would only be taken prisoner."""
        return actions.first(SELECT) if game.board["Amman"] in self.held(game, TURKISH) else None

    def on_breakout(self, game: Game, actions: Actions) -> Choice:
        hexes = [hex for hex in actions.arguments(BREAK) if not self.values.prize_at[hex]]
        return actions.first(BREAK, hexes)

    _accept = api.Player.accept
    on_cards = on_card = on_reaction = on_battle_card = on_exchange = on_replace = _accept
    on_card_hex = on_air_mission = on_interception = on_suppress = on_support = on_water = _accept
    on_arrivals = on_uprising = on_claim = on_rail_cut = on_opening_cut = on_bank = _accept
    on_escape = on_rescuer = on_relief = on_withdrawal = on_pledge = on_intercept = _accept
    on_before_roll = on_stop = api.Player.decline
    on_arrival, on_card_unit = on_set_up, on_victim


def _city(game: Game) -> HexSet:
    return game.board.regions["damascus"]


def _follows(unit: Counter) -> bool:
    return unit.army == TURKISH and unit.stacks_free() and not unit.is_von_sanders()


def _forbidden(game: Game, unit: Counter) -> HexSet:
    """Where an Arab might enter Damascus before the regulars, which costs points."""
    is_early = unit.is_arab() and not game[places.REGULARS_IN_DAMASCUS]
    matters = is_early and special_rules(game) == "campaign"
    return game.board.within(_city(game), 4) if matters else game.board.none


@api.cached
def _defence(game: Game) -> tuple[bool, Sequence[Counter]]:
    """Whether Damascus can stand for the turns that are left, and the best Turks near it."""
    city = _city(game)
    near = game.units_in(game.board.within(city, _SIEGE)) - game.marked(PANICKED)
    turks, regulars = near & game.units(TURKISH), near & game.such_that(Counter.is_regular)
    ours, theirs = (sum(face_value(game, unit) for unit in each) for each in (turks, regulars))
    is_lost = theirs * (_turns(game) - 1) > _ENDURANCE * ours or city <= regular_hexes(game)
    holds = not is_lost or special_rules(game) != "campaign"
    post = city[0] if holds else game.board["Reyak"]
    able = [unit for unit in turks if not unit.is_bracketed() and not unit.is_gun()]
    able.sort(key=lambda unit: game.hex(unit).distance(post) / 2 - face_value(game, unit))
    return holds, able[:4]


def _turkish_errand(game: Game, unit: Counter) -> HexSet:
    """Hold Damascus, or else wait at the far end of the north edge, and deny Reyak's airfield."""
    rules, here, edge = special_rules(game), game.hex(unit), game.charts.land.north_edge
    if rules == "damascus" or unit.is_von_sanders():
        return game.board.regions["north_exits"]
    holds, best = _defence(game)
    if holds:
        is_due = rules in ("campaign", "small") and (_follows(unit) or unit in best)
        return _city(game) if is_due else game.board.none
    if game.turn < game.charts.numbers.exit_turn and here in game.charts.land.east:
        edge = game.board.set([game.board["Reyak"]] if unit in best[:2] else list(edge)[-4:])
    return edge if here.row <= unit.move * _turns(game) else game.board.none


def _allied_errand(game: Game, unit: Counter) -> HexSet:
    """Guards bring their prisoners in if there is time, and engineers convert the railway."""
    land, scores = game.charts.land, special_rules(game) == "campaign"
    if scores and game.has(unit, GUARD) and len(prisoners_of(game, unit)) > unit.is_swift():
        way = api.distances(stock.mobility(game, unit), land.rear_edges)[game.hex(unit)]
        if way < game.charts.numbers.guard_allowance * _turns(game):
            return land.rear_edges
    if scores and unit.is_engineer():
        free = railways.own_rails(game, TURKISH) - ground_hexes(game, TURKISH)
        line = land.railway.reach(railways.railhead(game), 2, free)
        return line.hexes - line.within(1) or line.hexes
    return _arab_errand(game, unit) if unit.is_arab() else game.board.none


def _arab_errand(game: Game, unit: Counter) -> HexSet:
    """Raise the irregulars, and cut the railway. Alone, riders also go to threaten three places."""
    board, rules, turks = game.board, special_rules(game), ground_hexes(game, TURKISH)
    if unit.is_leader() or unit.is_dummy() or unit.is_gun() or rules == "damascus":
        return board.none
    if rules == "lawrence_alone" and unit.arrives == "azrak":
        return board.within(board[("Haifa", "Samakh", "Damascus")[unit.index % 3]], 2)
    if unit.values[-1] > 1:
        return board.none if game[places.UPRISING] else board.regions["uprising_towns"] - turks
    line = board.regions["race_cuts_north"] & game.charts.land.rails
    cuts, wanted = game.marked(railways.HEAVY_CUT), game.charts.numbers.raid_cuts
    is_done = len(line & cuts) > (wanted if rules == "lawrence_alone" else 1)
    return board.none if is_done else line - cuts - turks


def _turns(game: Game) -> int:
    return 1 + game.scenario.last_turn - game.turn
