"""Who may attack, and what modifies an attack."""

import pytest

from staging import offered, play, refusal, where

from .helpers import (
    BRITISH_FIGHT,
    FED,
    declare,
    die,
    facts,
    fight,
    odds,
    result,
    stage,
    until,
)

STRONG = "146-Regt 3229, T11-1 3229"
"""A defence of 9, so that the table starts at an attack of 3."""


@pytest.mark.rule("7.3.3")
def test_kemal_adds_his_bonus_to_his_own_hex_only_once():
    units = "Kemal 3228, T1-1 3228, T7-1 3228, 232-Bde 3229, 233-Bde 3227"
    for first, second in (((), ("Kemal",)), (("Kemal",), ())):
        state = stage(units, "Combat", cards=["Ataturk Combat"], dice=[4, 4], options=FED)
        if not first:
            play(state, "play Ataturk Combat")
        assert odds(fight(state, "3229", "T1-1", *first))[0] == 8
        if first:
            play(state, "play Ataturk Combat")
        assert odds(fight(state, "3227", "T7-1", *second))[0] == 3


@pytest.mark.rule("7.4", "10.2", "4.5")
@pytest.mark.parametrize(
    ("units", "hex", "fires"),
    [
        ("19-Bde 3230, T1-1 3229, TMG-1 3229", "3229", True),
        ("19-Bde 3230, T1-1 3229, GMG-1 3229", "3229", False),
        ("19-Bde 1635, T1-1 1634, TMG-1 1735", "1634", True),
        ("19-Bde 1635, T1-1 1634, TMG-1 1735 east_bank", "1634", False),
    ],
)
def test_hot_fire_needs_a_turkish_gun_on_the_near_bank(units, hex, fires):
    state = play(stage(units, BRITISH_FIGHT, cards=["Hot Fire"]), f"target {hex}")
    if state.decision == "attackers":
        state.apply("resolve")
    assert ("play Hot Fire" in state.legal_actions()) == fires


@pytest.mark.rule("11.3")
def test_the_turks_do_not_attack_over_the_jordan_before_turn_3():
    units = "146-Regt 1846, Jemal 1846, 20-Indian 1746, Sherifian 1946"
    assert offered(stage(units, "Combat", turn=3), "target") == {"1746", "1946"}
    state = stage(units, "Combat", turn=2)
    assert offered(state, "target") == {"1946"}
    assert refusal(state, "target 1746") == "11.3"


@pytest.mark.rule("4.5")
@pytest.mark.parametrize("units", ["T7-1 1744, 19-Bde 1644", "T7-1 1744 east_bank, 19-Bde 1844"])
def test_the_trench_on_the_jordan_covers_both_banks(units):
    state = stage(f"{units}, HQ-II 1743 east_bank, HQ-XX 1642", BRITISH_FIGHT, options=FED)
    assert die(fight(state, "1744", "19-Bde")) == -1


@pytest.mark.rule("7.4.2")
def test_an_arab_leader_gives_british_units_no_modifier():
    for unit, modifier in (("232-Bde", 0), ("Sherifian", 1)):
        state = stage(f"{unit} 3230, Lawrence 3230, T46-2 3229, HQ-II 3226", BRITISH_FIGHT)
        assert die(fight(state, "3229", unit, "Lawrence")) == modifier


@pytest.mark.rule("7.4.7")
def test_a_pledged_unit_is_free_once_others_have_attacked_the_guns():
    units = "19-Bde 3230, 21-Bde 3228, TArt-1 3229, T7-1 3231"
    state = play(stage(units, BRITISH_FIGHT, dice=[3]), "threaten 3229; join 19-Bde")
    assert offered(state, "target") == {"3229"}
    assert offered(fight(state, "3229", "21-Bde"), "target") == {"3231"}


@pytest.mark.rule("7.4", "7.4.2")
def test_machine_guns_do_not_fire_on_the_hex_of_a_leader_who_was_caught_alone():
    units = "19-Bde 3230, MG-1 3230, T7-1 3229, Jemal 3330"
    state = stage(units, BRITISH_FIGHT, cards=["Cover Fire"], dice=[5], options=FED)
    play(state, "target 3229; join 19-Bde; join MG-1; target 3330")
    play(until(state, "battle card"), "play Cover Fire")
    assert where(state, "Jemal") == "destroyed"
    assert [(f["hex"], f["result"]) for f in facts(state, "suppression")] == [("3229", "a hit")]


