from hexwar_core.cli.output import print_json, print_table, remark
from hexwar_core.cli.shared import Json
from hexwar_core.errors import HexwarError


def command(json: Json = False) -> None:
    """List the installed games."""
    from hexwar_core.plugin.registry import Registry

    registry = Registry()
    games = []
    for game in registry.installed():
        try:
            variants = list(registry.variants(game.name))
        except HexwarError as error:
            registry.broken[game.name] = str(error)
            continue
        names = {"sides": list(game.sides), "scenarios": list(game.scenarios), "variants": variants}
        games.append({"name": game.name, "title": game.title, **names})
    for name, cause in registry.broken.items():
        remark(f'The plugin "{name}" is broken: {cause}')
    if json:
        return print_json(games)
    rows = [[v if isinstance(v, str) else ", ".join(v) for v in game.values()] for game in games]
    return print_table(["Game", "Title", "Sides", "Scenarios", "Variants"], rows)
