"""The least 1-tree: a spanning tree of all cities but one, and that special city's two edges.

Every tour is a 1-tree. With asymmetric costs the tree ignores directions, and the special city has
one edge out and one in. The tree comes from Borůvka's algorithm.

Held and Karp (1970), "The traveling-salesman problem and minimum spanning trees", Operations
Research 18(6), 1138-1162.
"""

from typing import NamedTuple

import numpy as np

from nextpick.problems.costs.metrics import NO_HUB
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.runtime.arrays import Floats, Ids, Ints
from nextpick.runtime.jit import inline, kernel, signed
from nextpick.runtime.union_find import find, union

TAIL, HEAD, EDGE = range(3)


class OneTree(NamedTuple):
    """A graph, its least 1-tree, and the scratch space for finding that."""

    ends: Ids
    """``(m, 2)``: each edge's TAIL and HEAD. Those of the special city come last."""
    costs: Floats
    forced: Floats
    """-inf for a fixed edge, and 0 for the others."""
    inner: int
    """How many edges do not touch the special city."""
    special: int
    symmetric: bool
    chosen: Ints
    """The tree's n - 2 edges, then the special city's two."""
    live: Ids
    """``(m, 3)``: the components at each end of an EDGE that still joins two."""
    weights: Floats
    parents: Ints
    best: Ints
    lightest: Floats


def new_one_tree(edges: EdgeSet) -> OneTree:
    size, hub = edges.size, edges.metric.hub
    special = 0 if hub == NO_HUB else hub
    kept = np.flatnonzero((edges.tails < edges.heads) | (not edges.symmetric))
    outer = (edges.tails[kept] == special) | (edges.heads[kept] == special)
    kept = np.concatenate([kept[~outer], kept[outer]])
    forced = np.zeros(len(edges.keys))
    forced[np.searchsorted(edges.keys, edges.fixed @ (size, 1))] = -np.inf
    ends = np.column_stack([edges.tails[kept], edges.heads[kept]]).astype(np.uint32)
    chosen, parents, best = np.zeros((3, size), np.int64)
    graph = ends, edges.costs[kept], forced[kept], int((~outer).sum()), special, edges.symmetric
    live = np.empty((len(kept), 3), np.uint32)
    return OneTree(*graph, chosen, live, np.empty(len(kept)), parents, best, np.empty(size))


@kernel
def find_one_tree(tree: OneTree, potentials: Floats) -> None:
    """Fill ``tree.chosen`` with the least 1-tree under the potentials."""
    ends, live, weights, parents = tree.ends, tree.live, tree.weights, tree.parents
    for edge in range(len(ends)):
        tail, head = ends[edge, TAIL], ends[edge, HEAD]
        weight = tree.costs[edge] + (potentials[tail, 0] + potentials[head, 1])
        weights[edge] = weight + tree.forced[edge]
        live[edge, TAIL], live[edge, HEAD], live[edge, EDGE] = tail, head, edge
    _attach_special(tree)
    count, components, taken = tree.inner, len(parents), 0
    while count:
        _find_lightest(tree, count, components)
        for component in range(components):
            if tree.lightest[component] < np.inf:
                row = live[tree.best[component]]
                one, other = find(parents, signed(row[TAIL])), find(parents, signed(row[HEAD]))
                if one != other:
                    union(parents, one, other)
                    tree.chosen[taken], taken = row[EDGE], taken + 1
        count, components = _contract(tree, count, components)


@inline
def _attach_special(tree: OneTree) -> None:
    """Choose the special city's two edges, as the last of ``tree.chosen``."""
    chosen, last = tree.chosen, len(tree.chosen) - 1
    for side in (TAIL, HEAD):
        least = np.inf
        for edge in range(tree.inner, len(tree.ends)):
            if tree.symmetric:
                usable = side == TAIL or edge != chosen[last]
            else:
                usable = tree.ends[edge, side] == tree.special
            if usable and tree.weights[edge] < least:
                chosen[last - side], least = edge, tree.weights[edge]


@inline
def _find_lightest(tree: OneTree, count: int, components: int) -> None:
    """Find each component's lightest edge among the first ``count`` live ones."""
    live, lightest, best = tree.live, tree.lightest, tree.best
    for component in range(components):
        tree.parents[component], lightest[component] = component, np.inf
    for row in range(count):
        weight = tree.weights[row]
        for end in (live[row, TAIL], live[row, HEAD]):
            best[end] = row if weight < lightest[end] else best[end]
            lightest[end] = min(lightest[end], weight)


@inline
def _contract(tree: OneTree, count: int, components: int) -> tuple[int, int]:
    """Number the merged components, drop the edges within them, and return both new counts."""
    live, labels, merged, kept = tree.live, tree.parents, 0, np.uint64(0)
    for component in range(components):
        is_root = labels[component] == component
        labels[component] = merged if is_root else labels[labels[component]]
        merged += is_root
    for row in range(count):
        one, other = labels[live[row, TAIL]], labels[live[row, HEAD]]
        live[kept, TAIL], live[kept, HEAD], live[kept, EDGE] = one, other, live[row, EDGE]
        tree.weights[kept] = tree.weights[row]
        kept += np.uint64(one != other)
    return signed(kept), merged
