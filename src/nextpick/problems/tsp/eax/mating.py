"""Crosses two parents: builds an E-set from each AB-cycle, and keeps the children that gain.

Parent A is improved in place, and parent B is only a donor of edges. The *merit* of a change is how
much it lowers the population's free energy.

An AB-cycle that leaves subtours is repaired in one of two ways. Adding more AB-cycles to the E-set
carries a large structure over from B, and 2-opt joins bring in edges that neither parent has.
"""

from typing import NamedTuple

import numpy as np

from nextpick.problems.costs.metrics import distance
from nextpick.problems.tsp.eax.ab_cycles import (
    CITY,
    NEW,
    NO_CYCLE,
    OLD,
    ABCycles,
    find_ab_cycles,
    forget_ab_cycles,
    new_ab_cycles,
    rows_of,
)
from nextpick.problems.tsp.eax.child import apply_changes, fits, keep, undo_changes
from nextpick.problems.tsp.eax.joining import cheapest_join
from nextpick.problems.tsp.eax.population import Population, entropy_gain, recount, tour_of
from nextpick.problems.tsp.eax.subtours import (
    SEGMENTS,
    Subtours,
    city_in_reach,
    count_in_reach,
    extent,
    find_subtours,
    new_subtours,
    smallest,
    subtour_of,
    unite,
)
from nextpick.problems.tsp.local_search.space import Space, beats_rounding
from nextpick.problems.tsp.local_search.tour import Tour
from nextpick.runtime.arrays import Floats, Ids, Ints
from nextpick.runtime.jit import inline, kernel
from nextpick.runtime.random import RandomState, new_state, uniform

# The most edges that an E-set may have.
MOST_ROWS = 300


class Effort(NamedTuple):
    """How hard a crossover tries to repair an E-set that leaves subtours."""

    slack: float
    """The most merit that an E-set may lose and still be tried, in typical distances."""
    extra_cycles: int
    """The most AB-cycles that are added to the first one."""
    joining: float
    """The probability of trying 2-opt joins, which are slow and often repeat earlier ones."""


USUAL, UTMOST = Effort(0.1, 8, 0.5), Effort(0.7, 16, 1.0)
# Directed AB-cycles are few and long, so each is worth joining, and a second seldom pays.
DIRECTED = Effort(0.5, 0, 1.0)


class Mating(NamedTuple):
    """The scratch space and random state of one worker's crossovers."""

    cycles: ABCycles
    merits: Floats
    """The merit of each AB-cycle on its own."""
    changes: Ints
    """The changes that make the child: those of its E-set, then those of its joins."""
    e_set: Ints
    """The numbers of the AB-cycles in the current E-set."""
    subtours: Subtours
    join: Ints
    random: RandomState
    effort: Effort


def new_mating(size: int, symmetric: bool, rng: np.random.Generator) -> Mating:
    changes, e_set = np.zeros((3 * MOST_ROWS, 3), np.int64), np.zeros(MOST_ROWS, np.int64)
    scratch = changes, e_set, new_subtours(len(changes)), np.zeros(4, np.int64)
    effort = USUAL if symmetric else DIRECTED
    return Mating(new_ab_cycles(size), np.zeros(size), *scratch, new_state(rng), effort)


@kernel
def mate_all(
    space: Space, population: Population, mating: Mating, pairs: Ints, temperature: float
) -> None:
    """Cross each row of ``pairs``, a parent A and its donor B, improving A in ``population``."""
    cycles = mating.cycles
    for row in range(len(pairs)):
        parent, donor = pairs[row, 0], pairs[row, 1]
        ours, theirs = population.links[parent], population.links[donor]
        count = find_ab_cycles(cycles, ours, theirs, population.directed, mating.random)
        for cycle in range(count):
            changes = cycles.changes[rows_of(cycles, cycle)]
            mating.merits[cycle] = _assess(space, population, changes, temperature)[0]
        for cycle in range(count):
            _try_e_sets(space, population, mating, parent, cycle, temperature)
        forget_ab_cycles(cycles, count)


@inline
def _assess(
    space: Space, population: Population, changes: Ints, temperature: float
) -> tuple[float, float]:
    """Return the changes' merit and the length that they save. A merit within rounding is 0."""
    cut, added, entropy = 0.0, 0.0, 0.0
    for row in range(0, len(changes), 2):
        change = changes[np.uint64(row)]
        city, old, new = change[CITY], change[OLD], change[NEW]
        cut += distance(space.metric, city, old)
        added += distance(space.metric, city, new)
        entropy += entropy_gain(population, city, new, 0) - entropy_gain(population, city, old, -1)
    merit = cut - added + temperature * entropy
    return merit if beats_rounding(abs(merit), abs(cut) + abs(added)) else 0.0, cut - added


