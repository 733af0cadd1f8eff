"""A study that another release of hexwar or of an installed game played."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from hexwar_core.bots.lookup import named_bots
from hexwar_core.lab.runner.study_arm import Arm, Row, Task

CHECKED = 20
"""How many of each arm's games must come out the same today before more are added to them."""


def upgraded(old: Mapping[str, Any], new: Mapping[str, Any], arm: Arm) -> dict[str, Any]:
    """An arm's stored identity, with today's values for all that an upgrade may have changed.

    Whatever still differs from `new`, the user has changed.
    """
    game, code = arm.game, old.get("code")
    if not isinstance(code, dict) or not isinstance(old.get("options"), dict):
        return dict(old)
    same = {**old, "versions": new["versions"]}
    if game._version is None or (
        old.get("versions") == new["versions"] and code.get("game") == new["code"]["game"]
    ):
        return same
    bots = [
        side for side, bot in arm.bots.items() if isinstance(bot, str) and bot in named_bots(game)
    ]
    variants = [v.name for v in game.variants if game._named_variants.get(v.name) is v]
    installed = {"game", *(f"bot {side}" for side in bots), *(f"variant {v}" for v in variants)}
    return same | {
        "fingerprint": new["fingerprint"],
        "options": {**new["options"], **old["options"]},
        "code": code | {name: digest for name, digest in new["code"].items() if name in installed},
    }


def sample(rows: Mapping[Task, Row], arms: Sequence[int]) -> list[Task]:
    """The games to play again: the first of each of these arms that reached an end."""
    ended = sorted(task for task, row in rows.items() if "error" not in row)
    return sorted(
        (task for arm in arms for task in [each for each in ended if each[0] == arm][:CHECKED]),
        key=lambda task: task[::-1],
    )
