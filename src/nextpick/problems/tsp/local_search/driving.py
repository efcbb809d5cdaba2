"""Runs iterated local search on a tour or on a subproblem of it, within a budget."""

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


def iterate(run: Run[TSP], kicks_per_city: float, space: Space, order: Ints) -> bool:
    """Improve ``order`` by iterated local search, and report what that saves of the run's tour."""
    length = run.objective
    assert length is not None
    kicks = round(min(kicks_per_city * len(order), FOREVER))
    improve(
        space,
        order,
        kicks,
        run.rng,
        run.budget,
        lambda saved: run.report(remaining_length(length, saved)),
    )
    return True


def remaining_length(length: float, saved: float) -> float | None:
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


def part_space(run: Run[TSP], cities: Ints, fixed_edges: Ints, width: int = CANDIDATES) -> Space:
    """Return the search space of some cities, renumbered in their order."""
    instance = run.instance
    near = find_candidates(instance, cities, width, run.budget)
    return new_space(capped_by_best(run).select(cities), instance.symmetric, near, fixed_edges)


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
        cities[:] = cities[np.roll(best.order, -int(best.position[0]))]


def _temperatures(kicks: range, size: int) -> Floats:
    """Return each kick's temperature, which falls to zero in cycles that double in length.

    The first cycle lasts one kick per city.
    """
    age = 1 + np.arange(kicks.start, kicks.stop) / size
    return 2 * HOTTEST * (1 - np.frexp(age)[0])
