"""Chapter 10, and every title that no worked example plays."""

import pytest

from falling_crescent import cards, railways
from staging import markers, offered, play, where

from .helpers import (
    BRITISH_FIGHT,
    BRITISH_MOVE,
    declare,
    die,
    facts,
    fight,
    hex_marks,
    log,
    odds,
    points,
    reach,
    result,
    stage,
    until,
)


def with_card(title, units, phase, **rest):
    return play(stage(units, phase, cards=[title], **rest), f"play {title}")


def in_battle(title, units, phase, hex, *ids, **rest):
    state = declare(stage(units, phase, cards=[title], **rest), hex, *ids)
    while f"play {title}" not in state.legal_actions():
        state.apply(
            "table cavalry"
            if state.decision == "table"
            else state.legal_actions()[-1 if state.decision == "support" else 0]
        )
    return until(play(state, f"play {title}"), "target")


@pytest.mark.rule("10.4", "10.4.1", "10.4.2", "10.4.3", "10.4.4")
def test_drawing_exchanging_and_reshuffling():
    deck = cards.DECKS["british"]
    state = stage("", "Draw cards")
    assert (len(deck.hand(state.game, "british")), deck.pile(state.game).total()) == (2, 24)
    assert cards.DECKS["turkish"].pile(state.game).total() == 26
    state = stage("", "Draw cards", cards=["Quinine", "Chasseurs"])
    assert deck.hand(play(state.clone(), "done").game, "british") == ["Chasseurs", "Quinine"]
    assert deck.discards(play(state, "exchange").game) == ["Chasseurs", "Quinine"]

    def use_up(game):
        for title in list(deck.pile(game).elements()):
            deck.give(game, "british", title)
            deck.discard(game, "british", title)

    assert deck.pile(stage("", "Draw cards", then=use_up).game).total() == 24


@pytest.mark.rule("10.1", "10.3.4")
def test_a_third_strategy_card_replaces_one():
    state = stage("", BRITISH_MOVE, cards=["Quinine", "Air Supremacy", "Rest is Good"])
    play(state, "play Quinine; play Air Supremacy; play Rest is Good; replace Quinine")
    assert cards.tabled(state.game, "british") == ["Air Supremacy", "Rest is Good"]
    assert cards.DECKS["british"].discards(state.game) == ["Quinine"]


@pytest.mark.rule("10.2", "10.3.2")
def test_one_card_of_the_right_nation_before_or_after_a_roll():
    state = stage(
        "19-Bde 3230, T7-1 3229", BRITISH_FIGHT, cards=["Chasseurs", "Quinine", "Night Ride"]
    )
    until(declare(state, "3229"), "before roll")
    assert offered(state, "raise") == {"Quinine", "Night Ride"}
    assert facts(play(state, "lower Quinine"), "result")


@pytest.mark.rule("10.5")
def test_three_players_have_three_decks_and_may_attack_together():
    state = stage("", "Draw cards", options={"players": 3})
    assert [cards.DECKS[s].pile(state.game).total() for s in state.game.sides] == [18, 6, 26]
    state = stage("19-Bde 3230, Sherifian 3330, T7-1 3229", BRITISH_FIGHT, options={"players": 3})
    declare(state, "3229", "19-Bde")
    while state.to_act != "arab":
        state.apply("resolve")
    assert odds(until(play(state, "join Sherifian"), "target"))[0] == 9


@pytest.mark.rule("5.1.4")
@pytest.mark.parametrize("title", ["Water for All", "Rest is Good"])
def test_cards_that_spare_the_water_roll(title):
    assert not facts(
        play(with_card(title, "13-Cav 3327", BRITISH_MOVE), "select 13-Cav"), "foraged"
    )


@pytest.mark.parametrize(
    ("title", "unit", "phase", "total"),
    [
        ("Forced March", "19-Bde", BRITISH_MOVE, 8),
        ("Chasseurs", "French-Cav", BRITISH_MOVE, 11),
        ("Hard March", "T7-1", "Movement", 8),
        ("Lorries", "701-Bn", "Movement", 10),
    ],
)
def test_cards_that_add_movement(title, unit, phase, total):
    assert points(with_card(title, f"{unit} 2831", phase), unit) == total


def test_desert_ride_night_ride_and_hidden_stores():
    assert "3839" in reach(with_card("Desert Ride", "Sherifian 3852", BRITISH_MOVE), "Sherifian")
    state = play(
        with_card("Night Ride", "13-Cav 3031, TMG-1 3229", BRITISH_MOVE), "select 13-Cav; via 3130"
    )
    assert "3129" in offered(state, "move")
    assert points(with_card("Hidden Stores", "T7-1 3819", "Movement"), "T7-1") == 6


@pytest.mark.parametrize(
    ("title", "units", "phase", "ids", "total"),
    [
        ("Armenian Legion", "French-Inf 3230, T7-1 3229", BRITISH_FIGHT, (), 8),
        ("Hurricane Barrage", "232-Bde 3230, XX-Art-1 3231, T7-1 3229", BRITISH_FIGHT, (), 12),
        ("Counterstroke", "701-Bn 3228, HQ-II 3227, 232-Bde 3229", "Combat", (), 6),
    ],
)
def test_cards_that_double(title, units, phase, ids, total):
    assert odds(in_battle(title, units, phase, "3229", *ids))[0] == total


