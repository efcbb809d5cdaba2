"""A first tour without a network or a search: greedy edge, or nearest neighbour if asymmetric."""

import numpy as np

from nextpick.core.learning.ranking import rank
from nextpick.core.run import Run
from nextpick.problems.costs.cheapest import budget_for_pass, cheapest_edges
from nextpick.problems.costs.metrics import distances
from nextpick.problems.tsp.candidates import Candidates
from nextpick.problems.tsp.construction import fragments
from nextpick.problems.tsp.construction.nearest_neighbour import nearest_neighbour_tour
from nextpick.problems.tsp.construction.partial import PLAIN_NEIGHBOURS, PartialTours
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Ints

# If a pass over the matrix makes less than this share of the joins that are left, the paths are
# chained as they come. That happens where all cities have the same nearest neighbours.
LEAST_JOINED_SHARE = 0.01


def construct(run: Run[TSP]) -> None:
    """Build a first tour as a stage of the run, and offer it."""
    instance = run.instance
    if instance.geometry is not None:
        run.finish(PartialTours([instance], "edge", run.rng))
        return
    with run.stage(PartialTours.plain_name if instance.symmetric else "nearest_neighbour"):
        near = run.once(Candidates).along(np.arange(instance.size), run.budget)
        # If time ran out before all candidates were found, only nearest neighbour avoids forbidden
        # edges. It treats fixed edges as directed, which is harmless if there is only one.
        unfinished = (
            instance.metric.listed and not budget_for_pass(instance.metric, run.budget).left
        )
        if instance.symmetric and not (unfinished and len(instance.fixed_edges) <= 1):
            run.offer(_greedy_edge_tour(run, near))
        else:
            run.offer(nearest_neighbour_tour(instance, near, run.budget))


def _greedy_edge_tour(run: Run[TSP], near: Ints) -> Ints:
    """Add the shortest edges first: among the candidates, then among the cities still open."""
    metric, partial = run.instance.metric, PartialTours([run.instance], "edge", run.rng)
    cities, goal, first_round = np.arange(len(near)), np.zeros(1, np.int64), True
    while left := partial.remaining[0]:
        choices = np.column_stack([cities.repeat(near.shape[1]), cities[near.ravel()]])
        ranking = rank(np.zeros(len(choices), np.int64), choices, -distances(metric, *choices.T), 1)
        stalled = partial.commit(ranking, goal)[0] < LEAST_JOINED_SHARE * left
        cities, mates = partial.mates(*partial.open_cities())
        if stalled and not first_round:
            fragments.join_in_order(partial.fragments, 0, cities)
        else:
            near = cheapest_edges(metric.select(cities), PLAIN_NEIGHBOURS, mates, run.budget)
        first_round = False
    return partial.solutions()[0]
