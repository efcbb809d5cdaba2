"""Every method on every metric, against distances written out here once more."""

import math

import numpy as np
import pytest
from scipy.spatial import distance
from support import shortest_tour, tour_length

from nextpick import TSP, InputError, solve
from nextpick.core.registry import METHODS
from nextpick.problems.costs.metrics import TAGS


def nearest(value):
    return int(value + 0.5)


def haversine(a, b):
    (lat, lon), (other_lat, other_lon) = np.radians(a), np.radians(b)
    across = math.cos(lat) * math.cos(other_lat) * math.sin((lon - other_lon) / 2) ** 2
    return 2 * 6371 * math.asin(math.sqrt(math.sin((lat - other_lat) / 2) ** 2 + across))


def geo(a, b):
    a, b = ([(int(x) + (x - int(x)) / 0.6) * 3.141592 / math.pi for x in each] for each in (a, b))
    return int(haversine(a, b) * 6378.388 / 6371 + 1)


def xray(a, b, speeds):
    turn, *others = np.abs(a - b)
    return nearest(100 * max(np.array([min(turn, 360 - turn), *others]) / speeds))


DISTANCES = {
    "euclidean": math.dist,
    "manhattan": distance.cityblock,
    "chebyshev": distance.chebyshev,
    "cosine": distance.cosine,
    "haversine": haversine,
    "geo": geo,
    "ceil_2d": lambda a, b: math.ceil(math.dist(a, b)),
    "att": lambda a, b: math.ceil(math.dist(a, b) / math.sqrt(10)),
    "xray1": lambda a, b: xray(a, b, (1, 1, 1)),
    "xray2": lambda a, b: xray(a, b, (1.25, 1.5, 1.15)),
    **dict.fromkeys(("euc_2d", "euc_3d"), lambda a, b: nearest(math.dist(a, b))),
    **dict.fromkeys(("man_2d", "man_3d"), lambda a, b: nearest(np.abs(a - b).sum())),
    **dict.fromkeys(("max_2d", "max_3d"), lambda a, b: nearest(np.abs(a - b).max())),
}


@pytest.mark.parametrize("metric", TAGS)
@pytest.mark.parametrize("method", METHODS.shipped)
@pytest.mark.parametrize("size", [5, 8, 40])
def test_feasible_with_a_true_objective_and_optimal_when_tiny(metric, method, size):
    solid = metric.endswith("3d") or metric.startswith("xray")
    points = np.random.default_rng(size).uniform(-1, 1, (size, 3)) * (89, 179, 50)
    instance = TSP(points[:, : 2 + solid], metric=metric)
    if solid and method in ("greedy", "beam", "rebuild", "mslc"):
        with pytest.raises(InputError, match="three dimensions"):
            solve(instance, method)
        return
    result = solve(instance, method)
    matrix = np.array([[DISTANCES[metric](a, b) for b in instance.points] for a in instance.points])
    assert sorted(result.solution) == list(range(size))
    assert result.objective == pytest.approx(tour_length(matrix, result.solution))
    if size < 10 and method in ("auto", "exact"):
        assert result.objective == pytest.approx(shortest_tour(matrix))


@pytest.mark.parametrize("method", METHODS.shipped)
@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e12, 0), (1, 1e6), (37, -5)])
def test_units_and_position_do_not_change_the_quality(rng, method, scale, shift):
    points = rng.random((45, 2))
    moved = solve(TSP(scale * points + shift), method).objective / abs(scale)
    assert moved == pytest.approx(solve(TSP(points), method).objective, rel=1e-6)
