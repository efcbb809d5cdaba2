"""Strokes for a plotter or a cutter: lines that are each drawn whole, in either direction."""

import re

import numpy as np

from nextpick.core.document import Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.limits import CITIES
from nextpick.core.result import Result
from nextpick.core.settings import require
from nextpick.files.parsed import Parsed
from nextpick.files.spreadsheets import Cell
from nextpick.files.tables import columns
from nextpick.files.tables.cells import is_number
from nextpick.problems.tsp.formats import coordinates, points_table
from nextpick.problems.tsp.formats.itinerary import unused
from nextpick.problems.tsp.formats.sheet import Sheet, SheetTSP
from nextpick.runtime.arrays import Ints

ENDS = (("1", "2"), ("0", "1"), ("start", "end"), ("from", "to"))


class Strokes(SheetTSP):
    """A path through the strokes' ends. Row ``k`` joins the cities ``2k`` and ``2k + 1``."""

    def in_order(self, solution: Ints) -> Ints:
        """Each stroke's two ends, as they are drawn."""
        # A closed tour may begin halfway through a stroke.
        return np.roll(solution, int(solution[0] // 2 != solution[1] // 2)).reshape(-1, 2)

    def rows_of(self, result: Result) -> list[list[Cell]]:
        """A header, then each stroke's row with its ends as drawn, and the travel to the next."""
        sheet, drawn = self.sheet, self.in_order(result.solution)
        travel: list[Cell] = [*self.legs(drawn.ravel())[1::2].tolist(), ""]
        added = [unused(name, sheet.header) for name in ("visit", "flipped", "to_next")]
        rows: list[list[Cell]] = [[*sheet.header, *added]]
        for visit, (row, flipped) in enumerate(zip(*np.divmod(drawn[:, 0], 2), strict=True)):
            own = sheet.rows[row] + [""] * (len(sheet.header) - len(sheet.rows[row]))
            cells = [own[column] for column in sheet.number_columns]
            for column, cell in zip(sheet.number_columns, cells[2:] + cells[:2], strict=True):
                own[column] = cell if flipped else own[column]
            rows.append([*own, visit + 1, "yes" if flipped else "no", travel[visit]])
        return rows


def parse(grid: Grid, options: TableOptions) -> Parsed | None:
    """The strokes in a table whose header says x1, y1, x2, y2, or that the user says holds them."""
    said = options.holds == "strokes"
    if not said and (options.holds is not None or len(options.columns or "1234") != 4):
        return None
    for index, row in enumerate(grid.rows[: points_table.HEADER_SEARCH_ROWS]):
        chosen = _usual_columns(row)
        if options.columns is not None:
            named = None if any(map(is_number, row)) else columns.all_named(row, options.columns)
            chosen = named if said or named == chosen else None
        if chosen and (said or options.columns or not columns.coordinates(row)):
            for above in (above for above in range(index) if _holds_stroke(grid.rows[above])):
                raise InputError(f"{grid.where(above)} holds a stroke, but the header is later")
            return _build(row, grid.below(index + 1), chosen, options)
    if not said:
        return None
    header = [] if any(map(is_number, grid.rows[0])) else grid.rows[0]
    plain = max(map(len, grid.rows)) == 4
    require(options.columns is not None or plain, "name x1, y1, x2 and y2 with --columns")
    chosen = columns.required(header, options.columns or (1, 2, 3, 4))
    return _build(header, grid.below(bool(header)), chosen, options)


def _holds_stroke(row: list[str]) -> bool:
    return sum(map(is_number, row)) >= 4


def _usual_columns(header: list[str]) -> list[int] | None:
    plain = [re.sub(r"[\W_]+", "", re.sub(r"[(\[].*", "", cell)).casefold() for cell in header]
    for ends in ENDS:
        found = [
            [index for index, name in enumerate(plain) if name in (axis + end, end + axis)]
            for end in ends
            for axis in "xy"
        ]
        if all(len(each) == 1 for each in found):
            return [each[0] for each in found]
    return None


def _build(header: list[str], body: Grid, chosen: list[int], options: TableOptions) -> Parsed:
    usable = ("holds", "columns", "name_column", "metric", "delimiter", "decimal", "sheet")
    options.refuse("strokes", *usable)
    require(len(chosen) == 4, f"a stroke needs four columns, not {len(chosen)}")
    require(bool(body.rows), "it has a header but no rows")
    CITIES.check(2 * len(body.rows))
    body.check_width(header)
    points, metric, decimal, _ = coordinates.parse(header, body, chosen, options)
    name = points_table.find_names(header, body, chosen, options)
    names = range(1, len(points) + 1) if name is None else body.column(name)
    instance = Strokes(
        points.reshape(-1, 2),
        metric=metric,
        closed=False,
        labels=[f"{each} {end}" for each in names for end in ("start", "end")],
        fixed_edges=np.arange(2 * len(points)).reshape(-1, 2),
    )
    titles = dict(zip(chosen, ("x1", "y1", "x2", "y2"), strict=True))
    width = max(len(header), *map(len, body.rows))
    header = header + [titles.get(i, f"column {i + 1}") for i in range(len(header), width)]
    instance.sheet = Sheet(header, body.rows, chosen, body.delimiter, decimal)
    return Parsed(instance, columns.titles(header, chosen))
