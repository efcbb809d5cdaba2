"""Sparse neighbour lists, which bridge clusters."""

import numpy as np

from nextpick.core.arrays import Floats, Ints
from nextpick.core.budget import Budget
from nextpick.core.jit import inline, kernel
from nextpick.tsp import kdtree
from nextpick.tsp.kdtree import QUADRANTS, Found, Tree, build, insert, query

POINTS_PER_CALL = 8192


def nearest_points(
    points: Floats,
    count: int,
    *,
    bounds: Ints | None = None,
    excluded: Ints | None = None,
    quadrants: bool = False,
    budget: Budget | None = None,
) -> Ints:
    """``(n, count)`` neighbours within each point's own member, nearest first.

    With ``quadrants``, the nearest point in each quadrant displaces the farthest of the others:
    plain nearest neighbours never leave a cluster. A point lists itself where it has too few
    neighbours, or where the budget expired first, and never lists its ``excluded`` point.
    """
    size = len(points)
    bounds = np.array([0, size]) if bounds is None else bounds
    excluded = np.arange(size) if excluded is None else excluded
    neighbours = np.arange(size).repeat(count).reshape(size, count)
    tree = kdtree.new_tree(points, int((bounds[1:] - bounds[:-1]).max()))
    found = Found(np.empty(count + QUADRANTS, np.int64), np.empty(count + QUADRANTS))
    for start in range(0, size, POINTS_PER_CALL):
        if budget is not None and budget.expired():
            break
        stop = min(start + POINTS_PER_CALL, size)
        _find(tree, bounds, start, stop, excluded, quadrants, found, neighbours)
    return neighbours


def nearest_in_matrix(
    matrix: Floats, count: int, cities: Ints | None = None, excluded: Ints | None = None
) -> Ints:
    """The same among some cities of a distance matrix, numbered by their place in ``cities``."""
    cities = np.arange(len(matrix)) if cities is None else cities
    places = np.arange(len(cities))
    neighbours, costs = places.repeat(count).reshape(-1, count), np.empty(count)
    _scan(matrix, cities, places if excluded is None else excluded, costs, neighbours)
    return neighbours


@kernel
def _scan(matrix: Floats, cities: Ints, excluded: Ints, costs: Floats, neighbours: Ints) -> None:
    size, last = len(cities), len(costs) - 1
    for place in range(size):
        row = matrix[cities[place]]
        for slot in range(len(costs)):
            costs[slot] = np.inf
        for step in range(1, size):  # From the city on, so that ties do not all fall on a few.
            other = place + step if place + step < size else place + step - size
            if row[cities[other]] < costs[last] and other != excluded[place]:
                insert(Found(neighbours[place], costs), last, other, row[cities[other]])


@kernel
def _find(
    tree: Tree,
    bounds: Ints,
    start: int,
    stop: int,
    excluded: Ints,
    quadrants: bool,
    found: Found,
    neighbours: Ints,
) -> None:
    """Answer the points at ``start:stop`` of the tree's order. Calls must come in sequence."""
    member = 0
    for index in range(start, stop):
        while bounds[member + 1] <= index:
            member += 1
        if index == bounds[member]:
            build(tree, index, bounds[member + 1])
        point = tree.order[index]
        query(tree, index, excluded[point], quadrants, found)
        if quadrants:
            _admit_quadrants(found)
        for slot in range(neighbours.shape[1]):
            if found.points[slot] >= 0:
                neighbours[point, slot] = found.points[slot]


@inline
def _admit_quadrants(found: Found) -> None:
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
