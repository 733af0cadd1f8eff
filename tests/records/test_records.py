import json
import re
import shutil
from collections.abc import Hashable
from pathlib import Path

import pytest

import hexwar_core as hexwar
from hexwar_core import HexwarError
from hexwar_core.engine.events import Storyteller
from hexwar_core.records import schema
from hexwar_core.records.format import Record
from toys import RACE, SKIRMISH

FORMAT_1 = Path(__file__).with_name("fixtures") / "format-1.jsonl"
RECORD = Path("game.jsonl")
TO_THE_ATTACK = "select Guard; move 0302; select Scouts; move 0401; end; target 0402; join Guard"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("recorded") / RECORD
    return path, hexwar.play(SKIRMISH, seed=5, record=path).to_dict()


@pytest.fixture
def played(cli, recorded):
    """Puts the record in the test's folder, and gives the game's summary."""
    path, summary = recorded
    shutil.copy(path, RECORD)
    return dict(summary)


def read(path=RECORD):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(lines, path=RECORD):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def first(lines, type):
    return next(line for line in lines if line.get("type") == type)


def verify(cli, *more, game=SKIRMISH):
    return cli("replay", RECORD, "--verify", "--game", game, *more)


def test_a_record_tells_the_story_that_play_told_with_no_rule_code(cli):
    Path("gone.py").write_text(Path(RACE).read_text())
    told = cli("play", "gone.py", "--seed", 5, "--record", RECORD).out
    Path("gone.py").unlink()
    shown = cli("replay", RECORD).out
    assert "Turn 3" in shown and told.endswith(shown)


def test_recording_changes_nothing_and_reads_back_the_same(cli, played):
    assert played == cli("play", SKIRMISH, "--seed", 5, "--json").json
    assert played == cli("replay", RECORD, "--json").json
    assert verify(cli, "--json").json.items() >= (played | {"verified": True}).items()
    assert SKIRMISH not in RECORD.read_text()


def test_until_stops_at_the_state_after_that_many_decisions(cli, played, skirmish):
    state, record = skirmish.start(seed=5), Record(RECORD)
    for n, line in enumerate(line for line in read() if line.get("type") == "answer"):
        assert record.summary(n)["digest"] == state.digest()
        state.apply(line["action"])
    assert cli("replay", RECORD, "--until", 2, "--json").json["decisions"] == 2
    assert "Turn 2" not in cli("replay", RECORD, "--until", 2).out
    assert str(played["decisions"]) in cli("replay", RECORD, "--until", 999).refusal


def test_a_side_is_told_only_what_it_saw(cli, played):
    story = cli("replay", RECORD, "--side", "blue").out
    assert "Blue whispers" in story and "Red whispers" not in story
    assert "Red whispers" in cli("replay", RECORD).out
    assert "bleu" in cli("replay", RECORD, "--side", "bleu").refusal


@pytest.mark.parametrize(
    ("type", "key", "value"), [("chance", "outcome", 9), ("answer", "action", "select Guns")]
)
def test_verify_names_the_first_difference(cli, played, type, key, value):
    lines = read()
    line = first(lines, type)
    line[key] = value
    write(lines)
    run = verify(cli)
    assert run.status == 1 and f"line {lines.index(line) + 1}:" in run.err and str(value) in run.err


def test_a_record_cut_off_anywhere_opens_up_to_its_last_whole_decision(tmp_path):
    whole = hexwar.play(RACE, seed=2, bots="random", record=(path := tmp_path / "race.jsonl"))
    content, game = path.read_bytes(), hexwar.load(RACE)
    ends = [n for n in range(len(content)) if content[n : n + 1] == b"\n"]
    starts = [0, *ends]
    marks = [
        end for start, end in zip(starts, ends, strict=False) if b'"at":' in content[start:end]
    ]
    for size in {*range(0, len(content), 97), *(end + n for end in ends for n in (-1, 0, 1, 2))}:
        path.write_bytes(content[:size])
        if size < marks[0]:
            with pytest.raises(HexwarError, match=r"race\.jsonl"):
                Record(path)
            continue
        assert Record(path).decisions == sum(mark <= size for mark in marks) - 1
        assert hexwar.play(game, resume=path) == whole
        assert path.read_bytes() == content


