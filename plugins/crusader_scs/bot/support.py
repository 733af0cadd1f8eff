"""Moving the guns and the HQs, once it is known where the fighting units will be."""

from crusader_scs.barrage import barrage_range
from crusader_scs.bot.orders import Orders
from crusader_scs.counters import ALLIED, Counter, is_artillery, is_hq
from crusader_scs.odds import cover
from crusader_scs.supply import direct_supply, open_to_supply, road_net, working_sources
from hexwar_core.api import Hex, HexSet, ThreatMap, narrow


def _escorts(orders: Orders, least: int = 1) -> HexSet:
    """The hexes that will hold at least so many fighting units."""
    stacks = orders.stacks.items()
    return orders.game.board.set(
        hex for hex, units in stacks if sum(unit.attack[-1] > 0 for unit in units) >= least
    )


def _closest(orders: Orders, hexes: HexSet, to: HexSet, spare: int = 0) -> HexSet:
    """Those of `hexes` within `spare` of `to`, or else the nearest."""
    board = orders.game.board
    near = board.within(to, spare)
    while to and not hexes & near and near != (wider := board.within(near, 1)):
        near = wider
    return (hexes & near) or hexes


def place_guns(orders: Orders) -> None:
    judge, game, board = orders.judge, orders.game, orders.game.board
    escorts, enemy = _escorts(orders), game.enemy_hexes(judge.side)
    exposed = board.set(hex for hex in enemy if cover(game, hex, judge.enemy).barrage > -3)
    marks = board.set(orders.targets) | (exposed & board.within(escorts, 2))
    front = marks or (board.within(exposed, 12) & escorts) or escorts
    in_range, close = barrage_range(game, marks), board.within(enemy, 1)
    for gun in [unit for unit in orders.free if is_artillery(unit)]:
        here = game.hex(gun)
        fits = bool(orders.with_room(gun, board.set([here])))
        if fits and here in in_range and (here in escorts or here not in close):
            hexes = narrow(board.set([here]), escorts)
            if here not in escorts and (beside := board.within(here, 1) & escorts & in_range):
                hexes = orders.with_room(gun, orders.reach(gun, 1) & beside) or hexes
            orders.set_mode(gun, moving=False)
            orders.send(gun, hexes[0])
            continue
        hexes = orders.with_room(gun, orders.limbered_reach(gun))
        if gun.side == ALLIED and here in game.charts.fortress:
            hexes = narrow(hexes, game.charts.fortress)
        safe = (
            escorts | (board.within(escorts, 1) - board.within(enemy, 2)) | orders.threat.at_most(0)
        )
        if hexes := narrow(hexes, safe, board.all - close):
            hexes = _closest(orders, hexes, front, game.charts.numbers.barrage_range - 1)
            hex = orders.threat.lowest(narrow(hexes, board.set([here]), escorts))[0]
            orders.set_mode(gun, moving=hex != here)
            orders.send(gun, hex)


def place_hqs(orders: Orders) -> None:
    """Each HQ stays on the road net, covers the most units that it can, and seeks an escort."""
    judge, game, board = orders.judge, orders.game, orders.game.board
    sources, through = working_sources(game, judge.side), open_to_supply(game, judge.side)
    through |= _escorts(orders)
    net = road_net(game, sources, through, game.charts.numbers.off_road_hexes // 2)
    served = direct_supply(game, sources, through)
    hqs = [unit for unit in orders.free if is_hq(unit)]
    for hq in sorted(hqs, key=lambda unit: game.hex(unit) not in game.charts.fortress):
        hexes = narrow(orders.with_room(hq, orders.reach(hq)), net)
        if not hexes:
            continue
        if hq.side == ALLIED and game.hex(hq) in game.charts.fortress:
            hex = _closest(orders, hexes, board.set([game.charts.tobruk]))[0]
        else:
            hex = _best_post(orders, hq, hexes, served)
        orders.send(hq, hex)
        if hex in net and not (hq.side == ALLIED and hex in game.charts.fortress):
            served |= game.charts.mobility.reach(hex, hq.supply_range - 2, through).hexes


def _best_post(orders: Orders, hq: Counter, hexes: HexSet, served: HexSet) -> Hex:
    game, board = orders.game, orders.game.board
    demand = ThreatMap(board)
    for hex, units in orders.stacks.items():
        if others := sum(unit is not hq for unit in units):
            # The outer circle draws the HQ towards units that it cannot reach this turn.
            for radius in (hq.supply_range - 3, hq.supply_range + 4):
                demand.add(board.within(hex, radius), others * (1 if hex in served else 8))
    most = demand[demand.highest(hexes)[0]]
    good = hexes - demand.at_most(int(most * 0.9) - 1)
    if orders.limit > 2 and (
        leading := good & _escorts(orders, 2) & board.within(board.set(orders.targets), 1)
    ):
        return orders.threat.lowest(leading)[0]
    apart = board.all - board.within(game.enemy_hexes(hq.side), 2)
    safe = _escorts(orders, 2) | orders.threat.at_most(0)
    return orders.threat.lowest(narrow(good, safe, apart, _escorts(orders)))[0]
