"""The few edges on which a relaxation is solved. Pricing adds those that it turns out to need."""

import numpy as np

from nextpick.problems.costs.graph import NONE, Graph
from nextpick.problems.costs.metrics import NO_HUB, Metric, distances, of_edges
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Floats, Ints, offsets_of


class EdgeSet:
    """One-way edges, sorted by tail and then by head. Symmetric costs have each both ways.

    It holds a tour, so it is connected and has an assignment, and every edge of a hub. Where costs
    are asymmetric, it holds no edge that a fixed one rules out.

    Args:
        instance: Gives the fixed edges.
        metric: The costs.
        tour: Any tour that has the fixed edges.
        halved: Whether symmetric costs have each edge only from its lower city.
    """

    def __init__(self, instance: TSP, metric: Metric, tour: Ints, halved: bool = False) -> None:
        self._halved = halved and instance.symmetric
        self.metric, self.symmetric, self.size = metric, instance.symmetric, instance.size
        self.fixed = instance.fixed_edges
        self.successors, self.predecessors = np.full((2, self.size), NONE)
        """Where each city's one-way fixed edges lead, and come from."""
        if not self.symmetric:
            tails, heads = self.fixed.T
            self.successors[tails], self.predecessors[heads] = heads, tails
        self.keys = self.tails = self.heads = np.empty(0, np.int64)
        self.costs = np.empty(0)
        self.add(tour, np.roll(tour, -1))
        if metric.hub != NO_HUB:
            ends = np.stack([tour, np.full(self.size, metric.hub)])
            self.add(ends, ends[::-1])

    @property
    def graph(self) -> Graph:
        degrees = np.bincount(self.tails, minlength=self.size)
        return Graph(offsets_of(degrees), self.heads, self.costs)

    def as_metric(self) -> Metric:
        """Return the sparse metric of just these edges."""
        listed = of_edges(self.size, self.tails, self.heads, self.costs)
        return listed._replace(hub=self.metric.hub)

    def for_pricing(self, potentials: Floats) -> Floats:
        """Return a copy of the potentials under which no edge enters where a fixed one does."""
        barred = potentials.copy()
        barred[self.predecessors != NONE, 1] = np.inf
        return barred

    def add(self, tails: Ints, heads: Ints) -> bool:
        """Add the edge from each tail to its head, and return whether any is new.

        The two arrays broadcast together.
        """
        tails, heads = (ends.ravel() for ends in np.broadcast_arrays(tails, heads))
        free = (self.successors[tails] == NONE) & (self.predecessors[heads] == NONE)
        usable = (free & (tails != heads)) | (self.successors[tails] == heads)
        there, back = (tails * self.size + heads)[usable], (heads * self.size + tails)[usable]
        keys = [np.minimum(there, back)] if self._halved else [there, back][: 1 + self.symmetric]
        if len(there) < self.size and len(self.keys) and self._holds(np.concatenate(keys)):
            return False
        ordered, count = np.sort(np.concatenate([self.keys, *keys])), len(self.keys)
        self.keys = ordered[np.diff(ordered, prepend=-1) > 0]
        self.tails, self.heads = np.divmod(self.keys, self.size)
        self.costs = distances(self.metric, self.tails, self.heads)
        return len(self.keys) > count

    def _holds(self, keys: Ints) -> bool:
        return bool((self.keys.take(np.searchsorted(self.keys, keys), mode="clip") == keys).all())

    def add_lists(self, near: Ints) -> None:
        """Add the edges from each city to those in its row."""
        self.add(np.arange(self.size)[:, None], near)
