"""A tour or strokes as plain SVG for a plotter: lines in drawing order, and nothing else."""

import numpy as np

from nextpick.core.result import Result
from nextpick.problems.tsp.formats.strokes import Strokes
from nextpick.problems.tsp.instance import TSP

# As shares of the drawing's longer side.
MARGIN, LINE_WIDTH = 0.01, 0.001


def format_svg(instance: TSP, result: Result, name: str) -> str:
    """Strokes keep their coordinates. A tour is mirrored, since SVG's y-axis points down."""
    assert instance.points is not None
    points = instance.points
    if isinstance(instance, Strokes):
        lines = points[instance.in_order(result.solution)]
    else:
        if instance.on_globe:
            from nextpick.problems.tsp.plots.maps import Map

            points = Map(instance.degrees()).places
        points = points * (1, -1) + (0, points[:, 1].min() + points[:, 1].max())
        lines = points[np.append(result.solution, result.solution[: int(instance.closed)])][None]
    side = float(np.ptp(points, axis=0).max()) or 1.0
    box = [*(points.min(axis=0) - MARGIN * side), *(np.ptp(points, axis=0) + 2 * MARGIN * side)]
    listed = (" ".join(f"{x:.12g},{y:.12g}" for x, y in line) for line in lines.tolist())
    polylines = "".join(f'<polyline points="{each}"/>\n' for each in listed)
    view = " ".join(f"{number:.12g}" for number in box)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">\n'
        f'<g fill="none" stroke="black" stroke-width="{LINE_WIDTH * side:.3g}" '
        f'stroke-linecap="round" stroke-linejoin="round">\n{polylines}</g>\n</svg>\n'
    )
