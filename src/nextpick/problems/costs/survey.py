"""A survey of a distance matrix: its range, its asymmetry, and its forbidden edges.

An edge is *forbidden* if its cost is infinite. It is *prohibitive* if its cost is so far above the
rest that it stands for "no edge", like the 9999999 of many files. The survey is made once, with the
instance.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from nextpick.problems.costs.metrics import Metric, distances, of_edges
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline, kernel
from nextpick.runtime.rounding import are_whole

# The matrix is scanned in tiles of this side, so that a tile and its transpose share the cache.
TILE = 64
EXPONENTS = 2048
LOWEST, SKEW, FRACTION = range(3)
# Asymmetry below this share of the spread of a city's cheapest costs is taken for rounding.
NEGLIGIBLE_SKEW = 1e-4
SAMPLED_ROWS, NEAR_COSTS = 32, 10

Reach = Callable[[float, bool, bool], Ints]
"""The cities that the first reaches by edges up to a cost: forwards, backwards, or both ways."""


class Penalty(NamedTuple):
    """A finite cost that replaces all costs above ``highest``, and is too high to ever pay off."""

    highest: float
    cost: float
    ceiling: float
    """A tour is shorter than this if, and only if, it has no such edge."""


class Survey(NamedTuple):
    """The facts about a matrix that the searches and the proof need."""

    lowest: float
    """The least entry. The diagonal's zeros count."""
    whole: bool
    """Whether all finite entries are whole numbers."""
    skew: float
    """The most by which the two directions of an edge differ."""
    forbidden: Penalty
    """The penalty that replaces infinite costs."""
    prohibitive: Penalty
    """The penalty that replaces both infinite and prohibitive costs."""
    forbids: bool
    """Whether any edge is forbidden."""
    path_obstacle: tuple[int, ...] = ()
    """Evidence that no path exists: two cities that no chain of edges joins. Otherwise empty."""
    tour_obstacle: tuple[int, ...] = ()
    """Evidence that no tour exists: a city that cannot reach another, or has one neighbour."""


def survey(matrix: Floats) -> Survey:
    """Survey a square matrix, whose diagonal must be zero and which must have no NaN."""
    size, extremes = len(matrix), np.zeros(3)
    ranges, missing = np.tile([np.inf, 0.0], (EXPONENTS, 1)), np.zeros(size, np.int64)
    _scan(matrix, matrix.view(np.int64), extremes, ranges, missing)

    def reach(highest: float, forwards: bool, backwards: bool) -> Ints:
        cities = np.arange(size)
        return cities[: _reach(matrix, highest, forwards, backwards, cities)]

    return _conclude(extremes.tolist(), ranges, size - 1 - missing, reach)


def survey_edges(size: int, tails: Ints, heads: Ints, costs: Floats) -> Survey:
    """Survey the finite entries of a sparse matrix, off its diagonal and sorted row by row."""
    ranges, positive = np.tile([np.inf, 0.0], (EXPONENTS, 1)), costs[costs > 0]
    np.minimum.at(ranges[:, 0], positive.view(np.int64) >> 52, positive)
    np.maximum.at(ranges[:, 1], positive.view(np.int64) >> 52, positive)
    ranges[-1, 1] = len(costs) < size * (size - 1)
    returns = distances(of_edges(size, tails, heads, costs), heads, tails)
    extremes = [costs.min(initial=0), np.abs(costs - returns).max(initial=0), not are_whole(costs)]
    neighbours = np.bincount(np.append(tails, heads[returns == np.inf]), minlength=size)
    reach = partial(_reach_by_edges, size, tails, heads, costs)
    return _conclude(list(map(float, extremes)), ranges, neighbours, reach)


def _conclude(extremes: list[float], ranges: Floats, neighbours: Ints, reach: Reach) -> Survey:
    """``_scan`` explains the first two. ``neighbours`` counts each city's, in either direction."""

    def cut_off(highest: float, forwards: bool, backwards: bool) -> tuple[int, ...]:
        return _cut_off(size, reach(highest, forwards, backwards))

    size, (lowest, skew, fraction) = len(neighbours), extremes
    forbids, ranges = bool(ranges[-1, 1]), ranges[:-1][ranges[:-1, 1] > 0]
    penalties = [_penalty(size, lowest, highest) for highest in (0.0, *ranges[:, 1].tolist())]
    # Costs beyond a gap are not prohibitive if the cities cannot be joined without them.
    below_gaps = (
        penalty
        for penalty, following in zip(penalties, ranges[:, 0], strict=False)
        if following >= penalty.cost and not cut_off(penalty.highest, True, True)
    )
    forbidden = penalties[-1]
    found = Survey(lowest, not fraction, skew, forbidden, next(below_gaps, forbidden), forbids)
    if not forbids:
        return found
    lonely = np.flatnonzero(neighbours < min(size - 1, 2))[:1].tolist()
    unreachable = cut_off(forbidden.highest, True, False) or cut_off(forbidden.highest, False, True)
    return found._replace(
        path_obstacle=unreachable and cut_off(forbidden.highest, True, True),
        tour_obstacle=unreachable or tuple(lonely),
    )


