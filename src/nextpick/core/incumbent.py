"""The one owner of a solve's best solution and best bound."""

import math
import threading
from typing import Generic

import numpy as np

from nextpick.core.budget import Budget
from nextpick.core.form import Instance, StandardForm
from nextpick.core.problem import Solution
from nextpick.core.result import proved_gap
from nextpick.runtime.arrays import Floats
from nextpick.runtime.rounding import exact_sum, rounded_sum

# Objectives closer than this share may have been put in the wrong order by rounding.
CLOSE = 1e-6


class Incumbent(Generic[Instance]):
    """Any thread may offer it solutions and bounds, in the standard form's terms."""

    def __init__(
        self, form: StandardForm[Instance], budget: Budget, gap: float | None = None
    ) -> None:
        self.wanted_gap = gap
        """Once a solution is proved to be within this, the budget expires."""
        self.instance = form.instance
        self.original = form.original
        """The user's instance, of which ``instance`` is the standard form."""
        self.ceiling = form.ceiling
        self._form, self._clock, self._lock = form, budget, threading.RLock()
        self._best: Solution | None = None
        self._objective: float | None = None
        self._terms: Floats = np.empty(0)
        self._bound: float | None = None
        self._proved = False
        self._trace: list[tuple[float, float]] = []

    @property
    def best(self) -> Solution | None:
        return self._best

    @property
    def objective(self) -> float | None:
        return self._objective

    @property
    def terms(self) -> Floats:
        """The numbers whose sum is the best solution's objective."""
        return self._terms

    @property
    def bound(self) -> float | None:
        return self._bound

    @property
    def proved(self) -> bool:
        """Whether the best solution is optimal, to within the instance's ``tolerance``."""
        return self._proved

    @property
    def feasible(self) -> bool:
        return self._objective is not None and self._objective < self.ceiling

    @property
    def hopeless(self) -> bool:
        """Whether it is proved that no solution is feasible."""
        return self._bound is not None and self._bound >= self.ceiling

    def offer(self, solution: Solution) -> None:
        """Keep a copy of a solution if it is the best so far."""
        solution = self._form.lower(self._form.lift(solution))  # As the user would get it.
        objective, terms = self.instance.objective(solution), self.instance.terms(solution)
        with self._lock:
            if _are_close(objective, self._objective):
                better = self._improves(exact_sum(terms, -self._terms), 0)
            else:
                better = self._improves(objective, self._objective)
            if better:
                self._best = self.instance.copy_of(solution)
                self._objective, self._terms = objective, terms
                self._record(objective)
                self._compare_with_bound()

    def tighten(self, *terms: Floats | float) -> None:
        """Take the exact sum of these numbers as a proved bound, if it is the closest so far."""
        sign = self.instance.sign
        bound = rounded_sum(-sign, *terms)
        if self.instance.whole and math.isfinite(bound):
            bound = float(sign * math.ceil(sign * bound))
        with self._lock:
            if self._bound is None or self._improves(self._bound, bound):
                self._bound = bound
                self._compare_with_bound()
                self._compare_with_wanted()

    def certify(self, solution: Solution, slack: float = 0.0) -> None:
        """Offer a solution, which no other is proved to beat by more than ``slack``.

        Unlike a bound, this loses nothing to a large part that all good solutions share.
        """
        terms = self.instance.terms(solution)
        with self._lock:
            self.offer(solution)
            self.tighten(terms, -self.instance.sign * slack)
            self._judge(slack + self.instance.sign * exact_sum(self._terms, -terms))

    def _trace_to(self, objective: float) -> tuple[tuple[float, float], ...]:
        """The trace as it ends at this objective, which the search's own sums may have beaten."""
        trace = [entry for entry in self._trace if self._improves(objective, entry[1])]
        return (*trace, (self._trace[min(len(trace), len(self._trace) - 1)][0], objective))

    def _bound_beside(self, objective: float) -> float | None:
        """The bound to report, which is never past the objective."""
        is_open = self._bound is None or self._improves(self._bound, objective)
        return self._bound if is_open and not self._proved else objective

    def _improves(self, objective: float, on: float | None) -> bool:
        return on is None or self.instance.sign * (objective - on) < 0

    def _compare_with_bound(self) -> None:
        if self._bound is not None and _are_close(self._bound, self._objective):
            self._judge(self.instance.sign * exact_sum(self._terms, -self._bound))

    def _judge(self, gap: float) -> None:
        """``gap`` is the most by which any solution can beat the best."""
        self._proved |= gap <= self.instance.tolerance(self._best)

    def _record(self, objective: float) -> None:
        with self._lock:
            last = self._trace[-1][1] if self._trace else None
            if objective < self.ceiling and self._improves(objective, last):
                self._trace.append((self._clock.elapsed, objective))
                self._compare_with_wanted()

    def _compare_with_wanted(self) -> None:
        """The trace may be ahead of the best solution, but a search that expires offers its own."""
        if self.wanted_gap and self._trace:
            gap = proved_gap(self._trace[-1][1], self._bound)
            if gap is not None and gap <= (1 - CLOSE) * self.wanted_gap:
                self._clock.satisfy()


def _are_close(one: float, other: float | None) -> bool:
    return other is not None and math.isclose(one, other, rel_tol=CLOSE)
