"""TSPLIB instances and tours (Reinelt, 1995)."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from nextpick.core.document import TableOptions
from nextpick.core.errors import InputError, look_up
from nextpick.core.limits import CITIES, MATRIX_CITIES
from nextpick.core.problem import as_integers
from nextpick.core.result import Result
from nextpick.core.settings import require
from nextpick.files.numbers import parse_numbers
from nextpick.files.parsed import Parsed
from nextpick.problems.costs.metrics import TAGS, is_rounded
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Floats, Ints

KEYWORD = re.compile(r"\n[ \t]*([A-Za-z_]\w*)[ \t]*(:?)")
SECTIONS = {
    "NODE_COORD_SECTION",
    "DISPLAY_DATA_SECTION",
    "EDGE_WEIGHT_SECTION",
    "EDGE_DATA_SECTION",
    "FIXED_EDGES_SECTION",
    "TOUR_SECTION",
}
# These count even without their colon, since a file read without them is another instance.
ESSENTIALS = {"TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "EDGE_DATA_FORMAT"}
METRICS = {name.upper(): name for name in TAGS if is_rounded(name)} | {
    "EXACT_2D": "euclidean",
    "EXACT_3D": "euclidean",
}
# Whether the numbers fill the upper triangle row by row, and whether they include the diagonal.
TRIANGLES = {
    "UPPER_ROW": (True, False),
    "LOWER_COL": (True, False),
    "UPPER_DIAG_ROW": (True, True),
    "LOWER_DIAG_COL": (True, True),
    "LOWER_ROW": (False, False),
    "UPPER_COL": (False, False),
    "LOWER_DIAG_ROW": (False, True),
    "UPPER_DIAG_COL": (False, True),
}


class _Fields(dict[str, str]):
    """Each keyword's text."""

    ended = False
    """Whether the file closes with EOF, and so is not truncated."""

    def __missing__(self, keyword: str) -> str:
        raise InputError(f"there is no {keyword}" + self._may_be_cut(keyword in SECTIONS))

    def _may_be_cut(self, at_end: bool) -> str:
        cut = not self.ended and (at_end or not self.keys() & SECTIONS)
        return "; the file may be truncated" * cut

    def word(self, keyword: str) -> str:
        """The value without any remark after it."""
        return (self[keyword].upper().split() or [""])[0]

    def numbers(self, section: str, count: int | None = None) -> Floats:
        numbers = parse_numbers(self[section], section)
        if count is not None and len(numbers) != count:
            cause = self._may_be_cut(len(numbers) < count) or "; check the header"
            raise InputError(
                f"{section} has {len(numbers):,} numbers, but the header implies {count:,}{cause}"
            )
        return numbers

    def ids_until_end(self, section: str) -> Ints:
        ids = as_integers(self.numbers(section), section)
        ends = np.flatnonzero(ids == -1)
        return ids[: ends[0]] if len(ends) else ids


def parse(text: str, options: TableOptions) -> Parsed:
    """Cities keep the file's numbers as their labels."""
    fields = _split(text)
    kind = fields.word("TYPE") if "TYPE" in fields else "TSP"
    known = kind in ("TSP", "ATSP", "HCP")
    require(known, f"its TYPE is {kind}, and only TSP, ATSP and HCP are instances")
    size = _size(fields)
    if kind == "HCP":
        options.refuse("a TSPLIB file")
        return _hamiltonian_cycle(fields, size)
    require("EDGE_DATA_SECTION" not in fields, "only an HCP may have an EDGE_DATA_SECTION")
    if "EDGE_WEIGHT_TYPE" not in fields and "NODE_COORD_SECTION" in fields:
        return _without_weight_type(fields, size, options)
    options.refuse("a TSPLIB file")
    weight_type = fields.word("EDGE_WEIGHT_TYPE")
    (MATRIX_CITIES if weight_type == "EXPLICIT" else CITIES).check(size)

    if weight_type == "EXPLICIT":
        matrix, metric, points = _matrix(fields, size), "euclidean", None
        ids = np.arange(1, size + 1)
        for section in fields.keys() & {"NODE_COORD_SECTION", "DISPLAY_DATA_SECTION"}:
            solid = section == "NODE_COORD_SECTION" and "THREED" in fields.get(
                "NODE_COORD_TYPE", ""
            )
            points = _coordinates(fields, section, size, 3 if solid else 2)[1]
    else:
        matrix, metric = None, look_up(METRICS, weight_type, "EDGE_WEIGHT_TYPE")
        axes = 3 if weight_type.endswith("3D") or metric.startswith("xray") else 2
        ids, points = _coordinates(fields, "NODE_COORD_SECTION", size, axes)

    instance = TSP.as_stated(
        points,
        metric=metric,
        distances=matrix,
        labels=ids.tolist(),
        fixed_edges=_fixed_edges(fields, ids),
    )
    return Parsed(instance, "a TSPLIB file")


