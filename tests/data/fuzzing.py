"""A trial for each reader of input. It must return, or refuse with a `HexwarError`.

`test_fuzz.py` runs a few of each, and `benchmarks/fuzz.py` many.
"""

import csv
import json
import shutil
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache, cached_property
from io import BytesIO, StringIO
from pathlib import Path
from random import Random
from zipfile import ZipFile

from openpyxl import Workbook
from PIL import Image
from typer.main import get_command

import hexwar_core as hexwar
from data import mutating
from data import test_importing as maps
from hexwar_core.api import D6, DataFolder, Layout, read_board, read_table, stock
from hexwar_core.cli import make_app
from hexwar_core.data.autoformat import cause, value_of
from hexwar_core.data.importers.map_files import import_map
from hexwar_core.data.maps import parse_hex, parse_zone
from hexwar_core.data.sheets import parse_number
from hexwar_core.errors import RuleError
from toys import RACE, SKIRMISH

CLASSIC = Path(__file__).parents[1] / "gamefile" / "version_1"
TRIALS = (
    "label", "action", "cell", "sheet", "workbook", "game_file", "own_data", "variant", "option",
    "record", "study", "tiled", "vassal",
)  # fmt: skip
VARIANT = """\
name = "veterans"
title = "Veterans"
game = "skirmish"
[options]
"turns.delta" = 1
[[edit]]
file = "counters.csv"
row = "Guard"
set = { strength = 5 }
[[edit]]
file = "places.csv"
add = { hex = "0101", name = "Mill" }
"""


def loads(trial, rng):
    """Whether the trial's input was accepted. Anything but a clear refusal is raised."""
    try:
        trial(rng)
    except RuleError:  # it tells of a crash, or blames the game for its input
        raise
    except hexwar.HexwarError as error:
        assert str(error).strip()
        return False
    return True


@cache
def _commands():
    return get_command(make_app())


def _run(*arguments):
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        _commands().main(list(map(str, arguments)), standalone_mode=False)


def _play(game, rng, decisions=40):
    state, rng = game.start(rng.choice(game.scenarios), seed=1), Random(1)
    for _ in range(decisions):
        if state.result is None:
            state.apply(rng.choice(state.legal_actions()))
    assert all(isinstance(event.text, str) for event in state.events)
    return state


