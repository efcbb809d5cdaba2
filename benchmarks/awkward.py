"""Instances on which some step is tempted to take quadratic time, or to copy too much."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array
from scipy.spatial.distance import cdist

from nextpick import MIS, MVC, TSP


def asymmetric(size: int, rng: np.random.Generator) -> TSP:
    costs = rng.random((size, size))
    costs[0, 1] = np.inf
    return TSP(distances=costs)


def symmetric(size: int, rng: np.random.Generator, closed: bool = True) -> TSP:
    points = rng.random((size, 2))
    return TSP(distances=cdist(points, points), closed=closed)


def sparse(size: int, rng: np.random.Generator) -> TSP:
    """A tenth of the edges, and a huge cost for the others."""
    costs = rng.random((size, size))
    return TSP(distances=np.where(costs < 0.1, costs, 1e18))


def few_edges(size: int, rng: np.random.Generator) -> TSP:
    """A sparse matrix: a ring, and three more one-way edges a city."""
    cities = np.arange(size)
    ends = np.hstack([[cities, np.roll(cities, -1)], rng.integers(size, size=(2, 3 * size))])
    return TSP(distances=coo_array((rng.random(4 * size), ends)), closed=False)


def ring_with_a_crowded_centre(size: int, rng: np.random.Generator) -> TSP:
    angles = rng.permutation(size) * 2 * np.pi / size
    return TSP(np.column_stack([np.cos(angles), np.sin(angles)]) * (np.arange(size) % 2)[:, None])


def three_heavy_hubs(leaves: int) -> MIS:
    edges = np.column_stack([np.arange(3).repeat(leaves), 3 + np.tile(np.arange(leaves), 3)])
    return MIS(edges, np.append([leaves / 2] * 3, np.ones(leaves)))


def loops(size: int) -> MVC:
    return MVC(np.vstack([np.arange(size).repeat(2).reshape(-1, 2), [0, 1]]))


AWKWARD: dict[str, Callable[[np.random.Generator], object]] = {
    "Asymmetric matrix, 2,500": lambda rng: asymmetric(2500, rng),
    "Asymmetric matrix, 10,000": lambda rng: asymmetric(10_000, rng),
    "Symmetric matrix, 3,000": lambda rng: symmetric(3000, rng),
    "Symmetric matrix, 10,000, a path": lambda rng: symmetric(10_000, rng, closed=False),
    "Matrix with 1e18 for no edge, 10,000": lambda rng: sparse(10_000, rng),
    "Sparse matrix, 5,000, a path": lambda rng: few_edges(5000, rng),
    "Vectors, 100,000 of 32": lambda rng: TSP(rng.standard_normal((100_000, 32))),
    "Ring with a crowded centre, 200,000": lambda rng: ring_with_a_crowded_centre(200_000, rng),
    "Nearly complete graph, 2,000": lambda rng: MIS(
        rng.integers(2000, size=(4000, 2)), size=2000
    ).complement(),
    "Three heavy hubs, 100,000 leaves": lambda rng: three_heavy_hubs(100_000),
    "A million loops": lambda rng: loops(10**6),
}
