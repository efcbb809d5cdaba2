"""A proof by branch and cut.

The relaxation starts from a few near edges. Pricing then brings in every other edge that could
shorten it, and finally every edge that could be in a better tour, so the proof covers them all.
"""

import heapq
import math
from contextlib import suppress

import numpy as np

from nextpick.core.arrays import Floats, Ints
from nextpick.core.form import StandardForm, as_it_is
from nextpick.core.run import Run
from nextpick.tsp import fragments
from nextpick.tsp.instance import TSP
from nextpick.tsp.metrics import distances
from nextpick.tsp.one_way import split_cities
from nextpick.tsp.relaxation import Relaxation, UnsolvedError
from nextpick.tsp.search.space import new_space, partners_of
from nextpick.tsp.separation import TOLERANCE

# A tour is optimal when no other is shorter by this share of its length.
PROOF_TOLERANCE = 1e-9
ROOT_ROUNDS = 100
NODE_ROUNDS = 10
TRIAL_EDGES = 4

Forced = tuple[tuple[int, int], ...]
"""A node of the search: the columns that are held at 0 or 1."""


def prove(run: Run[TSP]) -> None:
    form = as_it_is(run.instance) if run.instance.symmetric else split_cities(run.instance)
    with suppress(UnsolvedError):
        _Proof(run, form).complete()


