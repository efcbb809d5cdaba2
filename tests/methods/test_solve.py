import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import euclidean_matrix, python, random_instance, shortest_tour, tour_length

from nextpick import MIS, TSP, InputError, Interrupted, solve
from nextpick.core.registry import METHODS
from nextpick.problems.tsp import pipeline, recombination


@pytest.mark.parametrize("method", METHODS.shipped)
@pytest.mark.parametrize(
    ("points", "length"),
    [
        ([], 0),
        ([(1, 1)], 0),
        ([(0, 0), (6, 8)], 20),
        ([(0, 0), (5, 0), (0, 12)], 30),
        ([(0, 0), (0.04, 0.03), (0.04, 0), (0, 0.03)], 0.14),
        ([(1, 0), (-1, 0), (0, 1), (0, -1)], 4 * 2**0.5),
        ([(3, 3)] * 20, 0),
        ([(x, 0) for x in (6, 0, 10, 1, 3)], 20),
    ],
)
def test_small_and_degenerate_instances(method, points, length):
    result = solve(TSP(points), method)
    assert sorted(result.solution) == list(range(len(points)))
    assert result.objective == pytest.approx(length)


@pytest.mark.parametrize("method", METHODS.shipped)
def test_the_result_is_an_independent_sum_with_labels_and_fixed_edges(rng, method):
    points, names = rng.random((60, 2)), [f"city {i}" for i in range(60)]
    result = solve(TSP(points, labels=names, fixed_edges=[(0, 5), (5, 9)]), method)
    assert result.objective == pytest.approx(tour_length(euclidean_matrix(points), result.solution))
    assert result.labels == [names[city] for city in result.solution]
    assert result.solution[[1, 2]].tolist() == [5, 9] or result.solution[-2:].tolist() == [9, 5]
    assert result.stages[-1].objective == pytest.approx(result.objective)
    assert sum(stage.seconds for stage in result.stages) <= result.seconds


@pytest.mark.parametrize("method", METHODS.shipped)
def test_places_across_the_date_line(method):
    places = [(0, 179), (0, -178), (0, 178), (0, -179)]
    assert solve(TSP(places, metric="haversine"), method).objective == pytest.approx(
        889.56, abs=0.01
    )


@pytest.mark.parametrize("seed", range(12))
def test_auto_is_optimal_on_tiny_matrices(seed):
    rng = np.random.default_rng(seed)
    matrix = rng.random((3 + seed % 6,) * 2)
    matrix = matrix + matrix.T if seed < 6 else matrix
    assert solve(TSP(distances=matrix)).objective == pytest.approx(shortest_tour(matrix))


def test_a_one_way_ring_is_travelled_forwards():
    ring = 7 - 6 * np.roll(np.eye(5), 1, axis=1) + 13 * np.roll(np.eye(5), -1, axis=1)
    result = solve(TSP(distances=ring))
    assert (result.solution.tolist(), result.objective) == ([0, 1, 2, 3, 4], 5)


def test_auto_finds_the_optimum_of_a_grid_with_doubled_points():
    grid = np.argwhere(np.ones((14, 14))).repeat(2, axis=0)
    assert solve(TSP(grid)).objective == pytest.approx(196)


@pytest.mark.parametrize("method", METHODS.shipped)
@pytest.mark.parametrize("problem", ["tsp", "mis"])
def test_with_no_time_there_is_still_a_solution(problem, method):
    instance = random_instance(problem, 300)
    if instance.kind != "tsp" and method in ("mslc", "insertion"):
        with pytest.raises(InputError, match="is for tsp"):
            solve(instance, method, time_limit=0)
        return
    result = solve(instance, method, time_limit=0)
    assert instance.check(result.solution).tolist() == result.solution.tolist()
    assert result.status == ("finished" if method == "plain" else "time_limit")


@pytest.mark.parametrize("method", ["auto", "greedy", "beam", "exact"])
@pytest.mark.parametrize("problem", ["tsp", "mvc"])
def test_ctrl_c_carries_the_best_solution(problem, method):
    instance = random_instance(problem, 700)

    def interrupt(progress):
        if progress.stage != "compiling":
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        solve(instance, method, time_limit=600, progress=interrupt)
    result = caught.value.result
    assert result.status == "interrupted"
    assert result.objective == instance.objective(instance.check(result.solution))


@pytest.mark.parametrize("method", METHODS.shipped)
def test_the_result_is_never_worse_than_the_initial_tour(method):
    instance = random_instance("tsp", 70)
    best = solve(instance, "exact")
    result = solve(instance, method, initial=[*best.solution, best.solution[0]])
    assert result.objective == pytest.approx(best.objective)


def test_a_seed_gives_the_same_tour_in_another_process_and_prints_nothing(tmp_path):
    code = (
        "import numpy, nextpick; points = numpy.random.default_rng(0).random((400, 2));"
        "print(nextpick.solve(nextpick.TSP(points), seed=3).solution.tolist())"
    )
    tour = solve(random_instance("tsp", 400), seed=3).solution.tolist()
    assert python(code, cwd=tmp_path) == str(tour)
    assert not list(tmp_path.iterdir())


def test_regions_give_one_tour_for_any_number_of_threads(monkeypatch, rng):
    monkeypatch.setattr(pipeline, "REGION", 150)
    monkeypatch.setattr(recombination, "THREADED_SIZE", 100)
    instance = TSP(rng.random((400, 2)), fixed_edges=np.arange(10).reshape(5, 2))
    one, three = (solve(instance, threads=threads) for threads in (1, 3))
    assert one.solution.tolist() == three.solution.tolist()
    assert one.objective < 0.95 * one.stages[0].objective


@pytest.mark.parametrize("method", ["auto", "greedy", "exact"])
def test_solves_in_two_threads_do_not_disturb_each_other(method):
    instances = [
        random_instance(problem, 80, seed) for problem in ("tsp", "mis") for seed in (1, 2)
    ]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda instance: solve(instance, method).objective, instances))
    assert together == [solve(instance, method).objective for instance in instances]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "magic"}, "unknown method 'magic'"),
        ({"method": METHODS.find("auto")}, "not a method"),
        ({"time_limit": -1}, "time limit"),
        ({"time_limit": float("nan")}, "time limit"),
        ({"seed": -1}, "seed"),
        ({"threads": 0}, "threads"),
        ({"initial": [0, 1, 2]}, "omits city 3"),
        ({"method": "greedy", "device": "abacus"}, "unknown device"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        solve(random_instance("tsp", 4), **options)


@pytest.mark.parametrize(
    ("instance", "best"),
    [
        (MIS([(0, leaf) for leaf in range(1, 7)]), 6),
        (MIS(np.argwhere(1 - np.eye(6))), 1),
        (TSP(distances=10 - 9 * np.roll(np.eye(5), 1, 0) - 9 * np.roll(np.eye(5), -1, 0)), 5),
    ],
)
def test_a_small_instance_is_proved_and_does_not_wait_for_its_limit(instance, best):
    result = solve(instance, time_limit=600)
    assert (result.objective, result.status) == (best, "optimal")


def test_the_callers_random_state_is_untouched():
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    solve(random_instance("tsp", 50))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002
