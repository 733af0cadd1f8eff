from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json, print_table, remark


def command(json: Json = False) -> None:
    """List the installed games."""
    from hexwar_core.plugin.listing import installed_games

    games, broken = installed_games()
    for name, cause in broken.items():
        remark(f'The plugin "{name}" is broken: {cause}')
    if json:
        return print_json(games)
    rows = [[v if isinstance(v, str) else ", ".join(v) for v in game.values()] for game in games]
    return print_table(["Game", "Title", "Sides", "Scenarios", "Variants"], rows)
