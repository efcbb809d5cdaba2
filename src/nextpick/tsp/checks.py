"""Checking what a TSP is made from."""

from collections.abc import Callable, Sized

import numpy as np
from numpy.typing import ArrayLike

from nextpick.core.arrays import Floats, Ints
from nextpick.core.errors import InputError, look_up
from nextpick.core.limits import CITIES, MATRIX_CITIES
from nextpick.core.problem import as_floats
from nextpick.core.settings import require
from nextpick.tsp import metrics

# Squares of anything larger, or sums of them, would overflow.
LARGEST_NUMBER = 1e150


def checked_points(values: ArrayLike, metric: str) -> Floats:
    tag = look_up(metrics.TAGS, metric, "metric")
    CITIES.check(len(values) if isinstance(values, Sized) else 0)
    points = as_floats(values, "points")
    if points.shape == (0,):
        points = points.reshape(0, 2)
    on_globe = tag in (metrics.GEO, metrics.HAVERSINE)
    if points.ndim != 2 or points.shape[1] not in ((2,) if on_globe else (2, 3)):
        shapes = "(n, 2)" if on_globe else "(n, 2) or (n, 3)"
        raise InputError(f"points must have shape {shapes}, not {points.shape}")
    for row, _ in np.argwhere(~(np.abs(points) < LARGEST_NUMBER)):
        raise InputError(f"row {row} of the points is not finite or too large: {points[row]}")
    if tag == metrics.HAVERSINE:
        for row in np.flatnonzero((np.abs(points) > (90, 360)).any(axis=1)):
            raise InputError(f"row {row}, {points[row]}, is not a latitude and then a longitude")
    return points


def checked_matrix(values: ArrayLike) -> Floats:
    """Its diagonal is ignored."""
    MATRIX_CITIES.check(len(values) if isinstance(values, Sized) else 0)
    matrix = as_floats(values, "distances")
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1]
    require(square, f"distances must be a square matrix, not of shape {matrix.shape}")
    np.fill_diagonal(matrix, 0)
    for row, column in np.argwhere(~((np.abs(matrix) < LARGEST_NUMBER) | (matrix == np.inf))):
        raise InputError(
            f"the distance in row {row}, column {column} is {matrix[row, column]}; "
            "only inf forbids an edge"
        )
    return matrix


def check_paths(edges: Ints, size: int, directed: bool, name: Callable[[int], str]) -> None:
    """The edges must be part of some tour of ``size`` cities."""
    for city in np.flatnonzero(np.bincount(edges.ravel()) > 2):
        raise InputError(f"{name(int(city))} has more fixed edges than a tour can use")
    for ends in edges.T if directed else ():
        for city in np.flatnonzero(np.bincount(ends) > 1):
            raise InputError(f"two fixed edges leave {name(int(city))}, or two enter it")
    other_end: dict[int, int] = {}
    for count, (a, b) in enumerate(edges.tolist(), start=1):
        end_a, end_b = other_end.get(a, a), other_end.get(b, b)
        if a == b or (end_a == b and count < size):
            raise InputError(f"the fixed edges close a loop at {name(min(a, b))}")
        other_end[end_a], other_end[end_b] = end_b, end_a
