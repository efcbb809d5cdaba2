"""Writing a solution to a file."""

from pathlib import Path

from nextpick.core.files import write_text
from nextpick.core.problem import Problem
from nextpick.core.result import Result
from nextpick.formats import tsplib
from nextpick.tsp.instance import TSP


def write_solution(path: Path, instance: Problem, result: Result) -> None:
    """A TSPLIB tour, or the chosen vertices, one a line."""
    if isinstance(instance, TSP):
        write_text(path, tsplib.format_tour(path.name, instance, result))
    else:
        write_text(path, "".join(f"{label}\n" for label in result.labels))
