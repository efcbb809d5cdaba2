"""Compiling all of a method's kernels at its first use.

Which kernels a solve reaches depends on the clock, so a later run of the same command could
stop to compile others. A method is therefore first tried on its problem's samples, with no time
and with no limit. A mark among the cached kernels spares later processes the rehearsal.
"""

import sys
import zlib
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from nextpick.core.budget import Budget
from nextpick.core.errors import InputError
from nextpick.core.loading import loading
from nextpick.core.problem import Problem
from nextpick.core.registry import PROBLEMS, toolkit_for
from nextpick.core.run import Run
from nextpick.methods.method import Method, Rehearsal
from nextpick.runtime.jit import COMPILER, cache_folder

# The networks' kernels are the same at any size, and their passes are slow.
LEARNED_SIZE = 12


def rehearse_once(kind: str, method: type[Method]) -> None:
    """Have a method's kernels for a shipped problem in the cache, if it says how to rehearse it."""
    if "rehearsal" in vars(method) and kind in PROBLEMS.shipped:
        with loading():
            _rehearse_unless_marked(kind, method)


def rehearse(kind: str, method: Any) -> None:
    toolkit, rng = toolkit_for(kind), np.random.default_rng(0)
    plan: Rehearsal = method.rehearsal()
    if plan.learned:
        instances = [next(iter(toolkit.generators.values()))(LEARNED_SIZE, rng)]
    else:
        instances = list(toolkit.samples(rng)) if toolkit.samples else []
    trials = list(product(instances, (0, None)))
    trials += [(toolkit.large_sample(rng), 0)] if toolkit.large_sample else []
    for variant, (instance, limit) in product(plan.variants, trials):
        # The solve itself reports a refusal or a missing library, if it meets one too.
        with suppress(InputError, ImportError):
            _try(variant, instance, Budget(limit))


def _try(method: Method, instance: Problem, budget: Budget) -> None:
    # Any gap brings in the bound. This one is too small to end the run early.
    method.run(Run(toolkit_for(instance.kind).standard_form(instance), budget, gap=1e-300))
    if budget.interrupted:
        raise KeyboardInterrupt


@cache
def _rehearse_unless_marked(kind: str, method: type[Method]) -> None:
    if (folder := cache_folder()) is None:
        return
    mark = folder / f"rehearsed-{kind}-{method.__name__}.{sys.implementation.cache_tag}"
    with suppress(OSError):
        if mark.read_bytes() == _edition():
            return
    rehearse(kind, method)
    with suppress(OSError):
        mark.write_bytes(_edition())


@cache
def _edition() -> bytes:
    """It changes with all that can expire a cached kernel, or call for a new one."""
    files = [file.stat() for file in sorted(Path(__file__).parents[1].rglob("*.py"))]
    sources = zlib.crc32(repr([(file.st_mtime_ns, file.st_size) for file in files]).encode())
    return f"{COMPILER} {sources}".encode()
