"""Making one child in its parent's links, and taking it back."""

from typing import NamedTuple

import numpy as np

from nextpick.core.arrays import Ids, Ints
from nextpick.core.jit import inline, kernel, signed
from nextpick.tsp.crossover.population import Population, recount
from nextpick.tsp.metrics import distance
from nextpick.tsp.search.space import Space, candidate, is_fixed

LONGEST_CYCLE = 400
# A large subtour is searched for a cheap join only this far from the ends of its segments.
JOIN_REACH = 64
CITY, OLD, NEW = range(3)


class Child(NamedTuple):
    """The parent's cut edges divide its tour into segments, and each lies within one subtour."""

    changes: Ints
    """Rows of CITY, its OLD neighbour and its NEW one. Each edge appears at both its ends."""
    cuts: Ints
    """Sorted positions: segment ``s`` ends just before ``cuts[s]``, and the first wraps around."""
    subtours: Ints
    """Per segment, the segment that names its subtour."""
    sizes: Ints
    join: Ints
    """The cheapest alternating cycle of four cities that joins two subtours."""


def new_child() -> Child:
    cuts, subtours, sizes = np.zeros((3, LONGEST_CYCLE), np.int64)
    changes = np.zeros((3 * LONGEST_CYCLE, 3), np.int64)
    return Child(changes, cuts, subtours, sizes, np.zeros(4, np.int64))


@inline
def relink(links: Ids, city: int, old: int, new: int) -> None:
    links[np.uint64(city), np.uint64(links[np.uint64(city), 0] != old)] = new


@kernel
def exchange(links: Ids, child: Child, count: int, cycle: Ints) -> int:
    """Cut the cycle's first edge, add its second, and so on. Returns the new count of changes."""
    for index in range(len(cycle)):
        before = cycle[index - 1]
        after = cycle[index + 1 if index + 1 < len(cycle) else 0]
        old, new = (before, after) if index & 1 else (after, before)
        relink(links, cycle[index], old, new)
        change = child.changes[count + index]
        change[CITY], change[OLD], change[NEW] = cycle[index], old, new
    return count + len(cycle)


@inline
def undo(links: Ids, changes: Ints) -> None:
    for index in range(len(changes) - 1, -1, -1):
        relink(links, changes[index, CITY], changes[index, NEW], changes[index, OLD])


@kernel
def tally(population: Population, changes: Ints, forwards: bool) -> float:
    """Count the changes in, or out again, and return the change in entropy."""
    entropy = 0.0
    for added in (True, False):  # Additions first, so that no count falls below zero.
        column = NEW if added == forwards else OLD
        for index in range(len(changes)):
            city, other = changes[index, CITY], changes[index, column]
            if city < other:
                entropy += recount(population, city, other, 1 if added else -1)
    return entropy


@kernel
def make_child(
    space: Space, population: Population, parent: int, child: Child, cycle: Ints, allowance: float
) -> tuple[int, float]:
    """Returns the count of changes, and what joining the subtours cost.

    It gives up, with an infinite cost, once the joins cost more than ``allowance``.
    """
    links, positions = population.links[parent], population.positions[parent]
    count, cost, segments = exchange(links, child, 0, cycle), 0.0, len(cycle) // 2
    for _ in range(_find_subtours(child, positions, cycle) - 1):
        smallest = child.subtours[0]
        for subtour in child.subtours[:segments]:
            smallest = subtour if child.sizes[subtour] < child.sizes[smallest] else smallest
        cost += _cheapest_join(space, population, parent, child, segments, smallest)
        if cost > allowance:
            return count, np.inf
        count = exchange(links, child, count, child.join)
        _merge(child, segments, smallest, _subtour_of(child, segments, positions[child.join[2]]))
    return count, cost


@inline
def _subtour_of(child: Child, segments: int, position: int) -> int:
    segment = 0
    for index in range(segments):
        segment += child.cuts[np.uint64(index)] <= position
    return child.subtours[np.uint64(segment if segment < segments else 0)]


@inline
def _merge(child: Child, segments: int, one: int, other: int) -> None:
    child.sizes[other] += child.sizes[one]
    for segment in range(segments):
        child.subtours[segment] = (
            other if child.subtours[segment] == one else child.subtours[segment]
        )


@inline
def _find_subtours(child: Child, positions: Ids, cycle: Ints) -> int:
    cuts, segments = child.cuts, len(cycle) // 2
    for segment in range(segments):
        one, other = (
            signed(positions[cycle[2 * segment]]),
            signed(positions[cycle[2 * segment + 1]]),
        )
        cut, place = max(one, other) if abs(one - other) == 1 else 0, segment
        while place and cuts[place - 1] > cut:
            cuts[place], place = cuts[place - 1], place - 1
        cuts[place] = cut
    for segment in range(segments):
        child.subtours[segment] = segment
        child.sizes[segment] = cuts[segment] - _start_of(child, segments, segment, len(positions))
    subtours = segments
    for edge in range(segments):
        one = _subtour_of(child, segments, positions[cycle[2 * edge - 1]])
        other = _subtour_of(child, segments, positions[cycle[2 * edge]])
        if one != other:
            _merge(child, segments, one, other)
            subtours -= 1
    return subtours


@inline
def _start_of(child: Child, segments: int, segment: int, size: int) -> int:
    """Negative for the segment that wraps around."""
    return child.cuts[segment - 1] if segment else child.cuts[segments - 1] - size


@inline
def _cheapest_join(
    space: Space, population: Population, parent: int, child: Child, segments: int, subtour: int
) -> float:
    links, order = population.links[parent], population.orders[parent]
    positions, least = population.positions[parent], np.inf
    for segment in range(segments):
        if child.subtours[segment] != subtour:
            continue
        start, stop = _start_of(child, segments, segment, len(order)), child.cuts[segment]
        skipped = max(stop - start - 2 * JOIN_REACH, 0)
        for step in range(stop - start - skipped):
            a = signed(order[start + step + (skipped if step >= JOIN_REACH else 0)])
            for slot in range(space.candidates.shape[1]):
                c = candidate(space, a, slot)
                position = signed(positions[np.uint64(c)])
                if (
                    not start <= position < stop
                    and _subtour_of(child, segments, position) != subtour
                ):
                    least = _try_joins(space, links, child.join, a, c, space.costs[a, slot], least)
    return least


@inline
def _try_joins(
    space: Space, links: Ids, join: Ints, a: int, c: int, cost: float, least: float
) -> float:
    """Cut an edge a-b and an edge c-d, and add a-c and b-d."""
    ds = signed(links[np.uint64(c), 0]), signed(links[np.uint64(c), 1])
    cut_at_c = distance(space.metric, c, ds[0]), distance(space.metric, c, ds[1])
    for b_side in range(2):
        b = signed(links[np.uint64(a), b_side])
        opened = cost - distance(space.metric, a, b)
        for d_side in range(2):
            d = ds[d_side]
            total = opened - cut_at_c[d_side] + distance(space.metric, b, d)
            if total < least and not is_fixed(space, a, b) and not is_fixed(space, c, d):
                least, join[0], join[1], join[2], join[3] = total, a, b, d, c
    return least
