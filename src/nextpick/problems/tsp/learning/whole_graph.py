"""The papers' encodings, which show every city by its position in the unit square."""

import numpy as np

from nextpick.core.learning.encoding import Encoding, NetworkInput, Shape
from nextpick.problems.costs.neighbours import nearest_points
from nextpick.problems.tsp.construction.fragments import NONE
from nextpick.problems.tsp.construction.partial import PartialTours
from nextpick.runtime.arrays import Floats, Floats32, Ints, owners_of, places_of, select_members

NEIGHBOURS = 20
# The means and scales of x, y and degree, and of length and bit, at 50 uniform cities. Positions
# and lengths have a third of their deviation as their scale, since small differences matter.
NODE_MEANS, NODE_SCALES = np.array([0.5, 0.5, 1]), np.array([0.1, 0.1, 0.8])
EDGE_MEANS, EDGE_SCALES = np.array([0.3, 0.05]), np.array([0.043, 0.22])


def encode_input_bit(partial: PartialTours) -> NetworkInput:
    """Encode the symmetric 20-neighbour graph, with a bit on each edge that is already chosen.

    A node has x, y and its degree so far, and an edge has its length and the bit. A chosen edge
    outside that graph shows only in the degrees.
    """
    offsets, points = partial.fragments.offsets, _in_unit_square(partial)
    targets, sources = _neighbour_edges(points, offsets, NEIGHBOURS)
    nodes, edges = _with_input_bits(partial, points, targets, sources)
    return _network_input(nodes, edges, sources, targets, offsets)


def encode_input_bit_knn(partial: PartialTours) -> NetworkInput:
    """As ``encode_input_bit``, on each city's own 20 nearest alone, with standardised features.

    That graph is a table, on which a network trains faster.
    """
    offsets, points = partial.fragments.offsets, _in_unit_square(partial)
    sources = nearest_points(points, NEIGHBOURS, offsets=offsets)
    targets = np.arange(len(points)).repeat(NEIGHBOURS).reshape(sources.shape)
    nodes, edges = _with_input_bits(partial, points, targets.ravel(), sources.ravel())
    edges = ((edges - EDGE_MEANS) / EDGE_SCALES).reshape(*sources.shape, -1)
    return _network_input((nodes - NODE_MEANS) / NODE_SCALES, edges, sources, targets, offsets)


def _with_input_bits(
    partial: PartialTours, points: Floats, targets: Ints, sources: Ints
) -> tuple[Floats, Floats]:
    """The features of the nodes, and those of the edges."""
    offsets, links = partial.fragments.offsets, partial.fragments.links
    first, second = links.take(targets, axis=0).T
    cities = places_of(offsets)[sources]
    nodes = np.column_stack([points[:, :2], (links != NONE).sum(axis=1)])
    committed = (first == cities) | (second == cities)
    return nodes, np.column_stack([_lengths(points, targets, sources), committed])


def encode_complete(partial: PartialTours) -> NetworkInput:
    """Encode EfficientTSP's complete graph. An edge has a length and a tag: near, self or other."""
    offsets = partial.fragments.offsets
    points = _in_unit_square(partial)
    sources, rows = select_members(offsets, owners_of(offsets))
    targets = owners_of(rows)
    near = nearest_points(points, NEIGHBOURS, offsets=offsets)
    tags = np.full(len(sources), 2)
    tags[rows[:-1, None] + places_of(offsets)[near]] = 0
    tags[sources == targets] = 1
    edges = np.column_stack([_lengths(points, targets, sources), np.eye(3)[tags]])
    return _network_input(points[:, :2], edges, sources, targets, offsets)


def encode_positions(partial: PartialTours) -> NetworkInput:
    """Encode DIFUSCO's graph: complete up to 100 cities, then 50 neighbours, 100 from 1,000."""
    offsets = partial.fragments.offsets
    points = _in_unit_square(partial)
    size = int(np.diff(offsets).max())
    count = max(size - 1, 1) if size <= 100 else 50 if size < 1000 else 100
    targets, sources = _neighbour_edges(points, offsets, count)
    return _network_input(points[:, :2], np.empty((len(sources), 0)), sources, targets, offsets)


def _in_unit_square(partial: PartialTours) -> Floats:
    offsets = partial.fragments.offsets
    owners = owners_of(offsets)
    points = partial.points - np.minimum.reduceat(partial.points, offsets[:-1])[owners]
    sides = np.maximum.reduceat(points, offsets[:-1]).max(axis=1)
    return points / np.where(sides > 0, sides, 1)[owners, None]


def _neighbour_edges(points: Floats, offsets: Ints, count: int) -> tuple[Ints, Ints]:
    """Return the targets and sources of the symmetric graph of ``count`` nearest neighbours."""
    size = len(points)
    ends = nearest_points(points, count, offsets=offsets).ravel()
    starts = np.arange(size).repeat(count)
    keys = np.sort(np.concatenate([starts * size + ends, ends * size + starts]))
    targets, sources = np.divmod(keys[np.diff(keys, prepend=-1) > 0], size)
    return targets[targets != sources], sources[targets != sources]


def _lengths(points: Floats, starts: Ints, ends: Ints) -> Floats:
    steps = points.take(starts, axis=0) - points.take(ends, axis=0)
    return np.sqrt(np.einsum("ij,ij->i", steps, steps))


def _network_input(
    nodes: Floats, edges: Floats, sources: Ints, targets: Ints, offsets: Ints
) -> NetworkInput:
    node_features: Floats32 = nodes.astype(np.float32)
    edge_features: Floats32 = edges.astype(np.float32)
    return NetworkInput(
        node_features, edge_features, sources, targets, places_of(offsets), offsets, True
    )


INPUT_BIT = Encoding(encode_input_bit, Shape(3, 2, on_edges=True), size_limit=20_000)
INPUT_BIT_KNN = Encoding(encode_input_bit_knn, Shape(3, 2, True, table=True), size_limit=20_000)
COMPLETE = Encoding(encode_complete, Shape(2, 4, on_edges=True), size_limit=1_000)
POSITIONS = Encoding(encode_positions, Shape(2, 0, on_edges=True), size_limit=10_000)
