"""Chooses which searches improve a tour, and for how long.

Small instances get iterated local search (the stage "kicks"), and the others get EAX (the stage
"crossover") before it. Large tours in space are searched in stretches, unless there is time for EAX
on the whole. Without geometry, potentials and better candidates come first.
"""

import math
from collections.abc import Sequence

from nextpick.core.budget import FOREVER
from nextpick.core.loading import loading
from nextpick.core.run import Run
from nextpick.core.threads import in_threads
from nextpick.problems.tsp.capping import is_penalised, without_prohibitive
from nextpick.problems.tsp.eax.evolution import (
    CANDIDATES,
    FEWEST_MEMBERS,
    Evolution,
    PopulationSettings,
    Task,
    Workers,
)
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.local_search.driving import improve_whole, whole_space
from nextpick.problems.tsp.reduced_costs import reduce_if_worthwhile
from nextpick.problems.tsp.stretches import kick_stretches, recombine_stretches

# Up to this size, kicks alone nearly always find the optimum.
KICKS_ONLY_LIMIT, ASYMMETRIC_KICKS_ONLY_LIMIT = 120, 20
# Above the first size a tour is searched in stretches. Up to the second, EAX may still take it
# whole.
WHOLE_TOUR_LIMIT, WHOLE_POPULATION_LIMIT = 20_000, 200_000
# The thread time that EAX needs above WHOLE_TOUR_LIMIT: in stretches, and on the whole tour.
LEAST_SECONDS_PER_CITY, WHOLE_SECONDS_PER_CITY = 1e-4, 3e-4
# From this size a generation is long enough to share among threads.
THREADED_SIZE, MOST_GROUPS = 1500, 16
# The population settings when there is no time limit to use up.
COUNTED, COUNTED_GROUPS = PopulationSettings(members=150, generations=40), 4
COUNTED_ASYMMETRIC = PopulationSettings(members=300, generations=100)
ASYMMETRIC_MEMBER_CITIES = 250_000
COUNTED_STRETCH, STRETCH_ROUNDS = PopulationSettings(members=60, generations=30), 2
# The largest population settings under a time limit. A member takes 16 bytes a city.
LONGEST, LONGEST_STRETCH = (
    PopulationSettings(members=1200, generations=150),
    PopulationSettings(members=300, generations=100),
)
MOST_MEMBER_CITIES = 25_000_000
# A kick copies the whole tour, so without a time limit a long one gets few.
MOST_KICKED_CITIES = 10**9
# With more time than this, a short run of EAX comes first, so that Ctrl-C finds a good tour.
LONG_SECONDS_PER_CITY = 5e-3
# Shares of the time for getting rid of prohibitive edges: by kicks and, up to a size, by a proof.
FEASIBILITY_SHARE, DECIDING_SHARE, DECIDED_SIZE = 0.5, 0.25, 200


