"""Every TSP as a closed tour with finite costs. A matrix is shared, never copied.

A path is a tour through one more city, the hub, which is at no distance from any other.
A forbidden edge costs more than any tour that avoids all such edges.
"""

import copy
from dataclasses import replace

import numpy as np

from nextpick.core.errors import NoSolutionError
from nextpick.core.form import StandardForm, as_it_is
from nextpick.problems.costs.metrics import distances
from nextpick.problems.costs.survey import Survey
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Ints

NO_TOUR = "the forbidden edges leave no tour"
NONE_FOUND = (
    "no tour that avoids the forbidden edges was found in time, though one may exist; "
    "allow more time, or let the method exact decide"
)


def standard_form(original: TSP) -> StandardForm[TSP]:
    form, survey = as_it_is(original), original.survey
    if survey is not None and survey.forbids:
        _check_reachable(original, survey)
        instance = copy.copy(original)
        instance.metric = original.metric._replace(cap=survey.forbidden.cost)
        form = StandardForm(
            original,
            instance,
            ceiling=survey.forbidden.ceiling,
            none_exists=NO_TOUR,
            none_found=NONE_FOUND,
        )
    return form if original.closed or original.size < 2 else _through_hub(form)


def _through_hub(form: StandardForm[TSP]) -> StandardForm[TSP]:
    path, hub = form.instance, form.instance.size
    table, outermost = path.metric.table, 0
    # The hub's place only decides where the first tour is opened: a far one is a good guess.
    if not path.metric.listed:
        outermost = int(np.abs(table - table.mean(axis=0)).sum(axis=1).argmax())
    beside = next(city for city in (path.start, path.end, outermost) if city is not None)
    tour = copy.copy(path)
    vars(tour).pop("geometry", None)
    tour.metric = path.metric.select(np.append(np.arange(hub), beside))._replace(hub=hub)
    tour.size, tour.labels = hub + 1, range(hub + 1)
    tour.fixed_edges = path.fixed_edges_via(hub)
    tour.closed, tour.start, tour.end = True, None, None

    def lift(solution: Ints) -> Ints:
        cities = np.roll(solution, -int(solution.argmax()))[1:]
        backwards = cities[-1] == path.start or cities[0] == path.end
        return cities[::-1] if backwards else cities

    return replace(form, instance=tour, lower=lambda cities: np.append(cities, hub), lift=lift)


def _check_reachable(instance: TSP, survey: Survey) -> None:
    """Refuse what plainly has no tour. Subtler cases are left to the search and the proof."""

    def refuse(cause: str) -> NoSolutionError:
        return NoSolutionError(f"{NO_TOUR}: {cause}")

    fixed = instance.fixed_edges
    for a, b in fixed[np.isinf(distances(instance.metric, *fixed.T))]:
        raise refuse(f"the fixed edge {instance.name_of_edge(a, b)} is one of them")
    match survey.tour_obstacle if instance.closed else survey.path_obstacle:
        case (city, other):
            raise refuse(f"{instance.name_of(city)} is cut off from {instance.name_of(other)}")
        case (city,):
            raise refuse(f"{instance.name_of(city)} has only one neighbour")
