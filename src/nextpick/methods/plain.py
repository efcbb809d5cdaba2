"""Construction with neither a network nor search."""

from dataclasses import dataclass
from typing import Any

from nextpick.core.run import Run
from nextpick.toolkits import toolkit_for


@dataclass(frozen=True)
class Plain:
    """The classic baselines: shortest edges first for a tour, least degree first for a graph."""

    def run(self, run: Run[Any]) -> None:
        toolkit_for(run.instance.kind).construct(run)
