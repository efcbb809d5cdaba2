"""How far an objective is from a reference, in per cent."""

import math

from nextpick.core.problem import Problem


def gap(instance: Problem, objective: float, reference: float) -> float:
    """Over the reference, as is usual. It is negative where the reference is beaten."""
    return _per_cent(instance.sign * (objective - reference), reference)


def gap_over_objective(instance: Problem, objective: float, reference: float) -> float:
    """The autoregressive GNN paper's definition, which divides by the objective found."""
    return _per_cent(instance.sign * (objective - reference), objective)


def _per_cent(excess: float, base: float) -> float:
    if not base:
        return math.copysign(math.inf, excess) if excess else 0.0
    return 100 * excess / abs(base)
