"""Checking the points and distances that a user gives."""

import math
from collections.abc import Callable, Sized
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nextpick.core.errors import InputError, look_up
from nextpick.core.limits import CITIES, EDGES, LARGEST_NUMBER, MATRIX_CITIES
from nextpick.core.problem import as_floats
from nextpick.core.settings import require
from nextpick.problems.costs import metrics
from nextpick.runtime.arrays import Floats, Ints, owners_of

SAMPLED_CITIES = 16
UNROUNDED = {metrics.GEO: "haversine", metrics.MANHATTAN: "manhattan", metrics.MAXIMUM: "chebyshev"}


def checked_points(values: ArrayLike, metric: str) -> Floats:
    tag = look_up(metrics.TAGS, metric, "metric")
    _refuse_graph(values)
    require(not is_sparse(values), "a sparse matrix is not points; pass it as distances")
    CITIES.check(len(values) if isinstance(values, Sized) else 0)
    points = as_floats(values, "points")
    if points.shape == (0,):
        points = points.reshape(0, 2)
    on_globe = tag in (metrics.GEO, metrics.HAVERSINE)
    widths = (2,) if on_globe else (2, 3) if metrics.is_rounded(metric) else None
    if points.ndim != 2 or not (points.shape[1] in widths if widths else points.shape[1]):
        shapes = " or ".join(f"(n, {width})" for width in widths or "d")
        raise InputError(f"points must have shape {shapes}, not {points.shape}")
    for row, _ in np.argwhere(~(np.abs(points) < LARGEST_NUMBER)):
        raise InputError(f"row {row} of the points is not finite or too large: {points[row]}")
    if tag == metrics.HAVERSINE:
        _check_degrees(points)
    return points


def check_directions(points: Floats, name: Callable[[int], str]) -> None:
    for row in np.flatnonzero(~points.any(axis=1)).tolist():
        raise InputError(f"{name(row)}, in row {row}, is a zero vector, which has no cosine")


def check_metric_suits(name: str, metric: metrics.Metric, points: Floats) -> None:
    """Refuse a metric that would give these points meaningless lengths."""
    if metric.tag == metrics.GEO:
        _check_degrees(points)
    # Between whole coordinates, steps of 1 are meant.
    if metrics.is_rounded(name) and (points % 1).any() and _most_legs_vanish(metric, points):
        unrounded = UNROUNDED.get(metric.tag, "euclidean")
        raise InputError(
            f"the metric {name} rounds to whole numbers, and would round most edges between near "
            f"cities to 0 or 1; use {unrounded}, or scale the coordinates up"
        )


def _most_legs_vanish(metric: metrics.Metric, points: Floats) -> bool:
    """Whether most of a sample of cities are at 0 or 1 from the nearest other place."""
    cities, nearest = np.arange(len(points)), []
    for city in cities[:: len(points) // SAMPLED_CITIES + 1]:
        lengths = metrics.distances(metric, city, cities)
        nearest.append(lengths.min(where=(points != points[city]).any(axis=1), initial=np.inf))
    return bool(np.median(nearest) <= 1)


def _check_degrees(points: Floats) -> None:
    for row in np.flatnonzero((np.abs(points) > (90, 360)).any(axis=1)):
        raise InputError(f"row {row}, {points[row]}, is not a latitude and then a longitude")


def _refuse_graph(values: object) -> None:
    """NumPy would read a NetworkX graph as the list of its nodes' names."""
    require(
        not hasattr(values, "adj"),
        "a graph is neither points nor distances; visit its nodes with TSP.over_graph or, to pass "
        "each only once, give distances=networkx.to_scipy_sparse_array(graph)",
    )


def is_sparse(values: object) -> bool:
    """Whether this is one of SciPy's sparse matrices. Importing that would take long."""
    return hasattr(values, "tocoo")


def checked_matrix(values: ArrayLike) -> Floats:
    """A square matrix, or a condensed one as SciPy's ``pdist`` gives. The diagonal is ignored."""
    _refuse_graph(values)
    length = len(values) if isinstance(values, Sized) else 0
    condensed = length > 0 and isinstance(next(iter(values)), Real)  # type: ignore[arg-type]
    size = (1 + math.isqrt(1 + 8 * length)) // 2 if condensed else length
    MATRIX_CITIES.check(size)
    matrix = as_floats(values, "distances")
    if condensed and matrix.ndim == 1:
        from scipy.spatial.distance import squareform

        pairs = size * (size - 1) // 2
        require(
            length == pairs,
            f"{length:,} condensed distances fit no number of cities: {size:,} have {pairs:,}, "
            f"and {size + 1:,} have {pairs + size:,}",
        )
        matrix = squareform(matrix)
    _check_square(matrix.shape)
    np.fill_diagonal(matrix, 0)
    _check_costs(matrix.ravel(), lambda entry: divmod(entry, len(matrix)))
    return matrix


def checked_edges(matrix: Any) -> tuple[int, Ints, Ints, Floats]:
    """A sparse matrix's size, and the tails, heads and costs of its edges, sorted row by row.

    A stored zero is an edge that costs nothing. Repeated entries add up, as they do in SciPy.
    """
    _check_square(matrix.shape)
    CITIES.check(matrix.shape[0])
    EDGES.check(matrix.nnz)
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    if matrix.format == "bsr":  # Its blocks are padded with zeros.
        rows.eliminate_zeros()
    require(rows.dtype.kind in "biuf", f"distances must be real numbers, not {rows.dtype}")
    tails, heads = owners_of(rows.indptr.astype(np.int64)), rows.indices.astype(np.int64)
    kept = (tails != heads) & (rows.data != np.inf)
    tails, heads, costs = tails[kept], heads[kept], rows.data[kept].astype(np.float64)
    _check_costs(costs, lambda entry: (tails[entry], heads[entry]))
    return rows.shape[0], tails, heads, costs


def _check_square(shape: tuple[int, ...]) -> None:
    square = len(shape) == 2 and shape[0] == shape[1]
    require(square, f"distances must be a square matrix, not of shape {shape}")


def _check_costs(costs: Floats, where: Callable[[int], tuple[int, int]]) -> None:
    highest = costs.max(where=costs < np.inf, initial=0)
    if not max(-costs.min(initial=0), highest) < LARGEST_NUMBER:  # The minimum shows a NaN too.
        entry = int(np.argmin((np.abs(costs) < LARGEST_NUMBER) | (costs == np.inf)))
        row, column = where(entry)
        raise InputError(
            f"the distance in row {row}, column {column} is {costs[entry]}; "
            "only inf forbids an edge"
        )
