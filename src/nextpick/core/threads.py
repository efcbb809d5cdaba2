"""Spreading kernels over threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

import numpy as np

from nextpick.core.run import REPORT_SECONDS, Run

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def in_threads(
    run: Run[Any], work: Callable[[Task, np.random.Generator], Outcome], tasks: Sequence[Task]
) -> list[Outcome]:
    """Each task has its own random numbers, so the outcomes do not depend on the thread count.

    Ctrl-C expires the budget, which the tasks must watch, and their outcomes are still returned.
    """
    seeded = zip(tasks, run.rng.spawn(len(tasks)), strict=True)
    with ThreadPoolExecutor(run.threads) as pool:
        futures = [_submit(pool, run, partial(work, task, rng)) for task, rng in seeded]
        _wait(run, futures)
    return [future.result() for future in futures]


@contextmanager
def beside(run: Run[Any], work: Callable[[], None]) -> Iterator[None]:
    """Do some work on one of the run's threads while the block runs, and then wait for it."""
    with ThreadPoolExecutor(1) as pool:
        future = _submit(pool, run, work)
        try:
            yield
        except BaseException:
            run.budget.interrupt()
            raise
        _wait(run, [future])
    future.result()


def _submit(
    pool: ThreadPoolExecutor, run: Run[Any], work: Callable[[], Outcome]
) -> Future[Outcome]:
    def on_a_core() -> Outcome:
        with run.cores:
            return work()

    return pool.submit(copy_context().run, on_a_core)


def _wait(run: Run[Any], futures: Sequence[Future[Any]]) -> None:
    try:
        while wait(futures, REPORT_SECONDS).not_done:
            run.report()
    except KeyboardInterrupt:
        run.budget.interrupt()
    except BaseException:
        run.budget.interrupt()  # Or leaving the pool would wait for every task.
        raise
