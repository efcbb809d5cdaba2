"""A k-d tree that finds a point's nearest neighbours, and its nearest in each quadrant.

Node ``i`` has children ``2i`` and ``2i + 1``, which halve its range of ``order``. The same arrays
are rebuilt for each instance of a batch, so that a whole batch costs one compiled call.

Friedman, Bentley and Finkel (1977), "An algorithm for finding best matches in logarithmic expected
time", ACM Transactions on Mathematical Software 3(3), 209-226.
"""

from typing import NamedTuple

import numpy as np

from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline, kernel

LEAF_SIZE = 12
QUADRANTS = 4
# The search in the quadrants stops after this many cells. For a point at the centre of a circle of
# others, it would otherwise visit them all.
MOST_QUADRANT_CELLS = 48


class Tree(NamedTuple):
    """A balanced tree over ``(n, 3)`` points, stored in arrays."""

    points: Floats
    order: Ints
    """The points' indices, arranged so that those of each node are consecutive."""
    spans: Ints
    """Each node's range of ``order``."""
    boxes: Floats
    """Each node's lowest and highest corner."""
    stack: Ints
    """Scratch space for depth-first traversal."""


class Found(NamedTuple):
    """A query's answers so far: the nearest points in order, then the nearest in each quadrant."""

    points: Ints
    squares: Floats
    """Their squared distances."""


