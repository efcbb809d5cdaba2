"""Proving a solution optimal."""

from dataclasses import dataclass
from typing import Any

from nextpick.core.errors import InputError
from nextpick.core.run import Run
from nextpick.toolkits import toolkit_for


@dataclass(frozen=True)
class Exact:
    """A proved optimum or, at the time limit, the best solution found and a bound.

    An instance that is too large for a proof needs a time limit, and gets search but no bound.
    """

    def run(self, run: Run[Any]) -> None:
        toolkit, size = toolkit_for(run.instance.kind), run.instance.size
        provable = size <= toolkit.proof_limit
        if not provable and run.budget.time_limit is None:
            raise InputError(
                f"the size {size:,} is past exact's limit of {toolkit.proof_limit:,}; use auto"
            )
        toolkit.construct(run)
        with run.budget.holding_back(run.budget.left / 2 if provable else 0):
            toolkit.search(run, not provable)
        if provable and not run.over:
            with run.stage("proof"):
                toolkit.prove(run)
