"""A sparse directed graph, and Dijkstra's algorithm on it.

Dijkstra (1959), "A note on two problems in connexion with graphs", Numerische Mathematik 1,
269-271. SciPy's cannot stop at a target, so each short path would cost a pass over the whole graph.
"""

from typing import NamedTuple

import numpy as np

from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.heap import Heap, new_heap, pop, push
from nextpick.runtime.jit import inline, kernel

NONE = -1


class Graph(NamedTuple):
    """The edges that leave node ``v`` are ``offsets[v]:offsets[v + 1]``."""

    offsets: Ints
    heads: Ints
    costs: Floats


class Paths(NamedTuple):
    """The state of a search for a shortest path, which may alternate with a matching.

    A path that enters node ``v`` leaves from ``mates[v]``, and ends at ``v`` if that is NONE. In a
    plain search each node but the target is its own mate, and the potentials are zero.
    """

    mates: Ints
    potentials: Floats
    """``(n, 2)``: what is added to each edge that leaves and that enters a node. An edge that is
    then negative counts as zero."""
    lengths: Floats
    """The length of the best path into each node that was ``reached``, and inf for the others."""
    tails: Ints
    """Where the last edge of that path starts."""
    reached: Ints
    """First their count, then the nodes that the last search reached."""
    heap: Heap


def new_paths(graph: Graph, mates: Ints, potentials: Floats) -> Paths:
    size = len(mates)
    tails, reached = np.zeros(size, np.int64), np.zeros(size + 1, np.int64)
    heap = new_heap(len(graph.heads))
    return Paths(mates, potentials, np.full(size, np.inf), tails, reached, heap)


@inline
def forget(paths: Paths) -> None:
    """Clear what the last search left in ``paths``."""
    for node in paths.reached[1 : paths.reached[0] + 1]:
        paths.lengths[node] = np.inf
    paths.reached[0] = 0


@kernel
def shortest_path(graph: Graph, paths: Paths, source: int, barred: int, limit: float) -> int:
    """Fill ``paths`` up to the nearest node that has no mate, and return that node.

    Return NONE if no such path is shorter than ``limit``. The edge from the ``source`` to the node
    ``barred`` is not used.
    """
    mates, potentials, lengths, tails, reached, heap = paths
    forget(paths)
    tail, length, queued = source, 0.0, 0
    while True:
        for edge in range(graph.offsets[tail], graph.offsets[tail + 1]):
            head = np.uint64(graph.heads[np.uint64(edge)])
            cost = graph.costs[np.uint64(edge)] + potentials[head, 1] + potentials[tail, 0]
            onward = length + max(cost, 0.0)
            if onward < min(lengths[head], limit) and graph.heads[edge] != barred:
                if lengths[head] == np.inf:
                    reached[0] += 1
                    reached[reached[0]] = head
                lengths[head], tails[head] = onward, tail
                if mates[head] == NONE:
                    if onward == length:  # Ties are common, and need not all be searched.
                        return graph.heads[edge]
                    limit = onward
                push(heap, queued, onward, graph.heads[edge])
                queued += 1
        node, barred = NONE, NONE
        while node == NONE or length > lengths[node]:
            if not queued:
                return NONE
            length, node = pop(heap, queued)
            queued -= 1
        if mates[node] == NONE:
            return node
        tail = mates[node]
