"""Splits a large tour into subproblems, by space and by the lengths of its edges.

A subproblem frees some of the tour's edges. Each path between them shrinks to a fixed edge, so what
is left is a small instance that fits in the cache, and any tour of it is a tour of the whole.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nextpick.core.run import Run
from nextpick.problems.costs.metrics import distances
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.local_search.driving import part_space, whole_space
from nextpick.problems.tsp.local_search.space import Space
from nextpick.runtime.arrays import Floats, Ints, offsets_of, owners_of, places_of

FEWEST_FREE_EDGES = 8

Search = Callable[[Space, Ints], bool]
"""Improves the order of a space's cities in place, even after Ctrl-C, or returns False."""


class Subproblem(NamedTuple):
    tour: Ints
    """The whole tour, turned so that it starts at the end of a free edge."""
    places: Ints
    """Where in it the subproblem's cities are, in ascending order."""
    fixed_edges: Ints
    """Between those, by their number in the subproblem."""

    @property
    def cities(self) -> Ints:
        return self.tour[self.places]

    def expand(self, order: Ints) -> Ints:
        """Return the whole tour that follows a tour of the subproblem."""
        mates = np.arange(len(order))
        mates[self.fixed_edges] = self.fixed_edges[:, ::-1]
        order = np.roll(order, int(mates[order[0]] == order[-1]))
        entries = order[mates[order] != np.roll(order, 1)]
        firsts, lasts = self.places[entries], self.places[mates[entries]]
        offsets = offsets_of(np.abs(lasts - firsts) + 1)
        paths = owners_of(offsets)
        return self.tour[firsts[paths] + np.sign(lasts - firsts)[paths] * places_of(offsets)]


def subproblem(instance: TSP, tour: Ints, region: Ints, shortest: float) -> Subproblem:
    """Free the edges at a region's cities, unless they are fixed or shorter than ``shortest``.

    The edges of any hub are free too, since a path may end anywhere.
    """
    inside = np.zeros(instance.size, np.bool_)
    inside[region] = True
    following = np.roll(tour, -1)
    free = inside[tour] | inside[following]
    ends = tour[free], following[free]
    free[free.copy()] = (distances(instance.metric, *ends) >= shortest) & ~instance.are_fixed(*ends)
    for place in np.flatnonzero(tour == instance.metric.hub).tolist():
        around = tour.take([place - 1, place, place + 1], mode="wrap")
        free[[place - 1, place]] = ~instance.are_fixed(around[:2], around[1:])
    first = int(free.argmax()) + 1
    tour, free = np.roll(tour, -first), np.roll(free, -first)
    places = np.flatnonzero(free | np.roll(free, 1))
    starts = np.flatnonzero(~free[places])
    return Subproblem(tour, places, np.column_stack([starts, starts + 1]))


def improve_regions(
    run: Run[TSP], search: Search, width: int, largest: int, shortest: float = -np.inf
) -> bool:
    """Search the run's best tour, in regions if it is large and has geometry.

    They take turns, and equal shares of the time, since each changes the paths outside the others.

    Args:
        run: A run that has a tour.
        search: Improves each. If it fails on the first, the others are not tried.
        width: How many candidates a city gets.
        largest: The most cities in a region.
        shortest: Edges shorter than this stay as they are.

    Returns:
        Whether the search did not fail.
    """
    instance, tour = run.instance, run.best
    assert tour is not None
    if instance.geometry is None or (instance.size <= largest and shortest == -np.inf):
        order = np.arange(instance.size)
        try:
            return search(whole_space(run, tour, width), order)
        finally:
            run.offer(tour[order])
    cities = ends_of_long_edges(run, shortest)
    parts = split(instance.geometry[cities], largest, run.rng)
    for left, region in zip(range(len(parts), 0, -1), parts, strict=True):
        if run.over:
            break
        with run.within(1 / left):
            searched = _improve_region(run, search, width, cities[region], shortest)
        if not searched and left == len(parts):
            return False
    return True


def ends_of_long_edges(run: Run[TSP], shortest: float) -> Ints:
    assert run.best is not None
    long = run.terms >= shortest
    return run.best[long | np.roll(long, 1)]


def _improve_region(
    run: Run[TSP], search: Search, width: int, region: Ints, shortest: float
) -> bool:
    assert run.best is not None
    part = subproblem(run.instance, run.best, region, shortest)
    if len(part.places) - len(part.fixed_edges) < FEWEST_FREE_EDGES:
        return True
    order = np.arange(len(part.places))
    try:
        return search(part_space(run, part.cities, part.fixed_edges, width), order)
    finally:
        run.offer(part.expand(order))


def split(points: Floats, largest: int, rng: np.random.Generator) -> list[Ints]:
    """Return compact regions of equal size, cut along axes that are turned at random."""
    axes = max(np.flatnonzero(np.ptp(points, axis=0)).max(initial=0) + 1, 2)
    turned = points[:, :axes] @ np.linalg.qr(rng.standard_normal((axes, axes)))[0]
    regions, pending = [], [(np.arange(len(points)), math.ceil(len(points) / largest))]
    while pending:
        cities, parts = pending.pop()
        if parts == 1:
            regions.append(cities)
            continue
        own, cut = turned[cities], len(cities) * (parts // 2) // parts
        order = np.argsort(own[:, own.std(axis=0).argmax()], kind="stable")
        pending += [(cities[order[:cut]], parts // 2), (cities[order[cut:]], parts - parts // 2)]
    return regions
