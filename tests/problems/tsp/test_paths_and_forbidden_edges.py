import itertools

import networkx as nx
import numpy as np
import pytest
from support import euclidean_matrix

from nextpick import TSP, InputError, NoSolutionError, solve
from nextpick.problems.tsp import pipeline

LINE = [(x, 0) for x in (0, 1, 3, 6, 10)]
RECTANGLE = euclidean_matrix(np.array([(0, 0), (4, 0), (4, 3), (0, 3)]))


def forbidding(matrix, *edges):
    matrix = matrix.copy()
    for a, b in edges:
        matrix[a, b] = matrix[b, a] = np.inf
    return matrix


def brute_force(matrix, closed, start, end, fixed):
    directed, best = not np.array_equal(matrix, matrix.T), np.inf
    for order in itertools.permutations(range(len(matrix))):
        arcs = list(itertools.pairwise(order + order[:closed]))
        held = all((a, b) in arcs or (not directed and (b, a) in arcs) for a, b in fixed)
        if held and start in (None, order[0]) and end in (None, order[-1]):
            best = min(best, sum(matrix[arc] for arc in arcs))
    return best


@pytest.mark.parametrize("method", ["auto", "exact"])
@pytest.mark.parametrize(
    ("ends", "length"),
    [({"start": 1, "end": 3}, 15), ({"start": 1}, 11), ({"end": 1}, 11), ({}, 10)],
)
def test_paths_on_a_line(method, ends, length):
    assert solve(TSP(LINE, closed=False, **ends), method).objective == length


def test_a_closed_tour_begins_at_its_start():
    result = solve(TSP(LINE, start=3))
    assert (result.solution[0], result.objective) == (3, 20)


@pytest.mark.parametrize("method", ["auto", "exact"])
@pytest.mark.parametrize("seed", range(96))
def test_every_mix_of_features_is_optimal_or_truly_has_no_tour(method, seed):
    rng = np.random.default_rng(seed)
    size, closed, symmetric = 2 + seed % 6, bool(rng.random() < 0.4), rng.random() < 0.5
    matrix = rng.integers(-3, 30, (size, size)) * rng.choice([1, 0.37])
    matrix[rng.random((size, size)) < rng.choice([0, 0.2, 0.4])] = np.inf
    matrix = np.triu(matrix, 1) + np.triu(matrix, 1).T if symmetric else matrix
    start = 0 if rng.random() < 0.5 else None
    end = 1 if not closed and rng.random() < 0.5 else None
    fixed = [(3, 2)] if size > 3 and rng.random() < 0.5 else []
    instance = TSP(distances=matrix, closed=closed, start=start, end=end, fixed_edges=fixed)
    best = brute_force(instance.metric.table, closed, start, end, fixed)
    if best == np.inf:
        with pytest.raises(NoSolutionError, match="leave no tour"):
            solve(instance, method)
    else:
        assert solve(instance, method).objective == pytest.approx(best)


@pytest.mark.parametrize("ends", [{}, {"start": 7}, {"start": 7, "end": 2}])
def test_auto_finds_the_proved_path_through_points(rng, ends):
    instance = TSP(rng.random((70, 2)), closed=False, **ends)
    assert solve(instance).objective == pytest.approx(solve(instance, "exact").bound, rel=2e-3)


def test_a_path_survives_being_cut_into_regions(monkeypatch, rng):
    instance = TSP(rng.random((300, 2)), closed=False, start=5)
    whole = solve(instance)
    monkeypatch.setattr(pipeline, "REGION", 100)
    assert solve(instance).objective == pytest.approx(whole.objective, rel=0.03)


@pytest.mark.parametrize("method", ["greedy", "beam"])
def test_a_learned_method_takes_two_fixed_ends_and_refuses_a_free_one(method):
    assert solve(TSP(LINE, closed=False, start=1, end=3), method).objective == 15
    with pytest.raises(InputError, match="a path with a free end"):
        solve(TSP(LINE, closed=False, start=1), method)


def test_a_forbidden_side_is_avoided():
    assert solve(TSP(distances=forbidding(RECTANGLE, (0, 1)))).objective == 16


@pytest.mark.parametrize(
    ("edges", "cause"),
    [
        ([(2, 0), (2, 1), (2, 3)], "city 'c' is cut off"),
        ([(2, 0), (2, 1)], "city 'c' has only one"),
    ],
)
def test_a_city_that_no_tour_can_reach_is_named(edges, cause):
    with pytest.raises(NoSolutionError, match=cause):
        solve(TSP(distances=forbidding(RECTANGLE, *edges), labels="abcd"))


def test_no_tour_is_told_apart_from_no_time():
    instance = TSP(distances=nx.to_numpy_array(nx.petersen_graph(), nonedge=np.inf))
    with pytest.raises(NoSolutionError, match="leave no tour"):
        solve(instance)
    with pytest.raises(NoSolutionError, match="found in time"):
        solve(instance, time_limit=0)


def test_a_warm_start_must_be_a_solution():
    with pytest.raises(InputError, match="forbidden edge from city 0 to city 1"):
        solve(TSP(distances=forbidding(RECTANGLE, (0, 1))), initial=range(4))
    with pytest.raises(InputError, match="must start at city 1"):
        solve(TSP(LINE, closed=False, start=1), initial=range(5))
    assert solve(TSP(LINE, closed=False), time_limit=0, initial=range(5)).objective == 10


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"end": 1}, "closed=False"),
        ({"closed": False, "start": 1, "end": 1}, "one city"),
        ({"start": 9}, "city 9"),
        ({"start": "a"}, "index"),
        ({"closed": False, "start": 1, "fixed_edges": [(0, 1), (1, 2)]}, "city 1 has more"),
        ({"closed": False, "start": 0, "end": 1, "fixed_edges": [(0, 1)]}, "loop"),
    ],
)
def test_impossible_ends_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        TSP(LINE, **options)