def search(run: Run[TSP], persist: bool) -> None:
    """Improve the run's best tour.

    Args:
        run: A run that already has a tour.
        persist: Whether to use all of the time that is left, instead of a fixed amount of work.
    """
    size, symmetric = run.instance.size, run.instance.symmetric
    if size <= (3 if symmetric else 2) and run.best is not None:  # There is only one cycle.
        if run.instance.survey and not len(run.instance.fixed_edges):
            run.offer(run.best[::-1])
        run.certify(run.best)
    spatial = run.instance.geometry is not None
    evolves = size > (KICKS_ONLY_LIMIT if symmetric else ASYMMETRIC_KICKS_ONLY_LIMIT)
    reduce_if_worthwhile(run)
    run.once(_avoid_prohibitive_edges)
    if size > WHOLE_TOUR_LIMIT and spatial:
        _search_stretches(run, persist)
        return
    if evolves:
        _kick(run, 0)
        if size <= (WHOLE_POPULATION_LIMIT if persist else WHOLE_TOUR_LIMIT):
            _recombine(run, persist)
    kicks = _usual_kicks(run.instance) if size <= KICKS_ONLY_LIMIT else size
    _kick(run, FOREVER if persist else min(kicks, MOST_KICKED_CITIES // max(size, 1)))


def _usual_kicks(instance: TSP) -> int:
    # An asymmetric TSP has no Lin-Kernighan moves, so a kick is ten times cheaper but does less.
    size = instance.size
    return size * min(max(size // 10, 4), 15) * (1 if instance.symmetric else 20)


def _avoid_prohibitive_edges(run: Run[TSP]) -> None:
    """Look for a tour with no prohibitive edge, by treating such edges as forbidden."""
    if run.over or not is_penalised(run):
        return
    instance, kicks = run.instance, 0
    with run.stage("feasibility"), run.within(FEASIBILITY_SHARE):
        most = min(_usual_kicks(instance), 10 * MOST_KICKED_CITIES // instance.size)
        while kicks <= most and is_penalised(run) and not run.over:
            improve_whole(run, kicks, without_prohibitive(instance))
            kicks = 2 * kicks + instance.size
    if instance.size <= DECIDED_SIZE and is_penalised(run) and not run.over:
        with loading():
            from nextpick.problems.tsp.bounds.branch_and_cut import prove
        with run.stage("proof"), run.within(DECIDING_SHARE):
            prove(run, with_prohibitive=False)


def _kick(run: Run[TSP], kicks: int) -> None:
    if not run.over:
        with run.stage("kicks" if kicks else "descent"):
            improve_whole(run, kicks)


def _recombine(run: Run[TSP], persist: bool) -> bool:
    """Run EAX on the whole tour, and return whether there was time for a population.

    With ``persist``, populations follow each other until the time is up.
    """
    evolved = False
    if run.over:
        return evolved
    with run.stage("crossover", repeats=True):
        cities, budget, size = run.best, run.budget, run.instance.size
        assert cities is not None
        space = whole_space(run, cities, CANDIDATES)
        evolution = Evolution(space, run.rng, budget, _workers(run))
        counted, longest = (
            settings._replace(members=min(settings.members, MOST_MEMBER_CITIES // size))
            for settings in (COUNTED if space.symmetric else _counted_asymmetric(size), LONGEST)
        )
        try:
            if not persist or budget.left > size * LONG_SECONDS_PER_CITY:
                evolved = evolution.evolve(counted)
            while persist and not budget.expired() and evolution.evolve(longest):
                evolved = True
        finally:
            run.offer(cities[evolution.best])
    return evolved


def _counted_asymmetric(size: int) -> PopulationSettings:
    """A member's cost grows faster than its size, so large instances get few, as tiny ones do."""
    members = min(COUNTED_ASYMMETRIC.members, 5 * size, ASYMMETRIC_MEMBER_CITIES // size)
    return COUNTED_ASYMMETRIC._replace(members=max(members, FEWEST_MEMBERS))


def _workers(run: Run[TSP]) -> Workers:
    groups = COUNTED_GROUPS if run.budget.time_limit is None else min(run.threads, MOST_GROUPS)
    if run.instance.size < THREADED_SIZE or groups == 1:
        return Workers(report=run.report)

    def on_threads(task: Task, numbers: Sequence[int]) -> None:
        in_threads(run, lambda number, _: task(number), numbers)

    return Workers(groups, on_threads, run.report)


def _search_stretches(run: Run[TSP], persist: bool) -> None:
    if run.over:
        return
    with run.stage("descent"):
        kick_stretches(run, kicks_per_city=0)
        if not run.over:
            improve_whole(run, kicks=0)
    recombined = _recombine_large(run, persist)
    kicks = math.inf if persist else 1 if recombined else 10
    if not run.over:
        with run.stage("kicks"):
            while kicks and not run.over:
                kick_stretches(run, kicks_per_city=1)
                kicks -= 1


def _recombine_large(run: Run[TSP], persist: bool) -> bool:
    """Run EAX on a large tour, and return whether there was time for a population.

    The whole tour gives better results than its stretches, but needs more time and memory.
    """
    size, budget, rounds = run.instance.size, run.budget, 0
    pace = budget.left * run.threads / size
    if persist and pace < LEAST_SECONDS_PER_CITY:
        return False
    whole = persist and pace >= WHOLE_SECONDS_PER_CITY and size <= WHOLE_POPULATION_LIMIT
    if whole and _recombine(run, persist):
        return True
    settings = LONGEST_STRETCH if persist else COUNTED_STRETCH
    with run.stage("crossover", repeats=True):
        while (persist or rounds < STRETCH_ROUNDS) and not run.over:
            seconds = budget.left / max(STRETCH_ROUNDS - rounds, 1)
            if not recombine_stretches(run, settings._replace(seconds=seconds)):
                break
            rounds += 1
    return rounds > 0
