"""The assignment problem: a successor for each city, with subtours allowed.

Its optimum is a lower bound, and its dual values are potentials under which good edges are cheap.
It is solved by shortest augmenting paths on a few edges, and pricing adds any others that it needs.
SciPy's solvers give no dual values, and cannot be stopped.

Jonker and Volgenant (1987), "A shortest augmenting path algorithm for dense and sparse linear
assignment problems", Computing 38, 325-340.
"""

from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs.cheapest import cheapest_edges
from nextpick.problems.costs.graph import NONE, Graph, Paths, new_paths, shortest_path
from nextpick.problems.costs.metrics import Metric
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline, kernel
from nextpick.runtime.rounding import EPSILON, rounded_sum

PRICED_EDGES, MOST_ROUNDS = 8, 40


class Assignment(NamedTuple):
    successors: Ints
    """NONE for a city that the time did not reach."""
    potentials: Floats
    """As in a ``Metric``. Under them each city's edge to its successor costs nothing."""
    bound: float
    """No tour that avoids the forbidden edges is shorter, rounding included. It may be -inf."""


def assign(edges: EdgeSet, source: Metric, budget: Budget) -> Assignment:
    """Solve the assignment problem, and add to ``edges`` what pricing finds among ``source``."""
    size, bound = edges.size, -np.inf
    (successors, mates), potentials = np.full((2, size), NONE), np.zeros((size, 2))
    potentials[:, 1] = np.inf
    np.minimum.at(potentials[:, 1], edges.heads, edges.costs)
    potentials *= -1
    for rounds in range(MOST_ROUNDS):
        graph = edges.graph
        cheapest = np.minimum.reduceat(edges.costs + potentials[edges.heads, 1], graph.offsets[:-1])
        if rounds:
            bound = max(bound, _bound(cheapest, potentials))
        error = 64 * EPSILON * (np.abs(potentials).sum(axis=1) + np.abs(cheapest))
        tails = np.flatnonzero((successors == NONE) | (cheapest + potentials[:, 0] < -error))
        if not len(tails):
            break
        mates[successors[tails[successors[tails] != NONE]]] = NONE
        successors[tails], potentials[tails, 0] = NONE, -cheapest[tails]
        paths = new_paths(graph, mates, potentials)
        for piece in budget.slices(len(tails)):
            augment(graph, paths, successors, tails[piece.start : piece.stop])
        reduced = source._replace(potentials=edges.for_pricing(potentials))
        near = cheapest_edges(reduced, PRICED_EDGES, budget=budget)
        if budget.expired():
            break
        edges.add_lists(near)
    return Assignment(successors, potentials, bound)


def _bound(cheapest: Floats, potentials: Floats) -> float:
    """Every tour leaves each city by at least its cheapest edge, and pays each potential once."""
    return rounded_sum(-1, np.nextafter(cheapest, -np.inf), -potentials[:, 1])


@kernel
def augment(graph: Graph, paths: Paths, successors: Ints, tails: Ints) -> None:
    """Give each of the ``tails`` a successor, and update the mates and potentials of ``paths``."""
    for tail in tails:
        end = shortest_path(graph, paths, tail, NONE, np.inf)
        paths.potentials[tail, 0] -= paths.lengths[end]
        for head in paths.reached[1 : paths.reached[0] + 1]:
            rise = paths.lengths[end] - paths.lengths[head]
            if rise > 0:
                paths.potentials[head, 1] += rise
                paths.potentials[paths.mates[head], 0] -= rise
        reassign(paths.tails, successors, paths.mates, tail, end)


@inline
def reassign(tails: Ints, successors: Ints, predecessors: Ints, source: int, end: int) -> None:
    """Assign the edges of a path from ``source`` to ``end``, which ``tails`` traces backwards."""
    head, tail = end, NONE
    while tail != source:
        tail = predecessors[head] = tails[head]
        successors[tail], head = head, successors[tail]
