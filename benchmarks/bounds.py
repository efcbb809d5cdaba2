"""How close the bound on a tour is, and that it is never false: bounds.py DATA [close] [valid]"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import nextpick

# By how many per cent the exact Held-Karp bound is below the optimum (eighth DIMACS challenge).
QUOTED = {
    "pr1002": 0.88,
    "fl1400": 1.71,
    "fl1577": 1.63,
    "fnl4461": 0.55,
    "E10k.0": 0.70,
    "C10k.0": 0.66,
}


def listed(data: Path) -> Iterator[tuple[Path, float]]:
    """Each tour file that has an optimal or a best known length."""
    for folder in ("tsplib", "national", "vlsi", "asymmetric", "hard_tours"):
        for row in csv.DictReader((data / folder / "optima.csv").read_text().splitlines()):
            if length := row.get("length") or row.get("value"):
                yield data / folder / row["file"], float(length)


def close(data: Path) -> None:
    print(
        "| Instance | Exact (quoted) | Default | `gap=0` | The search's seconds |\n"
        + "|---" * 5
        + "|"
    )
    for path, length in listed(data):
        if (name := path.name.partition(".tsp")[0]) in QUOTED:
            cells, instance = [], nextpick.read(path)
            for gap in (None, 0):
                result = nextpick.solve(instance, threads=1, gap=gap)
                [seconds] = (stage.seconds for stage in result.stages if stage.name == "bound")
                cells.append(f"{100 * (1 - result.bound / length):.2f} ({seconds:.2f}) |")
            print(f"| {name} | {QUOTED[name]:.2f} |", *cells, f"{result.seconds - seconds:.1f} |")


def valid(data: Path) -> None:
    gaps = {}
    for path, length in listed(data):
        instance = nextpick.read(path, metric="euc_2d" if "headerless" in path.parts else None)
        # Any method gets a bound when it is asked for a gap.
        method = "auto" if ".hcp" in path.name else "plain"
        bound = nextpick.solve(instance, method, threads=1, gap=1e-9).bound
        gaps[path.name] = 100 * (1 - bound / length)
    false = [name for name, gap in gaps.items() if gap < 0]
    print(f"{len(gaps)} files, with false bounds on {false}")
    print("The farthest:", sorted((round(gap, 2), name) for name, gap in gaps.items())[-12:])


if __name__ == "__main__":
    for part in sys.argv[2:] or ("close", "valid"):
        {"close": close, "valid": valid}[part](Path(sys.argv[1]))
