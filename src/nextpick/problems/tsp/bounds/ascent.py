"""Subgradient ascent towards the Held-Karp bound: potentials that make the 1-tree like a tour.

Plain ascent stalls on clusters, whose potentials must move together by the width of the moat
around them. So each cluster of the first tree's dendrogram takes a step of its own too.

Held and Karp (1971), "The traveling-salesman problem and minimum spanning trees: part II",
Mathematical Programming 1, 6-25.
"""

from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs.metrics import Metric, distances
from nextpick.problems.tsp.bounds.dendrogram import dendrogram_of
from nextpick.problems.tsp.bounds.one_tree import HEAD, TAIL, OneTree, find_one_tree
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline, kernel

# The share of the last direction that is kept in the next.
MOMENTUM = 0.87
# A city's two potentials move together by its excess of DEGREE. With asymmetric costs they also
# move apart by its IMBALANCE, which is its edges out less its edges in.
DEGREE, IMBALANCE = range(2)
# The first step for each: of a city, as a share of its spacing, and of a cluster, of its moat.
CITY_STEPS, CLUSTER_STEPS = (0.5, 0.35), (0.15, 1.1)
# The steps fall geometrically to this share of the first.
LAST_STEP = 0.016
# In space, the spacing is this share of the distance to the last of so many neighbours.
SPACING_EDGES, SPATIAL_SPACING = 5, 0.5


class Ascent(NamedTuple):
    potentials: Floats
    best: Floats
    """The potentials that gave the longest 1-tree."""
    longest: Floats
    """That length, less the potentials, as the only element."""
    directions: Floats
    """``(n, 2)``: each city's smoothed excess of DEGREE, and its IMBALANCE."""
    parents: Ints
    """Those of the dendrogram's nodes."""
    reaches: Floats
    """``(nodes, 2)``: how far an excess of 1 moves each node in the first step."""
    moves: Floats
    """``(nodes, 2)`` scratch space."""


def step_sizes(count: int, last: float = LAST_STEP) -> Floats:
    return np.geomspace(1, last, count)


def spacings_of(metric: Metric, near: Ints, potentials: Floats) -> Floats:
    """Return each city's typical distance, from its ``near`` edges.

    A matrix may have a constant in all costs, so there it is the spread of their reduced costs.
    """
    cities = np.arange(len(near))[:, None]
    costs = distances(metric, cities, near)
    usable = (near != cities) & (costs < metric.cap)
    costs = np.sort(np.where(usable, costs + potentials[near, 1], np.inf))[:, :SPACING_EDGES]
    highest = costs.max(axis=1, where=costs < np.inf, initial=-np.inf)
    spreads = highest * SPATIAL_SPACING if metric.spatial else highest - costs[:, 0]
    return np.where(spreads > 0, spreads, np.median(np.maximum(spreads, 0)))


def ascend(
    tree: OneTree, potentials: Floats, spacings: Floats, steps: Floats, budget: Budget
) -> Floats:
    """Return the potentials that gave the best bound on the tours within the tree's graph.

    Args:
        tree: The graph. Its 1-tree is left as that of the potentials returned.
        potentials: Where to start.
        spacings: Each city's typical distance.
        steps: Some of the ``step_sizes``. If time is short, only some are taken.
        budget: The time allowed.
    """
    find_one_tree(tree, potentials)
    parents, heights, _, _ = dendrogram_of(tree, potentials)
    reaches = np.outer(heights[parents] - heights, CLUSTER_STEPS)
    reaches[: len(spacings)] = np.outer(spacings, CITY_STEPS)
    ascent = Ascent(
        potentials.copy(),
        potentials.copy(),
        np.array([-np.inf]),
        np.zeros_like(potentials),
        parents,
        reaches,
        np.zeros((len(parents), 2)),
    )
    seconds, skipped = budget.left, 0
    for piece in budget.slices(len(steps), first=1):
        if seconds < np.inf:
            skipped = max(skipped, int(len(steps) * (1 - budget.left / seconds)) - piece.start)
        _climb(tree, ascent, steps[piece.start + skipped : piece.stop + skipped])
        if piece.stop + skipped >= len(steps):
            break
    find_one_tree(tree, ascent.best)
    return ascent.best


@kernel
def _climb(tree: OneTree, ascent: Ascent, steps: Floats) -> None:
    """Find a 1-tree and move the potentials of ``ascent``, once for each step."""
    potentials, moves = ascent.potentials, ascent.moves
    for step in steps:
        find_one_tree(tree, potentials)
        length = _measure(tree, potentials, moves)
        if length > ascent.longest[0]:
            ascent.longest[0] = length
            for city in range(len(potentials)):
                ascent.best[city, 0], ascent.best[city, 1] = (
                    potentials[city, 0],
                    potentials[city, 1],
                )
        _move(ascent, DEGREE, step)
        if not tree.symmetric:
            _move(ascent, IMBALANCE, step)


@inline
def _measure(tree: OneTree, potentials: Floats, excess: Floats) -> float:
    """Return the 1-tree's length less the potentials, and fill ``excess`` from its degrees."""
    size, length = len(potentials), 0.0
    excess[:size], excess[size:] = -1.0, 0.0
    for edge in tree.chosen:
        length += tree.costs[edge]
        for side in (TAIL, HEAD):
            excess[tree.ends[edge, side], side] += 1
    for city in range(size):
        leaving, entering = excess[city, 0], excess[city, 1]
        length += leaving * potentials[city, 0] + entering * potentials[city, 1]
        excess[city, DEGREE], excess[city, IMBALANCE] = leaving + entering, leaving - entering
    return length


@inline
def _move(ascent: Ascent, kind: int, step: float) -> None:
    """Sum one kind of excess up the dendrogram, and then the moves down it."""
    moves, parents, size = ascent.moves, ascent.parents, len(ascent.potentials)
    for node in range(len(parents)):
        if node < size:
            moves[node, kind] += MOMENTUM * (ascent.directions[node, kind] - moves[node, kind])
            ascent.directions[node, kind] = moves[node, kind]
        if parents[node] != node:
            moves[np.uint64(parents[node]), kind] += moves[node, kind]
    for node in range(len(parents) - 1, -1, -1):
        excess, above = moves[node, kind], moves[np.uint64(parents[node]), kind]
        excess = excess if node < size else max(min(excess, 1.0), -1.0)
        moves[node, kind] = excess * ascent.reaches[node, kind] + above * (parents[node] != node)
        if node < size:
            move = step * moves[node, kind]
            ascent.potentials[node, TAIL] += move
            ascent.potentials[node, HEAD] += move if kind == DEGREE else -move
