"""Distance functions. An integer tag selects one, so that one compiled kernel serves them all."""

import math
from typing import NamedTuple

import numpy as np

from nextpick.problems.costs.adjacency import adjacency_lists, cost_in
from nextpick.runtime.arrays import Floats, Ids, Ints
from nextpick.runtime.jit import inline, kernel, reduction, signed

EUCLIDEAN, ROUNDED, CEILED, MATRIX, SPARSE, ATT, MANHATTAN, MAXIMUM, XRAY, GEO = range(10)
# None of these is rounded. L2 is EUCLIDEAN in more than SPATIAL dimensions.
HAVERSINE, L2, L1, L_INFINITY, COSINE = range(10, 15)
SPATIAL = 3
TABULATED_ROWS = 8

NO_HUB = -1
EARTH_RADIUS = 6371.0
TSPLIB_EARTH_RADIUS = 6378.388
TSPLIB_PI = 3.141592

TAGS = {
    "euclidean": EUCLIDEAN,
    "manhattan": L1,
    "chebyshev": L_INFINITY,
    "cosine": COSINE,
    "haversine": HAVERSINE,
    "euc_2d": ROUNDED,
    "euc_3d": ROUNDED,
    "ceil_2d": CEILED,
    "att": ATT,
    "man_2d": MANHATTAN,
    "man_3d": MANHATTAN,
    "max_2d": MAXIMUM,
    "max_3d": MAXIMUM,
    "geo": GEO,
    "xray1": XRAY,
    "xray2": XRAY,
}
XRAY_MOTOR_SPEEDS = {"xray1": (1.0, 1.0, 1.0), "xray2": (1.25, 1.5, 1.15)}


class Metric(NamedTuple):
    """The costs of all edges, in a form that compiled kernels can take."""

    tag: int
    table: Floats
    """A MATRIX, the adjacency lists of a SPARSE one, or each city's prepared coordinates."""
    rows: Ids = np.empty(0, np.uint32)
    """For either matrix, each city's row of the table, so that renumbering copies no entry."""
    hub: int = NO_HUB
    """A dummy city at distance zero from all others, which turns a path into a tour."""
    cap: float = math.inf
    """For either matrix, the cost that replaces any higher or absent entry."""
    potentials: Floats = np.empty((0, 2))
    """What is added to each edge that leaves and that enters a city. That changes no tour's rank.
    It is empty unless a search has set it, and points in space never have it."""

    @property
    def listed(self) -> bool:
        """Whether the costs are looked up, and not computed from coordinates."""
        return self.tag in (MATRIX, SPARSE)

    @property
    def spatial(self) -> bool:
        """Whether the cities have so few coordinates that a k-d tree finds the near ones."""
        return not self.listed and (self.tag == XRAY or self.table.shape[1] == SPATIAL)

    @property
    def size(self) -> int:
        return len(self.rows if self.listed else self.table)

    def select(self, cities: Ints) -> "Metric":
        """Return the metric among these cities, renumbered in their order."""
        hubs = np.flatnonzero(cities == self.hub)
        potentials = self.potentials[cities] if len(self.potentials) else self.potentials
        among = self._replace(hub=int(hubs[0]) if len(hubs) else NO_HUB, potentials=potentials)
        if self.listed:
            return among._replace(rows=self.rows[cities])
        return among._replace(table=self.table[cities])


def of_matrix(matrix: Floats) -> Metric:
    """Return the metric of a square matrix, which is not copied."""
    return Metric(MATRIX, matrix, np.arange(len(matrix), dtype=np.uint32))


def of_edges(size: int, tails: Ints, heads: Ints, costs: Floats) -> Metric:
    """Return the metric of distinct one-way edges, which must be sorted by tail, then by head."""
    return Metric(SPARSE, *adjacency_lists(size, tails, heads, costs))


def is_rounded(name: str) -> bool:
    """Whether the metric that ``TAGS`` names gives only whole numbers."""
    return EUCLIDEAN < TAGS[name] < HAVERSINE


def prepare(name: str, points: Floats) -> Metric:
    """Return the metric that ``TAGS`` names, on ``(n, d)`` coordinates."""
    tag, table = TAGS[name], points
    if points.shape[1] <= SPATIAL:
        table = np.zeros((len(points), SPATIAL))
        table[:, : points.shape[1]] = points
    elif tag == EUCLIDEAN:
        tag = L2
    if tag == COSINE:
        table = table / np.abs(table).max(axis=1, keepdims=True)  # Or tiny squares would vanish.
        table /= np.sqrt(np.einsum("ij,ij->i", table, table))[:, None]
    elif tag == GEO:  # Written as degrees.minutes.
        degrees = np.trunc(table)
        table = TSPLIB_PI * (degrees + 5.0 * (table - degrees) / 3.0) / 180.0
    elif tag == HAVERSINE:
        table = on_unit_sphere(np.radians(table))
    elif tag == XRAY:
        speeds = XRAY_MOTOR_SPEEDS[name]
        table = np.column_stack([table / speeds, np.full(len(table), 360 / speeds[0])])
    return Metric(tag, table)


