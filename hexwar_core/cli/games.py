from hexwar_core.cli.output import print_json, print_table, remark
from hexwar_core.cli.shared import Json


def command(json: Json = False) -> None:
    """List the installed games."""
    from hexwar_core.plugin.registry import Registry

    registry = Registry()
    for name, cause in registry.broken.items():
        remark(f'The plugin "{name}" failed to import: {cause}')
    games = [
        {
            "name": game.name,
            "title": game.title,
            "sides": list(game.sides),
            "scenarios": list(game.scenarios),
            "variants": list(registry.variants(game.name)),
        }
        for game in registry.installed()
    ]
    if json:
        return print_json(games)
    rows = [[v if isinstance(v, str) else ", ".join(v) for v in game.values()] for game in games]
    return print_table(["Game", "Title", "Sides", "Scenarios", "Variants"], rows)
