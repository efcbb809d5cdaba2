"""A population of tours, and the edge frequencies from which its entropy is computed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextpick.core.budget import FOREVER, Budget
from nextpick.problems.costs.metrics import NO_HUB, distance
from nextpick.problems.tsp.local_search.iterated import Search, descend, kick
from nextpick.problems.tsp.local_search.space import Space
from nextpick.problems.tsp.local_search.tour import Tour
from nextpick.runtime.agenda import drain
from nextpick.runtime.arrays import Floats
from nextpick.runtime.jit import inline, kernel, signed

BUCKET_BITS = 5
MOST_CITIES = 2**16
# Or-opt alone makes poor members, so asymmetric ones get so many kicks and one more for so many
# cities. The first has this temperature, in typical distances.
FIRST_KICKS, CITIES_PER_KICK, KICK_TEMPERATURE = 16, 25, 0.3
FIRST_VISITS = 5000
SCALE_NEIGHBOURS = 5
# Without geometry, a typical distance is so many spreads of the costs of those neighbours.
SYMMETRIC_SPREADS, ASYMMETRIC_SPREADS = 0.7, 2.0


class Population(NamedTuple):
    """Each member's tour, both as links and as a ``Tour``'s arrays, with the edge statistics."""

    links: NDArray[np.uint16]
    """``(members, n, 2)``: each city's two neighbours. Where the edges have a direction, the
    predecessor comes first."""
    orders: NDArray[np.uint16]
    positions: NDArray[np.uint16]
    lengths: Floats
    """Each member's length, which is infinite until the member is set."""
    counts: NDArray[np.int16]
    """How many members have each edge, hashed within the row of its tail or its lower city.

    Collisions are rare, and only blur the entropy.
    """
    entropy_gains: Floats
    """For each count, how much the entropy grows when one more tour takes such an edge."""
    scales: Floats
    """Each city's typical distance. It weights the entropy, so that all densities cool alike."""
    directed: bool


def new_population(space: Space, members: int) -> Population:
    """Allocate a population with room for so many members, none of which is set."""
    size = len(space.candidates)
    orders, positions = np.empty((2, members, size), np.uint16)
    links = np.empty((members, size, 2), np.uint16)
    counts = np.zeros((size, 2**BUCKET_BITS), np.int16)
    costs = np.where(np.isfinite(space.costs), space.costs, 0)[:, :SCALE_NEIGHBOURS]
    scales = np.abs(costs).mean(axis=1)
    if not space.metric.spatial:  # Use the spread, which ignores a constant in all costs.
        scales = np.ptp(costs[:, space.metric.hub != NO_HUB :], axis=1)
        scales *= SYMMETRIC_SPREADS if space.symmetric else ASYMMETRIC_SPREADS
    lengths, gains = np.full(members, np.inf), entropy_gains(members)
    return Population(links, orders, positions, lengths, counts, gains, scales, not space.symmetric)


def entropy_gains(members: int) -> Floats:
    """Return the table ``Population.entropy_gains`` for a population of this size."""
    tours = np.arange(2 * members + 4)
    return 1 - np.diff(tours * np.log(np.maximum(tours, 1) / members))


@inline
def tour_of(population: Population, member: int) -> Tour:
    """Return a view of a member's tour."""
    return Tour(population.orders[member], population.positions[member])


@inline
def _cell(population: Population, a: int, b: int) -> tuple[np.uint64, np.uint64]:
    row = a if population.directed else min(a, b)
    return np.uint64(row), np.uint64(((a + b - row) * 40503 & 65535) >> 16 - BUCKET_BITS)


@inline
def recount(population: Population, a: int, b: int, change: int) -> None:
    """Add ``change`` to the count of the edge a-b."""
    population.counts[_cell(population, a, b)] += change


@inline
def entropy_gain(population: Population, a: int, b: int, change: int) -> float:
    """Return the weighted entropy that one more use of edge a-b adds to its count + ``change``."""
    count = population.counts[_cell(population, a, b)] + change
    count = min(max(count, 0), len(population.entropy_gains) - 1)
    scale = population.scales[np.uint64(a)] + population.scales[np.uint64(b)]
    return scale * population.entropy_gains[np.uint64(count)]


def add_member(
    space: Space, population: Population, member: int, search: Search, budget: Budget
) -> None:
    """Set a member to the first tour in ``search``, improved by descent while the budget lasts."""
    slices = budget.slices(FOREVER, first=FIRST_VISITS)
    drain(search.agenda, slices, lambda count: descend(space, search, count))
    if not space.symmetric:
        count = FIRST_KICKS + len(population.scales) // CITIES_PER_KICK
        temperatures = np.arange(count)[::-1] * (
            KICK_TEMPERATURE * population.scales.mean() / count
        )
        for piece in budget.slices(count, first=2 * FIRST_KICKS):
            kick(space, search, temperatures[piece.start : piece.stop])
    set_member(space, population, member, search.tour)


@kernel
def set_member(space: Space, population: Population, member: int, tour: Tour) -> None:
    """Copy a tour into ``population`` as a member, and add its edges to the counts."""
    order, size = tour.order, len(tour.order)
    previous, population.lengths[member] = signed(order[size - 1]), 0.0
    for position in range(size):
        city = signed(order[position])
        population.links[member, city, 0], population.links[member, previous, 1] = previous, city
        population.lengths[member] += distance(space.metric, previous, city)
        recount(population, previous, city, 1)
        population.orders[member, position], population.positions[member, city] = city, position
        previous = city