@inline
def _try_e_sets(
    space: Space,
    population: Population,
    mating: Mating,
    parent: int,
    cycle: int,
    temperature: float,
) -> None:
    """Try the AB-cycle alone, then in a larger E-set. A better child replaces the parent."""
    links, tour, effort = population.links[parent], tour_of(population, parent), mating.effort
    changes, directed = mating.cycles.changes[rows_of(mating.cycles, cycle)], population.directed
    merit, slack = mating.merits[cycle], effort.slack * population.scales[changes[0, CITY]]
    if merit + slack <= 0 or len(changes) > MOST_ROWS or not fits(links, changes, directed):
        return
    rows = _append(mating, 0, changes)
    subtours = find_subtours(mating.subtours, tour, changes)
    if subtours == 1 or uniform(mating.random) < effort.joining:
        kept = _try_child(
            space, population, mating, parent, rows, subtours, merit + slack, temperature
        )
        if kept or subtours == 1:
            return
        find_subtours(mating.subtours, tour, changes)
    mating.e_set[0], chosen = cycle, 1
    while subtours > 1 and chosen <= effort.extra_cycles and mating.merits[cycle] > 0:
        room = MOST_ROWS - rows
        extra = _best_extra_cycle(mating, links, tour, directed, chosen, room, -merit - slack)
        if extra == NO_CYCLE:
            break
        mating.e_set[chosen], chosen, merit = extra, chosen + 1, merit + mating.merits[extra]
        rows = _append(mating, rows, mating.cycles.changes[rows_of(mating.cycles, extra)])
        subtours = find_subtours(mating.subtours, tour, mating.changes[:rows])
    if chosen == 1 or merit <= 0 or (subtours > 1 and uniform(mating.random) >= effort.joining):
        return
    _try_child(space, population, mating, parent, rows, subtours, merit, temperature)


@inline
def _append(mating: Mating, rows: int, changes: Ints) -> int:
    """Copy changes into ``mating.changes`` after its first ``rows``, and return the new count."""
    for row in range(len(changes)):
        for column in range(3):
            mating.changes[np.uint64(rows + row), column] = changes[row, column]
    return rows + len(changes)


@kernel
def _best_extra_cycle(
    mating: Mating, links: Ids, tour: Tour, directed: bool, chosen: int, room: int, to_beat: float
) -> int:
    """Return the best AB-cycle that links the smallest subtour to another, or NO_CYCLE.

    It must not be among the ``chosen`` first of the E-set, must have at most ``room`` rows, and
    must have more merit than ``to_beat``.
    """
    subtours, cycles, best = mating.subtours, mating.cycles, NO_CYCLE
    name = smallest(subtours)
    for segment in range(subtours.counts[SEGMENTS]):
        start, stop = extent(subtours, tour, segment)
        for step in range(count_in_reach(start, stop) * (subtours.names[segment] == name)):
            for cycle in cycles.owners[np.uint64(city_in_reach(tour, start, stop, step))]:
                if cycle == NO_CYCLE or mating.merits[np.uint64(cycle)] <= to_beat:
                    continue
                changes, fresh = cycles.changes[rows_of(cycles, cycle)], True
                for earlier in mating.e_set[:chosen]:
                    fresh &= earlier != cycle
                if (
                    fresh
                    and len(changes) <= room
                    and _leaves(subtours, tour, changes, name)
                    and fits(links, changes, directed)
                ):
                    best, to_beat = cycle, mating.merits[cycle]
    return best


@inline
def _leaves(subtours: Subtours, tour: Tour, changes: Ints, name: int) -> bool:
    """Return whether the changes touch a city outside the subtour ``name``."""
    for row in range(0, len(changes), 2):
        if subtour_of(subtours, tour, changes[np.uint64(row), CITY]) != name:
            return True
    return False


@kernel
def _try_child(
    space: Space,
    population: Population,
    mating: Mating,
    parent: int,
    rows: int,
    subtours: int,
    allowance: float,
    temperature: float,
) -> bool:
    """Apply the E-set, join its subtours, and return whether the child was kept.

    It replaces the parent in ``population`` if the joins cost less than ``allowance`` and its merit
    is positive. Otherwise the parent is restored.
    """
    links, tour, join = population.links[parent], tour_of(population, parent), mating.join
    directed = population.directed
    apply_changes(links, mating.changes[:rows], directed)
    for _ in range(subtours - 1):
        name = smallest(mating.subtours)
        cost = cheapest_join(space, links, tour, mating.subtours, name, join, allowance)
        if cost >= allowance:
            undo_changes(links, mating.changes[:rows], directed)
            return False
        for index in range(4):
            change = mating.changes[rows + index]
            change[CITY], change[OLD], change[NEW] = join[index], join[index ^ 1], join[3 - index]
        apply_changes(links, mating.changes[rows : rows + 4], directed)
        unite(mating.subtours, name, subtour_of(mating.subtours, tour, join[2]))
        rows, allowance = rows + 4, allowance - cost
    changes = mating.changes[:rows]
    merit, saved = _assess(space, population, changes, temperature)
    if merit <= 0:
        undo_changes(links, changes, directed)
        return False
    for row in range(0, rows, 2):
        recount(population, changes[row, CITY], changes[row, NEW], 1)
        recount(population, changes[row, CITY], changes[row, OLD], -1)
    keep(links, tour, changes, mating.subtours.cuts)
    population.lengths[parent] -= saved
    return True