class Trials:
    """Each trial writes its input into `folder / "input"`, where it stays until the next."""

    def __init__(self, folder):
        self._folder, self.input = folder, folder / "input"

    def _fresh(self, source=None):
        shutil.rmtree(self.input, ignore_errors=True)
        shutil.copytree(source, self.input) if source else self.input.mkdir()
        return self.input

    def _write(self, name, content):
        (path := self._fresh() / name).write_bytes(content)
        return path

    def _spoil(self, rng, source, pattern):
        file = rng.choice(sorted(self._fresh(source).glob(pattern)))
        change = {".csv": mutating.sheet, ".toml": mutating.toml, ".json": mutating.document}
        file.write_bytes(change[file.suffix](rng, file.read_text(encoding="utf-8")))
        return self.input

    @cached_property
    def _game(self):
        return hexwar.load(CLASSIC)

    def label(self, rng):
        board = self._game.board
        if rng.randint(0, 2):
            good = rng.choice(["0101", "101", "0101-0303", "within 1 of 0202 except 0202"])
            return rng.choice([parse_hex, parse_zone])(board, mutating.text(rng, good))
        formats = ["{column:02}.{row:02}", "{row:A}{column}", "{column:AB}-{row}"]
        form, hex = rng.choice(formats), rng.choice(["03.12", "L3", "C-12", "A0"])
        form, hex = rng.choice([(mutating.text(rng, form), hex), (form, mutating.text(rng, hex))])
        self._write("map.csv", f"hex,terrain\n{hex},clear".encode())
        return read_board(DataFolder(self.input), layout=Layout(label=form))

    def action(self, rng):
        state = _play(self._game, rng, rng.randint(0, 25))
        typed, before = mutating.text(rng, str(rng.choice(state.legal_actions()))), state.digest()
        state.explain(typed)
        with suppress(hexwar.HexwarError):
            self._game.action_id(typed)
        try:
            state.apply(typed)
        except hexwar.IllegalAction:
            assert state.digest() == before
            raise

    def cell(self, rng):
        good = ["1 1/2", "-0,5", "D1R2", "A1/D1", "1/2R", "1.5:1", "2-3", "24+", "02/03/26", "(3)"]
        typed = mutating.text(rng, rng.choice(good))
        value_of(typed), cause(typed)
        if rng.randint(0, 1):
            return rng.choice([parse_number, stock.read_outcome])(typed)
        kind, table = rng.choice([("odds", "1:2,2:1"), ("totals", "1-3,4+")])
        self._write("t.csv", mutating.sheet(rng, f"roll,{table}\n1-3,AE,DR\n4+,AR,DE"))
        return read_table(DataFolder(self.input), "t.csv", D6, kind, stock.read_outcome)

    def sheet(self, rng):
        _play(hexwar.load(self._spoil(rng, CLASSIC, "*.csv")), rng)

    def game_file(self, rng):
        _play(hexwar.load(self._spoil(rng, CLASSIC, "*.toml")), rng)

    @cached_property
    def _workbook(self):
        book = Workbook()
        for row in csv.reader(Path(SKIRMISH, "data/counters.csv").read_text().splitlines()):
            book.active.append([int(cell) if cell.isdecimal() else cell for cell in row])
        book.save(file := BytesIO())
        return file.getvalue()

    def workbook(self, rng):
        parts = ["xl/worksheets/sheet1.xml"] * 3 + ["xl/workbook.xml", "xl/styles.xml"]
        self._write("counters.xlsx", mutating.archive(rng, self._workbook, parts))
        hexwar.load(SKIRMISH, data=self.input)

    def own_data(self, rng):
        hexwar.load(SKIRMISH, data=self._spoil(rng, Path(SKIRMISH, "data"), "*.*"))

    def bundled_data(self, rng, game):
        if not (exported := self._folder / game).exists():
            _run("info", game, "--export", exported)
        _play(hexwar.load(game, data=self._spoil(rng, exported, "*.*")), rng)

    def variant(self, rng):
        hexwar.load(SKIRMISH, [self._write("v.toml", mutating.toml(rng, VARIANT))])

    def option(self, rng):
        name, value = rng.choice(sorted(self._game.settings.items()))
        if rng.randint(0, 1):
            game = hexwar.load(CLASSIC, [mutating.text(rng, f"{name}={value}")])
        else:
            game = hexwar.load(
                CLASSIC, options={name: rng.choice(mutating.WORDS + mutating.VALUES)}
            )
        _play(game, rng, 10)

    @cached_property
    def _record(self):
        hexwar.play(hexwar.load(SKIRMISH), seed=1, bots="random", record=self._folder / "record")
        return (self._folder / "record").read_text(encoding="utf-8").splitlines(keepends=True)

    def record(self, rng):
        lines = self._record[: rng.choice([None, rng.randint(2, 30)])]
        file = self._write("r.jsonl", mutating.json_lines(rng, "".join(lines)))
        commands = [
            ("replay", file),
            ("replay", file, "--json", "--side", "red"),
            ("replay", file, "--verify", "--game", SKIRMISH),
            ("play", SKIRMISH, "--resume", file, "--bot", "random"),
        ]
        try:
            _run(*rng.choice(commands))
        except RuleError as error:
            # A record can hold a position that no play leads to, which a rule then refuses.
            raise error.__cause__ or error from None

    @cached_property
    def _study(self):
        hexwar.simulate(RACE, n=3, seed=1, workers=1, out=self._folder / "study")
        return self._folder / "study"

    def study(self, rng):
        out = self._spoil(rng, self._study, "[a-z]*.*")
        hexwar.simulate(RACE, n=3, seed=1, workers=1, out=out)

    def _import(self, file):
        made, _ = import_map(file, self.input / "out")
        try:
            board = read_board(DataFolder(self.input / "out"))
        except hexwar.HexwarError as error:
            raise AssertionError("An imported map does not load.") from error
        assert len(board.all) == len(made.terrain)

    def tiled(self, rng):
        packing = rng.choice(list(maps.PACKERS))
        data = maps.packed(maps.GIDS, packing)
        if rng.randint(0, 1):
            packed = f'<data encoding="base64" compression="{packing}">{data}</data>'
            good = maps.tmx(f"<group>{maps.layer()}</group>{maps.layer(packed)}")
            return self._import(self._write("m.tmx", mutating.xml(rng, good)))
        chunk = {"x": -4, "y": 0, "width": 4, "height": 3, "data": data}
        layer = {"type": "tilelayer", "encoding": "base64", "compression": packing}
        tile = {"id": 0, "image": "a.png", "properties": [{"name": "terrain", "value": "sand"}]}
        top = {
            "orientation": "hexagonal", "staggeraxis": "y", "staggerindex": "even",
            "infinite": True, "layers": [layer | {"chunks": [chunk]}],
            "tilesets": [
                {"firstgid": 1, "name": "land", "tiles": [tile]}, {"firstgid": 2, "source": "t.tsx"}
            ],
        }  # fmt: skip
        return self._import(self._write("m.tmj", mutating.document(rng, json.dumps(top))))

    @cached_property
    def _module(self):
        grid = maps.hex_grid(
            hOff=1, vOff=1, hType="A", vLeading=1, sep="-", first="H", vDescend="true",
            locationFormat="$gridLocation$",
        )  # fmt: skip
        zone = '<V.Zone name="Box" path="0,0;90,0;90,90" useParentGrid="false"/>'
        board = f'<V.Board image="m.png"><V.ZonedGrid>{grid}{zone}</V.ZonedGrid></V.Board>'
        Image.new("1", (400, 330)).save(picture := BytesIO(), "PNG")
        with ZipFile(file := BytesIO(), "w") as archive:
            archive.writestr("buildFile.xml", f"<GameModule>{board}</GameModule>")
            archive.writestr("images/m.png", picture.getvalue())
        return file.getvalue()

    def vassal(self, rng):
        self._import(self._write("m.vmod", mutating.archive(rng, self._module, ["buildFile.xml"])))
