"""Telling a table of points from a table of distances."""

import io
import math
from itertools import pairwise

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.formats import matrix_table, points_table
from nextpick.formats.cells import is_number
from nextpick.formats.grid import Grid
from nextpick.formats.options import TableOptions
from nextpick.tsp.instance import TSP


def parse_grid(grid: Grid, options: TableOptions) -> TSP:
    require(bool(grid.rows), "it holds no rows")
    body = _without_preamble(grid)
    # A matrix comes first, since its cities may be called X and Y.
    unsaid = options.holds is None and options.columns is None and options.metric is None
    header = None if options.holds == "distances" else points_table.find_header(grid, options)
    if options.holds == "distances" or (
        unsaid and matrix_table.is_matrix(body, header is not None)
    ):
        return matrix_table.parse(body, options)
    if header is not None:
        return points_table.parse_with_header(grid, *header, options)
    return points_table.parse_bare(body, options)


def _without_preamble(grid: Grid) -> Grid:
    """Skip titles, comments and a closing EOF, and check any line that only counts the rows."""
    if len(grid.rows) > 1 and grid.rows[-1] == ["EOF"]:
        grid = Grid(grid.rows[:-1], grid.lines[:-1], grid.delimiter)
    start, count = 0, None
    for row, following in pairwise(grid.rows):
        if (
            len(row) == 1
            and row[0].isdecimal()
            and row[0] != "0"
            and len(following) > 1
            and count is None
        ):
            count = row[0]
        elif not row[0].startswith("#") and (
            sum(map(is_number, row)) > 1 or not _is_title(row, following)
        ):
            break
        start += 1
    body = grid.below(start)
    rows = len(body.rows) - (not any(map(is_number, body.rows[0])))
    if count is not None and count.lstrip("0") != str(rows):
        raise InputError(
            f"its count line says {count}, but {rows} rows follow; it may be truncated"
        )
    return body


def _is_title(row: list[str], following: list[str]) -> bool:
    """One cell of text, or any text above a header."""
    if len(row) == 1:
        return not is_number(row[0]) and not row[0][0].isdigit()
    return not any(map(is_number, following)) and len(following) > 1


def load_array(data: bytes) -> NDArray[np.generic]:
    """An .npy file's numbers. Nothing is allocated on the header's word, or ever unpickled."""
    file = io.BytesIO(data)
    try:
        read_header = (
            npy.read_array_header_1_0
            if npy.read_magic(file) == (1, 0)
            else npy.read_array_header_2_0
        )
        shape, by_column, kind = read_header(file)
    except Exception as error:  # NumPy lets its tokenizer's errors through.
        raise InputError(f"its .npy header is damaged ({error})") from None
    require(kind.kind in "iuf", f"it holds {kind} values, not plain numbers")
    require(len(shape) == 2 and min(shape) > 0, f"its array must be a table, not of shape {shape}")
    whole = len(data) - file.tell() == math.prod(shape) * kind.itemsize
    require(whole, f"it is truncated, or its header is wrong about the shape {shape}")
    return np.frombuffer(data, kind, offset=file.tell()).reshape(
        shape, order="F" if by_column else "C"
    )


def parse_array(array: NDArray[np.generic], options: TableOptions) -> TSP:
    options.refuse("an array", "holds", "metric")
    holds = options.holds or ("points" if options.metric else None)
    if holds is None and array.shape[0] == array.shape[1]:
        require(len(array) > 3 or bool(array.diagonal().any()), matrix_table.AMBIGUOUS)
        holds = "distances" if len(array) > 3 else "points"
    if holds == "distances":
        return TSP(distances=array)
    return TSP(array, metric=options.metric or "euclidean")
