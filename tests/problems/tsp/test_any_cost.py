"""Vectors, condensed and sparse matrices, and tours over a graph."""

import json
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from support import shortest_tour, tour_length

from nextpick import TSP, InputError, NoSolutionError, solve, solve_many
from nextpick.problems.costs import given
from nextpick.problems.tsp import pipeline

SCIPY = {"euclidean": "euclidean", "manhattan": "cityblock", "chebyshev": "chebyshev"}
SCIPY |= {"cosine": "cosine"}


@pytest.mark.parametrize("tabulated", [0, 100])
@pytest.mark.parametrize("axes", [1, 2, 3, 4, 37])
@pytest.mark.parametrize("metric", SCIPY)
def test_vectors_have_scipys_distances_and_their_optimum(rng, monkeypatch, metric, axes, tabulated):
    monkeypatch.setattr(given, "TABULATED_VECTORS", tabulated)
    points = rng.standard_normal((8, axes))
    best = shortest_tour(cdist(points, points, SCIPY[metric]))
    for method in ("auto", "exact"):
        assert solve(TSP(points, metric=metric), method).objective == pytest.approx(best)


@pytest.mark.parametrize("options", [{}, {"closed": False, "start": 5, "fixed_edges": [(1, 2)]}])
def test_many_vectors_need_no_matrix_and_come_close_to_it(rng, monkeypatch, options):
    points = rng.standard_normal((6, 16))[rng.integers(6, size=400)] + rng.random((400, 16))
    by_matrix = solve(TSP(points, **options))
    monkeypatch.setattr(given, "TABULATED_VECTORS", 10)
    instance = TSP(points, **options)
    result = solve(instance)
    assert instance.metric.table.shape == (400, 16)
    assert result.bound is None  # The nearest neighbours alone prove nothing.
    assert result.objective < 1.002 * by_matrix.objective
    monkeypatch.setattr(pipeline, "MOST_COUNTED_CITIES", 100)
    assert solve(instance).objective < 1.01 * by_matrix.objective
    assert solve(instance, time_limit=0).objective > result.objective


def test_cosine_keeps_its_digits_at_any_scale_and_refuses_a_zero_vector():
    points = np.array([[1e-200, 0, 0, 0], [1e100, 1e91, 0, 0]])
    assert TSP(points, metric="cosine").legs(np.arange(2)) == pytest.approx([5e-19] * 2, abs=1e-24)
    with pytest.raises(InputError, match="city 'b', in row 1, is a zero vector"):
        TSP([[1, 2], [0, 0]], metric="cosine", labels="ab")


def test_condensed_distances_are_their_square_matrix(rng):
    points = rng.random((8, 5))
    result = solve(TSP(distances=pdist(points)))
    assert result.objective == pytest.approx(shortest_tour(cdist(points, points)))
    with pytest.raises(InputError, match="11 condensed distances fit no number of cities: 5 have"):
        TSP(distances=np.ones(11))


def planted(size, edges, symmetric, rng):
    order = rng.permutation(size)
    tails, heads = np.c_[[order, np.roll(order, -1)], rng.integers(size, size=(2, edges))]
    matrix = sparse.csr_array((rng.integers(1, 99, len(tails)) * 1.0, (tails, heads)), (size,) * 2)
    return matrix + matrix.T if symmetric else matrix


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("size", [3, 9, 140])
def test_a_sparse_matrix_is_the_full_one_with_inf(rng, size, symmetric, closed):
    matrix = planted(size, 3 * size, symmetric, rng)
    instance = TSP(distances=matrix, closed=closed)
    full = TSP(distances=np.where(matrix.toarray() > 0, matrix.toarray(), np.inf), closed=closed)
    assert (instance.symmetric, instance.survey) == (full.symmetric, full.survey)
    best = solve(full, "exact").objective
    assert solve(instance, "exact").objective == best <= solve(instance).objective < 1.01 * best
    again = TSP.from_record(json.loads(json.dumps(instance.to_record())))
    assert np.array_equal(again.metric.table, instance.metric.table)


@pytest.mark.parametrize("layout", ["coo", "csr", "csc"])
def test_a_stored_zero_is_an_edge_and_the_matrix_is_left_alone(layout):
    ring = sparse.coo_array(([0.0, 2, 3, 9, np.inf], ([0, 1, 2, 1, 1], [1, 2, 0, 1, 0])))
    matrix = ring.asformat(layout)
    assert solve(TSP(distances=matrix)).objective == 5
    assert matrix.nnz == 5


