"""Tables with a city to a row."""

import re

import numpy as np

from nextpick.core.arrays import Floats
from nextpick.core.errors import InputError
from nextpick.core.limits import CITIES
from nextpick.core.settings import require
from nextpick.formats import columns
from nextpick.formats.cells import is_number, parse_cells, parse_degrees
from nextpick.formats.grid import Grid
from nextpick.formats.options import TableOptions
from nextpick.formats.sheet import Sheet, SheetTSP, labels_from
from nextpick.tsp.instance import TSP

HEADER_SEARCH_ROWS = 50
TOTAL = re.compile(r"((grand )?totals?|sum|average|mean):?", re.I)


def find_header(grid: Grid, options: TableOptions) -> tuple[int, list[int]] | None:
    """The row that names the coordinates, and their columns."""
    for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS]):
        if options.columns is None:
            chosen = columns.coordinates(row) if sum(map(is_number, row)) < 2 else None
        elif all(str(wanted).isdecimal() for wanted in options.columns):
            return None
        else:
            found = [columns.named(row, wanted) for wanted in options.columns]
            chosen = None if None in found else [each for each in found if each is not None]
        # A title may mention the coordinates too, but no numbers stand beneath it.
        beneath = grid.rows[index + 1 : index + 2]
        if chosen and not (
            beneath and columns.coordinates(beneath[0]) and not any(map(is_number, beneath[0]))
        ):
            for row, line in zip(grid.rows[:index], grid.lines, strict=False):
                data = all(each < len(row) and is_number(row[each]) for each in chosen)
                require(not data, f"line {line} holds a point, but the header is on a later line")
            return index, chosen
    return None


def parse_with_header(grid: Grid, row: int, chosen: list[int], options: TableOptions) -> TSP:
    header, body = grid.rows[row], grid.below(row + 1)
    said = options.columns is not None or columns.on_globe(header, chosen) is not None
    require(
        said or options.metric not in ("haversine", "geo"),
        "x and y may each be the latitude; name it first with --columns, as in y,x",
    )
    return _build(header, body, chosen, columns.name_column(header, chosen), options)


def parse_bare(grid: Grid, options: TableOptions) -> TSP:
    """A list of points whose columns have no usual names. The first row may be a header."""
    has_header = not any(map(is_number, grid.rows[0]))
    header, body = (grid.rows[0], grid.below(1)) if has_header else ([], grid)
    require(bool(body.rows), "it holds no points; if it should, name the --delimiter")
    if options.columns is not None:
        found = [columns.named(header, wanted) for wanted in options.columns]
        chosen = [each for each in found if each is not None]
        require(
            None not in found, f"no row names the columns {', '.join(map(str, options.columns))}"
        )
        return _build(header, body, chosen, columns.name_column(header, chosen), options)
    require(
        not has_header,
        f"no coordinates are known by the names {', '.join(header[:8])}; name them with --columns, "
        "and add --metric haversine if they are latitude and longitude",
    )
    width = len(body.rows[0])
    for row, line in zip(body.rows, body.lines, strict=True):
        if len(row) != width:
            raise InputError(
                f"line {line} has {len(row)} cells, but line {body.lines[0]} has {width}; "
                "if that is right, choose the coordinates with --columns or name the --delimiter"
            )
    name = _bare_name_column(body)
    chosen = [index for index in range(width) if index != name]
    require(
        len(chosen) == 2 or (len(chosen) == width == 3),
        f"it has {width} columns and no header; choose the coordinates with --columns",
    )
    return _build([], body, chosen, name, options)


def _bare_name_column(body: Grid) -> int | None:
    first_row = body.rows[0]
    if len(first_row) < 3:
        return None
    for index in (0, len(first_row) - 1):
        if sum(map(is_number, cells := body.column(index)[:100])) <= len(cells) // 2:
            return index
    ids = labels_from([cell.lstrip("0") or "0" for cell in body.column(0)])
    if ids in (list(range(len(ids))), list(range(1, len(ids) + 1))):
        return 0
    require(
        not isinstance(ids[0], int) or len(set(ids)) < len(ids) or len(first_row) > 3,
        "its first column may be ids or a third coordinate; choose with --columns 2,3 or 1,2,3",
    )
    return None


def _build(
    header: list[str], body: Grid, chosen: list[int], name: int | None, options: TableOptions
) -> TSP:
    require(bool(body.rows), "it has a header but no rows")
    CITIES.check(len(body.rows))
    _check_widths(header, body)
    sums = any(TOTAL.fullmatch(cell) for cell in body.rows[-1][:2]) and len(body.rows) > 1
    require(not sums, f"line {body.lines[-1]} looks like a total; remove it, or rename the city")
    degrees = columns.on_globe(header, chosen)
    metric = options.metric or ("haversine" if degrees else "euclidean")
    chosen = degrees or chosen
    points, decimal = _coordinates(header, body, chosen, metric == "haversine", options)

    if options.name_column is not None:
        name = columns.named(header, options.name_column)
        require(name is not None, f"there is no column {options.name_column!r}")
    elif name is None:
        others = (index for index in range(len(body.rows[0])) if index not in chosen)
        name = next((i for i in others if body.rows[0][i] and not is_number(body.rows[0][i])), None)
    names = [] if name is None else body.column(name)
    labels = labels_from(names) if any(names) else range(1, len(points) + 1)

    instance = SheetTSP(points, metric=metric, labels=labels)
    axes = ("latitude", "longitude") if metric == "haversine" else "xyz"
    titles = dict(zip(chosen, axes, strict=False)) | {name: "name"}
    width = max(len(header), *map(len, body.rows))
    header = header + [titles.get(i, f"column {i + 1}") for i in range(len(header), width)]
    instance.sheet = Sheet(header, body.rows, chosen, body.delimiter, decimal)
    return instance


def _check_widths(header: list[str], body: Grid) -> None:
    """A delimiter inside a cell that has no quotes would shift the coordinates."""
    for row, line in zip(body.rows, body.lines, strict=True):
        if header and len(row) > len(header):
            raise InputError(
                f"line {line} has {len(row)} cells, but the header has {len(header)}; "
                f"quote any cell that holds {body.delimiter!r}, or name the --delimiter"
            )


def _coordinates(
    header: list[str], body: Grid, chosen: list[int], degrees: bool, options: TableOptions
) -> tuple[Floats, str]:
    def where(index: int) -> str:
        axis, row = divmod(index, len(body.rows))
        column = repr(header[chosen[axis]]) if chosen[axis] < len(header) else chosen[axis] + 1
        return f"line {body.lines[row]}, column {column}"

    cells = [cell for index in chosen for cell in body.column(index)]
    if degrees:
        numbers, decimal = parse_degrees(cells, where, options.decimal)
    else:
        numbers, decimal = parse_cells(cells, where, options.decimal, body.delimiter)
    largest = np.repeat((90, 360, 0)[: len(chosen)], len(body.rows)) if degrees else 1e150
    for index in np.flatnonzero(np.abs(numbers) > largest).tolist():
        raise InputError(
            f"{where(index)}: {cells[index]} is out of range" + " for degrees" * degrees
        )
    return numbers.reshape(len(chosen), -1).T, decimal
