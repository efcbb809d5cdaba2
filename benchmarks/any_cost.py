"""Matrices beside LKH-3, and vectors and sparse graphs at scale: any_cost.py DATA [PART ...]

In the part `lkh`, each instance goes to LKH first, and nextpick then gets a share of that time.
"""

import argparse
import csv
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import matrices
import numpy as np
from against_lkh import run_nextpick
from scipy.spatial.distance import cdist
from tour_peers import run_lkh_on_matrix

import nextpick
from nextpick.experiments.evaluate import half_interval

# The search was tuned on the seeds below this.
FIRST_SEED = 100
INSTANCES, SHARES = {200: 24, 1000: 4}, (0.5, 0.25)
ROAD_FILES, ROAD_SEEDS = ("moscow100", "ortec306", "ortec881"), 8


def race(name: str, instances: list[nextpick.TSP], precision: int, seeds: int = 1) -> None:
    seconds, excesses = [], {share: [] for share in SHARES}
    for instance in instances:
        length, taken = run_lkh_on_matrix(instance, precision)
        seconds.append(taken)
        for share in SHARES:
            ours = (run_nextpick(instance, share * taken, seed)[0] for seed in range(seeds))
            excesses[share] += [100 * (each / length - 1) for each in ours]
    cells = (f"{np.mean(each):+.3f} ± {half_interval(each):.3f} |" for each in excesses.values())
    print(f"| {name} | {np.mean(seconds):.2f} |", *cells, flush=True)


def lkh(data: Path) -> None:
    print(
        "| Class | LKH's seconds | % above LKH in half of that | in a quarter |\n"
        + "|---" * 4
        + "|"
    )
    for name in ROAD_FILES:
        race(name, [nextpick.read(data / f"asymmetric/{name}.atsp.gz")], 100, ROAD_SEEDS)
    for size, count in INSTANCES.items():
        for kind in matrices.ASYMMETRIC + matrices.SYMMETRIC:
            costs = (matrices.make(kind, size, FIRST_SEED + seed) for seed in range(count))
            race(f"{kind} {size:,}", [nextpick.TSP(distances=each) for each in costs], 10)


def tsplib(data: Path) -> None:
    """Each asymmetric file with a proved optimum, without a limit."""
    for table in (data / "tsplib/optima.csv", data / "asymmetric/optima.csv"):
        for row in csv.DictReader(table.read_text().splitlines()):
            if ".atsp" in row["file"] and row["kind"] == "optimal":
                instance = nextpick.read(table.parent / row["file"])
                results = [nextpick.solve(instance, seed=seed, threads=1) for seed in range(5)]
                optimum = float(row.get("length") or row["value"])
                gap = 100 * (max(each.objective for each in results) / optimum - 1)
                print(f"{row['file']}: {gap:.3f}% in {max(each.seconds for each in results):.2f} s")


def embeddings(count: int, axes: int) -> np.ndarray:
    rng = np.random.default_rng(FIRST_SEED)
    centres = rng.standard_normal((20, axes))
    return centres[rng.integers(20, size=count)] + 0.7 * rng.standard_normal((count, axes))


def solve_case(name: str, data: Path, matrix: str) -> str:
    """The seconds run from the user's array or file to the result."""
    kind, _, detail = name.partition(" ")
    warm_up()
    if kind in matrices.ASYMMETRIC:
        options = {"distances": np.load(matrix)}
    elif kind == "file":
        options = None
    else:
        options = {"points": embeddings(*map(int, detail.split("x"))), "metric": "cosine"}
    if kind == "matrix":
        options = {"distances": cdist(options["points"], options["points"], "cosine")}
    started = time.perf_counter()
    instance = nextpick.read(data / detail) if options is None else nextpick.TSP(**options)
    result = nextpick.solve(instance, threads=1)
    # Unlike getrusage, this leaves out the peak of the process that started this one.
    megabytes = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
    seconds = time.perf_counter() - started
    return f"| {name} | {result.objective:,.8g} | {result.status} | {seconds:.1f} | {megabytes} |"


def scale(data: Path) -> None:
    cases = [f"{kind} 5000" for kind in ("roads", "random", "flowshop")]
    cases += ["vectors 3000x384", "matrix 3000x384", "vectors 100000x32"]
    cases += [f"file hard_tours/{name}.hcp.gz" for name in ("alb1000", "alb3000a", "alb5000")]
    print("| Instance | Length | Status | Seconds | MB |\n" + "|---" * 5 + "|")
    for name in cases:
        kind, _, size = name.partition(" ")
        with tempfile.NamedTemporaryFile(suffix=".npy") as file:
            if kind in matrices.ASYMMETRIC:  # Making it takes more memory than solving it.
                np.save(file, matrices.make(kind, int(size), FIRST_SEED))
                file.flush()
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                print(pool.submit(solve_case, name, data, file.name).result(), flush=True)


def warm_up() -> None:
    costs = matrices.make("roads", 150, 0)
    for instance in (nextpick.TSP(distances=costs), nextpick.TSP(costs, metric="cosine")):
        nextpick.solve(instance, time_limit=0.3)


PARTS = {"lkh": lkh, "tsplib": tsplib, "scale": scale}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public instances")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help="lkh, tsplib or scale")
    arguments = parser.parse_args()
    warm_up()
    for part in arguments.parts:
        PARTS[part](arguments.data)
