"""Lists all that hexwar promises to keep: names, signatures, flags, JSON keys and games' words.

`python tests/surface/listing.py` adds what is new to the text files beside it. It drops no line, so
a removal or a change has to be made by hand, where a reviewer sees it.
"""

import ast
import inspect
import io
import json
import re
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

import typer
from pydantic import BaseModel

import hexwar_core as hexwar
from hexwar_core import api, testing
from hexwar_core.bots.lookup import named_bots
from hexwar_core.cli import app, main
from hexwar_core.plugin import hooks

HERE = Path(__file__).parent
DUEL, SKIRMISH = HERE.parent / "toys" / "duel.py", HERE.parent / "toys" / "skirmish"
GAMES = ("crusader_blocks", "crusader_scs", "falling_crescent", "khamsin", "rtw")


def _signature(function):
    """Without annotations, and with a line for each argument that goes only by its name."""
    parameters = inspect.signature(function).parameters.values()
    bare = [
        p.replace(annotation=p.empty) for p in parameters if p.name != "self" and p.name[0] != "_"
    ]
    named = [each for each in bare if each.kind is each.KEYWORD_ONLY]
    lines = [str(inspect.Signature([each for each in bare if each not in named]))]
    lines[0] += " async" * inspect.iscoroutinefunction(inspect.unwrap(function))
    lines += [f"(..., {each})" for each in named]
    return [re.sub(r"<(function|class|[\w.]+ object) .*?>(?=[,)])", "...", line) for line in lines]


def _attributes(cls):
    """Those that its body declares, and those that its methods set."""
    (source,) = ast.parse(dedent(inspect.getsource(cls))).body
    yield from (line.target.id for line in source.body if isinstance(line, ast.AnnAssign))
    for node in ast.walk(source):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield name


def _members(cls):
    ours = [each for each in cls.__mro__ if each.__module__.startswith("hexwar_core")]
    if issubclass(cls, BaseModel):
        yield from (f".{name}" for name in cls.model_fields)
        return
    if cls is not api.Bot and any({"__init__", "__new__"} & set(vars(each)) for each in ours):
        yield from _signature(cls)
    for name in {name for each in ours for name in (*vars(each), *_attributes(each))}:
        if not name.startswith("_"):
            method = inspect.isfunction(value := getattr(cls, name, None)) or inspect.ismethod(
                value
            )
            yield from (f".{name}{line}" for line in (_signature(value) if method else [""]))


def names():
    for prefix, module in (("hexwar", hexwar), ("api", api), ("api.stock", api.stock)):
        for name in module.__all__:
            value, title = getattr(module, name), f"{prefix}.{name}"
            if module is api and name in hexwar.__all__:
                assert value is getattr(hexwar, name)
                yield f"{title} is hexwar.{name}"
            elif inspect.isfunction(value):
                yield from (title + line for line in _signature(value))
            else:
                yield title
                if inspect.isclass(value):
                    yield from (title + member for member in _members(value))
    for name, value in vars(hooks).items():
        if name.startswith("hexwar_"):
            yield from (f"hook {name}{line}" for line in _signature(value))
    for name, value in vars(testing).items():
        if "fixture" in type(value).__name__.lower() or hasattr(value, "_pytestfixturefunction"):
            yield f"pytest fixture {name}"


def environments():
    from hexwar_core.adapters.aec import SidesEnv
    from hexwar_core.adapters.solo import OneSideEnv

    for title, cls in (("hexwar.env()", SidesEnv), ("hexwar.gym_env()", OneSideEnv)):
        yield from (title + member for member in _members(cls) if member.startswith("."))


def commands(command=None, words="hexwar"):
    command = command or typer.main.get_command(app)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield " ".join(
        [words, *(a.name.upper() if a.required else f"[{a.name.upper()}]" for a in arguments)]
    )
    for option in (each for each in command.params if each not in arguments):
        value = "" if option.is_flag else " VALUE" + "..." * option.multiple
        default = f", by default {option.default}" if value and option.default is not None else ""
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{words} {flag}{value}{default}{', required' * option.required}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{words} {name}")


