"""One solve in progress: its budget, its best solution and its log of stages."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

import numpy as np

from nextpick.core.budget import Budget
from nextpick.core.errors import NoSolutionError
from nextpick.core.form import Instance, StandardForm
from nextpick.core.incumbent import Incumbent
from nextpick.core.learning.partial import Partial
from nextpick.core.result import Progress, Result, Stage, Status

Made = TypeVar("Made")

REPORT_SECONDS = 0.05


class Run(Incumbent[Instance]):
    """Methods read their settings from a run, and offer it what they find.

    They see only the standard form's instance.
    """

    def __init__(
        self,
        form: StandardForm[Instance],
        budget: Budget,
        seed: int = 0,
        threads: int = 1,
        device: str = "cpu",
        progress: Callable[[Progress], None] | None = None,
        gap: float | None = None,
    ) -> None:
        super().__init__(form, budget, gap)
        self.budget = budget
        """That of the running step. See ``within``."""
        self.rng = np.random.default_rng(seed)
        self.threads = threads
        self.cores = threading.Semaphore(threads)
        """Each task on another thread holds one of these, so that no more than ``threads`` work."""
        self.device = device
        self.bounded = False
        """Whether the toolkit's ``bound`` has been set to work."""
        self._made: dict[object, Any] = {}
        self._progress = progress
        self._reported = -math.inf
        self._stage = ""
        self._stages: list[Stage] = []

    def once(self, make: Callable[[Self], Made]) -> Made:
        """What ``make`` gives for this run. It is made at the first call, and then kept."""
        if make not in self._made:
            self._made[make] = make(self)
        return self._made[make]

    @property
    def over(self) -> bool:
        """Whether a stage that improves the best solution should not even start."""
        return self.best is None or self.proved or self.hopeless or self.budget.expired()

    @contextmanager
    def within(self, share: float = 1.0, reserve: float = 0.0) -> Iterator[None]:
        """Give a step a child budget: a share of the time left, less ``reserve`` seconds."""
        parent, self.budget = self.budget, self.budget.child(share, reserve)
        try:
            yield
        finally:
            self.budget = parent

    @contextmanager
    def stage(self, name: str, repeats: bool = False) -> Iterator[None]:
        """Time a step. Ctrl-C ends it and expires the budget, so later steps only tidy up.

        A step that ``repeats`` is listed once, with its time in all.
        """
        self._stage, started = name, self.budget.elapsed
        try:
            yield
        except KeyboardInterrupt:
            self.budget.interrupt()
        objective = self.objective if self.feasible else None
        earlier = [stage for stage in self._stages if stage.name == name and repeats]
        seconds = self.budget.elapsed - started + sum(stage.seconds for stage in earlier)
        self._stages = [stage for stage in self._stages if stage not in earlier]
        self._stages.append(Stage(name, seconds, objective))

    def finish(self, partial: Partial) -> None:
        """Complete a partial solution by its problem's cheap rule, as a stage, and offer it."""
        with self.stage(partial.plain_name):
            partial.finish(self.budget)
            self.offer(partial.solutions()[0])

    def report(self, objective: float | None = None) -> None:
        """Tell the user how it goes. ``objective`` is that of a solution not yet offered."""
        if objective is not None:
            self._record(objective)
        if self.budget.elapsed - self._reported >= REPORT_SECONDS:
            self._reported = self.budget.elapsed
            self._tell(self._stage)

    def result(self) -> Result:
        """The best solution in the original's terms, checked and evaluated afresh."""
        if self.best is None or not self.feasible:
            raise self._failure()
        original = self.original
        solution = original.check(self._form.lift(self.best))
        objective = original.objective(solution)
        return Result(
            solution=solution,
            labels=original.labels_of(solution),
            objective=objective,
            bound=self._bound_beside(objective),
            status=self._status(),
            seconds=self.budget.elapsed,
            stages=tuple(self._stages),
            trace=self._trace_to(objective),
            walk=original.walk_of(solution),
        )

    def _tell(self, stage: str) -> None:
        if self._progress is not None:
            objective = self._trace[-1][1] if self._trace else None
            self._progress(Progress(stage, self.budget.elapsed, objective, self.bound))

    def _status(self) -> Status:
        if self.budget.interrupted:
            return "interrupted"
        if self.proved:
            return "optimal"
        return "time_limit" if self.budget.ran_out and not self.budget.satisfied else "finished"

    def _failure(self) -> BaseException:
        if self.budget.interrupted:
            return KeyboardInterrupt()
        return NoSolutionError(self._form.none_exists if self.hopeless else self._form.none_found)
