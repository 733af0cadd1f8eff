"""From the games and variants that a person named to the arms of a comparison."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product
from pathlib import Path
from typing import Any, TypeAlias

from hexwar_core.bots.lookup import BotSpec, bot_name
from hexwar_core.errors import HexwarError, NotApplicable, unknown
from hexwar_core.lab.experiments.jitter import jittered
from hexwar_core.lab.metrics import WIN_SHARE, MetricSpec, metric_names
from hexwar_core.lab.reports.wording import what_differs
from hexwar_core.lab.runner.rule_usage import RuleUsage
from hexwar_core.lab.runner.study_arm import Arm, check_sides
from hexwar_core.lab.stats.differences import OTHER_BOT, OTHER_DATA, Contrast
from hexwar_core.lab.stats.samples import BASELINE, ArmKey
from hexwar_core.loader.registry import Registry
from hexwar_core.loader.stand_ins import is_stand_in
from hexwar_core.match.setup import Setup, VariantSpec, setting_text
from hexwar_core.plugin.game import Game
from hexwar_core.plugin.options import STANDARD_OPTIONS, flatten
from hexwar_core.plugin.variants import Variant, cell_edit, parse_setting

ArmSpec: TypeAlias = VariantSpec | Mapping[str, Any] | Sequence[VariantSpec]
"""A variant as `load` takes it, a dict of options, or several variants to be played together."""

_FILES = (".toml", ".py")


def named_variants(specs: Iterable[ArmSpec]) -> dict[str, tuple[VariantSpec, ...]]:
    """The variants that each arm plays together, by the arm's name."""
    variants: dict[str, tuple[VariantSpec, ...]] = {}
    for parts in map(parts_of, specs):
        name = ",".join(map(_name, parts))
        if name in (*variants, BASELINE):
            raise HexwarError(f'Two arms are called "{name}". Each needs a name of its own.')
        variants[name] = parts
    if not variants or not all(variants.values()):
        raise HexwarError("Name a variant to compare, as in --variant combat.shift=1.")
    return variants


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
    is_file = Path(part).suffix.lower() in _FILES and not is_stand_in(part)
    return Variant.from_file(part) if is_file else str(part)


def _name(part: VariantSpec) -> str:
    opened = _opened(part)
    return opened if isinstance(opened, str) else opened.name


def _foreign(part: VariantSpec, game: Game) -> bool:
    """Whether a variant is of a kind that only another game could take."""
    opened = _opened(part)
    if isinstance(opened, Variant):
        return opened.game not in (None, game.name)
    if opened in game._named_variants or is_stand_in(part):
        return False
    if "=" not in opened:
        return True
    key, value = parse_setting(opened)
    if key == "off":
        return all(value.partition(":")[0] != info.id for info in game._rulebook.every)
    if edit := cell_edit(key, value):
        return edit.file not in game._data.files
    return key not in (*game.settings, *STANDARD_OPTIONS)


def is_same_game(one: Game, other: Game) -> bool:
    """Whether two loadings of a game have the same options, data and code."""
    ours, theirs = (
        (game.settings, game.fingerprint, [v.name for v in game.variants if v.patches or v.off])
        for game in (one, other)
    )
    return ours == theirs


