"""Simulated annealing on independent sets. A move adds a vertex and drops its chosen neighbours."""

import math
from typing import NamedTuple

import numpy as np

from nextpick.core.arrays import Bools, Floats
from nextpick.core.jit import inline, kernel
from nextpick.core.random import RandomState, new_state, uniform
from nextpick.core.run import Run
from nextpick.vertex_sets.adjacency import Adjacency, span
from nextpick.vertex_sets.instance import VertexSetProblem

# Temperatures, as shares of the mean weight.
HOT, COLD = 0.3, 0.1
# A loss of this many temperatures is so rarely accepted that no number is drawn for it.
HOPELESS = 12.0
FIRST_SWEEPS = 32
CURRENT, BEST = range(2)


class Annealer(NamedTuple):
    graph: Adjacency
    weights: Floats
    chosen: Bools
    gains: Floats
    """Each vertex's weight less that of its chosen neighbours; -inf if it has a loop."""
    best: Bools
    totals: Floats
    """The weight of the CURRENT set and of the BEST."""
    random: RandomState


def search(run: Run[VertexSetProblem], persist: bool) -> None:
    """Coolings that each take twice as long as the one before."""
    instance = run.instance
    if not len(instance.adjacency.neighbours):
        run.bound = run.objective
    if run.over:
        return
    assert run.best is not None
    most_sweeps = math.inf if persist else min(8 * instance.size, 4096)
    with run.stage("annealing"):
        annealer = _new_annealer(instance, instance.to_independent(run.best), run.rng)
        sweeps = FIRST_SWEEPS
        try:
            while sweeps <= max(most_sweeps, 8 * FIRST_SWEEPS) and not run.budget.expired():
                _cool(run, annealer, sweeps)
                sweeps *= 2
        finally:
            run.offer(instance.from_independent(annealer.best))


def _new_annealer(instance: VertexSetProblem, chosen: Bools, rng: np.random.Generator) -> Annealer:
    graph, weights = instance.adjacency, instance.weights
    blocking = np.bincount(graph.neighbours, (weights * chosen).repeat(graph.degrees), len(chosen))
    gains = np.where(instance.looped, -np.inf, weights - blocking)
    totals = np.full(2, weights[chosen].sum())
    return Annealer(graph, weights, chosen, gains, chosen.copy(), totals, new_state(rng))


def _cool(run: Run[VertexSetProblem], annealer: Annealer, sweeps: int) -> None:
    mean, total = annealer.weights.mean(), annealer.weights.sum()
    for piece in run.budget.slices(sweeps, first=1):
        shares = np.arange(piece.start, piece.stop) / sweeps
        # The last sweeps are frozen, so that the set which they leave is maximal.
        _sweep(annealer, mean * (HOT + (COLD - HOT) * shares) * (shares < 0.9))
        best = float(annealer.totals[BEST])
        run.report(total - best if run.instance.covering else best)


@kernel
def _sweep(annealer: Annealer, temperatures: Floats) -> None:
    """At each temperature, offer every vertex a move. A tie with the best replaces it."""
    chosen, totals = annealer.chosen, annealer.totals
    for temperature in temperatures:
        for vertex in range(len(chosen)):
            gain = annealer.gains[vertex]
            if chosen[vertex] or gain < -HOPELESS * temperature:
                continue
            # Half of the even swaps are passed over, or a sweep would undo its own.
            draw = uniform(annealer.random)
            if gain > 0 or (draw < 0.5 and (gain == 0 or gain > temperature * np.log(2 * draw))):
                for other in annealer.graph.neighbours[span(annealer.graph, vertex)]:
                    if chosen[other]:
                        _flip(annealer, other)
                _flip(annealer, vertex)
        if totals[CURRENT] >= totals[BEST]:
            totals[BEST] = totals[CURRENT]
            for vertex in range(len(chosen)):
                annealer.best[vertex] = chosen[vertex]


@inline
def _flip(annealer: Annealer, vertex: int) -> None:
    change = -annealer.weights[vertex] if annealer.chosen[vertex] else annealer.weights[vertex]
    annealer.chosen[vertex] = not annealer.chosen[vertex]
    annealer.totals[CURRENT] += change
    for other in annealer.graph.neighbours[span(annealer.graph, vertex)]:
        annealer.gains[other] -= change
