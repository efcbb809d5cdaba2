"""A TSP that remembers the table that it came from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from nextpick.tsp.instance import TSP


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[list[str]]
    """One per city."""
    number_columns: Sequence[int] = ()
    delimiter: str = ","
    decimal: str = "."


class SheetTSP(TSP):
    sheet: Sheet


def labels_from(cells: list[str]) -> Sequence[Hashable]:
    """Names stay text, unless they are all whole numbers written plainly."""
    plain = all(cell.isascii() and cell.isdecimal() and len(cell) < 16 for cell in cells)
    if plain and not any(cell.startswith("0") and cell != "0" for cell in cells):
        return [int(cell) for cell in cells]
    return cells
