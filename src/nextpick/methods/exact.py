"""Proving a solution optimal."""

from dataclasses import dataclass
from typing import Any

from nextpick.core.errors import InputError
from nextpick.core.run import Run
from nextpick.toolkits import toolkit_for

SEARCH_SHARE = 0.5


@dataclass(frozen=True)
class Exact:
    """A proved optimum or, at the time limit, the best solution found and a bound."""

    def run(self, run: Run[Any]) -> None:
        toolkit, size = toolkit_for(run.instance.kind), run.instance.size
        if size > toolkit.proof_limit:
            raise InputError(
                f"the size {size:,} is past exact's limit of {toolkit.proof_limit:,}; use auto"
            )
        with run.budget.share(SEARCH_SHARE):
            toolkit.search(run, False)
        if not run.proved and not run.budget.expired():
            with run.stage("proof"):
                toolkit.prove(run)
