"""From the games and variants that a person named to the arms of a comparison."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.bots.lookup import Bots, BotSpec, bot_name
from hexwar_core.errors import HexwarError, NotApplicable
from hexwar_core.lab.experiments.jitter import jittered
from hexwar_core.lab.metrics import MetricSpec, metric_names
from hexwar_core.lab.runner.rule_usage import Firings
from hexwar_core.lab.runner.study_arm import BASELINE, Arm, batch_bots, check_sides
from hexwar_core.match.setup import Setup, VariantSpec, setting_text
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.options import STANDARD_OPTIONS, flatten
from hexwar_core.plugin.registry import Registry
from hexwar_core.plugin.variants import Variant, parse_setting

ArmSpec: TypeAlias = VariantSpec | Mapping[str, Any] | Sequence[VariantSpec]
"""A variant as `load` takes it, a dict of options, or several variants to be played together."""

_FILES = (".toml", ".py")


@dataclass(frozen=True)
class Contrast:
    """One variant of one game, with the numbers of its two arms or the reason why it has none."""

    game: str
    variant: str
    metrics: Sequence[str]
    arms: tuple[int, int] | None = None
    reason: str = ""
    repeat: str = ""


def parts_of(spec: ArmSpec) -> tuple[VariantSpec, ...]:
    if isinstance(spec, Mapping):
        return tuple(f"{name}={setting_text(value)}" for name, value in flatten(spec).items())
    if isinstance(spec, str) and not Path(spec).is_file():
        return tuple(part.strip() for part in spec.split(",")) if "," in spec else (spec,)
    return (spec,) if isinstance(spec, str | Path | Variant) else tuple(spec)


def _opened(part: VariantSpec) -> str | Variant:
    """A file as its variant. A name or a setting stays text."""
    if isinstance(part, Variant):
        return part
    return Variant.from_file(part) if Path(part).suffix.lower() in _FILES else str(part)


def _name(part: VariantSpec) -> str:
    opened = _opened(part)
    return opened if isinstance(opened, str) else opened.name


def _foreign(part: VariantSpec, game: Game) -> bool:
    """Whether a variant is of a kind that only another game could take."""
    opened = _opened(part)
    if isinstance(opened, Variant):
        return opened.game not in (None, game.name)
    if opened in game._named_variants:
        return False
    if "=" not in opened:
        return True
    return parse_setting(opened)[0] not in (*game.settings, *STANDARD_OPTIONS)


@dataclass
class Design:
    """The arms and the contrasts of a comparison, built up game by game."""

    scenario: str | None
    metrics: Mapping[str, MetricSpec]
    timeout: float | None = None
    arms: list[tuple[Arm, Setup]] = field(default_factory=list)
    contrasts: list[Contrast] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add_games(self, recipes: Sequence[Setup], specs: Iterable[ArmSpec], bots: Bots) -> None:
        variants: dict[str, tuple[VariantSpec, ...]] = {}
        for parts in map(parts_of, specs):
            name = ",".join(map(_name, parts))
            if name in (*variants, BASELINE):
                raise HexwarError(f'Two arms are called "{name}". Each needs a name of its own.')
            variants[name] = parts
        if not variants or not all(variants.values()):
            raise HexwarError("Name a variant to compare, as in --variant combat.shift=1.")
        loaded = [self._baseline(recipe, alone=len(recipes) == 1) for recipe in recipes]
        games = [game for game in loaded if isinstance(game, Game)]
        if len({game.name for game in games}) < len(games):
            raise HexwarError("A game is named twice.")
        for recipe, game in zip(recipes, loaded, strict=True):
            if isinstance(game, Game):
                self._add_game(recipe, game, variants, bots, games)
                continue
            definition, _ = Registry().find(recipe.source)
            metrics = [*metric_names(definition.sides), *self.metrics]
            self.contrasts += [Contrast(definition.name, v, metrics, None, game) for v in variants]
        check_sides(bots, [*games, *(arm.game for arm, _ in self.arms)])

    @staticmethod
    def _baseline(recipe: Setup, alone: bool) -> Game | str:
        try:
            return recipe.load()
        except NotApplicable as error:
            if alone:
                raise
            return str(error)

    def _add_game(
        self,
        recipe: Setup,
        game: Game,
        variants: Mapping[str, tuple[VariantSpec, ...]],
        bots: Bots,
        every_game: Sequence[Game],
    ) -> None:
        baseline = Arm(
            game,
            game.scenario(self.scenario).name,
            batch_bots(game, bots),
            self.metrics,
            timeout=self.timeout,
        )
        first = len(self.arms)
        for name, parts in variants.items():
            contrast = Contrast(game.name, name, baseline.metric_names)
            try:
                for part in parts:
                    if _foreign(part, game) and not all(_foreign(part, g) for g in every_game):
                        raise NotApplicable(f'"{_name(part)}" is not a variant of {game.name}.')
                changed = recipe.plus(parts).load()
            except NotApplicable as error:
                self.contrasts.append(replace(contrast, reason=str(error)))
                continue
            if len(self.arms) == first:
                self.arms.append((baseline, recipe))
            both = [*metric_names([s for s in game.sides if s in changed.sides]), *self.metrics]
            self.contrasts.append(replace(contrast, metrics=both, arms=(first, len(self.arms))))
            arm = replace(baseline, game=changed, bots=batch_bots(changed, bots), variant=name)
            self.arms.append(
                (replace(arm, firings=Firings.between(game, changed)), recipe.plus(parts))
            )

    def check_judges(self, bots: Iterable[BotSpec]) -> None:
        """The same players on the same seeds would confirm anything."""
        for bot in bots:
            if any(
                set(map(bot_name, arm.bots.values())) == {bot_name(bot)} for arm, _ in self.arms
            ):
                raise HexwarError(
                    f"{bot_name(bot)} plays every side already. Confirm with another bot."
                )

    def add_repeats(self, draws: int, other_bots: Iterable[BotSpec]) -> None:
        """Each game's arms again: with perturbed counters, and with other players."""
        others = list(other_bots)
        for game in dict.fromkeys(arm.game.name for arm, _ in self.arms):
            own = {n: pair for n, pair in enumerate(self.arms) if pair[0].game.name == game}
            variants = [jittered([a.game for a, _ in own.values()], n + 1) for n in range(draws)]
            if variants and not any(variants):
                self.remarks.append(f"{game} has no reconstructed counter values to jitter.")
            for variant in filter(None, variants):
                recipes = {n: recipe.plus([variant]) for n, (_, recipe) in own.items()}
                arms = {n: (replace(own[n][0], game=r.load()), r) for n, r in recipes.items()}
                self._repeat(variant.name, arms)
            for bot in others:
                arms = {
                    n: (replace(a, bots=batch_bots(a.game, bot)), r) for n, (a, r) in own.items()
                }
                self._repeat(f"bot {bot_name(bot)}", arms)

    def _repeat(self, name: str, arms: Mapping[int, tuple[Arm, Setup]]) -> None:
        numbers = {old: len(self.arms) + place for place, old in enumerate(arms)}
        self.arms += [(replace(arm, repeat=name), recipe) for arm, recipe in arms.values()]
        self.contrasts += [
            replace(c, repeat=name, arms=(numbers[c.arms[0]], numbers[c.arms[1]]))
            for c in self.contrasts
            if c.arms and c.arms[0] in numbers
        ]
