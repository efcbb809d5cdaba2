"""The bound on any tour, and stopping at a wanted gap."""

import json

import numpy as np
import pytest
from scipy import sparse
from support import ISLANDS, cli, euclidean_matrix

import nextpick
from nextpick import MIS, TSP, InputError, solve, solve_many
from nextpick.core.budget import Budget
from nextpick.core.result import describe_gap
from nextpick.problems.costs import given
from nextpick.problems.costs.metrics import TAGS, distances
from nextpick.problems.tsp.bounds import pricing
from nextpick.problems.tsp.bounds.dendrogram import dendrogram_of
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.problems.tsp.bounds.one_tree import find_one_tree, new_one_tree
from nextpick.problems.tsp.generators import clustered

SIZE = 70


def points_for(metric, rng, size=SIZE):
    solid = metric.endswith("3d") or metric.startswith("xray")
    points = rng.integers(-1, 2, (size, 3)) * 0.7 + rng.uniform(-0.2, 0.2, (size, 3))
    return TSP((points * (89, 179, 50))[:, : 2 + solid], metric=metric)


def others(rng, size=SIZE):
    points = rng.random((size, 2))
    hills = euclidean_matrix(points) * rng.uniform(1, 1.2, (size, size))
    few = np.where((hills < 0.45) | np.eye(size, k=1, dtype=bool), hills, 0)
    return {
        "symmetric": {"distances": euclidean_matrix(points) - 3},
        "asymmetric": {"distances": hills},
        "sparse": {"distances": sparse.csr_array(few)},
        "sparse and symmetric": {"distances": sparse.csr_array(few + few.T)},
        "vectors": {"points": rng.random((size, 6))},
        "points": {"points": points},
    }


def least_alphas(instance, rng):
    """The pricer's, and those of brute force, for a poor tree under random potentials."""
    cities, metric = np.arange(SIZE), instance.metric
    costs = distances(metric, cities[:, None], cities)
    potentials = rng.random((SIZE, 1)).repeat(2, 1) * np.median(costs[costs < np.inf]) / 5
    tree = new_one_tree(EdgeSet(instance, metric._replace(cap=1e6), cities))
    find_one_tree(tree, potentials)
    dendrogram, barred = dendrogram_of(tree, potentials), potentials.copy()
    barred[0, 1] = np.inf
    prices = pricing.Pricer(metric, False).price(dendrogram, barred, cities[1:], Budget())
    alphas = np.zeros((SIZE, SIZE))
    for one, a in enumerate(dendrogram.order[:-1]):
        for other, b in enumerate(dendrogram.order[:-1]):
            heights = dendrogram.between[min(one, other) : max(one, other)]
            weight = costs[a, b] + potentials[a, 0] + potentials[b, 1]
            alphas[a, b] = weight - heights.max() if a != b else 0
    return prices.alphas, alphas.min(axis=1)


@pytest.mark.parametrize("kind", [*TAGS, "symmetric", "asymmetric", "sparse", "vectors"])
def test_pricing_finds_each_citys_least_alpha(rng, monkeypatch, kind):
    monkeypatch.setattr(given, "TABULATED_VECTORS", 0)
    instance = points_for(kind, rng) if kind in TAGS else TSP(**others(rng)[kind])
    found, least = least_alphas(instance, rng)
    assert found == pytest.approx(least)
    assert least.min() < 0


@pytest.mark.parametrize("metric", TAGS)
def test_the_bound_is_close_and_true_in_every_metric(rng, metric):
    instance = points_for(metric, rng, 40)
    optimum = solve(instance, "exact").objective
    assert 0.95 * optimum < solve(instance, "plain", gap=0).bound <= optimum


@pytest.mark.parametrize("kind", others(np.random.default_rng(0)))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"closed": False},
        {"closed": False, "start": 0, "end": 7},
        {"fixed_edges": [(0, 1), (1, 2), (20, 21)]},
    ],
)
def test_the_bound_is_close_and_true_for_any_cost_and_constraint(rng, monkeypatch, kind, options):
    monkeypatch.setattr(given, "TABULATED_VECTORS", 0)
    instance = TSP(**others(rng, 40)[kind], **options)
    optimum = solve(instance, "exact").objective
    assert optimum - 0.05 * abs(optimum) < solve(instance, gap=0).bound <= optimum


def test_auto_gives_a_bound_from_500_cities_and_the_same_tour_beside_it(rng):
    instance = clustered(500, rng)
    one, two = (solve(instance, threads=threads) for threads in (1, 2))
    assert 0 < one.gap == two.gap < 0.02
    assert one.solution.tolist() == two.solution.tolist()
    assert [["bound" in (stage.name for stage in each.stages)] for each in (one, two)] == [[1], [0]]
    assert solve(clustered(499, rng)).gap is None
    assert solve(instance, time_limit=0).gap is None


@pytest.mark.parametrize(("limit", "threads"), [(None, 1), (600, 1), (600, 2)])
def test_a_run_stops_at_the_wanted_gap(rng, limit, threads):
    result = solve(TSP(rng.random((800, 2))), time_limit=limit, threads=threads, gap=0.04)
    assert result.status == "finished"
    assert 0.008 < result.gap <= 0.04


def test_a_gap_out_of_reach_is_no_error_and_graphs_take_one_too(rng):
    assert solve(TSP(rng.random((200, 2))), gap=1e-6).gap > 1e-6
    graph = MIS(rng.integers(400, size=(3000, 2)), size=400)
    assert solve(graph, time_limit=600, gap=0.9).status == "finished"
    for gap in (1, -0.1, "1%", float("nan")):
        with pytest.raises(InputError, match="the gap must be a share"):
            solve(graph, gap=gap)


def test_exact_gives_a_bound_past_its_size_limit(rng):
    assert solve(TSP(rng.random((3001, 2))), "exact", 60, gap=0.05).gap <= 0.05


def test_a_journal_tells_gaps_apart(rng, tmp_path):
    instances = [TSP(rng.random((60, 2)))]
    gaps = [solve_many(instances, journal=tmp_path / "j", gap=gap)[0].gap for gap in (None, 0.3)]
    assert gaps[0] is None is not gaps[1]


@pytest.mark.parametrize(
    ("objective", "bound", "text"),
    [
        (100.791, 100, "at most 0.8% above the optimum"),
        (100.0123, 100, "at most 0.013% above the optimum"),
        (75.5, 100, "at most 25% below the optimum"),
        (-98.95, -100, "at most 1.1% above the optimum"),
        (5, 5, None),
        (1, 0, None),
        (1, -1, None),
    ],
)
def test_a_gap_is_rounded_up_in_words(objective, bound, text):
    assert describe_gap(objective, bound) == text


def test_the_command_the_progress_and_the_plot_show_the_gap():
    assert "% above the optimum" in cli("solve", ISLANDS, "--gap", "5%").stdout
    assert json.loads(cli("solve", ISLANDS, "--gap", "0.05", "--json").stdout)["gap"] <= 0.05
    assert "--gap must be like 1%" in cli("solve", ISLANDS, "--gap", "1").stderr
    reports = []
    result = solve(nextpick.read(ISLANDS), progress=reports.append, threads=1)
    assert reports[-1].bound <= result.bound
    [label] = nextpick.plot_convergence(result).texts
    assert label.get_text() == f"bound: {result.summary()['gap']}"
