"""A classic game of any size, with the same mix of terrain and the same density of units."""

import json
import random
from pathlib import Path

GAME = """\
version = 1
name = "big"
sides = ["red", "blue"]
turns = {turns}

[stacking]
limit = 2

[zoc]
kind = "rigid"

[combat]
mode = "optional"

[victory]
losses = 1
"""
TERRAIN = "terrain,kind,move,shift\nclear,hex,1,\nwoods,hex,2,-1\nlake,hex,no,\nroad,route,0.5,\n"
COMBAT = "roll,1:2,1:1,2:1,3:1\n" + "".join(
    f"{roll},{results}\n"
    for roll, results in enumerate(
        ["AE,AR,AR,DR", "AE,AR,-,DR", "AR,-,DR,DR", "AR,-,DR,DE", "-,DR,DR,DE", "DR,DR,DE,DE"], 1
    )
)


def write(folder: Path, columns: int, rows: int, units: int, turns: int = 3) -> Path:
    """Both armies are strewn over the whole map, so that most moves meet an enemy zone."""
    rng, across, down = random.Random(1), range(1, columns + 1), range(1, rows + 1)
    kinds = ["clear"] * 15 + ["woods"] * 4 + ["lake"]
    ground = {(c, r): rng.choice(kinds) if r % 8 else "clear" for c in across for r in down}
    label = {(c, r): f"{c:03}{r:03}" for c, r in ground}
    land = [cell for cell, kind in ground.items() if kind != "lake"]
    counters = [
        f"u{n},{('red', 'blue')[n % 2]},{rng.randint(2, 6)},4,6,{label[cell]}\n"
        for n, cell in enumerate(rng.sample(land, units))
    ]
    roads = [f"road,,{' '.join(label[c, r] for c in across)}\n" for r in down if not r % 8]
    files = {
        "game.toml": GAME.format(turns=turns) + '\n[map.grid]\nlabel = "{column:03}{row:03}"\n',
        "terrain.csv": TERRAIN,
        "combat.csv": COMBAT,
        "counters.csv": "id,side,attack,defence,move,where\n" + "".join(counters),
        "routes.csv": "kind,name,hexes\n" + "".join(roads),
        "map.csv": f"row,{','.join(map(str, across))}\n"
        + "".join(f"{r},{','.join(ground[c, r] for c in across)}\n" for r in down),
    }
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def write_tiled(path: Path, columns: int, rows: int) -> None:
    """A map of that size, as the editor Tiled saves it."""
    tiles = random.Random(1).choices([1, 2], k=columns * rows)
    layers = [{"type": "tilelayer", "width": columns, "height": rows, "data": tiles}]
    grid = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"}
    tilesets = [{"firstgid": 1, "name": "land"}]
    path.write_text(json.dumps(grid | {"layers": layers, "tilesets": tilesets}), encoding="utf-8")
