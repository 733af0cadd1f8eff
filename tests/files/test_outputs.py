"""A page or picture replaces only hexwar's own, and its name says what it holds."""

from pathlib import Path

import pytest

import hexwar_core as hexwar
from toys import RACE, SKIRMISH

WRITERS = {
    "page.html": ["play", SKIRMISH, "--seed", 1, "--html"],
    "report.html": ["simulate", RACE, "-n", 2, "--workers", 1, "--html"],
    "odds.html": ["odds", "crusader_scs", "--attack", 4, "--defend", 2, "--html"],
    "map.svg": ["map", SKIRMISH, "--out"],
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_made_or_changed_by_hand_is_never_replaced(cli, name):
    file, words = Path(name), [*WRITERS[name], name]
    assert cli(*words).status == 0
    assert cli(*words).status == 0
    for text in (b"<html><p>My own work</html>", file.read_bytes().replace(b">", b"> ", 1)):
        file.write_bytes(text)
        assert name in cli(*words).refusal
        assert file.read_bytes() == text


@pytest.mark.parametrize("wrong", ["figure.svg", "report.pdf", "table.csv"])
@pytest.mark.parametrize("name", ["page.html", "report.html", "odds.html"])
def test_html_is_not_written_under_another_formats_name(cli, name, wrong):
    assert ".html" in cli(*WRITERS[name], wrong).refusal
    assert not list(Path().iterdir())


def test_a_result_saved_from_python_obeys_the_same_rules(tmp_path):
    found, mine = hexwar.simulate(RACE, 2, workers=1), tmp_path / "index.html"
    mine.write_text("mine")
    for path in (mine, tmp_path / "figure.png"):
        with pytest.raises(hexwar.HexwarError, match=path.name):
            found.to_html(path)
    assert mine.read_text() == "mine"
    assert found.to_html(tmp_path / "new.html") == (tmp_path / "new.html").read_text("utf-8")
