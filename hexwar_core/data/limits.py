"""How much hexwar reads, far above any real game. `docs/limits.md` lists these."""

from collections.abc import Collection

from hexwar_core.errors import DataError

MB = 1_000_000

FILE_BYTES = 100 * MB
UNITS = 50_000
CELLS = 4_000_000
HEXES = 250_000
SPAN = 4_000_000
FARTHEST = 9_999
TERRAINS = 5_000
TICKS = 1_000_000


def require(name: object, count: int, most: int, what: str) -> None:
    if count > most:
        raise DataError(f"{name} has more than {most:,} {what}, which is hexwar's limit.")


def require_size(name: object, size: int, most: int = FILE_BYTES) -> None:
    """Refuse a file, or the unpacked content of one, that is too large."""
    if size > most:
        raise DataError(f"{name} is larger than {most // MB} MB, which is hexwar's limit.")


def check_map(name: object, cells: Collection[tuple[int, int]], terrains: int) -> None:
    """A board takes room for the whole rectangle around its hexes."""
    require(name, len(cells), HEXES, "hexes")
    require(name, terrains, TERRAINS, "kinds of terrain")
    span = 1
    for numbers in zip(*cells, strict=True):
        require(name, max(map(abs, numbers)), FARTHEST, "columns or rows")
        span *= max(numbers) - min(numbers) + 1
    require(name, span, SPAN, "places in the rectangle around its hexes")
