"""Splits the edges in which two parents differ into AB-cycles, which alternate between them."""

from typing import NamedTuple

import numpy as np

from nextpick.runtime.arrays import Ids, Ints
from nextpick.runtime.jit import inline, kernel, signed
from nextpick.runtime.random import RandomState, below

CITY, OLD, NEW = range(3)
NO_CYCLE = -1


class ABCycles(NamedTuple):
    """The AB-cycles of two parents A and B, and the scratch space for finding them."""

    changes: Ints
    """A row per city of each cycle: the CITY, its OLD neighbour in A and its NEW one in B.

    Each edge appears at both of its ends, and exactly once among the even rows. With directed
    edges, those are the rows of their tails.
    """
    offsets: Ints
    """Where each cycle's rows start."""
    owners: Ints
    """``(n, 2)``: the cycles that pass through each city, or NO_CYCLE."""
    path: Ints
    """The current alternating walk, which leaves its even places by edges of A."""
    places: Ints
    """``(n, 2)``: where on the path a city is at an even and at an odd place, or -1."""
    unwalked: Ids
    """``(2, n)``: per parent and city, a bit for each unwalked edge that the other lacks."""


def new_ab_cycles(size: int) -> ABCycles:
    changes, offsets = np.zeros((2 * size, 3), np.int64), np.zeros(size + 1, np.int64)
    owners, places = np.full((2, size, 2), NO_CYCLE)
    path, unwalked = np.zeros(2 * size + 2, np.int64), np.zeros((2, size), np.uint32)
    return ABCycles(changes, offsets, owners, path, places, unwalked)


@kernel
def find_ab_cycles(
    cycles: ABCycles, ours: Ids, theirs: Ids, directed: bool, random: RandomState
) -> int:
    """Fill ``cycles`` with the AB-cycles of two parents' links, and return how many there are.

    A random walk takes edges of A (``ours``) and of B (``theirs``) in turn, and closes a cycle
    whenever it meets itself. It follows directed edges of A forwards and those of B backwards,
    which leaves it no choice. Call ``forget_ab_cycles`` before using ``cycles`` again.
    """
    path, places, parents, count = cycles.path, cycles.places, (ours, theirs), 0
    if directed:
        _mark_directed_differences(cycles.unwalked, ours, theirs)
    else:
        _mark_differences(cycles.unwalked, ours, theirs)
    for start in range(len(places)):
        top, path[0] = 0, start
        while top or cycles.unwalked[0, np.uint64(start)]:
            city = path[np.uint64(top)]
            places[np.uint64(city), top & 1] = top
            unwalked, links = cycles.unwalked[top & 1], parents[top & 1]
            following = _walk_on(unwalked, links, city, directed, random)
            top += 1
            path[np.uint64(top)], first = following, places[np.uint64(following), top & 1]
            if first >= 0:
                _store(cycles, count, path[first + (first & 1) : top + (first & 1)])
                for place in range(first, top):
                    places[np.uint64(path[np.uint64(place)]), place & 1] = -1
                count, top = count + 1, first
    return count


@inline
def forget_ab_cycles(cycles: ABCycles, count: int) -> None:
    """Clear the first ``count`` cycles from ``cycles.owners``."""
    for row in range(cycles.offsets[count]):
        city = np.uint64(cycles.changes[np.uint64(row), CITY])
        cycles.owners[city, 0] = cycles.owners[city, 1] = NO_CYCLE


@inline
def rows_of(cycles: ABCycles, cycle: int) -> slice:
    """Return a cycle's rows in ``cycles.changes``."""
    return slice(cycles.offsets[cycle], cycles.offsets[cycle + 1])


@inline
def _mark_differences(unwalked: Ids, ours: Ids, theirs: Ids) -> None:
    """Set a bit in ``unwalked`` for each edge that only one parent has."""
    flat_ours, flat_theirs = ours.flat, theirs.flat
    for city in range(len(ours)):
        a, b = flat_ours[np.uint64(2 * city)], flat_ours[np.uint64(2 * city + 1)]
        c, d = flat_theirs[np.uint64(2 * city)], flat_theirs[np.uint64(2 * city + 1)]
        unwalked[0, np.uint64(city)] = ((a != c) & (a != d)) + 2 * ((b != c) & (b != d))
        unwalked[1, np.uint64(city)] = ((c != a) & (c != b)) + 2 * ((d != a) & (d != b))


@inline
def _mark_directed_differences(unwalked: Ids, ours: Ids, theirs: Ids) -> None:
    """Likewise, but mark the edges of A only at their tails, and those of B at their heads."""
    flat_ours, flat_theirs = ours.flat, theirs.flat
    for city in range(len(ours)):
        before, after = np.uint64(2 * city), np.uint64(2 * city + 1)
        unwalked[0, np.uint64(city)] = 2 * (flat_ours[after] != flat_theirs[after])
        unwalked[1, np.uint64(city)] = flat_ours[before] != flat_theirs[before]


@inline
def _walk_on(unwalked: Ids, links: Ids, city: int, directed: bool, random: RandomState) -> int:
    """Clear a random one of the city's edges from ``unwalked``, and return its other end."""
    row = np.uint64(city)
    side = below(random, 2) if unwalked[row] == 3 else signed(unwalked[row]) - 1
    other = links[row, np.uint64(side)]
    unwalked[row] -= 1 << side
    if not directed:
        unwalked[other] -= 1 + (links[other, 0] != city)
    return signed(other)


@inline
def _store(cycles: ABCycles, number: int, cities: Ints) -> None:
    """Record the cycle through ``cities``, whose first edge is one of A, as cycle ``number``."""
    first, before = cycles.offsets[number], cities[len(cities) - 1]
    for index in range(len(cities)):
        city, after = cities[index], cities[np.uint64(index + 1 if index + 1 < len(cities) else 0)]
        change, owners = cycles.changes[np.uint64(first + index)], cycles.owners[np.uint64(city)]
        change[CITY] = city
        change[OLD], change[NEW] = (before, after) if index & 1 else (after, before)
        owners[np.uint64(owners[0] != NO_CYCLE)], before = number, city
    cycles.offsets[number + 1] = first + len(cities)
