from dataclasses import replace

from hexwar_core.cli.batch import check_page, show
from hexwar_core.cli.flags import GameFlags, Games, Html, Json
from hexwar_core.lab.odds.combat_systems import combat
from hexwar_core.loader.registry import Registry


def command(
    games: Games = None,
    *,
    rules: GameFlags,
    html: Html = None,
    json: Json = False,
) -> None:
    """Stage the same fight under each combat system: in the open, in cover and surrounded."""
    check_page(html)
    setups = [replace(rules, data=None).setup(name) for name in games or Registry().names()]
    show(combat(setups, data=rules.data), json, html)