@pytest.mark.rule("7.4.1")
def test_no_attack_is_declared_below_the_table():
    assert refusal(stage(f"Jewish 3230, {STRONG}", BRITISH_FIGHT), "target 3229") == "charts"
    state = stage(f"Jewish 3230, MG-1 3330, {STRONG}", BRITISH_FIGHT)
    play(state, "target 3229; join Jewish")
    assert odds(until(state, "target")) == (3, 9, "1:3")
    state = stage(f"Jewish 3230, T46-2 3330, {STRONG}", BRITISH_FIGHT)
    assert not facts(fight(state, "3330"), "attacked")[0]["defenders"][1:]
    assert "3229" not in offered(state, "target")


@pytest.mark.rule("7.4.1", "14.0")
def test_a_tribe_that_would_shut_out_the_strength_needed_cannot_join():
    def kill(game):
        game.put(game.unit("Lawrence"), "destroyed", 0)

    units = f"Howeitat-1 3230, Howeitat-2 3230, Rualla-2 3330, {STRONG}"
    state = play(stage(units, BRITISH_FIGHT, then=kill), "target 3229")
    assert refusal(state, "join Rualla-2") == "charts"


@pytest.mark.rule("7.4.1", "4.4.1")
def test_hidden_strength_puts_an_attack_on_the_first_column():
    units = "T46-2 3228, HQ-II 3227, Sherifian 3229, Arab-Inf-2 3229"
    state = fight(stage(units, "Combat", dice=[1]), "3229")
    assert (odds(state), result(state)[1]) == ((1, 4, "1:3"), "AE")
    assert where(state, "T46-2") == "destroyed"
    open_ = stage(units, "Combat", options={"fog.enabled": False})
    assert refusal(open_, "target 3229") == "charts"


@pytest.mark.rule("8.3")
def test_the_cavalry_table_is_not_offered_below_its_first_column():
    state = fight(stage(f"13-Cav 3230, {STRONG}", "Cavalry combat", dice=[6]), "3229")
    assert "infantry" in facts(state, "odds")[-1]["table"]
    assert play(stage(f"13-Cav 3230, {STRONG}", BRITISH_FIGHT), "target 3229").decision != "table"


@pytest.mark.rule("7.4.7")
def test_each_pledge_binds_its_unit_to_its_own_battery():
    units = "19-Bde 3230, 21-Bde 3230, TArt-1 3229, TArt-2 3231"
    state = play(stage(units, BRITISH_FIGHT, dice=[6, 6]), "threaten 3229; join 19-Bde")
    play(state, "threaten 3231; join 21-Bde; target 3231")
    assert refusal(state, "join 19-Bde") == "7.4.7"
    until(state, "target")
    assert facts(state, "attacked")[0]["units"] == ["21-Bde"]
    assert list(map(str, state.legal_actions())) == ["target 3229"]


@pytest.mark.rule("7.4.7")
def test_a_pledge_takes_enough_units_to_reach_the_table():
    units = f"Jewish 3230, TArt-1 3229, {STRONG}, XX-Art-1 3231"
    state = stage(units, BRITISH_FIGHT)
    assert (offered(state, "target"), offered(state, "threaten")) == ({"3229"}, set())
    state = play(stage(f"{units}, West-Indies 3330", BRITISH_FIGHT), "threaten 3229; join Jewish")
    assert list(map(str, state.legal_actions())) == ["join West-Indies"]


@pytest.mark.rule("7.4")
@pytest.mark.parametrize(("others", "defence"), [("", 0), (", Depot-1 3229", 1)])
def test_a_turkish_machine_gun_never_joins_in_the_defenders_odds(others, defence):
    state = stage(f"19-Bde 3228, GMG-1 3229{others}", BRITISH_FIGHT)
    assert odds(fight(state, "3229")) == (7, defence, "6:1")


@pytest.mark.rule("7.4")
def test_a_machine_gun_may_suppress_without_joining_the_attack():
    units = "19-Bde 3230, MG-1 3228, T1-1 3229"
    state = stage(units, BRITISH_FIGHT, cards=["Cover Fire"], dice=[5], options=FED)
    play(state, "target 3229; join 19-Bde; resolve; play Cover Fire")
    assert odds(until(state, "target"))[:2] == (7, 2)


@pytest.mark.rule("8.3")
@pytest.mark.parametrize(
    ("ids", "table"),
    [
        (["Sherifian"], True),
        (["Sherifian", "13-Cav"], False),
        (["Sherifian", "Arab-Inf-2"], False),
        (["Sherifian", "Lawrence"], False),
    ],
)
def test_arab_riders_may_use_the_cavalry_table_by_themselves(ids, table):
    units = ", ".join(f"{id} 3230" for id in ids)
    state = declare(stage(f"{units}, T46-2 3229", BRITISH_FIGHT), "3229", *ids)
    assert (until(state, "table", "target").decision == "table") == table
