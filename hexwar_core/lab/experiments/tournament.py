"""`tournament`: every pair of bots, on both sides of the same seeds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Unpack

from hexwar_core.bots.lookup import BotSpec, bot_name
from hexwar_core.errors import HexwarError
from hexwar_core.lab.reports.study import shared_fields
from hexwar_core.lab.reports.tournament import Tournament
from hexwar_core.lab.reports.wording import players
from hexwar_core.lab.results import command_words
from hexwar_core.lab.runner.options import RunOptions, TournamentKeywords
from hexwar_core.lab.runner.study import run_study
from hexwar_core.lab.runner.study_arm import Arm
from hexwar_core.lab.stats.intervals import share_of_alpha
from hexwar_core.lab.stats.ratings import cpu_seconds, pairing, rating
from hexwar_core.match.setup import GameSpec, Setup, code_word
from hexwar_core.plugin.game import Game


def tournament(
    game: GameSpec,
    bots: Iterable[BotSpec],
    n: int = 100,
    *,
    seed: int = 1,
    **keywords: Unpack[TournamentKeywords],
) -> Tournament:
    """Play every pair of bots on both sides of the same seeds, and rate them.

    The arguments that are not listed here are those of `simulate`, but for `metrics`.

    Args:
        game: A loaded game, or its name or path.
        bots: Two or more, each as for `play`. A bot plays all the sides of its team.
        n: How many seeds. Each pair plays each seed once on each side.
    """
    run = RunOptions.of(tournament, keywords, TournamentKeywords)
    setup, entrants = run.setup(game), _entrants(bots)
    arms = list(_arms(setup, run.load(game), entrants))
    study = run_study(arms, seed, [n], run)
    pairs = list(combinations(entrants, 2))
    ratings = [rating(study.samples, bot) for bot in entrants]
    words = [*command_words("tournament", [setup], n=n), "--bots"]
    shared = shared_fields(study, [arms[0].game], [*words, *map(code_word, entrants.values())])
    shared["failed"] -= sum(shared["forfeits"].values())
    if times := cpu_seconds(study.samples):
        spent = ", ".join(f"{bot} {time:.3f}" for bot, time in times.items())
        run.remark(f"CPU seconds for a game: {spent}.")
    return Tournament(
        game=arms[0].game.name,
        scenario=arms[0].scenario,
        n=n,
        ratings=sorted(ratings, key=lambda each: 1 if each.score is None else -each.score),
        pairs=[pairing(study.samples, *pair, share_of_alpha(len(pairs))) for pair in pairs],
        cpu_seconds=times,
        **shared,
    )


def _entrants(bots: Iterable[BotSpec]) -> dict[str, BotSpec]:
    """The bots by name. Two that differ but share a name are told apart by their place."""
    specs: list[BotSpec] = list(bots) if isinstance(bots, Iterable) else []
    if isinstance(bots, str | Mapping) or len(specs) < 2:
        raise HexwarError("A tournament needs a list of two bots or more, as in --bots A B.")
    if twice := [spec for spec in specs if specs.count(spec) > 1]:
        raise HexwarError(f'The bot "{bot_name(twice[0])}" is named twice.')
    names = list(map(bot_name, specs))
    return {
        name if names.count(name) == 1 else f"{name} #{place}": spec
        for place, (name, spec) in enumerate(zip(names, specs, strict=True), 1)
    }


def _arms(setup: Setup, game: Game, entrants: Mapping[str, BotSpec]) -> Iterator[Arm]:
    """For each two bots, each team against the rest, both ways round."""
    teams = list(dict.fromkeys(game.team(side)[0] for side in game.players))
    if len(teams) < 2:
        raise HexwarError(f"A tournament needs two opposed players, and {game.name} has one.")
    for first, second in combinations(entrants, 2):
        seatings = [
            {side: alone if side in game.team(team) else rest for side in game.players}
            for alone, rest in ((first, second), (second, first))
            for team in teams
        ]
        # With two teams, each seating has come up twice.
        distinct = {players({team: each[team] for team in teams}): each for each in seatings}
        for title, names in distinct.items():
            seated = replace(setup, bots={side: entrants[bot] for side, bot in names.items()})
            yield Arm(seated, game, variant=title, entrants=names)
