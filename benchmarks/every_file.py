"""Read and solve every public file: python benchmarks/every_file.py DATA SECONDS [PART_OF_PATH]

No objective may be better than a proved optimum.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import nextpick
from nextpick.core.gaps import gap
from nextpick.core.problem import Problem


def listed(data: Path) -> Iterator[tuple[Path, Problem, float | None, bool]]:
    """Each file, its instance, its best known value, and whether that is proved."""
    for table in sorted(data.glob("*/optima.csv")):
        for row in csv.DictReader(table.read_text().splitlines()):
            path, value = (
                table.parent / row["file"],
                row.get("length") or row.get("independent_set"),
            )
            if "vertices" in row:
                instance = nextpick.read(path, "mis", index=int(row["line"] or 0))
                instance = instance.complement() if row["of"] == "complement" else instance
            else:
                instance = nextpick.read(
                    path, metric="euc_2d" if "headerless" in path.parts else None
                )
            assert instance.size == int(row.get("vertices") or row["cities"]), path
            yield path, instance, float(value) if value else None, row["kind"] == "optimal"
    for path in sorted((data / "places").iterdir()):
        yield path, nextpick.read(path), None, False


def main(data: Path, seconds: float, only: str) -> int:
    gaps, counts, impossible = defaultdict(list), defaultdict(int), 0
    for path, instance, value, proved in listed(data):
        if only not in str(path):
            continue
        result = nextpick.solve(instance, time_limit=seconds, threads=1)
        folder = str(path.parent.relative_to(data))
        counts[folder] += 1
        if value is not None:
            gaps[folder].append(gap(instance, result.objective, value))
            false_proof = result.status == "optimal" and gaps[folder][-1] > 0
            if (proved and gaps[folder][-1] < 0) or false_proof:
                impossible += 1
                print(f"{path.name}: {result.objective} ({result.status}) against {value}")
    for folder, count in counts.items():
        mean = f", mean gap {fmean(gaps[folder]):.3f}%" if gaps[folder] else ""
        print(f"{folder}: {count} solved{mean}")
    print(f"{sum(counts.values())} in all; {impossible} contradict a known value")
    return int(impossible > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), float(sys.argv[2]), "".join(sys.argv[3:])))
