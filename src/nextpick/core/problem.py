"""An instance of any problem, as the rest of the package sees it."""

import copy
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from nextpick.core.errors import InputError
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.rounding import rounding_error

Solution = Any
"""Each problem has its own type. Unless it says otherwise, that is an array of whole numbers."""

# A proof may overlook at most this share of the smallest term.
HIDDEN_SHARE = 1e-3


class Problem(ABC):
    """An instance over ``size`` items, such as cities or vertices.

    A subclass sets ``kind`` and ``sign``, and has ``check`` and ``objective``. Nothing else is
    needed.

    Args:
        size: How many items there are.
        labels: The user's own name for each; by default its number from 0.
    """

    kind: ClassVar[str]
    """The problem's name in files and options."""
    item: ClassVar[str] = "item"
    """What messages call one item."""
    sign: ClassVar[int]
    """1 where the objective is minimised, -1 where it is maximised."""
    source: Path | None = None
    """The file that it was read from, which is never written over."""
    other_sources: tuple[Path, ...] = ()
    """Likewise any files that were joined to that one."""

    def __init__(self, size: int, labels: Iterable[Hashable] | None = None) -> None:
        self.size = size
        self.labels: Sequence[Hashable] = range(size)
        if isinstance(labels, range):
            self.labels = labels
        elif labels is not None:
            self.labels = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
        if len(self.labels) != size:
            raise InputError(f"there are {len(self.labels)} labels for {size} items")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(size={self.size})"

    @abstractmethod
    def check(self, solution: Any) -> Solution:
        """The solution in its standard form; an ``InputError`` says why it is infeasible."""

    @abstractmethod
    def objective(self, solution: Solution) -> float:
        """The value of a feasible solution, in float64."""

    def terms(self, solution: Solution) -> Floats:
        """The numbers whose sum is the objective. Close objectives are compared by them."""
        return np.array([self.objective(solution)])

    @property
    def whole(self) -> bool:
        """Whether every solution's objective is a whole number."""
        return False

    def finest_term(self, solution: Solution) -> float:
        """The smallest number, zero apart, that a proof of this solution must not overlook."""
        sizes = np.abs(self.terms(solution))
        return float(sizes.min(where=sizes > 0, initial=np.inf))

    def tolerance(self, solution: Solution) -> float:
        """By how much another solution may be better than one that is called optimal.

        That is rounding error, but never so much that it would hide a whole term.
        """
        if self.whole:
            return 0.5
        error = rounding_error(self.terms(solution), self.size)
        return min(error, HIDDEN_SHARE * self.finest_term(solution))

    def decisions(self, solution: Solution) -> Ints:
        """The ``(d, 2)`` choices that make up a solution, in ascending order. See ``Ranking``."""
        raise InputError(f"{self.kind} needs the method 'decisions' for this")

    @property
    def givens(self) -> Ints:
        """The ``(g, 2)`` choices that the instance itself has made."""
        return np.zeros((0, 2), np.int64)

    def to_record(self) -> dict[str, Any]:
        """The instance as JSON values, without its labels."""
        raise InputError(f"{self.kind} needs the method 'to_record' for data sets and journals")

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The inverse of ``to_record``."""
        raise InputError(f"{cls.kind} needs the method 'from_record' to read a data set")

    def _indices(self, values: ArrayLike, what: str) -> Ints:
        """Whole numbers that each name one of this instance's items."""
        indices = as_integers(values, what)
        outside = indices[(indices < 0) | (indices >= self.size)]
        if outside.size:
            raise InputError(f"{what} names {self.item} {outside[0]}, outside 0 to {self.size - 1}")
        return indices

    def _distinct_indices(self, values: ArrayLike, what: str) -> Ints:
        indices = self._indices(values, what)
        if indices.ndim != 1:
            raise InputError(f"{what} must be a flat list, not of shape {indices.shape}")
        if indices.size and np.bincount(indices).max() > 1:
            repeated = Counter(indices.tolist()).most_common(1)[0][0]
            raise InputError(f"{what} repeats {self.name_of(repeated)}")
        return indices

    def copy_of(self, solution: Solution) -> Solution:
        """A copy that a search cannot change by going on with its own."""
        if isinstance(solution, np.ndarray) and solution.dtype.kind in "iu":
            return solution.astype(np.int64)
        return copy.deepcopy(solution)

    def labels_of(self, solution: Solution) -> list[Hashable]:
        """A solution in the user's own names. Override it if a solution does not list items."""
        if not isinstance(solution, np.ndarray):
            return [self.labels[index] for index in solution]
        if isinstance(self.labels, range):
            return (self.labels.start + self.labels.step * solution).tolist()
        return [self.labels[index] for index in solution.tolist()]

    def walk_of(self, solution: Solution) -> list[Hashable] | None:
        """Every node that a solution passes, where it runs through a larger graph."""
        return None

    def name_of(self, index: int | np.integer) -> str:
        return f"{self.item} {self.labels[int(index)]!r}"

    def name_of_edge(self, start: int | np.integer, end: int | np.integer) -> str:
        return f"from {self.name_of(start)} to {self.name_of(end)}"


def as_json(solution: Solution) -> Any:
    """A solution with lists in place of its arrays, tuples and sets. ``check`` restores it."""
    if isinstance(solution, np.ndarray | np.generic):
        return solution.tolist()
    if isinstance(solution, dict):
        return {key: as_json(each) for key, each in solution.items()}
    if isinstance(solution, list | tuple | set | frozenset):
        return [as_json(each) for each in solution]
    return solution


def as_floats(values: ArrayLike, what: str) -> Floats:
    """A private float64 copy of the user's numbers."""
    try:
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be an array of numbers: {error}") from None


def as_integers(values: ArrayLike, what: str) -> Ints:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        return values.astype(np.int64)
    numbers = as_floats(values, what)
    if not (np.abs(numbers) < 2**53).all() or (numbers % 1).any():
        raise InputError(f"{what} must hold whole numbers")
    return numbers.astype(np.int64)


def as_pairs(indices: Ints, what: str) -> Ints:
    if indices.size and indices.shape[1:] != (2,):
        raise InputError(f"{what} must have shape (m, 2), not {indices.shape}")
    return indices.reshape(-1, 2)
