"""Nearest-neighbour and quadrant-neighbour lists of points in space."""

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs import kdtree
from nextpick.problems.costs.kdtree import QUADRANTS, Found, Tree, build, insert, query
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline, kernel

FIRST_POINTS = 2048


def nearest_points(
    points: Floats,
    count: int,
    *,
    offsets: Ints | None = None,
    excluded: Ints | None = None,
    quadrants: bool = False,
    budget: Budget | None = None,
) -> Ints:
    """Return each point's ``count`` neighbours, nearest first.

    A point lists itself where it has too few neighbours, or where the budget expired first.

    Args:
        points: ``(n, 3)`` coordinates.
        count: The length of each list.
        offsets: Divides the points into a batch of instances. Neighbours are in the same one.
        excluded: For each point, one that it must not list.
        quadrants: Whether the nearest point in each quadrant displaces the farthest of the others.
            That links clusters, which plain nearest neighbours never leave.
        budget: Stops the search when it expires.
    """
    size = len(points)
    offsets = np.array([0, size]) if offsets is None else offsets
    excluded = np.arange(size) if excluded is None else excluded
    neighbours = np.arange(size).repeat(count).reshape(size, count)
    tree = kdtree.new_tree(points, int((offsets[1:] - offsets[:-1]).max()))
    found = Found(np.empty(count + QUADRANTS, np.int64), np.empty(count + QUADRANTS))
    for piece in (budget or Budget()).slices(size, FIRST_POINTS):
        _find(tree, offsets, piece.start, piece.stop, excluded, quadrants, found, neighbours)
    return neighbours


@kernel
def _find(
    tree: Tree,
    offsets: Ints,
    start: int,
    stop: int,
    excluded: Ints,
    quadrants: bool,
    found: Found,
    neighbours: Ints,
) -> None:
    """Fill ``neighbours`` for the points at ``start:stop`` of the tree's order.

    The ranges of successive calls must follow each other, since they share the tree.
    """
    member = 0
    for index in range(start, stop):
        while offsets[member + 1] <= index:
            member += 1
        if index == offsets[member]:
            build(tree, index, offsets[member + 1])
        point = tree.order[index]
        query(tree, index, excluded[point], quadrants, found)
        if quadrants:
            _admit_quadrants(found)
        for slot in range(neighbours.shape[1]):
            if found.points[slot] >= 0:
                neighbours[point, slot] = found.points[slot]


@inline
def _admit_quadrants(found: Found) -> None:
    """Move each quadrant's nearest point into the list, in place of the farthest other one."""
    count = len(found.points) - QUADRANTS
    for quadrant in range(count, count + QUADRANTS):
        point = found.points[quadrant]
        if point < 0 or _holds(found.points[:count], point):
            continue
        victim = count - 1
        while _holds(found.points[count:], found.points[victim]):
            victim -= 1
        for slot in range(victim, count - 1):
            found.points[slot] = found.points[slot + 1]
            found.squares[slot] = found.squares[slot + 1]
        insert(found, count - 1, point, found.squares[quadrant])


@inline
def _holds(points: Ints, point: int) -> bool:
    held = False
    for other in points:
        held |= other == point
    return held
