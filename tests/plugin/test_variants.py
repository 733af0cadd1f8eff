"""Options, data edits and code patches, alone and together."""

import pickle
from fractions import Fraction

import pytest

import hexwar_core as hexwar
from hexwar_core import HexwarError, NotApplicable, Variant
from hexwar_core.api import Edit, InsertPhase, Phase, RemovePhase, replace_rule, wrap_rule
from toys import SKIRMISH, play, texts

TOML = """title = "A stronger guard"

[options]
combat.shift = 1
zoc.kind = "fluid"

[[edit]]
file = "counters.csv"
row = "Guard"
set = { strength = 6 }
"""
CODE = '''"""Nobody moves."""
from hexwar_core.api import replace_rule

@replace_rule("3.2")
def frozen(game, unit):
    return 0
'''


@wrap_rule("3.2")
def plus_one(inner, game, unit):
    return inner(game, unit) + 1


@wrap_rule("3.2")
def doubled(inner, game, unit):
    return inner(game, unit) * 2


@replace_rule("3.2")
def frozen(game, unit):
    return 0


def plague(game):
    game.lose_step(game.unit("Guard"), None)


def patched(name, *patches):
    return Variant(name, patches=patches)


def edited(name, file="counters.csv", **edit):
    return Variant(name, edits=[Edit(file=file, **edit)])


def allowance(game):
    """How far a lone guard gets along the clear top row."""
    state = play(game.position({"Guard": "0101"}), "select Guard")
    moves = [action.hex.column for action in state.legal_actions() if action.verb.name == "move"]
    return max(moves, default=1) - 1


@pytest.mark.parametrize(
    "how",
    [
        {"options": {"mud": True}},
        {"options": {"mud": "yes"}},
        {"variants": ["muddy"]},
        {"variants": ["mud = True"]},
        {"variants": ["muddy"], "options": {"mud": "true"}},
    ],
)
def test_an_option_changes_play_however_it_is_set(skirmish, how):
    assert (allowance(skirmish), allowance(hexwar.load(SKIRMISH, **how))) == (2, 1)


def test_options_may_be_nested_and_words_may_have_capitals():
    game = hexwar.load(SKIRMISH, options={"zoc": {"kind": "Locking"}, "turns.delta": -1})
    assert game.settings["zoc.kind"] == "locking"
    assert hexwar.play(game, seed=1).turns == 2


def test_a_standard_option_is_never_ignored():
    with pytest.raises(NotApplicable, match="nobody eats"):
        hexwar.load(SKIRMISH, ["supply.enabled=false"])


def test_the_three_kinds_combine_and_survive_a_pickle(tmp_path):
    (tmp_path / "strong.toml").write_text(TOML)
    (tmp_path / "frozen.py").write_text(CODE)
    game = hexwar.load(SKIRMISH, [tmp_path / "strong.toml", str(tmp_path / "frozen.py"), "muddy"])
    assert [variant.title for variant in game.variants][:2] == ["A stronger guard", "Nobody moves."]
    for each in (game, pickle.loads(pickle.dumps(game))):
        assert (each.unit("Guard").power, each.odds(1, 1)[0], allowance(each)) == (6, "2:1", 0)
        assert each.options.mud


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TOML.replace("\n", "\r\n"),
        TOML.replace(" = ", "\u00a0= "),
        TOML.replace("[[edit]]", "[edit]").replace("fluid", "Fluid").replace('"Guard"', '"guard"'),
    ],
)
def test_a_variant_file_reads_as_people_type_it(tmp_path, text):
    (path := tmp_path / "v.toml").write_bytes(text.encode())
    game = hexwar.load(SKIRMISH, [path])
    assert (game.unit("Guard").power, game.options.zoc.kind) == (6, "fluid")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("mud = true", r"below a line that says \[options\]"),
        (TOML.replace("[[edit]]", "[[edits]]"), 'Did you mean "edit"'),
        (TOML.replace('"fluid"', "\u201cfluid\u201d"), "curly quotation marks"),
        (TOML.replace("zoc.kind", "zoc.knd"), 'variant "v".*Did you mean "zoc.kind"'),
        (TOML.replace('"Guard"', '"Gaurd"'), 'Did you mean "Guard"'),
        (TOML.replace("strength", "strenght"), 'Did you mean "strength"'),
        (TOML.replace("counters.csv", "counter.csv"), 'Did you mean "counters.csv"'),
        (TOML.replace("= 6", "= 0"), 'changed by the variant "v".*too low'),
        (TOML + "remove = true", "exactly one of"),
        ('game = "race"', "is for race, not for skirmish"),
    ],
)
def test_a_faulty_variant_file_is_refused_with_its_cause(tmp_path, text, message):
    (path := tmp_path / "v.toml").write_text(text, encoding="utf-8")
    with pytest.raises(HexwarError, match=message):
        hexwar.load(SKIRMISH, [path])


