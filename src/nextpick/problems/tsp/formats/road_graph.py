"""A weighted edge list, and the stops to visit on it by shortest paths."""

import os
import re
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any

from nextpick.core.document import Document, Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.limits import VERTICES
from nextpick.core.problem import as_integers
from nextpick.core.settings import require
from nextpick.files.documents import TABULAR, grid_of
from nextpick.files.numbers import parse_rows
from nextpick.files.parsed import Parsed, counted, mismatch
from nextpick.files.tables import columns, pairs
from nextpick.files.tables.cells import is_number
from nextpick.formats.reading import document_at
from nextpick.problems.costs.roads import Roads, roads_along
from nextpick.problems.tsp.formats import cost_rows, tables
from nextpick.problems.tsp.formats.names import key_of, list_of_names
from nextpick.problems.tsp.over_graph import GraphTSP

STOP_TITLES = (*columns.NAMES, "stops", "node", "nodes", "vertex", "names", "ids")
SHORTEST_PATH_PROBLEM = re.compile(r"^p[ \t]+sp[ \t]+(\d{1,18})[ \t]+(\d{1,18})[ \t]*$", re.M)


def parse(document: Document) -> Parsed:
    options = document.options
    options.refuse(
        "a road graph", "stops", "holds", "columns", "delimiter", "decimal", "sheet", "cost"
    )
    options.check_holds("a road graph", *cost_rows.LAYOUTS)
    roads, origin = _dimacs(document.text) if document.format == "dimacs" else _rows(document)
    stops, files = _stops(options.stops, roads.nodes)
    instance = GraphTSP(roads, stops)
    instance.other_sources = files
    return Parsed(instance, origin)


def _rows(document: Document) -> tuple[Roads, str]:
    options, tabular = document.options, document.format in (*TABULAR, "edge list")
    require(tabular, "--stops needs rows of from, to and cost, or DIMACS's 'p sp'")
    grid = cost_rows.without_counts(grid_of(document))
    header = pairs.find_header(grid, options)
    legs = cost_rows.read_legs(
        tables.without_preamble(grid) if header is None else grid, header, options
    )
    if options.holds is None and isinstance(legs.labels[0], str):
        pairs.check_spellings(map(str, legs.labels), "node", "--holds edges or arcs")
    both_ways = legs.go_both_ways(options.holds)
    way = "two-way" if both_ways else "one-way"
    edges = counted(len(legs.costs), f"{way} edge", f"{way} edges")
    return roads_along(
        legs.ends, legs.costs, legs.labels, not both_ways
    ), f"{edges} in {legs.origin}"


def _dimacs(text: str) -> tuple[Roads, str]:
    """The ninth DIMACS challenge's ``p sp nodes arcs``, and ``a tail head cost`` for each arc."""
    if (problem := SHORTEST_PATH_PROBLEM.search(text)) is None:
        raise InputError("its edges have no costs; --stops needs DIMACS's 'p sp'")
    size, count = map(int, problem.groups())
    VERTICES.check(size)
    numbers = re.sub(r"^(a(?=\s)|[cp].*)", "", text, flags=re.M)
    arcs = parse_rows(numbers, [3], 1, "an arc")
    require(len(arcs) == count, mismatch(len(arcs), count, "arcs"))
    ends = as_integers(arcs[:, :2], "the arcs' ends") - 1
    for node in ends[(ends < 0) | (ends >= size)]:
        raise InputError(f"an arc names node {node + 1}, outside 1 to {size:,}")
    roads = roads_along(ends, arcs[:, 2], range(1, size + 1), directed=True)
    return roads, f"{counted(count, 'one-way edge', 'one-way edges')} in a DIMACS file"


def _stops(given: Any, nodes: Sequence[Hashable]) -> tuple[list[Hashable] | None, tuple[Path, ...]]:
    """The stops by the graph's own names, and any file that listed them."""
    known: dict[str, Hashable] = {key_of(node).casefold(): node for node in nodes}
    known = (known if len(known) == len(nodes) else {}) | {key_of(node): node for node in nodes}
    files: tuple[Path, ...] = ()

    def find(name: Hashable) -> Hashable | None:
        return known.get(key_of(name), known.get(key_of(name).casefold()))

    # Unlike Path.is_file, this takes a list of names that is too long for a path.
    is_file = isinstance(given, str) and os.path.isfile(given)  # noqa: PTH113
    if is_file or isinstance(given, os.PathLike):
        with document_at(given, TableOptions(), named=True) as document:
            given, files = _listed(list_of_names(document), find), (Path(given).absolute(),)
    elif isinstance(given, str):
        if given == "all" and find(given) is None:
            return None, files
        given = [name.strip() for name in given.split(",")]
    stops = []
    for name in given:
        if (node := find(name)) is None:
            raise InputError(f"the stop {name!r} is not a node of the graph")
        stops.append(node)
    return stops, files


def _listed(grid: Grid, find: Callable[[Hashable], Hashable | None]) -> list[str]:
    """The names in a file: in one row, or in one column, perhaps under a usual title."""
    first = grid.rows[0]
    titled = [] if any(map(is_number, first)) else columns.find(first, STOP_TITLES)
    if titled and find(first[titled[0]]) is None:
        body = grid.below(1)
        return max(
            map(body.column, titled), key=lambda names: sum(find(n) is not None for n in names)
        )
    cells = [cell for row in grid.rows for cell in row if cell]
    return [
        name
        for cell in cells
        for name in (cell.split() if is_number(cell.split()[0]) and find(cell) is None else [cell])
    ]
