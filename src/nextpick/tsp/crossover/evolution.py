"""One population's life, sized so that it converges within the time that there is."""

import math
from collections.abc import Callable

import numpy as np

from nextpick.core.arrays import Ints
from nextpick.core.budget import FOREVER, Budget
from nextpick.tsp.crossover.mating import evolve, new_mating
from nextpick.tsp.crossover.population import Population, add_member, new_population
from nextpick.tsp.search.iterated import new_search
from nextpick.tsp.search.space import Space, typical_detour

# With fewer members, kicks make better use of the time.
FEWEST_MEMBERS = 30
MOST_MEMBERS = 600
CHILDREN = 12
# In typical detours.
SLACK = 1.5
FIRST_DEPTH, FIRST_BREADTH = 6, (3, 2)


def affordable_members(space: Space, rng: np.random.Generator, budget: Budget) -> int:
    """From the time that a member takes to make, which reflects the machine and the metric."""
    size, quickest = len(space.candidates), math.inf
    trial, add = new_population(2, size), _member_maker(space, rng)
    for member in range(2):  # The first call may load a kernel.
        if budget.expired():
            return 0
        started = budget.elapsed
        add(trial, member)
        quickest = min(quickest, budget.elapsed - started)
    # Measured: a whole life costs this many times the making, and generations grow with the size.
    life = 3.6 * max(size / 1000, 1) ** 0.25 * quickest
    return int(min(budget.left / max(life, 1e-9), MOST_MEMBERS))


def best_descendant(
    space: Space,
    members: int,
    rng: np.random.Generator,
    budget: Budget,
    report: Callable[[float | None], None],
    offer: Callable[[Ints], None],
) -> None:
    """Evolve a new population until it converges, and offer its best tour, even after Ctrl-C."""
    size = len(space.candidates)
    population, add = new_population(members, size), _member_maker(space, rng)
    for member in range(members):
        if budget.expired():
            return
        add(population, member)
        report(None)
    mating = new_mating(members, size, CHILDREN, SLACK * typical_detour(space), rng)
    try:
        for piece in budget.slices(FOREVER):
            if not evolve(space, population, mating, len(piece)):
                break
            report(float(population.lengths.min()))
    finally:
        offer(population.orders[population.lengths.argmin()].astype(np.int64))


def _member_maker(space: Space, rng: np.random.Generator) -> Callable[[Population, int], None]:
    size = len(space.candidates)
    search = new_search(np.arange(size), rng, FIRST_DEPTH, FIRST_BREADTH)
    skips = np.empty(size + 1, np.int64)
    return lambda population, member: add_member(space, population, member, search, skips)
