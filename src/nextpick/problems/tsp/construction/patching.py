"""A tour from an assignment: each subtour is joined to another by exchanging two successors.

Karp (1979), "A patching algorithm for the nonsymmetric traveling-salesman problem", SIAM Journal on
Computing 8(4), 561-573. Here the smallest subtours are patched first.
"""

import numpy as np

from nextpick.problems.costs.graph import NONE, Graph
from nextpick.problems.costs.metrics import Metric, distance
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.runtime.arrays import Bools, Ints
from nextpick.runtime.jit import inline, kernel


def patched_tour(edges: EdgeSet, successors: Ints) -> Ints:
    """Return a tour. One new edge of each patch is among ``edges``."""
    size, graph, longest = edges.size, edges.graph, 1
    links, tour = np.stack([np.argsort(successors), successors]), np.zeros(size, np.int64)
    while trace(links[1], 0, tour) < size:
        longest = min(2 * longest, size // 2)
        _patch_short(edges.metric, graph, links, tour[:longest], np.zeros((2, size), np.bool_))
    return tour


@kernel
def trace(successors: Ints, city: int, cities: Ints) -> int:
    """List a city's subtour in ``cities``, and return its length."""
    cities[0], count = city, 1
    while successors[cities[count - 1]] != city:
        cities[count], count = successors[np.uint64(cities[count - 1])], count + 1
    return count


@kernel
def _patch_short(metric: Metric, graph: Graph, links: Ints, cities: Ints, marks: Bools) -> None:
    """Patch the subtours that fit in ``cities``. ``links`` has predecessors, then successors."""
    predecessors, successors, seen, inside = links[0], links[1], marks[0], marks[1]
    for first in range(len(successors)):
        city, count = first, 0
        while not seen[city] and count < len(cities):
            seen[city] = inside[city] = True
            cities[count], city, count = city, successors[city], count + 1
        if count and city == first:
            one, other = _cheapest_exchange(metric, graph, links, cities[:count], inside)
            successors[one], successors[other] = successors[other], successors[one]
            predecessors[successors[one]], predecessors[successors[other]] = one, other
        for city in cities[:count]:
            inside[city] = False


@inline
def _cheapest_exchange(
    metric: Metric, graph: Graph, links: Ints, cities: Ints, inside: Bools
) -> tuple[int, int]:
    """Return a city of the subtour and one outside it, whose successors are best exchanged."""
    least, best = np.inf, (NONE, NONE)
    for tail in cities:
        cut = distance(metric, tail, links[1, tail])
        for edge in range(graph.offsets[tail], graph.offsets[tail + 1]):
            head = graph.heads[edge]
            if not inside[head]:
                other = links[0, head]
                cost = graph.costs[edge] + distance(metric, other, links[1, tail])
                cost -= cut + distance(metric, other, head)
                if cost < least:
                    least, best = cost, (tail, other)
    return best
