"""The points in a table's chosen columns: an axis a column, or a whole position in one cell."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nextpick.core.document import Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.limits import LARGEST_NUMBER
from nextpick.core.settings import require
from nextpick.files.tables import angles, columns
from nextpick.files.tables.cells import is_number, is_whole, parse_cells, without_point
from nextpick.problems.tsp.formats import wkt
from nextpick.runtime.arrays import Floats

GLOBE_METRICS = ("haversine", "geo")
POSITIONS = (
    *("coordinates", "coordinate", "coords", "coord", "position", "location", "geolocation"),
    *("gps", "geo", "point", "xy", "x", *columns.LATITUDE),
)
SURE_HEMISPHERES = ("ns", "ew", "hem", "hemisphere", *columns.LATITUDE, *columns.LONGITUDE)


class Coordinates(NamedTuple):
    points: Floats
    metric: str
    decimal: str
    columns: list[int]
    """All that were used, in the order of the axes."""


def position_column(header: list[str], first: list[str]) -> list[int] | None:
    """The column with a whole position in each cell, judged by its name and the first row."""
    found = [
        index
        for index, (name, cell) in enumerate(zip(header, first, strict=False))
        if wkt.GEOMETRY.match(cell)
        or (columns.find([name], POSITIONS) and not is_number(cell) and angles.split_pair(cell))
    ]
    if len(found) > 1:
        raise InputError(f"{columns.titles(header, found)} hold positions; choose with --columns")
    return found if found and len(first) <= len(header) else None


def parse(header: list[str], body: Grid, chosen: list[int], options: TableOptions) -> Coordinates:
    if len(chosen) == 1:
        return _from_positions(header, body, chosen[0], options)
    degrees = columns.on_globe(header, chosen)
    chosen, first = degrees or chosen, body.rows[0]
    marked = len(chosen) == 2 and all(i < len(first) and angles.is_marked(first[i]) for i in chosen)
    metric = options.metric or ("haversine" if degrees or marked else "euclidean")
    flat = metric not in GLOBE_METRICS or len(chosen) == 2
    require(flat, f"{metric} needs two columns, not {len(chosen)}")
    parts = [[index] for index in chosen]
    if degrees or metric in GLOBE_METRICS:
        parts = _angle_parts(header, body, chosen)
    cells = [cell for axis in parts for cell in _joined(body, axis)]
    points, decimal = _points(cells, _locator(header, body, chosen), metric, body, options)
    return Coordinates(points, metric, decimal, [index for axis in parts for index in axis])


def _angle_parts(header: list[str], body: Grid, chosen: list[int]) -> list[list[int]]:
    """Each angle's columns: its degrees, and any minutes, seconds and hemisphere."""
    parts = [[index, *columns.subdivisions(header, index)] for index in chosen]
    # Minutes on one axis only are a time at each place, and after a fraction they are no minutes.
    if len(parts[0]) != len(parts[1]) or (parts[0][1:] and _has_fraction(body, chosen)):
        parts = [[index] for index in chosen]
    hemispheres = []
    for axis, letters in zip(parts, (("N", "S"), ("E", "W")), strict=True):
        beside = (axis[-1] + 1, axis[0] - 1, *columns.find(header, columns.HEMISPHERES))
        found = (
            i for i in beside if 0 <= i < len(body.rows[0]) and body.rows[0][i].upper() in letters
        )
        hemispheres.append(next(found, None))
    for axis, index in zip(parts, hemispheres, strict=True):
        # On one axis only, a letter may as well be a heading, unless its column says otherwise.
        if index is not None and (
            None not in hemispheres or columns.find(header[index : index + 1], SURE_HEMISPHERES)
        ):
            axis.append(index)
    return parts


def _has_fraction(body: Grid, chosen: list[int]) -> bool:
    cells = (body.column(index)[0].lstrip("-+") for index in chosen)
    return any(is_number(cell) and not is_whole(without_point(cell)) for cell in cells)


def _joined(body: Grid, parts: list[int]) -> list[str]:
    """An angle that is spread over several columns, as one cell."""
    if len(parts) == 1:
        return body.column(parts[0])
    rows = zip(*map(body.column, parts), strict=True)
    return [" ".join(map(without_point, row)) if all(row) else "" for row in rows]


def _from_positions(
    header: list[str], body: Grid, column: int, options: TableOptions
) -> Coordinates:
    """Well-known text has the longitude first. A pair has it last, unless its header differs."""
    cells, where = body.column(column), _locator(header, body, [column, column])
    words = columns.words(header[column]) if column < len(header) else []
    if wkt.GEOMETRY.match(cells[0]):
        metric = options.metric or "haversine"
        pairs = wkt.parse_points(cells, where, in_degrees=options.metric is None)
        swapped = metric in GLOBE_METRICS
    else:
        plane = bool({"x", "xy"} & set(words))
        require(not plane or options.metric not in GLOBE_METRICS, "name the column 'lon, lat'")
        metric = options.metric or ("euclidean" if plane else "haversine")
        pairs = [_pair(cell, where, row) for row, cell in enumerate(cells)]
        named = [word for word in words if word in (*columns.LATITUDE, *columns.LONGITUDE)]
        require(
            bool(plane or named or options.columns) or not cells[0].startswith("["),
            "a pair in square brackets often has the longitude first; if so, name the column "
            "'lon, lat', and otherwise choose it with --columns",
        )
        swapped = named[0] in columns.LONGITUDE if named else bool(re.search("[EW]", pairs[0][0]))
    cells = [pair[axis] for axis in ((1, 0) if swapped else (0, 1)) for pair in pairs]
    points, decimal = _points(cells, where, metric, body, options)
    return Coordinates(points, metric, decimal, [column])


def _pair(cell: str, where: Callable[[int], str], row: int) -> list[str]:
    if (pair := angles.split_pair(cell)) is None:
        fault = f"{cell!r} is not two coordinates" if cell else "it is empty"
        raise InputError(f"{where(row)}: {fault}")
    return pair


def _locator(header: list[str], body: Grid, chosen: list[int]) -> Callable[[int], str]:
    """Names the cell of a coordinate, where one axis is listed after the other."""

    def where(index: int) -> str:
        axis, row = divmod(index, len(body.rows))
        column = repr(header[chosen[axis]]) if chosen[axis] < len(header) else chosen[axis] + 1
        return f"{body.where(row)}, column {column}"

    return where


def _points(
    cells: list[str], where: Callable[[int], str], metric: str, body: Grid, options: TableOptions
) -> tuple[Floats, str]:
    if metric == "haversine":
        numbers, decimal = angles.parse_degrees(cells, where, options.decimal)
    else:
        numbers, decimal = parse_cells(cells, where, options.decimal, body.delimiter)
    degrees = metric in GLOBE_METRICS
    largest = np.repeat((90, 360), len(body.rows)) if degrees else LARGEST_NUMBER
    for index in np.flatnonzero(np.abs(numbers) > largest).tolist():
        advice = " for degrees; points on a plane need --metric euclidean" * degrees
        raise InputError(f"{where(index)}: {cells[index]} is out of range{advice}")
    return numbers.reshape(-1, len(body.rows)).T, decimal
