"""Places from one file, joined to their costs from another."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextpick.core.document import Document, Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.files.documents import TABULAR, grid_of
from nextpick.files.parsed import Parsed
from nextpick.files.tables import columns
from nextpick.files.tables.cells import is_counting, is_number, labels_from
from nextpick.formats.reading import document_at
from nextpick.problems.costs import given
from nextpick.problems.tsp.formats import points_table, services, tables
from nextpick.problems.tsp.formats.itinerary import sheet_of
from nextpick.problems.tsp.formats.names import key_of, list_of_names
from nextpick.problems.tsp.formats.sheet import Sheet, SheetTSP
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Floats, Ints

Parser = Callable[[Document], Parsed | None]
KEY_TITLES = (*columns.NAMES, "no", "nr", "number", "code", "index", "node")


class Places(NamedTuple):
    sheet: Sheet
    labels: Sequence[Hashable]
    points: Floats | None = None
    metric: str = "euclidean"


def parse(document: Document, parse_alone: Parser) -> Parsed:
    """The document's places, in its order, with the costs that its options name."""
    options = document.options
    # Plain text has no sheets, so then it is the costs that have several.
    cost = options.cost or (options.sheet if document.format == "text" else None)
    said = TableOptions(holds=options.holds, decimal=options.decimal, cost=cost)
    with document_at(options.distances, said, named=True) as other:
        costs, names, origin = _read_costs(other, parse_alone)
    sheet = None if document.format == "text" else options.sheet
    own = replace(options, distances=None, cost=None, holds=None, sheet=sheet)
    places = _read_places(replace(document, options=own), parse_alone, names)
    order = None if names is None else _match(places, names, options.name_column is not None)
    if order is None:
        count = len(places.labels)
        require(
            count == costs.size, f"it has {count:,} places, but the costs are of {costs.size:,}"
        )
    instance = SheetTSP.as_stated(
        places.points,
        metric=places.metric,
        distances=given.in_order(
            costs.true_metric, np.arange(costs.size) if order is None else order
        ),
        labels=places.labels,
    )
    instance.sheet = places.sheet
    if not hasattr(options.distances, "itertuples"):
        instance.other_sources = (Path(options.distances).absolute(),)
    return Parsed(instance, f"{origin}, joined by {'order' if order is None else 'name'}")


def _read_costs(document: Document, parse_alone: Parser) -> tuple[TSP, list[str] | None, str]:
    """The costs, the names that their file gives, and what they were read from."""
    options = document.options
    parsed, named = None, document.format != "tsplib"
    if document.format == "json" and (parsed := services.parse(document.tree, options)):
        named = False  # A service's own names for the places are not the user's.
    elif document.format in TABULAR:
        parsed = tables.parse_costs(*_table_of_costs(document))
    elif document.format == "npy":
        parsed = parse_alone(replace(document, options=replace(options, holds="distances")))
    elif document.format == "tsplib":
        parsed = parse_alone(document)
    costs = None if parsed is None else parsed.instance
    if parsed is None or not isinstance(costs, TSP) or costs.entries is None:
        raise InputError("it holds neither a square matrix nor rows of from, to and cost")
    named &= not isinstance(costs.labels, range)
    return costs, list(map(key_of, costs.labels)) if named else None, parsed.origin


def _table_of_costs(document: Document) -> tuple[Grid, TableOptions]:
    """The option ``cost`` names a column of the only table, or else one of several tables."""
    options = document.options
    if options.cost is not None and document.format != "text":
        with suppress(InputError):
            sheet = replace(options, cost=None, sheet=options.cost)
            return grid_of(replace(document, options=sheet)), sheet
    return grid_of(document), options


def _read_places(document: Document, parse_alone: Parser, names: list[str] | None) -> Places:
    options = document.options
    if document.format in TABULAR:
        grid = grid_of(document)
        first = next((row for row in grid.rows if len(row) > 1), [])
        numbers = sum(map(points_table.holds_coordinate, first))
        if options.columns is None and numbers < 2 and not points_table.find_header(grid, options):
            return _without_coordinates(list_of_names(document), options, names or [])
        document = replace(document, options=replace(options, holds="points"))
    parsed = parse_alone(document)
    if parsed is None or not isinstance(found := parsed.instance, TSP) or found.points is None:
        raise InputError("with --distances, it must hold places")
    return Places(sheet_of(found), found.labels, found.points, found.metric_name)


def _without_coordinates(grid: Grid, options: TableOptions, names: list[str]) -> Places:
    """A table of names and anything else. Its first row is a header, unless it names a place."""
    known = {name.casefold() for name in names}

    def is_place(row: list[str]) -> bool:
        return any(is_number(cell) or key_of(cell).casefold() in known for cell in row)

    widths = max(map(len, grid.rows))
    while len(grid.rows[0]) == 1 < widths and not is_place(grid.rows[0]):  # A title.
        grid = grid.below(1)
    first, has_header = grid.rows[0], not is_place(grid.rows[0])
    header, body = (first, grid.below(1)) if has_header else ([], grid)
    require(bool(body.rows), "it has a header but no rows")
    body.check_width(header)
    name = points_table.find_names(header, body, [], options) or 0
    width = max(map(len, body.rows))
    header = header or ["name" if i == name else f"column {i + 1}" for i in range(width)]
    sheet = Sheet(header, body.rows, (), body.delimiter, ",."[body.delimiter != ";"])
    return Places(sheet, labels_from(body.column(name)))


def _match(places: Places, names: list[str], only_labels: bool) -> Ints | None:
    """Each place's row of the costs; or None if their names only count them, as 1, 2, 3."""
    header, rows = places.sheet.header, Grid(places.sheet.rows, [])
    numeric = all(map(is_number, names))
    candidates = [list(map(key_of, places.labels))] * (not isinstance(places.labels, range))
    for index in range(0 if only_labels else len(header)):
        # A column of numbers, such as priorities, could match by chance.
        if not numeric or columns.find([header[index]], KEY_TITLES):
            candidates.append(list(map(key_of, rows.column(index))))
    if len({name.casefold() for name in names}) == len(names):
        folded = {name.casefold(): name for name in names}
        candidates = [[folded.get(key.casefold(), key) for key in keys] for keys in candidates]
    place = {name: index for index, name in enumerate(names)}
    keys = max(candidates, key=lambda keys: len(place.keys() & keys), default=[])
    if is_counting(names) and (2 * len(place.keys() & keys) <= len(keys) or not keys):
        return None
    for key, count in Counter(keys).items():
        require(key in place, f"the place {key!r} has no costs: no such name is in their file")
        require(count == 1, f"{count} places are called {key!r}, so their costs cannot be told")
    for name in Counter(names) - Counter(keys):
        raise InputError(f"the costs are also of {name!r}, which is not among the places")
    return np.array([place[key] for key in keys])