def test_resuming_a_finished_record_or_into_a_new_file_leaves_it_alone(cli, played):
    whole = RECORD.read_text()
    assert cli("play", SKIRMISH, "--resume", RECORD, "--json").json == played
    assert RECORD.read_text() == whole
    RECORD.write_text(half := whole[: len(whole) * 3 // 4])
    run = cli("play", SKIRMISH, "--resume", RECORD, "--record", "new.jsonl", "--json")
    assert run.json == played and str(RECORD) in run.err
    assert (RECORD.read_text(), Path("new.jsonl").read_text()) == (half, whole)


def test_a_record_with_undone_decisions_resumes_and_verifies(cli):
    common = ("play", SKIRMISH, "--bot", "red=human", "--seed", 5, "--json")
    cli(*common, "--record", RECORD, typed="select Scouts; move 0101; undo; undo; select Guard")
    resumed = cli(*common, "--resume", RECORD, typed="undo; " + TO_THE_ATTACK).json
    assert resumed == cli(*common, typed=TO_THE_ATTACK).json == cli("replay", RECORD, "--json").json
    assert "0101" not in cli("replay", RECORD).out and verify(cli).status == 0


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("JOIN.among(fresh() & near)", "JOIN.among((fresh() & near) - guard)", "step"),
        ('unit.start, "1"', 'unit.start, "2"', "position"),
    ],
)
def test_resume_says_when_the_rules_have_changed(cli, old, new, note):
    cli("play", SKIRMISH, "--bot", "human", "--seed", 5, "--record", RECORD, typed=TO_THE_ATTACK)
    source = Path(SKIRMISH, "__init__.py").read_text().replace(old, new)
    source = source.replace("guard)", "game.group([game.unit('Guard')]))")
    Path("new.py").write_text(source.replace("Path(__file__)", f"Path({SKIRMISH!r}, 'x')"))
    assert verify(cli, game="new.py").status == 1
    run = cli("play", "new.py", "--resume", RECORD, "--bot", "random", "--json")
    assert note in run.err and "difference" in run.err and run.json["level"]
    assert cli("replay", RECORD, "--json").json == run.json
    assert "Mill" in cli("replay", RECORD).out


@pytest.mark.parametrize("steps", [0, 9])
def test_resuming_an_impossible_position_says_that_the_record_is_damaged(cli, steps):
    cli("play", SKIRMISH, "--bot", "human", "--seed", 5, "--record", RECORD)
    lines = read()
    next(n for n in lines[1:] if "units" in n["changes"])["changes"]["units"]["Guard"][1] = steps
    write(lines)
    source = Path(SKIRMISH, "__init__.py").read_text()
    source = source.replace("else unit.move", "else [0, unit.move, unit.move][game.steps(unit)]")
    Path("new.py").write_text(source.replace("Path(__file__)", f"Path({SKIRMISH!r}, 'x')"))
    run = cli("play", "new.py", "--resume", RECORD, "--bot", "human", typed="select Guard")
    assert run.status == 2 and re.search(f"damaged.*Guard.*{steps}", run.err)
    assert read()[: len(lines)] == lines


def test_options_and_edits_travel_in_the_record_and_own_data_is_asked_for(cli):
    Path("v.toml").write_text('[[edit]]\nfile = "counters.csv"\nrow = "Guard"\nset = {move = 0}')
    Path("d").mkdir()
    Path("d/places.csv").write_text("hex,name\n0101,Farm\n")
    variants = ("--variant", "v.toml", "--variant", "combat.shift=1")
    cli("play", SKIRMISH, *variants, "--set", "mud=1", "--data", "d", "--record", RECORD)
    assert verify(cli, *variants, "--data", "d").status == 0
    Path("v.toml").unlink()
    assert verify(cli, "--data", "d").status == 0
    assert "--data" in verify(cli).refusal


@pytest.mark.parametrize(
    "change",
    [
        {"game": "trap.py", "installed": True},
        {"game": "trap", "installed": True},
        {"variants": [{"name": "trap.py", "code": "given"}]},
        {"variants": [{"name": "trap.py", "code": "installed"}]},
        {"bots": {"red": "trap.py:Bot", "blue": "random"}},
    ],
)
def test_a_record_never_runs_code_that_it_names(cli, played, monkeypatch, change):
    Path("trap.py").write_text("open('sprung', 'w').close()")
    monkeypatch.syspath_prepend(Path.cwd())
    header, *lines = read()[:-1]
    write([header | change, *lines])
    game = [] if "game" in change else [SKIRMISH]
    assert cli("replay", RECORD).status == 0
    assert "trap" in cli("play", *game, "--resume", RECORD).refusal
    cli("replay", RECORD, "--verify", *(word for path in game for word in ("--game", path)))
    assert not Path("sprung").exists()


