"""The single-linkage dendrogram of a spanning tree: its clusters at every scale."""

from typing import NamedTuple

import numpy as np

from nextpick.problems.tsp.bounds.one_tree import HEAD, TAIL, OneTree
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import kernel
from nextpick.runtime.union_find import find


class Dendrogram(NamedTuple):
    """Nodes below n are the cities, and each later one is a cluster of two earlier nodes."""

    parents: Ints
    """A root is its own parent."""
    heights: Floats
    """For each cluster, the weight of the edge that made it."""
    order: Ints
    """The cities, such that those of each cluster are consecutive. The special one is last."""
    between: Floats
    """The height of the cluster that joins each city in ``order`` to the next. So the heaviest
    edge on the tree's path between two cities is the greatest of these between them."""


def dendrogram_of(tree: OneTree, potentials: Floats) -> Dendrogram:
    """Return the dendrogram of the last tree found. A fixed edge counts as the lightest."""
    size, edges = len(tree.chosen), tree.chosen[:-2]
    ends = tree.ends[edges].astype(np.int64)
    weights = tree.costs[edges] + potentials[ends[:, TAIL], 0] + potentials[ends[:, HEAD], 1]
    weights[tree.forced[edges] < 0] = weights.min()
    ascending = np.argsort(weights, kind="stable")
    parents, heights = np.arange(2 * size - 2), np.append(np.zeros(size), weights[ascending])
    dendrogram = Dendrogram(parents, heights, np.full(size, tree.special), np.zeros(size))
    _link(
        dendrogram, ends[ascending], parents.copy(), np.ones_like(parents), np.zeros_like(parents)
    )
    return dendrogram


@kernel
def _link(dendrogram: Dendrogram, ends: Ints, roots: Ints, sizes: Ints, starts: Ints) -> None:
    """Fill a dendrogram from the edges' ``ends``, lightest first. The rest is scratch space."""
    size = len(dendrogram.order)
    for edge in range(len(ends)):
        cluster, one, other = size + edge, find(roots, ends[edge, 0]), find(roots, ends[edge, 1])
        dendrogram.parents[one] = dendrogram.parents[other] = roots[one] = roots[other] = cluster
        sizes[cluster], ends[edge, 0], ends[edge, 1] = sizes[one] + sizes[other], one, other
    for edge in range(len(ends) - 1, -1, -1):
        cluster, one, other = size + edge, ends[edge, 0], ends[edge, 1]
        starts[one], starts[other] = starts[cluster], starts[cluster] + sizes[one]
        dendrogram.between[starts[other] - 1] = dendrogram.heights[cluster]
        for child in (one, other):
            if child < size:
                dendrogram.order[starts[child]] = child
