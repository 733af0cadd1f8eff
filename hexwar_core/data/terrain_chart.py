"""A terrain chart: one row for each terrain, hexside feature or route, with its movement costs."""

from collections.abc import Sequence

from hexwar_core.data.folder import DataFolder
from hexwar_core.data.sheets import heading_key
from hexwar_core.errors import DataError
from hexwar_core.grid.mobility import Costs, Points

KINDS = ("hex", "hexside", "route")
PROHIBITED = ("x", "p", "no", "prohibited", "impassable")


class TerrainChart:
    """The sheet of terrain. Its column `kind` is `hex`, `hexside` or `route`; by default `hex`.

    Attributes:
        rows: Each row by its terrain's name, for the columns that are the game's own.
        kinds: The names of each kind of terrain, as `read_board` takes them.
    """

    def __init__(
        self, data: DataFolder, *columns: str, file: str = "terrain.csv", kinds: Sequence[str] = ()
    ) -> None:
        """Read a chart that must have these columns, and may have more `kinds` than the usual."""
        sheet = data.sheet(file, "terrain", *columns)
        self._file = sheet.name
        self.rows = {heading_key(name): row for name, row in sheet.keyed("terrain").items()}
        self.kinds: dict[str, list[str]] = {kind: [] for kind in (*KINDS, *kinds)}
        for name, row in self.rows.items():
            self.kinds[row.word("kind", self.kinds) if row["kind"] else "hex"].append(name)

    def require(self, *names: str) -> None:
        """Refuse a chart that lacks a row which the rules name."""
        if missing := [name for name in names if name not in self.rows]:
            raise DataError(f'{self._file} has no row for "{missing[0]}".')

    def cost(self, name: str, column: str) -> Points | None:
        """One cell as a cost, or `None` if it is blank or says that the terrain is prohibited."""
        row = self.rows[name]
        if not row[column] or row[column].casefold() in PROHIBITED:
            return None
        if (cost := row.number(column)) < 0:
            raise row.error(column, "It may not be below 0.")
        return cost

    def of_kind(self, kind: str, column: str) -> dict[str, Points | None]:
        """The costs in one column, for one kind of terrain."""
        return {name: self.cost(name, column) for name in self.kinds[kind]}

    def costs(self, column: str) -> Costs:
        """One column, for a `Mobility`. A blank is prohibited in a hex, and free on a hexside."""
        hexes, hexsides, routes = (self.of_kind(kind, column) for kind in KINDS)
        for name, cost in (hexes | routes).items():
            if cost == 0:
                raise self.rows[name].error(column, "Give a cost above 0, or X for prohibited.")
        return Costs(
            hexes,
            {name: cost if self.rows[name][column] else 0 for name, cost in hexsides.items()},
            {name: rate for name, rate in routes.items() if rate is not None},
        )
