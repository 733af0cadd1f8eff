from dataclasses import replace

from hexwar_core.cli.batch import check_page, show
from hexwar_core.cli.flags import GameFlags, Games, Html, Json
from hexwar_core.lab.odds.combat_systems import combat


def command(
    games: Games = None, *, rules: GameFlags, html: Html = None, json: Json = False
) -> None:
    """Stage the same fight under each combat system: in the open, in cover and surrounded."""
    check_page(html)
    show(combat(replace(rules, data=None).setups(games), data=rules.data), json, html)
