"""The one clock that every stage obeys."""

import copy
import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

SLICE_SECONDS = 0.005
FOREVER = 2**62
"""More work than any budget allows."""


@dataclass
class _Clock:
    """What a budget shares with its children."""

    started: float
    paused_at: float = 0.0
    pauses: int = 0
    interrupted: bool = False
    ran_out: bool = False
    satisfied: bool = False
    lock: threading.RLock = field(default_factory=threading.RLock)


class Budget:
    """A time limit that can be paused, and cut short by Ctrl-C."""

    def __init__(self, time_limit: float | None = None) -> None:
        self.time_limit = time_limit
        self._clock = _Clock(time.perf_counter())

    @property
    def interrupted(self) -> bool:
        return self._clock.interrupted

    def interrupt(self) -> None:
        """Expire at once, with the parent and every child."""
        self._clock.interrupted = True

    @property
    def satisfied(self) -> bool:
        return self._clock.satisfied

    def satisfy(self) -> None:
        """Expire likewise, because the solution is as good as the user has asked for."""
        self._clock.satisfied = True

    @property
    def ran_out(self) -> bool:
        """Whether some stage has stopped, or cut a corner, for lack of time."""
        return self._clock.ran_out

    def run_out(self) -> None:
        """Note that a stage has done so by its own judgement."""
        self._clock.ran_out = True

    @property
    def elapsed(self) -> float:
        clock = self._clock
        with clock.lock:
            return (clock.paused_at if clock.pauses else time.perf_counter()) - clock.started

    @property
    def left(self) -> float:
        return math.inf if self.time_limit is None else max(self.time_limit - self.elapsed, 0.0)

    def expired(self) -> bool:
        """Whether the caller must stop now."""
        if self.left == 0:
            self.run_out()
            return True
        return self._clock.interrupted or self._clock.satisfied

    def child(self, share: float = 1.0, reserve: float = 0.0) -> Self:
        """A budget on the same clock, for a share of the time left less ``reserve`` seconds."""
        child = copy.copy(self)
        if self.time_limit is not None:
            child.time_limit = self.time_limit - (1 - share) * self.left - reserve
        return child

    def pause(self) -> None:
        """Stop the clock until every pause, from whichever thread, has had its ``resume``."""
        clock = self._clock
        with clock.lock:
            if not clock.pauses:
                clock.paused_at = time.perf_counter()
            clock.pauses += 1

    def resume(self) -> None:
        clock = self._clock
        with clock.lock:
            clock.pauses -= 1
            if not clock.pauses:
                clock.started += time.perf_counter() - clock.paused_at

    def slices(self, work: int, first: int = 16) -> Iterator[range]:
        """Split ``range(work)`` into pieces of a few milliseconds, until the budget expires.

        Kernels have no clock, so they are called once per piece. The cuts depend on timing:
        a kernel's result must not depend on where they fall.
        """
        done, size = 0, first
        while done < work and not self.expired():
            started = time.perf_counter()
            piece = range(done, min(done + size, work))
            yield piece
            done = piece.stop
            wanted = min(SLICE_SECONDS, self.left / 2)  # So that the last piece overruns little.
            speed_up = wanted / max(time.perf_counter() - started, 1e-9)
            size = max(1, int(len(piece) * min(speed_up, 8)))