def test_cards_that_shift():
    assert (
        result(in_battle("Drawn Swords", "13-Cav 3230, T46-1 3229", BRITISH_FIGHT, "3229"))[0]
        == "4:1"
    )
    assert (
        result(in_battle("Rearguard", "19-Bde 3230, 702-Bn 3229", BRITISH_FIGHT, "3229"))[0]
        == "1.5:1"
    )


@pytest.mark.rule("7.4")
def test_cards_that_suppress():
    state = in_battle(
        "Cover Fire",
        "19-Bde 3230, MG-1 3230, T1-1 3229",
        BRITISH_FIGHT,
        "3229",
        "19-Bde",
        "MG-1",
        dice=[5],
    )
    assert odds(state)[:2] == (8, 2)
    state = in_battle(
        "Hot Fire", "19-Bde 3230, TMG-1 3229, T1-1 3229", BRITISH_FIGHT, "3229", dice=[5]
    )
    assert odds(state)[:2] == (4, 4)


def test_arab_cards():
    state = in_battle("Melt Away", "Sherifian 3229, T1-1 3228, HQ-II 3227", "Combat", "3229")
    assert not facts(state, "result") and len(facts(state, "retreated")) == 2
    state = play(
        stage("Sherifian 3122", BRITISH_MOVE, cards=["Gun Cotton"]),
        "end; cut 3122; play Gun Cotton",
    )
    assert hex_marks(state, "heavy_cut") == ["3122"]
    state = with_card(
        "Gold Sovereigns", "Lawrence 3230, Sherifian 3230, T7-1 3229, HQ-II 3226", BRITISH_FIGHT
    )
    assert die(fight(state, "3229", "Sherifian", "Lawrence")) == 2


def test_cards_played_on_a_place():
    assert markers(with_card("Lines Down", "HQ-II 1040", BRITISH_MOVE), "HQ-II") == ["disrupted"]
    assert (
        markers(with_card("Rally", "T7-1 3229 panicked", "Recovery", side="turkish"), "T7-1") == []
    )
    assert where(with_card("Bedouin Scouts", "Dummy-1 3229", "Movement"), "Dummy-1") == "waiting"
    state = with_card(
        "Labour Gangs", "", "Movement", then=lambda g: g.mark(g.board["3122"], railways.HEAVY_CUT)
    )
    assert hex_marks(state, "light_cut") == ["3122"]


def test_cards_that_steady_the_turks():
    assert not facts(with_card("Stand Fast", "T7-1 3229, 19-Bde 3228", "Movement"), "panic_test")
    state = stage(
        "19-Bde 3230, 21-Bde 3228, T7-1 3229", BRITISH_MOVE, cards=["Slip Away"], dice=[4]
    )
    assert play(state, "end; break 3229; play Slip Away").decision == "escape"
    units = "T1-1 3228, HQ-Asia 3220, 232-Bde 3229"
    assert not offered(stage(units, "Combat"), "target")
    assert offered(with_card("Staff Work", units, "Combat"), "target") == {"3229"}


@pytest.mark.rule("10.2")
def test_a_german_card_does_nothing_for_a_turkish_hq():
    units = "T1-1 3228, HQ-II 3220, 232-Bde 3229"
    assert not offered(with_card("Staff Work", units, "Combat"), "target")


def on_table(title):
    def lay(game):
        game[cards._TABLE] = (title,)

    return lay


def test_cards_that_bend_an_interception():
    state = stage(
        "T7-1 0434",
        "Air missions",
        cards=["Last Fighters"],
        then=on_table("Air Supremacy"),
        dice=[4],
    )
    play(state, "select 1-AFC; target 0434; end; select Jenin-Flight; end; play Last Fighters")
    assert "roll 4, -1 Air Supremacy (cards), +2 Last Fighters (cards): the raid turns back" in log(
        state
    )


@pytest.mark.rule("11.1.2")
def test_sickness_and_quinine_and_fouled_wells():
    units = "19-Bde 3012, 21-Bde 3229"
    state = stage(units, BRITISH_MOVE, turn=13, dice=[5])
    assert (len(facts(state, "sickness")), markers(state, "19-Bde")) == (1, ["disrupted"])
    assert (
        markers(stage(units, BRITISH_MOVE, turn=13, dice=[5], then=on_table("Quinine")), "19-Bde")
        == []
    )
    state = play(
        stage("13-Cav 3327", BRITISH_MOVE, dice=[4], then=on_table("Fouled Wells")), "select 13-Cav"
    )
    assert facts(state, "foraged")[0]["result"] == "no reconnaissance"


@pytest.mark.rule("7.5.8")
def test_yilderim_officers_replace_a_leader():
    state = fight(
        stage("19-Bde 3230, Jemal 3229", BRITISH_FIGHT, then=on_table("Yilderim Officers")), "3229"
    )
    assert where(state, "Jemal") == "destroyed"
    assert where(state, "Pasha") in ("3012", "3013")
