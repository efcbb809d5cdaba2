"""Writes islands.tsp: 1,000 made-up villages on the shores of seven islands."""

from pathlib import Path

import numpy as np

rng = np.random.default_rng(7)
CENTRES = [(20, 25), (52, 18), (83, 28), (36, 55), (68, 58), (18, 82), (60, 86)]
VILLAGES = 1000

island = rng.integers(len(CENTRES), size=VILLAGES)
angle = rng.uniform(0, 2 * np.pi, VILLAGES)
shore = 11 + 2 * np.sin(3 * angle + island) + 1.5 * np.cos(5 * angle + 2 * island)
radius = shore * rng.random(VILLAGES) ** 0.3
points = np.array(CENTRES)[island] + radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]

lines = [
    "NAME : islands",
    "COMMENT : Made-up villages on seven islands; see make_islands.py",
    "TYPE : TSP",
    f"DIMENSION : {VILLAGES}",
    "EDGE_WEIGHT_TYPE : EUC_2D",
    "NODE_COORD_SECTION",
    *(f"{city} {x:.0f} {y:.0f}" for city, (x, y) in enumerate(100 * points, start=1)),
    "EOF",
]
Path(__file__).with_name("islands.tsp").write_text("\n".join(lines) + "\n")
