from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json, print_table, remark
from hexwar_core.errors import HexwarError
from hexwar_core.loader.offers import KINDS
from hexwar_core.loader.registry import Registry


def command(json: Json = False) -> None:
    """List the installed games."""
    registry, games = Registry(), []
    for message in registry.broken.values():
        remark(message)
    for game, _ in registry.games.values():
        try:
            offered = {kind: registry.offers(game).by_name(kind) for kind in KINDS}
        except HexwarError as error:
            remark(str(error))
            continue
        variants = list(offered["variant"])
        names = {"sides": list(game.sides), "scenarios": list(game.scenarios), "variants": variants}
        games.append({"name": game.name, "title": game.title, **names})
    if json:
        return print_json(games)
    rows = [[v if isinstance(v, str) else ", ".join(v) for v in game.values()] for game in games]
    return print_table(["Game", "Title", "Sides", "Scenarios", "Variants"], rows)
