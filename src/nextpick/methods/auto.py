"""The default method."""

from dataclasses import dataclass
from typing import Any

from nextpick.core.run import Run
from nextpick.toolkits import toolkit_for


@dataclass(frozen=True)
class Auto:
    """The best measured pipeline for the problem: a cheap first solution, then compiled search."""

    def run(self, run: Run[Any]) -> None:
        toolkit_for(run.instance.kind).search(run, run.budget.time_limit is not None)
