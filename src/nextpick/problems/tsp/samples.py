"""Small instances that between them reach every kernel of a tour, so that all compile at once."""

import numpy as np
from scipy.sparse import csr_array

from nextpick.core.budget import Budget
from nextpick.core.form import as_it_is
from nextpick.core.run import Run
from nextpick.problems.costs.metrics import prepare
from nextpick.problems.costs.nn_descent import nearest_vectors
from nextpick.problems.tsp import generators, pipeline, reduced_costs
from nextpick.problems.tsp.eax.evolution import PopulationSettings
from nextpick.problems.tsp.instance import TSP
from nextpick.problems.tsp.local_search.driving import whole_space
from nextpick.problems.tsp.recombination import evolve


def samples(rng: np.random.Generator) -> list[TSP]:
    size = reduced_costs.FEW_CITIES + 4
    costs = rng.random((size, size))
    # No small instance needs NN-descent or greedy members, and only a result needs a walk.
    nearest_vectors(prepare("cosine", costs), 1, np.arange(size), Budget())
    TSP.over_graph(csr_array(costs)).walk_of(np.arange(2))
    _evolve_in_order(generators.uniform(size, rng))
    few = costs[:12, :12]
    return [
        generators.uniform(pipeline.KICKS_ONLY_LIMIT + 1, rng),
        TSP(rng.random((12, 2)), closed=False, start=0),
        TSP(distances=costs + 5 * (costs + costs.T)),
        TSP(few, metric="cosine"),
        TSP(distances=np.where(few < 0.8, few, np.inf)),
        TSP(distances=csr_array(np.where(few < 0.8, few, 0))),
    ]


def _evolve_in_order(instance: TSP) -> None:
    run, order = Run(as_it_is(instance), Budget()), np.arange(instance.size)
    run.offer(order)
    settings = PopulationSettings(members=1, generations=1, keeps_order=True)
    evolve(run, settings, whole_space(run, order), order)
