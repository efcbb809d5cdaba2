"""The Lin-Kernighan move, as a chain of 2-opt moves. A chain of depth 1 is plain 2-opt.

Cutting the edge beside an anchor leaves a path from a free end to the anchor. A step joins the free
end to a city and cuts the edge before that city, which reverses a prefix of the path. Only the
prefixes' lengths are kept, so a step costs O(depth), and the tour is untouched until a chain
improves it.

Lin and Kernighan (1973), "An effective heuristic algorithm for the traveling-salesman problem",
Operations Research 21(2), 498-516.
"""

from typing import NamedTuple

import numpy as np

from nextpick.problems.costs.metrics import distance
from nextpick.problems.tsp.local_search.space import Space, beats_rounding, candidate, is_fixed
from nextpick.problems.tsp.local_search.tour import (
    Tour,
    beside,
    city_at,
    position_of,
    two_opt,
    wrap,
)
from nextpick.runtime.agenda import Agenda, push
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline

PREFIX, JOINED, FREED = range(3)


class Chain(NamedTuple):
    """The settings and scratch space of a depth-first search, with one row per level."""

    breadth: Ints
    """How many steps to try at each level. The last level tries none."""
    options: Ints
    """``(depth, breadth, 3)``: each step's PREFIX length, JOINED city and FREED city."""
    gains: Floats
    """``(depth, breadth)``: length cut minus length added, after each step. Best first."""
    counts: Ints
    """How many options each level has."""
    tried: Ints
    """Which option each level is on."""
    prefixes: Ints
    """The prefix lengths of those options."""


def new_chain(depth: int, breadth: tuple[int, ...]) -> Chain:
    """Allocate a chain of up to ``depth`` steps.

    ``breadth`` says how many steps to try at each of the first levels. Deeper ones try only the
    best.
    """
    widths = np.array([*(breadth + (1,) * depth)[:depth], 0])
    options = np.zeros((len(widths), max(breadth), 3), np.int64)
    counts, tried, prefixes = np.zeros((3, len(widths)), np.int64)
    return Chain(widths, options, np.zeros(options.shape[:2]), counts, tried, prefixes)


@inline
def index_after(prefixes: Ints, depth: int, index: int) -> int:
    """Return where an index on the original path has moved to after ``depth`` steps."""
    for level in range(depth):
        index = prefixes[level] - 1 - index if index < prefixes[level] else index
    return index


@inline
def index_before(prefixes: Ints, depth: int, index: int) -> int:
    """Return where an index on the path after ``depth`` steps was on the original path."""
    for level in range(depth - 1, -1, -1):
        prefix = prefixes[np.uint64(level)]
        index = prefix - 1 - index if index < prefix else index
    return index


@inline
def city_on_path(
    tour: Tour, prefixes: Ints, depth: int, origin: int, direction: int, index: int
) -> int:
    """Return the city at an index of the path after ``depth`` steps.

    The original path starts at the tour's position ``origin``, and runs in ``direction``.
    """
    return city_at(tour, origin + index_before(prefixes, depth, index) * direction)


@inline
def lin_kernighan_move(
    space: Space, tour: Tour, chain: Chain, agenda: Agenda, anchor: int, direction: int
) -> float:
    """Find a chain from ``anchor`` that shortens the tour, and return its gain, or else 0.

    The first such chain is applied to ``tour`` up to its best depth, and its cities are pushed on
    ``agenda``. ``direction`` says which of the anchor's two edges is cut first.
    """
    first = beside(tour, anchor, direction)
    if is_fixed(space, anchor, first):
        return 0.0
    origin, end = position_of(tour, first), first
    gain = distance(space.metric, anchor, first)
    level, best_depth, best_gain, scale = 0, 0, 0.0, gain
    while True:
        _list_steps(space, tour, chain, level, origin, direction, end, gain - best_gain, gain)
        while chain.tried[level] == chain.counts[level]:
            if best_depth:
                apply_chain(tour, chain, agenda, anchor, first, best_depth)
            if best_depth or not level:
                return best_gain
            level -= 1
            chain.tried[level] += 1
        option = chain.tried[level]
        chain.prefixes[level] = chain.options[level, option, PREFIX]
        end, gain = chain.options[level, option, FREED], chain.gains[level, option]
        level += 1
        closed, scale = gain - distance(space.metric, end, anchor), max(scale, abs(gain))
        if closed > best_gain and beats_rounding(closed, scale):
            best_depth, best_gain = level, closed


@inline
def _list_steps(
    space: Space,
    tour: Tour,
    chain: Chain,
    level: int,
    origin: int,
    direction: int,
    end: int,
    allowance: float,
    gain: float,
) -> None:
    """Store in ``chain`` the best steps from the free ``end``, for one level.

    By the gain criterion, a step's new edge must cost less than ``allowance``.
    """
    count, breadth, size = 0, chain.breadth[level], len(tour.order)
    for slot in range(space.candidates.shape[1] if breadth else 0):
        cost = space.costs[np.uint64(end), slot]
        if cost >= allowance:
            break
        joined = candidate(space, end, slot)
        apart = abs(position_of(tour, joined) - position_of(tour, end))
        index = wrap(tour, (position_of(tour, joined) - origin) * direction)
        if apart == 1 or apart == size - 1 or index == size - 1:
            continue  # An edge of the original tour, or the one that closes the chain.
        prefix = index_after(chain.prefixes, level, index)
        freed_index = index_before(chain.prefixes, level, prefix - 1)
        freed = city_at(tour, origin + freed_index * direction)
        if abs(freed_index - index) != 1 or is_fixed(space, joined, freed):
            continue  # Only the original tour's edges may be cut.
        after = gain - cost + distance(space.metric, joined, freed)
        # Without geometry few chains can be closed, so none of those that can is passed over.
        if len(space.metric.potentials):
            anchor = city_at(tour, origin - direction)
            if after - distance(space.metric, freed, anchor) > gain - allowance:
                count, breadth, allowance = 0, 1, -np.inf
        place = count
        while place and chain.gains[level, place - 1] < after:
            if place < breadth:
                chain.gains[level, place] = chain.gains[level, place - 1]
                for column in range(3):
                    chain.options[level, place, column] = chain.options[level, place - 1, column]
            place -= 1
        if place < breadth:
            chain.gains[level, place] = after
            chain.options[level, place, PREFIX] = prefix
            chain.options[level, place, JOINED] = joined
            chain.options[level, place, FREED] = freed
            count = min(count + 1, breadth)
    chain.counts[level], chain.tried[level] = count, 0


@inline
def apply_chain(
    tour: Tour, chain: Chain, agenda: Agenda, anchor: int, end: int, depth: int
) -> None:
    """Apply the chain's first ``depth`` steps to ``tour``, and push their cities on ``agenda``."""
    push(agenda, anchor)
    push(agenda, end)
    for level in range(depth):
        step = chain.options[level, chain.tried[level]]
        two_opt(tour, anchor, end, step[FREED])
        end = step[FREED]
        push(agenda, step[JOINED])
        push(agenda, end)
