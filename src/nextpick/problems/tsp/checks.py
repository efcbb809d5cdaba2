"""Checking a TSP's fixed edges."""

from collections.abc import Callable

import numpy as np

from nextpick.core.errors import InputError
from nextpick.runtime.arrays import Ints


def check_paths(edges: Ints, size: int, directed: bool, name: Callable[[int], str]) -> None:
    """The edges must be part of some tour of ``size`` cities."""
    for city in np.flatnonzero(np.bincount(edges.ravel()) > 2):
        raise InputError(f"{name(int(city))} has more fixed edges than a tour can use")
    for ends in edges.T if directed else ():
        for city in np.flatnonzero(np.bincount(ends) > 1):
            raise InputError(f"two fixed edges leave {name(int(city))}, or two enter it")
    other_end: dict[int, int] = {}
    for count, (a, b) in enumerate(edges.tolist(), start=1):
        end_a, end_b = other_end.get(a, a), other_end.get(b, b)
        if a == b or (end_a == b and count < size):
            raise InputError(f"the fixed edges close a loop at {name(min(a, b))}")
        other_end[end_a], other_end[end_b] = end_b, end_a
