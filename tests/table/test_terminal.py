"""The same prompts at the terminal."""

from pathlib import Path
from random import Random

import pytest

import hexwar_core as hexwar
from hexwar_core.prompts.questions import Question
from hexwar_core.records.format import Record
from hexwar_core.render.style import style_of

ANSEL_RIDGE = Path(__file__).parents[2] / "examples/games/ansel_ridge"
FRONT = '[units]\n8-Hus = "47.12"\n3-RTR = "47.12"\n5-RTR = "46.13"\n2-104-Inf = "47.13"\n'


@pytest.fixture
def typing(cli):
    def play(typed, phase="Combat", units=FRONT):
        Path("front.toml").write_text(f'phase = "{phase}"\n{units}')
        flags = ["--position", "front.toml", "--bot", "human", "--seed", 1, "--record", "g.jsonl"]
        return cli("play", "crusader_scs", *flags, typed=typed).err, Record(Path("g.jsonl"))

    return play


def test_a_line_with_a_refused_action_does_nothing(typing):
    said, record = typing("select 8-Hus; move 01.01\nselect 3-RTR\nmap\nquit\n", "Movement")
    assert record.actions() == ["select 3-RTR"] and "scs.move" in said
    assert "8-Hus 5-3-14 in 47.12" in said and "47.11 [1]" in said and "!2-104" in said


def test_the_odds_come_before_the_attack_and_a_unit_that_joins_by_itself_may_be_named(typing):
    alone = '[units]\n8-Hus = "47.12"\n2-104-Inf = "47.13"\n'
    said, record = typing("odds target 47.13\ntarget 47.13; join 8-Hus; resolve\n", units=alone)
    _, exact = hexwar.load("crusader_scs").odds(5, 5)
    assert all(f"{float(chance):.0%} {code} " in said for code, chance in exact.items())
    assert record.actions() == ["target 47.13"]
    assert "not legal" not in said


def test_the_bot_takes_over_a_set_up_and_no_more(cli):
    flags = ["--scenario", "small", "--bot", "allied=human", "--record", "g.jsonl"]
    assert cli("play", "crusader_scs", *flags, typed="bot phase\nquit\n").status == 0
    answers = [entry.lines[0] for entry in Record(Path("g.jsonl")).entries[1:]]
    assert {line["kind"] for line in answers if line["side"] == "allied"} == {"set-up"}
    assert Record(Path("g.jsonl")).position().phase != "Set-up"


def test_a_phase_that_cannot_end_names_who_must_attack():
    game = hexwar.load(ANSEL_RIDGE, options={"combat.mode": "compulsory"})
    ours, theirs = (next(u for u in game.units if u.side == side) for side in game.sides)
    here = next(
        hex for hex in game.board.all if {h.terrain for h in (hex, *hex.neighbours)} == {"clear"}
    )
    units = {ours.id: here.label, theirs.id: here.neighbours[0].label}
    view = game.position(units, phase="Combat").view(ours.side)
    assert ours.name in Question(view, style_of(game)).refusal(game.action("end"))


@pytest.mark.parametrize(
    "name", ["crusader_scs", "crusader_blocks", "khamsin", "falling_crescent", "rtw"]
)
def test_every_decision_has_a_sentence_and_every_card_its_text(name):
    game, rng, bare = hexwar.load(name), Random(1), set()
    style, state = style_of(game), game.start("small", 1, events=())
    while side := state.to_act:
        legal = state.legal_actions()
        if not Question(state.view(side), style).wording:
            bare.add(state.decision)
        cards = (
            each for verb in legal.verbs if verb.name == "play" for each in legal.arguments(verb)
        )
        bare |= set(cards) - style.glossary.keys()
        verb = rng.choice(legal.verbs)
        state.apply(legal.find(verb, rng.choice(legal.arguments(verb))))
    assert bare == set()


def test_a_prompt_quotes_no_title_that_merely_shares_its_rules_number():
    game, rng = hexwar.load("rtw"), Random(1)
    state = game.start("small", 1, events=())
    while state.decision != "attack":
        state.apply(rng.choice(state.legal_actions()))
    assert Question(state.view(state.to_act), style_of(game)).rule == "Rule 14.2."
