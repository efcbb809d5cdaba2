"""Replacing each tour in turn by the best of its children with another."""

from typing import NamedTuple

import numpy as np

from nextpick.core.arrays import Ids, Ints
from nextpick.core.jit import inline, kernel, signed
from nextpick.core.random import RandomState, below, new_state
from nextpick.tsp.crossover.child import (
    CITY,
    LONGEST_CYCLE,
    NEW,
    OLD,
    Child,
    make_child,
    new_child,
    relink,
    tally,
    undo,
)
from nextpick.tsp.crossover.population import Population, retrace
from nextpick.tsp.metrics import distance
from nextpick.tsp.search.space import Space, beats_rounding

MATINGS, FRUITLESS, BEST_COUNT = range(3)
# Evolution is over when this many generations in a row improve no tour.
IDLE_GENERATIONS = 3


class Mating(NamedTuple):
    children: int
    slack: float
    """A cycle that lengthens the tour by more than this is not worth joining up."""
    pairing: Ints
    """A generation's order: each member mates with the next."""
    path: Ints
    """An alternating walk. It leaves its even places by the first parent's edges."""
    places: Ints
    """``(n, 2)``: where on the path a city is at an even and at an odd place, or -1."""
    walked: Ids
    """``(n, parent, side)``: the last mating that walked this link."""
    child: Child
    best_changes: Ints
    tallies: Ints
    """The MATINGS so far, the FRUITLESS ones in a row, and the best child's count of changes."""
    random: RandomState


def new_mating(
    members: int, size: int, children: int, slack: float, rng: np.random.Generator
) -> Mating:
    child = new_child()
    return Mating(
        children=children,
        slack=slack,
        pairing=np.arange(members),
        path=np.zeros(2 * size + 2, np.int64),
        places=np.full((size, 2), -1),
        walked=np.zeros((size, 2, 2), np.uint32),
        child=child,
        best_changes=child.changes.copy(),
        tallies=np.zeros(3, np.int64),
        random=new_state(rng),
    )


@kernel
def evolve(space: Space, population: Population, mating: Mating, matings: int) -> bool:
    """Go on for so many matings, and return whether there is more to gain."""
    pairing, tallies, members = mating.pairing, mating.tallies, len(mating.pairing)
    for _ in range(matings):
        if tallies[FRUITLESS] >= IDLE_GENERATIONS * members:
            return False
        turn = tallies[MATINGS] % members
        for index in range(0 if turn else members):
            other = below(mating.random, index + 1)
            pairing[index], pairing[other] = pairing[other], pairing[index]
        tallies[MATINGS] += 1
        parent = pairing[turn]
        gain = _choose_child(space, population, mating, parent, pairing[(turn + 1) % members])
        tallies[FRUITLESS] = 0 if gain else tallies[FRUITLESS] + 1
        if gain:
            changes = mating.best_changes[: tallies[BEST_COUNT]]
            for row in range(len(changes)):
                relink(
                    population.links[parent],
                    changes[row, CITY],
                    changes[row, OLD],
                    changes[row, NEW],
                )
            tally(population, changes, gain > 0)
            retrace(population, parent)
            population.lengths[parent] -= gain
    return True


@kernel
def _choose_child(
    space: Space, population: Population, mating: Mating, parent: int, donor: int
) -> float:
    """Try alternating cycles from a random city on, and return the best child's gain.

    The best gains most per unit of entropy lost, which keeps the population varied.
    """
    path, places, size = mating.path, mating.places, population.links.shape[1]
    parents = population.links[parent], population.links[donor]
    start, scanned, top, found, best_merit, best_gain = (
        below(mating.random, size),
        0,
        0,
        0,
        0.0,
        0.0,
    )
    while found < mating.children and scanned < size:
        city = path[top] if top else start
        following = -1
        if top or _differs(parents[0], parents[1], city):
            following = _walk_on(mating, parents[top & 1], parents[1 - (top & 1)], top & 1, city)
        if following < 0:
            start, scanned = start + 1 if start + 1 < size else 0, scanned + 1
            continue
        path[top], places[city, top & 1] = city, top
        top += 1
        path[top], first = following, places[following, top & 1]
        if first < 0:
            continue
        for place in range(first, top):
            places[path[place], place & 1] = -1
        cycle, top = path[first + (first & 1) : top + (first & 1)], first
        found += 1
        merit, gain = _try_cycle(space, population, mating, parent, cycle, best_merit)
        if merit > best_merit:
            best_merit, best_gain = merit, gain
    for place in range(top):
        places[path[place], place & 1] = -1
    return best_gain


@inline
def _differs(ours: Ids, theirs: Ids, city: int) -> bool:
    row = np.uint64(city)
    straight = (ours[row, 0] == theirs[row, 0]) & (ours[row, 1] == theirs[row, 1])
    return not straight | ((ours[row, 0] == theirs[row, 1]) & (ours[row, 1] == theirs[row, 0]))


@inline
def _walk_on(mating: Mating, ours: Ids, theirs: Ids, which: int, city: int) -> int:
    """Use up a random one of the city's edges that the other parent lacks; -1 if none is left."""
    stamp, walked, first = mating.tallies[MATINGS], mating.walked, below(mating.random, 2)
    for side in (first, 1 - first):
        other = ours[city, side]
        if (
            walked[city, which, side] != stamp
            and other != theirs[city, 0]
            and other != theirs[city, 1]
        ):
            walked[city, which, side] = walked[other, which, int(ours[other, 0] != city)] = stamp
            return signed(other)
    return -1


@inline
def _try_cycle(
    space: Space, population: Population, mating: Mating, parent: int, cycle: Ints, to_beat: float
) -> tuple[float, float]:
    """The child's merit and gain. If it is the best so far, its changes are kept."""
    cut, added = 0.0, 0.0
    for index in range(0, len(cycle), 2):
        cut += distance(space.metric, cycle[index], cycle[index + 1])
        added += distance(space.metric, cycle[index - 1], cycle[index])
    allowance = cut - added + mating.slack
    if allowance < 0 or len(cycle) > LONGEST_CYCLE:
        return 0.0, 0.0
    count, cost = make_child(space, population, parent, mating.child, cycle, allowance)
    changes, gain, merit = mating.child.changes[:count], cut - added - cost, 0.0
    undo(population.links[parent], changes)
    if beats_rounding(gain, abs(cut) + abs(added)):
        merit = gain / max(-tally(population, changes, gain > 0), 1e-9)
        tally(population, changes, gain < 0)
    if merit > to_beat:
        mating.tallies[BEST_COUNT] = count
        for row in range(count):
            for column in range(3):
                mating.best_changes[row, column] = changes[row, column]
    return merit, gain
