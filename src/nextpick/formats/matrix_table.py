"""Tables of distances, with or without names along the top and down the side."""

from collections import Counter

import numpy as np

from nextpick.core.errors import InputError
from nextpick.core.limits import MATRIX_CITIES
from nextpick.core.settings import require
from nextpick.formats.cells import is_number, parse_cells
from nextpick.formats.grid import Grid
from nextpick.formats.options import TableOptions
from nextpick.formats.sheet import labels_from
from nextpick.tsp.instance import TSP

# A table no wider than this may as well be a list of points.
WIDEST_POINT = 4
AMBIGUOUS = "it may hold points or distances; say which with --holds"


def is_matrix(grid: Grid, names_coordinates: bool) -> bool:
    if len(grid.rows) > max(len(grid.rows[0]), len(grid.rows[-1])) + 2:
        return False
    top, side, body = _split(grid)
    size, widest = len(body.rows), max(map(len, body.rows), default=0)
    if widest < 2 or not size - 1 <= widest <= size:
        return False
    if top and side and sorted(top) == sorted(side):
        return True
    if names_coordinates or size > WIDEST_POINT:
        return not names_coordinates
    diagonal = [row[index] if index < len(row) else "" for index, row in enumerate(body.rows)]
    if any(cell.strip("0.,-") for cell in diagonal):
        return False
    ids = size == WIDEST_POINT and body.column(0) == ["0", "1", "2", "3"]
    require(size == WIDEST_POINT and not ids, AMBIGUOUS)
    return True


def parse(grid: Grid, options: TableOptions) -> TSP:
    """The diagonal is ignored. If one whole triangle is empty, it mirrors the other."""
    options.refuse("a table of distances", "holds", "delimiter", "decimal", "sheet")
    top, side, body = _split(grid)
    size = len(body.rows)
    MATRIX_CITIES.check(size)
    for row, line in zip(body.rows, body.lines, strict=True):
        require(
            len(row) <= size, f"line {line} has {len(row)} distances, but there are {size} rows"
        )
    require(not top or len(top) == size, f"it names {len(top)} columns, but has {size} rows")
    filled = sum(map(len, body.rows))
    require(size > 0 and 2 * filled >= size * (size - 1), "most of the distances are missing")
    cells = np.array([row + [""] * (size - len(row)) for row in body.rows], object)
    if top and side and top != side:
        cells = cells[:, _columns_in_order(top, side)]
    lower = np.tri(size, k=-1, dtype=np.bool_)
    for triangle in (lower, lower.T):
        if not cells[triangle].any():
            cells[triangle] = cells.T[triangle]
    np.fill_diagonal(cells, "0")
    names = side or top or _counting(1, size)

    def where(index: int) -> str:
        row, column = divmod(index, size)
        return f"line {body.lines[row]}, the distance to {names[column]!r} (inf forbids an edge)"

    numbers, _ = parse_cells(cells.ravel().tolist(), where, options.decimal, grid.delimiter)
    return TSP(distances=numbers.reshape(size, size), labels=labels_from(names))


def _split(grid: Grid) -> tuple[list[str], list[str], Grid]:
    """The names along the top, those down the side, and the numbers. Names may be missing."""
    first, first_column = grid.rows[0], grid.column(0)
    # Numbers can be names too, if both edges list the same ones once each. A symmetric
    # matrix with an empty diagonal can look like that, but its next diagonal cell is empty too.
    names, second = first[1:], grid.column(1)[1:2]
    numbered = (
        not is_number(first[0])
        and sorted(set(names)) == sorted(first_column[1:])
        and (second != [first[0]] or names in (_counting(0, len(names)), _counting(1, len(names))))
    )
    has_top = numbered or not any(map(is_number, first))
    body = grid.below(1) if has_top else grid
    has_side = numbered or any(
        cell.strip("-") and not is_number(cell) for cell in body.column(0)[-1:]
    )
    if not has_side:
        return first if has_top else [], [], body
    numbers = Grid([row[1:] for row in body.rows], body.lines, body.delimiter)
    top = first[len(first) > len(body.rows) :] if has_top else []
    spelling = {name.casefold(): name for name in body.column(0)}
    if len(spelling) == len(body.rows):
        top = [spelling.get(name.casefold(), name) for name in top]
    return top, body.column(0), numbers


def _columns_in_order(top: list[str], side: list[str]) -> list[int]:
    for name in Counter(side) - Counter(set(top)):
        raise InputError(f"the row {name!r} has no column of its own; the names must match")
    place = {name: index for index, name in enumerate(top)}
    return [place[name] for name in side]


def _counting(first: int, count: int) -> list[str]:
    return [str(number) for number in range(first, first + count)]