def test_edits_set_cells_and_add_and_remove_rows(skirmish):
    row = {"id": "Horse", "name": "Horse", "side": "red", "strength": 1, "move": 4, "hex": "0101"}
    variants = [
        edited("table", "combat.csv", row=6, set={"1:2": "A"}),
        edited("slow", row={"side": "red"}, set={"move": 1}),
        edited("more", add=row),
        edited("less", row="Guns", remove=True),
    ]
    game = hexwar.load(SKIRMISH, variants)
    moves = {unit.id: unit.move for unit in game.units}
    assert moves == {"Guard": 1, "Scouts": 1, "Militia": 2, "Horse": 4}
    assert "D" not in game.odds(1, 2)[1] and game.fingerprint != skirmish.fingerprint


def test_differently_patched_games_share_a_process(skirmish):
    one, two, still = patched("a", plus_one), patched("b", doubled), patched("c", frozen)
    orders = [one, two], [one, still], [two], [still, one, two]
    games = [hexwar.load(SKIRMISH, ["muddy", *order]) for order in orders]
    assert [allowance(game) for game in (*games, skirmish)] == [4, 1, 2, 2, 2]


def test_phases_are_inserted_and_removed():
    patches = InsertPhase(Phase("Plague", plague), after="weather"), RemovePhase("Movement")
    game = hexwar.load(SKIRMISH, [patched("grim", *patches)])
    state = game.start(seed=1)
    assert (state.phase, texts(state)) == ("Combat", ["end"])
    assert state.game.steps(game.unit("Guard")) == 1


@pytest.mark.parametrize(
    "pair",
    [
        [Variant("one", options={"mud": True}), Variant("two", options={"mud": False})],
        [edited("one", row="Guard", set={"move": 1}), edited("two", row="Guard", set={"move": 3})],
        [edited("one", row="Guard", set={"move": 1}), edited("two", row="Guard", remove=True)],
        [patched("one", frozen), patched("two", frozen)],
        [
            patched("one", InsertPhase(Phase("Plague", plague), before="Combat")),
            patched("two", RemovePhase("Combat")),
        ],
    ],
)
def test_two_variants_that_clash_are_refused_by_name(pair):
    for order in (pair, pair[::-1]):
        with pytest.raises(HexwarError, match="clash") as refusal:
            hexwar.load(SKIRMISH, order)
        assert '"one"' in str(refusal.value) and '"two"' in str(refusal.value)


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        (["muddy", "muddy"], "given twice"),
        ([patched("v", RemovePhase("Combt"))], 'Did you mean "Combat"'),
        ([patched("v", replace_rule("3.22")(lambda game: 0))], 'Did you mean "3.2"'),
        ([patched("v", plague)], "not marked as a patch"),
    ],
)
def test_a_variant_that_cannot_apply_is_refused(variants, message):
    with pytest.raises(HexwarError, match=message):
        hexwar.load(SKIRMISH, variants)


def test_an_edit_adds_a_column_to_a_table():
    def column(**keys):
        keys = {"column": "3:2", "after": "1:1", "cells": ["D1"] * 11} | keys
        return edited("finer", "combat.csv", **keys)

    corner = edited("corner", "combat.csv", row=12, set={"3:2": "D4"})
    game = hexwar.load("crusader_scs", [corner, column()])
    assert game.odds(3, 2) == ("3:2", {"D1": Fraction(35, 36), "D4": Fraction(1, 36)})
    assert game.odds(2, 1) == hexwar.load("crusader_scs").odds(2, 1)
    for keys, words in [({"cells": ["D1"]}, "11 cells"), ({"column": "2:1"}, "already")]:
        with pytest.raises(HexwarError, match=words):
            hexwar.load("crusader_scs", [column(**keys)])


def test_a_plain_wrapper_of_an_async_rule_is_refused_at_load():
    @wrap_rule("base.set_up:set_up")
    def forgets_to_await(inner, game):
        inner(game)

    with pytest.raises(hexwar.HexwarError, match="forgets_to_await must be async too"):
        hexwar.load("crusader_blocks", [Variant("old", patches=[forgets_to_await])])