def test_sparse_faults_are_named():
    with pytest.raises(InputError, match="row 1, column 0 is nan"):
        TSP(distances=sparse.csr_array([[0, 1], [np.nan, 0]]))
    with pytest.raises(InputError, match="square"):
        TSP(distances=sparse.csr_array(np.ones((2, 3))))
    with pytest.raises(InputError, match="pass it as distances"):
        TSP(sparse.csr_array(np.ones((2, 3))))
    with pytest.raises(NoSolutionError, match="city 'a' is cut off"):
        solve(TSP(distances=sparse.csr_array(np.triu(np.ones((3, 3)))), labels="abc"))


def test_a_large_sparse_matrix_is_never_made_full():
    cities = np.arange(60_000)
    ring = sparse.csr_array((np.ones(60_000), (cities * 7 % 60_000, (cities + 1) * 7 % 60_000)))
    result = solve(TSP(distances=ring))
    assert (result.objective, result.status) == (60_000, "optimal")


def streets(rng, directed):
    graph = nx.grid_2d_graph(6, 6)
    graph = graph.to_directed() if directed else graph
    for _, _, facts in graph.edges(data=True):
        facts["minutes"] = int(rng.integers(9))
    return graph


@pytest.mark.parametrize("directed", [False, True])
def test_a_tour_over_a_graph_takes_shortest_paths_and_gives_its_walk(rng, directed):
    graph, stops = streets(rng, directed), [(5, 5), (0, 0), (2, 3), (0, 5), (4, 1), (3, 3)]
    costs = dict(nx.all_pairs_dijkstra_path_length(graph, weight="minutes"))
    matrix = np.array([[costs[a][b] for b in stops] for a in stops])
    result = solve(TSP.over_graph(graph, stops, "minutes"))
    assert result.objective == shortest_tour(matrix) == tour_length(matrix, result.solution)
    assert result.walk[0] == result.walk[-1] == result.labels[0] == (5, 5)
    assert nx.path_weight(graph, result.walk, "minutes") == result.objective
    passed = iter(result.walk)
    assert all(stop in passed for stop in result.labels)

    path = solve(TSP.over_graph(graph, stops, "minutes", closed=False, start=(0, 5), end=(2, 3)))
    assert (path.walk[0], path.walk[-1]) == ((0, 5), (2, 3))
    assert nx.path_weight(graph, path.walk, "minutes") == path.objective


def test_a_sparse_graph_a_multigraph_and_a_bare_graph():
    star = sparse.csr_array([[0, 1, 2], [3, 0, 0], [4, 0, 0]])
    assert solve(TSP.over_graph(star, [1, 2])).walk == [1, 0, 2, 0, 1]
    twice = nx.MultiGraph([("a", "b", {"weight": 5}), ("b", "a", {"weight": 2})])
    assert solve(TSP.over_graph(twice)).objective == 4
    result = solve(TSP.over_graph(nx.path_graph(5)))
    assert (result.objective, {abs(a - b) for a, b in pairwise(result.walk)}) == (8, {1})
    assert solve(TSP.over_graph(twice, ["b"])).walk == ["b"]
    assert solve(TSP([[0, 0]])).walk is None


@pytest.mark.parametrize(
    ("edges", "stops", "message"),
    [
        ([("a", "b"), ("b", "c"), ("d", "e")], "abcd", "no path joins stop 'd' to stop 'a'"),
        ([("a", "b")], "az", "the stop 'z' is not a node"),
        ([("a", "b")], "aba", "the stop 'a' is listed twice"),
        ([("a", "b", {"weight": -1})], "ab", "from 'a' to 'b' costs -1"),
        ([("a", "b", {"length": 1})], "ab", r"has no 'weight' among its attributes \['length'\]"),
    ],
)
def test_graph_faults_are_named(edges, stops, message):
    with pytest.raises(InputError, match=message):
        TSP.over_graph(nx.Graph(edges), list(stops))


def test_a_walk_comes_back_from_workers_and_from_a_journal(rng, tmp_path):
    instances = [TSP.over_graph(streets(rng, True), [(0, 0), (5, 2)], "minutes") for _ in range(2)]
    for _ in range(2):
        results = solve_many(instances, journal=tmp_path / "journal")
        assert [each.walk for each in results] == [solve(each).walk for each in instances]