@dataclass
class Design:
    """The arms and the contrasts of a comparison, built up game by game.

    Attributes:
        stored: The games and variants of the study that is being opened again, if one is.
    """

    variants: Mapping[str, tuple[VariantSpec, ...]]
    metrics: Mapping[str, MetricSpec]
    stored: Container[tuple[str, str]] = ()
    arms: dict[ArmKey, Arm] = field(default_factory=dict)
    contrasts: list[Contrast] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_games(self, setups: Sequence[Setup]) -> None:
        loaded = [self._load(setup, alone=len(setups) == 1) for setup in setups]
        games = [game for game in loaded if game is not None]
        named = [(game.name, s.name) for s, game in zip(setups, loaded, strict=True) if game]
        for (name, one), (other_name, other) in combinations(named, 2):
            if name == other_name:
                raise HexwarError(
                    f'{one} and {other} are both the game "{name}", and a report tells games '
                    "apart by name. Run the comparison once for each, or rename one."
                )
        for setup, game in zip(setups, loaded, strict=True):
            if game is None:
                definition, _ = Registry().find(setup.source)
                metrics = [*metric_names(definition.sides), *self.metrics]
                keys = (ArmKey(definition.name, name) for name in self.variants)
                self.contrasts += [Contrast(key, metrics) for key in keys]
                continue
            baseline = Arm(setup, game, self.metrics)
            for name in self.variants:
                try:
                    self._add_variant(setup, baseline, name, games)
                except NotApplicable as error:
                    self.contrasts.append(Contrast(ArmKey(game.name, name), baseline.metric_names))
                    self.notes.append(str(error))
        check_sides(setups[0].bots, [*games, *(arm.game for arm in self.arms.values())])

    def _load(self, setup: Setup, alone: bool) -> Game | None:
        try:
            return setup.load()
        except NotApplicable as error:
            if alone:
                raise
            self.notes.append(str(error))
            return None

    def _add_variant(self, setup: Setup, baseline: Arm, name: str, games: Sequence[Game]) -> None:
        game, parts = baseline.game, self.variants[name]
        for part in parts:
            if _foreign(part, game) and not all(_foreign(part, other) for other in games):
                raise NotApplicable(f'"{_name(part)}" is not a variant of {game.name}.')
        setup = replace(setup, scenario=baseline.setup.scenario).plus(parts)
        changed = setup.load()
        if is_same_game(game, changed) and (game.name, name) not in self.stored:
            raise NotApplicable(f'In {game.name}, "{name}" is the baseline: it changes nothing.')
        usage = RuleUsage.between(game, changed)
        arm = Arm(setup, changed, self.metrics, name, usage=usage)
        self.arms |= {baseline.key: baseline, arm.key: arm}
        shared = [metric for metric in baseline.metric_names if metric in arm.metric_names]
        has_rules = usage is not None and usage.has_rules
        self.contrasts.append(Contrast(arm.key, shared, has_rules, what_differs(game, changed)))

    def require_metric(self, name: str) -> None:
        for contrast in (each for each in self.contrasts if each.arm in self.arms):
            if name not in (known := [WIN_SHARE, *contrast.metrics]):
                raise HexwarError(unknown("metric", name, known, contrast.arm.game))

    def add_repeats(self, draws: int, judges: Sequence[BotSpec], data: str | Path | None) -> None:
        """Each game's arms again: with perturbed counters, other players and other data."""
        for game in dict.fromkeys(key.game for key in self.arms):
            own = [arm for arm in self.arms.values() if arm.game.name == game]
            variants = [jittered([arm.game for arm in own], n + 1) for n in range(draws)]
            if variants and not any(variants):
                self.notes.append(f"{game} has no reconstructed counter values to jitter.")
            for variant in filter(None, variants):
                for arm in own:
                    setup = arm.setup.plus([variant])
                    self._repeat(arm, variant.name, setup, setup.load())
            for arm in own if data else ():
                setup = replace(arm.setup, variants=(f"{Path(str(data))}/", *arm.setup.variants))
                if is_same_game(arm.game, other := setup.load()) and arm.variant == BASELINE:
                    raise HexwarError(f"{data} holds the same data as {game} has already.")
                self._repeat(arm, OTHER_DATA + Path(str(data)).resolve().name, setup, other)
            for bot, arm in product(judges, own):
                # The same players on the same seeds would confirm anything.
                if set(arm.bot_names.values()) == {name := bot_name(bot)}:
                    raise HexwarError(f"{name} plays every side already. Confirm with another bot.")
                self._repeat(arm, OTHER_BOT + name, replace(arm.setup, bots=bot), arm.game)

    def _repeat(self, original: Arm, name: str, setup: Setup, game: Game) -> None:
        arm = replace(original, repeat=name, setup=setup, game=game)
        if self.arms.setdefault(arm.key, arm) is not arm:
            raise HexwarError(f'Two repeats are called "{name}". Each needs a name of its own.')
        self.contrasts += [replace(c, arm=arm.key) for c in self.contrasts if c.arm == original.key]

    @property
    def baselines(self) -> list[Game]:
        return [arm.game for key, arm in self.arms.items() if key == (key.game, BASELINE, "")]
