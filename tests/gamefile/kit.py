"""A nine by nine sandbox, which each test changes with a few lines of its game file.

Even columns sit half a hex lower, so 0505 touches 0504, 0506, 0404, 0405, 0604 and 0605.
"""

from pathlib import Path

HEAD = 'version = 1\nname = "sandbox"\nsides = ["red", "blue"]\nturns = 4\n'

COUNTERS = """id,side,type,attack,defence,move,steps,range,points,where,turn
r1,red,infantry,4,4,3,2,,1,0101,
r2,red,infantry,4,4,3,2,,1,0102,
r3,red,infantry,2,2,3,1,,1,0103,
r4,red,infantry,2,2,3,1,,1,0104,
tank,red,armour,6,3,4,2,,3,0105,
gun,red,artillery,3,1,2,1,3,1,0106,
b1,blue,infantry,4,4,3,2,,2,0901,
b2,blue,infantry,2,2,3,1,,1,0902,
b3,blue,infantry,2,2,3,1,,1,0903,
b4,blue,infantry,2,2,3,1,,1,0904,
mortar,blue,artillery,2,1,2,1,2,1,0905,
"""

TERRAIN = """terrain,kind,move,move armour,attack,defence,shift,modifier,zoc
clear,hex,1,,,,,,
woods,hex,2,no,,,-1,,
fort,hex,1,,,3,,-1,no
lake,hex,no,,,,,,
river,hexside,1,,,2,,,
slope,hexside,0,,0.5,,,,
cliff,hexside,no,,,,,,
road,route,0.5,,,,,,
rail,route,no,,,,,,
"""

# Every column reads the same, so a forced die picks the result whatever the odds.
RESULTS = ["-", "DR", "DE", "AR", "AE", "EX", "D1", "A1/D1", "D1R2", "HX"]
TABLE = "roll,1:2,1:1,2:1,3:1,4:1\n" + "".join(
    f"{roll},{','.join([result] * 5)}\n" for roll, result in enumerate(RESULTS, 1)
)


def die(result):
    return RESULTS.index(result) + 1


def write(folder: Path, toml="", *, combat="", ground=None, head=HEAD, **sheets):
    """`ground` gives the hexes of each terrain. Other keywords are the text of sheets."""
    kinds = {hex: kind for kind, hexes in (ground or {}).items() for hex in hexes.split()}
    rows = [
        f"{row}," + ",".join(kinds.get(f"{column:02}{row:02}", "clear") for column in range(1, 10))
        for row in range(1, 10)
    ]
    matrix = "\n".join(["row,1,2,3,4,5,6,7,8,9", *rows])
    files = {"map": matrix, "counters": COUNTERS, "terrain": TERRAIN} | sheets
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name.replace('table', 'combat')}.csv").write_text(text, encoding="utf-8")
    if "table" not in files:
        (folder / "combat.csv").write_text(TABLE, encoding="utf-8")
    text = f'{head}{toml}\n[combat]\ndice = "1d10"\n{combat}\n'
    (folder / "game.toml").write_text(text, encoding="utf-8")
    return folder


def steps(state, id):
    return state.game.steps(state.game.unit(id))


def log(state):
    return "\n".join(event.text for event in state.events if event.type.depth)


def pass_until(state, phase, side, turn=None):
    while (state.game.phase, state.to_act) != (phase, side) or turn not in (None, state.turn):
        state.apply("end")
    return state


def pass_to_the_end(state):
    while state.result is None:
        state.apply("end")
    return state.result
