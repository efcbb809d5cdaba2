"""The linear relaxation of a tour, over some of its edges and cuts."""

from collections.abc import Sequence

import highspy
import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.tsp.bounds.duals import Duals, new_duals
from nextpick.problems.tsp.bounds.separation import Cut, separate
from nextpick.problems.tsp.bounds.tour_graph import TourGraph
from nextpick.runtime.arrays import Bools, Ints, offsets_of
from nextpick.runtime.highs import add_rows, new_model
from nextpick.runtime.rounding import rounded_sum

DUAL_TOLERANCE = 1e-9
# Rows and columns are added in slices, the first of about so many coefficients.
FIRST_COEFFICIENTS = 500_000


class UnsolvedError(Exception):
    """The budget expired, or the solver gave up."""


class Relaxation:
    """A linear program with a 0-to-1 column per edge, a degree row per node, and a row per cut.

    Args:
        graph: Gives the costs, and the fixed edges, which are the first columns.
        unit: The length that the solver sees as 1, since its tolerances are absolute. It is a power
            of two, so that dividing by it loses nothing.
        budget: Once it expires, solving raises ``UnsolvedError``.
    """

    def __init__(self, graph: TourGraph, unit: float, budget: Budget) -> None:
        self.size = size = graph.size
        self.edges = np.empty((0, 2), np.int64)
        self.costs = np.empty(0)
        self.values = np.empty(0)
        """Each edge's value in the last solution."""
        self.cuts: list[Cut] = []
        self._graph, self._unit, self._budget = graph, unit, budget
        self._lower, self._upper = np.empty(0), np.empty(0)
        self._model = new_model()
        self._model.setOptionValue("presolve", "off")
        self._model.setOptionValue("dual_feasibility_tolerance", DUAL_TOLERANCE)
        twos, empty = np.full(size, 2.0), np.zeros(0, np.int32)
        self._model.addRows(size, twos, twos, 0, empty, empty, np.zeros(0))
        self._add_columns(graph.fixed, fixed=True)

    def add_edges(self, edges: Ints) -> None:
        """Add a column for each edge, while the budget lasts."""
        first = FIRST_COEFFICIENTS // (len(self.cuts) + 100)
        for piece in self._budget.slices(len(edges), first):
            self._add_columns(edges[piece.start : piece.stop], fixed=False)

    def add_cuts(self, cuts: Sequence[Cut]) -> None:
        """Add a row for each cut, while the budget lasts."""
        first = FIRST_COEFFICIENTS // (len(self.edges) + 1) + 1  # Time may have left it no edges.
        for piece in self._budget.slices(len(cuts), first):
            self._add_rows(cuts[piece.start : piece.stop])

    def _add_columns(self, edges: Ints, fixed: bool) -> None:
        count = len(edges)
        cut_entries = _coefficients(self.cuts, edges)
        cut_columns, cut_rows = np.nonzero(cut_entries.T)
        columns = np.concatenate([np.arange(count).repeat(2), cut_columns])
        rows = np.concatenate([edges.ravel(), self.size + cut_rows])
        entries = np.append(np.ones(2 * count), cut_entries[cut_rows, cut_columns]).astype(float)
        order = columns.argsort(kind="stable")
        starts = np.searchsorted(columns[order], np.arange(count)).astype(np.int32)
        costs = self._graph.costs(edges) / self._unit
        lower, upper = np.full(count, float(fixed)), np.ones(count)
        self._model.addCols(
            count,
            costs,
            lower,
            upper,
            len(rows),
            starts,
            rows[order].astype(np.int32),
            entries[order],
        )
        self.edges, self.costs = np.concatenate([self.edges, edges]), np.append(self.costs, costs)
        self._lower, self._upper = np.append(self._lower, lower), np.append(self._upper, upper)

    def _add_rows(self, cuts: Sequence[Cut]) -> None:
        entries = _coefficients(cuts, self.edges)
        rows, columns = np.nonzero(entries)
        limits = np.array([cut.limit for cut in cuts], np.float64)
        offsets = offsets_of(np.bincount(rows, minlength=len(cuts)))
        add_rows(self._model, limits, offsets, columns, entries[rows, columns].astype(np.float64))
        self.cuts += cuts

    def drop_slack_cuts(self) -> None:
        """Remove the cuts that are slack in the last solution. Separation can find them again."""
        activity = np.array(self._model.getSolution().row_value[self.size :])
        slack = activity < np.array([cut.limit for cut in self.cuts]) - 0.01
        self._model.deleteRows(
            int(slack.sum()), (self.size + np.flatnonzero(slack)).astype(np.int32)
        )
        self.cuts = [cut for cut, dropped in zip(self.cuts, slack, strict=True) if not dropped]

    def force(self, forced: Sequence[tuple[int, int]]) -> None:
        """Hold these columns at these values, and free the others that are not fixed."""
        count = len(self.edges)
        self._lower, self._upper = np.zeros(count), np.ones(count)
        self._lower[: len(self._graph.fixed)] = 1
        for column, value in forced:
            self._lower[column] = self._upper[column] = value
        self._model.changeColsBounds(
            count, np.arange(count, dtype=np.int32), self._lower, self._upper
        )

    def solve(self) -> float:
        """Solve the program, and return the solver's unproved optimum, or inf if infeasible."""
        if self._budget.expired():
            raise UnsolvedError
        self._model.setOptionValue("time_limit", self._model.getRunTime() + self._budget.left)
        self._model.run()
        status = self._model.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible:
            return np.inf
        if status != highspy.HighsModelStatus.kOptimal:
            if status == highspy.HighsModelStatus.kTimeLimit:
                self._budget.run_out()
            raise UnsolvedError
        self.values = np.array(self._model.getSolution().col_value)
        return self._model.getObjectiveValue() * self._unit

    def tighten(self, enough: float, rounds: int) -> tuple[float, bool]:
        """Solve and add cuts, for up to so many rounds.

        Returns the length, and whether it is final: either it is ``enough``, or no cut is violated.
        """
        for _ in range(rounds):
            length = self.solve()
            if length >= enough or not (cuts := self._separate()):
                return length, True
            self.add_cuts(cuts)
        return self.solve(), False

    def _separate(self) -> list[Cut]:
        cuts = separate(self.size, self.edges, self.values, self._budget)
        if self._budget.expired():  # The search for cuts may be incomplete.
            raise UnsolvedError
        return cuts

    def bound(self) -> float:
        """Return a safe bound on the tours within these columns, from the last solution."""
        if self._model.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return np.inf  # Safe, since feasibility depends only on small whole numbers.
        duals = self._duals()
        reduced = duals.reduced_costs(self.edges, self.costs)
        return self._unit * duals.bound(reduced * np.where(reduced < 0, self._upper, self._lower))

    def price(self, below: float, per_city: int) -> tuple[float, Ints]:
        """Price every edge, and return a safe bound on all tours and the edges worth adding.

        Those are about ``per_city`` at each city, the cheapest whose reduced cost is ``below``.
        """
        duals, fixed = self._duals(), len(self._graph.fixed)
        counted, cheap = [duals.reduced_costs(self.edges[:fixed], self.costs[:fixed])], []
        for edges, free in self._graph.free_edges():
            if self._budget.expired():
                raise UnsolvedError
            costs = np.where(free.ravel(), self._graph.costs(edges) / self._unit, np.inf)
            reduced = duals.reduced_costs(edges, costs).reshape(free.shape)
            counted.append(np.array([rounded_sum(-1, reduced[reduced < 0])]))
            kept = reduced < below / self._unit
            if kept.sum(axis=1).max() > per_city:
                kept &= reduced <= np.partition(reduced, per_city, axis=1)[:, per_city, None]
                kept &= kept.cumsum(axis=1) <= 2 * per_city  # Of many ties, a few will do.
            cheap.append(edges[kept.ravel()])
        return self._unit * duals.bound(np.concatenate(counted)), np.concatenate(cheap)

    def _duals(self) -> Duals:
        return new_duals(self.size, np.array(self._model.getSolution().row_dual), self.cuts)


def _coefficients(cuts: Sequence[Cut], edges: Ints) -> Ints:
    """Return the ``(cuts, edges)`` matrix of each edge's coefficient in each cut."""
    if not cuts:
        return np.zeros((0, len(edges)), np.int64)
    sets: Bools = np.concatenate([cut.sets for cut in cuts])
    firsts = offsets_of([len(cut.sets) for cut in cuts])[:-1]
    return np.add.reduceat(sets[:, edges[:, 0]] & sets[:, edges[:, 1]], firsts, dtype=np.int64)
