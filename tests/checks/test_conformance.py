"""Each conformance check fails on a game that is broken in just that way."""

from fractions import Fraction
from itertools import count
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core.api import Dice, EventType, InOrder, Repeat, Var, rule
from toys import RACE, SKIRMISH, race, race_with
from toys.race import DASH, WALK

NOTE, SAID = Var("note", 0), EventType("said", "{what}")


def pace(game, offers=(WALK, DASH)):
    return game.choose("hare", "pace", lambda: offers)


def running(*steps, **changes):
    return race_with(sequence=InOrder(race.line_up, *steps, race.judge), **changes)


async def ask(game):
    await pace(game)


async def crash(game):
    await pace(game)
    raise KeyError("oops")


async def dead_end(game):
    await pace(game)
    await pace(game, [])


async def for_ever(game):
    await pace(game)
    return True


async def twice_offered(game):
    await pace(game, [WALK, WALK])


async def loaded_die(game):
    class Short(Dice):
        def odds(self):
            return {1: Fraction(1, 2), 2: Fraction(1, 3)}

    await game.roll(Short({1: 1, 2: 1}), "luck")


async def own_memory(game, calls=count(1)):  # noqa: B008
    game[NOTE] = next(calls)
    await pace(game)
    await pace(game)


async def unpicklable(game):
    class Local(str):
        pass

    game.emit(SAID, None, what=Local("hello"))
    await pace(game)


async def own_luck(game, calls=count(1)):  # noqa: B008
    await pace(game)
    game.emit(SAID, None, what=next(calls))


def miscited(game):
    game.emit(SAID, "99", what="hello")


BROKEN = [
    ("no crash", lambda: running(crash), "KeyError: 'oops'", ""),
    ("no dead end", lambda: running(dead_end), 'no legal answer to "pace"', ""),
    ("games end", lambda: running(Repeat(for_ever)), "not ended after 50", ""),
    ("games end", lambda: running(Repeat(lambda game: True)), "loops without asking", ""),
    ("invariants", lambda: running(ask, invariants=lambda game: ["Too wet"]), "Too wet", ""),
    ("clone", lambda: running(own_memory), "a clone differs", "pickle undo views record"),
    ("undo", lambda: running(own_memory), "after undoing", "pickle clone views record"),
    ("pickle", lambda: running(unpicklable), "Local", ""),
    ("unique action texts", lambda: running(twice_offered), '"walk" is offered 2 times', ""),
    ("views", lambda: running(ask, status=lambda game: {"odd": {1}}), "not JSON", ""),
    ("record", lambda: running(own_luck), "the record has events", ""),
    ("chance sums to 1", lambda: running(loaded_die), "1/2, 1/3", ""),
    ("citations", lambda: running(miscited), "not in the ledger", ""),
]


@pytest.mark.parametrize(("name", "game", "detail", "knock_on"), BROKEN, ids=[b[0] for b in BROKEN])
def test_a_check_fails_on_a_game_that_breaks_it(name, game, detail, knock_on):
    report = hexwar.check(game(), 2, workers=1, limit=50)
    failed = {check.name: check.detail for check in report.checks if not check.passed}
    assert not report.passed and detail in failed[name] and "sprint, seed 1" in failed[name]
    assert failed.keys() <= {name, "secrets", *knock_on.split()}


def test_a_sound_game_passes_with_every_check_tried_on_any_number_of_workers(skirmish):
    report = hexwar.check(skirmish, 4, workers=1)
    assert report.passed and report == hexwar.check(SKIRMISH, 4, workers=2)
    tried = {check.name for check in report.checks if check.detail.startswith("tried")}
    assert tried >= {name for name, *_ in BROKEN} - {"invariants"}


def test_rules_that_never_fired_are_listed_in_order_without_failing():
    unused = rule("10", "Nothing calls this")(lambda game: 1)
    idle = rule("9", "This changes nothing", idle=1)(lambda game: 1)
    useful = rule("8", "This has an effect", idle=1)(lambda game: 2)
    sequence = InOrder(idle, useful, race.hexwar_game().sequence)
    report = hexwar.check(race_with(unused, idle, useful, sequence=sequence), 2, workers=1)
    assert (report.passed, report.never_fired) == (True, ["9", "10"])


def test_the_command_exits_with_1_and_names_the_line(cli):
    Path("bad.py").write_text(
        Path(RACE).read_text().replace("    here = ", "    1 / 0\n    here = ")
    )
    run = cli("check", "bad.py", "-n", 2, "--workers", 1)
    assert run.status == 1 and "FAILED" in run.out and "ZeroDivisionError" in run.out
    assert "bad.py, line" in cli("check", "bad.py", "-n", 1, "--workers", 1, "--json").out


def test_a_bot_that_does_not_repeat_its_game_fails_the_record():
    made = []

    class Fickle:
        def begin(self, side, seed):
            self.place = -(side in made)
            made.append(side)

        def choose(self, view, actions):
            return actions[self.place]

    report = hexwar.check("crusader_blocks", 1, scenario="small", bots=Fickle, workers=1)
    assert [check.name for check in report.checks if not check.passed] == ["record"]
