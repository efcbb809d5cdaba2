"""Telling apart tables of points, matrices of distances, and rows of costs."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nextpick.core.document import Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.files.parsed import Parsed
from nextpick.files.tables import columns, pairs, square
from nextpick.files.tables import grid as grids
from nextpick.files.tables.cells import is_number, is_whole
from nextpick.problems.tsp.formats import cost_rows, matrix_table, points_table, strokes, wkt
from nextpick.problems.tsp.formats.points_table import holds_coordinate
from nextpick.problems.tsp.instance import TSP

POINT_LAYOUTS = ("points", "vectors")
MATRIX_LAYOUTS = ("distances", "triangle")


def parse_text(text: str, options: TableOptions) -> Parsed:
    delimiter = options.delimiter or ("\t" if wkt.POINT_LINES.match(text) else None)
    return parse_grid(grids.from_text(text, delimiter), options)


def parse_grid(grid: Grid, options: TableOptions, called_matrix: bool = False) -> Parsed:
    """The TSP in a table of points, a matrix of distances, or rows of from, to and cost.

    Args:
        grid: The table's cells.
        options: What the user says about its layout.
        called_matrix: Whether the file itself calls the table a matrix, as a JSON key may.
    """
    options.check_holds("a tour", *POINT_LAYOUTS, "strokes", *MATRIX_LAYOUTS, *cost_rows.LAYOUTS)
    require(bool(grid.rows), "it holds no rows")
    if options.holds == "vectors":
        return points_table.parse_vectors(without_preamble(grid), options)
    if parsed := strokes.parse(grid, options):
        return parsed
    grid = cost_rows.without_counts(grid)
    body, holds = without_preamble(grid), options.holds
    legs = pairs.find_header(grid, options)
    if holds in cost_rows.LAYOUTS:
        return cost_rows.parse(body if legs is None else grid, legs, options)
    header = None if holds in MATRIX_LAYOUTS else points_table.find_header(grid, options)
    # A matrix comes first, since its cities may be called X and Y, or Start and End.
    unsaid = holds is None and options.columns is None and options.metric is None
    if (unsaid or holds in MATRIX_LAYOUTS) and square.may_hold_one(body):
        table = square.split(body)
        if (holds or called_matrix) and (table.matched or (legs is None and table.fits)):
            return matrix_table.parse(table, options)
        if unsaid and matrix_table.is_matrix(table, header is not None or legs is not None):
            return matrix_table.parse(table, options)
    if holds != "points" and options.metric is None:
        if legs is not None and _names_legs(grid.rows[legs], header, options):
            return cost_rows.parse(grid, legs, options)
        if header is None and options.columns is None and cost_rows.is_unnamed_list(body):
            return cost_rows.parse(body, None, options)
    if holds in MATRIX_LAYOUTS or (called_matrix and unsaid):
        return matrix_table.parse(square.split(body), options)
    if header is not None:
        return points_table.parse_with_header(grid, *header, options)
    return points_table.parse_bare(body, options)


def parse_costs(grid: Grid, options: TableOptions) -> Parsed:
    """A matrix or rows of costs, in a table that is known to hold no points."""
    options.check_holds("a table of costs", *MATRIX_LAYOUTS, *cost_rows.LAYOUTS)
    grid = cost_rows.without_counts(grid)
    body, legs = without_preamble(grid), pairs.find_header(grid, options)
    table = square.split(body) if square.may_hold_one(body) else None
    if table is not None and table.matched and options.holds not in cost_rows.LAYOUTS:
        return matrix_table.parse(table, options)
    listed = legs is not None or options.holds in cost_rows.LAYOUTS
    if not listed and options.holds is None and len(body.rows[-1]) == 3:
        listed = table is None or not (table.fits and table.hollow)
    if listed:
        return cost_rows.parse(body if legs is None else grid, legs, options)
    return matrix_table.parse(square.split(body), options)


def _names_legs(
    row: list[str], points: tuple[int, list[int]] | None, options: TableOptions
) -> bool:
    """Whether the columns to read are from, to and cost, rather than coordinates."""
    if options.columns is None:
        return points is None
    return options.holds is not None or columns.ends([*map(str, options.columns)]) is not None


def without_preamble(grid: Grid) -> Grid:
    """Skip titles, comments and a closing EOF, and check any line that only counts the rows."""
    if len(grid.rows) > 1 and grid.rows[-1] == ["EOF"]:
        grid = replace(grid, rows=grid.rows[:-1], lines=grid.lines[:-1])
    start, count = 0, None
    for row, following in pairwise(grid.rows):
        if len(row) == 1 and is_whole(row[0]) and int(row[0]) and len(following) > 1 and not count:
            count = int(row[0])
        elif not row[0].startswith("#") and not _is_title(row, following):
            break
        start += 1
    body = grid.below(start)
    if count is not None:
        _check_count(count, body)
    return body


def _check_count(count: int, body: Grid) -> None:
    first = body.rows[0]
    numbered_header = not first[0] and len(body.rows) == count + 1
    rows = body.below(numbered_header or not any(map(holds_coordinate, first)))
    if len(rows.rows) > count:
        raise InputError(
            f"its count line says {count}, so {rows.where(count)} is a row too many; "
            "remove it, or correct the count"
        )
    require(
        len(rows.rows) == count,
        f"its count line says {count}, but {len(rows.rows)} rows follow; it may be truncated",
    )


def _is_title(row: list[str], following: list[str]) -> bool:
    """One cell of text, or any text above a header."""
    if len(row) == 1:
        return not holds_coordinate(row[0]) and not row[0][0].isdigit()
    above_header = len(following) > 1 and not any(map(holds_coordinate, following))
    return above_header and sum(map(is_number, row)) < (1 if len(row) == len(following) else 2)


def parse_array(array: NDArray[np.generic], options: TableOptions) -> Parsed:
    options.refuse("an array", "holds", "metric")
    options.check_holds("an array", *POINT_LAYOUTS, *MATRIX_LAYOUTS)
    if array.ndim == 1:
        require(
            options.holds == "distances",
            f"its array must be a table, not of shape {array.shape}; if it holds condensed "
            "distances, say --holds distances",
        )
        return Parsed(TSP(distances=array), "a condensed matrix")
    require(array.dtype.kind != "b", "it holds bool values; for a graph, give --problem")
    is_matrix = options.holds in MATRIX_LAYOUTS
    if options.holds is None and options.metric is None and array.shape[0] == array.shape[1]:
        require(len(array) > 3 or bool(array.diagonal().any()), matrix_table.AMBIGUOUS)
        is_matrix = len(array) > 3
    if is_matrix:
        return matrix_table.from_numbers(array, None, options.holds)
    return Parsed(TSP(array, metric=options.metric or "euclidean"), "an array")