def _run(*words):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), suppress(SystemExit):
        main([*map(str, words), "--json"])
    assert out.getvalue(), err.getvalue()
    return json.loads(out.getvalue())


# The keys of these tables are a game's or a user's own words.
_TABLES = {
    "scores", "wins", "levels", "metrics", "bots", "options", "outcomes", "terrain", "by_side",
    "forfeits", "rows", "not_applicable", "no_rule", "variants", "fixed", "table",
    "closed_forms", "nearest",
}  # fmt: skip


def _keys(value, path, name=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            key = "*" if name in _TABLES else key
            yield f"{path}.{key}"
            yield from _keys(
                item, f"{path}.{key}", name if key == "*" and name in ("bots", "table") else key
            )


_TILED = {
    "type": "map", "orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd",
    "width": 2, "height": 1, "tilewidth": 32, "tileheight": 28, "hexsidelength": 16,
    "tilesets": [{"firstgid": 1, "name": "land", "tiles": [{"id": 0, "type": "clear"}]}],
    "layers": [{"type": "tilelayer", "name": "terrain", "width": 2, "height": 1, "data": [1, 1]}],
}  # fmt: skip


def json_keys():
    batch = ["-n", 20, "--workers", 1]
    recorded = ["game.jsonl", "--game", SKIRMISH]
    attack = [SKIRMISH, "--attack", 4, "--defend", 2]
    runs = [
        ("games", []),
        ("info", [SKIRMISH]),
        ("info", [SKIRMISH, "--export", "data"]),
        ("rules", [SKIRMISH]),
        ("play", [SKIRMISH, "--seed", 5, "--record", "game.jsonl"]),
        ("replay", [*recorded, "--verify"]),
        ("replay", [*recorded, "--test", "test_it.py"]),
        ("why", [*recorded, "--at", 0, "select Guard; move 0302"]),
        ("map", [SKIRMISH, "--out", "map.svg"]),
        ("map", [SKIRMISH, "--check"]),
        ("import", ["map", "land.tmj", "--out", "land"]),
        ("new", ["mygame"]),
        ("check", [DUEL, "-n", 1, "--workers", 1]),
        ("odds", attack),
        ("odds", [*attack, "--table", "--goal", "D", "--free", "shift", "--repeat"]),
        ("combat", [DUEL]),
        ("simulate", [DUEL, *batch, "--set", "crash_on=6", "--out", "study"]),
        ("compare", [DUEL, *batch, "--variant", "bonus=9", "--confirm-with", "random"]),
        ("sweep", [DUEL, *batch, "--vary", "bonus=-1,1", "--vary", "boost=0,1"]),
        ("tournament", [DUEL, *batch, "--bots", "heuristic", "random"]),
    ]
    with TemporaryDirectory() as folder, chdir(folder):
        Path("land.tmj").write_text(json.dumps(_TILED))
        found = [key for name, words in runs for key in _keys(_run(name, *words), f"{name} ")]
    view = hexwar.load(SKIRMISH).start(seed=1).view("red")
    return [*found, *(f"View.to_dict() .{key}" for key in view.to_dict())]


def games():
    for name in GAMES:
        game = hexwar.load(name)
        words = {
            "side": game.sides,
            "scenario": game.scenarios,
            "variant": game._named_variants,
            "bot": named_bots(game),
            "option": [f"{key}, by default {json.dumps(v)}" for key, v in game.settings.items()],
            "rule": [rule["id"] for rule in _run("rules", name)],
        }
        yield from (f"{name} {kind} {word}" for kind, found in words.items() for word in found)


LISTS = {"names": names, "commands": commands, "json": json_keys, "games": games}
if find_spec("pettingzoo"):
    LISTS["environments"] = environments


def listed(name):
    path = HERE / f"{name}.txt"
    return set(path.read_text(encoding="utf-8").splitlines()) if path.exists() else set()


if __name__ == "__main__":
    for name, find in LISTS.items():
        old, today = listed(name), set(find())
        text = "".join(f"{line}\n" for line in sorted(old | today))
        (HERE / f"{name}.txt").write_text(text, encoding="utf-8")
        for line in sorted(old - today):
            print(f"{name}.txt lists what is gone: {line}", file=sys.stderr)
