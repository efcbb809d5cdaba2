"""The greedy edge (multi-fragment) construction: compiled kernels that join paths into a tour.

They work on a batch of instances, its *members*. A member's edges always form disjoint paths, a
lone city being a path too. It is complete when one path is left, since the closing edge is forced.

Bentley (1992), "Fast algorithms for geometric traveling salesman problems", ORSA Journal on
Computing 4(4), 387-411.
"""

from typing import NamedTuple

from nextpick.core.learning.ranking import Ranking
from nextpick.runtime.arrays import Ints
from nextpick.runtime.jit import inline, kernel

NONE = -1


class Fragments(NamedTuple):
    """The paths of a batch. Rows hold all members' cities, numbered within their own member."""

    offsets: Ints
    links: Ints
    """``(cities, 2)``: each city's neighbours so far. The first column fills first."""
    other_end: Ints
    """For the end of a path, its other end."""
    remaining: Ints
    """How many edges each member still needs."""
    heads: Ints
    """The only city that each member may extend, or NONE if it may extend any."""


@inline
def may_join(fragments: Fragments, base: int, a: int, b: int) -> bool:
    """Return whether ``a`` and ``b`` are ends of different paths, in the member at row ``base``."""
    both_open = fragments.links[base + a, 1] == NONE and fragments.links[base + b, 1] == NONE
    return both_open and a != b and fragments.other_end[base + a] != b


@inline
def join(fragments: Fragments, member: int, a: int, b: int) -> None:
    """Add the edge from ``a`` to ``b`` to ``fragments``."""
    base, links, other_end = fragments.offsets[member], fragments.links, fragments.other_end
    links[base + a, int(links[base + a, 0] != NONE)] = b
    links[base + b, int(links[base + b, 0] != NONE)] = a
    end_a, end_b = other_end[base + a], other_end[base + b]
    other_end[base + end_a], other_end[base + end_b] = end_b, end_a
    fragments.remaining[member] -= 1
    if fragments.heads[member] != NONE:
        fragments.heads[member] = end_b


@inline
def _window(fragments: Fragments, member: int, ranking: Ranking) -> tuple[int, int]:
    """Return the range of the ranking that the member may choose from.

    Where there is a head, the ranking holds directed edges, grouped by their first city.
    """
    start, stop, head = ranking.starts[member], ranking.stops[member], fragments.heads[member]
    if head == NONE:
        return start, stop
    high = stop
    while start < high:
        middle = (start + high) // 2
        if ranking.choices[middle, 0] < head:
            start = middle + 1
        else:
            high = middle
    while high < stop and ranking.choices[high, 0] == head:
        high += 1
    return start, high


@kernel
def commit(fragments: Fragments, ranking: Ranking, goals: Ints, taken: Ints) -> None:
    """Add feasible edges to ``fragments`` in ranked order, and count them in ``taken``.

    A member stops once the edges that it still needs are no more than its goal.
    """
    for member in range(len(goals)):
        index, stop = _window(fragments, member, ranking)
        while index < stop and fragments.remaining[member]:
            a, b = ranking.choices[index, 0], ranking.choices[index, 1]
            index += 1
            if may_join(fragments, fragments.offsets[member], a, b):
                join(fragments, member, a, b)
                taken[member] += 1
                if fragments.remaining[member] <= goals[member]:
                    break
                if fragments.heads[member] != NONE:
                    index, stop = _window(fragments, member, ranking)


@kernel
def list_rivals(fragments: Fragments, ranking: Ranking, places: Ints) -> None:
    """Write into ``places`` each member's best feasible edge, and those sharing an end with it."""
    for member in range(len(places)):
        index, stop = _window(fragments, member, ranking)
        count = 0
        while index < stop and count < places.shape[1]:
            a, b = ranking.choices[index, 0], ranking.choices[index, 1]
            best = ranking.choices[places[member, 0] if count else index]
            touches = a == best[0] or a == best[1] or b == best[0] or b == best[1]
            if touches and may_join(fragments, fragments.offsets[member], a, b):
                places[member, count] = index
                count += 1
            index += 1


@kernel
def join_in_order(fragments: Fragments, member: int, cities: Ints) -> None:
    """Chain a member's paths in place, in the order in which their ends occur in ``cities``."""
    base = fragments.offsets[member]
    tail = fragments.other_end[base + cities[0]]
    for city in cities:
        if may_join(fragments, base, tail, city):
            next_tail = fragments.other_end[base + city]
            join(fragments, member, tail, city)
            tail = next_tail


@kernel
def walk(links: Ints, tour: Ints) -> None:
    """Write the cities of the single path or cycle in ``links`` into ``tour``, in order."""
    city, previous = 0, NONE
    while city < len(tour) - 1 and links[city, 1] != NONE:
        city += 1
    for step in range(len(tour)):
        tour[step] = city
        previous, city = city, links[city, int(links[city, 0] == previous)]
