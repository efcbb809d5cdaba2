"""Which searches improve a tour, and for how long."""

from nextpick.core.budget import FOREVER
from nextpick.core.run import Run
from nextpick.tsp.crossover.evolution import FEWEST_MEMBERS, affordable_members, best_descendant
from nextpick.tsp.instance import TSP
from nextpick.tsp.search.driving import improve_stretches, improve_whole, space_along
from nextpick.tsp.search.space import Space

# Up to this size, kicks alone nearly always find the optimum.
KICKS_ONLY_LIMIT = 120
WHOLE_TOUR_LIMIT = 20_000
# The work counts, where there is no time to use up.
MEMBERS = 150
STRETCH_ROUNDS = 10


def search(run: Run[TSP], persist: bool) -> None:
    size, symmetric = run.instance.size, run.instance.symmetric
    if size <= (3 if symmetric else 2):  # There is only one tour.
        run.bound = run.objective
    if size > WHOLE_TOUR_LIMIT:
        _search_stretches(run, FOREVER if persist else STRETCH_ROUNDS)
    elif symmetric and size > KICKS_ONLY_LIMIT:
        _kick(run, 0)
        _recombine(run, persist)
        _kick(run, FOREVER if persist else size)
    else:
        # Without chains a kick is ten times cheaper, and achieves less.
        usual = size * min(max(size // 10, 4), 15) * (1 if symmetric else 20)
        _kick(run, FOREVER if persist else usual)


def _kick(run: Run[TSP], kicks: int) -> None:
    if not run.over:
        with run.stage("kicks" if kicks else "descent"):
            improve_whole(run, kicks)


def _recombine(run: Run[TSP], persist: bool) -> None:
    """In persisting, new populations follow each other while there is time for one."""
    if run.over:
        return
    with run.stage("crossover"):
        cities, budget = run.best, run.budget
        assert cities is not None
        space = space_along(run.instance, cities, False, budget)
        while (members := _members(space, run, persist)) >= FEWEST_MEMBERS:
            best_descendant(
                space, members, run.rng, budget, run.report, lambda order: run.offer(cities[order])
            )
            if not persist:
                break


def _members(space: Space, run: Run[TSP], persist: bool) -> int:
    if run.budget.time_limit is None:
        return MEMBERS
    affordable = affordable_members(space, run.rng, run.budget)
    return affordable if persist else min(affordable, MEMBERS)


def _search_stretches(run: Run[TSP], rounds: int) -> None:
    if run.over:
        return
    with run.stage("descent"):
        improve_stretches(run, kicks_per_city=0)
        if not run.over:
            improve_whole(run, kicks=0)
    if run.over:
        return
    with run.stage("kicks"):
        while rounds and not run.over:
            improve_stretches(run, kicks_per_city=1)
            rounds -= 1