DEEP_FACT = '"facts":{"x":' + "[" * 600 + "]" * 600 + ","
DAMAGE = {
    "empty": (lambda rows: [], "line 1"),
    "another file": (lambda rows: ['{"a": 1}'], "line 1"),
    "header only": (lambda rows: rows[:1], "header"),
    "newer": (lambda r: [r[0].replace('"version":2', '"version":3'), *r[1:]], "version 3"),
    "garbage": (lambda rows: [*rows[:4], "\0\xff", *rows[4:]], "line 5"),
    "deep": (lambda rows: [*rows[:4], "[" * 10**6, *rows[4:]], "line 5"),
    "deep facts": (lambda r: [r[0], r[1].replace('"facts":{', DEEP_FACT), *r[2:]], "nested"),
    "bad change": (lambda rows: [*rows[:2], '{"type":"changed"}', *rows[2:]], "line 3"),
    "bad players": (lambda r: [*r[:2], '{"type":"players","bots":[]}', *r[2:]], "line 3"),
    "line lost": (lambda rows: rows[:3] + rows[4:], "line 4"),
    "line twice": (lambda rows: rows[:4] + rows[3:], "line 5"),
    "two records": (lambda rows: rows + rows, "damaged"),
    "after the end": (lambda rows: [*rows, rows[-1]], "result"),
    "no such unit": (lambda r: [r[0], r[1].replace('"Guard":', '"Gaurd":'), *r[2:]], '"Guard"'),
    "wrong result": (lambda r: [*r[:-1], r[-1].replace('"level":"', '"level":"x')], "level"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_record_gets_one_message_and_is_left_alone(cli, played, kind):
    damage, message = DAMAGE[kind]
    RECORD.write_text(text := "".join(f"{r}\n" for r in damage(RECORD.read_text().splitlines())))
    for run in (cli("replay", RECORD), verify(cli), cli("play", SKIRMISH, "--resume", RECORD)):
        assert message in run.refusal and str(RECORD) in run.refusal
    assert RECORD.read_text() == text


def places(data):
    """Each container in some JSON with a key of it, but only the first item of a list."""
    for key in list(data) if isinstance(data, dict) else range(min(1, len(data))):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def test_no_value_of_the_wrong_kind_gives_a_traceback(cli, skirmish):
    cli("play", SKIRMISH, "--bot", "human", "--seed", 5, "--record", RECORD, typed="select Guard")
    lines, refused = read(), 0
    for holder, key in [place for line in lines for place in places(line)]:
        sound = holder[key]
        for holder[key] in (None, "x", -1, [[]]):
            write(lines)
            try:
                record = Record(RECORD)
                list(Storyteller().lines(record.events(side="red")))
                hexwar.play(skirmish, resume=RECORD, bots="random")
            except HexwarError:
                refused += 1
        holder[key] = sound
    assert refused > 100


def test_a_record_is_not_replaced_without_force(cli, played):
    whole, again = RECORD.read_text(), ("play", SKIRMISH, "--seed", 6, "--record", RECORD)
    assert "--force" in cli(*again).refusal
    assert "nobody" in cli(*again, "--force", "--bot", "nobody").refusal
    assert "seed" in cli("play", SKIRMISH, "--resume", RECORD, "--seed", 6).refusal
    assert RECORD.read_text() == whole
    assert cli(*again, "--force").status == 0 and read()[0]["seed"] == 6


def test_a_crashed_game_leaves_a_record_that_goes_on_once_the_rule_is_mended(cli):
    source = Path(RACE).read_text()
    Path("bad.py").write_text(source.replace("    here = ", "    1 / (game.turn - 2)\n    here = "))
    assert cli("play", "bad.py", "--seed", 1, "--record", RECORD).status == 1
    assert "ZeroDivisionError" in cli("replay", RECORD).err
    mended = cli("play", RACE, "--resume", RECORD, "--json").json
    assert mended == cli("play", RACE, "--seed", 1, "--json").json


def test_a_record_of_format_1_always_opens(cli):
    """Never write this fixture again: it stands for the records that people have kept."""
    stored = read(FORMAT_1)[-1]
    del stored["type"]
    assert cli("replay", FORMAT_1, "--json").json.items() >= stored.items()
    story = cli("replay", FORMAT_1, "--side", "blue").out
    assert "The Guard moves from 0202 to Mill (0302) (3.1)" in story and "Red whisp" not in story


def test_hidden_units_stay_hidden_in_a_sides_story(cli):
    how = ("--scenario", "nov29", "--set", "fog.enabled=true", "--bot", "random", "--seed", 1)
    cli("play", "crusader_scs", *how, "--record", RECORD, "--quiet")
    record = Record(RECORD)
    whole, seen = ("".join(Storyteller().lines(record.events(side=s))) for s in (None, "allied"))
    assert "hidden unit" in seen and "hidden unit" not in whole


@pytest.mark.parametrize("model", [schema.StoredLine, schema._Event, schema._Changes])
def test_reading_a_line_copies_no_default(model):
    """Pydantic makes a deep copy of each default that cannot be hashed, which is slow."""
    assert all(isinstance(field.default, Hashable) for field in model.model_fields.values())
