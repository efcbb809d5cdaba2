"""What a solve returns and reports."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

from nextpick.core.arrays import Ints

Status = Literal["optimal", "finished", "time_limit", "interrupted"]


@dataclass(frozen=True)
class Stage:
    """One step of a method: its own duration, and the best objective when it ended."""

    name: str
    seconds: float
    objective: float | None
    """None if the solution was still incomplete."""


@dataclass(frozen=True)
class Progress:
    """What the ``progress`` callback receives, several times a second."""

    stage: str
    """The running stage, or ``"compiling"`` while the first run builds its kernels."""
    seconds: float
    objective: float | None


@dataclass(frozen=True, eq=False)
class Result:
    """A checked solution."""

    solution: Ints
    """The visiting order (start not repeated) or the chosen vertices, counted from 0."""
    labels: list[Hashable] = field(repr=False)
    """The solution in the user's own names, or the file's numbering."""
    objective: float
    """Recomputed from the solution, in the instance's own metric."""
    bound: float | None
    """A proved bound on the optimum."""
    status: Status
    seconds: float
    stages: tuple[Stage, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain lists and numbers."""
        stages = [dict(vars(stage)) for stage in self.stages]
        return vars(self) | {"solution": self.solution.tolist(), "stages": stages}
