"""One run of the genetic algorithm: the initial population, cooling, and a final recombination."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs.metrics import distances
from nextpick.problems.tsp.eax import first_tours
from nextpick.problems.tsp.eax.mating import UTMOST, Mating, mate_all, new_mating
from nextpick.problems.tsp.eax.population import (
    Population,
    add_member,
    entropy_gains,
    new_population,
    set_member,
)
from nextpick.problems.tsp.local_search.iterated import new_search
from nextpick.problems.tsp.local_search.space import Space
from nextpick.problems.tsp.local_search.tour import new_tour
from nextpick.runtime.arrays import Ints

CANDIDATES = 10
# The Lin-Kernighan settings for the initial population.
FIRST_DEPTH, FIRST_BREADTH = 25, (2,)
# The temperature falls geometrically from HOT to COLD, in typical distances. Over the last QUENCH
# of the run it is also scaled down to zero.
HOT, COLD, QUENCH = 0.07, 0.004, 0.25
# The shares of a run's time for the initial population and for the final recombination.
INITIAL_SHARE, MATRIX_INITIAL_SHARE, FINAL_SHARE = 0.4, 0.28, 0.04
# With fewer members than this, iterated local search makes better use of the time.
FEWEST_MEMBERS, SMALLEST_RING = 12, 3
# How many of the shortest tours the final recombination improves.
FINAL_PARENTS = 3
CITIES_PER_CALL = 50_000


class PopulationSettings(NamedTuple):
    """Limits on one population's run.

    It stops after ``generations``, or sooner if the budget would run out.
    """

    members: int
    """The largest population. It is smaller if building it would take too much of the time."""
    generations: int
    keeps_order: bool = False
    """Whether the members start with the best tour's large-scale order. That needs geometry."""


Task = Callable[[int], None]


class Workers(NamedTuple):
    """How the population is split into groups, and how those are run, perhaps in parallel."""

    groups: int = 1
    run: Callable[[Task, Sequence[int]], object] = lambda task, groups: list(map(task, groups))
    """Calls a task with each group's number, and waits for them all."""
    report: Callable[[float | None], None] = lambda saved: None
    """Told the length that is saved so far, or None, to show progress."""


class Evolution:
    """Evolves a population, and keeps the shortest tour in ``best``.

    ``best`` starts as the cities in their numbered order, and is up to date even after Ctrl-C.

    Args:
        space: The instance, with its cities numbered along a good tour.
        rng: The source of all random choices.
        budget: Stops the evolution when it expires.
        workers: How the work is shared among threads.
    """

    def __init__(
        self, space: Space, rng: np.random.Generator, budget: Budget, workers: Workers
    ) -> None:
        self._space, self._rng, self._budget, self._workers = space, rng, budget, workers
        self._size = len(space.candidates)
        self._matings = [
            new_mating(self._size, space.symmetric, rng) for _ in range(workers.groups)
        ]
        self.best: Ints = np.arange(self._size)
        self._length = float(distances(space.metric, self.best, np.roll(self.best, -1)).sum())

    def evolve(self, settings: PopulationSettings) -> bool:
        """Build and evolve a new population. Return False if time allowed too few members."""
        budget, population = self._budget, new_population(self._space, settings.members)
        seconds = budget.left
        end = budget.elapsed + (1 - FINAL_SHARE) * seconds
        share = INITIAL_SHARE if self._space.metric.spatial else MATRIX_INITIAL_SHARE
        try:
            members = self._initialise(
                population, budget.elapsed + share * seconds, settings.keeps_order
            )
            if len(members) < FEWEST_MEMBERS:
                return False
            self._cool(
                population._replace(entropy_gains=entropy_gains(len(members))),
                members,
                settings,
                end,
            )
            self._final_recombination(population, members)
        finally:
            if population.lengths.min() < self._length:
                self._length = float(population.lengths.min())
                self.best = population.orders[population.lengths.argmin()].astype(np.int64)
        return True

    def _initialise(self, population: Population, end: float, keeps_order: bool) -> Ints:
        """Add members until the budget's clock reads ``end``, and return their indices."""
        budget, groups, total = self._budget, self._workers.groups, len(population.lengths)
        rngs, started = self._rng.spawn(groups), budget.elapsed
        edges = first_tours.short_edges(self._space) if keeps_order else None

        def make(own: Population, group: int) -> None:
            search = new_search(np.arange(self._size), rngs[group], FIRST_DEPTH, FIRST_BREADTH)
            for made, member in enumerate(range(group, total, groups)):
                pace = (budget.elapsed - started) / max(made, 1)
                too_slow = made > 1 and pace * FEWEST_MEMBERS / groups > end - started
                if too_slow or budget.elapsed > end or budget.expired():
                    break
                first_tours.begin(self._space, search, edges)
                add_member(self._space, own, member, search, budget)
                if groups == 1:
                    self._workers.report(None)

        self._in_groups(population, make)
        return np.flatnonzero(np.isfinite(population.lengths))

    def _cool(
        self, population: Population, members: Ints, settings: PopulationSettings, end: float
    ) -> None:
        """Run the generations, cooling by their count or by the clock, whichever is further on."""
        budget, started, generation, share = self._budget, self._budget.elapsed, 0, 0.0
        while share < 1 and not budget.expired():
            temperature = HOT * (COLD / HOT) ** share * min((1 - share) / QUENCH, 1)
            self._mate_in_rings(population, self._rng.permutation(members), temperature)
            self._workers.report(self._length - float(population.lengths.min()))
            generation += 1
            by_clock = (budget.elapsed - started) / max(end - started, 1e-9)
            share = max(generation / settings.generations, by_clock)

    def _mate_in_rings(self, population: Population, members: Ints, temperature: float) -> None:
        """Run one generation, in which each member is crossed with the next one of its group."""
        rings = min(self._workers.groups, len(members) // SMALLEST_RING)

        def mate(own: Population, group: int) -> None:
            ring = members[group::rings] if group < rings else members[:0]
            pairs = np.stack([ring, np.append(ring[1:], ring[:1])], axis=1)
            self._mate(own, self._matings[group], pairs, temperature)

        self._in_groups(population, mate)

    def _final_recombination(self, population: Population, members: Ints) -> None:
        """Put ``best`` in the worst member's place, and cross the shortest with all the others."""
        worst = members[population.lengths[members].argmax()]
        set_member(self._space, population, int(worst), new_tour(self.best))
        mating = self._matings[0]._replace(effort=UTMOST)
        for parent in population.lengths.argsort()[:FINAL_PARENTS][::-1]:
            pairs = np.column_stack([np.full(len(members), parent), self._rng.permutation(members)])
            self._mate(population, mating, pairs, 0.0)

    def _mate(
        self, population: Population, mating: Mating, pairs: Ints, temperature: float
    ) -> None:
        step = CITIES_PER_CALL // self._size + 1
        for first in range(0, len(pairs), step):
            if not self._budget.expired():
                mate_all(self._space, population, mating, pairs[first : first + step], temperature)

    def _in_groups(self, population: Population, work: Callable[[Population, int], None]) -> None:
        """Run ``work`` for each group, and then add up the groups' changes to the edge counts.

        Each group has its own copy of the counts, so that the result does not depend on timing.
        """
        groups = range(self._workers.groups)
        copies = [population.counts.copy() if group else population.counts for group in groups]
        before = population.counts.copy() if len(groups) > 1 else population.counts
        self._workers.run(
            lambda group: work(population._replace(counts=copies[group]), group), groups
        )
        for counts in copies[1:]:
            population.counts[:] += counts - before
