"""The searches under a time limit, by a clock that only their own work moves."""

import time
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp
from support import euclidean_matrix, random_instance

from nextpick import MIS, MVC, TSP, solve
from nextpick.core.budget import SLICE_SECONDS
from nextpick.models.onnx_runner import OnnxRunner
from nextpick.problems.costs import neighbours
from nextpick.problems.tsp import pipeline
from nextpick.problems.tsp.bounds import ascent, pricing
from nextpick.problems.tsp.construction.first_tour import construct
from nextpick.problems.tsp.eax import evolution, population
from nextpick.problems.tsp.local_search import driving
from nextpick.problems.vertex_sets import generators
from nextpick.problems.vertex_sets.local_search import annealing, edge_weighting

# The seconds that a call is charged, from its arguments. They are about those of a slow machine.
CHARGES = [
    (neighbours, "_find", lambda tree, offsets, start, stop, *_: 2e-6 * (stop - start)),
    (driving, "descend", lambda space, search, visits: 4e-6 * visits),
    (driving, "kick", lambda space, search, temperatures: 1e-4 * len(temperatures)),
    (population, "descend", lambda space, search, visits: 2e-6 * visits),
    (
        evolution,
        "mate_all",
        lambda space, _, mating, pairs, t: 3e-7 * len(pairs) * len(space.costs),
    ),
    (ascent, "_climb", lambda tree, state, steps: 1e-7 * len(steps) * len(tree.chosen)),
    (pricing, "_price_in_space", lambda prices, cells, cities: 2e-6 * len(cities)),
    (annealing, "anneal", lambda state, done, sweeps: 3e-8 * len(sweeps) * len(state.gains)),
    (edge_weighting, "take_steps", lambda state, steps: 1e-6 * steps),
    # The runner abandons a pass within a slice of the end of the budget that it was given.
    (
        OnnxRunner,
        "__call__",
        lambda _, inputs, budget: min(1e-5 * len(inputs["nodes"]), budget.left + SLICE_SECONDS),
    ),
]


@pytest.fixture(autouse=True)
def spent(monkeypatch):
    """The seconds charged so far, by the name of the function. Their total is the time."""
    seconds = Counter({name: 0.0 for _, name, _ in CHARGES})

    def charged(function, name, charge):
        def call(*arguments):
            seconds[name] += charge(*arguments)
            return function(*arguments)

        return call

    for owner, name, charge in CHARGES:
        monkeypatch.setattr(owner, name, charged(getattr(owner, name), name, charge))
    monkeypatch.setattr(time, "perf_counter", seconds.total)
    return seconds


@pytest.fixture
def evolved_sizes(monkeypatch):
    """The number of cities of each population that had the time to evolve."""
    sizes, evolve = [], evolution.Evolution.evolve

    def watched(self, settings):
        if evolved := evolve(self, settings):
            sizes.append(len(self.best))
        return evolved

    monkeypatch.setattr(evolution.Evolution, "evolve", watched)
    return sizes


class TimedSearch:
    """What ``Auto`` does under a limit, without the proof that it first tries on a small tour."""

    def run(self, run):
        construct(run)
        pipeline.search(run, persist=True)


def solve_in(seconds, instance, method="auto"):
    """Solve on one thread, and check that the run used its time and kept to it."""
    result = solve(instance, method, seconds, threads=1)
    assert result.status == "time_limit"
    assert result.seconds == pytest.approx(seconds, rel=0.02)
    return result


def proved_optimum(instance):
    result = solve(instance, "exact")
    assert result.status == "optimal"
    return result.objective


def stage(result, name):
    return [each for each in result.stages if each.name == name][-1]


def heaviest_weight(edges, weights):
    """The optimum by SciPy's integer programming, with a row for each edge."""
    rows = np.zeros((len(edges), len(weights)))
    np.put_along_axis(rows, edges, 1, axis=1)
    constraints, exactly = LinearConstraint(rows, ub=1), {"mip_rel_gap": 0}
    found = milp(
        -weights, constraints=constraints, integrality=1, bounds=Bounds(0, 1), options=exactly
    )
    return -found.fun


@pytest.mark.parametrize("limit", [0.5, 2.0])  # The longer one begins with a short population.
def test_timed_eax_comes_close_to_the_proved_optimum(rng, limit):
    instance = TSP(rng.random((220, 2)))
    result, optimum = solve_in(limit, instance), proved_optimum(instance)
    assert stage(result, "descent").objective > 1.01 * optimum
    assert stage(result, "crossover").objective == pytest.approx(optimum, rel=0.002)


@pytest.mark.parametrize("skew", [0.0, 0.3])
def test_timed_kicks_find_the_proved_optimum(rng, skew):
    matrix = euclidean_matrix(rng.random((70, 2))) * rng.uniform(1, 1 + skew, (70, 70))
    instance = TSP(distances=matrix)
    result = solve_in(2.0, instance, TimedSearch())
    assert result.stages[-1].name == "kicks"
    assert result.objective == pytest.approx(proved_optimum(instance))


def test_timed_numvc_finds_a_planted_set(rng):
    size, cliques = 450, 30
    result = solve_in(1.0, MIS(generators.model_rb(size, rng), size=size))
    assert stage(result, "reductions").objective < cliques
    assert stage(result, "penalties").objective == result.objective == cliques


def test_timed_annealing_finds_the_heaviest_set_and_the_lightest_cover(rng):
    edges, weights = generators.edges_by_chance(220, 0.02, rng), rng.integers(10, 30, 220)
    heaviest = heaviest_weight(edges, weights)
    for kind, optimum in ((MIS, heaviest), (MVC, weights.sum() - heaviest)):
        result = solve_in(0.5, kind(edges, weights, size=220))
        assert stage(result, "reductions").objective != pytest.approx(optimum)
        assert stage(result, "annealing").objective == pytest.approx(optimum)


def test_a_tour_too_large_for_one_population_evolves_in_regions(rng, monkeypatch, evolved_sizes):
    instance = TSP(rng.random((400, 2)))
    whole = solve(instance).objective
    evolved_sizes.clear()
    monkeypatch.setattr(pipeline, "REGION", 200)
    assert solve_in(1.0, instance).objective < 1.01 * whole
    assert 200 < min(evolved_sizes) <= max(evolved_sizes) < 230


def test_with_no_time_for_a_population_regions_are_kicked(rng, monkeypatch, evolved_sizes):
    monkeypatch.setattr(pipeline, "KICKED_REGION", 500)
    result = solve_in(0.15, TSP(rng.random((2000, 2))))
    assert not evolved_sizes
    assert stage(result, "kicks").objective < 0.995 * stage(result, "descent").objective


@pytest.mark.parametrize("limit", [0.1, 1.0])
@pytest.mark.parametrize("method", ["auto", "exact", "greedy", "beam"])
def test_a_large_instance_has_a_tour_by_its_deadline(spent, method, limit):
    solve(random_instance("tsp", 5), method)  # A first use rehearses, which the limit leaves out.
    started = spent.total()
    result = solve(random_instance("tsp", 100_000), method, limit, threads=1)
    assert (len(set(result.solution.tolist())), result.status) == (100_000, "time_limit")
    assert result.seconds == pytest.approx(spent.total() - started)
    assert result.seconds <= limit + 0.02
