"""Every TSP as a closed tour with finite costs.

A path is a tour through one more city, the hub, which is at no distance from any other.
A forbidden edge costs more than any tour that avoids all such edges.
"""

import copy
from dataclasses import replace

import numpy as np

from nextpick.core.arrays import Bools, Ints
from nextpick.core.errors import NoSolutionError
from nextpick.core.form import StandardForm, as_it_is
from nextpick.tsp.instance import TSP
from nextpick.tsp.metrics import MATRIX, Metric


def standard_form(original: TSP) -> StandardForm[TSP]:
    form = as_it_is(original)
    if original.metric.tag == MATRIX and not (allowed := np.isfinite(original.metric.table)).all():
        _check_reachable(original, allowed)
        form = _with_penalties(original, allowed)
    return form if original.closed or original.size < 2 else _through_hub(form)


def _with_penalties(original: TSP, allowed: Bools) -> StandardForm[TSP]:
    table = original.metric.table
    lowest, highest = table.min(), table.max(where=allowed, initial=0)
    spread = float(highest - lowest) or 1.0
    instance = copy.copy(original)
    instance.metric = Metric(MATRIX, np.where(allowed, table, (original.size + 1) * spread))
    return StandardForm(original, instance, ceiling=original.size * float(highest) + spread / 2)


def _through_hub(form: StandardForm[TSP]) -> StandardForm[TSP]:
    path, hub = form.instance, form.instance.size
    tag, table, _ = path.metric
    # The hub's row only decides where the first tour is opened: a far place is a good guess.
    if tag == MATRIX:
        table = np.pad(table, (0, 1), constant_values=table.max())
    else:
        outermost = int(np.abs(table - table.mean(axis=0)).sum(axis=1).argmax())
        beside = next(city for city in (path.start, path.end, outermost) if city is not None)
        table = np.vstack([table, table[beside]])
    tour = copy.copy(path)
    vars(tour).pop("geometry", None)
    tour.metric, tour.size, tour.labels = Metric(tag, table, hub), hub + 1, range(hub + 1)
    tour.fixed_edges = path.fixed_edges_via(hub)
    tour.closed, tour.start, tour.end = True, None, None

    def lift(solution: Ints) -> Ints:
        cities = np.roll(solution, -solution.argmax())[1:]
        backwards = cities[-1] == path.start or cities[0] == path.end
        return cities[::-1] if backwards else cities

    return replace(form, instance=tour, lower=lambda cities: np.append(cities, hub), lift=lift)


def _check_reachable(instance: TSP, allowed: Bools) -> None:
    """Refuse what plainly has no tour. Subtler cases are left to the search and the proof."""
    from scipy.sparse.csgraph import connected_components

    def refuse(cause: str) -> NoSolutionError:
        return NoSolutionError(f"the forbidden edges leave no tour: {cause}")

    for a, b in instance.fixed_edges[~allowed[tuple(instance.fixed_edges.T)]]:
        raise refuse(f"the fixed edge {instance.name_of_edge(a, b)} is one of them")
    count, parts = connected_components(allowed, connection="strong" if instance.closed else "weak")
    if count > 1:
        city = (parts == np.bincount(parts).argmin()).argmax()
        other = (parts != parts[city]).argmax()
        raise refuse(f"{instance.name_of(city)} is cut off from {instance.name_of(other)}")
    if instance.closed and instance.size > 2:
        for city in np.flatnonzero((allowed | allowed.T).sum(axis=1) < 3):  # It counts itself.
            raise refuse(f"{instance.name_of(city)} has only one neighbour")
