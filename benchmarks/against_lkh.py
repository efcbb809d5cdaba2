"""LKH-3 and nextpick side by side, on one thread: python benchmarks/against_lkh.py DATA

Each instance goes to LKH first. nextpick then gets as long as LKH took.
"""

import argparse
import time
from pathlib import Path
from statistics import fmean

import numpy as np
from elkai import _elkai
from references import listed_values

import nextpick

LKH_SETTINGS = {
    "quick": "CANDIDATE_SET_TYPE = DELAUNAY\nMAX_TRIALS = 10",
    "strong": "CANDIDATE_SET_TYPE = POPMUSIC\nMAX_TRIALS = 100",
}
PUBLIC = ("pr1002", "fl1577", "pcb3038")
# LKH rounds distances to whole numbers.
UNIT_SQUARE_SCALE = 1e6


def run_lkh(instance: nextpick.TSP, settings: str) -> tuple[float, float]:
    """The tour's length and the seconds taken."""
    points = instance.points * (UNIT_SQUARE_SCALE if instance.metric_name == "euclidean" else 1)
    parameters = f"{settings}\nRUNS = 1\nINITIAL_PERIOD = 100\nPROBLEM_FILE = :stdin:\n"
    problem = f"TYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : EUC_2D\n"
    problem += "NODE_COORD_SECTION\n"
    problem += "".join(f"{city} {x} {y}\n" for city, (x, y) in enumerate(points.tolist(), start=1))
    started = time.perf_counter()
    tour = _elkai.solve_problem(parameters, problem)
    seconds = time.perf_counter() - started
    return instance.objective(instance.check(np.array(tour) - 1)), seconds


def run_nextpick(instance: nextpick.TSP, time_limit: float) -> tuple[float, float]:
    started = time.perf_counter()
    result = nextpick.solve(instance, time_limit=time_limit, threads=1)
    return result.objective, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public instances")
    parser.add_argument("--instances", type=int, default=8, help="of 1,000 uniform cities")
    arguments = parser.parse_args()

    uniform = nextpick.read_examples(
        arguments.data / "uniform/tsp1000.txt.gz", limit=arguments.instances
    )
    classes = {f"uniform 1,000 ({len(uniform)})": [(e.instance, e.reference) for e in uniform]}
    optima = listed_values(arguments.data / "tsplib")
    classes |= {name: [(nextpick.read(optima[name][0]), optima[name][1])] for name in PUBLIC}
    nextpick.solve(uniform[0].instance, time_limit=0.5)

    print("| Instances | Setting | LKH gap % | seconds | nextpick gap % | seconds |")
    print("|---|---|---|---|---|---|")
    for name, cases in classes.items():
        for setting, text in LKH_SETTINGS.items():
            rows = []
            for instance, reference in cases:
                theirs, their_seconds = run_lkh(instance, text)
                ours, our_seconds = run_nextpick(instance, their_seconds)
                gaps = [100 * (length / reference - 1) for length in (theirs, ours)]
                rows.append((gaps[0], their_seconds, gaps[1], our_seconds))
            means = " | ".join(f"{fmean(column):.3f}" for column in zip(*rows, strict=True))
            print(f"| {name} | {setting} | {means} |", flush=True)


if __name__ == "__main__":
    main()
