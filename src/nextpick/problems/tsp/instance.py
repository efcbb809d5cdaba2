"""A travelling salesman instance."""

import copy
from collections.abc import Hashable, Iterable
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from nextpick.core.errors import InputError
from nextpick.core.problem import Problem, as_pairs
from nextpick.core.settings import require
from nextpick.problems.costs import given, metrics
from nextpick.problems.costs.checks import check_directions, check_metric_suits, checked_points
from nextpick.problems.tsp.checks import check_paths
from nextpick.runtime.arrays import Bools, Floats, Ints
from nextpick.runtime.rounding import total


class TSP(Problem):
    """Find the shortest tour, or path, through all cities.

    Args:
        points: ``(n, d)`` coordinates, for any ``d``. Beside ``distances`` they only serve plots.
        metric: ``"euclidean"``, ``"manhattan"``, ``"chebyshev"`` or ``"cosine"``, which are never
            rounded; ``"haversine"``, for latitude and longitude in degrees, giving kilometres; or a
            TSPLIB metric such as ``"euc_2d"``.
        distances: A square matrix; row ``i``, column ``j`` is the cost from ``i`` to ``j``,
            and ``inf`` forbids that edge. It is symmetric if its halves differ only by rounding.
            It may be condensed, as SciPy's ``pdist`` gives it. In a SciPy sparse matrix, an absent
            entry forbids its edge.
        closed: Whether to return to the first city.
        start: The first city, counted from 0. A path may leave it free.
        end: The last city of a path, which may leave it free.
        labels: A name for each city.
        fixed_edges: Pairs of cities that must be joined; in that direction, if the distances
            are asymmetric.
    """

    kind = "tsp"
    item = "city"
    sign = 1
    _metric_is_stated = False

    def __init__(
        self,
        points: ArrayLike | None = None,
        *,
        metric: str = "euclidean",
        distances: ArrayLike | None = None,
        closed: bool = True,
        start: int | None = None,
        end: int | None = None,
        labels: Iterable[Hashable] | None = None,
        fixed_edges: ArrayLike = (),
    ) -> None:
        self.points = None if points is None else checked_points(points, metric)
        self.metric_name = metric
        if distances is not None:
            costs = given.of_distances(distances)
            super().__init__(costs.metric.size, labels)
            if self.points is not None and len(self.points) != self.size:
                raise InputError(f"there are {len(self.points)} points for {self.size} cities")
        elif self.points is not None:
            super().__init__(len(self.points), labels)
            if metric == "cosine":
                check_directions(self.points, self.name_of)
            prepared = metrics.prepare(metric, self.points)
            if not self._metric_is_stated:
                check_metric_suits(metric, prepared, self.points)
            costs = given.of_points(prepared)
        else:
            raise InputError("a TSP needs points or distances")
        self.metric, self.symmetric, self.survey, self.entries = costs
        edges = as_pairs(self._indices(fixed_edges, "fixed_edges"), "fixed_edges")
        if len(edges):
            edges = np.unique(np.sort(edges, axis=1) if self.symmetric else edges, axis=0)
        self.fixed_edges = edges
        self._set_ends(closed, start, end)

    @classmethod
    def as_stated(cls, points: ArrayLike | None = None, **options: Any) -> Self:
        """An instance whose file defines its metric, which then stands however coarse it is."""
        instance = cls.__new__(cls)
        instance._metric_is_stated = True
        cls.__init__(instance, points, **options)
        return instance

    @staticmethod
    def over_graph(
        graph: Any,
        stops: Iterable[Hashable] | None = None,
        weight: str | None = "weight",
        *,
        closed: bool = True,
        start: Hashable | None = None,
        end: Hashable | None = None,
    ) -> "TSP":
        """Visit some nodes of a graph by shortest paths. The result's ``walk`` lists those paths.

        Args:
            graph: A NetworkX graph, directed or not; or a SciPy sparse matrix, whose row ``i`` and
                column ``j`` holds the cost of an edge from ``i`` to ``j``.
            stops: The nodes to visit, which become the cities and their labels. By default all.
            weight: The attribute of a NetworkX edge that holds its cost. With None, or if the
                edges have no weights at all, each costs 1.
            closed: Whether to return to the first stop.
            start: The node to start from, which must be a stop.
            end: The node at which a path ends.
        """
        from nextpick.problems.costs.roads import roads_of
        from nextpick.problems.tsp.over_graph import GraphTSP

        return GraphTSP(roads_of(graph, weight), stops, closed, start, end)

    def with_ends(self, closed: bool, start: int | None = None, end: int | None = None) -> Self:
        """The same cities as a tour or a path, such as for an instance that came from a file."""
        other = copy.copy(self)
        other._set_ends(closed, start, end)
        return other

    def among(self, cities: Ints, fixed_edges: Ints) -> Self:
        """A closed tour of some cities, renumbered in their order. Nothing is checked."""
        other = copy.copy(self)
        other.size, other.labels, other.source = len(cities), range(len(cities)), None
        other.metric = self.metric.select(cities)
        # A path's hub comes last, and has no point of its own.
        other.points = None if self.points is None else self.points.take(cities, 0, mode="clip")
        other.geometry = None if self.geometry is None else self.geometry[cities]
        other.fixed_edges = np.sort(fixed_edges, axis=1) if self.symmetric else fixed_edges
        other.closed, other.start, other.end = True, None, None
        return other

    def fixed_among(self, cities: Ints) -> Ints:
        """The fixed edges between these cities, renumbered in their order."""
        if not len(self.fixed_edges):
            return self.fixed_edges
        numbers = np.full(self.size, -1)
        numbers[cities] = np.arange(len(cities))
        fixed = numbers[self.fixed_edges]
        return fixed[(fixed >= 0).all(axis=1)]

    @cached_property
    def geometry(self) -> Floats | None:
        """``(n, 3)`` points for finding near cities; None for a matrix, or for more dimensions."""
        return metrics.embed(self.metric)

    @property
    def whole(self) -> bool:
        if self.survey is not None:
            return self.survey.whole
        return metrics.is_rounded(self.metric_name)

    @property
    def true_metric(self) -> metrics.Metric:
        """``metric`` on the user's own entries."""
        return self.metric if self.entries is None else self.metric._replace(table=self.entries)

    @property
    def on_globe(self) -> bool:
        return self.points is not None and self.metric_name in ("geo", "haversine")

    def degrees(self) -> Floats:
        """Latitude and longitude in decimal degrees, for places on the globe."""
        assert self.points is not None
        if self.metric_name == "geo":
            return np.degrees(metrics.prepare("geo", self.points).table[:, :2])
        return self.points

    def legs(self, solution: Ints) -> Floats:
        """The length from each city to the next."""
        if self.size < 2:
            return np.zeros(self.size if self.closed else 0)
        lengths = metrics.distances(self.true_metric, solution, _shifted(solution))
        return lengths if self.closed else lengths[:-1]

    def are_fixed(self, starts: Ints, ends: Ints) -> Bools:
        """Whether the edge from each start to its end is fixed."""
        keys, (a, b) = starts.astype(np.int64) * self.size + ends, self.fixed_edges.T
        backwards = self.symmetric & np.isin(keys, b * self.size + a)
        return np.isin(keys, a * self.size + b) | backwards

    @property
    def fixed_length(self) -> float:
        return float(metrics.distances(self.metric, *self.fixed_edges.T).sum())

    def objective(self, solution: Ints) -> float:
        return total(self.legs(solution))

    def terms(self, solution: Ints) -> Floats:
        return self.legs(solution)

    def check(self, solution: ArrayLike) -> Ints:
        """A tour begins at ``start``, or at city 0. A first city repeated at the end is dropped."""
        tour = self._indices(solution, "the tour")
        if self.size and tour.shape == (self.size + 1,) and tour[0] == tour[-1]:
            tour = tour[:-1]
        tour = self._distinct_indices(tour, "the tour")
        if len(tour) < self.size:
            missing = np.setdiff1d(np.arange(self.size), tour)[0]
            raise InputError(f"the tour omits {self.name_of(missing)}")
        if self.closed and self.size:
            tour = _shifted(tour, int((tour == (self.start or 0)).argmax()))
        for verb, wanted, place in (("start", self.start, 0), ("end", self.end, -1)):
            if wanted is not None and tour[place] != wanted:
                raise InputError(f"the path must {verb} at {self.name_of(wanted)}")
        self._check_edges(tour)
        return tour

    def decisions(self, solution: Ints) -> Ints:
        edges = np.sort(np.column_stack([solution, _shifted(solution)]), axis=1)
        return edges[np.lexsort(edges.T[::-1])]

    @property
    def givens(self) -> Ints:
        return self.fixed_edges

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"fixed_edges": self.fixed_edges.tolist()}
        if self.entries is not None:
            record["distances"] = given.to_record(self.true_metric)
        if self.points is not None:
            record |= {"points": self.points.tolist(), "metric": self.metric_name}
        if not self.closed or self.start is not None:
            record |= {"closed": self.closed, "start": self.start, "end": self.end}
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls.as_stated(**record)

    def fixed_edges_via(self, hub: int) -> Ints:
        """A path's fixed edges, and those that tie its given ends to one more city."""
        ties = [edge for edge in ((hub, self.start), (self.end, hub)) if None not in edge]
        edges = np.concatenate([self.fixed_edges, np.array(ties, np.int64).reshape(-1, 2)])
        return np.sort(edges, axis=1) if self.symmetric else edges

    def _set_ends(self, closed: bool, start: int | None, end: int | None) -> None:
        self.closed = bool(closed)
        self.start, self.end = self._city(start, "start"), self._city(end, "end")
        require(not closed or end is None, "a closed tour has no end; pass closed=False")
        same = self.start == self.end is not None and self.size > 1
        require(not same, "a path cannot start and end at one city; that is a closed tour")
        if len(self.fixed_edges):
            edges = self.fixed_edges if closed else self.fixed_edges_via(self.size)
            check_paths(edges, self.size + (not closed), not self.symmetric, self.name_of)

    def _city(self, number: int | None, what: str) -> int | None:
        if number is None:
            return None
        require(isinstance(number, Integral), f"{what} must be a city's index, not {number!r}")
        return int(self._indices([number], what)[0])

    def _check_edges(self, tour: Ints) -> None:
        if len(self.fixed_edges):
            following = np.empty_like(tour)
            following[tour] = _shifted(tour)
            if not self.closed:
                following[tour[-1]] = -1
            a, b = self.fixed_edges.T
            held = (following[a] == b) | (self.symmetric & (following[b] == a))
            for edge in self.fixed_edges[~held]:
                raise InputError(f"the tour lacks the fixed edge {self.name_of_edge(*edge)}")
        if self.metric.listed:
            for leg in np.flatnonzero(np.isinf(self.legs(tour))):
                edge = tour[leg], _shifted(tour)[leg]
                raise InputError(f"the tour uses the forbidden edge {self.name_of_edge(*edge)}")


def _shifted(tour: Ints, by: int = 1) -> Ints:
    return np.concatenate([tour[by:], tour[:by]])


def as_tour(instance: Problem, method: str) -> TSP:
    """The instance, for a method that takes nothing but tours."""
    if not isinstance(instance, TSP):
        raise InputError(f"the method {method} is for tsp, not for {instance.kind}")
    return instance
