"""The one way in."""

import inspect
import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

from numpy.typing import ArrayLike

from nextpick.core.budget import Budget
from nextpick.core.errors import InputError, Interrupted
from nextpick.core.executors import available_cores
from nextpick.core.loading import timed_by
from nextpick.core.problem import Problem
from nextpick.core.registry import METHODS, toolkit_for
from nextpick.core.result import Progress, Result
from nextpick.core.run import Run
from nextpick.core.settings import require
from nextpick.methods.auto import Auto
from nextpick.methods.bounding import with_bound
from nextpick.methods.method import Method
from nextpick.methods.rehearsal import rehearse_once


def solve(
    instance: Problem,
    method: Method | str = "auto",
    time_limit: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    initial: ArrayLike | None = None,
    device: str = "cpu",
    progress: Callable[[Progress], None] | None = None,
    gap: float | None = None,
) -> Result:
    """Solve an instance, and return a solution that has been checked.

    Args:
        instance: A ``TSP``, ``MIS`` or ``MVC``, or an instance of a registered problem.
        method: A method, or its lower-case name for the defaults.
        time_limit: Seconds, not counting the compiling and loading of kernels, models and
            libraries. Without one, a method stops by a work count, and the same seed gives the
            same answer.
        seed: Of all random choices.
        threads: The most to use; by default one per core.
        initial: A solution to start from. The result is never worse.
        device: Where a network runs: ``"cpu"`` or ``"cuda"``.
        progress: Called several times a second.
        gap: Stop once the solution is proved to be within this share of the optimum, such as 0.01.
            The run does not go on longer for it. 0 asks for the closest bound.

    Raises:
        InputError: An argument cannot be used.
        NoSolutionError: Forbidden edges leave no tour, or none was found in time.
        Interrupted: On Ctrl-C. It carries the best result.
    """
    if not isinstance(instance, Problem):
        given = type(instance).__name__
        raise InputError(f"instance must be a TSP, MIS, MVC or other Problem, not {given}")
    threads = available_cores() if threads is None else threads
    method = checked_method(method, time_limit, seed, threads, gap)

    budget = Budget(None if time_limit == math.inf else time_limit)

    def announce_compiling() -> None:
        if progress is not None:
            progress(Progress("compiling", budget.elapsed, None))

    with timed_by(budget, announce_compiling):
        form = toolkit_for(instance.kind).standard_form(instance)
        run = Run(form, budget, seed, threads, device, progress, gap)
        try:
            rehearse_once(instance.kind, type(method))
            if gap is not None:
                rehearse_once(instance.kind, Auto)
            if initial is not None:
                run.offer(form.lower(instance.check(initial)))
            method.run(run)
            with with_bound(run, affordable=False):  # For a method that finds none by itself.
                pass
            if not budget.interrupted:
                return run.result()
        except KeyboardInterrupt:
            budget.interrupt()
        if run.best is None:
            toolkit_for(instance.kind).start(run)
        raise Interrupted(run.result())


def checked_method(
    method: Method | str,
    time_limit: float | None,
    seed: int,
    threads: int,
    gap: float | None = None,
) -> Method:
    """The method, once it and its options are found usable."""
    method = named_method(method, {}) if isinstance(method, str) else method
    if not hasattr(method, "run") or isinstance(method, type):
        raise InputError(f"{method} is not a method")
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
        raise InputError(f"the time limit must be zero or more seconds, not {time_limit!r}")
    if gap is not None and not (isinstance(gap, Real) and 0 <= gap < 1):
        raise InputError(f"the gap must be a share from 0 and below 1, such as 0.01, not {gap!r}")
    require(isinstance(seed, Integral) and seed >= 0, "seed must be a whole number from 0")
    require(isinstance(threads, Integral) and threads >= 1, "threads must be at least 1")
    return method


def named_method(name: str, options: Mapping[str, Any]) -> Method:
    """The method of this name, with those of the options that are not None."""
    kind = METHODS.resolve(name)
    given = {option: value for option, value in options.items() if value is not None}
    for option in given.keys() - inspect.signature(kind).parameters.keys():
        raise InputError(f"the method {name} has no option '{option}'")
    return kind(**given)
