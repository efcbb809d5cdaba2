"""Checks a 1-tree against all edges, which is what makes its length a bound.

An edge's α is its weight less that of the heaviest edge on the tree's path between its ends. Any
spanning tree weighs at least as much as this one plus its own edges' α. So each city's least α says
by how much the tree may be too long, and its edge is the one to add.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs import kdtree, metrics
from nextpick.problems.costs.adjacency import COST, HEAD, degree_at
from nextpick.problems.costs.metrics import Metric, distance
from nextpick.problems.tsp.bounds.dendrogram import Dendrogram
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline, kernel, signed

# After so many cells, a city takes the bounds of the others as they are. At the centre of a
# circle of cities it would otherwise visit them all.
MOST_CELLS = 2000


class Prices(NamedTuple):
    """What a pass needs, and what it finds."""

    metric: Metric
    potentials: Floats
    """No edge enters a city where this is inf."""
    order: Ints
    places: Ints
    """Each city's place in the dendrogram's ``order``."""
    heights: Floats
    """A segment tree over the dendrogram's heights between neighbours, for their maxima."""
    alphas: Floats
    """For each city, 0 or a lower bound on its edges' alpha if that is less."""
    heads: Ints
    """Where its edge of least alpha leads, or the city itself."""


class Cells(NamedTuple):
    """A k-d tree, and what is known of each of its nodes."""

    tree: kdtree.Tree
    pair: Metric
    """Of two points, on the tree's coordinates. No cost is below it."""
    least: Floats
    """The least potential."""
    places: Ints
    """``(nodes, 2)``: the first and last place in the dendrogram's order."""


class Pricer:
    """Finds each city's edge of least α. For points in space that takes no pass over all pairs.

    Args:
        metric: The costs.
        symmetric: Whether they are. An edge may then be found from only one of its ends.
    """

    def __init__(self, metric: Metric, symmetric: bool) -> None:
        self._metric, self._symmetric = metric, symmetric
        self._cells = _new_cells(metric) if metric.spatial else None

    def price(
        self, dendrogram: Dendrogram, potentials: Floats, cities: Ints, budget: Budget
    ) -> Prices | None:
        """Price the edges from these cities. Return None if the budget expires first."""
        metric, size, order = self._metric, len(potentials), dendrogram.order
        places, heights = np.empty_like(order), np.tile(dendrogram.between, 2)
        places[order] = np.arange(size)
        _build_maxima(heights)
        prices = Prices(metric, potentials, order, places, heights, np.zeros(size), np.arange(size))
        if self._cells is not None:
            _summarise(self._cells, prices)
            work = partial(_price_in_space, prices, self._cells)
        elif metric.tag == metrics.SPARSE:
            city_of_header = np.full(len(metric.table), -1)
            real = order[order != metric.hub]
            city_of_header[metric.rows[real]] = real
            work = partial(_price_lists, prices, city_of_header)
        else:
            work = partial(_price_all, prices, self._symmetric)
        for piece in budget.slices(len(cities)):
            work(cities[piece.start : piece.stop])
        return None if budget.expired() else prices


def _new_cells(metric: Metric) -> Cells:
    tag, points = metric.tag, metric.table
    if tag == metrics.GEO:  # TSPLIB's globe is the larger.
        tag, points = metrics.HAVERSINE, metrics.on_unit_sphere(points)
    elif tag == metrics.XRAY:  # Its first axis wraps around, so only the others give a bound.
        points = points * (0, 1, 1, 1)
    tree = kdtree.new_tree(np.ascontiguousarray(points[:, :3]), len(points))
    kdtree.build(tree, 0, len(points))
    nodes, pair = len(tree.spans), Metric(tag, points[[0, 0]])
    return Cells(tree, pair, np.empty(nodes), np.empty((nodes, 2), np.int64))


