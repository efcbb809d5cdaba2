"""What a solve returns and reports."""

import html
import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

from nextpick.core.problem import Solution, as_json

SHOWN_LABELS = 20

Status = Literal["optimal", "finished", "time_limit", "interrupted"]


def proved_gap(objective: float | None, bound: float | None) -> float | None:
    """|objective - bound| / |bound|, or None if there is no such share."""
    if objective is None or bound is None or not math.isfinite(bound):
        return None
    if objective == bound:
        return 0.0
    return abs(objective - bound) / abs(bound) if bound else None


def describe_gap(objective: float | None, bound: float | None) -> str | None:
    """As in "at most 0.8% above the optimum", rounded up. None if the optimum may be 0."""
    gap = proved_gap(objective, bound)
    if not gap or objective is None or bound is None or objective * bound <= 0:
        return None
    # Where the objective is nearer to 0 than the bound, the share of the bound is still the most.
    step = 10.0 ** min(math.floor(math.log10(100 * gap)) - 1, 0)
    percent = math.ceil(100 * gap / step) * step
    return f"at most {percent:.10g}% {'above' if objective > bound else 'below'} the optimum"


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
    bound: float | None = None


@dataclass(frozen=True, eq=False)
class Result:
    """A checked solution."""

    solution: Solution
    """In the problem's own type: a visiting order (start not repeated) or vertices, from 0."""
    labels: list[Hashable] = field(repr=False)
    """The solution in the user's own names, or the file's numbering."""
    objective: float
    """Recomputed from the solution, in the instance's own metric."""
    bound: float | None
    """A proved bound on the optimum."""
    status: Status
    seconds: float
    stages: tuple[Stage, ...] = field(repr=False)
    trace: tuple[tuple[float, float], ...] = field(repr=False)
    """The seconds and the objective at each improvement that was seen."""
    walk: list[Hashable] | None = field(default=None, repr=False)
    """For a tour over a graph, every node that it passes, in order."""

    @property
    def gap(self) -> float | None:
        """|objective - bound| / |bound|, which is the most that the objective can be off."""
        return proved_gap(self.objective, self.bound)

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain lists and numbers. A ``walk`` is listed only where there is one."""
        stages = [dict(vars(stage)) for stage in self.stages]
        own = {name: each for name, each in vars(self).items() if name != "walk" or each}
        return own | {"solution": as_json(self.solution), "stages": stages, "gap": self.gap}

    def summary(self) -> dict[str, str]:
        """The main figures as text."""
        bound = {} if self.bound is None else {"bound": f"{self.bound:.15g}"}
        if gap := describe_gap(self.objective, self.bound):
            bound["gap"] = gap
        outcome = {"status": self.status, "seconds": f"{self.seconds:.3f}"}
        return {"objective": f"{self.objective:.15g}"} | bound | outcome

    def _repr_html_(self) -> str:
        shown = ", ".join(map(str, self.labels[:SHOWN_LABELS]))
        more = f", … ({len(self.labels):,} in all)" if len(self.labels) > SHOWN_LABELS else ""
        stages = ", ".join(f"{stage.name} {stage.seconds:.3f} s" for stage in self.stages)
        rows = self.summary() | {"stages": stages, "solution": shown + more}
        cells = (
            f"<tr><th>{name}</th><td>{html.escape(text)}</td></tr>" for name, text in rows.items()
        )
        # The classes keep a notebook from reading dollar signs in names as mathematics.
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(cells)}</table>'