def is_nearly_symmetric(metric: Metric, found: Survey) -> bool:
    """Return whether a matrix is symmetric but for rounding.

    Any difference between whole numbers is taken to be meant, and makes an asymmetric TSP.
    """
    if found.whole or not 0 < found.skew < math.inf:
        return not found.skew
    cities, spreads = np.arange(metric.size), []
    for city in cities[:: metric.size // SAMPLED_ROWS + 1]:
        costs = np.unique(distances(metric, city, np.delete(cities, city)))[:NEAR_COSTS]
        costs = costs[costs <= found.prohibitive.highest]
        # The median step is not swayed by one far city, or by ties that rounding has broken.
        spreads.append(np.median(np.diff(costs)) * NEAR_COSTS if len(costs) > 1 else 0.0)
    return bool(found.skew <= NEGLIGIBLE_SKEW * np.median(spreads))


def _penalty(size: int, lowest: float, highest: float) -> Penalty:
    legs, spread = size + 1, highest - lowest or 1.0  # A path has one more leg, to the hub.
    return Penalty(highest, lowest + (legs + 1) * spread, legs * highest + spread / 2)


def _cut_off(size: int, reached: Ints) -> tuple[int, ...]:
    """Return the first city and one that it has not reached, or () if there is none.

    The city on the smaller side of the cut comes first.
    """
    if len(reached) == size:
        return ()
    pair = 0, int(np.bincount(reached, minlength=size).argmin())
    return pair if 2 * len(reached) <= size else pair[::-1]


def _reach_by_edges(
    size: int,
    tails: Ints,
    heads: Ints,
    costs: Floats,
    highest: float,
    forwards: bool,
    backwards: bool,
) -> Ints:
    from scipy.sparse import csgraph, csr_array

    kept = costs <= highest
    ends = tails[kept].astype(np.int32), heads[kept].astype(np.int32)  # As csgraph takes them.
    graph = csr_array((np.ones(kept.sum()), ends), shape=(size, size))
    oriented, directed = graph if forwards else graph.T, forwards != backwards
    reached: Ints = csgraph.breadth_first_order(oriented, 0, directed, return_predecessors=False)
    return reached


@kernel
def _scan(matrix: Floats, bits: Ints, extremes: Floats, ranges: Floats, missing: Ints) -> None:
    """Fill three arrays in one pass over the matrix.

    ``extremes`` gets the LOWEST entry, the largest SKEW, and whether any entry has a FRACTION.
    ``ranges`` gets the least and greatest positive entry for each binary exponent, which is read
    from ``bits``. ``missing`` counts each city's edges that are forbidden in both directions.
    """
    size, lowest, skew, fraction = len(matrix), 0.0, 0.0, False
    for top in range(0, size, TILE):
        for left in range(top, size, TILE):
            for a in range(top, min(top + TILE, size)):
                for b in range(max(left, a + 1), min(left + TILE, size)):
                    there, back = matrix[a, b], matrix[b, a]
                    _widen(ranges, there, bits[a, b])
                    _widen(ranges, back, bits[b, a])
                    lowest = min(lowest, there, back)
                    fraction |= (there != np.floor(there)) | (back != np.floor(back))
                    if there != back:
                        skew = max(skew, abs(there - back))
                    elif there == np.inf:
                        missing[a] += 1
                        missing[b] += 1
    extremes[LOWEST], extremes[SKEW], extremes[FRACTION] = lowest, skew, fraction


@inline
def _widen(ranges: Floats, cost: float, bits: int) -> None:
    """Extend the range of the cost's binary exponent, in ``ranges``, to include the cost."""
    if cost > 0:
        exponent = np.uint64(bits >> 52)
        if cost < ranges[exponent, 0]:
            ranges[exponent, 0] = cost
        if cost > ranges[exponent, 1]:
            ranges[exponent, 1] = cost


@kernel
def _reach(matrix: Floats, highest: float, forwards: bool, backwards: bool, cities: Ints) -> int:
    """Move the cities that the first can reach to the front of ``cities``, and return how many."""
    done, reached = 0, 1
    while done < reached < len(cities):
        city, done = cities[done], done + 1
        for place in range(reached, len(cities)):
            other = cities[place]
            if (forwards and matrix[city, other] <= highest) or (
                backwards and matrix[other, city] <= highest
            ):
                cities[place], cities[reached] = cities[reached], other
                reached += 1
    return reached
