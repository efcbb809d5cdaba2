"""The tours from which a population's members descend.

Cities are numbered along a good tour, so the next number is usually near, and following the numbers
keeps that tour's large-scale order.
"""

import numpy as np

from nextpick.problems.costs.metrics import distance
from nextpick.problems.tsp.construction.fragments import NONE, Fragments, join, may_join, walk
from nextpick.problems.tsp.local_search.iterated import Search
from nextpick.problems.tsp.local_search.space import Space, candidate
from nextpick.runtime.agenda import push
from nextpick.runtime.arrays import Ints
from nextpick.runtime.jit import inline, kernel
from nextpick.runtime.random import below, uniform

# Greedy edge takes from so many candidates of each city, and passes over this share of them.
GREEDY_CANDIDATES, SKIPPED = 4, 0.3
# Each round of joins allows edges so many times as long as the last.
GROWTH = 3.0


def short_edges(space: Space) -> Ints:
    """Return the ``(m, 2)`` edges for greedy edge, shortest first."""
    size, slots = len(space.candidates), slice(space.metric.hub >= 0, None)
    heads = space.candidates[:, slots][:, :GREEDY_CANDIDATES].astype(np.int64)
    costs, tails = space.costs[:, slots][:, :GREEDY_CANDIDATES], np.arange(size)[:, None]
    # An edge that both of its cities list is taken from the lower.
    kept = (tails < heads) | ((heads[heads] != tails[:, :, None]).all(axis=2))
    kept &= tails != space.metric.hub
    edges = np.column_stack([np.nonzero(kept)[0], heads[kept]])
    return edges[np.argsort(costs[kept], kind="stable")]


def begin(space: Space, search: Search, edges: Ints | None) -> None:
    """Write a random first tour into ``search``, and queue its cities.

    With ``edges`` it is by greedy edge, which keeps the large-scale order. Without, it is by
    nearest neighbour, which tries other orders, but leaves long edges that descent seldom mends.
    """
    size = len(space.candidates)
    if edges is None:
        _nearest_neighbour(space, search, np.empty(size + 1, np.int64))
        return
    links, remaining, heads = np.full((size, 2), NONE), np.array([size - 1]), np.array([NONE])
    fragments = Fragments(np.array([0, size]), links, np.arange(size), remaining, heads)
    _greedy_edge(space, search, edges, fragments, np.arange(size))


@kernel
def _greedy_edge(
    space: Space, search: Search, edges: Ints, fragments: Fragments, cities: Ints
) -> None:
    """Add most of the short edges that fit, and then join the paths' ends in order of number."""
    for city in range(len(space.partners)):
        for other in space.partners[city]:
            if other > city and may_join(fragments, 0, city, other):
                join(fragments, 0, city, other)
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        if may_join(fragments, 0, a, b) and uniform(search.random) >= SKIPPED:
            join(fragments, 0, a, b)
    count = len(cities)
    # The short joins come first, so that a cluster is one path before it is joined to the next.
    longest = distance(space.metric, edges[len(edges) // 2, 0], edges[len(edges) // 2, 1])
    while fragments.remaining[0]:
        count, longest = _join_neighbours(space, fragments, cities[:count], GROWTH * longest)
    walk(fragments.links, cities)
    for position in range(len(cities)):
        _visit(search, position, cities[position])


@inline
def _join_neighbours(
    space: Space, fragments: Fragments, cities: Ints, longest: float
) -> tuple[int, float]:
    """Join each open city to the last that was left open, by an edge of up to ``longest``.

    Return how many are still open, at the front of ``cities``, and a length that allows another.
    """
    waiting, shortest_left = 0, np.inf
    for city in cities:
        while waiting and may_join(fragments, 0, cities[waiting - 1], city):
            length = distance(space.metric, cities[waiting - 1], city)
            if length > longest:
                shortest_left = min(shortest_left, length)
                break
            join(fragments, 0, cities[waiting - 1], city)
            waiting -= fragments.links[cities[waiting - 1], 1] != NONE
        if fragments.links[city, 1] == NONE:
            cities[waiting], waiting = city, waiting + 1
    return waiting, max(longest, shortest_left) if shortest_left < np.inf else longest


@inline
def _visit(search: Search, position: int, city: int) -> None:
    search.tour.order[position], search.tour.position[city] = city, position
    push(search.agenda, city)


@kernel
def _nearest_neighbour(space: Space, search: Search, skips: Ints) -> None:
    """Go from a random city to the nearest unvisited candidate each time.

    Where there is none, go to the next unvisited number. With asymmetric costs go to a random city,
    so that the members differ in which way they run. ``skips`` is scratch space for ``_next_free``.
    """
    size, fixed = len(skips) - 1, len(space.partners) > 0
    for city in range(size + 1):
        skips[city] = city + (city < size and _is_entered(space, city))
    city, previous = _next_free(skips, below(search.random, size)), -1
    for position in range(size):
        _visit(search, position, city)
        skips[city], following = city + 1, -1
        if fixed:
            onward = not space.symmetric or space.partners[city, 0] == previous >= 0
            following = space.partners[city, int(onward)]
        for slot in range(space.candidates.shape[1]):
            near = candidate(space, city, slot)
            following = near if following < 0 and skips[near] == near else following
        if following < 0 and not space.symmetric:
            following = _next_free(skips, below(search.random, size))
        previous, city = city, following if following >= 0 else _next_free(skips, city)


@inline
def _is_entered(space: Space, city: int) -> bool:
    """Return whether a city can be reached only along a fixed edge."""
    return len(space.partners) > 0 and space.partners[city, int(space.symmetric)] >= 0


@inline
def _next_free(skips: Ints, city: int) -> int:
    """Return the first unvisited city from this number on, wrapping around at the end.

    ``skips[city]`` is the city itself until it is visited, and then a higher number.
    """
    size = len(skips) - 1
    for _ in range(2):
        while skips[city] != city:
            skips[city] = skips[skips[city]]
            city = skips[city]
        city = city if city < size else 0
    return city
