"""Public tours must evaluate to their listed values: python benchmarks/references.py DATA"""

import csv
import sys
from pathlib import Path

import nextpick


def listed_values(folder: Path) -> dict[str, tuple[Path, float]]:
    """Each instance's file and best known length, by name."""
    with (folder / "optima.csv").open(newline="") as file:
        rows = [(folder / row["file"], float(row["length"])) for row in csv.DictReader(file)]
    return {path.name.partition(".")[0]: (path, length) for path, length in rows}


def main(data: Path) -> int:
    wrong = 0
    for folder in ("tsplib", "national", "vlsi"):
        listed, tours = listed_values(data / folder), sorted((data / folder).glob("*.tour*"))
        for tour in tours:
            path, expected = listed[tour.name.partition(".")[0]]
            instance = nextpick.read(path)
            found = instance.objective(nextpick.read_tour(tour, instance))
            if found != expected:
                wrong += 1
                print(f"{tour.name}: {found:.0f}, but {expected:.0f} is listed")
        print(f"{folder}: {len(tours)} tours evaluated")
    print(f"{wrong} differ")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
