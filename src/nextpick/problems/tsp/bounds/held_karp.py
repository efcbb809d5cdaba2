"""The Held-Karp lower bound on any tour: an ascent on a few edges, priced against all of them.

Held and Karp (1970), "The traveling-salesman problem and minimum spanning trees", Operations
Research 18(6), 1138-1162.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.core.run import Run
from nextpick.problems.costs.graph import NONE
from nextpick.problems.costs.metrics import distances
from nextpick.problems.tsp.bounds.ascent import ascend, spacings_of, step_sizes
from nextpick.problems.tsp.bounds.dendrogram import dendrogram_of
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.problems.tsp.bounds.one_tree import find_one_tree, new_one_tree
from nextpick.problems.tsp.bounds.pricing import Pricer
from nextpick.problems.tsp.candidates import Candidates
from nextpick.problems.tsp.capping import without_prohibitive
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.reduced_costs import reduce_if_worthwhile
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.rounding import EPSILON, exact_sum


class Effort(NamedTuple):
    steps: int
    rounds: int
    """Pricing comes between them."""
    last_step: float


USUAL, CLOSEST = Effort(240, 6, 0.016), Effort(1500, 10, 0.004)
FEWEST_CITIES, MOST_VECTORS = 500, 20_000
FIRST_EDGES, SPECIAL_EDGES = 6, 8
# Pricing is repeated up to so often, until it costs the bound less than this share of the tour.
MOST_PASSES, NEGLIGIBLE = 6, 2e-5


def prepare(run: Run[TSP]) -> Callable[[bool, Budget], None]:
    """The ``Bound.prepare`` of tours."""
    if run.instance.size < 3:
        return lambda closest, budget: None
    reduce_if_worthwhile(run)
    instance, tour, candidates = run.instance, run.best, run.once(Candidates)
    assert tour is not None
    # The cities are renumbered along the tour, so that near ones are near in memory.
    along, near = (
        instance.among(tour, instance.fixed_among(tour)),
        candidates.along(tour, run.budget),
    )
    known = len(candidates.potentials) > 0
    potentials = candidates.potentials[tour] if known else np.zeros((len(tour), 2))
    lowest = 0.0 if instance.survey is None else instance.survey.lowest
    magnitude = float(np.abs(run.terms).sum()) - 2 * instance.size * lowest

    if not lowest:
        run.tighten(0.0)

    def work(closest: bool, budget: Budget) -> None:
        bound = _HeldKarp(run, along, near[:, :FIRST_EDGES], potentials, magnitude)
        bound.ascend(CLOSEST if closest else USUAL, budget)

    return work


def is_cheap(instance: TSP) -> bool:
    """Whether the bound takes a small part of a search's time. Vectors need all pairs priced."""
    metric = instance.metric
    return instance.size >= FEWEST_CITIES and (
        metric.listed or metric.spatial or instance.size <= MOST_VECTORS
    )


class _HeldKarp:
    """Tells a run each bound that it proves.

    Args:
        run: The run to tell.
        instance: The run's, with its cities numbered along a tour.
        near: Each city's first edges.
        potentials: Where to start.
        magnitude: At least the sum of the sizes of an optimal tour's costs, which bounds rounding.
    """

    def __init__(
        self, run: Run[TSP], instance: TSP, near: Ints, potentials: Floats, magnitude: float
    ) -> None:
        self._run, self._potentials, self._metric = run, potentials, without_prohibitive(instance)
        self._edges = EdgeSet(instance, self._metric, np.arange(instance.size), halved=True)
        self._edges.add_lists(near)
        if not instance.symmetric:  # The potentials may well make the other direction the cheaper.
            self._edges.add(self._edges.heads, self._edges.tails)
        self._spacings = spacings_of(self._metric, near, potentials)
        self._pricer = Pricer(self._metric, instance.symmetric)
        self._tree = new_one_tree(self._edges)
        self._magnitude = magnitude

    def ascend(self, effort: Effort, budget: Budget) -> None:
        """Under a limit, each round's steps leave time for the pricing that is still to come."""
        started = budget.elapsed
        self._prove(budget, 1)
        pricing = budget.elapsed - started
        rounds = np.array_split(step_sizes(effort.steps, effort.last_step), effort.rounds)
        for left, steps in zip(range(effort.rounds, 0, -1), rounds, strict=True):
            if budget.expired() or self._run.proved:
                return
            share = budget.child(1 / left, reserve=pricing * (left + 2) / left)
            self._potentials = ascend(self._tree, self._potentials, self._spacings, steps, share)
            self._prove(budget, MOST_PASSES if left == 1 else 1)

    def _prove(self, budget: Budget, passes: int) -> None:
        """Price the least 1-tree, tell the run its bound, and add the edges that it lacked."""
        edges, potentials, special = self._edges, self._potentials, self._tree.special
        barred = edges.for_pricing(potentials)
        self._add_special_edges(barred)
        barred[special, 1] = np.inf
        cities = np.flatnonzero(edges.successors == NONE)
        for _ in range(passes):
            find_one_tree(tree := self._tree, potentials)
            dendrogram = dendrogram_of(tree, potentials)
            prices = self._pricer.price(dendrogram, barred, cities[cities != special], budget)
            if prices is None:
                return
            # A city has one edge out, or else two edges that may both have been found from it.
            deficit = (1 + tree.symmetric) * exact_sum(prices.alphas)
            tails, heads = tree.ends[tree.chosen].T
            length = tree.costs[tree.chosen], potentials[tails, 0], potentials[heads, 1]
            weights = float(np.abs(dendrogram.heights).max()) * len(potentials)
            error = 8 * EPSILON * (self._magnitude + np.abs(potentials).sum() + weights - deficit)
            self._run.tighten(*length, -potentials.ravel(), deficit, -error)
            lacking = np.flatnonzero(prices.heads != np.arange(len(potentials)))
            if -deficit <= NEGLIGIBLE * self._magnitude or not len(lacking):
                return
            ends = np.stack([lacking, prices.heads[lacking]])
            edges.add(ends, ends[::-1])
            self._tree = new_one_tree(edges)

    def _add_special_edges(self, barred: Floats) -> None:
        """Make sure that the graph has the special city's cheapest edges, out and in."""
        edges, special = self._edges, np.array(self._tree.special)
        cities = np.arange(edges.size)
        leaving = distances(self._metric, special, cities) + barred[:, 1]
        entering = distances(self._metric, cities, special) + barred[:, 0]
        entering[edges.successors != NONE] = np.inf
        count = min(SPECIAL_EDGES, edges.size - 1)
        heads, tails = (np.argpartition(each, count)[: count + 1] for each in (leaving, entering))
        own = np.full(count + 1, special)
        if edges.add(np.append(own, tails), np.append(heads, own)):
            self._tree = new_one_tree(edges)
