"""A search's progress over time."""

from matplotlib.axes import Axes

from nextpick.core.result import Result, describe_gap
from nextpick.plots.pictures import new_axes


def plot_convergence(result: Result, axes: Axes | None = None) -> Axes:
    """Draw the best objective against time, with any bound as a dotted line.

    Args:
        result: What ``solve`` returned.
        axes: Where to draw; by default a new figure. Pass the same axes to compare results.
    """
    axes = axes or new_axes()
    seconds, objectives = zip(*result.trace, (result.seconds, result.objective), strict=True)
    [line] = axes.step(seconds, objectives, where="post")
    if result.bound is not None:
        axes.axhline(result.bound, linestyle=":", color=line.get_color())
    if result.bound is not None and (gap := describe_gap(result.objective, result.bound)):
        above = result.objective > result.bound
        axes.annotate(
            f"bound: {gap}",
            (0, result.bound),
            (4, 3 if above else -3),
            xycoords=axes.get_yaxis_transform(),
            textcoords="offset points",
            va="bottom" if above else "top",
            color=line.get_color(),
        )
    axes.set(xscale="log", xlabel="seconds", ylabel="objective")
    return axes
