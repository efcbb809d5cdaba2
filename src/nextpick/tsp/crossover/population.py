"""Tours that evolve together, and how often each edge is among them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextpick.core.arrays import Floats, Ids, Ints
from nextpick.core.jit import inline, kernel, signed
from nextpick.core.random import below
from nextpick.tsp.metrics import distance
from nextpick.tsp.search.agenda import push
from nextpick.tsp.search.iterated import Search, descend
from nextpick.tsp.search.space import Space, candidate

BUCKET_BITS = 5
# A row holds at most two edges per member, and for a moment those of one child.
COUNT_MARGIN = 1024


class Population(NamedTuple):
    links: Ids
    """``(members, n, 2)``: each city's two neighbours, in no order."""
    orders: Ids
    positions: Ids
    lengths: Floats
    counts: NDArray[np.int16]
    """Per edge, hashed within its lower city's row. A rare collision only blurs the entropy."""
    entropy_steps: Floats
    """By count: how much the entropy grows when one more tour takes the edge."""


def new_population(members: int, size: int) -> Population:
    orders, positions = np.empty((2, members, size), np.uint32)
    shares = np.arange(2 * members + COUNT_MARGIN) / members
    entropies = -shares * np.log(np.maximum(shares, 1e-300))
    counts = np.zeros((size, 2**BUCKET_BITS), np.int16)
    links = np.empty((members, size, 2), np.uint32)
    return Population(links, orders, positions, np.zeros(members), counts, np.diff(entropies))


@inline
def recount(population: Population, a: int, b: int, change: int) -> float:
    """Count an edge once more or once less, and return the change in entropy."""
    row, bucket = np.uint64(min(a, b)), np.uint64((max(a, b) * 40503 & 65535) >> 16 - BUCKET_BITS)
    count = population.counts[row, bucket]
    population.counts[row, bucket] = count + change
    return change * population.entropy_steps[np.uint64(min(count, count + change))]


@kernel
def add_member(
    space: Space, population: Population, member: int, search: Search, skips: Ints
) -> None:
    """A nearest-neighbour tour from a random city, brought to a local optimum."""
    _wander(space, search, skips)
    order, size = search.tour.order, len(skips) - 1
    for city in order:
        push(search.agenda, signed(city))
    descend(space, search, 100 * size)
    previous = signed(order[size - 1])
    for position in range(size):
        city = signed(order[position])
        population.links[member, city, 0], population.links[member, previous, 1] = previous, city
        population.lengths[member] += distance(space.metric, previous, city)
        recount(population, previous, city, 1)
        previous = city
    retrace(population, member)


@inline
def _wander(space: Space, search: Search, skips: Ints) -> None:
    """``skips[city]`` leads on through the numbering, and is the city itself while it is free.

    Cities are numbered along a good tour, so the next free number is usually near.
    """
    size, fixed = len(skips) - 1, len(space.partners) > 0
    for city in range(size + 1):  # The inside of a fixed path is reached only along that path.
        skips[city] = city + (fixed and city < size and space.partners[city, 1] >= 0)
    city, previous = _next_free(skips, below(search.random, size)), -1
    for position in range(size):
        search.tour.order[position], search.tour.position[city] = city, position
        skips[city], following = city + 1, -1
        if fixed:
            following = space.partners[city, int(space.partners[city, 0] == previous >= 0)]
        for slot in range(space.candidates.shape[1]):
            near = candidate(space, city, slot)
            following = near if following < 0 and skips[near] == near else following
        previous, city = city, following if following >= 0 else _next_free(skips, city)


@inline
def _next_free(skips: Ints, city: int) -> int:
    size = len(skips) - 1
    for _ in range(2):
        while skips[city] != city:
            skips[city] = skips[skips[city]]
            city = skips[city]
        city = city if city < size else 0
    return city


@kernel
def retrace(population: Population, member: int) -> None:
    """Bring a member's order and positions in line with its links."""
    links, order = population.links[member], population.orders[member]
    positions = population.positions[member]
    city, previous = np.uint32(0), links[0, 0]
    for position in range(len(order)):
        order[position], positions[city] = city, position
        previous, city = city, np.uint32(links[city, 0] ^ links[city, 1] ^ previous)