class _Proof:
    def __init__(self, run: Run[TSP], form: StandardForm[TSP]) -> None:
        assert run.best is not None
        self.run, self.instance, self.lift = run, form.instance, form.lift
        self.whole = self.instance.whole_lengths
        self.tour_edges = self.instance.decisions(form.lower(run.best))
        lengths = distances(self.instance.metric, self.tour_edges[:, 0], self.tour_edges[:, 1])
        self.unit = float(np.abs(lengths).mean()) or 1.0
        self.slack = PROOF_TOLERANCE * self.unit * self.instance.size

    @property
    def enough(self) -> float:
        """A lower bound of this much rules out a better tour."""
        assert self.run.objective is not None
        step = 1 - self.slack if self.whole else 0
        return min(self.run.objective - max(step, self.slack), self.run.ceiling)

    def complete(self) -> None:
        root, bound = self._solve_root()
        if bound < self.enough:
            _, promising = self._price(root, self.enough - bound, per_city=self.instance.size)
            relaxation = self._relaxation_on(promising)
            root.drop_slack_cuts()
            relaxation.add_cuts(root.cuts)
            self._branch(relaxation, bound)
        self.run.bound = self.run.objective

    def _relaxation_on(self, edges: Ints) -> Relaxation:
        """The fixed edges come first. The best tour's are there too, so that it is feasible."""
        relaxation = Relaxation(self.instance.metric, self.unit, self.run.budget)
        relaxation.add_edges(self.instance.fixed_edges, fixed=True)
        free = self._new(np.concatenate([edges, self.tour_edges]), relaxation)
        for piece in self.run.budget.slices(len(free), first=4096):
            relaxation.add_edges(free[piece.start : piece.stop])
        return relaxation

    def _new(self, edges: Ints, relaxation: Relaxation) -> Ints:
        key = np.array([self.instance.size, 1])
        keys = np.setdiff1d(
            np.sort(edges[edges[:, 0] != edges[:, 1]]) @ key, relaxation.edges @ key
        )
        return np.column_stack(np.divmod(keys, self.instance.size))

    def _solve_root(self) -> tuple[Relaxation, float]:
        """Cut and price until neither helps."""
        instance = self.instance
        space = new_space(
            instance.metric, instance.geometry, True, self.tour_edges[:0], self.run.budget
        )
        near = space.candidates.astype(np.int64)
        cities = np.arange(instance.size).repeat(near.shape[1])
        relaxation = self._relaxation_on(np.column_stack([cities, near.ravel()]))
        rounds = 0  # Only pricing gives a bound, so it comes early and then ever more rarely.
        while True:
            _, settled = relaxation.tighten(self.enough, rounds)
            bound, shortening = self._price(relaxation, below=-self.slack, per_city=5)
            self._report(bound)
            wanted = self._new(shortening, relaxation)
            if bound >= self.enough or ((settled or rounds > ROOT_ROUNDS) and not len(wanted)):
                return relaxation, bound
            relaxation.add_edges(wanted)
            rounds = 2 * rounds + 8

    def _price(self, relaxation: Relaxation, below: float, per_city: int) -> tuple[float, Ints]:
        """A bound on all tours, and each city's cheapest edges with a reduced cost ``below``."""
        bound, blocks = relaxation.price()
        fixed, edges = self.instance.fixed_edges, []
        for first, costs in blocks:
            own = fixed[(fixed[:, 0] >= first) & (fixed[:, 0] < first + len(costs))]
            bound += costs[own[:, 0] - first, own[:, 1]].sum()
            costs[own[:, 0] - first, own[:, 1]] = np.inf
            bound += costs[costs < 0].sum()
            kept = costs < below
            if kept.sum(axis=1).max() > per_city:
                kept &= costs <= np.partition(costs, per_city, axis=1)[:, per_city, None]
            edges.append(np.argwhere(kept) + np.array([first, 0]))
        return float(bound), np.concatenate(edges)

    def _branch(self, relaxation: Relaxation, bound: float) -> None:
        """Best bound first."""
        nodes: list[tuple[float, Forced]] = [(bound, ())]
        while nodes and nodes[0][0] < self.enough:
            bound, forced = heapq.heappop(nodes)
            self._report(bound)
            self._force(relaxation, forced)
            length, settled = relaxation.tighten(self.enough, NODE_ROUNDS)
            if length >= self.enough:
                continue
            doubts = np.minimum(relaxation.values, 1 - relaxation.values)
            if doubts.max() > TOLERANCE:
                if len(relaxation.cuts) > self.instance.size:
                    relaxation.drop_slack_cuts()
                for child in self._best_split(relaxation, forced, length, doubts):
                    heapq.heappush(nodes, child)
            elif settled:
                self._accept(relaxation.edges[relaxation.values > 0.5])
            else:
                heapq.heappush(nodes, (length, forced))

    def _best_split(
        self, relaxation: Relaxation, forced: Forced, length: float, doubts: Floats
    ) -> list[tuple[float, Forced]]:
        """Try a few long fractional edges, and split on the one that raises both bounds most."""
        merit = np.where(doubts > TOLERANCE, doubts * (np.abs(relaxation.costs) + 0.1), 0)
        best, most = [], -1.0
        for edge in np.argsort(-merit)[: min(TRIAL_EDGES, np.count_nonzero(merit))].tolist():
            children = []
            for value in (0, 1):
                self._force(relaxation, (*forced, (edge, value)))
                children.append((relaxation.solve(), (*forced, (edge, value))))
            rises = [min(child, self.enough) - length + self.slack for child, _ in children]
            if max(child for child, _ in children) >= self.enough:
                return children
            if abs(math.prod(rises)) > most:
                best, most = children, abs(math.prod(rises))
        return best

    def _force(self, relaxation: Relaxation, forced: Forced) -> None:
        lower, upper = np.zeros(len(relaxation.edges)), np.ones(len(relaxation.edges))
        lower[: len(self.instance.fixed_edges)] = 1
        for edge, value in forced:
            lower[edge] = upper[edge] = value
        relaxation.restrict(lower, upper)

    def _accept(self, edges: Ints) -> None:
        tour = np.empty(self.instance.size, np.int64)
        fragments.walk(partners_of(edges, len(tour)), tour)
        self.run.offer(self.lift(tour))

    def _report(self, bound: float) -> None:
        bound = float(math.ceil(bound - self.slack)) if self.whole else bound
        self.run.bound = bound if self.run.bound is None else max(bound, self.run.bound)
        self.run.report()
