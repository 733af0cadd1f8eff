"""The default player fights as a wargamer would. Tuning for wins does not give any of this."""

import pytest

import hexwar_core as hexwar
from hexwar_core.api import held_by, stock, wrap_rule
from staging import where

from .kit import CLASSIC, HEAD, army, attacked, counters, hex_of, moves, play_until, player_turn

SEEDS = pytest.mark.parametrize("seed", range(3))


def objective(hex, holder, points=3):
    return f'[[victory.objective]]\nwhere = "{hex}"\nheld_by = "{holder}"\npoints = {points}\n'


def with_a_raider(sandbox):
    return sandbox(
        '[supply]\nsources = { red = "0101", blue = "0909" }\n' + objective("0808", "blue"),
        head=HEAD.format(turns=8),
        table=CLASSIC,
        counters=counters(**army("red", 5), **army("blue", 2), raider="blue armour 1 1 8"),
    )


@SEEDS
def test_it_guards_its_supply_against_a_raider(sandbox, seed):
    game = with_a_raider(sandbox)
    units = {"r1": "0203", "r2": "0304", "r3": "0405", "r4": "0505", "r5": "0506"}
    state = game.position(units | {"raider": "0801", "b1": "0808", "b2": "0807"})
    moves(game, state, seed)
    source, raider = game.board["0101"], game.unit("raider")
    assert source not in stock.destinations(state.game, raider)
    assert sum(hex_of(state, id).distance(source) <= 2 for id in units) <= 2


@SEEDS
def test_it_turns_back_to_clear_a_source_that_is_cut_off(sandbox, seed):
    game = with_a_raider(sandbox)
    units = {"r1": "0403", "r2": "0304", "r3": "0405", "r4": "0505", "r5": "0506"}
    state = game.position(units | {"raider": "0101", "b1": "0808", "b2": "0807"})
    moves(game, state, seed)
    far = game.board["0101"].distance
    assert sum(far(hex_of(state, id)) < far(game.board[at]) for id, at in units.items()) >= 3


@SEEDS
def test_it_escorts_its_guns(sandbox, seed):
    game = sandbox(
        "[stacking]\nlimit = 2\n" + objective("0805", "blue"),
        table=CLASSIC,
        counters=counters(
            **army("red", 3), gun="red artillery 3 1 3 3", **army("blue", 2, "armour 3 3 6")
        ),
    )
    state = game.position(
        {"r1": "0304", "r2": "0305", "r3": "0306", "gun": "0405", "b1": "0805", "b2": "0804"}
    )
    moves(game, state, seed)
    gun, table = hex_of(state, "gun"), state.game
    reaches = [stock.destinations(table, game.unit(id)) for id in ("b1", "b2")]
    is_screened = not any(hexes & game.board.within(gun, 1) for hexes in reaches)
    assert len(table.stack(gun)) == 2 or is_screened


@SEEDS
def test_it_forms_a_line_across_a_gap(sandbox, seed):
    """Lakes fill column 5 but for rows 3 to 7. The objective is well behind them."""
    game = sandbox(
        objective("0105", "red"),
        head=HEAD.format(turns=6),
        ground={"lake": "0501 0502 0508 0509"},
        table=CLASSIC,
        counters=counters(**army("red", 3, "infantry 1 6 3"), **army("blue", 3, "infantry 3 3 2")),
    )
    state = game.position(
        {"r1": "0204", "r2": "0205", "r3": "0305", "b1": "0903", "b2": "0905", "b3": "0907"}
    )
    moves(game, state, seed)
    table, enemy = state.game, game.unit("b1")
    open_ = stock.entry(table, enemy) - stock.zones_against(table, "blue")
    reached = stock.mobility(table, enemy).flood(table.occupied("blue"), open_)
    assert min(hex.column for hex in reached) >= 5
    assert all(hex_of(state, id).column >= 4 for id in ("r1", "r2", "r3"))


@SEEDS
def test_it_surrounds_before_it_attacks(sandbox, seed):
    game = sandbox(
        "[stacking]\nlimit = 2",
        table=CLASSIC,
        counters=counters(**army("red", 2, "armour 4 4 8"), **army("blue", 2, "infantry 4 4 1")),
    )
    state = game.position({"r1": "0205", "r2": "0205", "b1": "0505"})
    moves(game, state, seed)
    assert not stock.has_way(state.game, stock.retreat_of(state.game, [game.unit("b1")], 1))
    assert attacked(player_turn(game, state)) == ["0505"]


