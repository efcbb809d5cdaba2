"""A travelling salesman instance."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from nextpick.core.arrays import Floats, Ints
from nextpick.core.errors import InputError, look_up
from nextpick.core.problem import Problem, as_floats, as_pairs
from nextpick.core.settings import require
from nextpick.tsp import metrics

# Squares of anything larger, or sums of them, would overflow.
LARGEST_NUMBER = 1e150


class TSP(Problem):
    """Find the shortest closed tour through all cities.

    Args:
        points: ``(n, 2)`` or ``(n, 3)`` coordinates. Beside ``distances`` they only serve plots.
        metric: ``"euclidean"``, which is never rounded; ``"haversine"``, for latitude and
            longitude in degrees, giving kilometres; or a TSPLIB metric such as ``"euc_2d"``.
        distances: A square matrix; row ``i``, column ``j`` is the cost from ``i`` to ``j``.
        labels: A name for each city.
        fixed_edges: Pairs of cities, counted from 0, that the tour must join.
    """

    kind = "tsp"
    item = "city"
    sign = 1

    def __init__(
        self,
        points: ArrayLike | None = None,
        *,
        metric: str = "euclidean",
        distances: ArrayLike | None = None,
        labels: Iterable[Hashable] | None = None,
        fixed_edges: ArrayLike = (),
    ) -> None:
        self.points = None if points is None else _checked_points(points, metric)
        self.metric_name = metric
        self.symmetric = True
        if distances is not None:
            matrix = _checked_matrix(distances)
            self.metric = metrics.Metric(metrics.MATRIX, matrix)
            self.symmetric = np.array_equal(matrix, matrix.T)
            if self.points is not None and len(self.points) != len(matrix):
                raise InputError(f"there are {len(self.points)} points for {len(matrix)} cities")
        elif self.points is not None:
            self.metric = metrics.prepare(metric, self.points)
        else:
            raise InputError("a TSP needs points or distances")
        super().__init__(len(self.metric.table), labels)
        self.fixed_edges = self._checked_fixed_edges(fixed_edges)

    @cached_property
    def geometry(self) -> Floats | None:
        """``(n, 3)`` points for finding near cities; None where there is only a matrix."""
        return metrics.embed(self.metric)

    @cached_property
    def whole_lengths(self) -> bool:
        if self.metric.tag == metrics.MATRIX:
            return not (self.metric.table % 1).any()
        return self.metric.tag not in (metrics.EUCLIDEAN, metrics.HAVERSINE)

    def objective(self, solution: Ints) -> float:
        if self.size < 2:
            return 0.0
        return float(metrics.distances(self.metric, solution, _shifted(solution)).sum())

    def check(self, solution: ArrayLike) -> Ints:
        """The tour from city 0. A first city that is repeated at the end is dropped."""
        tour = self._indices(solution, "the tour")
        if tour.shape == (self.size + 1,) and tour[0] == tour[-1]:
            tour = tour[:-1]
        tour = self._distinct_indices(tour, "the tour")
        if len(tour) < self.size:
            missing = np.setdiff1d(np.arange(self.size), tour)[0]
            raise InputError(f"the tour omits {self._name(missing)}")
        if len(self.fixed_edges):
            apart = np.ptp(np.argsort(tour)[self.fixed_edges], axis=1)
            for a, b in self.fixed_edges[(apart != 1) & (apart != self.size - 1)]:
                raise InputError(
                    f"the tour lacks the fixed edge from {self._name(a)} to {self._name(b)}"
                )
        return _shifted(tour, int(tour.argmin())) if self.size else tour

    def decisions(self, solution: Ints) -> Ints:
        edges = np.sort(np.column_stack([solution, _shifted(solution)]), axis=1)
        return edges[np.lexsort(edges.T[::-1])]

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"fixed_edges": self.fixed_edges.tolist()}
        if self.metric.tag == metrics.MATRIX:
            record["distances"] = self.metric.table.tolist()
        if self.points is not None:
            record |= {"points": self.points.tolist(), "metric": self.metric_name}
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(**record)

    def _checked_fixed_edges(self, fixed_edges: ArrayLike) -> Ints:
        if isinstance(fixed_edges, tuple | list) and not fixed_edges:
            return np.empty((0, 2), np.int64)
        edges = as_pairs(self._indices(fixed_edges, "fixed_edges"), "fixed_edges")
        edges = np.unique(np.sort(edges, axis=1), axis=0)
        for city in np.flatnonzero(np.bincount(edges.ravel()) > 2):
            raise InputError(f"{self._name(city)} has more than two fixed edges")
        other_end: dict[int, int] = {}
        for count, (a, b) in enumerate(edges.tolist(), start=1):
            end_a, end_b = other_end.get(a, a), other_end.get(b, b)
            if a == b or (end_a == b and count < self.size):
                raise InputError(f"the fixed edges close a loop at {self._name(a)}")
            other_end[end_a], other_end[end_b] = end_b, end_a
        return edges


def _shifted(tour: Ints, by: int = 1) -> Ints:
    return np.concatenate([tour[by:], tour[:by]])


def _checked_points(values: ArrayLike, metric: str) -> Floats:
    tag = look_up(metrics.TAGS, metric, "metric")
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
        for row in np.flatnonzero(np.abs(points[:, 0]) > 90):
            raise InputError(f"row {row} has latitude {points[row, 0]}; latitude comes first")
    return points


def _checked_matrix(values: ArrayLike) -> Floats:
    matrix = as_floats(values, "distances")
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1]
    require(square, f"distances must be a square matrix, not of shape {matrix.shape}")
    np.fill_diagonal(matrix, 0)
    for row, column in np.argwhere(~(np.abs(matrix) < LARGEST_NUMBER)):
        raise InputError(f"the distance in row {row}, column {column} is {matrix[row, column]}")
    return matrix
