"""Solving many instances on an executor."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from nextpick.core.errors import BatchError, BatchInterrupted
from nextpick.core.executors import available_cores, workers_for
from nextpick.core.own_parts import WithOwnParts
from nextpick.core.problem import Problem
from nextpick.core.result import Result
from nextpick.core.settings import require
from nextpick.files.journal import appending
from nextpick.files.results import ResultJournal, result_line
from nextpick.methods.auto import Auto
from nextpick.methods.digests import digest, weights_of
from nextpick.methods.method import Method
from nextpick.methods.plain import Plain
from nextpick.methods.released_keys import KEY_LENGTH, released_key, released_options
from nextpick.methods.solve import checked_method, solve
from nextpick.runtime.workers import map_in_order

# So few cities or vertices in all are solved before a worker process has started.
FEW_ITEMS = 2000

Task = tuple[Problem, ArrayLike | None]
"""An instance and its initial solution."""


@dataclass(frozen=True)
class Trial:
    """The arguments of ``solve`` that every instance gets."""

    method: Method | str
    time_limit: float | None = None
    seed: int = 0
    threads: int = 1
    device: str = "cpu"
    gap: float | None = None

    def __post_init__(self) -> None:
        self.chosen()

    def __getstate__(self) -> dict[str, object]:
        """Version 0.1.0 filed results by a pickle of the trial, which had no gap."""
        return {name: each for name, each in vars(self).items() if (name, each) != ("gap", None)}

    def chosen(self) -> Method:
        """The method itself, even if it was given by name."""
        return checked_method(self.method, self.time_limit, self.seed, self.threads, self.gap)

    def __call__(self, task: Task) -> Result:
        instance, initial = task
        settings = self.time_limit, self.seed, self.threads
        return solve(instance, self.method, *settings, initial, self.device, gap=self.gap)


def solve_many(
    instances: Iterable[Problem],
    method: Method | str = "auto",
    time_limit: float | None = None,
    seed: int = 0,
    threads: int = 1,
    initial: Iterable[ArrayLike | None] | None = None,
    device: str = "cpu",
    progress: Callable[[int], None] | None = None,
    executor: Executor | None = None,
    journal: str | os.PathLike[str] | None = None,
    gap: float | None = None,
) -> list[Result]:
    """What ``solve`` gives for each instance, in order. The arguments below differ from its.

    Args:
        threads: The most for each instance.
        initial: A solution, or None, for each instance.
        progress: Called with the count of instances that are done.
        executor: Where to solve; by default in local processes that use every core.
        journal: A file that keeps each result. A later call takes what it finds there.

    Raises:
        BatchError: Some instances failed. It carries their errors and the others' results.
        BatchInterrupted: On Ctrl-C. It carries the results so far.
    """
    require(not isinstance(instances, Problem), "solve_many takes several instances; use solve")
    trial, problems = Trial(method, time_limit, seed, threads, device, gap), list(instances)
    starts = [None] * len(problems) if initial is None else list(initial)
    require(len(starts) == len(problems), "initial must hold a solution or None for each instance")
    tasks = list(zip(problems, starts, strict=True))
    results: list[Result | None] = [None] * len(tasks)
    errors: dict[int, Exception] = {}
    try:
        with (
            _default_executor(trial, problems) if executor is None else nullcontext(executor) as on
        ):
            for index, outcome in enumerate(solve_each(tasks, trial, on, journal)):
                if isinstance(outcome, Exception):
                    errors[index] = outcome
                else:
                    results[index] = outcome
                if progress is not None:
                    progress(index + 1)
    except KeyboardInterrupt:
        raise BatchInterrupted(results) from None
    if errors:
        raise BatchError(results, errors) from next(iter(errors.values()))
    return [result for result in results if result is not None]


def solve_each(
    tasks: Sequence[Task],
    trial: Trial,
    executor: Executor | None,
    journal: str | os.PathLike[str] | None,
) -> Iterator[Result | Exception]:
    if journal is None:
        yield from map_in_order(WithOwnParts(trial), tasks, executor)
        return
    keys = _keys(trial, tasks)
    found = _find(ResultJournal(Path(journal)), keys, trial, tasks)
    unsolved = [task for task, result in zip(tasks, found, strict=True) if result is None]
    outcomes = map_in_order(WithOwnParts(trial), unsolved, executor)
    with appending(Path(journal)) as append:
        for key, result in zip(keys, found, strict=True):
            outcome = result or next(outcomes)
            if result is None and isinstance(outcome, Result):
                append(result_line(key, outcome))
            yield outcome


def _keys(trial: Trial, tasks: Sequence[Task]) -> list[str]:
    """What each task's result is filed under. What is no instance will fail, and needs none."""
    method, limit = trial.chosen(), math.inf if trial.time_limit is None else trial.time_limit
    options = digest(method, *weights_of(method), limit, trial.seed, trial.threads, trial.device)
    options = options if trial.gap is None else digest(options, trial.gap)
    return [
        digest(options, instance.kind, instance.to_record(), _listed(initial))
        if isinstance(instance, Problem)
        else ""
        for instance, initial in tasks
    ]


def _find(
    kept: ResultJournal, keys: Sequence[str], trial: Trial, tasks: Sequence[Task]
) -> list[Result | None]:
    found = [kept.find(key, instance) for key, (instance, _) in zip(keys, tasks, strict=True)]
    # Version 0.1.0's keys are slow to compute, so they are tried only where there are some.
    if trial.gap is not None or all(len(key) != KEY_LENGTH for key in kept.keys):
        return found
    options = released_options(trial, weights_of(trial.method))
    for index, (instance, initial) in enumerate(tasks):
        if options and found[index] is None and isinstance(instance, Problem):
            found[index] = kept.find(released_key(options, instance, _listed(initial)), instance)
    return found


def _listed(initial: ArrayLike | None) -> object:
    return None if initial is None else np.asarray(initial).tolist()


def _default_executor(
    trial: Trial, instances: Sequence[Problem]
) -> AbstractContextManager[Executor | None]:
    count = max(min(available_cores() // trial.threads, len(instances)), 1)
    items = sum(getattr(instance, "size", 0) for instance in instances)
    quick = type(trial.chosen()) in (Auto, Plain) and trial.time_limit is None
    return workers_for(1 if quick and items <= FEW_ITEMS else count)
