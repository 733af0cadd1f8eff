from typing import Any

from hexwar_core.cli.flags import Json
from hexwar_core.cli.output import print_json, print_table, remark
from hexwar_core.errors import HexwarError
from hexwar_core.loader.installed import Plugin
from hexwar_core.loader.offers import KINDS
from hexwar_core.loader.registry import Registry


def command(json: Json = False) -> None:
    """List the installed plugins, and what each adds."""
    registry = Registry()
    plugins = [_describe(plugin, registry) for plugin in registry.plugins]
    for problem in dict.fromkeys(problem for each in plugins for problem in each["problems"]):
        remark(problem)
    if json:
        return print_json(plugins)
    rows = [[*list(each.values())[:4], _in_words(each["adds"])] for each in plugins]
    return print_table(["Plugin", "Distribution", "Version", "Status", "Adds"], rows)


def _describe(plugin: Plugin, registry: Registry) -> dict[str, Any]:
    own = [name for name, code in registry.owners.items() if code is plugin.code]
    problems = [text for name, text in registry.broken.items() if name in (plugin.name, *own)]
    donors = [donor for donor, code in registry.donors.values() if code is plugin.code]
    adds: dict[str, dict[str, list[str]]] = {
        "games": {name: [] for name in own if name in registry.games},
        **{f"{kind}s": {} for kind in KINDS},
        "parts": {donor.name: [part.slot for part in donor.parts] for donor in donors},
        "wrappers": {hook: [] for hook in registry.wrapped_by(plugin)},
    }
    for game, _ in registry.games.values() if plugin.code else ():
        try:
            for kind in KINDS:
                for name in registry.offers(game).names_from(plugin.code, kind):
                    adds[f"{kind}s"].setdefault(name, []).append(game.name)
                    registry.offers(game).by_name(kind)  # refuses a clash
        except HexwarError as error:
            problems.append(str(error))
    about = {"name": plugin.name, "distribution": plugin.distribution, "version": plugin.version}
    status = "off" if plugin.is_skipped else "broken" if problems else "on"
    return {**about, "status": status, "problems": problems, "adds": adds}


def _in_words(adds: dict[str, dict[str, list[str]]]) -> str:
    lines: dict[str, list[str]] = {}
    for kind, added in adds.items():
        for name, users in added.items():
            whose = f" for {', '.join(users)}" if users not in ([], list(adds["games"])) else ""
            lines.setdefault(kind + whose, []).append(name)
    return "\n".join(f"{label}: {', '.join(names)}" for label, names in lines.items())
