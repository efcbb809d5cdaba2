"""Running k-opt descent and kicks on a run's best tour, within its budget.

A large tour is cut into stretches. With its ends joined by a fixed edge each stretch is a small
instance, which fits in the cache and which one thread improves on its own.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from nextpick.core.arrays import Floats, Ints
from nextpick.core.budget import FOREVER, Budget
from nextpick.core.run import REPORT_SECONDS, Run
from nextpick.tsp.instance import TSP
from nextpick.tsp.search.agenda import PENDING
from nextpick.tsp.search.iterated import BEST, descend, kick, new_search
from nextpick.tsp.search.space import Space, new_space, typical_detour
from nextpick.tsp.search.tour import copy_tour

STRETCH = 8_000
# As a share of a typical detour.
HOTTEST = 0.6


def improve_whole(run: Run[TSP], kicks: int) -> None:
    assert run.best is not None
    assert run.objective is not None
    tour, length = run.best.copy(), run.objective
    try:
        space = space_along(run.instance, tour, False, run.budget)
        _improve(space, tour, kicks, run.rng, run.budget, lambda saved: run.report(length - saved))
    finally:
        run.offer(tour)


def improve_stretches(run: Run[TSP], kicks_per_city: int) -> None:
    """The cuts and the seeds do not depend on the number of threads, so neither does the tour."""
    assert run.best is not None
    instance, budget = run.instance, run.budget
    tour = np.roll(run.best, run.rng.integers(instance.size))
    stretches = np.array_split(tour, math.ceil(instance.size / STRETCH))

    def improve(cities: Ints, rng: np.random.Generator) -> None:
        if not budget.expired():
            space = space_along(instance, cities, True, budget)
            _improve(space, cities, kicks_per_city * len(cities), rng, budget, lambda saved: None)

    with ThreadPoolExecutor(run.threads) as pool:
        seeded = zip(stretches, run.rng.spawn(len(stretches)), strict=True)
        try:
            tasks = [pool.submit(improve, cities, rng) for cities, rng in seeded]
            while wait(tasks, REPORT_SECONDS).not_done:
                run.report()
            for task in tasks:
                task.result()
        except KeyboardInterrupt:
            budget.interrupted = True
    run.offer(tour)


def space_along(instance: TSP, cities: Ints, ends_fixed: bool, budget: Budget) -> Space:
    """The instance on these cities, renumbered in their order."""
    fixed = instance.fixed_edges
    if len(fixed):
        numbers = np.full(instance.size, -1)
        numbers[cities] = np.arange(len(cities))
        fixed = numbers[fixed][(numbers[fixed] >= 0).all(axis=1)]
    if ends_fixed:
        fixed = np.vstack([fixed, [0, len(cities) - 1]])
    geometry = None if instance.geometry is None else instance.geometry[cities]
    return new_space(instance.metric.select(cities), geometry, instance.symmetric, fixed, budget)


def _improve(
    space: Space,
    cities: Ints,
    kicks: int,
    rng: np.random.Generator,
    budget: Budget,
    report: Callable[[float], None],
) -> None:
    """Reorder ``cities`` in place. If a fixed edge joins the first and last, they stay there."""
    state, saved = new_search(np.arange(len(cities)), rng), 0.0
    best = state.tour
    detour = typical_detour(space)
    try:
        for piece in budget.slices(FOREVER):
            saved += descend(space, state, len(piece))
            report(saved)
            if not state.agenda.cursor[PENDING]:
                break
        copy_tour(state.tour, state.best)
        best = state.best
        for piece in budget.slices(kicks):
            kick(space, state, detour * _temperatures(piece, len(cities)))
            report(saved + float(state.savings[BEST]))
    finally:
        order = np.roll(best.order, -int(best.position[0]))
        if space.symmetric and order[1] == len(cities) - 1:
            order[1:] = order[:0:-1]
        cities[:] = cities[order]


def _temperatures(kicks: range, size: int) -> Floats:
    """Coolings to zero, the first of a kick per city and each next one twice as long."""
    age = 1 + np.arange(kicks.start, kicks.stop) / size
    return 2 * HOTTEST * (1 - np.frexp(age)[0])
