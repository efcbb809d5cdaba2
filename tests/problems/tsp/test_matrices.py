"""Matrices with huge costs, with rounding errors, and of a size that must not be copied."""

import tracemalloc

import numpy as np
import pytest
from support import euclidean_matrix, tour_length

from nextpick import TSP, solve
from nextpick.problems.tsp import candidates

HUGE = [1e9, 1e18, 2**63 - 1]


def planted(size, arcs, rng):
    """Which edges exist: so many random ones a city, and those of one tour."""
    allowed, order = rng.random((size, size)) < arcs / size, rng.permutation(size)
    allowed[order, np.roll(order, -1)] = True
    return allowed


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("huge", HUGE)
def test_a_huge_cost_gives_the_tour_that_inf_would_and_a_true_trace(rng, huge, symmetric, closed):
    allowed, costs = planted(130, 8, rng), rng.integers(1, 100, (130, 130)) * 1.0
    if symmetric:
        allowed, costs = allowed | allowed.T, costs + costs.T
    forbidding, result = (
        solve(TSP(distances=np.where(allowed, costs, each), closed=closed))
        for each in (np.inf, huge)
    )
    assert result.solution.tolist() == forbidding.solution.tolist()
    lengths = [length for _, length in result.trace]
    assert lengths == sorted(set(lengths), reverse=True)
    assert lengths[-1] == result.objective == forbidding.objective


def test_several_huge_costs_together_are_all_avoided(rng):
    allowed, costs = planted(130, 8, rng), rng.integers(1, 100, (130, 130))
    forbidding, result = (
        solve(TSP(distances=np.where(allowed, costs, each)))
        for each in (np.inf, rng.choice([*HUGE, np.inf], costs.shape))
    )
    assert result.objective == pytest.approx(forbidding.objective, rel=0.05)


@pytest.mark.parametrize("options", [{}, {"method": "exact"}, {"time_limit": 600}])
@pytest.mark.parametrize("huge", HUGE)
def test_small_costs_beside_a_huge_one_are_proved_at_their_own_scale(huge, options):
    rng = np.random.default_rng(121)
    costs = np.where(planted(60, 1.8, rng), rng.integers(1, 100, (60, 60)) / 1000, huge)
    result = solve(TSP(distances=costs), **options)
    assert result.objective == pytest.approx(3.225)
    assert result.status == "optimal" if options else 3 < result.bound <= result.objective


def test_huge_costs_that_every_tour_needs_still_count_at_their_true_values(rng):
    costs, far = rng.integers(1, 100, (40, 40)), np.arange(40) % 2
    small, large = (
        solve(TSP(distances=costs + offset * (far[:, None] != far)), "exact")
        for offset in (1e4, 1e11)
    )
    assert (large.objective - 2e11, large.status) == (small.objective - 2e4, "optimal")


def test_a_matrix_that_is_asymmetric_by_rounding_gets_the_symmetric_search(rng):
    even = euclidean_matrix(rng.random((150, 2)))
    uneven = np.where(np.tri(150, dtype=bool), even, np.nextafter(even, 9))
    result = solve(TSP(distances=uneven))
    assert result.objective == pytest.approx(solve(TSP(distances=even)).objective)
    assert TSP(distances=1 - np.corrcoef(rng.random((90, 7)))).symmetric


def test_single_precision_is_searched_as_symmetric_but_summed_and_proved_as_it_is(rng):
    costs = euclidean_matrix(rng.random((20, 2))) * (1 + 1e-7 * rng.random((20, 20)))
    instance = TSP(distances=costs)
    result = solve(instance, "exact")
    assert (instance.symmetric, result.status) == (True, "optimal")
    assert result.objective == pytest.approx(tour_length(costs, result.solution), rel=1e-14)
    assert result.objective < tour_length(costs, result.solution[::-1])


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("whole", [True, False])
def test_a_slight_asymmetry_that_is_meant_is_kept(rng, offset, whole):
    costs = 1e4 * euclidean_matrix(rng.random((50, 2))) + offset + 20 * rng.random((50, 50))
    assert not TSP(distances=np.floor(costs) if whole else costs).symmetric


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_solve_copies_no_matrix_and_finds_its_candidates_once(rng, monkeypatch, symmetric):
    costs = rng.random((2500, 2500))
    costs = costs + costs.T if symmetric else costs
    costs[0, 1] = costs[1, 0] = np.inf
    instance, searches = TSP(distances=costs, closed=False), []
    solve(TSP(distances=costs[:9, :9]))  # So that loading is not counted.
    find = candidates.find_candidates
    monkeypatch.setattr(candidates, "find_candidates", lambda *a: searches.append(a) or find(*a))

    def stop(progress):
        if progress.stage in ("crossover", "kicks"):
            raise KeyboardInterrupt

    tracemalloc.start()
    with pytest.raises(KeyboardInterrupt):
        solve(instance, time_limit=None, threads=1, progress=stop)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < costs.nbytes / 2
    assert len(searches) == 1


def test_cities_that_all_share_their_nearest_get_a_first_tour(rng):
    tolls = rng.integers(1000, size=2500)
    assert solve(TSP(distances=tolls + tolls[:, None]), "plain").objective == 2 * tolls.sum()


@pytest.mark.parametrize("symmetric", [True, False])
def test_with_no_time_a_large_matrix_gets_a_tour_without_its_few_forbidden_edges(rng, symmetric):
    costs = rng.random((2500, 2500))
    costs[0, 1] = costs[7, 6] = np.inf
    result = solve(TSP(distances=costs + costs.T if symmetric else costs), time_limit=0)
    assert (result.status, np.isfinite(result.objective)) == ("time_limit", True)
