"""Approximate nearest neighbours of vectors by NN-descent: a neighbour's neighbours are near too.

Dong, Charikar and Li (2011), "Efficient k-nearest neighbor graph construction for generic
similarity measures", WWW, 577-586.
"""

from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs.metrics import Metric, distance
from nextpick.runtime.arrays import Bools, Floats, Ints
from nextpick.runtime.jit import inline, kernel

# Shorter lists than this leave the descent in poor local optima.
SHORTEST_LIST = 20
MOST_ROUNDS = 30
# The descent ends once a round changes less than this share of the lists' entries.
SETTLED = 0.005
# Rough lists are of use too, so some time is left for using them.
TIME_SHARE = 0.5


class Lists(NamedTuple):
    """Each city's best neighbours so far, nearest first."""

    neighbours: Ints
    """A city lists itself in the slots that are not used."""
    costs: Floats
    fresh: Bools
    """Whether the neighbour has not yet been introduced to the city's other neighbours."""
    excluded: Ints


class Pools(NamedTuple):
    """For each city, some of those that it lists or that list it."""

    members: Ints
    """The fresh ones fill a row from its start, and the others from its end."""
    counts: Ints
    """``(n, 2)``: how many are old, and how many are fresh."""


def nearest_vectors(metric: Metric, count: int, excluded: Ints, budget: Budget) -> Ints:
    """Return each city's ``count`` neighbours. ``cheapest_edges`` explains the arguments."""
    size, width = metric.size, max(count, SHORTEST_LIST)
    neighbours = np.arange(size).repeat(width).reshape(size, width)
    lists = Lists(neighbours, np.full((size, width), np.inf), neighbours < 0, excluded)
    pools = Pools(np.empty((size, 3 * width), np.int64), np.zeros((size, 2), np.int64))
    rng, budget = np.random.default_rng(0), budget.child(TIME_SHARE)
    for shuffles in range(MOST_ROUNDS):
        if shuffles < 2:
            _pool_at_random(pools, rng.permutation(size), width)
        else:
            pools.counts[:] = 0
            for reverse in (False, True):
                for piece in budget.slices(size, first=256):
                    _pool(lists, pools, piece.start, piece.stop, reverse)
            lists.fresh[:] = False
        for piece in budget.slices(size):
            _join(metric, lists, pools, piece.start, piece.stop)
        if budget.expired() or lists.fresh.mean() < SETTLED:
            break
    return np.ascontiguousarray(neighbours[:, :count])


def _pool_at_random(pools: Pools, order: Ints, width: int) -> None:
    """Fill the first pools with the cities in ``order``, so that each is in one of them."""
    count = -(-len(order) // width)
    pools.members[:count, :width] = np.resize(order, (count, width))
    pools.counts[:count, 1] = min(width, len(order))


@kernel
def _pool(lists: Lists, pools: Pools, start: int, stop: int, reverse: bool) -> None:
    """Add the edges of the cities ``start:stop`` to their own pools, or to their neighbours'."""
    room = pools.members.shape[1]
    for city in range(start, stop):
        for slot in range(lists.neighbours.shape[1]):
            other, fresh = lists.neighbours[city, slot], int(lists.fresh[city, slot])
            owner, member = (other, city) if reverse else (city, other)
            counts = pools.counts[owner]
            if counts[0] + counts[1] < room and not (reverse and _lists(lists, other, city)):
                pools.members[owner, counts[1] if fresh else room - 1 - counts[0]] = member
                counts[fresh] += 1


@kernel
def _join(metric: Metric, lists: Lists, pools: Pools, start: int, stop: int) -> None:
    """Measure each pair with a fresh member in the pools ``start:stop``, and update ``lists``."""
    room = pools.members.shape[1]
    for pool in range(start, stop):
        members, old, fresh = pools.members[pool], pools.counts[pool, 0], pools.counts[pool, 1]
        for place in range(fresh):
            one = members[place]
            for others in (members[:place], members[room - old :]):
                for other in others:
                    if one != other and one != metric.hub and other != metric.hub:
                        cost = distance(metric, one, other)
                        _offer(lists, one, other, cost)
                        _offer(lists, other, one, cost)


@inline
def _offer(lists: Lists, city: int, other: int, cost: float) -> None:
    slot, row = lists.costs.shape[1] - 1, np.uint64(city)
    if cost < lists.costs[row, slot] and other != lists.excluded[row]:
        if _lists(lists, city, other):
            return
        neighbours, costs, fresh = lists.neighbours[row], lists.costs[row], lists.fresh[row]
        while slot and costs[slot - 1] > cost:
            neighbours[slot], costs[slot] = neighbours[slot - 1], costs[slot - 1]
            fresh[slot] = fresh[slot - 1]
            slot -= 1
        neighbours[slot], costs[slot], fresh[slot] = other, cost, True


@inline
def _lists(lists: Lists, city: int, other: int) -> bool:
    listed = False
    for slot in range(lists.neighbours.shape[1]):
        listed |= lists.neighbours[np.uint64(city), slot] == other
    return listed
