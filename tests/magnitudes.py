"""Seeded instances whose numbers run from 1e-9 to 1e18, and their optima in exact arithmetic.

The optima come from Held and Karp's recursion and from plain branching, on Python's integers.
They share no code with the package.
"""

import itertools
import math
from fractions import Fraction
from functools import cache
from unittest import mock

import numpy as np

from nextpick import MIS, MVC, TSP, NoSolutionError, solve
from nextpick.core.registry import toolkit_for
from nextpick.problems.vertex_sets.kernelization import kernel as reduced

# Every float here is a whole number of these.
QUANTUM = Fraction(1, 2**140)


def quanta(value):
    return math.inf if value == math.inf else int(Fraction(value) / QUANTUM)


def numbers(rng, shape):
    """Costs or weights, of one of the kinds that defeat a tolerance."""
    plain = rng.random(shape) if rng.random() < 0.5 else rng.integers(1, 100, shape) * 1.0
    power = 10.0 ** rng.integers(-9, 19)
    some = rng.random(shape) < rng.choice([0.05, 0.3, 0.6])
    huge = rng.choice([1e9, 1e12, 1e15, 1e18, 2.0**63])
    kinds = [
        lambda: plain * min(power, 1e16),
        lambda: np.where(some, huge, plain),
        lambda: np.where(some, huge, plain * 1e-9),
        lambda: np.where(some, huge * rng.random(shape), plain),
        lambda: np.where(some, power + plain, plain),
        lambda: np.where(some, rng.choice([1e9, 1e18], shape), plain),
        lambda: np.where(some, plain * 1e-9, plain),
        lambda: np.where(some, -power * plain, plain),
        lambda: np.where(some, 0.0, plain / 10),
        lambda: power + plain,
        lambda: 10 ** rng.uniform(-9, 18, shape),
        lambda: np.ceil(10 ** rng.uniform(0, 18, shape)),
        lambda: rng.integers(1, 4, shape) / 10,
        lambda: rng.integers(1, 3, shape) * (1 + plain * 10.0 ** rng.integers(-17, -6)),
    ]
    return kinds[rng.integers(len(kinds))]()


def tour_case(seed):
    """An instance, and its optimum in quanta, which is infinite if it has no tour."""
    rng = np.random.default_rng([1, seed])
    size, closed, symmetric = int(rng.integers(4, 11)), rng.random() < 0.7, rng.random() < 0.5
    start = 0 if not closed and rng.random() < 0.5 else None
    if rng.random() < 0.15:
        instance = TSP(numbers(rng, (size, 2)), closed=closed, start=start)
        pairs = itertools.product(range(size), repeat=2)
        costs = np.reshape([instance.legs(np.array(pair))[0] for pair in pairs], (size, size))
    else:
        costs = numbers(rng, (size, size))
        costs[rng.random((size, size)) < rng.choice([0, 0, 0.3])] = np.inf
        if symmetric:
            costs = np.triu(costs) + np.triu(costs, 1).T
            costs *= 1 + rng.choice([0, 0, 2e-16, 1e-7]) * rng.integers(-1, 2, (size, size))
        instance = TSP(distances=costs, closed=closed, start=start)
    return instance, _shortest([list(map(quanta, row)) for row in costs.tolist()], closed, start)


def _shortest(costs, closed, start):
    @cache
    def onward(city, left):
        if not left:
            return costs[city][0] if closed else 0
        return min(
            costs[city][other] + onward(other, left ^ 1 << other)
            for other in range(len(costs))
            if left >> other & 1
        )

    firsts = [0] if closed or start == 0 else range(len(costs))
    return min(onward(first, 2 ** len(costs) - 1 ^ 1 << first) for first in firsts)


def graph_case(seed, sizes=(6, 36)):
    """An instance, and its optimum in quanta."""
    rng = np.random.default_rng([2, seed])
    size = int(rng.integers(*sizes))
    edges = rng.integers(size, size=(int(size * rng.choice([1, 1.5, 2.5, 4])), 2))
    edges = edges if rng.random() < 0.2 else edges[edges[:, 0] != edges[:, 1]]
    weights = numbers(rng, size)
    exact = list(map(quanta, weights.tolist()))
    heaviest = heaviest_set(edges.tolist(), exact)
    if rng.random() < 0.5:
        return MIS(edges, weights, size=size), heaviest
    return MVC(edges, weights, size=size), sum(exact) - heaviest


def heaviest_set(edges, weights):
    around = [0] * len(weights)
    for a, b in edges:
        around[a] |= 1 << b
        around[b] |= 1 << a

    @cache
    def best(left):
        if not left:
            return 0
        vertex = left.bit_length() - 1
        others = left ^ 1 << vertex
        if around[vertex] >> vertex & 1:
            return best(others)
        return max(best(others), weights[vertex] + best(others & ~around[vertex]))

    return best(2 ** len(weights) - 1)


def fault(instance, optimum, result):
    """What is false about a result, or None."""
    terms = instance.terms(result.solution).tolist()
    value = sum(map(quanta, terms))
    excess, size = instance.sign * (value - optimum), sum(abs(quanta(term)) for term in terms)
    rounding = size * 8 * instance.size >> 52
    if excess < 0:
        return "the optimum is beaten"
    if abs(quanta(result.objective) - value) > abs(value) >> 49:
        return "the objective is not the sum"
    if result.trace[-1][1] != result.objective:
        return "the trace does not end at the objective"
    if result.status == "optimal":
        return "it is not optimal" if excess > (0 if instance.whole else rounding) else None
    if result.bound is not None and instance.sign * (quanta(result.bound) - optimum) > 0:
        return "the bound is past the optimum"
    return None


class ProofAlone:
    """Without the search, which would hand the proof an optimum."""

    def run(self, run):
        toolkit = toolkit_for(run.instance.kind)
        toolkit.start(run)
        if not run.over:
            toolkit.proof.prove(run)


def outcome(case, method, **options):
    """``proved``, ``unproved``, or ``false`` with the reason."""
    instance, optimum = case
    try:
        result = solve(instance, method, threads=1, **options)
    except NoSolutionError as error:
        if "leave no tour" not in str(error):
            return "unproved"
        return "proved" if optimum == math.inf else "false: there is a tour"
    if reason := fault(instance, optimum, result):
        return f"false: {reason}"
    return "proved" if result.status == "optimal" else "unproved"


def without(*steps):
    """The steps that would settle a small graph before the one under test could."""
    idle = {"settle_components": lambda *_: None, "apply_rules": _drop_agenda}
    return mock.patch.multiple(reduced, **{step: idle[step] for step in steps})


def _drop_agenda(graph, *_):
    graph.agenda.cursor[:] = 0


def _graph_way(method, *skipped):
    def way(seed):
        with without(*skipped):
            return outcome(graph_case(seed), method)

    return way


WAYS = {
    "tours, auto": lambda seed: outcome(tour_case(seed), "auto"),
    "tours, exact": lambda seed: outcome(tour_case(seed), "exact"),
    "tours, branch and cut alone": lambda seed: outcome(tour_case(seed), ProofAlone()),
    "tours, the Held-Karp bound alone": lambda seed: outcome(tour_case(seed), "plain", gap=0),
    "graphs, exact": lambda seed: outcome(graph_case(seed), "exact"),
    "graphs, rules and the clique bound": _graph_way("auto", "settle_components"),
    "graphs, components alone": _graph_way("auto", "apply_rules"),
    "graphs, integer program alone": _graph_way(ProofAlone(), "settle_components", "apply_rules"),
}
