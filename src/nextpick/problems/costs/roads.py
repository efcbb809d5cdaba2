"""A weighted graph, such as a road network, and the shortest paths between some of its nodes."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array

from nextpick.core.errors import InputError
from nextpick.core.limits import EDGES, LARGEST_NUMBER, VERTICES
from nextpick.core.problem import as_floats
from nextpick.core.settings import require
from nextpick.problems.costs.checks import checked_edges, is_sparse
from nextpick.problems.costs.graph import NONE, Graph, new_paths, shortest_path
from nextpick.runtime.arrays import Floats, Ints, offsets_of

# SciPy gives a search's distance to every node, so the searches run in batches of so many numbers.
NUMBERS_AT_ONCE = 2**23


class Roads(NamedTuple):
    graph: Graph
    nodes: Sequence[Hashable]
    """The user's name for each."""

    def costs_between(self, stops: Ints) -> Floats:
        """Return the matrix of the shortest paths' costs, with inf where there is no path."""
        size, (offsets, heads, costs) = len(self.nodes), self.graph
        graph = csr_array((costs, heads.astype(np.int32), offsets.astype(np.int32)), (size, size))
        matrix, step = np.empty((len(stops), len(stops))), NUMBERS_AT_ONCE // (size + 1) + 1
        for first in range(0, len(stops), step):
            rows = slice(first, first + step)
            matrix[rows] = csgraph.dijkstra(graph, indices=stops[rows])[:, stops]
        return matrix

    def paths_along(self, stops: Ints) -> list[list[int]]:
        """Return the nodes after each stop on a shortest path to the next, which must exist."""
        size, found = len(self.nodes), []
        paths = new_paths(self.graph, np.arange(size), np.zeros((size, 2)))
        for start, end in zip(stops.tolist(), stops[1:].tolist(), strict=False):
            paths.mates[end] = NONE
            shortest_path(self.graph, paths, start, NONE, np.inf)
            paths.mates[end], nodes = end, [end]
            while (node := int(paths.tails[nodes[-1]])) != start:
                nodes.append(node)
            found.append(nodes[::-1])
        return found


def roads_of(graph: Any, weight: str | None) -> Roads:
    """From a NetworkX graph, or from a SciPy sparse matrix of one-way edges."""
    if is_sparse(graph):
        size, tails, heads, costs = checked_edges(graph)
        return roads_along(np.column_stack([tails, heads]), costs, range(size), directed=True)
    kind = type(graph).__name__
    require(hasattr(graph, "adj"), f"the graph must be NetworkX's or a sparse matrix, not {kind}")
    nodes = list(graph)
    index = {node: number for number, node in enumerate(nodes)}
    edges = list(graph.edges(data=True))
    ends = np.array([(index[a], index[b]) for a, b, _ in edges], np.int64).reshape(-1, 2)
    return roads_along(ends, _weights(edges, weight), nodes, graph.is_directed())


def _weights(edges: list[tuple[Any, Any, dict[str, Any]]], weight: str | None) -> Floats:
    """Each costs 1 only if the graph plainly has no costs, and not if they have another name."""
    if weight is None or (weight == "weight" and not any(facts for _, _, facts in edges)):
        return np.ones(len(edges))
    for tail, head, facts in edges:
        if weight not in facts:
            raise InputError(
                f"the edge from {tail!r} to {head!r} has no {weight!r} among its attributes "
                f"{list(facts)}; name the cost with weight=, or count edges with weight=None"
            )
    return as_floats([facts[weight] for _, _, facts in edges], f"the edges' {weight!r}")


def roads_along(ends: Ints, costs: Floats, nodes: Sequence[Hashable], directed: bool) -> Roads:
    """From ``(m, 2)`` edges, which may be parallel. A cost of inf closes its edge."""
    VERTICES.check(len(nodes))
    EDGES.check(len(ends))
    for edge in np.flatnonzero(~((costs >= 0) & (costs < LARGEST_NUMBER)) & (costs != np.inf)):
        tail, head = (nodes[end] for end in ends[edge])
        raise InputError(
            f"the edge from {tail!r} to {head!r} costs {costs[edge]:g}, "
            "but shortest paths need finite costs from 0"
        )
    ends, costs = ends[costs < np.inf], costs[costs < np.inf]
    if not directed:
        ends, costs = np.concatenate([ends, ends[:, ::-1]]), np.tile(costs, 2)
    order = np.lexsort((costs, keys := ends @ (len(nodes), 1)))
    cheapest = order[np.diff(keys[order], prepend=-1) > 0]
    offsets = offsets_of(np.bincount(ends[cheapest, 0], minlength=len(nodes)))
    return Roads(Graph(offsets, ends[cheapest, 1], costs[cheapest]), nodes)
