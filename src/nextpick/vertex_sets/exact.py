"""A proof by integer programming: at most one vertex of each clique is independent."""

import math
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

import highspy
import numpy as np

from nextpick.core.arrays import Bools, Ints, bounds_of
from nextpick.core.budget import SLICE_SECONDS, Budget
from nextpick.core.highs import add_columns, add_rows, new_model
from nextpick.core.run import Run
from nextpick.vertex_sets.adjacency import Adjacency
from nextpick.vertex_sets.instance import VertexSetProblem


def prove(run: Run[VertexSetProblem]) -> None:
    instance = run.instance
    assert run.best is not None
    cliques = clique_cover(instance.adjacency, run.budget)
    if run.budget.expired():
        return
    # The solver's tolerances are absolute, so the weights are brought to about 1.
    whole = not (instance.weights % 1).any()
    unit = 1.0 if whole else float(instance.weights.mean())
    model = _model(instance, unit, cliques, instance.to_independent(run.best))
    try:
        _solve(model, run)
    finally:
        if (solution := model.getSolution()).value_valid:
            run.offer(instance.from_independent(np.array(solution.col_value) > 0.5))
        heaviest = -model.getInfo().mip_dual_bound * unit
        if model.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            run.bound = run.objective
        elif math.isfinite(heaviest) and heaviest > 0:
            heaviest = float(math.floor(heaviest + 1e-6)) if whole else heaviest
            run.bound = float(instance.weights.sum()) - heaviest if instance.covering else heaviest


def clique_cover(graph: Adjacency, budget: Budget) -> list[list[int]]:
    """Maximal cliques that between them hold every edge, unless the budget expires first."""

    @cache
    def around(vertex: int) -> set[int]:
        return set(graph.neighbours[graph.bounds[vertex] : graph.bounds[vertex + 1]].tolist())

    covered: dict[int, set[int]] = defaultdict(set)
    cliques = []
    for vertex in range(len(graph.bounds) - 1):
        while (uncovered := around(vertex) - covered[vertex]) and not budget.expired():
            clique, common = [vertex], around(vertex)
            while common:
                clique.append(min(common & uncovered or common))
                common = common & around(clique[-1])
            for member in clique:
                covered[member].update(clique)
            cliques.append(clique)
    return cliques


def _model(
    instance: VertexSetProblem, unit: float, cliques: list[list[int]], start: Bools
) -> highspy.Highs:
    model, size = new_model(), instance.size
    model.setOptionValue("mip_rel_gap", 0.0)
    # The search has supplied a good set already.
    model.setOptionValue("mip_heuristic_effort", 0.0)
    add_columns(
        model, -instance.weights / unit, np.zeros(size), np.where(instance.looped, 0.0, 1.0)
    )
    members: Ints = np.concatenate(cliques)
    bounds = bounds_of([len(clique) for clique in cliques])
    add_rows(model, np.ones(len(cliques)), bounds, members, np.ones(len(members)))
    columns = np.arange(size, dtype=np.int32)
    model.changeColsIntegrality(size, columns, np.ones(size, np.uint8))
    model.setSolution(size, columns, start.astype(np.float64))
    return model


def _solve(model: highspy.Highs, run: Run[VertexSetProblem]) -> None:
    """On another thread, so that this one can report and take Ctrl-C."""
    model.setOptionValue("time_limit", run.budget.left)
    model.HandleUserInterrupt = True
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(model.run)
        try:
            while not wait([solving], SLICE_SECONDS).done:
                run.report()
        finally:
            model.cancelSolve()
    if model.getModelStatus() == highspy.HighsModelStatus.kTimeLimit:
        run.budget.ran_out = True
