"""The assignment problem, the Held-Karp ascent, and the asymmetric search that rests on them."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import minimum_spanning_tree
from support import euclidean_matrix

from nextpick import TSP, NoSolutionError, solve
from nextpick.core.budget import Budget
from nextpick.problems.tsp import recombination
from nextpick.problems.tsp.bounds.ascent import ascend, step_sizes
from nextpick.problems.tsp.bounds.assignment import assign
from nextpick.problems.tsp.bounds.dendrogram import dendrogram_of
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.problems.tsp.bounds.one_tree import find_one_tree, new_one_tree
from nextpick.problems.tsp.construction.patching import patched_tour
from nextpick.problems.tsp.construction.truncated_search import truncated_search


def costs_of(kind, size, rng):
    points = rng.random((size, 2))
    ends = rng.integers(0, 100, (size, 8)).cumsum(axis=1)
    return {
        "random": rng.random((size, size)),
        "ties": rng.integers(4, size=(size, size)) * 1.0,
        "negative": rng.standard_normal((size, size)) - 1e3,
        "hills": euclidean_matrix(points) * rng.uniform(1, 1.3, (size, size)),
        "flow shop": (ends[:, None] - np.c_[np.zeros(size), ends[:, :-1]]).max(axis=2),
    }[kind]


def assigned(costs, **options):
    instance = TSP(distances=costs, **options)
    edges = EdgeSet(instance, instance.metric, np.arange(len(costs)))
    return instance, edges, assign(edges, instance.metric, Budget())


def complete(instance):
    edges = EdgeSet(instance, instance.metric, np.arange(instance.size))
    edges.add_lists(np.tile(np.arange(instance.size), (instance.size, 1)))
    return edges


@pytest.mark.parametrize("kind", ["random", "ties", "negative", "hills", "flow shop"])
def test_the_assignment_is_scipys_and_its_bound_is_just_below(rng, kind):
    costs = costs_of(kind, 90, rng)
    instance, edges, assignment = assigned(costs)
    np.fill_diagonal(costs, np.inf)
    least = costs[linear_sum_assignment(costs)].sum()
    assert costs[np.arange(90), assignment.successors].sum() == pytest.approx(least, rel=1e-12)
    assert least - 1e-9 * max(abs(least), 1) < assignment.bound <= least
    instance.check(patched_tour(edges, assignment.successors))


def test_fixed_edges_are_assigned_and_raise_the_bound(rng):
    costs, fixed = costs_of("random", 40, rng), [(3, 4), (4, 5), (20, 21)]
    instance, edges, assignment = assigned(costs, fixed_edges=fixed)
    assert [assignment.successors[tail] for tail, _ in fixed] == [4, 5, 21]
    assert assigned(costs)[2].bound < assignment.bound <= solve(instance, "exact").objective
    instance.check(truncated_search(edges, assignment, np.inf, Budget()))


def test_the_truncated_search_finds_the_optimum_where_the_bound_is_close(rng):
    instance, _, assignment = assigned(costs_of("random", 70, rng))
    tour = truncated_search(complete(instance), assignment, np.inf, Budget())
    assert instance.objective(tour) == pytest.approx(solve(instance, "exact").objective)


def test_the_one_tree_is_least_and_its_dendrogram_gives_each_paths_heaviest_edge(rng):
    costs, potentials = euclidean_matrix(rng.random((30, 2))), rng.random((30, 1)).repeat(2, 1)
    tree = new_one_tree(complete(TSP(distances=costs)))
    find_one_tree(tree, potentials)
    weights = costs + potentials[:, :1] + potentials[:, 0]
    np.fill_diagonal(weights, 0)
    least = minimum_spanning_tree(weights[1:, 1:]).sum() + np.sort(weights[0, 1:])[:2].sum()
    assert weights[tuple(tree.ends[tree.chosen].T)].sum() == pytest.approx(least)

    heaviest = weights[1:, 1:]
    for by in range(29):
        heaviest = np.minimum(heaviest, np.maximum(heaviest[:, by, None], heaviest[by]))
    _, _, order, between = dendrogram_of(tree, potentials)
    for last in range(6, 29):
        assert between[5:last].max() == pytest.approx(heaviest[order[5] - 1, order[last] - 1])


@pytest.mark.parametrize("symmetric", [True, False])
def test_the_ascent_nears_the_optimum_even_on_clusters(rng, symmetric):
    points = rng.integers(3, size=(60, 2)) * 30 + rng.random((60, 2))
    costs = euclidean_matrix(points) + (not symmetric) * rng.random((60, 60)) / 5
    instance = TSP(distances=costs)
    tree = new_one_tree(complete(instance))
    potentials = ascend(tree, np.zeros((60, 2)), np.full(60, 0.3), step_sizes(600), Budget())
    tails, heads = tree.ends[tree.chosen].T
    weights = costs[tails, heads] + potentials[tails, 0] + potentials[heads, 1]
    assert 0.95 < (weights.sum() - potentials.sum()) / solve(instance).objective <= 1 + 1e-12


@pytest.mark.parametrize("kind", ["random", "ties", "hills", "flow shop"])
@pytest.mark.parametrize(
    "options",
    [{}, {"closed": False}, {"closed": False, "start": 3, "fixed_edges": [(9, 2), (2, 7)]}],
)
def test_auto_finds_the_optimum(rng, kind, options):
    instance = TSP(distances=costs_of(kind, 45, rng), **options)
    result, proved = solve(instance), solve(instance, "exact")
    assert result.bound <= proved.objective == pytest.approx(result.objective)


def test_a_tour_that_meets_the_assignments_bound_is_optimal_with_no_proof(rng):
    result = solve(TSP(distances=costs_of("ties", 300, rng)))
    assert (result.objective, result.status) == (0, "optimal")
    assert result.stages[-1].name == "assignment"


def test_a_tour_is_found_among_few_allowed_edges(rng):
    allowed, order = rng.random((400, 400)) < 1.5 / 400, rng.permutation(400)
    allowed[order, np.roll(order, -1)] = True
    result = solve(TSP(distances=np.where(allowed, rng.random((400, 400)), np.inf)))
    assert allowed[result.solution, np.roll(result.solution, -1)].all()


def test_two_cities_that_need_one_successor_are_proved_to_leave_no_tour(rng):
    costs = costs_of("random", 300, rng)
    costs[[5, 6]] = np.inf
    costs[[5, 6], 7] = 1
    with pytest.raises(NoSolutionError, match="leave no tour"):
        solve(TSP(distances=costs))


def test_threads_find_the_same_asymmetric_tour(rng, monkeypatch):
    monkeypatch.setattr(recombination, "THREADED_SIZE", 50)
    instance = TSP(distances=costs_of("hills", 150, rng))
    one, three = (solve(instance, threads=threads) for threads in (1, 3))
    assert one.solution.tolist() == three.solution.tolist()
