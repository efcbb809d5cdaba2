"""Runs EAX on a tour, or on a subproblem of it.

Under a limit, each population is sized and cooled by the pace that it measures.
"""

from collections.abc import Sequence

from nextpick.core.run import Run
from nextpick.core.threads import in_threads
from nextpick.problems.tsp.eax.evolution import (
    FEWEST_MEMBERS,
    Evolution,
    PopulationSettings,
    Task,
    Workers,
)
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.local_search.driving import remaining_length
from nextpick.problems.tsp.local_search.space import Space
from nextpick.runtime.arrays import Ints

# From this size a generation is long enough to share among threads.
THREADED_SIZE, MOST_GROUPS, COUNTED_GROUPS = 1500, 16, 4
# The largest population under a time limit. A member takes 8 bytes a city.
LONGEST, MOST_MEMBER_CITIES = PopulationSettings(members=1200, generations=150), 50_000_000


def counted(instance: TSP) -> PopulationSettings:
    """Return the population for a run with no time limit.

    A member costs more for each city as it grows, so a large instance gets fewer.
    """
    size = instance.size
    if instance.symmetric:
        return PopulationSettings(min(max(2_000_000 // size, 64), 150), generations=40)
    return PopulationSettings(min(max(250_000 // size, FEWEST_MEMBERS), 300, 5 * size), 100)


def evolve(run: Run[TSP], settings: PopulationSettings, space: Space, order: Ints) -> bool:
    """Return whether there was time for a population, whose best tour goes into ``order``."""
    evolution = Evolution(space, run.rng, run.budget, _workers(run, len(order)))
    try:
        members = min(settings.members, MOST_MEMBER_CITIES // len(order))
        return evolution.evolve(settings._replace(members=members))
    finally:
        order[:] = evolution.best


def _workers(run: Run[TSP], size: int) -> Workers:
    length = run.objective
    assert length is not None

    def report(saved: float | None) -> None:
        run.report(None if saved is None else remaining_length(length, saved))

    def on_threads(task: Task, numbers: Sequence[int]) -> None:
        in_threads(run, lambda number, _: task(number), numbers)

    groups = COUNTED_GROUPS if run.budget.time_limit is None else min(run.threads, MOST_GROUPS)
    if size < THREADED_SIZE or groups == 1:
        return Workers(report=report)
    return Workers(groups, on_threads, report)