def new_tree(points: Floats, largest_member: int) -> Tree:
    """Allocate a tree that can hold up to ``largest_member`` of the points at a time."""
    nodes = 4 * (largest_member // LEAF_SIZE + 1)
    spans, boxes = np.empty((nodes, 2), np.int64), np.empty((nodes, 2, 3))
    return Tree(points, np.arange(len(points)), spans, boxes, np.empty(128, np.int64))


@kernel
def build(tree: Tree, start: int, stop: int) -> None:
    """Rebuild the tree in place, so that it holds ``points[start:stop]``."""
    points, order, spans, boxes, stack = tree
    spans[1, 0], spans[1, 1] = start, stop
    stack[0], depth = 1, 1
    while depth:
        depth -= 1
        node = stack[depth]
        low, high = spans[node, 0], spans[node, 1]
        widest, width = 0, -1.0
        for axis in range(3):
            least, most = np.inf, -np.inf
            for index in range(low, high):
                value = points[order[index], axis]
                least, most = min(least, value), max(most, value)
            boxes[node, 0, axis], boxes[node, 1, axis] = least, most
            if most - least > width:
                widest, width = axis, most - least
        if high - low > LEAF_SIZE:
            middle = (low + high) // 2
            _partition(tree, low, high - 1, middle, widest)
            spans[2 * node, 0], spans[2 * node, 1] = low, middle
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = middle, high
            stack[depth], stack[depth + 1] = 2 * node, 2 * node + 1
            depth += 2


@inline
def _partition(tree: Tree, first: int, last: int, middle: int, axis: int) -> None:
    """Rearrange ``order[first:last + 1]`` by quickselect, with the axis's median at ``middle``."""
    points, order = tree.points, tree.order
    while first < last:
        # A scattered pivot, since sorted and mirrored inputs are common.
        pivot = points[order[first + (last * 40503 + first) % 65521 % (last - first + 1)], axis]
        left, right = first, last
        while left <= right:
            while points[order[left], axis] < pivot:
                left += 1
            while points[order[right], axis] > pivot:
                right -= 1
            if left <= right:
                order[left], order[right] = order[right], order[left]
                left, right = left + 1, right - 1
        if right < middle:
            first = left
        if middle < left:
            last = right


@inline
def is_leaf(tree: Tree, node: int) -> bool:
    return tree.spans[node, 1] - tree.spans[node, 0] <= LEAF_SIZE


@kernel
def query(tree: Tree, index: int, excluded: int, quadrants: bool, found: Found) -> None:
    """Fill ``found`` for the point ``order[index]``, with -1 where there is no answer.

    The point ``excluded`` is never an answer. The search climbs from the query's own leaf, so
    duplicates of a point do not all pick the same neighbours.
    """
    nearest = len(found.points) - QUADRANTS
    for slot in range(len(found.points)):
        found.points[slot] = -1
        found.squares[slot] = np.inf if quadrants or slot < nearest else 0.0
    point, spans, stack = tree.order[index], tree.spans, tree.stack
    node = 1
    while not is_leaf(tree, node):
        node = 2 * node + (index >= spans[2 * node, 1])
    stack[0], depth, cells = node, 1, 0
    while depth or node > 1:
        if not depth:
            stack[0], depth = node ^ 1, 1
            node //= 2
        depth -= 1
        visited = stack[depth]
        if not _may_improve(tree, visited, point, found, cells < MOST_QUADRANT_CELLS):
            continue
        cells += 1
        if is_leaf(tree, visited):
            for other in tree.order[spans[visited, 0] : spans[visited, 1]]:
                if other != point and other != excluded:
                    _consider(tree.points, point, other, found)
        else:
            left, right = 2 * visited, 2 * visited + 1
            if _box_square(tree, left, point) > _box_square(tree, right, point):
                left, right = right, left
            stack[depth], stack[depth + 1] = right, left
            depth += 2


@inline
def _box_square(tree: Tree, node: int, point: int) -> float:
    """Return the squared distance from a point to a node's bounding box."""
    total = 0.0
    for axis in range(3):
        value = tree.points[point, axis]
        gap = max(tree.boxes[node, 0, axis] - value, value - tree.boxes[node, 1, axis], 0.0)
        total += gap * gap
    return total


@inline
def _may_improve(tree: Tree, node: int, point: int, found: Found, quadrants: bool) -> bool:
    """Return whether a node's box may hold a better answer than one of those found."""
    square, squares = _box_square(tree, node, point), found.squares
    nearest = len(squares) - QUADRANTS
    x, y = tree.points[point, 0], tree.points[point, 1]
    west, south = tree.boxes[node, 0, 0] - x, tree.boxes[node, 0, 1] - y
    east, north = tree.boxes[node, 1, 0] - x, tree.boxes[node, 1, 1] - y
    return (square < squares[nearest - 1]) | quadrants & (
        ((square < squares[nearest]) & (east > 0) & (north >= 0))
        | ((square < squares[nearest + 1]) & (west <= 0) & (north > 0))
        | ((square < squares[nearest + 2]) & (west < 0) & (south <= 0))
        | ((square < squares[nearest + 3]) & (east >= 0) & (south < 0))
    )


@inline
def _consider(points: Floats, point: int, other: int, found: Found) -> None:
    """Enter ``other`` in ``found`` if it is among the nearest, or the nearest in its quadrant."""
    x, y = points[other, 0] - points[point, 0], points[other, 1] - points[point, 1]
    z = points[other, 2] - points[point, 2]
    square = x * x + y * y + z * z
    nearest = len(found.points) - QUADRANTS
    if square < found.squares[nearest - 1]:
        insert(found, nearest - 1, other, square)
    # Each quadrant owns one of its two half-axes, and none owns the point itself.
    lower = (y < 0) | ((y == 0) & (x < 0))
    slot = nearest + 2 * lower + ((x >= 0) if lower else (x <= 0))
    if (square < found.squares[slot]) & ((x != 0) | (y != 0)):
        found.points[slot], found.squares[slot] = other, square


@inline
def insert(found: Found, slot: int, point: int, square: float) -> None:
    """Drop the answer at ``slot``, and insert a point so that those up to ``slot`` stay sorted."""
    while slot and found.squares[slot - 1] > square:
        found.points[slot], found.squares[slot] = found.points[slot - 1], found.squares[slot - 1]
        slot -= 1
    found.points[slot], found.squares[slot] = point, square
