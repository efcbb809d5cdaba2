"""How a network sees a partial set or cover."""

import numpy as np

from nextpick.core.arrays import Floats, Ints, owners_of, places_of
from nextpick.core.graph import Encoding, Graph, Shape
from nextpick.vertex_sets.adjacency import Adjacency
from nextpick.vertex_sets.partial import PartialSets


def encode_residual(partial: PartialSets) -> Graph:
    """The open vertices only, each described by its degree and its neighbours' among them."""
    graph = partial.picks.graph.induced(partial.picks.is_open)
    degrees = graph.degrees
    log_degrees, inverses = np.log1p(degrees), 1 / (degrees + 1)
    around = np.bincount(owners_of(graph.bounds), inverses[graph.neighbours], len(degrees))
    columns = [log_degrees - 1.5, 4 * inverses - 1, degrees == 1, 2 * np.log(around + inverses)]
    return _graph(graph, np.column_stack(columns), *partial.open_vertices())


def encode_input_bit(partial: PartialSets) -> Graph:
    """The whole graph. Nodes: a constant, the degree, and whether the vertex is chosen."""
    picks = partial.picks
    nodes = np.column_stack([np.ones(len(picks.chosen)), picks.graph.degrees, picks.chosen])
    return _graph(picks.graph, nodes, places_of(picks.bounds), picks.bounds)


def _graph(graph: Adjacency, nodes: Floats, origins: Ints, bounds: Ints) -> Graph:
    edges = np.ones((len(graph.neighbours), 1), np.float32)
    targets = owners_of(graph.bounds)
    return Graph(nodes.astype(np.float32), edges, graph.neighbours, targets, origins, bounds, False)


RESIDUAL = Encoding(encode_residual, Shape(4, 1, on_edges=False), size_limit=1_000_000)
INPUT_BIT = Encoding(encode_input_bit, Shape(3, 1, on_edges=False), size_limit=100_000)
