"""Runs iterated local search on a tour or on a stretch of it, within a budget."""

from collections.abc import Callable

import numpy as np

from nextpick.core.budget import FOREVER, Budget
from nextpick.core.run import Run
from nextpick.problems.costs.metrics import Metric
from nextpick.problems.tsp.candidates import CANDIDATES, Candidates, find_candidates
from nextpick.problems.tsp.capping import capped_by_best
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.local_search.iterated import BEST, descend, kick, new_search
from nextpick.problems.tsp.local_search.space import Space, new_space, typical_detour
from nextpick.problems.tsp.local_search.tour import copy_tour
from nextpick.runtime.agenda import drain
from nextpick.runtime.arrays import Floats, Ints

# The highest temperature of the acceptance test, as a share of a typical detour.
HOTTEST = 0.6
# A saving of more than this many times the length that is left is too inexact to report.
MOST_CANCELLED = 1000


def improve_whole(run: Run[TSP], kicks: int, metric: Metric | None = None) -> None:
    """Improve the run's best tour by iterated local search, and offer the result.

    Args:
        run: A run that already has a tour.
        kicks: How many kicks follow the first descent.
        metric: Other costs to search by. Lengths in them are not reported as progress.
    """
    assert run.best is not None
    assert run.objective is not None
    tour, length = run.best.copy(), run.objective

    def report(saved: float) -> None:
        run.report(None if metric else _remaining_length(length, saved))

    try:
        improve(whole_space(run, tour, metric=metric), tour, kicks, run.rng, run.budget, report)
    finally:
        run.offer(tour)


def _remaining_length(length: float, saved: float) -> float | None:
    """Return ``length - saved``, or None if that difference is mostly rounding error."""
    return length - saved if abs(saved) <= MOST_CANCELLED * abs(length - saved) else None


def whole_space(
    run: Run[TSP], tour: Ints, width: int = CANDIDATES, metric: Metric | None = None
) -> Space:
    """Return the search space of the run's instance, with the cities renumbered along ``tour``.

    Each city has ``width`` candidates. ``metric``, if given, replaces the instance's own.
    """
    instance, candidates = run.instance, run.once(Candidates)
    near = candidates.along(tour, run.budget, width)
    along = (metric or capped_by_best(run))._replace(potentials=candidates.potentials).select(tour)
    return new_space(along, instance.symmetric, near, instance.fixed_among(tour))


def stretch_space(run: Run[TSP], cities: Ints, width: int = CANDIDATES) -> Space:
    """Return the search space of a stretch, renumbered along it, with a fixed edge end to end."""
    instance = run.instance
    near = find_candidates(instance, cities, width, run.budget)
    fixed = np.vstack([instance.fixed_among(cities), [0, len(cities) - 1]])
    return new_space(capped_by_best(run).select(cities), instance.symmetric, near, fixed)


def improve(
    space: Space,
    cities: Ints,
    kicks: int,
    rng: np.random.Generator,
    budget: Budget,
    report: Callable[[float], None],
) -> None:
    """Descend to a local optimum and then kick it, reordering ``cities`` in place.

    Args:
        space: The search space, whose city ``i`` is ``cities[i]``.
        cities: The tour. It holds the best order found, even after Ctrl-C.
        kicks: The most kicks to make.
        rng: Seeds the kicks.
        budget: Stops the search when it expires.
        report: Called after each slice of work with the length saved so far.
    """
    state, saved = new_search(np.arange(len(cities)), rng), 0.0
    best = state.tour
    detour = typical_detour(space)

    def visit(count: int) -> None:
        nonlocal saved
        saved += descend(space, state, count)
        report(saved)

    try:
        drain(state.agenda, budget.slices(FOREVER), visit)
        copy_tour(state.tour, state.best)
        best = state.best
        kick(space, state, np.empty(0))  # Compile it now, even if no time is left to use it.
        for piece in budget.slices(kicks):
            kick(space, state, detour * _temperatures(piece, len(cities)))
            report(saved + float(state.savings[BEST]))
    finally:
        reorder(cities, best.order.astype(np.int64), space.symmetric)


def reorder(cities: Ints, order: Ints, symmetric: bool) -> None:
    """Permute ``cities`` in place by a cyclic order, keeping the first city first.

    If the order joins the first city to the last, as that of a stretch does, the last stays last.
    """
    order = np.roll(order, -int(order.argmin()))
    if symmetric and order[1] == len(cities) - 1:
        order[1:] = order[:0:-1]
    cities[:] = cities[order]


def _temperatures(kicks: range, size: int) -> Floats:
    """Return each kick's temperature, which falls to zero in cycles that double in length.

    The first cycle lasts one kick per city.
    """
    age = 1 + np.arange(kicks.start, kicks.stop) / size
    return 2 * HOTTEST * (1 - np.frexp(age)[0])
