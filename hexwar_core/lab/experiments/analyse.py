"""`analyse`: how a design plays out, for one game or for several side by side."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from hexwar_core.errors import HexwarError
from hexwar_core.lab.reports.analysis import Analysis
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.reports.wording import changes_by_game
from hexwar_core.lab.runner.options import StudyKeywords, run_options, setup_of, several
from hexwar_core.lab.runner.study import run_study
from hexwar_core.lab.runner.study_arm import Arm, check_sides
from hexwar_core.lab.stats.course import course_of
from hexwar_core.match.setup import GameSpec, Words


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
    run, setups = run_options(analyse, keywords), [setup_of(g, keywords) for g in several(games)]
    arms = [Arm.of(setup, setup.load(), surveyed=True) for setup in setups]
    if not arms or len({arm.key for arm in arms}) < len(arms):
        raise HexwarError("Name one game or more, and each only once.")
    check_sides(setups[0].bots, (arm.game for arm in arms))
    study, courses = run_study(arms, seed, [n], run), []
    for arm, sample in zip(arms, study.samples, strict=True):
        if sample.tallies:
            rules = {info.id: info.title for info in reversed(arm.game._rulebook.in_force)}
            first_turn = arm.game.scenario(arm.scenario).first_turn
            courses.append(course_of(sample, arm.scenario, first_turn, dict(sorted(rules.items()))))
    first = setups[0]
    words: Words = ["analyse", *(setup.name for setup in setups), "-n", str(n)]
    words += [*first.game_flags(), *first.player_flags()]
    is_shared = all(replace(setup, source=first.source) == first for setup in setups)
    changes = changes_by_game([arm.game for arm in arms])
    return Analysis(
        games=courses,
        bots={arm.game.name: arm.bot_names for arm in arms},
        **shared_fields(study, changes, words if is_shared else [None]),
    )
