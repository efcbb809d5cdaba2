"""How late each method returns, at a time limit and after Ctrl-C.

python benchmarks/deadlines.py [PATTERN]

PATTERN is a regular expression that chooses instances by name.
"""

import os
import re
import signal
import sys
import threading
import time
from contextlib import suppress

import numpy as np
from awkward import AWKWARD

import nextpick
from nextpick.core.registry import METHODS

LIMITS = (0.01, 0.5, 2.5)
INTERRUPT_AFTER = (0.1, 0.6)


def random_graph(size: int, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(size, size=(5 * size, 2))


INSTANCES = {
    "3,000 cities": lambda rng: nextpick.TSP(rng.random((3000, 2))),
    "100,000 cities": lambda rng: nextpick.TSP(rng.random((100_000, 2))),
    "MVC, 10,000 vertices": lambda rng: nextpick.MVC(random_graph(10_000, rng)),
    "MIS, 100,000 vertices": lambda rng: nextpick.MIS(random_graph(100_000, rng)),
    **AWKWARD,
}


def takes(instance, method: str) -> bool:
    """It also loads all that the method needs."""
    try:
        with suppress(nextpick.NoSolutionError):
            nextpick.solve(instance, method, 0.3, threads=1)
    except nextpick.InputError:
        return False
    return True


def lateness(instance, method: str, limit: float) -> float:
    started = time.perf_counter()
    with suppress(nextpick.NoSolutionError):
        nextpick.solve(instance, method, limit, threads=1)
    return max(time.perf_counter() - started - limit, 0)


def answer_to_ctrl_c(instance, method: str, delay: float) -> float:
    timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT))
    started = time.perf_counter()
    timer.start()
    try:
        with suppress(nextpick.NoSolutionError):
            nextpick.solve(instance, method, 60, threads=1)
        timer.cancel()
        timer.join()
    except KeyboardInterrupt:
        return max(time.perf_counter() - started - delay, 0)
    return 0.0


def settle() -> None:
    """A solver that was told to stop may still be at work."""
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join()


def main(pattern: str = "") -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print("| Seconds late at the limit / after Ctrl-C | " + " | ".join(METHODS.shipped) + " |")
    print("|---" * (len(METHODS.shipped) + 1) + "|")
    for name in (name for name in INSTANCES if re.search(pattern, name)):
        instance, cells = (
            INSTANCES[name](np.random.default_rng(0)),
            dict.fromkeys(METHODS.shipped, ""),
        )
        for method in (method for method in METHODS.shipped if takes(instance, method)):
            settle()
            late = max(lateness(instance, method, limit) for limit in LIMITS)
            slow = max(answer_to_ctrl_c(instance, method, delay) for delay in INTERRUPT_AFTER)
            cells[method] = f"{late:.2f} / {slow:.2f}"
            settle()
        print(f"| {name} | {' | '.join(cells.values())} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
