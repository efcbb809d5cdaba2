"""Chooses which searches improve a tour, and for how long.

Without geometry, potentials and better candidates come first. After a descent, EAX mends the order
of the long edges and then takes all of them (the stage "crossover"). Iterated local search, the
stage "kicks", gets the time that is left: all of it for a small instance or a short limit. Each
takes a large tour region by region.
"""

import math
from functools import partial

import numpy as np

from nextpick.core.loading import loading
from nextpick.core.run import Run
from nextpick.problems.tsp import candidates
from nextpick.problems.tsp.capping import is_penalised, without_prohibitive
from nextpick.problems.tsp.eax.evolution import CANDIDATES, PopulationSettings
from nextpick.problems.tsp.eax.population import MOST_CITIES
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.local_search.driving import improve, iterate, whole_space
from nextpick.problems.tsp.local_search.space import Space
from nextpick.problems.tsp.recombination import LONGEST, counted, evolve
from nextpick.problems.tsp.reduced_costs import reduce_if_worthwhile
from nextpick.problems.tsp.regions import ends_of_long_edges, improve_regions
from nextpick.runtime.arrays import Ints

# A larger region has less border for its size, but falls out of the cache.
REGION, KICKED_REGION, KICKS_PER_ROUND = 30_000, 12_000, 8
# The large-scale order is mended on these shares of the edges in turn, the longest ones. None is
# shorter than so many times the median, so a tour of even density has few.
LONG_SHARES, LONG_MEDIANS, FEWEST_LONG_ENDS = (0.03, 0.12), 2.5, 40
# Below this size, a population of all the cities finds that order as well by itself.
ORDERED_SIZE = 2500
# Up to this size, kicks alone nearly always find the optimum.
KICKS_ONLY_LIMIT, ASYMMETRIC_KICKS_ONLY_LIMIT = 120, 20
# Without a limit, a population of more cities than this and no geometry would take minutes.
MOST_COUNTED_CITIES = 20_000
# A kick copies the whole tour, so without a time limit a long one gets few.
MOST_KICKED_CITIES = 10**9
# Time is planned in descents. A population needs the first number of them. With more than the
# second, a short run of EAX comes first, so that Ctrl-C finds a good tour.
DESCENTS_PER_POPULATION, DESCENTS_IN_LONG_RUN = 20, 2000
# Shares of the time for getting rid of prohibitive edges: by kicks and, up to a size, by a proof.
FEASIBILITY_SHARE, DECIDING_SHARE, DECIDED_SIZE = 0.5, 0.25, 200


def search(run: Run[TSP], persist: bool) -> None:
    """Improve the run's best tour.

    Args:
        run: A run that already has a tour.
        persist: Whether to use all of the time that is left, instead of a fixed amount of work.
    """
    instance = run.instance
    size, symmetric = instance.size, instance.symmetric
    if size <= (3 if symmetric else 2) and run.best is not None:  # There is only one cycle.
        if instance.survey and not len(instance.fixed_edges):
            run.offer(run.best[::-1])
        run.certify(run.best)
    reduce_if_worthwhile(run)
    run.once(_avoid_prohibitive_edges)
    if size > (KICKS_ONLY_LIMIT if symmetric else ASYMMETRIC_KICKS_ONLY_LIMIT) and not run.over:
        _descend_and_recombine(run, persist)
    _kick(run, persist)


def _descend_and_recombine(run: Run[TSP], persist: bool) -> None:
    instance, started = run.instance, run.budget.elapsed
    with run.stage("descent"):
        improve_regions(run, partial(iterate, run, 0), candidates.CANDIDATES, REGION)
    descents = run.budget.left * run.threads / max(run.budget.elapsed - started, 1e-9)
    spatial = instance.geometry is not None
    if not spatial and instance.size > (MOST_CITIES if persist else MOST_COUNTED_CITIES):
        return
    if descents < DESCENTS_PER_POPULATION:
        _mend_long_edges(run, None)
        return
    is_long = descents > DESCENTS_IN_LONG_RUN
    for settings in [counted(instance)] * (is_long or not persist) + [LONGEST] * persist:
        ordered = settings._replace(keeps_order=spatial and instance.size >= ORDERED_SIZE)
        if ordered.keeps_order:
            _mend_long_edges(run, settings)
        again = True
        while again and not run.over:
            with run.stage("crossover", repeats=True):
                again = improve_regions(run, partial(evolve, run, ordered), CANDIDATES, REGION)
            again &= settings is LONGEST


def _mend_long_edges(run: Run[TSP], settings: PopulationSettings | None) -> None:
    """Search the order of the long edges, such as those between clusters, with the rest fixed.

    A search of all edges at once seldom changes that order. With no time for a population, or no
    ``settings``, this one is by kicks.
    """

    def search(space: Space, order: Ints) -> bool:
        evolved = settings is not None and evolve(run, settings, space, order)
        return evolved or iterate(run, math.inf, space, order)

    last = math.inf
    for share in LONG_SHARES:
        if run.over or run.instance.geometry is None or not run.terms.any():
            return
        median, longer = np.quantile(run.terms[run.terms > 0], (0.5, 1 - share))
        shortest = max(longer, LONG_MEDIANS * median)
        count = len(ends_of_long_edges(run, shortest))
        if count >= FEWEST_LONG_ENDS and shortest < 0.8 * last:
            # These cities get about the same time each as all will.
            time_share = count / (count + run.instance.size)
            with run.stage("long_edges", repeats=True), run.within(time_share):
                improve_regions(run, search, CANDIDATES, REGION, shortest)
            last = shortest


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
            tour = np.array(run.best)
            try:
                space = whole_space(run, tour, metric=without_prohibitive(instance))
                improve(space, tour, kicks, run.rng, run.budget, lambda saved: run.report())
            finally:
                run.offer(tour)
            kicks = 2 * kicks + instance.size
    if instance.size <= DECIDED_SIZE and is_penalised(run) and not run.over:
        with loading():
            from nextpick.problems.tsp.bounds.branch_and_cut import prove
        with run.stage("proof"), run.within(DECIDING_SHARE):
            prove(run, with_prohibitive=False)


def _kick(run: Run[TSP], persist: bool) -> None:
    """A tour of several regions is kicked only under a limit, with other cuts in each round."""
    instance, size = run.instance, run.instance.size
    if instance.geometry is not None and size > KICKED_REGION:
        rate: float = KICKS_PER_ROUND * persist
    elif persist:
        rate = math.inf
    else:
        kicks = _usual_kicks(instance) if size <= KICKS_ONLY_LIMIT else size
        rate = min(kicks, MOST_KICKED_CITIES // max(size, 1)) / max(size, 1)
    while rate and not run.over:
        with run.stage("kicks", repeats=persist):
            improve_regions(run, partial(iterate, run, rate), candidates.CANDIDATES, KICKED_REGION)
        rate *= persist
