from hexwar_core.cli.batch import Games, Html, check_page, installed, recipe, show
from hexwar_core.cli.flags import Data, Json, Settings, Variants


def command(
    games: Games = None,
    variant: Variants = None,
    settings: Settings = None,
    data: Data = None,
    html: Html = None,
    json: Json = False,
) -> None:
    """Set combat systems side by side: exact losses and the chance of taking a hex, by ratio."""
    from hexwar_core.lab.odds.combat_systems import combat

    check_page(html)
    setups = [recipe(name, variant, settings, None) for name in games or installed()]
    show(combat(setups, data=data), json, html)
