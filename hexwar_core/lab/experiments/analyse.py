"""`analyse`: how a design plays out, for one game or for several side by side."""

from collections.abc import Iterable
from typing import Unpack

from hexwar_core.errors import HexwarError
from hexwar_core.lab.reports.analysis import Analysis
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.results import command_words
from hexwar_core.lab.runner.options import RunOptions, StudyKeywords, several
from hexwar_core.lab.runner.study import run_study
from hexwar_core.lab.runner.study_arm import Arm, check_sides
from hexwar_core.lab.stats.course import course_of
from hexwar_core.match.setup import GameSpec


def analyse(
    games: GameSpec | Iterable[GameSpec],
    n: int = 100,
    *,
    seed: int = 1,
    **keywords: Unpack[StudyKeywords],
) -> Analysis:
    """Play each game `n` times, and say when it is decided, how busy it is and what never matters.

    The arguments that are not listed here are those of `simulate`, but for `metrics`.

    Args:
        games: A game or several: loaded, or by name or path.
        n: How many times each is played.
    """
    run = RunOptions.of(analyse, keywords)
    setups = list(map(run.setup, several(games)))
    arms = [Arm(setup, setup.load(), surveyed=True) for setup in setups]
    if not arms or len({arm.key for arm in arms}) < len(arms):
        raise HexwarError("Name one game or more, and each only once.")
    check_sides(setups[0].bots, (arm.game for arm in arms))
    study, courses = run_study(arms, seed, [n], run), []
    for arm, sample in zip(arms, study.samples, strict=True):
        if sample.tallies:
            rules = {info.id: info.title for info in reversed(arm.game._rulebook.in_force)}
            first_turn = arm.game.scenario(arm.scenario).first_turn
            courses.append(course_of(sample, arm.scenario, first_turn, dict(sorted(rules.items()))))
    shared = shared_fields(study, [arm.game for arm in arms], command_words("analyse", setups, n=n))
    return Analysis(games=courses, bots={arm.game.name: arm.bot_names for arm in arms}, **shared)
