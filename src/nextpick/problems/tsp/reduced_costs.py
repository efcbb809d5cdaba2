"""Prepares the search where there is no geometry: potentials, and candidates under them.

The nearest cities are poor candidates where some are near to all, or where they lie in clusters.
The potentials of the assignment problem and of the Held-Karp bound even out the first. α-nearness
bridges the second: an edge's α is what a least 1-tree gains in length if it must hold that edge.

Helsgaun (2000), "An effective implementation of the Lin-Kernighan traveling salesman heuristic",
European Journal of Operational Research 126(1), 106-130.
"""

import numpy as np

from nextpick.core.budget import Budget
from nextpick.core.run import Run
from nextpick.problems.costs.cheapest import cheapest_edges
from nextpick.problems.costs.graph import NONE
from nextpick.problems.costs.metrics import NO_HUB, Metric, distances
from nextpick.problems.tsp.bounds.ascent import ascend, spacings_of, step_sizes
from nextpick.problems.tsp.bounds.assignment import Assignment, assign
from nextpick.problems.tsp.bounds.dendrogram import dendrogram_of
from nextpick.problems.tsp.bounds.edge_set import EdgeSet
from nextpick.problems.tsp.bounds.one_tree import OneTree, find_one_tree, new_one_tree
from nextpick.problems.tsp.candidates import Candidates
from nextpick.problems.tsp.capping import is_penalised, without_prohibitive
from nextpick.problems.tsp.construction.patching import patched_tour
from nextpick.problems.tsp.construction.truncated_search import truncated_search
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Floats, Ints

# The most of the time that is left for the assignment, for all of the ascent, and for each round.
ASSIGNMENT_SHARE, ASCENT_SHARE, ROUND_SHARE = 0.3, 0.3, 0.15
# Where the first tour has a forbidden edge, the assignment is the likeliest way to one without.
FEASIBILITY_SHARE = 0.8
# A round's sorting cannot be stopped, and takes so many times as long as that of a tour's edges.
# Past this size, that decides whether there is time to begin.
SETUPS_PER_ROUND, TIMED_SIZE = 30, 20_000
# The ascent is for more cities than this. Its rounds are parted by passes over all edges.
FEW_CITIES, STEPS, ROUNDS = 20, 200, 3
# Up to this size, the search finds a symmetric optimum sooner without either.
FEW_SYMMETRIC_CITIES = 120
# The ascent's graph starts with so many edges at each city, and each pass adds up to so many.
FIRST_EDGES, ADDED_EDGES = 7, 3
SYMMETRIC_CANDIDATES, ASYMMETRIC_CANDIDATES = 8, 14
# Where more cities than this share are assigned in pairs, the costs are too nearly symmetric for
# the assignment's bound to be close.
MOST_PAIRED = 0.1


def reduce_if_worthwhile(run: Run[TSP]) -> None:
    """Reduce the costs once, unless there is geometry, or they are symmetric and few."""
    instance = run.instance
    small = instance.symmetric and instance.size <= FEW_SYMMETRIC_CITIES
    if instance.geometry is None and not small and not run.over:
        run.once(_reduce_costs)


def _reduce_costs(run: Run[TSP]) -> None:
    """Replace the run's candidates, and give them potentials.

    A matrix also gets the assignment's bound and, if it is asymmetric, the tours made from that.
    """
    instance = run.instance
    assert run.best is not None
    metric, potentials = without_prohibitive(instance), None
    share = FEASIBILITY_SHARE if is_penalised(run) and not instance.symmetric else ASSIGNMENT_SHARE
    with run.stage("assignment"), run.within(share):
        started, edges = run.budget.elapsed, EdgeSet(instance, metric, run.best)
        needed = SETUPS_PER_ROUND * (run.budget.elapsed - started)
        if instance.size > TIMED_SIZE and run.budget.left < needed:
            run.budget.run_out()
            return
        edges.add_lists(run.once(Candidates).along(np.arange(instance.size), run.budget))
        # All pairs of many vectors are too costly to price, so their nearest must do.
        source = metric if metric.listed else edges.as_metric()
        assignment = assign(edges, source, run.budget)
        if instance.survey is not None and assignment.bound > -np.inf:
            run.tighten(max(assignment.bound, -np.inf if instance.survey.lowest else 0.0))
        if (assignment.successors != NONE).all():
            potentials = assignment.potentials
            if not instance.symmetric:
                _start_from(run, edges, assignment)
    if potentials is not None and instance.size > FEW_CITIES and not run.over:
        if instance.symmetric:
            potentials = potentials.mean(axis=1, keepdims=True).repeat(2, axis=1)
        with run.stage("ascent"), run.within(ASCENT_SHARE):
            _ascend(run, edges, source, potentials)


def _start_from(run: Run[TSP], edges: EdgeSet, assignment: Assignment) -> None:
    successors, cities = assignment.successors, np.arange(edges.size)
    run.offer(patched_tour(edges, successors))
    close = (successors[successors] == cities).mean() < MOST_PAIRED
    if (close or is_penalised(run)) and not run.over:
        allowance = run.terms.sum() - distances(edges.metric, cities, successors).sum()
        if (tour := truncated_search(edges, assignment, allowance, run.budget)) is not None:
            run.offer(tour)


def _ascend(run: Run[TSP], priced: EdgeSet, source: Metric, potentials: Floats) -> None:
    """Raise the potentials in rounds, and adopt the α-nearest candidates before and after each."""
    instance, budget, candidates = run.instance, run.budget, run.once(Candidates)
    assert run.best is not None
    near = cheapest_edges(priced.as_metric()._replace(potentials=potentials), FIRST_EDGES)
    spacings = spacings_of(priced.metric, near, potentials)
    edges = EdgeSet(instance, priced.metric, run.best)
    edges.add_lists(near)
    tree = new_one_tree(edges)
    find_one_tree(tree, potentials)
    width = SYMMETRIC_CANDIDATES if instance.symmetric else ASYMMETRIC_CANDIDATES
    for steps in (*np.array_split(step_sizes(STEPS), ROUNDS), None):
        reduced = source._replace(potentials=edges.for_pricing(potentials))
        near = _alpha_nearest(reduced, tree, potentials, width, budget)
        if budget.expired():
            return
        candidates.adopt(near, potentials)
        if steps is not None:
            edges.add_lists(near[:, :ADDED_EDGES])
            tree = new_one_tree(edges)
            potentials = ascend(tree, potentials, spacings, steps, budget.child(ROUND_SHARE))


def _alpha_nearest(
    metric: Metric, tree: OneTree, potentials: Floats, count: int, budget: Budget
) -> Ints:
    """Return each city's α-nearest successors. In a sparse matrix they are just the cheapest."""
    _, _, order, between = dendrogram_of(tree, potentials)
    between[-2:] = np.median(between[:-2])  # The special city is not in the tree.
    near = np.empty((len(order), count), np.int64)
    near[order] = order[cheapest_edges(metric.select(order), count, None, budget, between)]
    if metric.hub != NO_HUB:
        near[metric.hub] = np.resize(np.argsort(metric.potentials[:, 1])[:count], count)
    return near
