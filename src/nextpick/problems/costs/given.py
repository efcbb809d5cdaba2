"""The costs that a user gives, in any form, as a metric."""

from typing import Any, NamedTuple

import numpy as np

from nextpick.problems.costs import metrics
from nextpick.problems.costs.adjacency import listed_edges
from nextpick.problems.costs.checks import checked_edges, checked_matrix, is_sparse
from nextpick.problems.costs.metrics import Metric
from nextpick.problems.costs.survey import Survey, is_nearly_symmetric, survey, survey_edges
from nextpick.runtime.arrays import Floats, Ints

# Up to this many vectors, all their distances are worked out at once. They take 128 MB.
TABULATED_VECTORS = 4000


class Costs(NamedTuple):
    metric: Metric
    """Where rounding has parted an edge's two entries, this has the lower for both."""
    symmetric: bool = True
    survey: Survey | None = None
    """Of a metric that is listed."""
    entries: Floats | None = None
    """The metric's table as the user gave it, if the user gave one."""


def of_points(metric: Metric) -> Costs:
    if metric.spatial or metric.size > TABULATED_VECTORS:
        return Costs(metric)
    matrix = metrics.tabulate(metric)
    return Costs(metrics.of_matrix(matrix), True, survey(matrix))


def of_distances(distances: Any) -> Costs:
    """From a square, condensed or sparse matrix, or from what ``to_record`` gives."""
    if isinstance(distances, dict):
        from scipy.sparse import coo_array

        ends, shape = (distances["tails"], distances["heads"]), (distances["size"],) * 2
        distances = coo_array((distances["costs"], ends), shape)
    if is_sparse(distances):
        size, tails, heads, costs = edges = checked_edges(distances)
        own, found = metrics.of_edges(*edges), survey_edges(*edges)
    else:
        own = metrics.of_matrix(checked_matrix(distances))
        found = survey(own.table)
    symmetric, evened = is_nearly_symmetric(own, found), own
    if symmetric and found.skew and own.tag == metrics.SPARSE:
        lower = np.minimum(costs, metrics.distances(own, heads, tails))
        evened = metrics.of_edges(size, tails, heads, lower)
    elif symmetric and found.skew:
        evened = metrics.of_matrix(np.minimum(own.table, own.table.T))
    return Costs(evened, symmetric, found, own.table)


def to_record(metric: Metric) -> Any:
    """A listed metric's costs as JSON values."""
    if metric.tag == metrics.MATRIX:
        return metric.table[np.ix_(metric.rows, metric.rows)].tolist()
    tails, heads, costs = (each.tolist() for each in listed_edges(metric.table, metric.rows))
    return {"size": metric.size, "tails": tails, "heads": heads, "costs": costs}


def in_order(metric: Metric, order: Ints) -> Any:
    """A listed metric's costs with its cities in another order, as ``of_distances`` takes them."""
    if metric.tag == metrics.MATRIX:
        return metric.table[np.ix_(order, order)]
    record, places = to_record(metric), np.argsort(order)
    return record | {ends: places[record[ends]] for ends in ("tails", "heads")}
