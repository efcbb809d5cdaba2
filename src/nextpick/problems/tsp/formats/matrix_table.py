"""Square tables of distances."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from nextpick.core.document import TableOptions
from nextpick.core.limits import MATRIX_CITIES
from nextpick.core.settings import require
from nextpick.files.parsed import Parsed
from nextpick.files.tables.cells import labels_from, parse_cells
from nextpick.files.tables.square import Square
from nextpick.problems.tsp.instance import TSP

# A table no wider than this may as well be a list of points.
WIDEST_POINT = 4
AMBIGUOUS = "it may hold points or distances; say which with --holds"


def is_matrix(table: Square, has_other_header: bool) -> bool:
    if not table.fits:
        return False
    if table.matched:
        return True
    if has_other_header or table.size > WIDEST_POINT:
        return not has_other_header
    if not table.hollow:
        return False
    ids = table.size == WIDEST_POINT and table.body.column(0) == ["0", "1", "2", "3"]
    require(table.size == WIDEST_POINT and not ids, AMBIGUOUS)
    return True


def parse(table: Square, options: TableOptions) -> Parsed:
    """The diagonal is ignored. If one whole triangle is empty, it mirrors the other."""
    options.refuse("a table of distances", "holds", "delimiter", "decimal", "sheet")
    size, body, names = table.size, table.body, table.names
    MATRIX_CITIES.check(size)
    filled = sum(map(len, body.rows))
    require(size > 0 and 2 * filled >= size * (size - 1), "most of the distances are missing")
    cells = table.cells()
    lower = np.tri(size, k=-1, dtype=np.bool_)
    for triangle in (lower, lower.T):
        if not cells[triangle].any():
            require(
                options.holds is not None
                or table.matched
                or table.hollow
                or len(table.diagonal()) == 1,
                "it is a triangle with distances on its diagonal, so it may lack a city; add a "
                "diagonal of 0, or say --holds distances to ignore the one that it has",
            )
            cells[triangle] = cells.T[triangle]
    np.fill_diagonal(cells, "0")

    def where(index: int) -> str:
        row, column = divmod(index, size)
        return f"{body.where(row)}, the distance to {names[column]!r} (inf forbids an edge)"

    numbers, _ = parse_cells(cells.ravel().tolist(), where, options.decimal, body.delimiter)
    labels = labels_from(names) if table.side or table.top else range(1, size + 1)
    return from_numbers(numbers.reshape(size, size), labels, options.holds)


def from_numbers(
    matrix: NDArray[np.generic], labels: Sequence[Hashable] | None, holds: str | None
) -> Parsed:
    """Zeros that fill one triangle may be costs, or may stand for the other triangle."""
    if holds != "distances" and matrix.shape[0] == matrix.shape[1]:
        zero_above, zero_below = _zero_above_diagonal(matrix), _zero_above_diagonal(matrix.T)
        if holds == "triangle":
            require(
                zero_above or zero_below or np.array_equal(matrix, matrix.T),
                "both triangles are filled",
            )
            matrix = np.where(matrix == 0, matrix.T, matrix)
        else:
            require(
                zero_above == zero_below,
                "one triangle is all 0; say --holds triangle if it mirrors the other, or "
                "--holds distances if those legs cost nothing",
            )
    return Parsed(TSP(distances=matrix, labels=labels), "a matrix")


def _zero_above_diagonal(matrix: NDArray[np.generic]) -> bool:
    return not any(row[index + 1 :].any() for index, row in enumerate(matrix))
