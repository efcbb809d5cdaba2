"""Undirected graphs as neighbour lists."""

from typing import NamedTuple

import numpy as np

from nextpick.core.arrays import Bools, Ints, bounds_of, owners_of, select_members
from nextpick.core.jit import inline


class Adjacency(NamedTuple):
    """Vertex ``v`` has the sorted neighbours ``neighbours[bounds[v]:bounds[v + 1]]``."""

    bounds: Ints
    neighbours: Ints

    @property
    def degrees(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    def edges(self) -> Ints:
        """``(m, 2)``, each edge once."""
        pairs = np.column_stack([owners_of(self.bounds), self.neighbours])
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def induced(self, kept: Bools) -> "Adjacency":
        """The graph on these vertices, renumbered in their order."""
        entries, bounds = select_members(self.bounds, np.flatnonzero(kept))
        neighbours = self.neighbours[entries]
        inside = kept[neighbours]
        return Adjacency(bounds_of(inside)[bounds], (kept.cumsum() - 1)[neighbours[inside]])


def from_edges(edges: Ints, size: int) -> Adjacency:
    """Loops and repeated edges are dropped."""
    one, other = edges[edges[:, 0] != edges[:, 1]].T
    keys = np.sort(np.concatenate([one * size + other, other * size + one]))
    vertices, neighbours = np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(size, 1))
    return Adjacency(bounds_of(np.bincount(vertices, minlength=size)), neighbours)


@inline
def span(graph: Adjacency, vertex: int) -> slice:
    return slice(graph.bounds[vertex], graph.bounds[vertex + 1])
