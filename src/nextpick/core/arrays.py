"""Array types, and the arithmetic of members stored end to end in one array."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Ints = NDArray[np.int64]
# Unsigned, so that compiled code can index with them without a check for negative values.
Ids = NDArray[np.uint32]


def bounds_of(sizes: Ints | Bools | Sequence[int]) -> Ints:
    """Member ``k`` of the given sizes occupies ``bounds[k]:bounds[k + 1]``."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def owners_of(bounds: Ints) -> Ints:
    """The member that each entry belongs to."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def places_of(bounds: Ints) -> Ints:
    """Each entry's index within its own member."""
    return np.arange(bounds[-1]) - bounds[owners_of(bounds)]


def select_members(bounds: Ints, members: Ints) -> tuple[Ints, Ints]:
    """The entries of the given members, in their order, and the members' new bounds."""
    selected = bounds_of(bounds[members + 1] - bounds[members])
    return bounds[members][owners_of(selected)] + places_of(selected), selected
