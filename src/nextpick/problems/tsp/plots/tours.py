"""Drawing a tour, or a heatmap of edges, over the cities."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from nextpick.core.errors import InputError
from nextpick.core.problem import Problem
from nextpick.core.result import Result
from nextpick.core.settings import require
from nextpick.plots.pictures import label_if_few, line_width, new_axes
from nextpick.problems.tsp.formats.itinerary import in_kilometres
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.plots.maps import Map
from nextpick.runtime.arrays import Floats, Ints

MARKED_CITIES = 5000
FAINTEST_EDGE = 0.02


def plot_tour(instance: Problem, result: Result, axes: Axes | None = None) -> Axes:
    """Draw a tour to scale, on a map for places. A small instance shows its cities' names.

    Args:
        instance: A TSP with coordinates.
        result: What ``solve`` returned for it.
        axes: Where to draw; by default a new figure.
    """
    tsp, axes = drawable(instance), axes or new_axes()
    places, chart = _draw_cities(tsp, axes)
    order = np.append(result.solution, result.solution[: int(tsp.closed)])
    route = places[order] if chart is None else chart.route(order)
    axes.plot(*route.T, linewidth=line_width(tsp), zorder=1)
    axes.plot(*places[order[:1]].T, "o", color="tab:red", markersize=7)
    unit = " km" * in_kilometres(tsp)
    axes.set_title(f"{tsp.size:,} cities, length {result.objective:,.9g}{unit}")
    return axes


def draw_heatmap(instance: TSP, edges: Ints, probabilities: Floats, axes: Axes) -> None:
    """Shade each edge by its probability, with the likeliest on top."""
    real = (edges < instance.size).all(axis=1)  # A path's standard form has a dummy city.
    shown = np.flatnonzero((probabilities > FAINTEST_EDGE) & real)[::-1]
    places, _ = _draw_cities(instance, axes)
    lines = LineCollection(
        list(places[edges[shown]]), array=probabilities[shown], cmap="Reds", clim=(0, 1), zorder=0
    )
    lines.set_linewidth(1.5 * line_width(instance))
    axes.figure.colorbar(axes.add_collection(lines), label="probability", shrink=0.6)


def drawable(instance: Problem) -> TSP:
    """The instance itself, unless it has no cities with coordinates."""
    if not isinstance(instance, TSP) or instance.points is None or not instance.size:
        raise InputError("only a TSP with coordinates can be drawn")
    return instance


def check_heatmap(instance: TSP) -> None:
    require(instance.size > 3, "a heatmap needs at least four cities")


def _draw_cities(instance: TSP, axes: Axes) -> tuple[Floats, Map | None]:
    """Return each city's position on the axes, and the map if they are places on the globe."""
    assert instance.points is not None
    chart = Map(instance.degrees()) if instance.on_globe else None
    places = _in_plane(instance.points) if chart is None else chart.places
    if instance.size <= MARKED_CITIES:
        axes.plot(*places.T, "ko", markersize=2 * line_width(instance), markeredgewidth=0)
    label_if_few(axes, instance, places)
    if chart is not None:
        chart.draw_grid(axes)
    axes.set_aspect("equal", adjustable="box" if np.ptp(places, axis=0).all() else "datalim")
    return places, chart


def _in_plane(points: Floats) -> Floats:
    """Return x and y or, for more than three dimensions, the first two principal components."""
    if points.shape[1] <= 3:
        return np.pad(points, ((0, 0), (0, 1)))[:, :2]
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
