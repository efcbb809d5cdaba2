"""Each city's cheapest edges, where there is no geometry to find them by."""

from collections.abc import Callable

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs.adjacency import COST, HEAD, degree_at
from nextpick.problems.costs.kdtree import Found, insert
from nextpick.problems.costs.metrics import MATRIX, NO_HUB, SPARSE, Metric
from nextpick.problems.costs.nn_descent import nearest_vectors
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import kernel, signed

# A pass over a matrix of up to this many cities takes about 10 ms, so it ignores the time limit.
FEW_CITIES = 2000


def cheapest_edges(
    metric: Metric,
    count: int,
    excluded: Ints | None = None,
    budget: Budget | None = None,
    heights: Floats | None = None,
) -> Ints:
    """Return each city's ``count`` cheapest successors, as ``nearest_points`` does for points.

    The hub has no neighbours, and is in no list. Vectors get approximate lists.

    Args:
        metric: The costs. A matrix's potentials count.
        count: The length of each list.
        excluded: For each city, one that it must not list.
        budget: Stops the search when it expires.
        heights: For a full matrix, one between each city and the next in number. An edge is made
            cheaper by the greatest height between its ends.
    """
    size, budget = metric.size, budget or Budget()
    cities = np.arange(size)
    excluded = cities if excluded is None else excluded
    if not metric.listed:
        return nearest_vectors(metric, count, excluded, budget)
    neighbours, costs = cities.repeat(count).reshape(size, count), np.empty(count)
    entering = metric.potentials[:, 1].copy() if len(metric.potentials) else np.zeros(size)
    real = cities[cities != metric.hub]
    if metric.hub != NO_HUB:
        entering[metric.hub] = np.inf
    scan: Callable[..., None] = _scan_rows
    beside: Floats | Ints = np.zeros(size) if heights is None else heights
    if metric.tag == SPARSE:
        scan, beside = _scan_lists, np.full(len(metric.table), -1)
        beside[metric.rows[real]] = real
    for piece in budget_for_pass(metric, budget).slices(len(real), first=64):
        scan(metric, real[piece.start : piece.stop], entering, beside, excluded, costs, neighbours)
    return neighbours


def budget_for_pass(metric: Metric, budget: Budget) -> Budget:
    """Return the budget for a pass over all costs, which is unlimited if they are few."""
    few = metric.size <= FEW_CITIES if metric.tag == MATRIX else metric.table.size <= FEW_CITIES**2
    return Budget() if few and metric.listed else budget


@kernel
def _scan_rows(
    metric: Metric,
    cities: Ints,
    entering: Floats,
    heights: Floats,
    excluded: Ints,
    costs: Floats,
    neighbours: Ints,
) -> None:
    """Fill these cities' rows of ``neighbours`` from a full matrix. ``costs`` is scratch space."""
    rows, last = metric.rows, len(costs) - 1
    for city in cities:
        entries, worst = metric.table[rows[city]], np.inf
        costs[:] = np.inf
        # The scan starts beside the city, so that ties do not all go to the lowest numbers.
        for step, count in ((1, len(rows) - 1 - city), (-1, city)):
            other, highest = city, -np.inf
            for _ in range(count):
                other += step
                highest = max(highest, heights[np.uint64(other - (step > 0))])
                cost = min(entries[rows[np.uint64(other)]], metric.cap)
                cost += entering[np.uint64(other)] - highest
                if cost < worst and other != excluded[city]:
                    insert(Found(neighbours[city], costs), last, other, cost)
                    worst = costs[last]


@kernel
def _scan_lists(
    metric: Metric,
    cities: Ints,
    entering: Floats,
    city_of_header: Ints,
    excluded: Ints,
    costs: Floats,
    neighbours: Ints,
) -> None:
    """Like ``_scan_rows``, for a sparse matrix."""
    last = len(costs) - 1
    for city in cities:
        edges, header = metric.table, signed(metric.rows[city])
        costs[:] = np.inf
        for edge in range(header + 1, header + 1 + degree_at(edges, header)):
            other = city_of_header[int(edges[edge, HEAD])]
            if other >= 0 and other != excluded[city]:
                cost = min(edges[edge, COST], metric.cap) + entering[other]
                if cost < costs[last]:
                    insert(Found(neighbours[city], costs), last, other, cost)
