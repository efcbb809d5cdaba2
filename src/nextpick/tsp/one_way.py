"""What asymmetric instances need of their own: a first tour, and a symmetric restatement."""

import numpy as np

from nextpick.core.arrays import Floats, Ints
from nextpick.core.form import StandardForm
from nextpick.tsp.instance import TSP
from nextpick.tsp.metrics import distances
from nextpick.tsp.standard_form import standard_form


def nearest_neighbour_tour(instance: TSP) -> Ints:
    """Follow a fixed edge where there is one, and otherwise go to the nearest open city."""
    costs, following = instance.metric.table, dict(instance.fixed_edges.tolist())
    barred = np.zeros(instance.size)
    barred[instance.fixed_edges[:, 1]] = np.inf
    tour = [int(barred.argmin())]
    while len(tour) < instance.size:
        city = tour[-1]
        barred[city] = np.inf
        tour.append(following[city] if city in following else int((costs[city] + barred).argmin()))
    return np.array(tour)


def split_cities(instance: TSP) -> StandardForm[TSP]:
    """City ``i`` becomes an entry ``i`` and an exit ``n + i``, joined by a fixed edge.

    Other edges join an exit to an entry, so a tour can pass through all cities only one way.
    """
    size, cities = instance.size, np.arange(instance.size)
    costs: Floats = np.full((2 * size, 2 * size), np.inf)
    costs[size:, :size] = distances(instance.metric, cities[:, None], cities)
    costs[size + cities, cities] = 0
    costs[:size, size:] = costs[size:, :size].T
    fixed = np.vstack([np.column_stack([cities, cities]), instance.fixed_edges]) + np.array(
        [size, 0]
    )
    split = standard_form(TSP(distances=costs, fixed_edges=fixed)).instance

    def lower(tour: Ints) -> Ints:
        return np.column_stack([tour, tour + size]).ravel()

    def lift(solution: Ints) -> Ints:
        tour = np.roll(solution, -solution.argmin())
        return tour[::2] if tour[1] == size else tour[-2::-2]

    return StandardForm(instance, split, lower, lift)
