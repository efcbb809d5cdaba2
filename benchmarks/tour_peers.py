"""LKH-3, fast-tsp and OR-Tools. Each returns its tour's checked length and the seconds taken."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from scipy.spatial.distance import cdist

import nextpick

LKH_SETTINGS = {
    "quick": "CANDIDATE_SET_TYPE = DELAUNAY\nMAX_TRIALS = 10",
    "strong": "CANDIDATE_SET_TYPE = POPMUSIC\nMAX_TRIALS = 100",
}
# The peers round distances to whole numbers.
UNIT_SQUARE_SCALE = 1e6
Outcome = tuple[float, float]


def run_lkh(instance: nextpick.TSP, setting: str) -> Outcome:
    from elkai import _elkai

    points, kind = _points(instance), "CEIL_2D" if instance.metric_name == "ceil_2d" else "EUC_2D"
    parameters = f"{LKH_SETTINGS[setting]}\nRUNS = 1\nINITIAL_PERIOD = 100\n"
    parameters += "PROBLEM_FILE = :stdin:\n"
    problem = f"TYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : {kind}\n"
    problem += "NODE_COORD_SECTION\n"
    problem += "".join(f"{city} {x} {y}\n" for city, (x, y) in enumerate(points.tolist(), start=1))
    return _timed(instance, lambda: np.array(_elkai.solve_problem(parameters, problem)) - 1)


def run_lkh_on_matrix(instance: nextpick.TSP, precision: int) -> Outcome:
    """The costs must be whole. LKH multiplies them by ``precision``, within 32 bits."""
    from elkai import _elkai

    parameters = f"RUNS = 1\nINITIAL_PERIOD = 100\nMAX_TRIALS = 100\nPRECISION = {precision}\n"
    parameters += "PROBLEM_FILE = :stdin:\n"
    problem = f"TYPE : {'TSP' if instance.symmetric else 'ATSP'}\nDIMENSION : {instance.size}\n"
    problem += (
        "EDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT : FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"
    )
    problem += "".join(
        f"{' '.join(map(str, row))}\n" for row in instance.entries.astype(int).tolist()
    )
    return _timed(instance, lambda: np.array(_elkai.solve_problem(parameters, problem)) - 1)


def run_fast_tsp(instance: nextpick.TSP, seconds: float) -> Outcome:
    import fast_tsp

    return _timed(instance, lambda: fast_tsp.find_tour(_matrix(instance), seconds))


def run_or_tools(instance: nextpick.TSP, seconds: float) -> Outcome:
    """In a process of its own, since its copy of HiGHS clashes with highspy."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_guided_local_search, instance, seconds).result()


def _guided_local_search(instance: nextpick.TSP, seconds: float) -> Outcome:
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    def solve() -> list[int]:
        manager = pywrapcp.RoutingIndexManager(instance.size, 1, 0)
        model, settings = pywrapcp.RoutingModel(manager), pywrapcp.DefaultRoutingSearchParameters()
        model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(_matrix(instance)))
        guided = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
        settings.local_search_metaheuristic = guided
        settings.time_limit.FromMilliseconds(int(1000 * seconds))
        solution, tour = model.SolveWithParameters(settings), [0]
        while len(tour) < instance.size:
            tour.append(solution.Value(model.NextVar(tour[-1])))
        return tour

    return _timed(instance, solve)


def _timed(instance: nextpick.TSP, solve: Callable[[], object]) -> Outcome:
    started = time.perf_counter()
    tour = solve()
    seconds = time.perf_counter() - started
    return instance.objective(instance.check(tour)), seconds


def _points(instance: nextpick.TSP) -> np.ndarray:
    return instance.points * (UNIT_SQUARE_SCALE if instance.metric_name == "euclidean" else 1)


def _matrix(instance: nextpick.TSP) -> list[list[int]]:
    """Scaled to the 16 bits that fast-tsp takes."""
    lengths = cdist(instance.points, instance.points)
    return np.rint(lengths * (2**16 - 1) / lengths.max()).astype(np.int64).tolist()
