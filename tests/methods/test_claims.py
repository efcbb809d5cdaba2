"""No false `optimal` and no false bound, whatever the range of the costs or weights."""

import networkx as nx
import numpy as np
import pytest
from magnitudes import WAYS, ProofAlone, heaviest_set, outcome, quanta, without

from nextpick import MIS, MVC, TSP, solve


@pytest.mark.parametrize("way", WAYS)
def test_every_claim_holds_in_exact_arithmetic(way):
    outcomes = {seed: WAYS[way](seed) for seed in range(60)}
    assert {seed: each for seed, each in outcomes.items() if each.startswith("false")} == {}
    if way != "tours, auto":  # Without a limit, it tries no proof.
        # A bound with no search behind it meets the tour less often.
        fewest = 20 if "Held-Karp" in way else 24
        assert list(outcomes.values()).count("proved") >= fewest


def random_edges(rng, size, count):
    edges = rng.integers(size, size=(count, 2))
    return edges[edges[:, 0] != edges[:, 1]]


WEIGHTS = {
    "equal": lambda draws: np.ones(len(draws)),
    "whole": lambda draws: np.ceil(200 * draws),
    "tenths": lambda draws: np.ceil(3 * draws) / 10,
    "real": lambda draws: draws,
    "large": lambda draws: np.ceil(1e13 * draws),
}


def by_integer_program(seed, weigh):
    rng = np.random.default_rng(seed)
    edges, weights = random_edges(rng, 44, 44 * rng.choice([3, 6])), weigh(rng.random(44))
    optimum = heaviest_set(edges.tolist(), list(map(quanta, weights.tolist())))
    with without("settle_components"):
        return outcome((MIS(edges, weights, size=44), optimum), ProofAlone())


@pytest.mark.parametrize("kind", WEIGHTS)
def test_the_integer_program_proves_ordinary_weights(kind):
    assert {by_integer_program(seed, WEIGHTS[kind]) for seed in range(4)} == {"proved"}


@pytest.mark.parametrize("seed", [107, 182, 186, 378, 436, 620])
def test_weights_that_are_too_close_for_the_solver_get_no_false_proof(seed):
    assert by_integer_program(seed, lambda draws: 1e12 + np.floor(5 * draws)) in (
        "proved",
        "unproved",
    )


@pytest.mark.parametrize("heavy", [1e10, 1e18])
@pytest.mark.parametrize("kind", [MIS, MVC])
def test_one_heavy_vertex_hides_none_of_the_rest(rng, kind, heavy):
    edges, weights = random_edges(rng, 80, 400), rng.random(80) + 0.5
    light, result = (
        solve(kind(edges, np.append(weights, last), size=81), "exact") for last in (1, heavy)
    )
    assert (result.solution.tolist(), result.status) == (light.solution.tolist(), "optimal")


def test_exact_reduces_a_graph_before_it_judges_its_size():
    result = solve(MIS(nx.path_graph(20_001)), "exact")
    assert (result.objective, result.status) == (10_001, "optimal")


@pytest.mark.parametrize("method", ["auto", "exact", "plain"])
def test_a_vertex_of_negative_weight_is_in_no_set_and_in_every_cover(method):
    edges, weights = [(0, 1), (1, 2)], [4, 1, -2, -3]
    assert solve(MIS(edges, weights, size=4), method).solution.tolist() == [0]
    assert solve(MVC(edges, weights, size=4), method).solution.tolist() == [1, 2, 3]


def test_a_proof_leaves_the_callers_own_highs_alone(rng):
    import highspy

    theirs = highspy.Highs()
    theirs.setOptionValue("output_flag", False)
    theirs.setOptionValue("threads", 3)
    theirs.addVar(0, 1)
    assert theirs.run() == highspy.HighsStatus.kOk
    assert solve(TSP(rng.random((30, 2))), "exact").status == "optimal"
    assert theirs.run() == highspy.HighsStatus.kOk
