"""An mkdocs hook: maps, rule ledgers and a chart are made from the games, so they cannot drift."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.structure.files import File

import hexwar_core as hexwar
from hexwar_core import api
from hexwar_core.cli.commands.map import set_up_picture
from hexwar_core.loader.registry import Registry
from hexwar_core.plugin.ledger import ledger, ledger_page
from hexwar_core.plugin.patches import written
from hexwar_core.plugin.shared_rules import SHARED
from hexwar_core.rules.parts import SLOTS

SHARED_RULES_INTRODUCTION = (
    "These are the functions of `hexwar_core.api.stock` that a game can [override](writing.md) and "
    "a variant can [patch](variants.md#change-a-rule-in-python). A game's overrides of one slot's "
    "rules are its part for that slot."
)


def shared_rules_page():
    lines = ["# Every shared rule", "", SHARED_RULES_INTRODUCTION, ""]
    for slot in (*SLOTS, ""):
        lines += [f"## The slot `{slot}`" if slot else "## Rules that are never lent", ""]
        lines += ["| Id | Function | By default | Notes |", "|---|---|---|---|"]
        for info in (each for each in SHARED if each.slot == slot):
            notes = " ".join(info.function.__doc__.split())
            lines.append(f"| `{info.id}` | `{written(info)}` | {info.title} | {notes} |")
        lines.append("")
    return "\n".join(lines)


def combat_chart():
    """The first chart of `hexwar combat --html`, for every installed game."""
    with TemporaryDirectory() as folder:
        hexwar.combat(Registry().names()).to_html(page := Path(folder, "combat.html"))
        return re.search("<svg.*?</svg>", page.read_text(encoding="utf-8"), re.DOTALL)[0]


def on_files(files, config):
    files.append(File.generated(config, "shared_rules.md", content=shared_rules_page()))
    files.append(File.generated(config, "combat.svg", content=combat_chart()))
    for definition in Registry().installed():
        page = f"games/{definition.name}"
        if files.get_file_from_path(f"{page}.md") is not None:
            game = hexwar.load(definition.name)
            files.append(File.generated(config, f"{page}.svg", content=set_up_picture(game)))
            rules = ledger_page(game, ledger(game))
            files.append(File.generated(config, f"{page}_rules.md", content=rules))
    return files


def on_page_markdown(markdown, page, config, files):
    if page.file.src_uri == "api.md":
        return f"{markdown}\n::: hexwar_core\n    options:\n      members: {hexwar.__all__}\n"
    if page.file.src_uri == "authoring-api.md":
        names = [name for name in api.__all__ if name not in hexwar.__all__]
        return f"{markdown}\n::: hexwar_core.api\n    options:\n      members: {names}\n"
    rules = page.file.src_uri.removesuffix(".md") + "_rules.md"
    if files.get_file_from_path(rules) is None:
        return markdown
    link = rules.rpartition("/")[2]
    return f"{markdown}\n\n## Every rule\n\n[The ledger]({link}) lists all this game's rules.\n"


def on_page_content(html, page, config, files):
    """Drop each module's own docstring, since the hand-written top of its page says the same."""
    if page.file.src_uri not in ("api.md", "authoring-api.md"):
        return html
    docstring = r'(<div class="doc doc-contents first">).*?(<div class="doc doc-children">)'
    return re.sub(docstring, r"\1\2", html, count=1, flags=re.DOTALL)