def embed(metric: Metric) -> Floats | None:
    """Return ``(n, 3)`` points that are close where the cities are, or None if there are none.

    Places on the globe are rotated so that they spread most along the first two axes.
    """
    if not metric.spatial:
        return None
    if metric.tag not in (GEO, HAVERSINE) or not len(metric.table):
        return np.ascontiguousarray(metric.table[:, :3])
    points = on_unit_sphere(metric.table) if metric.tag == GEO else metric.table
    centred = points - points.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    return np.ascontiguousarray(centred @ axes[:, ::-1])


def on_unit_sphere(radians: Floats) -> Floats:
    """Return the unit vectors of rows of latitude and longitude."""
    latitude, longitude = radians[:, 0], radians[:, 1]
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


@inline
def distance(metric: Metric, a: int, b: int) -> float:
    """Return the cost of going from ``a`` to ``b``. Only the common metrics are inlined."""
    tag, table, rows, hub, cap, potentials = metric
    if (a == hub) | (b == hub):
        cost = 0.0
    elif tag < MATRIX:
        length = math.sqrt(_squared(table, a, b))
        if tag == EUCLIDEAN:
            return length
        return np.floor(length + 0.5) if tag == ROUNDED else np.ceil(length)
    elif tag == MATRIX:
        cost = min(table[rows[np.uint64(a)], rows[np.uint64(b)]], cap)
    else:
        cost = min(_rare_distance(tag, table, rows, a, b), cap)
    if len(potentials):  # They are added up first, so that symmetric costs stay symmetric.
        cost += potentials[np.uint64(a), 0] + potentials[np.uint64(b), 1]
    return cost


@inline
def _squared(table: Floats, a: int, b: int) -> float:
    x, y, z = table[a, 0] - table[b, 0], table[a, 1] - table[b, 1], table[a, 2] - table[b, 2]
    return x * x + y * y + z * z


@kernel
def _rare_distance(tag: int, table: Floats, rows: Ids, a: int, b: int) -> float:
    if tag == SPARSE:
        return cost_in(table, signed(rows[a]), signed(rows[b]))
    if tag >= L2:
        return _vector_distance(tag, table, a, b)
    if tag == ATT:
        return np.ceil(math.sqrt(_squared(table, a, b) / 10.0))
    if tag == HAVERSINE:
        half_chord = math.sqrt(_squared(table, a, b)) / 2
        return 2 * EARTH_RADIUS * math.asin(min(half_chord, 1.0))
    x = abs(table[a, 0] - table[b, 0])
    y = abs(table[a, 1] - table[b, 1])
    z = abs(table[a, 2] - table[b, 2])
    if tag == MANHATTAN:
        return np.floor(x + y + z + 0.5)
    if tag == MAXIMUM:
        return np.floor(max(x, y, z) + 0.5)
    if tag == XRAY:  # The first motor can turn either way; the fourth column is a full turn.
        return np.floor(100 * max(min(x, abs(x - table[a, 3])), y, z) + 0.5)
    q1, q2, q3 = math.cos(y), math.cos(x), math.cos(table[a, 0] + table[b, 0])
    cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
    return np.floor(TSPLIB_EARTH_RADIUS * math.acos(max(min(cosine, 1.0), -1.0)) + 1.0)


@reduction
def _vector_distance(tag: int, table: Floats, a: int, b: int) -> float:
    one, other, total = table[a], table[b], 0.0
    if tag == L1:
        for axis in range(len(one)):
            total += abs(one[axis] - other[axis])
        return total
    if tag == L_INFINITY:
        for axis in range(len(one)):
            gap = abs(one[axis] - other[axis])
            total = gap if gap > total else total
        return total
    for axis in range(len(one)):
        total += (one[axis] - other[axis]) ** 2
    # Between unit vectors, half the square is 1 - cos, and loses no digits where they are close.
    return total / 2 if tag == COSINE else math.sqrt(total)


def distances(metric: Metric, starts: Ints, ends: Ints) -> Floats:
    """Return the distance from each start to its end. The two arrays broadcast together."""
    lengths = np.empty(np.broadcast_shapes(starts.shape, ends.shape))
    pairs = np.empty((2, *lengths.shape), np.int64)
    pairs[0], pairs[1] = starts, ends
    _measure(metric, pairs.reshape(2, -1), lengths.reshape(-1))
    return lengths


@kernel
def _measure(metric: Metric, pairs: Ints, lengths: Floats) -> None:
    """Write the distance of each column of ``pairs`` into ``lengths``."""
    for index in range(len(lengths)):
        lengths[index] = distance(metric, pairs[0, index], pairs[1, index])


def tabulate(metric: Metric) -> Floats:
    """Return the square matrix of a symmetric metric."""
    matrix = np.zeros((metric.size, metric.size))
    _tabulate(metric, matrix)
    return matrix


@kernel
def _tabulate(metric: Metric, matrix: Floats) -> None:
    """Fill ``matrix`` a few rows at a time, so that their vectors stay in the cache."""
    for top in range(0, len(matrix), TABULATED_ROWS):
        for b in range(top + 1, len(matrix)):
            for a in range(top, min(top + TABULATED_ROWS, b)):
                matrix[a, b] = matrix[b, a] = distance(metric, a, b)
