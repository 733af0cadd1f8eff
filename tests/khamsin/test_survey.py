"""The cached rows and bearings are those that the board's own geometry gives."""

from hexwar_core.api import Sight


def test_rows_and_bearings(game):
    hexes, charts, sight = list(game.board.all), game.charts, Sight(game.board)
    for start in [*hexes[::131], hexes[35], hexes[-36], hexes[-1]]:
        rows = charts.rows.of(start)
        assert set(charts.rows.star(start)) == {hex for row in rows for hex in row}
        for direction, row in enumerate(rows):
            ahead = charts.compass.ahead(start, direction)
            assert row == (sight.straight(start, ahead) if ahead else ())
            assert not ahead or charts.survey.bearing(start, ahead) == direction