def _hamiltonian_cycle(fields: _Fields, size: int) -> Parsed:
    """Each listed edge costs 1, and the others are forbidden."""
    from scipy.sparse import coo_array

    CITIES.check(size)
    numbers = as_integers(fields.numbers("EDGE_DATA_SECTION"), "EDGE_DATA_SECTION")
    closes = len(numbers) > 0 and numbers[-1] == -1
    require(closes or fields.ended, "EDGE_DATA_SECTION does not end in -1; it may be truncated")
    layouts = {"EDGE_LIST": _edge_list, "ADJ_LIST": _adjacency_lists}
    layout = look_up(layouts, fields.word("EDGE_DATA_FORMAT"), "EDGE_DATA_FORMAT")
    ids = np.arange(1, size + 1)
    edges = _indices(ids, layout(numbers[: len(numbers) - closes]))
    both_ways = np.unique(np.concatenate([edges, edges[:, ::-1]]), axis=0)
    matrix = coo_array((np.ones(len(both_ways)), both_ways.T), (size, size))
    instance = TSP(distances=matrix, labels=ids.tolist(), fixed_edges=_fixed_edges(fields, ids))
    return Parsed(instance, "a TSPLIB file of a Hamiltonian cycle problem")


def _edge_list(numbers: Ints) -> Ints:
    require(len(numbers) % 2 == 0, "EDGE_DATA_SECTION ends in the middle of an edge")
    return numbers.reshape(-1, 2)


def _adjacency_lists(numbers: Ints) -> Ints:
    """Each list is a node, its neighbours, and -1."""
    starts = np.append(True, numbers[:-1] == -1)[: len(numbers)]
    tails = numbers[starts][starts.cumsum() - 1]
    return np.column_stack([tails, numbers])[~starts & (numbers != -1)]


def _size(fields: _Fields) -> int:
    if "DIMENSION" not in fields and "NODE_COORD_SECTION" in fields:
        return sum(bool(line.strip()) for line in fields["NODE_COORD_SECTION"].split("\n"))
    size = fields.word("DIMENSION")
    require(bool(re.fullmatch("[0-9]{1,18}", size)), "DIMENSION must be a whole number")
    return int(size)


def _without_weight_type(fields: _Fields, size: int, options: TableOptions) -> Parsed:
    """Coordinates with no header at all are Euclidean, as any bare list of points is."""
    options.refuse("a TSPLIB file", "metric")
    require(
        options.metric is not None or not fields.keys() & ESSENTIALS,
        "there is no EDGE_WEIGHT_TYPE; add it, or name the --metric",
    )
    require(size > 0, "NODE_COORD_SECTION is empty")
    first = fields["NODE_COORD_SECTION"].lstrip().partition("\n")[0]
    axes = 3 if len(first.split()) == 4 else 2
    ids, points = _coordinates(fields, "NODE_COORD_SECTION", size, axes)
    metric, fixed = options.metric or "euclidean", _fixed_edges(fields, ids)
    instance = TSP(points, metric=metric, labels=ids.tolist(), fixed_edges=fixed)
    return Parsed(instance, "a NODE_COORD_SECTION")


