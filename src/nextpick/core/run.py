"""One solve in progress: its budget, its best solution and its log of stages."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import numpy as np

from nextpick.core.arrays import Ints
from nextpick.core.budget import Budget
from nextpick.core.partial import Partial
from nextpick.core.problem import Problem
from nextpick.core.result import Progress, Result, Stage, Status

Instance = TypeVar("Instance", bound=Problem)

REPORT_SECONDS = 0.05


class Run(Generic[Instance]):
    """Methods read their settings from a run, and offer it what they find."""

    def __init__(
        self,
        instance: Instance,
        budget: Budget,
        seed: int = 0,
        threads: int = 1,
        device: str = "cpu",
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.instance = instance
        self.budget = budget
        self.rng = np.random.default_rng(seed)
        self.threads = threads
        self.device = device
        self.best: Ints | None = None
        self.objective: float | None = None
        self.bound: float | None = None
        self._progress = progress
        self._reported = -math.inf
        self._stage = ""
        self._stages: list[Stage] = []

    def offer(self, solution: Ints) -> None:
        """Keep a feasible solution if it is the best so far."""
        objective = self.instance.objective(solution)
        if self.objective is None or self.instance.sign * (objective - self.objective) < 0:
            self.best, self.objective = solution.astype(np.int64), objective

    @property
    def proved(self) -> bool:
        if self.objective is None or self.bound is None:
            return False
        return self.instance.sign * (self.objective - self.bound) <= 0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time a step. Ctrl-C ends it and expires the budget, so later steps only tidy up."""
        self._stage, started = name, self.budget.elapsed
        try:
            yield
        except KeyboardInterrupt:
            self.budget.interrupted = True
        self._stages.append(Stage(name, self.budget.elapsed - started, self.objective))

    def finish(self, partial: Partial) -> None:
        """Complete a partial solution by its problem's cheap rule, as a stage, and offer it."""
        with self.stage(partial.plain_name):
            partial.finish(self.budget)
            self.offer(partial.solutions()[0])

    def report(self, objective: float | None = None) -> None:
        """Tell the user how it goes. ``objective`` is that of a solution not yet offered."""
        now = self.budget.elapsed
        if self._progress is not None and now - self._reported >= REPORT_SECONDS:
            self._reported = now
            self._progress(
                Progress(self._stage, now, self.objective if objective is None else objective)
            )

    def pause_to_compile(self) -> None:
        self.budget.pause()
        if self._progress is not None:
            self._progress(Progress("compiling", self.budget.elapsed, self.objective))

    def result(self) -> Result:
        """The best solution, checked and evaluated afresh."""
        if self.best is None:
            raise KeyboardInterrupt  # Only a second Ctrl-C leaves a run with nothing.
        solution = self.instance.check(self.best)
        objective = self.instance.objective(solution)
        labels = self.instance.labels
        return Result(
            solution=solution,
            labels=[labels[index] for index in solution.tolist()],
            objective=objective,
            bound=objective if self.proved else self.bound,
            status=self._status(),
            seconds=self.budget.elapsed,
            stages=tuple(self._stages),
        )

    def _status(self) -> Status:
        if self.budget.interrupted:
            return "interrupted"
        if self.proved:
            return "optimal"
        return "time_limit" if self.budget.ran_out else "finished"
