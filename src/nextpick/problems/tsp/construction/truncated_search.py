"""A tour by depth-first branch and bound on the assignment problem, cut short after some nodes.

A node's children each exclude one edge of its smallest subtour, and keep the edges before that one.
Each costs one augmenting path. Where the assignment's bound is close, this soon finds the optimum.
It sees only some of the edges, so it proves nothing.

Zhang (2000), "Depth-first branch-and-bound versus local search: a case study", AAAI, 930-935.
"""

from typing import NamedTuple

import numpy as np

from nextpick.core.budget import Budget
from nextpick.problems.costs.graph import NONE, Graph, Paths, forget, new_paths, shortest_path
from nextpick.problems.tsp.bounds.assignment import Assignment, augment, reassign
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.problems.tsp.construction.patching import trace
from nextpick.runtime.arrays import Floats, Ints
from nextpick.runtime.jit import inline, kernel

# Each node and each child costs a pass over the cities, so large instances get fewer of both.
MOST_NODES, MOST_NODE_CITIES = 400, 10_000_000
MOST_CHILDREN, MOST_CHILD_CITIES = 64, 200_000


class Node(NamedTuple):
    excess: float
    """How much more than the root's its assignment costs."""
    successors: Ints
    potentials: Floats
    excluded: Ints
    """The numbers of the edges that it may not use."""
    kept: Ints
    """The cities whose edge in is fixed."""


class Branching(NamedTuple):
    """The children of a node, and the scratch space for finding them."""

    tails: Ints
    """The city whose edge each child excludes."""
    rises: Floats
    """How much more each costs than its parent, or inf."""
    tour: Ints
    """The last child that is a tour."""
    scratch: Ints


def truncated_search(
    edges: EdgeSet, root: Assignment, allowance: float, budget: Budget
) -> Ints | None:
    """Return the best tour found that costs less than ``allowance`` more than the root, if any."""
    size, best, none = edges.size, None, np.empty(0, np.int64)
    graph = edges.graph._replace(costs=edges.costs.copy())
    paths = new_paths(graph, np.empty(size, np.int64), root.potentials)
    nodes = min(MOST_NODES, MOST_NODE_CITIES // size)
    children = min(MOST_CHILDREN, MOST_CHILD_CITIES // size + 2)
    tails, rises = np.zeros(children, np.int64), np.zeros(children)
    branching = Branching(tails, rises, np.zeros(size, np.int64), np.zeros((3, size), np.int64))
    stack = [(0.0, Node(0.0, root.successors, root.potentials, none, none), none)]
    while stack and nodes and not budget.expired():
        excess, parent, choice = stack.pop()
        if excess >= allowance:
            continue
        node, nodes = _child(edges, parent, excess, choice), nodes - 1
        paths = paths._replace(potentials=node.potentials)
        graph.costs[node.excluded] = np.inf
        count, rise = _branch(graph, paths, node, choice[-1:], allowance - excess, branching)
        graph.costs[node.excluded] = edges.costs[node.excluded]
        if rise < np.inf:
            best, allowance = branching.tour.copy(), excess + rise
        chosen = tails[:count].copy()
        order = np.argsort(-rises[:count], kind="stable").tolist()
        stack += [(excess + rises[child], node, chosen[: child + 1]) for child in order]
    return best


def _child(edges: EdgeSet, parent: Node, excess: float, tails: Ints) -> Node:
    """Return the child that excludes the last tail's edge, and keeps those of the others."""
    heads = parent.successors[tails]
    edge = np.searchsorted(edges.keys, tails[-1:] * edges.size + heads[-1:])
    excluded, kept = np.append(parent.excluded, edge), np.append(parent.kept, heads[:-1])
    return Node(excess, parent.successors.copy(), parent.potentials.copy(), excluded, kept)


@kernel
def _branch(
    graph: Graph, paths: Paths, node: Node, freed: Ints, limit: float, branching: Branching
) -> tuple[int, float]:
    """Find new successors for the ``freed`` cities of ``node``, and then fill ``branching``.

    Return the number of children, and the rise of the best that is a tour, or inf. Children that
    rise by ``limit`` or more are not sought.
    """
    successors, mates, lengths = node.successors, paths.mates, paths.lengths
    lengths[:], paths.reached[0] = np.inf, 0
    for city in range(len(successors)):
        mates[successors[city]] = city
    for head in node.kept:
        lengths[head] = -np.inf  # No path can improve on that, so none enters the city.
    for tail in freed:
        mates[successors[tail]] = NONE
    augment(graph, paths, successors, freed)
    count, to_tour = _choose_subtour(graph, paths, successors, branching), np.inf
    for child in range(count):
        tail = branching.tails[child]
        head, branching.rises[child] = successors[tail], np.inf
        mates[head] = NONE
        if shortest_path(graph, paths, tail, head, limit) != NONE:
            branching.rises[child] = lengths[head]
            if _is_tour(paths, successors, tail, branching):
                limit = to_tour = lengths[head]
        forget(paths)
        mates[head], lengths[head] = tail, -np.inf
    return count, to_tour


@inline
def _choose_subtour(graph: Graph, paths: Paths, successors: Ints, branching: Branching) -> int:
    """List the tails of the subtour with the fewest edges that can change, and count them."""
    cities, seen, fewest = branching.scratch[0], branching.scratch[1], len(successors) + 1
    seen[:] = 0
    for first in range(len(successors)):
        free = 0
        for tail in cities[: 0 if seen[first] else trace(successors, first, cities)]:
            seen[tail] = 1
            choices = graph.offsets[tail + 1] - graph.offsets[tail]
            if choices > 1 and paths.lengths[successors[tail]] > -np.inf:
                cities[free], free = tail, free + 1
            if successors[tail] == first and free < fewest:
                fewest = free
                for child in range(min(free, len(branching.tails))):
                    branching.tails[child] = cities[child]
    return min(fewest, len(branching.tails))


@inline
def _is_tour(paths: Paths, successors: Ints, tail: int, branching: Branching) -> bool:
    """Return whether the path that was just found makes a tour, and if so store that."""
    cities, trial = branching.scratch[0], branching.scratch[1]
    for city in range(len(trial)):
        trial[city] = successors[city]
    reassign(paths.tails, trial, branching.scratch[2], tail, successors[tail])
    return trace(trial, 0, cities) == len(trial) and trace(trial, 0, branching.tour) > 0
