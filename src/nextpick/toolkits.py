"""The problems that the package knows. A new problem's folder is listed here and nowhere else."""

from typing import Any

from nextpick.core.errors import look_up
from nextpick.core.toolkit import Toolkit
from nextpick.tsp.toolkit import TOURS
from nextpick.vertex_sets.toolkit import COVERS, INDEPENDENT_SETS

TOOLKITS: dict[str, Toolkit[Any, Any]] = {
    toolkit.problem.kind: toolkit for toolkit in (TOURS, INDEPENDENT_SETS, COVERS)
}


def toolkit_for(problem: str) -> Toolkit[Any, Any]:
    return look_up(TOOLKITS, problem, "problem")
