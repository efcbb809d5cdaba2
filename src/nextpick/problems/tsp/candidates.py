"""Candidate edges: the few edges at each city that a search may add to a tour."""

import numpy as np

from nextpick.core.budget import Budget
from nextpick.core.run import Run
from nextpick.problems.costs.cheapest import cheapest_edges
from nextpick.problems.costs.neighbours import nearest_points
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Floats, Ints

CANDIDATES = 6
MATRIX_CANDIDATES = 10


def find_candidates(instance: TSP, cities: Ints, width: int, budget: Budget) -> Ints:
    """Return each city's neighbours among ``cities``, all numbered by their place there.

    Points get ``width`` quadrant neighbours, and a matrix always gets MATRIX_CANDIDATES.
    """
    if instance.geometry is None:
        return cheapest_edges(instance.metric.select(cities), MATRIX_CANDIDATES, budget=budget)
    return nearest_points(instance.geometry[cities], width, quadrants=True, budget=budget)


class Candidates:
    """A cache of the whole instance's candidates, which all stages share through ``run.once``."""

    def __init__(self, run: Run[TSP]) -> None:
        self._instance = run.instance
        self._found: dict[int, tuple[Ints, Ints]] = {}
        self.potentials = run.instance.metric.potentials
        """Those under which the candidates are cheap."""

    def adopt(self, near: Ints, potentials: Floats) -> None:
        """Replace the candidates of an instance that has no geometry."""
        self._found[MATRIX_CANDIDATES], self.potentials = (np.arange(len(near)), near), potentials

    def along(self, cities: Ints, budget: Budget, width: int = CANDIDATES) -> Ints:
        """Return the candidates of all cities, renumbered in the order ``cities``."""
        width = MATRIX_CANDIDATES if self._instance.geometry is None else width
        if width not in self._found:
            near = find_candidates(self._instance, cities, width, budget)
            if budget.left and not budget.interrupted:  # Lists cut short are not kept.
                self._found[width] = cities.copy(), near
            return near
        earlier, near = self._found[width]
        places, renumbered = np.empty_like(cities), np.empty_like(near)
        places[cities] = np.arange(len(cities))
        places = places[earlier]
        renumbered[places] = places[near]
        return renumbered
