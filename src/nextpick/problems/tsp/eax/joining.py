"""Finds the cheapest 2-opt exchange that joins one subtour of a child to another."""

import numpy as np

from nextpick.problems.costs.metrics import distance
from nextpick.problems.tsp.eax.subtours import (
    SEGMENTS,
    Subtours,
    city_in_reach,
    count_in_reach,
    extent,
    subtour_of,
)
from nextpick.problems.tsp.local_search.space import Space, candidate, is_fixed
from nextpick.problems.tsp.local_search.tour import Tour, position_of
from nextpick.runtime.arrays import Ids, Ints
from nextpick.runtime.jit import inline, kernel, signed, trailing_zeros


@kernel
def cheapest_join(
    space: Space, links: Ids, tour: Tour, subtours: Subtours, name: int, join: Ints, least: float
) -> float:
    """Return the cost of the cheapest join of subtour ``name``, or ``least`` if that is less.

    A cheaper join cuts a-b and c-d and adds a-c and b-d. Its a, b, d, c are written into ``join``.
    With directed edges b follows a and d precedes c, so that nothing is reversed.
    """
    for segment in range(subtours.counts[SEGMENTS]):
        start, stop = extent(subtours, tour, segment)
        for step in range(count_in_reach(start, stop) * (subtours.names[segment] == name)):
            a, outside = city_in_reach(tour, start, stop, step), 0
            for slot in range(space.candidates.shape[1]):
                along = position_of(tour, candidate(space, a, slot)) - start
                outside |= int(np.uint64(along) >= np.uint64(stop - start)) << slot
            if not outside:
                continue
            bs = (
                signed(links[np.uint64(a), int(not space.symmetric)]),
                signed(links[np.uint64(a), 1]),
            )
            cuts = distance(space.metric, a, bs[0]), distance(space.metric, a, bs[1])
            while outside:
                slot, outside = trailing_zeros(outside), outside & outside - 1
                c, cost = candidate(space, a, slot), space.costs[np.uint64(a), slot]
                # A good join that is skipped here is nearly always found from its other new edge.
                if cost >= least + max(cuts[0], cuts[1]):
                    break
                if subtour_of(subtours, tour, c) != name:
                    least = _try_joins(space, links, join, a, bs, cuts, c, cost, least)
    return least


@inline
def _try_joins(
    space: Space,
    links: Ids,
    join: Ints,
    a: int,
    bs: tuple[int, int],
    cuts_at_a: tuple[float, float],
    c: int,
    cost: float,
    least: float,
) -> float:
    """Try the joins that add the edge a-c, and update ``join`` if one beats ``least``."""
    for d_side in range(2):
        d = signed(links[np.uint64(c), d_side])
        opened = cost - distance(space.metric, d, c)
        for b_side in range(2):
            b = bs[b_side]
            total = opened - cuts_at_a[b_side] + distance(space.metric, d, b)
            if total < least and not is_fixed(space, a, b) and not is_fixed(space, c, d):
                least, join[0], join[1], join[2], join[3] = total, a, b, d, c
            if not space.symmetric:
                return least
    return least
