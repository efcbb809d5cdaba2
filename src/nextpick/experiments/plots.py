"""Pictures of solutions."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nextpick.core.errors import InputError
from nextpick.core.files import replacing
from nextpick.core.problem import Problem
from nextpick.core.result import Result
from nextpick.tsp.instance import TSP


def check_plottable(instance: Problem, path: Path) -> None:
    """Refuse before the search what ``plot_tour`` would refuse after it."""
    if not isinstance(instance, TSP) or instance.points is None:
        raise InputError("only a TSP with coordinates can be plotted")
    if path.suffix.lower()[1:] not in ("png", "svg", "pdf", "jpg", "jpeg"):
        raise InputError(f"cannot plot to {path}: end its name in .png, .svg, .pdf or .jpg")


def plot_tour(instance: Problem, result: Result, title: str, path: Path) -> None:
    assert isinstance(instance, TSP)
    assert instance.points is not None
    points = instance.points[np.append(result.solution, result.solution[:1])]
    on_globe = instance.metric_name in ("geo", "haversine")
    x, y = (points[:, 1], points[:, 0]) if on_globe else (points[:, 0], points[:, 1])
    figure = Figure(figsize=(8, 8), layout="constrained")
    axes = figure.subplots()
    stroke = min(1.5, 40 / np.sqrt(instance.size + 1))
    marker = "o" if instance.size <= 5000 else ""
    axes.plot(x, y, linewidth=stroke, marker=marker, markersize=2 * stroke, mfc="k", mew=0)
    axes.set_aspect("equal")
    axes.set_title(f"{title}: length {result.objective:,.10g}", parse_math=False)
    save_figure(figure, path)


def save_figure(figure: Figure, path: Path) -> None:
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix.lower()[1:], dpi=110, bbox_inches="tight")
