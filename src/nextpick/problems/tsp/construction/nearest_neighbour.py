"""The nearest-neighbour construction on a matrix, which is the first tour of an asymmetric TSP.

Rosenkrantz, Stearns and Lewis (1977), "An analysis of several heuristics for the traveling salesman
problem", SIAM Journal on Computing 6(3), 563-581.
"""

from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs.cheapest import budget_for_pass
from nextpick.problems.costs.metrics import SPARSE, Metric, distance
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Bools, Ints
from nextpick.runtime.jit import inline, kernel

NONE = -1


class Walk(NamedTuple):
    """A tour that is being built from its first city onwards."""

    tour: Ints
    """The cities so far, then those that are left."""
    places: Ints
    """Each city's place in ``tour``."""
    following: Ints
    """Where each city's fixed edge leads, or NONE."""
    entered: Bools
    """Whether a fixed edge leads to the city."""


def nearest_neighbour_tour(instance: TSP, near: Ints, budget: Budget) -> Ints:
    """Follow a fixed edge where there is one, and otherwise go to the nearest unvisited city.

    Args:
        instance: An instance with a matrix.
        near: Each city's nearest neighbours in order, which are tried first.
        budget: After it expires, a city whose neighbours are all visited takes the first edge that
            is not prohibitive, instead of the cheapest.
    """
    size, (starts, ends) = instance.size, instance.fixed_edges.T
    walk = Walk(np.arange(size), np.arange(size), np.full(size, NONE), np.zeros(size, np.bool_))
    walk.following[starts], walk.entered[ends] = ends, True
    metric, done = instance.metric, 0
    # In a sparse matrix, a search of all the cities that are left would seldom find an edge.
    sparse = metric.tag == SPARSE
    for piece in budget_for_pass(metric, budget).slices(0 if sparse else size):
        _extend(metric, near, walk, piece.start, piece.stop, -np.inf)
        done = piece.stop
    assert instance.survey is not None
    _extend(
        metric, near, walk, done, size, np.inf if sparse else instance.survey.prohibitive.highest
    )
    return walk.tour


@kernel
def _extend(metric: Metric, near: Ints, walk: Walk, start: int, stop: int, enough: float) -> None:
    """Fill the places ``start:stop`` of the walk. An edge up to ``enough`` is taken at once."""
    tour, places = walk.tour, walk.places
    for place in range(start, stop):
        city = tour[place - 1] if place else NONE
        chosen = walk.following[city] if place else NONE
        for other in near[city] if place else near[0, :0]:
            if chosen == NONE and places[other] >= place and not walk.entered[other]:
                chosen = other
        if chosen == NONE:
            chosen = _nearest_left(metric, walk, city, place, enough)
        tour[places[chosen]], places[tour[place]] = tour[place], places[chosen]
        tour[place], places[chosen] = chosen, place


@inline
def _nearest_left(metric: Metric, walk: Walk, city: int, place: int, enough: float) -> int:
    """Return the nearest unvisited city. The hub is left for last, though it is near to all."""
    nearest, least = NONE, np.inf
    for other in walk.tour[place:]:
        if not walk.entered[other]:
            if city == NONE:
                return other
            length = np.inf if other == metric.hub else distance(metric, city, other)
            if length <= enough:
                return other
            if length < least or nearest == NONE:
                nearest, least = other, length
    return walk.tour[place] if nearest == NONE else nearest
