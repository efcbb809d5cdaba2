import itertools

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from support import euclidean_matrix, shortest_tour

from nextpick import TSP, InputError, solve
from nextpick.core.budget import Budget
from nextpick.core.form import as_it_is
from nextpick.core.run import Run
from nextpick.problems.tsp.bounds.branch_and_cut import prove
from nextpick.problems.tsp.bounds.relaxation import Relaxation
from nextpick.problems.tsp.bounds.separation import separate
from nextpick.problems.tsp.bounds.tour_graph import TourGraph


def proved_from_a_bad_tour(instance):
    """Without the search, which would hand the proof an optimum."""
    run = Run(as_it_is(instance), Budget())
    run.offer(solve(instance, "plain").solution)
    prove(run)
    return run.result()


def optimum_on_all_edges(matrix):
    pairs = np.column_stack(np.triu_indices(len(matrix), 1))
    rows = [LinearConstraint([(pairs == city).any(axis=1) for city in range(len(matrix))], 2, 2)]
    while True:
        costs = matrix[tuple(pairs.T)]
        found = milp(
            costs, constraints=rows, integrality=1, bounds=(0, 1), options={"mip_rel_gap": 0}
        )
        used = pairs[found.x > 0.5]
        count, labels = connected_components(coo_array((used[:, 0] + 1, used.T), matrix.shape))
        if count == 1:
            return found.fun
        for inside in labels == np.arange(count)[:, None]:
            rows.append(LinearConstraint(inside[pairs].all(axis=1), ub=inside.sum() - 1))


@pytest.mark.parametrize("seed", range(24))
def test_the_proof_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    size = 4 + seed % 6
    noise = rng.integers(-5, 20, (size, size)) if seed % 2 else rng.random((size, size)) * 1e-7
    matrix, fixed = noise + noise.T, [(0, 2), (2, 3)][: seed % 3]
    result = proved_from_a_bad_tour(TSP(distances=matrix, fixed_edges=fixed))
    assert result.status == "optimal"
    assert result.bound == pytest.approx(shortest_tour(matrix, fixed), rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(8))
def test_edges_beyond_the_neighbour_graph_are_priced_in(seed):
    rng = np.random.default_rng(seed)
    points = rng.random((3, 2)).repeat(15, axis=0) + rng.random((45, 2)) * (0.05 if seed % 2 else 1)
    matrix = euclidean_matrix(points)
    instance = TSP(distances=matrix) if seed % 2 else TSP(points)
    assert proved_from_a_bad_tour(instance).bound == pytest.approx(optimum_on_all_edges(matrix))


def test_a_blossom_is_broken_by_the_fractional_prism_and_by_no_tour():
    edges = np.array([(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (0, 3), (1, 4), (2, 5)])
    values = np.array([0.5] * 6 + [1] * 3)
    cut = separate(6, edges, values, Budget())[0]
    assert cut.sets[:, edges].all(axis=2).sum(axis=0) @ values == cut.limit + 0.5
    for tour in itertools.permutations(range(6)):
        assert cut.sets[:, np.c_[tour, np.roll(tour, 1)]].all(axis=2).sum() <= cut.limit


def test_at_the_time_limit_there_is_a_tour_and_a_true_bound(rng):
    instance = TSP(rng.random((800, 2)))
    result = solve(instance, "exact", time_limit=3)
    assert result.status == "time_limit"
    assert 0.8 * result.objective < result.bound < solve(instance).objective


def test_a_proof_past_the_limit_is_refused(rng):
    with pytest.raises(InputError, match="limit of 3,000"):
        solve(TSP(rng.random((3001, 2))), "exact")


def test_a_relaxation_that_had_no_time_for_its_edges_takes_cuts(rng):
    instance = TSP(rng.random((9, 2)))
    relaxation = Relaxation(TourGraph(instance.metric, instance.fixed_edges, False), 1.0, Budget(0))
    relaxation.add_edges(np.array([[0, 1]]))
    relaxation.add_cuts([])
    assert not len(relaxation.edges)