def _fixed_edges(fields: _Fields, ids: Ints) -> Ints:
    if "FIXED_EDGES_SECTION" not in fields:
        return np.empty((0, 2), np.int64)
    fixed = _indices(ids, fields.ids_until_end("FIXED_EDGES_SECTION"))
    require(len(fixed) % 2 == 0, "FIXED_EDGES_SECTION ends in the middle of an edge")
    return fixed.reshape(-1, 2)


def parse_tour(instance: TSP, text: str) -> Ints:
    """The first tour in a tour file, as indices of the instance's cities."""
    ids = _split(text).ids_until_end("TOUR_SECTION")
    return _indices(_numbering(instance.labels), ids)


def format_tour(instance: TSP, result: Result, name: str) -> str:
    """A TSPLIB tour file, in the input's own numbering where it has one."""
    header = [
        f"NAME : {' '.join(name.split())}",
        f"COMMENT : Length {result.objective:.15g}",
        "TYPE : TOUR",
        f"DIMENSION : {instance.size}",
        "TOUR_SECTION",
    ]
    ids = _numbering(instance.labels)[result.solution].tolist()
    return "\n".join([*header, *map(str, ids), "-1", "EOF", ""])


def _numbering(labels: Sequence[Hashable]) -> Ints:
    """A file's own numbers, where the labels are such; otherwise 1 to n."""
    numbers = all(isinstance(label, int) and 0 < label < 2**53 for label in labels)
    if numbers and len(set(labels)) == len(labels):
        return np.array(labels, np.int64)
    return np.arange(1, len(labels) + 1)


def _split(text: str) -> _Fields:
    _, *pieces = KEYWORD.split("\n" + text)
    fields = _Fields()
    if pieces and pieces[-3].upper() == "EOF" and not pieces[-1].strip("\n \t\x1a"):
        del pieces[-3:]
        fields.ended = True
    for word, colon, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        # One file of TSPLIB itself leaves the word SECTION out.
        keyword = "FIXED_EDGES_SECTION" if word.upper() == "FIXED_EDGES" else word.upper()
        require(keyword != "EOF", "there is more after EOF")
        if keyword in SECTIONS | ESSENTIALS or (colon and not keyword.endswith("_SECTION")):
            require(keyword not in fields or keyword == "COMMENT", f"{keyword} appears twice")
            fields[keyword] = body
        elif fields.keys() & SECTIONS or keyword.endswith("_SECTION"):
            raise InputError(f"unexpected {word!r}, which is no part of a TSP's file")
    return fields


def _coordinates(fields: _Fields, section: str, size: int, axes: int) -> tuple[Ints, Floats]:
    """The ids and their points, in order of id."""
    rows = fields.numbers(section, size * (axes + 1)).reshape(size, axes + 1)
    rows = rows[rows[:, 0].argsort(kind="stable")]
    ids = as_integers(rows[:, 0], f"the first column of {section}")
    for repeated in ids[1:][ids[1:] == ids[:-1]]:
        raise InputError(f"{section} lists city {repeated} twice")
    for faulty in ids[~np.isfinite(rows).all(axis=1) | (ids < 0)]:
        raise InputError(f"{section}: city {faulty} has a negative id or a missing coordinate")
    return ids, rows[:, 1:]


def _matrix(fields: _Fields, size: int) -> Floats:
    layout = fields.word("EDGE_WEIGHT_FORMAT")
    if layout == "FULL_MATRIX":
        return fields.numbers("EDGE_WEIGHT_SECTION", size * size).reshape(size, size)
    upper, diagonal = look_up(TRIANGLES, layout, "EDGE_WEIGHT_FORMAT")
    numbers = fields.numbers("EDGE_WEIGHT_SECTION", size * (size + (1 if diagonal else -1)) // 2)
    triangle = np.tri(size, k=0 if diagonal else -1, dtype=np.bool_)
    matrix = np.zeros((size, size))
    matrix[triangle.T if upper else triangle] = numbers
    return matrix + matrix.T


def _indices(ids: Ints, named: Ints) -> Ints:
    for unknown in named[~np.isin(named, ids)]:
        raise InputError(f"there is no city {unknown}")
    order = ids.argsort()
    return order[np.searchsorted(ids, named, sorter=order)]
