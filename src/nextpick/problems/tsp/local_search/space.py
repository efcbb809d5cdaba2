"""The search space of a tour's moves: the metric, the candidate edges and the fixed edges."""

from typing import NamedTuple

import numpy as np

from nextpick.problems.costs.metrics import NO_HUB, Metric, distances
from nextpick.runtime.arrays import Floats, Ids, Ints
from nextpick.runtime.jit import inline, signed


class Space(NamedTuple):
    """An instance as the compiled searches see it. They never change it."""

    metric: Metric
    symmetric: bool
    candidates: Ids
    """``(n, k)``: the cities that each may get a new edge to. Descent needs the cheapest first."""
    costs: Floats
    """The cost of each candidate edge; infinite in a slot that is not used."""
    partners: Ints
    """``(n, 2)``: where each city's fixed edges lead, or -1. Empty if there are none. With
    asymmetric costs, the edge in comes first and the edge out second."""


def new_space(metric: Metric, symmetric: bool, near: Ints, fixed_edges: Ints) -> Space:
    """Return a space whose candidates are ``near`` and any hub, cheapest first."""
    if metric.hub != NO_HUB:  # An edge to the hub makes its city an end of the path.
        near = np.column_stack([np.full(len(near), metric.hub), near])
    return cheapest_first(space_of(metric, symmetric, near, fixed_edges))


def cheapest_first(space: Space) -> Space:
    """Sort each city's candidates by cost, in place, and return the same space."""
    if (space.costs[:, 1:] < space.costs[:, :-1]).any():  # The metric may differ from the geometry.
        order = space.costs.argsort(axis=1, kind="stable")
        for table in (space.candidates, space.costs):
            table[:] = np.take_along_axis(table, order, axis=1)
    return space


def space_of(metric: Metric, symmetric: bool, near: Ints, fixed_edges: Ints) -> Space:
    """Return a space with the candidates ``near``, where a city lists itself in spare slots."""
    cities = np.arange(len(near))[:, None]
    costs = distances(metric, cities, near)
    costs[near == cities] = np.inf
    partners = partners_of(fixed_edges, len(near))
    if not symmetric and len(fixed_edges):
        (tails, heads), partners[:] = fixed_edges.T, -1
        partners[heads, 0], partners[tails, 1] = tails, heads
    return Space(metric, symmetric, near.astype(np.uint32), costs, partners)


def partners_of(edges: Ints, size: int) -> Ints:
    """Return each city's up to two neighbours along ``edges``, laid out as ``Space.partners``."""
    partners = np.full((size if len(edges) else 0, 2), -1)
    ends = np.concatenate([edges, edges[:, ::-1]])
    ends = ends[ends[:, 0].argsort()]
    second = np.diff(ends[:, 0], prepend=-1) == 0
    partners[ends[:, 0], second.astype(np.int64)] = ends[:, 1]
    return partners


@inline
def candidate(space: Space, city: int, slot: int) -> int:
    return signed(space.candidates[np.uint64(city), slot])


@inline
def is_fixed(space: Space, a: int, b: int) -> bool:
    return len(space.partners) > 0 and (space.partners[a, 0] == b or space.partners[a, 1] == b)


@inline
def beats_rounding(gain: float, scale: float) -> bool:
    """Return whether a gain exceeds the rounding error of terms of about ``scale``.

    A search that accepted smaller gains could cycle for ever.
    """
    return gain > 1e-12 * abs(scale)


def typical_detour(space: Space) -> float:
    """Return the median of how much more a city's fifth candidate costs than its second."""
    second, fifth = space.costs[:, 1], space.costs[:, 4]
    known = np.isfinite(fifth)
    return float(np.median(fifth[known] - second[known])) if known.any() else 0.0
