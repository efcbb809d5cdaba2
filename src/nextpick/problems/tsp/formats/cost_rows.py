"""Tables with a leg to a row: from, to and cost."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nextpick.core.document import Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.limits import MATRIX_CITIES
from nextpick.core.settings import require
from nextpick.files.parsed import Parsed
from nextpick.files.tables import columns, pairs
from nextpick.files.tables.cells import is_counting, is_number, is_whole, parse_cells, without_point
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Floats, Ints

LAYOUTS = ("edges", "arcs")
SAMPLED_ROWS = 2000
FEW_CITIES, SPARSE_SHARE = 1000, 0.25
WHICH_WAY = "--holds edges if each row goes both ways, or --holds arcs if one way"


def is_unnamed_list(grid: Grid) -> bool:
    """Whether three columns without usual names are legs rather than points.

    They are if they list every pair of cities. If they only might be, the user must say.
    """
    body = _below_header(grid)
    sample = body.rows[:SAMPLED_ROWS]
    if len(sample) < 3 or any(len(row) != 3 for row in sample):
        return False
    if not any(is_number(row[2]) for row in sample):
        return False
    tails, heads = ([without_point(row[end]) for row in sample] for end in (0, 1))
    if not any(map(is_number, tails + heads)):
        return bool(set(tails) & set(heads))
    ring = set(tails) == set(heads)
    if not all(map(is_whole, tails + heads)) or (len(set(tails)) == len(tails) and not ring):
        return False
    # Points on a lattice repeat a pair, or pair a number with itself at some height.
    legs = {(tail, head) for tail, head, cost in sample if tail != head or not cost.strip("0.,e+")}
    if len(legs) < len(sample):
        return False
    names = map(without_point, {*body.column(0), *body.column(1)})
    cities = sorted(set(names), key=lambda name: (len(name), name))
    size, count = len(cities), len(body.rows)
    every = size * (size - 1) // 2
    if size > 3 and count in (every, every + size, 2 * every, 2 * every + size):
        return True
    require(
        2 * count < every + 3 and not is_counting(cities),
        f"its rows may be points or from, to and cost; say --holds points, or {WHICH_WAY}",
    )
    return False


def without_counts(grid: Grid) -> Grid:
    """Skip a first line that counts the cities of the legs below it, and perhaps the legs."""
    first, rows = grid.rows[0], len(grid.rows) - 1
    if len(first) > 2 or not all(map(is_whole, first)) or len(grid.rows[-1]) != 3:
        return grid
    size, *count = map(int, first)
    if count != [rows] and (count or size == rows):  # The latter counts points.
        return grid
    body = grid.below(1)
    return body if size == len({*body.column(0), *body.column(1)}) else grid


def _below_header(grid: Grid) -> Grid:
    return grid.below(not any(map(is_number, grid.rows[0])))


class Legs(NamedTuple):
    body: Grid
    ends: Ints
    costs: Floats
    labels: Sequence[Hashable]
    origin: str

    def go_both_ways(self, holds: str | None) -> bool:
        """Unless the user says, they do if no leg is also listed the other way."""
        if holds is not None:
            return holds == "edges"
        keys, returns = (self.ends @ weights for weights in ((self.size, 1), (1, self.size)))
        return not (np.isin(returns, keys) & (returns != keys)).any()

    @property
    def size(self) -> int:
        return len(self.labels)


def read_legs(grid: Grid, header_row: int | None, options: TableOptions) -> Legs:
    body = _below_header(grid) if header_row is None else grid.below(header_row + 1)
    require(bool(body.rows), "it has a header but no rows")
    header = grid.rows[-len(body.rows) - 1] if body is not grid else []
    chosen = _columns(header, options)
    body.check_width(header or ([""] * 3 if options.columns is None else []))
    ends, labels = pairs.number(body, chosen[:2], "cities")
    # A leg from a city to itself is ignored, as a diagonal is.
    cells = np.where(ends[:, 0] == ends[:, 1], "0", np.array(body.column(chosen[2]), object))
    costs, _ = parse_cells(
        cells.tolist(), lambda row: f"{body.where(row)}, the cost", options.decimal, body.delimiter
    )
    return Legs(body, ends, costs, labels, columns.titles(header, chosen))


def parse(grid: Grid, header_row: int | None, options: TableOptions) -> Parsed:
    """Unless ``holds`` says which way the rows go, every pair of cities needs one."""
    options.refuse("rows of costs", "holds", "columns", "delimiter", "decimal", "sheet", "cost")
    legs = read_legs(grid, header_row, options)
    return Parsed(TSP(distances=_matrix(legs, options.holds), labels=legs.labels), legs.origin)


def _columns(header: list[str], options: TableOptions) -> list[int]:
    if options.columns is not None:
        chosen = columns.required(header, options.columns)
    else:
        ends = columns.ends(header) or [0, 1]
        others = [index for index in range(len(header) or 3) if index not in ends]
        named = [
            index for index in others if columns.find(header[index : index + 1], columns.COSTS)
        ]
        if options.cost is not None:
            named = columns.required(header, [options.cost])
        chosen = ends + (named or others)
    require(
        len(chosen) == 3,
        "name the columns of from, to and one cost with --columns, or the cost with --cost; "
        "for a graph, give --problem",
    )
    return chosen


def _matrix(legs: Legs, holds: str | None) -> Any:
    """A full matrix, or a sparse one if there are many cities and most legs are missing."""
    size, ends, costs, labels = legs.size, legs.ends, legs.costs, legs.labels
    if legs.go_both_ways(holds):
        ends, costs = np.concatenate([ends, ends[:, ::-1]]), np.tile(costs, 2)
    keys, firsts, places = np.unique(ends @ (size, 1), return_index=True, return_inverse=True)
    for leg in np.flatnonzero(costs[firsts][places] != costs).tolist():
        tail, head = (labels[end] for end in ends[leg])
        raise InputError(
            f"{legs.body.where(leg % len(legs.costs))}: another row gives the leg from {tail!r} to "
            f"{head!r} another cost"
            + "; if each row goes one way, say --holds arcs"
            * (holds == "edges")
        )
    listed = np.union1d(keys, np.arange(size) * (size + 1))
    if len(listed) < size**2 and holds not in LAYOUTS:
        tail, head = divmod(int(np.argmax(listed != np.arange(len(listed)))), size)
        raise InputError(
            f"no row gives the cost from {labels[tail]!r} to {labels[head]!r}; "
            f"to forbid the legs that are missing, say {WHICH_WAY}; to go by way of other cities, "
            "name the --stops; for a graph, give --problem"
        )
    if size > FEW_CITIES and len(keys) < SPARSE_SHARE * size**2:
        from scipy.sparse import coo_array

        return coo_array((costs[firsts], np.divmod(keys, size)), (size, size))
    MATRIX_CITIES.check(size)
    matrix = np.full((size, size), np.inf)
    matrix.flat[keys] = costs[firsts]
    return matrix
