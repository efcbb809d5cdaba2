"""Cost matrices of the kinds that users bring, in whole numbers from row to column.

The classes follow Cirasella, Johnson, McGeoch and Zhang (2001), "The asymmetric traveling salesman
problem: algorithms, instance generators, and tests", ALENEX.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

ASYMMETRIC = ("roads", "random", "tilted", "crane", "flowshop")
SYMMETRIC = ("vectors", "clustered", "symrandom")


def roads(n, rng):
    """Stops on a street grid with one-way streets, missing blocks and fast avenues."""
    side = int(3 * n**0.5) + 10
    ids, arcs = np.arange(side * side).reshape(side, side), []
    for grid in (ids, ids.T):
        for k, line in enumerate(grid):
            a, b, avenue = line[:-1], line[1:], k % 8 == 0
            cost = rng.uniform(8, 14, side - 1) if avenue else rng.uniform(18, 45, side - 1)
            keep = avenue | (rng.random(side - 1) > 0.08)
            way = 0 if avenue else rng.choice([0, 1, -1], p=[0.4, 0.3, 0.3])
            if way >= 0:
                arcs.append(np.c_[a, b, cost][keep])
            if way <= 0:
                arcs.append(np.c_[b, a, cost * rng.uniform(0.9, 1.1, side - 1)][keep])
    arcs = np.vstack(arcs)
    streets = sparse.csr_array(
        (arcs[:, 2], tuple(arcs[:, :2].T.astype(np.int32))), shape=(side * side,) * 2
    )
    parts = connected_components(streets, connection="strong")[1]
    stops = rng.choice(np.flatnonzero(parts == np.bincount(parts).argmax()), n, replace=False)
    return dijkstra(streets, indices=stops)[:, stops] * 10


def make(kind, n, seed):
    """Whole costs from row to column."""
    rng = np.random.default_rng([seed, n])
    points = rng.random((n, 2)) * 1e5
    if kind == "roads":
        costs = roads(n, rng)
    elif kind == "random":
        costs = rng.random((n, n)) * 1e5
    elif kind == "tilted":  # A drill head that climbs slowly.
        dx, dy = (points[None, :, k] - points[:, None, k] for k in (0, 1))
        costs = np.maximum(2 * abs(dx), np.where(dy > 0, 4 * dy, -dy))
    elif kind == "crane":  # From one job's drop-off to the next one's pick-up.
        costs = cdist(points + rng.uniform(-1, 1, (n, 2)) * 1e5 / n**0.5 * 2, points)
    elif kind == "flowshop":  # The delay between two jobs that never wait, on 20 machines.
        ends = rng.integers(0, 1000, (n, 20)).cumsum(axis=1)
        starts = np.c_[np.zeros(n), ends[:, :-1]]
        costs = np.stack([(row - starts).max(axis=1) for row in ends])
    elif kind == "vectors":
        vectors = rng.standard_normal((20, 32))[rng.integers(0, 20, n)] + 0.7 * rng.standard_normal(
            (n, 32)
        )
        costs = cdist(vectors, vectors, "cosine") * 1e5
    elif kind == "clustered":
        centres = rng.random((max(n // 100, 2), 2)) * 1e5
        points = centres[rng.integers(0, len(centres), n)] + rng.standard_normal((n, 2)) * 1e3
        costs = cdist(points, points)
    elif kind == "symrandom":
        costs = np.triu(rng.random((n, n)) * 1e5, 1)
        costs = costs + costs.T
    costs = np.rint(costs).astype(np.int64)
    np.fill_diagonal(costs, 0)
    return costs
