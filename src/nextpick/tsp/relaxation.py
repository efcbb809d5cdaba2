"""The linear relaxation of a tour, over some of its edges and cuts."""

from collections.abc import Iterator, Sequence

import highspy
import numpy as np

from nextpick.core.arrays import Bools, Floats, Ints, bounds_of
from nextpick.core.budget import Budget
from nextpick.core.highs import add_rows, new_model
from nextpick.tsp.metrics import Metric, distances
from nextpick.tsp.separation import Cut, separate

PRICED_AT_ONCE = 250_000


class UnsolvedError(Exception):
    """The budget expired, or the solver gave up."""


class Relaxation:
    """A column per edge, from 0 to 1; a row per city, whose degree is 2; then a row per cut.

    The solver's tolerances are absolute, so it sees lengths in ``unit``, about one tour edge.
    """

    def __init__(self, metric: Metric, unit: float, budget: Budget) -> None:
        self.size = size = len(metric.table)
        self.edges = np.empty((0, 2), np.int64)
        self.costs = np.empty(0)
        self.values = np.empty(0)
        """The last solution."""
        self.cuts: list[Cut] = []
        self._metric, self._unit, self._budget = metric, unit, budget
        self._model = new_model()
        self._model.setOptionValue("presolve", "off")
        self._model.setOptionValue("dual_feasibility_tolerance", 1e-9)
        twos, empty = np.full(size, 2.0), np.zeros(0, np.int32)
        self._model.addRows(size, twos, twos, 0, empty, empty, np.zeros(0))

    def add_edges(self, edges: Ints, fixed: bool = False) -> None:
        count = len(edges)
        cut_entries = _coefficients(self.cuts, edges)
        cut_columns, cut_rows = np.nonzero(cut_entries.T)
        columns = np.concatenate([np.arange(count).repeat(2), cut_columns])
        rows = np.concatenate([edges.ravel(), self.size + cut_rows])
        entries = np.append(np.ones(2 * count), cut_entries[cut_rows, cut_columns]).astype(float)
        order = columns.argsort(kind="stable")
        starts = np.searchsorted(columns[order], np.arange(count)).astype(np.int32)
        costs = distances(self._metric, edges[:, 0], edges[:, 1]) / self._unit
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

    def add_cuts(self, cuts: Sequence[Cut]) -> None:
        entries = _coefficients(cuts, self.edges)
        rows, columns = np.nonzero(entries)
        limits = np.array([cut.limit for cut in cuts], np.float64)
        bounds = bounds_of(np.bincount(rows, minlength=len(cuts)))
        add_rows(self._model, limits, bounds, columns, entries[rows, columns].astype(np.float64))
        self.cuts += cuts

    def drop_slack_cuts(self) -> None:
        """Forget the cuts that the last solution does not touch. Separation can find them again."""
        activity = np.array(self._model.getSolution().row_value[self.size :])
        slack = activity < np.array([cut.limit for cut in self.cuts]) - 0.01
        self._model.deleteRows(
            int(slack.sum()), (self.size + np.flatnonzero(slack)).astype(np.int32)
        )
        self.cuts = [cut for cut, dropped in zip(self.cuts, slack, strict=True) if not dropped]

    def restrict(self, lower: Floats, upper: Floats) -> None:
        self._model.changeColsBounds(
            len(lower), np.arange(len(lower), dtype=np.int32), lower, upper
        )

    def solve(self) -> float:
        """The least length, or infinity if there is no solution."""
        if self._budget.expired():
            raise UnsolvedError
        self._model.setOptionValue("time_limit", self._model.getRunTime() + self._budget.left)
        self._model.run()
        status = self._model.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible:
            return np.inf
        if status != highspy.HighsModelStatus.kOptimal:
            self._budget.ran_out |= status == highspy.HighsModelStatus.kTimeLimit
            raise UnsolvedError
        self.values = np.array(self._model.getSolution().col_value)
        return self._model.getObjectiveValue() * self._unit

    def tighten(self, enough: float, rounds: int) -> tuple[float, bool]:
        """Solve and cut until the length is ``enough``. Also says whether no cut was left."""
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

    def price(self) -> tuple[float, Iterator[tuple[int, Floats]]]:
        """The last solution's dual value, and the reduced costs of all edges, in blocks of rows.

        Every tour is at least as long as that value plus the reduced costs of its edges.
        Each block comes with its first city, and is infinite on and below the diagonal.
        """
        duals = self._unit * np.array(self._model.getSolution().row_dual)
        city_duals, cut_duals = duals[: self.size], np.minimum(duals[self.size :], 0)
        value = 2 * city_duals.sum() + cut_duals @ [cut.limit for cut in self.cuts]
        sets = np.concatenate([np.zeros((0, self.size)), *(cut.sets for cut in self.cuts)])
        set_duals = cut_duals.repeat([len(cut.sets) for cut in self.cuts])
        sets, set_duals = sets[set_duals < 0], set_duals[set_duals < 0]

        def blocks() -> Iterator[tuple[int, Floats]]:
            cities, step = np.arange(self.size), max(PRICED_AT_ONCE // self.size, 1)
            for first in range(0, self.size, step):
                if self._budget.expired():
                    raise UnsolvedError
                rows = cities[first : first + step]
                costs = distances(self._metric, rows[:, None], cities)
                costs -= city_duals[rows, None] + city_duals + (sets[:, rows].T * set_duals) @ sets
                yield first, np.where(rows[:, None] < cities, costs, np.inf)

        return float(value), blocks()


def _coefficients(cuts: Sequence[Cut], edges: Ints) -> Ints:
    """``(cuts, edges)``"""
    if not cuts:
        return np.zeros((0, len(edges)), np.int64)
    sets: Bools = np.concatenate([cut.sets for cut in cuts])
    firsts = bounds_of([len(cut.sets) for cut in cuts])[:-1]
    return np.add.reduceat(sets[:, edges[:, 0]] & sets[:, edges[:, 1]], firsts, dtype=np.int64)