@kernel
def _build_maxima(heights: Floats) -> None:
    for node in range(len(heights) // 2 - 1, 0, -1):
        heights[node] = max(heights[2 * node], heights[2 * node + 1])


@inline
def _highest(heights: Floats, one: int, other: int) -> float:
    """Return the greatest height between two places of the order."""
    low, high = min(one, other) + len(heights) // 2, max(one, other) + len(heights) // 2
    highest = -np.inf
    while low < high:
        highest = max(highest, heights[np.uint64(low)], heights[np.uint64(high - 1)])
        low, high = low + 1 >> 1, high >> 1
    return highest


@inline
def _offer(prices: Prices, city: int, other: int, cost: float, height: float) -> None:
    alpha = cost + (prices.potentials[city, 0] + prices.potentials[np.uint64(other), 1]) - height
    if alpha < prices.alphas[city]:
        prices.alphas[city], prices.heads[city] = alpha, other


@kernel
def _price_all(prices: Prices, symmetric: bool, cities: Ints) -> None:
    size = len(prices.order)
    for city in cities:
        own = prices.places[city]
        for step, count in ((1, size - 1 - own), (-1, 0 if symmetric else own)):
            place, height = own, -np.inf
            for _ in range(count):
                place += step
                height = max(height, prices.heights[np.uint64(size + place - (step > 0))])
                other = prices.order[np.uint64(place)]
                _offer(prices, city, other, distance(prices.metric, city, other), height)


@kernel
def _price_lists(prices: Prices, city_of_header: Ints, cities: Ints) -> None:
    table, places = prices.metric.table, prices.places
    for city in cities:
        header = signed(prices.metric.rows[city])
        for edge in range(header + 1, header + 1 + degree_at(table, header)):
            other = city_of_header[int(table[edge, HEAD])]
            height = _highest(prices.heights, places[city], places[other])
            _offer(prices, city, other, min(table[edge, COST], prices.metric.cap), height)


@kernel
def _summarise(cells: Cells, prices: Prices) -> None:
    """Fill in what ``cells`` knows of each node."""
    tree, depth = cells.tree, 1
    tree.stack[0] = 1
    while depth:
        depth -= 1
        node, least, first, last = tree.stack[depth], np.inf, len(tree.order), 0
        for city in tree.order[tree.spans[node, 0] : tree.spans[node, 1]]:
            if prices.potentials[city, 1] < np.inf:
                least = min(least, prices.potentials[city, 1])
                first, last = min(first, prices.places[city]), max(last, prices.places[city])
        cells.least[node], cells.places[node, 0], cells.places[node, 1] = least, first, last
        if not kdtree.is_leaf(tree, node):
            tree.stack[depth], tree.stack[depth + 1], depth = 2 * node, 2 * node + 1, depth + 2


@kernel
def _price_in_space(prices: Prices, cells: Cells, cities: Ints) -> None:
    tree, places, heights = cells.tree, prices.places, prices.heights
    for city in cities:
        tree.stack[0], depth, visited, unvisited, own = 1, 1, 0, 0.0, places[city]
        while depth:
            depth -= 1
            node = tree.stack[depth]
            weight = _to_cell(cells, city, node) + (prices.potentials[city, 0] + cells.least[node])
            if weight - heights[1] >= prices.alphas[city]:
                continue
            height = _highest(
                heights, min(own, cells.places[node, 0]), max(own, cells.places[node, 1])
            )
            if weight - height >= prices.alphas[city]:
                continue
            visited += 1
            if visited > MOST_CELLS:
                unvisited = min(unvisited, weight - height)
            elif kdtree.is_leaf(tree, node):
                _price_leaf(
                    prices, city, tree.order[tree.spans[node, 0] : tree.spans[node, 1]], height
                )
            else:
                tree.stack[depth], tree.stack[depth + 1], depth = 2 * node, 2 * node + 1, depth + 2
        prices.alphas[city] = min(prices.alphas[city], unvisited)


@inline
def _price_leaf(prices: Prices, city: int, others: Ints, highest: float) -> None:
    for other in others:
        cost = distance(prices.metric, city, other)
        weight = cost + (prices.potentials[city, 0] + prices.potentials[np.uint64(other), 1])
        if weight - highest < prices.alphas[city]:
            height = _highest(prices.heights, prices.places[city], prices.places[other])
            _offer(prices, city, other, cost, height)


@inline
def _to_cell(cells: Cells, city: int, node: int) -> float:
    """Return the cost to the nearest point of a node's box, which rounding keeps the least."""
    pair, boxes = cells.pair.table, cells.tree.boxes
    for axis in range(3):
        pair[0, axis] = value = cells.tree.points[city, axis]
        pair[1, axis] = min(max(value, boxes[node, 0, axis]), boxes[node, 1, axis])
    return distance(cells.pair, 0, 1)
