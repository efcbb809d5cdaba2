"""Random instances."""

import numpy as np

from nextpick.tsp.instance import TSP


def uniform(size: int, rng: np.random.Generator) -> TSP:
    """Points drawn evenly from the unit square."""
    return TSP(rng.random((size, 2)))


def clustered(size: int, rng: np.random.Generator) -> TSP:
    """Normal clusters of about a hundred points each, and at least three, on uniform centres."""
    centres = rng.random((max(3, size // 100), 2))
    spread = 0.1 / np.sqrt(len(centres))
    return TSP(centres[rng.integers(len(centres), size=size)] + rng.normal(0, spread, (size, 2)))