def test_it_assaults_a_ringed_objective_that_decides_the_game(sandbox):
    game = sandbox(
        '[stacking]\nlimit = 2\n[victory]\ntie = "blue"\n' + objective("0605", "blue", 1),
        head=HEAD.format(turns=6),
        table=CLASSIC,
        counters=counters(**army("red", 8, "armour 4 3 4"), **army("blue", 7, "infantry 1 2 0")),
    )
    centre = game.board["0605"]
    ring = {f"b{n}": str(hex) for n, hex in enumerate((centre, *centre.neighbours), 1)}
    units = ring | {f"r{n}": f"01{n:02}" for n in range(1, 9)}
    ends = [play_until(game, game.position(units, seed=n), lambda _: False, n) for n in range(6)]
    assert sum(end.result.winner == "red" for end in ends) >= 5


def test_it_marches_to_a_distant_exit_and_leaves(sandbox):
    game = sandbox('[[exit]]\nside = "red"\nwhere = "0909"\n[victory]\nexits = 2', table=CLASSIC)
    state = game.position({"r1": "0205", "b1": "0101"})
    assert where(play_until(game, state, lambda _: False), "r1") == "exited"


def test_it_stays_when_its_exit_scores_nothing(sandbox):
    toml = '[[exit]]\nside = "red"\nwhere = "0101"\n[victory]\nexits = 0\n'
    game = sandbox(toml + objective("0303", "blue"), table=CLASSIC)
    assert where(player_turn(game, game.position({"r1": "0102", "b1": "0909"})), "r1") == "0303"


@pytest.mark.parametrize(("start", "attacks"), [(0, ["0505"]), (6, [])])
def test_in_the_last_turn_it_takes_a_long_chance_only_if_it_is_behind(sandbox, start, attacks):
    """At 1:2 the attacker is destroyed four times in ten, and clears the hex two times in ten."""
    game = sandbox(
        f"[victory]\nlosses = 2\nstart = {{ blue = {start} }}\n" + objective("0505", "red", 5),
        table=CLASSIC,
        counters=counters(r1="red infantry 4 4 3", b1="blue infantry 2 2 3"),
    )
    state = game.position({"r1": "0505", "b1": "0506"}, side="blue", turn=4)
    assert attacked(player_turn(game, state)) == attacks


def test_it_does_not_garrison_hexes_that_are_worth_nothing(sandbox):
    game = sandbox(objective("0202", "red", 0) + objective("0707", "blue"), table=CLASSIC)
    state = play_until(game, game.position({"r1": "0202", "b1": "0101"}), lambda s: s.turn == 2)
    assert hex_of(state, "r1").distance(game.board["0707"]) <= 5


@pytest.mark.parametrize("rule", ["score", "outright_winner"])
def test_it_plays_for_a_victory_that_is_written_in_python(sandbox, rule):
    def on_the_hill(game):
        return [unit.side for unit in game.stack(game.board["0708"])]

    def score(inner, game, side):
        return inner(game, side) + 5 * (side in on_the_hill(game))

    def outright_winner(inner, game, when):
        return next(iter(on_the_hill(game)), None)

    patch = wrap_rule(getattr(stock, rule))(locals()[rule])
    game = sandbox(table=CLASSIC, variants=[hexwar.Variant("hill", "", patches=[patch])])
    state = game.position({"r1": "0305", "b1": "0101"})
    assert play_until(game, state, lambda _: False).result.winner == "red"


def test_it_takes_a_hex_that_pays_each_turn(sandbox):
    game = sandbox('[[victory.objective]]\nwhere = "0303"\neach_turn = true', table=CLASSIC)
    state = player_turn(game, game.position({"r1": "0505", "b1": "0909"}))
    assert game.board["0303"] in held_by(state.game, "red")


def test_cavalry_does_not_ride_out_alone(sandbox):
    game = sandbox(
        objective("0905", "blue"),
        head=HEAD.format(turns=10),
        table=CLASSIC,
        counters=counters(horse="red armour 2 2 8", **army("red", 3), **army("blue", 4)),
    )
    units = {"horse": "0105", "r1": "0104", "r2": "0106", "r3": "0103"}
    state = game.position(units | {"b1": "0804", "b2": "0805", "b3": "0905", "b4": "0904"})
    moves(game, state)
    enemy = state.game.occupied("blue")
    assert min(map(hex_of(state, "horse").distance, enemy)) > 3


def test_it_moves_in_every_movement_phase_of_a_turn(sandbox):
    phases = "".join(f'[[phase]]\nkind = "movement"\nname = "{name}"\n' for name in "AB")
    game = sandbox(phases + objective("0705", "blue"), table=CLASSIC)
    assert where(player_turn(game, game.position({"r1": "0105", "b1": "0901"})), "r1") == "0705"
