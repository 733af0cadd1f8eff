"""A study's manifest, and whether a run is the study that it describes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from hexwar_core.data.text import read_bytes, refuse_newer, validate
from hexwar_core.errors import DataError
from hexwar_core.files.saving import readable
from hexwar_core.lab.runner.arm_code import installed_parts
from hexwar_core.lab.runner.study_arm import EVENTS, Arm, first_difference
from hexwar_core.match.setup import Setup
from hexwar_core.records.code_and_data import other_code

FORMAT, VERSION = "hexwar-study", 1

_OTHER_RELEASE = (
    "These games were played by another release of hexwar, of the game or of an add-on, whose "
    "rules, data or bots may differ from today's. To play them again, use a new folder."
)
_UNCHECKED = (
    "That release did not record the bots' time limit, code in a script, or imported modules, so "
    "a change to those cannot be seen."
)
_DOUBTFUL = "The code used by {} has changed too, through the upgrade or an edit."


class Seeds(BaseModel):
    first: int
    count: int = 0


class ArmIdentity(BaseModel):
    """What `Arm.identity` gives. Release 0.2.0 and earlier wrote none of those with defaults."""

    game: str
    variant: str
    repeat: str
    versions: dict[str, str]
    scenario: str
    fingerprint: str
    options: dict[str, Any]
    variants: list[str]
    bots: dict[str, str]
    metrics: list[str]
    code: dict[str, str]
    dependencies: dict[str, str] = {}
    user_data: str = ""
    bot_timeout: float | None = None
    add_ons: dict[str, str] = {}
    bot_seed: int | None = None
    sheets: list[str] = []


class Manifest(BaseModel):
    format: str
    version: int = Field(ge=1)
    seeds: Seeds
    arms: list[ArmIdentity]


def manifest_of(arms: Sequence[Arm], seed: int) -> Manifest:
    identities = [ArmIdentity(**_readable(arm.identity())) for arm in arms]
    return Manifest(format=FORMAT, version=VERSION, seeds=Seeds(first=seed), arms=identities)


def read_manifest(path: Path) -> Manifest:
    try:
        data = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise DataError(f"{path} is not the manifest of a study. Use a new folder.")
    refuse_newer(path, "the manifest of a study", data.get("version"), VERSION)
    return validate(Manifest, data, str(path))


def refuse_other_study(folder: Path, old: Manifest, new: Manifest, arms: Sequence[Arm]) -> None:
    """Refuse any difference from the stored study that an upgrade cannot have made."""
    changes = map(_users_change, old.arms, new.arms, arms)
    if found := first_difference(_outline(old), _outline(new)) or next(filter(None, changes), None):
        name, was, now = found
        raise DataError(
            f"{folder} holds a study with a different set-up: it has {name} "
            f"{json.dumps(was)}, and this run has {json.dumps(now)}. Use a new folder."
        )


def release_change(old: Manifest, new: Manifest) -> str:
    """The first thing that an upgrade has changed since the study began; empty if nothing has."""
    for was, now in zip(old.arms, new.arms, strict=True):
        if upgrade := _upgrade(was, now):
            return upgrade
        if was.dependencies != now.dependencies or was.code != now.code:
            if _game_changed(was, now):
                return other_code(now.game, was.add_ons)
            return "other code of hexwar"
    return ""


def _upgrade(old: ArmIdentity, new: ArmIdentity) -> str:
    was, now = old.versions | old.add_ons, new.versions | new.add_ons
    name = next((name for name in was if now.get(name, was[name]) != was[name]), "")
    return name and f"{name} {was[name]}, and this is {name} {now[name]}"


def release_warning(old: Manifest, new: Manifest, arms: Sequence[Arm]) -> str:
    """What a reader must know about a study that another release played."""
    doubtful = {
        name
        for was, now, arm in zip(old.arms, new.arms, arms, strict=True)
        for name, digest in was.dependencies.items()
        if digest != now.dependencies.get(name)
        and name not in ("hexwar", *installed_parts(arm.game, arm.bots, arm.metrics))
    }
    if doubtful:
        return f"{_OTHER_RELEASE} {_DOUBTFUL.format(', '.join(sorted(doubtful)))}"
    return _OTHER_RELEASE if old.arms[0].dependencies else f"{_OTHER_RELEASE} {_UNCHECKED}"


def _game_changed(old: ArmIdentity, new: ArmIdentity) -> bool:
    used = new.dependencies["game"]
    return old.code.get("game") != new.code["game"] or old.dependencies.get("game", used) != used


def _users_change(old: ArmIdentity, new: ArmIdentity, arm: Arm) -> tuple[str, Any, Any] | None:
    """The first difference that is left once today's values replace those an upgrade may change."""
    installed = arm.game._version is not None
    game_changed = installed and _game_changed(old, new)
    was = old.model_copy(deep=True)
    was.variant, was.versions, was.user_data = new.variant, new.versions, new.user_data
    was.dependencies["hexwar"], was.add_ons = new.dependencies["hexwar"], new.add_ons
    if not old.dependencies:
        was.dependencies, was.bot_timeout = new.dependencies, new.bot_timeout
    if not old.sheets and EVENTS not in new.sheets:
        was.sheets = new.sheets
    if game_changed:
        was.dependencies = new.dependencies  # the user's code may import the game's
    if game_changed or _upgrade(old, new):
        # A release may add options, remove them and change their defaults.
        given, former = Setup.of(arm.game).options, arm.game._definition.former_defaults.items()
        chosen = {k: v for k, v in old.options.items() if k in given or (k, v) not in former}
        was.options = {k: chosen.get(k, None if k in given else v) for k, v in new.options.items()}
        if installed:
            for name in new.code.keys() & installed_parts(arm.game, arm.bots, arm.metrics):
                was.code[name], was.dependencies[name] = new.code[name], new.dependencies[name]
            # A repeat's edits are made from the game's own data.
            if old.user_data == new.user_data or new.repeat:
                was.fingerprint = new.fingerprint
    return first_difference(was.model_dump(), new.model_dump())


def _outline(manifest: Manifest) -> dict[str, Any]:
    """What a study's arms are called. A lone arm is known by its setup, whatever its name."""
    arms = manifest.arms
    return {
        "the first seed": manifest.seeds.first,
        "games": list(dict.fromkeys(arm.game for arm in arms)),
        "variants": list(dict.fromkeys(arm.variant for arm in arms if len(arms) > 1)),
        "repeats": list(dict.fromkeys(arm.repeat for arm in arms)),
        "arms": len(arms),
    }


def _readable(value: Any) -> Any:
    if isinstance(value, dict):
        return {readable(key): _readable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_readable, value))
    return readable(value) if isinstance(value, str) else value
