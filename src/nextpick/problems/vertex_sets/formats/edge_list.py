"""Graphs as an edge to a row. Further columns describe the edges, and are passed over."""

from itertools import islice

import numpy as np

from nextpick.core.document import Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.files.tables import columns, pairs
from nextpick.files.tables.cells import is_number, is_whole
from nextpick.files.tables.grid import WHITE_SPACE
from nextpick.files.text import lines_of
from nextpick.problems.vertex_sets.formats.graph_file import GraphFile, distinct_count

ORIGIN = "an edge list"
# Two ends, a weight and a time. More columns need a header.
WIDEST_ROW = 4
SAMPLED_LINES = 100


def parse(body: Grid, ends: list[int] | None = None) -> GraphFile:
    require(bool(body.rows), "it holds no edges")
    return GraphFile(*pairs.number(body, ends or [0, 1], "vertices"), ORIGIN)


def parse_with_header(header: list[str], body: Grid, options: TableOptions) -> GraphFile:
    body.check_width(header)
    ends = (
        columns.ends(header)
        if options.columns is None
        else columns.required(header, options.columns)
    )
    if ends is None:
        costs = [bool(columns.find([name], (*columns.COSTS, "w"))) for name in header]
        described = all(costs[2:]) and not any(costs[:2])
        require(
            described or options.holds is not None,
            f"no ends are known by the names {', '.join(header[:8])}; name them with --columns",
        )
    require(ends is None or len(ends) == 2, "--columns must name the two ends of an edge")
    ends = ends or [0, 1]
    graph = parse(body, ends)
    if header and header in body.rows:
        raise InputError(f"{body.where(body.rows.index(header))} repeats the header")
    if options.holds is None:
        check_names(graph)
    return graph._replace(origin=f"{ORIGIN} in {columns.titles(header, ends)}")


def fits(body: Grid) -> bool:
    """Whether every row is two vertices and then cells that cannot be more of them."""
    rows, widths = body.rows, set(map(len, body.rows))
    if min(widths) < 2 or max(widths) == 2:
        return min(widths) == 2
    ends = {cell for row in rows for cell in row[:2]}
    further = {cell for row in rows for cell in row[2:]}
    if further | {row[1] for row in rows} <= {"0", "1", ""}:  # Part of a matrix.
        return False
    if widths == {len(rows)} and all(row[index] == "0" for index, row in enumerate(rows)):
        return False  # Or a small matrix of one-way weights.
    if max(widths) > WIDEST_ROW and all(map(is_number, further)):
        return False
    if not all(map(is_number, ends)):
        words = {cell for cell in further if not is_number(cell)}
        # With spaces for delimiters, a further word may be half of a name.
        apart = len(widths) == 1 and body.delimiter != WHITE_SPACE and not words & ends
        return not words or (apart and len(set(body.column(0))) < len(rows))
    if not any(map(is_whole, further)):
        return True
    return len(widths) == 1 and not _may_be_neighbours(rows, ends | further)


def _may_be_neighbours(rows: list[list[str]], cells: set[str]) -> bool:
    """Whether equally long rows of numbers could list vertices throughout."""
    if not all(map(is_whole, cells)) or any(len(set(row)) < len(row) for row in rows):
        return False
    numbers = np.array(rows, np.int64)
    if len(np.unique(numbers[:, 2:])) == 1 and len(rows) > 1:
        return False
    values, uses = np.unique(numbers, return_counts=True)
    if len(values) == len(rows) and (uses == numbers.shape[1]).all():  # Row i lists i's neighbours.
        return True
    gapless = values[-1] - values[0] == len(values) - 1
    return len(np.unique(numbers[:, 0])) == len(rows) and (gapless or len(values) == len(rows))


def parse_long(text: str, options: TableOptions) -> tuple[GraphFile, list[int]] | None:
    """A long list of numbered edges and any counts above it, by NumPy, which is far faster."""
    lines = ((number, line) for number, line in enumerate(lines_of(text)) if not line.isspace())
    sample = [(n, line.split(options.delimiter)) for n, line in islice(lines, SAMPLED_LINES)]
    width, said = len(sample[-1][1]), options.holds == "edges"
    if len(sample) < SAMPLED_LINES or width < 2 or (width > WIDEST_ROW and not said):
        return None
    above = 0 if said else sum(len(row) < width for _, row in sample[:2])
    above = max(above, options.holds == "counted-edges")
    counts = [cell.strip() for _, row in sample[:above] for cell in row]
    if len(counts) > 2 or not all(map(is_whole, counts)):
        return None
    # A field for every column makes NumPy check that all rows are equally long.
    kind = np.dtype([("ends", np.int64, 2), ("further", "S1", (width - 2,))])
    try:
        ends = np.loadtxt(lines_of(text), kind, None, options.delimiter, skiprows=sample[above][0])[
            "ends"
        ]
    except ValueError:
        return None
    labels, edges = np.unique(ends, return_inverse=True)
    graph = GraphFile(edges.reshape(-1, 2), labels.tolist(), ORIGIN)
    if width > 2 and options.holds is None:
        further = (cell.strip() for _, row in sample[above:] for cell in row[2:])
        a_row_a_vertex = len(ends) == len(labels) or ends[:, 1].max() <= 1
        if all(map(is_whole, further)) and a_row_a_vertex:
            return None
    return graph, [int(count) for count in counts]


def check_names(graph: GraphFile) -> None:
    """Refuse names that are more likely coordinates, halves of a cell, or one name spelt twice."""
    if not isinstance(graph.labels[0], str):
        return
    names = list(map(str, graph.labels))
    require(
        len(names) <= len(graph.edges)
        or not all(is_number(names[end]) and "." in names[end] for end in graph.edges[:, 1]),
        "its numbers look like coordinates or weights; say --holds edges if they name vertices",
    )
    for name in names:
        if name[0] in "([" and name[-1].isdigit() and not set(name) & set(")]"):
            raise InputError(
                f"{name!r} opens a bracket; remove the brackets, or name the --delimiter"
            )
    pairs.check_spellings(names, "vertex", "--holds edges")


def check_first_row(graph: GraphFile) -> None:
    """Two numbers at the top may be an edge, or may count what follows."""
    first, rest = [str(graph.labels[end]) for end in graph.edges[0]], graph.edges[1:]
    if not len(rest) or not all(map(is_whole, first)):
        return
    size, count = map(int, first)
    used = np.flatnonzero(np.bincount(rest.ravel()))
    highest = graph.labels[used[-1]]
    if count == len(rest) or 2 * count == len(rest) == 2 * distinct_count(rest):
        suspect = size >= len(used)
    elif isinstance(highest, int):
        # Counts that are wrong, or in the other order, still stand out from the vertices.
        wrong = size - highest in (0, 1) and count >= size and count != size + 1
        suspect = (wrong and len(rest) > 2) or (
            size == len(rest) > count + 1 and count == len(used)
        )
    else:
        suspect = False
    require(
        not suspect,
        "its first line may be an edge or the counts of vertices and edges; "
        "say --holds counted-edges if the counts, or --holds edges if an edge",
    )
